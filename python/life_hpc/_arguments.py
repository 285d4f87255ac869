"""Arguments as people give them, checked before they reach the engine."""

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _engine

MOST = 2**64 - 1
Count = int | float | np.integer | np.floating
Pair = Sequence[Count]
Chance = str | Mapping[str, Count]
Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def whole(name: str, value: object, least: int = 0, most: int = MOST) -> int:
    """Takes 1e6 too, as the command does."""
    if type(value) is int:
        number = value
    elif isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a whole number, not {value!r:.60}")
    elif isinstance(value, numbers.Integral):
        number = int(value)
    elif float(value).is_integer():
        number = int(float(value))
    else:
        raise ValueError(f"{name} must be a whole number, not {value}")
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return number


def number(name: str, value: object, wanted: str = "a number") -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be {wanted}, not {value!r:.60}")
    return float(value)


def fraction(name: str, value: object) -> float:
    return number(name, value, "a number from 0 to 1")


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {value!r:.60}")
    return str(value)


def coordinates(name: str, value: object, parts: str, most: int = 2**31) -> list[int]:
    """Whole numbers, as many as `parts` names."""
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else []
    if len(items) != parts.count(",") + 1:
        raise TypeError(f"{name} must be ({parts}), not {value!r:.60}")
    return [whole(name, item, -most, most) for item in items]


def size(value: object) -> tuple[int, int]:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    sides = (value, value) if isinstance(value, numbers.Real) else value
    width, height = coordinates("size", sides, "width, height")
    return width, height


def path(value: Path) -> bytes:
    name = os.fsencode(value)
    if b"\0" in name:
        raise ValueError("a file's name cannot hold a zero byte")
    return name


def options(
    threads: Count | None, algorithm: str, memory: Count | None = None, device: Count | None = None
) -> _engine.Options:
    count = 0 if threads is None else whole("threads", threads, 1, 2**31 - 1)
    return _engine.Options(
        count,
        text("algorithm", algorithm),
        0 if memory is None else whole("memory", memory, 1),
        None if device is None else whole("device", device, 0, 9999),
    )


def placement(
    sides: object, boundary: str | None, rule: str | None, at: object = None, alive: object = None
) -> _engine.Placement:
    corner = None if at is None else coordinates("at", at, "x, y")
    return _engine.Placement(
        None if sides is None else size(sides),
        None if boundary is None else text("boundary", boundary),
        None if rule is None else text("rule", rule),
        None if corner is None else (corner[0], corner[1]),
        None if alive is None else str(alive),
    )


def chance(value: object) -> str:
    """From "B2=0.02,S2=0.985", or {"B2": 0.02, "S2": 0.985}."""
    if not isinstance(value, Mapping):
        return text("chance", value)
    return ",".join(f"{case}={fraction('chance', number)!r}" for case, number in value.items()) or "none"


def draws(synchrony: object, cases: object, noise: object, seed: object) -> _engine.Draws:
    return _engine.Draws(
        None if synchrony is None else fraction("synchrony", synchrony),
        None if cases is None else chance(cases),
        None if noise is None else fraction("noise", noise),
        None if seed is None else whole("seed", seed),
    )


def names(value: str | Iterable[str] | None) -> list[str]:
    """Of columns: a list, or one string with commas."""
    listed = value.split(",") if isinstance(value, str) else (() if value is None else value)
    return [text("columns", name).strip() for name in listed]


def every(value: object) -> int:
    """Generations between samples, or 0 for ten a decade."""
    if isinstance(value, str) and value != "log":
        raise ValueError(f'every must be a whole number or "log", not {value!r}')
    return 0 if isinstance(value, str) else whole("every", value, 1)


def table(rows: Sequence[Sequence[object]], **types: type) -> dict[str, NDArray[Any]]:
    """The rows' columns, by these names."""
    return {name: np.array([row[i] for row in rows], kind) for i, (name, kind) in enumerate(types.items())}


def with_gaps(counts: NDArray[np.uint64]) -> NDArray[np.floating]:
    """NaN where the engine has none."""
    return np.where(counts == MOST, np.nan, counts)


def signed(counts: NDArray[np.uint64]) -> NDArray[np.integer]:
    """As int64 if they fit, since NumPy turns uint64 and int together into floats."""
    return counts.astype(np.int64 if counts.max(initial=0) < 2**63 else np.uint64)
