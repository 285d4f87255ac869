"""A soup for every combination of some settings, on all cores."""

import numbers
import os
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _engine
from ._arguments import Chance, Count, Pair
from ._progress import progress_line

Values = Count | Iterable[Count]
Rules = str | int | os.PathLike[str] | Iterable[str | int]


def _listed(values: object) -> list[Any]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _seed_ranges(seeds: object) -> list[tuple[int, int, int]]:
    """Each as its first, its count and its step."""
    if isinstance(seeds, range) and seeds and seeds.step > 0:
        first, last = _arguments.whole("seeds", seeds[0]), _arguments.whole("seeds", seeds[-1])
        return [(first, (last - first) // seeds.step + 1, min(seeds.step, _arguments.MOST))]
    return [(_arguments.whole("seeds", seed), 1, 1) for seed in _listed(seeds)]


def _numbered(rule: object) -> str | int:
    if isinstance(rule, str) and not rule.isdecimal():
        return rule
    return _arguments.whole("rules", int(rule) if isinstance(rule, str) else rule, 0, 2**18 - 1)


def _fractions(name: str, values: object) -> list[float]:
    listed = [_arguments.fraction(name, one) for one in _listed(values)]
    if not listed:
        raise ValueError(f"{name} is an empty list")
    return listed


class _Plan:
    """A sweep's arguments, checked."""

    def __init__(
        self,
        size: object,
        density: object,
        seeds: object,
        rule: object,
        rules: object,
        boundary: object,
        gens: object,
        until_stable: object,
        options: _engine.Options,
    ) -> None:
        is_pair = isinstance(size, tuple) and len(size) == 2 and isinstance(size[0], numbers.Real)
        self.sizes = [_arguments.size(one) for one in ([size] if is_pair else _listed(size))]
        if isinstance(rules, os.PathLike):
            rules = "@" + os.fsdecode(rules)
        if rule is not None and rules is not None:
            raise ValueError("rule= and rules= exclude each other")
        listed: list[str | int] = [
            _arguments.text("rule", one) for one in _listed("B3/S23" if rule is None else rule)
        ]
        if rules is not None and not isinstance(rules, str):
            listed = [_numbered(one) for one in _listed(rules)]
        self.densities = [_arguments.fraction("density", one) for one in _listed(density)]
        self.seeds = _seed_ranges(seeds)
        self.sweep = _engine.Sweep(
            self.sizes,
            listed,
            self.densities,
            self.seeds,
            _arguments.text("boundary", boundary),
            None if gens is None else _arguments.whole("gens", gens),
            bool(until_stable),
            options,
        )
        if isinstance(rules, str):
            self.sweep.choose_rules(_arguments.path(rules))

    def add_chance(self, synchrony: object, chance: object, noise: object) -> None:
        if synchrony is not None:
            self.sweep.synchronies = _fractions("synchrony", synchrony)
        if chance is not None:
            self.sweep.chance = _arguments.chance(chance)
        if noise is not None:
            self.sweep.noises = _fractions("noise", noise)

    def completed(self, table: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """Of the columns of chance, which come last, it keeps those that the sweep names."""
        synchrony, noise = table.pop("synchrony"), table.pop("noise")
        if self.sweep.synchronies:
            table["synchrony"] = synchrony
        if self.sweep.chance != "none":
            table["chance"] = np.full(len(noise), self.sweep.chance)
        if self.sweep.noises:
            table["noise"] = noise
        return table


def sweep(
    size: Count | Iterable[Count | Pair],
    density: Values = 0.5,
    seeds: Values = 1,
    *,
    gens: Count | None = None,
    until_stable: bool = False,
    rule: str | Iterable[str] | None = None,
    rules: Rules | None = None,
    boundary: str = "torus",
    synchrony: Values | None = None,
    chance: Chance | None = None,
    noise: Values | None = None,
    columns: str | Iterable[str] | None = None,
    threads: Count | None = None,
    algorithm: str = "auto",
    device: Count | None = None,
    progress: bool = False,
) -> dict[str, NDArray[Any]]:
    """A soup for every combination of size, rule, density, synchrony, noise and seed, as the command's sweep.

    Each of those is one value or a list. A size is a side or a tuple (width, height). The rule is Life by
    default; `rules` takes "all", "FIRST:LAST", "@FILE", or a list of numbers and names.
    `columns` adds "activity" and "damage". The first is a float, NaN before generation 2.
    With `until_stable`, `gens` is a cap. `settled_at` and `period` are floats, NaN without a repeat.

    >>> runs = sweep(size=[8, (12, 6)], seeds=range(1, 3), until_stable=True)
    >>> runs["width"], runs["seed"]
    (array([ 8,  8, 12, 12]), array([1, 2, 1, 2]))
    """
    options = _arguments.options(threads, algorithm, device=device)
    plan = _Plan(size, density, seeds, rule, rules, boundary, gens, until_stable, options)
    plan.add_chance(synchrony, chance, noise)
    plan.sweep.columns = _arguments.names(columns)
    _engine.require_memory(500 * plan.sweep.runs(), "a table of so many runs")
    with progress_line(progress, "sweep", plan.sweep.runs()) as report:
        names, edges, results = _engine.sweep(plan.sweep, report)
    generation, population, digest, settled_at, period, activity, damage = results.reshape(-1, 7).T
    all_seeds = np.fromiter(
        (first + i * step for first, count, step in plan.seeds for i in range(count)), np.uint64
    )
    synchronies, noises = plan.sweep.synchronies or [1], plan.sweep.noises or [0]
    shape = [len(axis) for axis in (plan.sizes, names, plan.densities, synchronies, noises, all_seeds)]
    of_size, of_rule, of_density, of_synchrony, of_noise, of_seed = np.indices(shape).reshape(6, -1)
    width, height = np.array(plan.sizes)[of_size].T
    table = {
        "width": width,
        "height": height,
        "rule": np.array(names)[of_rule],
        "boundary": np.full(len(width), edges),
        "initial_density": np.array(plan.densities)[of_density],
        "seed": _arguments.signed(all_seeds[of_seed]),
        "generation": _arguments.signed(generation),
        "population": _arguments.signed(population),
        "density": population / (width * height),
        "settled_at": np.where(period > 0, settled_at, np.nan),
        "period": np.where(period > 0, period, np.nan),
        "digest": np.array([f"{one:016x}" for one in digest.tolist()]),
        "synchrony": np.array(synchronies)[of_synchrony],
        "noise": np.array(noises)[of_noise],
    }
    added = {"activity": _arguments.with_gaps(activity), "damage": _arguments.signed(damage)}
    return plan.completed(table) | {name: added[name] for name in plan.sweep.columns}


def sweep_stats(
    size: Count | Iterable[Count | Pair],
    density: Values = 0.5,
    seeds: Values = 1,
    *,
    gens: Count,
    every: Count | Literal["log"] = 1,
    rule: str | Iterable[str] | None = None,
    rules: Rules | None = None,
    boundary: str = "torus",
    synchrony: Values | None = None,
    chance: Chance | None = None,
    noise: Values | None = None,
    threads: Count | None = None,
    algorithm: str = "auto",
    device: Count | None = None,
    progress: bool = False,
) -> dict[str, NDArray[Any]]:
    """A sweep's mean density over the seeds through the run, in the columns of the command's sweep --stats.

    >>> sweep_stats(64, seeds=range(100), gens=1)["mean_density"].round(2)
    array([0.5 , 0.27])
    """
    options = _arguments.options(threads, algorithm, device=device)
    plan = _Plan(size, density, seeds, rule, rules, boundary, gens, False, options)
    plan.add_chance(synchrony, chance, noise)
    with progress_line(progress, "sweep", plan.sweep.runs()) as report:
        rows = _engine.sweep_stats(plan.sweep, _arguments.every(every), report)
    table = _arguments.table(
        rows,
        width=int,
        height=int,
        rule=str,
        boundary=str,
        initial_density=float,
        generation=int,
        runs=int,
        mean_density=float,
        standard_error=float,
        synchrony=float,
        noise=float,
    )
    return plan.completed(table)


def sweep_census(
    size: Count | Iterable[Count | Pair],
    density: Values = 0.5,
    seeds: Values = 1,
    *,
    gens: Count | None = None,
    until_stable: bool = False,
    rule: str | Iterable[str] | None = None,
    rules: Rules | None = None,
    boundary: str = "torus",
    synchrony: Values | None = None,
    chance: Chance | None = None,
    noise: Values | None = None,
    threads: Count | None = None,
    algorithm: str = "auto",
    device: Count | None = None,
    progress: bool = False,
) -> dict[str, NDArray[Any]]:
    """A sweep's final objects, summed over the seeds, in the columns of the command's sweep --census.

    >>> sorted(sweep_census(64, seeds=range(50), until_stable=True)["name"][:3].tolist())
    ['beehive', 'blinker', 'block']
    """
    options = _arguments.options(threads, algorithm, device=device)
    plan = _Plan(size, density, seeds, rule, rules, boundary, gens, until_stable, options)
    plan.add_chance(synchrony, chance, noise)
    with progress_line(progress, "sweep", plan.sweep.runs()) as report:
        rows = _engine.sweep_census(plan.sweep, report)
    table = _arguments.table(
        rows,
        width=int,
        height=int,
        rule=str,
        initial_density=float,
        apgcode=str,
        name=str,
        count=int,
        synchrony=float,
        noise=float,
    )
    return plan.completed(table)
