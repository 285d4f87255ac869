"""The ways to start a simulation without an array."""

import os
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
    """Whatever the command takes as its INPUT: a file of any format, RLE text, an apgcode or a name.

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


def parse(
    text: str | bytes,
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
    """Text in any format that is read, an apgcode or a common object's name. It never looks for a file.

    It lies on the plane, unless the text or a keyword names a grid. The keywords are those of load().

    >>> parse("bo$2bo$3o!").digest == parse("glider").digest
    True
    """
    placement = _arguments.placement(size, boundary, rule, at, alive)
    placement.as_pattern = True
    data = text if isinstance(text, bytes) else _arguments.text("text", text).encode(errors="surrogateescape")
    draws = _arguments.draws(synchrony, chance, noise, seed)
    return _load(data, placement, draws, Speed(threads, algorithm, memory, device), is_text=True)


def _load(
    source: _arguments.Path,
    placement: _engine.Placement,
    draws: _engine.Draws,
    speed: Speed,
    is_text: bool = False,
) -> Simulation:
    given = os.fsencode(source) if is_text else _arguments.path(source)
    engine, doubts = _engine.Simulation.load(given, placement, draws, _arguments.options(*speed), is_text)
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)
    return _wrap(engine, speed)
