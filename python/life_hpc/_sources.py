"""The ways to start a simulation without an array."""

import warnings

from . import _arguments, _engine
from ._arguments import Chance, Count, Pair
from ._simulation import Simulation, Speed, _wrap


def devices() -> list[str]:
    """A line on each OpenCL device, GPUs first. With `algorithm="gpu"`, `device` is a place in this list."""
    return _engine.devices()


def soup(
    size: Count | Pair,
    density: Count = 0.5,
    seed: Count = 1,
    *,
    boundary: str | None = None,
    rule: str = "B3/S23",
    synchrony: Count | None = None,
    chance: Chance | None = None,
    noise: Count | None = None,
    threads: Count | None = None,
    algorithm: str = "auto",
    memory: Count | None = None,
    device: Count | None = None,
) -> Simulation:
    """The command's random board, of one side or (width, height). By default it is a torus.

    The `seed` is also that of the draws, under `synchrony`, `chance` and `noise`.

    >>> soup((6, 2), seed=3).shape
    (2, 6)
    """
    engine = _engine.Simulation.soup(
        _arguments.placement(_arguments.size(size), boundary, rule),
        _arguments.fraction("density", density),
        _arguments.draws(synchrony, chance, noise, _arguments.whole("seed", seed)),
        _arguments.options(threads, algorithm, memory, device),
    )
    return _wrap(engine, Speed(threads, algorithm, memory, device))


def load(
    source: _arguments.Path,
    *,
    size: Count | Pair | None = None,
    boundary: str | None = None,
    rule: str | None = None,
    at: Pair | None = None,
    alive: str | float | None = None,
    synchrony: Count | None = None,
    chance: Chance | None = None,
    noise: Count | None = None,
    seed: Count | None = None,
    threads: Count | None = None,
    algorithm: str = "auto",
    memory: Count | None = None,
    device: Count | None = None,
) -> Simulation:
    """Whatever the command takes as its INPUT: a pattern, matrix, image, checkpoint or apgcode.

    `size`, `boundary`, `rule`, `at` (x, y), `alive` and the four of chance override the file, as the
    command's options do.

    >>> load("xq4_153", size=(30, 20), at=(4, 2)).live_box
    Box(x=4, y=2, width=3, height=3)
    """
    return _load(
        source,
        _arguments.placement(size, boundary, rule, at, alive),
        _arguments.draws(synchrony, chance, noise, seed),
        Speed(threads, algorithm, memory, device),
    )


def _load(
    source: _arguments.Path, placement: _engine.Placement, draws: _engine.Draws, speed: Speed
) -> Simulation:
    engine, doubts = _engine.Simulation.load(
        _arguments.path(source), placement, draws, _arguments.options(*speed)
    )
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)
    return _wrap(engine, speed)
