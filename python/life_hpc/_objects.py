"""What becomes of a pattern, and what many small soups leave."""

import os
from typing import Any

from numpy.typing import ArrayLike, NDArray

from . import _arguments, _engine
from ._arguments import Count
from ._progress import progress_line
from ._simulation import Simulation, Speed, _wrap
from ._sources import _load


def identify(
    source: _arguments.Path | Simulation | ArrayLike,
    rule: str | None = None,
    gens: Count = 100_000,
    *,
    boundary: str | None = None,
    alive: str | float | None = None,
    threads: Count | None = None,
    algorithm: str = "auto",
    progress: bool = False,
) -> dict[str, Any]:
    """What a pattern is, or becomes within `gens` generations on the open plane, as the command's JSON.

    It takes whatever load() does, an array, or a simulation, which stays as it is. A finite board
    must repeat as it would on the plane, unless `boundary="open"` cuts it open.

    >>> identify("xq4_6frc")["speed"]
    'c/2 orthogonal'
    >>> identify([[0, 1, 1], [1, 1, 0], [0, 1, 0]])["lifespan"]
    1103
    >>> identify("gosper glider gun")["emits"]
    {'xq4_153': 1}
    """
    cap, options = _arguments.whole("gens", gens), _arguments.options(threads, algorithm)
    if boundary not in (None, "open"):
        raise ValueError(f"identify takes only boundary='open', not {boundary!r}")
    if isinstance(source, str | bytes | os.PathLike):
        placement = _arguments.placement(None, boundary, rule, None, alive)
        placement.as_pattern = True
        start = _load(source, placement, _arguments.draws(None, None, None, None), Speed(threads, "auto"))
    elif alive is not None:
        raise ValueError("alive= is for a file, not for an array or a simulation")
    elif isinstance(source, Simulation) and source.seed is not None:
        raise ValueError(
            "identify follows the rule alone, not synchrony=, chance= or noise=: give it to_numpy()"
        )
    elif isinstance(source, Simulation) and boundary in (None, source.boundary):
        start = source
    else:
        start = Simulation(source, rule, "open")
    own_rule = None if rule is None else _arguments.text("rule", rule)
    with start._lock, progress_line(progress, "identify", None) as report:
        return _engine.identify(start._engine, own_rule, cap, options, report)


def search(
    seed: str,
    soups: Count,
    rule: str = "B3/S23",
    *,
    symmetry: str = "C1",
    threads: Count | None = None,
    progress: bool = False,
) -> dict[str, NDArray[Any]]:
    """The objects that apgsearch's soups 0 to `soups` - 1 leave, in the columns of the command's search.

    `symmetry` is one of apgsearch's names, such as "D2_+1" or "C4_4".

    >>> search("hello", 1000)["name"][:3].tolist()
    ['block', 'blinker', 'beehive']
    """
    count = _arguments.whole("soups", soups, 1)
    text, options = os.fsencode(_arguments.text("seed", seed)), _arguments.options(threads, "auto")
    with progress_line(progress, "search", count) as report:
        rows = _engine.search(
            text, count, _arguments.text("rule", rule), _arguments.text("symmetry", symmetry), options, report
        )
    return _arguments.table(rows, apgcode=str, name=str, count=int, first_soup=int)


def search_soup(seed: str, number: Count, rule: str = "B3/S23", *, symmetry: str = "C1") -> Simulation:
    """One of a search's soups, on the open plane.

    >>> search_soup("hello", 7).live_box
    Box(x=0, y=0, width=16, height=16)
    """
    speed = Speed(None, "auto")
    text, index = os.fsencode(_arguments.text("seed", seed)), _arguments.whole("number", number)
    return _wrap(
        _engine.search_soup(
            text,
            index,
            _arguments.text("rule", rule),
            _arguments.text("symmetry", symmetry),
            _arguments.options(*speed),
        ),
        speed,
    )
