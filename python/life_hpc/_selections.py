"""NumPy's boolean and integer indexing, as in [mask] and [ys, xs]."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _cells, _engine
from ._cells import Cells
from ._windows import PLANE, Box, OffBoardError, axes_of, cells_along

_STRIP = 1 << 22  # cells


class Mask:
    """The cells where an array of the board's shape is true; on the open plane, of the live box's."""

    def __init__(self, mask: NDArray[np.bool_], box: Box) -> None:
        if mask.shape != (box.height, box.width):
            raise OffBoardError(f"a mask needs the shape {(box.height, box.width)}, not {mask.shape}")
        self._mask, self._box = mask, box
        self.shape: tuple[int, ...] = (int(np.count_nonzero(mask)),)

    def _strips(self, engine: _engine.Simulation) -> Iterator[tuple[Box, Cells, NDArray[np.bool_], slice]]:
        """Some rows at a time: their box, cells and mask, and which of the chosen cells they have."""
        x, y, width, height = self._box
        rows, done = max(_STRIP // max(width, 1), 1), 0
        for top in range(0, height, rows):
            mask = self._mask[top : top + rows]
            if count := int(np.count_nonzero(mask)):
                box, cells = Box(x, y + top, width, len(mask)), _cells.allocate(*mask.shape)
                engine.read(box, cells, False)
                yield box, cells, mask, slice(done, done := done + count)

    def read(self, engine: _engine.Simulation) -> Cells:
        chosen = _cells.allocate(*self.shape)
        for _, cells, mask, places in self._strips(engine):
            chosen[places] = cells[mask]
        return chosen

    def write(self, engine: _engine.Simulation, values: NDArray[Any]) -> None:
        _cells.require_tiles(self._box.width, self._box.height, engine.states())
        for box, cells, mask, places in self._strips(engine):
            cells[mask] = _cells.as_states(values[places], engine.states())
            engine.write(box, cells, False)


class Points:
    """The cells at ys and xs, which are broadcast against each other."""

    def __init__(self, ys: NDArray[Any], xs: NDArray[Any]) -> None:
        try:
            self.shape = np.broadcast_shapes(ys.shape, xs.shape)
        except ValueError:
            raise OffBoardError(f"indices of shapes {ys.shape} and {xs.shape} do not go together") from None
        _engine.require_memory(40.0 * math.prod(self.shape), f"an index of shape {self.shape}")
        self._points = np.empty((*self.shape, 2), np.int64)
        self._points[..., 0], self._points[..., 1] = xs, ys

    def read(self, engine: _engine.Simulation) -> Cells:
        cells = np.empty(self.shape, np.uint8)
        engine.read_points(self._points.reshape(-1, 2), cells)
        return cells

    def write(self, engine: _engine.Simulation, values: NDArray[Any]) -> None:
        engine.write_points(self._points.reshape(-1, 2), np.array(_cells.as_states(values, engine.states())))


def _is_array(index: object) -> bool:
    return isinstance(index, list | tuple | range) or getattr(index, "ndim", 0) != 0


def _places(
    index: object, axis: int, shape: tuple[int, int], live_box: Callable[[], Box] | None
) -> NDArray[Any]:
    if not _is_array(index):
        cells = cells_along(index, axis, shape, live_box)
        _engine.require_memory(8.0 * len(cells), f"an index of {len(cells)} cells")
        places = np.arange(cells.start, cells.stop, cells.step, dtype=np.int64)
        return places if isinstance(index, slice) else places.reshape(())
    array = np.asarray(index)
    if array.dtype == bool:
        whole = cells_along(slice(None), axis, shape, live_box)
        if array.shape != (len(whole),):
            raise OffBoardError(f"a mask of that axis needs the shape {(len(whole),)}, not {array.shape}")
        return np.flatnonzero(array) + whole.start
    if array.size == 0:
        return array.astype(np.int64)
    if array.dtype.kind not in "iu":
        raise TypeError(f"an array as an index must hold whole numbers or booleans, not {array.dtype}")
    for end in (array.min(), array.max()):
        cells_along(end, axis, shape, live_box)  # refuses one that is off the board
    is_signed = live_box and shape[axis] == len(PLANE)
    return array.astype(np.int64) if is_signed else array.astype(np.int64) % shape[axis]


def selection_of(
    key: object, shape: tuple[int, int], live_box: Callable[[], Box] | None
) -> Mask | Points | None:
    """None if the key has no array, and so is a window. The other arguments are window_of()'s."""
    given = key if isinstance(key, tuple) else (key,)
    if not any(map(_is_array, given)):
        return None
    named = [index for index in given if index is not Ellipsis]
    if len(named) == 1 and (mask := np.asarray(named[0])).dtype == bool and mask.ndim == 2:
        return Mask(mask, live_box() if live_box else Box(0, 0, *shape[::-1]))
    y, x = axes_of(key)
    ys, xs = _places(y, 0, shape, live_box), _places(x, 1, shape, live_box)
    if isinstance(y, slice):
        ys = ys.reshape(-1, *(1,) * xs.ndim)
    return Points(ys[..., None] if isinstance(x, slice) else ys, xs)
