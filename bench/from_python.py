"""One measurement of bench/targets: `from_python.py NAME` prints its seconds."""

import runpy
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import life_hpc as life
import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.uint8]


def seconds(work: Callable[[], object], times: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(times):
        work()
    return (time.perf_counter() - start) / times


def numpy_step(cells: Cells) -> Cells:
    """With the fewest rolls that do it: four, where many programs have eight or more."""
    column = cells + np.roll(cells, 1, -2) + np.roll(cells, -1, -2)
    square = column + np.roll(column, 1, -1) + np.roll(column, -1, -1)
    return np.asarray((square == 3) | ((square == 4) & (cells == 1))).view(np.uint8)


def scipy_step(cells: Cells) -> Cells:
    from scipy.ndimage import convolve

    square = convolve(cells, np.ones((3, 3), np.uint8), mode="wrap")
    return np.asarray((square == 3) | ((square == 4) & (cells == 1))).view(np.uint8)


def cellpylib_step(cells: Cells) -> Cells:
    import cellpylib

    steps = cellpylib.evolve2d(cells[None], 2, cellpylib.game_of_life_rule, memoize=True)
    return np.asarray(steps[-1], np.uint8)


def generation_by(step: Callable[[Cells], Cells], side: int, gens: int) -> float:
    """Seconds a generation, from a soup. The result must be the engine's."""
    first = cells = life.soup(side).to_numpy()
    step(first[:8, :8])  # for its imports
    start = time.perf_counter()
    for _ in range(gens):
        cells = step(cells)
    taken = time.perf_counter() - start
    if not np.array_equal(cells, life.evolve(first, gens)):
        sys.exit("the two boards differ")
    return taken / gens


def main_job() -> float:
    sim = life.soup(16384)
    return seconds(lambda: sim.advance(1000))


def in_and_out() -> float:
    cells = life.soup(16384).to_numpy()
    return seconds(lambda: life.Simulation(cells).to_numpy())


def stack() -> float:
    cells = np.random.default_rng(1).integers(0, 2, (10_000, 64, 64), np.uint8)
    return seconds(lambda: life.evolve(cells, 1000))


def tiny_boards(step: Callable[[Cells], Cells]) -> float:
    cells = np.random.default_rng(1).integers(0, 2, (1_000_000, 8, 8), np.uint8)
    # The best of five, since a virtual machine may take far longer to supply fresh memory.
    return min(seconds(lambda: step(cells)) for _ in range(5))


def single_step() -> float:
    sims = [life.soup(64, seed=seed) for seed in range(20)]
    return sum(seconds(partial(sim.advance, 1), 200) for sim in sims) / len(sims)


def evolve_1024() -> float:
    cells = life.soup(1024).to_numpy()
    return seconds(lambda: life.evolve(cells, 100, threads=1), 10) / 100


def avalanches(alone: bool) -> float:
    """The manual's 10,000 on 256², or else just advance() through the same ones, knowing their durations."""
    example = runpy.run_path(str(Path(__file__).parents[1] / "docs" / "avalanches.py"))
    sim = life.soup(256)
    sim.until_stable()
    twin, random, start = sim.copy(), Random(1), time.perf_counter()
    runs = [(example["flip"](sim, random), example["follow"](sim)[0], sim.generation) for _ in range(10_000)]
    if not alone:
        return time.perf_counter() - start
    taken = 0.0
    for cell, duration, end in runs:
        twin[cell] = 1 - twin[cell]
        taken += seconds(partial(twin.advance, duration))
        twin.advance(end - twin.generation)
    if twin.digest != sim.digest:
        sys.exit("the two boards differ")
    return taken


MEASUREMENTS: dict[str, Callable[[], float]] = {
    "main_job": main_job,
    "avalanches": partial(avalanches, False),
    "avalanches_alone": partial(avalanches, True),
    "in_and_out": in_and_out,
    "stack": stack,
    "numpy_tiny": partial(tiny_boards, numpy_step),
    "evolve_tiny": partial(tiny_boards, partial(life.evolve, gens=1, threads=1)),
    "single_step": single_step,
    "numpy_64": lambda: generation_by(numpy_step, 64, 4000),
    "evolve_1024": evolve_1024,
    "numpy_1024": lambda: generation_by(numpy_step, 1024, 100),
    "scipy_1024": lambda: generation_by(scipy_step, 1024, 100),
    "cellpylib_1024": lambda: generation_by(cellpylib_step, 1024, 1),
}

if __name__ == "__main__":
    print(MEASUREMENTS[sys.argv[1]]())
