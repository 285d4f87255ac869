"""An engine's cells, read and written by box or by a NumPy index. The caller holds its lock."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _cells, _engine
from ._cells import Cells
from ._selections import selection_of
from ._windows import EVERY_CELL, Box, overlap, window_of

# What a slice's open end reaches to on an endless board; None on a finite one.
Extent = Callable[[], Box] | None


def read_box(engine: _engine.Simulation, box: Box, packed: bool = False) -> Cells:
    cells = _cells.allocate(box.height, (box.width + 7) // 8 if packed else box.width)
    engine.read(box, cells, packed)
    return cells


def write_block(engine: _engine.Simulation, x: int, y: int, block: NDArray[Any]) -> None:
    is_packed = engine.states() == 2
    cells = _cells.packed(block) if is_packed else np.array(_cells.as_states(block, engine.states()))
    engine.write(Box(x, y, block.shape[1], block.shape[0]), cells, is_packed)


def read_index(engine: _engine.Simulation, key: object, extent: Extent) -> object:
    board = engine.size()[::-1]
    if selection := selection_of(key, board, extent):
        return selection.read(engine)
    box, steps, shape = window_of(key, board, extent)
    cells = read_box(engine, box)[steps].reshape(shape)
    return cells if shape else int(cells)


def write_index(engine: _engine.Simulation, key: object, value: ArrayLike, extent: Extent) -> None:
    board, states = engine.size()[::-1], engine.states()
    if selection := selection_of(key, board, extent):
        cells = _cells.as_array(value, *range(len(selection.shape) + 2))
        return selection.write(engine, _cells.fitted(cells, selection.shape, states))
    cells = _cells.as_array(value, 0, 1, 2)
    box, steps, shape = window_of(key, board, extent)
    is_zero = cells.ndim == 0 and cells.dtype != object and cells == 0
    if is_zero and steps == EVERY_CELL and box.width * box.height > 2**24:
        box = overlap(box, Box(*engine.live_box()))  # so that clearing a huge board costs what is alive
        shape = box.height, box.width
    _cells.require_tiles(box.width, box.height, states)
    cells = _cells.fitted(cells, shape, states)
    if cells.size == box.width * box.height:
        whole = cells.reshape(box.height, box.width)[steps]
    else:
        whole = read_box(engine, box)
        whole[steps] = _cells.as_states(cells, states).reshape(whole[steps].shape)
    for y, x, block in _cells.blocks(whole):
        write_block(engine, box.x + x, box.y + y, block)
