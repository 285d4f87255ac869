"""Stacks of boards as arrays, on all cores."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _cells, _engine
from ._arguments import Chance, Count, Pair
from ._cells import Cells
from ._progress import progress_line
from ._simulation import Simulation, draws_of

_NO_CELLS = np.empty(0, np.uint8)


def soups(
    n: Count, size: Count | Pair, density: Count = 0.5, seed: Count = 1, *, threads: Count | None = None
) -> Cells:
    """A uint8 stack [n, y, x] of the command's soups, with the seeds from `seed` on.

    >>> soups(100, (6, 2)).shape
    (100, 2, 6)
    """
    count, (width, height) = _arguments.whole("n", n), _arguments.size(size)
    soup = (width, height), _arguments.fraction("density", density), _arguments.whole("seed", seed)
    options = _arguments.options(threads, "auto")
    _engine.soups(_NO_CELLS, *soup, options)  # names a bad size before an array can
    cells = _cells.allocate(count, height, width)
    _engine.soups(cells, *soup, options)
    return cells


def _check_out(out: object, shape: tuple[int, ...], states: int) -> None:
    if not isinstance(out, np.ndarray) or out.dtype.kind not in "biufc":
        raise TypeError(f"out must be a NumPy array of numbers, not {out!r:.60}")
    if out.shape != shape:
        raise ValueError(f"out must have the shape {shape}, not {out.shape}")
    if np.array(states - 1).astype(out.dtype) != states - 1:
        raise TypeError(f"out cannot hold {states} states as {out.dtype}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")


def evolve(
    array: ArrayLike,
    gens: Count,
    rule: str | None = None,
    boundary: str | None = None,
    *,
    every: Count | None = None,
    out: NDArray[Any] | None = None,
    synchrony: Count | None = None,
    chance: Chance | None = None,
    noise: Count | None = None,
    seed: Count | None = None,
    generation: Count | None = None,
    threads: Count | None = None,
    algorithm: str = "auto",
    device: Count | None = None,
    progress: bool = False,
) -> NDArray[Any]:
    """One board [y, x], or each of a stack [n, y, x], so many generations later, as uint8 or in `out`.

    With `every`, a time axis comes before y: generation 0, every so many generations, and the last.
    The rule is Life by default. A finite simulation brings its own rule, boundary, chance and generation.
    Under chance, board i draws with `seed` + i, from `generation` on, or from 0. So to go on from an earlier
    call, say which generation that reached: otherwise its draws come again.

    >>> evolve([[0, 1, 0], [0, 1, 0], [0, 1, 0]], 1, boundary="dead")
    array([[0, 0, 0],
           [1, 1, 1],
           [0, 0, 0]], dtype=uint8)
    >>> evolve(soups(5, 8), 100, every=10).shape
    (5, 11, 8, 8)
    """
    if isinstance(array, Simulation):
        if array._open:
            raise TypeError(
                "a pattern on the open plane or a tube has no board to evolve on: use its advance()"
            )
        boundary = array.boundary if boundary is None and ":" not in str(rule) else boundary
        rule = array.rule if rule is None else rule
        generation = array.generation if generation is None and array.seed is not None else generation
    elif isinstance(array, list | tuple) and any(isinstance(board, Simulation) for board in array):
        raise TypeError("a stack has one rule and boundary, so it takes arrays: use each to_numpy()")
    cells = _cells.as_array(array, 2, 3)
    *boards, height, width = cells.shape
    count, stride = (
        _arguments.whole("gens", gens),
        0 if every is None else _arguments.whole("every", every, 1),
    )
    plan = (
        _arguments.placement((width, height), boundary, rule),
        draws_of(array, synchrony, chance, noise, seed),
        0 if generation is None else _arguments.whole("generation", generation),
        count,
        stride,
        _arguments.options(threads, algorithm, device=device),
    )
    states = plan[0].states()
    shape = (*boards, -(-count // stride) + 1, height, width) if stride else cells.shape
    if out is not None:
        _check_out(out, shape, states)
        _engine.evolve(_NO_CELLS, _NO_CELLS, *plan, None)  # so that a bad argument leaves it untouched
    if out is not None and out.itemsize == 1 and out.flags.c_contiguous:
        result, copy = np.asarray(out).view(np.uint8), None
    else:
        result, copy = _cells.allocate(*shape), out
    _cells.check_values(cells, states)
    if cells.itemsize == 1 and cells.flags.c_contiguous and not np.may_share_memory(cells, result):
        source = cells.view(np.uint8)
    else:
        source = _NO_CELLS
        first = result[..., 0, :, :] if stride else result
        if states == 2:
            np.not_equal(cells, 0, out=first.view(bool))
        else:
            first[...] = _cells.as_states(cells, states)
    with progress_line(progress, "evolve", 1) as report:
        _engine.evolve(source, result, *plan, report)
    if copy is not None:
        copy[...] = result
    return result if out is None else out
