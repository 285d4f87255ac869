"""A run's samples, as a table."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _engine
from ._progress import progress_line


def sample(
    engine: _engine.Simulation, goal: int, every: object, columns: str | Iterable[str] | None, progress: bool
) -> dict[str, NDArray[Any]]:
    """Advances to the goal, and gives the columns of Simulation.stats()."""
    stride, gens = _arguments.every(every), float(goal - engine.generation())
    names = [
        name for name in _arguments.names(columns) if name not in ("generation", "population", "density")
    ]
    of_states = [f"state_{state}" for state in range(1, engine.states())]
    headings = [one for name in names for one in (of_states if name == "states" else [name])]
    row_bytes = 96 + 32 * len(headings)
    _engine.require_memory(row_bytes * (gens / stride if stride else 0), "a table of so many samples")
    with progress_line(progress, "stats", gens) as report:
        if names:
            rows = engine.sample_columns(goal, stride, names, report)
            generation, low, *added = rows.reshape(-1, 2 + len(headings)).T
            population: NDArray[Any] = _arguments.signed(low)
        else:
            generation, low, high = engine.sample(goal, stride, report).reshape(-1, 3).T
            added = []
            population = (
                low.astype(object) + (high.astype(object) << 64) if high.any() else _arguments.signed(low)
            )
    width, height = engine.size()
    return {
        "generation": generation.astype(np.int64 if goal < 2**63 else np.uint64),
        "population": population,
        "density": population.astype(float) / float(width * height),
        **{
            name: _arguments.signed(one) if name in of_states else _arguments.with_gaps(one)
            for name, one in zip(headings, added, strict=True)
        },
    }
