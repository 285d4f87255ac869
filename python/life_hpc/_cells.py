"""Arrays of cells. Large ones are checked and converted in blocks, so that none is copied whole."""

import math
from collections.abc import Iterator
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine

Cells = NDArray[np.uint8]
_BLOCK = 1 << 21  # cells


def as_array(cells: ArrayLike, *dimensions: int) -> NDArray[Any]:
    """Raises unless these are numbers in one of so many dimensions. Their values are not looked at."""
    if isinstance(cells, np.ma.MaskedArray) and np.ma.getmask(cells).any():
        raise ValueError("the cells have masked values: fill them with 0 or 1")
    try:
        array = np.asarray(cells)
    except ValueError as error:
        raise ValueError(f"the cells are not a rectangle: {error}") from None
    if array.dtype.kind not in "biufcO" or (array.dtype == object and array.ndim == 0):
        what = f"{array.dtype} values" if array.ndim else f"a {type(cells).__name__}"
        hint = ": life_hpc.load reads files and apgcodes" if isinstance(cells, str) else ""
        raise TypeError(f"the cells must be an array of 0 and 1, not {what}{hint}")
    if array.ndim not in dimensions:
        wanted = " or ".join(map(str, dimensions))
        raise ValueError(f"the cells must have {wanted} dimensions, not the shape {array.shape}")
    return array


def _by_columns(array: NDArray[Any]) -> bool:
    return 0 < abs(array.strides[0]) < abs(array.strides[1])


def blocks(array: NDArray[Any]) -> Iterator[tuple[int, int, NDArray[Any]]]:
    """The parts of a 2-D array, each after its row and column. They are whole tiles of the engine's."""
    height, width = array.shape
    along = max(min(height if _by_columns(array) else width, _BLOCK // 64), 1)
    lines = _BLOCK // along // 64 * 64
    down, across = (along, lines) if _by_columns(array) else (lines, along)
    for y in range(0, height, down):
        for x in range(0, width, across):
            yield y, x, array[y : y + down, x : x + across]


def check_values(array: NDArray[Any], states: int, place: tuple[int, ...] = ()) -> None:
    """Names the first value that is no state. `place` is the index of the array's own first cell."""
    if array.dtype == bool or array.size == 0:
        return
    if (
        array.dtype.kind in "iu"
        and int(array.max()) < states
        and (array.dtype.kind == "u" or array.min() >= 0)
    ):
        return
    place = place or (0,) * array.ndim
    if array.size > _BLOCK:
        axis = int(np.argmax(np.array(array.shape) > 1))
        for offset, half in zip(
            (0, (array.shape[axis] + 1) // 2), np.array_split(array, 2, axis), strict=True
        ):
            check_values(half, states, (*place[:axis], place[axis] + offset, *place[axis + 1 :]))
        return
    if array.dtype == object:  # whose comparisons may give anything, as those of pandas.NA do
        known = frozenset(range(states))
        bad = np.vectorize(lambda cell: not (isinstance(cell, Number | np.bool_) and cell in known))(array)
    else:
        with np.errstate(invalid="ignore"):
            cells = as_states(array, states)
        bad = np.asarray((cells != array) | (cells > states - 1))
    if bad.any():
        index = np.unravel_index(np.argmax(bad), bad.shape)
        where = f" at {[int(a + b) for a, b in zip(place, index, strict=True)]}" if index else ""
        wanted = "0 or 1" if states == 2 else f"one of the rule's states, 0 to {states - 1}"
        raise ValueError(f"cells must be {wanted}, not {array.item(index)!r:.60}{where}")


def as_states(cells: NDArray[Any], states: int) -> Cells:
    """Of values that have been checked."""
    if states == 2:
        return np.asarray(cells != 0, order="C").view(np.uint8)
    return np.asarray((cells.astype(complex) if cells.dtype == object else cells).real, np.uint8, order="C")


def fitted(cells: NDArray[Any], shape: tuple[int, ...], states: int) -> NDArray[Any]:
    """Checked, and broadcast as NumPy does for an assignment."""
    check_values(cells, states)
    if cells.ndim > len(shape) and cells.shape[0] == 1:
        cells = cells[0]
    try:
        return np.broadcast_to(cells, shape)
    except ValueError:
        raise ValueError(f"cells of shape {cells.shape} do not fit a window of shape {shape}") from None


def packed(block: NDArray[Any]) -> Cells:
    bits = block if block.dtype.kind in "bu" and block.itemsize == 1 else block != 0
    if not _by_columns(bits):
        return np.ascontiguousarray(np.packbits(bits, axis=1, bitorder="little"))
    # packbits would cross the memory's grain, and take ten times as long.
    result = bits[:, ::8].astype(np.uint8)
    for bit in range(1, min(8, bits.shape[1])):
        columns = bits[:, bit::8]
        result[:, : columns.shape[1]] += columns * np.uint8(1 << bit)
    return np.ascontiguousarray(result)


def require_tiles(width: int, height: int, states: int) -> None:
    """A write that ran out of memory would lose the board. However thin, a window takes whole tiles."""
    columns, rows = width / 64 + 2, height / 64 + 2
    planes = 1 + (states - 2).bit_length()
    _engine.require_memory(512 * planes * columns * rows, f"a window of {width}x{height} cells")


def allocate(*shape: int) -> Cells:
    """Linux would grant more than it has, and kill the process as the array fills."""
    _engine.require_memory(float(math.prod(shape)), f"an array of shape {shape}")
    return np.empty(shape, np.uint8)
