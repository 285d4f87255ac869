"""What pictures and animations show, and how a notebook shows those."""

import base64
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import _arguments, _engine
from ._arguments import Count
from ._windows import Box

Colors = str | Iterable[str | Sequence[Count]]


class Animation:
    """A GIF that has been saved at `path`. A notebook plays it."""

    def __init__(self, path: _arguments.Path) -> None:
        self.path = Path(os.fsdecode(path)).absolute()

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<Animation {self.path}>"

    # Not every notebook shows image/gif, and all show this.
    def _repr_html_(self) -> str:
        return f'<img src="data:image/gif;base64,{base64.b64encode(self.path.read_bytes()).decode()}">'


def _color(value: str | Sequence[Count]) -> str:
    if isinstance(value, str):
        return value
    channels = _arguments.coordinates("colors", value, "red, green, blue")
    return bytes(_arguments.whole("colors", channel, 0, 255) for channel in channels).hex()


def view_of(
    view: Sequence[Count] | None, image_size: Count, grid: bool, colors: Colors | None, follow: bool
) -> _engine.View:
    box = (
        None if view is None else Box(*_arguments.coordinates("view", view, "x, y, width, height", 2**63 - 1))
    )
    if colors is not None and not isinstance(colors, Iterable):
        raise TypeError(f'colors must be as "white,navy", or a list of colours, not {colors!r:.60}')
    names = colors if colors is None or isinstance(colors, str) else ",".join(map(_color, colors))
    pixels = _arguments.whole("image_size", image_size, 1, 2**31 - 1)
    return _engine.View(box, pixels, bool(grid), names, bool(follow))
