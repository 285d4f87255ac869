"""What an index such as [3, 10:20] means on a board."""

import operator
from collections.abc import Callable
from typing import NamedTuple

PLANE = range(-(2**30), 2**30)
WIDE_PLANE = range(-(3 * 2**61), 3 * 2**61)
"""Once there is life beyond the first."""
EVERY_CELL = (slice(None, None, 1), slice(None, None, 1))


class Box(NamedTuple):
    """A rectangle of cells, by its top left."""

    x: int
    y: int
    width: int
    height: int


def overlap(first: Box, second: Box) -> Box:
    x, y = max(first.x, second.x), max(first.y, second.y)
    width = min(first.x + first.width, second.x + second.width) - x
    height = min(first.y + first.height, second.y + second.height) - y
    return Box(x, y, width, height) if min(width, height) > 0 else Box(0, 0, 0, 0)


class OffBoardError(IndexError, ValueError):
    """A cell that the board does not have."""


class Window(NamedTuple):
    box: Box
    """The smallest that holds the cells."""
    steps: tuple[slice, slice]
    """Which of the box's rows and columns they are."""
    shape: tuple[int, ...]
    """Without the axes that a single number has chosen."""


def _finite_axis(index: int | slice, length: int) -> range:
    if isinstance(index, slice):
        return range(length)[index]
    if not -length <= index < length:
        raise OffBoardError(f"index {index} is off an axis of {length} cells")
    return range(index % length, index % length + 1)


def _within(cells: range, plane: range) -> bool:
    return cells[0] in plane and cells[-1] in plane


def _endless_axis(index: int | slice, live: Callable[[], range], is_wide: Callable[[], bool]) -> range:
    if not isinstance(index, slice):
        cells = range(index, index + 1)
    else:
        step = 1 if index.step is None else index.step
        whole = live()[:: 1 if step > 0 else -1] if index.start is None or index.stop is None else PLANE
        cells = range(
            whole.start if index.start is None else index.start,
            whole.stop if index.stop is None else index.stop,
            step,
        )
    if (
        cells
        and not _within(cells, PLANE)
        and not _within(cells, plane := WIDE_PLANE if is_wide() else PLANE)
    ):
        raise OffBoardError(f"{index} is off the open plane, which runs from {plane[0]} to {plane[-1]}")
    return cells


def _plain(index: object) -> int | slice:
    if isinstance(index, slice):
        return index
    if isinstance(index, bool) or not hasattr(index, "__index__") or getattr(index, "ndim", 0) != 0:
        raise TypeError(
            f"a board's index is [y, x], each a whole number, a slice or an array, not {index!r:.60}"
        )
    return operator.index(index)


def axes_of(key: object) -> tuple[object, object]:
    """Its y and its x."""
    given = key if isinstance(key, tuple) else (key,)
    if len(given) > 2:
        raise OffBoardError(f"a board has 2 dimensions, not {len(given)}")
    y, x = (slice(None) if index is Ellipsis else index for index in (*given, ..., ...)[:2])
    return y, x


def cells_along(
    index: object, axis: int, shape: tuple[int, int], live_box: Callable[[], Box] | None
) -> range:
    """As in NumPy; or along an endless axis, which has a `live_box`, signed, and open ends are that box's."""
    if live_box is None or shape[axis] < len(PLANE):
        return _finite_axis(_plain(index), shape[axis])

    def live() -> range:
        x, y, width, height = live_box()
        return range(x, x + width) if axis else range(y, y + height)

    def is_wide() -> bool:
        return overlap(box := live_box(), Box(PLANE[0], PLANE[0], len(PLANE), len(PLANE))) != box

    return _endless_axis(_plain(index), live, is_wide)


def window_of(key: object, shape: tuple[int, int], live_box: Callable[[], Box] | None) -> Window:
    y, x = axes_of(key)
    rows, columns = cells_along(y, 0, shape, live_box), cells_along(x, 1, shape, live_box)
    kept = tuple(len(cells) for cells, index in ((rows, y), (columns, x)) if isinstance(index, slice))
    steps = (slice(None, None, rows.step), slice(None, None, columns.step))
    if not rows or not columns:
        return Window(Box(0, 0, 0, 0), steps, kept)
    (top, bottom), (left, right) = sorted((rows[0], rows[-1])), sorted((columns[0], columns[-1]))
    return Window(Box(left, top, right - left + 1, bottom - top + 1), steps, kept)
