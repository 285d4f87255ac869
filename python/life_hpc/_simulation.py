"""One board that advances."""

import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments, _cells, _engine
from ._arguments import Chance, Count, Pair
from ._cells import Cells
from ._indexing import read_box, read_index, write_block, write_index
from ._pictures import Animation, Colors, view_of
from ._progress import progress_line
from ._stats import sample
from ._windows import Box


class Cycle(NamedTuple):
    """From generation `settled_at` on, and no earlier, the board repeats every `period` generations."""

    settled_at: int
    period: int


class Speed(NamedTuple):
    threads: Count | None
    algorithm: str
    memory: Count | None = None
    device: Count | None = None


class Simulation:
    """A board that advances under a rule, from any 2-D array of its states indexed [y, x].

    `boundary` is "torus" (the default), "dead", "open" or another grid's name. On the plane the array is
    centred on 0, 0. The rule is Life by default. Another simulation, in place of an array, brings its own
    rule, boundary and chance.
    `synchrony`, `chance` and `noise` are the command's options, and `seed` is that of their draws.
    `threads`, `algorithm`, HashLife's `memory` in bytes and the GPU's `device` change the speed,
    never the result.

    >>> sim = Simulation([[0, 0, 0], [1, 1, 1], [0, 0, 0]], boundary="dead")
    >>> sim.advance(1)
    >>> sim.to_numpy()
    array([[0, 1, 0],
           [0, 1, 0],
           [0, 1, 0]], dtype=uint8)
    >>> sim
    <Simulation 3x3 dead, B3/S23, generation 1, population 3>
    """

    def __init__(
        self,
        array: ArrayLike,
        rule: str | None = None,
        boundary: str | None = None,
        *,
        synchrony: Count | None = None,
        chance: Chance | None = None,
        noise: Count | None = None,
        seed: Count | None = None,
        threads: Count | None = None,
        algorithm: str = "auto",
        memory: Count | None = None,
        device: Count | None = None,
    ) -> None:
        cells = _cells.as_array(array, 2)
        height, width = cells.shape
        left, top = -(width // 2), -(height // 2)
        if isinstance(array, Simulation):
            rule = array.rule if rule is None else rule
            boundary = array.boundary if boundary is None and ":" not in str(rule) else boundary
            if array._open:
                left, top, *_ = array._array_box()
                width, height = max(width, 1), max(height, 1)
        placement = _arguments.placement((width, height), boundary, rule)
        speed = Speed(threads, algorithm, memory, device)
        draws = draws_of(array, synchrony, chance, noise, seed)
        self._adopt(_engine.Simulation.empty(placement, draws, _arguments.options(*speed)), speed)
        if isinstance(array, Simulation) and array.rule == self.rule and array.inverted != self.inverted:
            raise ValueError(
                f"under {self.rule}, one of the two boards holds its dead cells and the other its live ones: "
                "use copy.copy(), or save() it and load() it with another boundary"
            )
        _cells.require_tiles(cells.shape[1], cells.shape[0], self._states)
        is_endless_x, is_endless_y = (start != 0 for start in self._engine.corner())
        left, top = left * is_endless_x, top * is_endless_y
        for y, x, block in _cells.blocks(cells):
            _cells.check_values(block, self._states, (y, x))  # while it is in the cache
            write_block(self._engine, left + x, top + y, block)

    def _adopt(self, engine: _engine.Simulation, speed: Speed) -> "Simulation":
        self._engine = engine
        self._lock = threading.RLock()  # the engine takes one thread at a time, and runs without the GIL
        self._speed = speed
        self._shape = engine.size()[::-1]
        self._boundary = engine.boundary()
        self._open = engine.corner() != (0, 0)  # a tube too
        self._states = engine.states()
        self._randomness = engine.randomness()
        return self

    @property
    def generation(self) -> int:
        with self._lock:
            return self._engine.generation()

    @property
    def population(self) -> int:
        with self._lock:
            return int(self._engine.population())

    @property
    def digest(self) -> str | None:
        """16 hex digits that depend on the cells alone; None if they lie in too many tiles to list."""
        with self._lock:
            return self._engine.digest()

    @property
    def rule(self) -> str:
        with self._lock:
            return self._engine.rule()

    @property
    def states(self) -> int:
        """How many the rule has. Cells in any but 0 count in the `population` and the `live_box`."""
        return self._states

    @property
    def boundary(self) -> str:
        return self._boundary

    @property
    def synchrony(self) -> float:
        return self._randomness[0]

    @property
    def chance(self) -> str:
        """As in "B2=0.02,S2=0.985", or "none"."""
        return self._randomness[1]

    @property
    def noise(self) -> float:
        return self._randomness[2]

    @property
    def seed(self) -> int | None:
        """Of the draws, if there are any."""
        return self._randomness[3]

    @property
    def shape(self) -> tuple[int, int]:
        """The board's height and width, which on the open plane are 2**31."""
        return self._shape

    @property
    def live_box(self) -> Box:
        """The smallest (x, y, width, height) that holds every live cell; all 0 if there is none."""
        with self._lock:
            return Box(*self._engine.live_box())

    @property
    def reached_edge(self) -> bool:
        """Whether a live cell has touched the open plane's edge, so that an endless one might differ."""
        with self._lock:
            return self._engine.reached_edge()

    @property
    def inverted(self) -> bool:
        """Whether 1 stands for a dead cell, as on an endless board while B0 keeps the background alive."""
        with self._lock:
            return self._engine.is_inverted()

    @property
    def algorithm(self) -> str:
        """Those that have run: "tiles", "hashlife", "tiles+hashlife" or "gpu"."""
        with self._lock:
            return self._engine.algorithm()

    def _goal(self, gens: Count, name: str = "gens") -> int:
        now = self._engine.generation()
        return now + _arguments.whole(name, gens, 0, _arguments.MOST - now)

    def advance(self, gens: Count = 1, *, progress: bool = False) -> None:
        """Advances by so many generations. After Ctrl-C, the board is whole at `generation`."""
        with self._lock:
            goal = self._goal(gens)
            if not progress:  # a context manager would take longer than a small board's step
                return self._engine.advance(goal, None)
            with progress_line(True, "advance", float(gens)) as report:
                self._engine.advance(goal, report)

    def until_stable(self, cap: Count | None = None, *, progress: bool = False) -> Cycle | None:
        """Advances to the first board that equals an earlier one, or by `cap` generations if none does.

        Another call goes on with the same search, unless the board was edited or advanced in between.
        Under `synchrony` it waits for a board that has frozen.

        >>> import life_hpc as life
        >>> life.load("xq4_153", size=8).until_stable()
        Cycle(settled_at=0, period=32)
        """
        with self._lock:
            goal = _arguments.MOST if cap is None else self._goal(cap, "cap")
            with progress_line(progress, "until_stable", None) as report:
                cycle = self._engine.until_stable(goal, report)
        return None if cycle is None else Cycle(*cycle)

    def stats(
        self,
        gens: Count,
        every: Count | Literal["log"] = 1,
        columns: str | Iterable[str] | None = None,
        *,
        progress: bool = False,
    ) -> dict[str, NDArray[Any]]:
        """Advances, and gives the columns of the command's --stats, from the present generation to the last.

        `columns` adds any of "births", "deaths" and "activity". They are floats, and NaN where the
        generations before were not counted: calls in a row have no gaps, but an edit or advance() leaves one.
        "states" adds state_1, state_2 and so on.

        >>> import life_hpc as life
        >>> life.load("xp2_7e").stats(3, columns=["births"])["births"]
        array([nan,  4.,  4.,  4.])
        """
        with self._lock:
            return sample(self._engine, self._goal(gens), every, columns, progress)

    def census(self) -> dict[str, int]:
        """The board's objects by apgcode, most common first. What does not repeat alone is "unsettled".

        >>> import life_hpc as life
        >>> life.load("xs8_rr").census()
        {'xs4_33': 2}
        """
        with self._lock:
            return _engine.census(self._engine, _arguments.options(*self._speed))

    def frames(
        self, gens: Count, every: Count = 1, *, packed: bool = False, progress: bool = False
    ) -> Iterator[Cells]:
        """Advances as it is iterated, and gives to_numpy() now, every so many generations, and at the end.

        >>> import life_hpc as life
        >>> sim = life.soup(8)
        >>> [sim.generation for frame in sim.frames(25, every=10)]
        [0, 10, 20, 25]
        """
        total, stride = _arguments.whole("gens", gens), _arguments.whole("every", every, 1)

        def generate() -> Iterator[Cells]:
            with progress_line(progress, "frames", total) as report:
                yield self.to_numpy(packed=packed)
                for done in range(0, total, stride):
                    if report:
                        report(done)
                    with self._lock:
                        self.advance(min(stride, total - done))
                        frame = self.to_numpy(packed=packed)
                    yield frame

        return generate()

    def _array_box(self) -> Box:
        """All of each finite axis, and the live part of an endless one."""
        height, width = self._shape
        live = self.live_box if self._open else Box(0, 0, 0, 0)
        is_endless_x, is_endless_y = self._engine.corner()
        x, width = (live.x, live.width) if is_endless_x else (0, width)
        y, height = (live.y, live.height) if is_endless_y else (0, height)
        return Box(x, y, width, height)

    def to_numpy(self, packed: bool = False) -> Cells:
        """A new uint8 array of the board; along an endless axis, of the `live_box`.

        With `packed`, cell x is bit x % 8 of byte x // 8, as in a checkpoint.
        """
        if packed and self._states > 2:
            raise ValueError(f"packed=True holds two states, and the rule has {self._states}")
        with self._lock:
            return read_box(self._engine, self._array_box(), packed)

    def points(self) -> NDArray[np.int64]:
        """The live cells' x and y, in row order.

        >>> import life_hpc as life
        >>> life.parse("blinker").points().tolist()
        [[-1, 0], [0, 0], [1, 0]]
        """
        with self._lock:
            return self._engine.points().reshape(-1, 2)

    def to_rle(self) -> str:
        """What save() would write to an .rle, with the pattern's name, author and comments."""
        with self._lock:
            return self._engine.to_rle().decode(errors="replace")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a simulation holds a bit a cell, so an array of it is always a copy")
        return np.asarray(self.to_numpy(), dtype)

    def __getitem__(self, key: object) -> Any:  # noqa: ANN401 (an int or an array, as in NumPy)
        """A cell, or a new array, as in NumPy. On the open plane indices are signed, as coordinates are.

        >>> import life_hpc as life
        >>> sim = life.load("xs4_33")
        >>> sim[-1, -1], sim[0, -2:2]
        (1, array([0, 1, 1, 0], dtype=uint8))
        """
        with self._lock:
            return read_index(self._engine, key, self._array_box if self._open else None)

    def __setitem__(self, key: object, value: ArrayLike) -> None:
        """Sets the cells of an index, to one value or to an array. After a bad value, nothing has changed."""
        with self._lock:
            write_index(self._engine, key, value, self._array_box if self._open else None)

    def place(
        self, other: "Simulation", at: Pair = (0, 0), rotate: Count = 0, flip: Literal["x", "y"] | None = None
    ) -> None:
        """Adds the live cells of `other`, with the top left of their box `at` (x, y).

        First `flip` reverses their x or y, and then they `rotate` clockwise by 0, 90, 180 or 270 degrees.
        After an error, nothing has changed.

        >>> import life_hpc as life
        >>> sim = life.parse("glider")
        >>> sim.place(sim, at=(10, 0), rotate=90)
        >>> sim.live_box
        Box(x=-1, y=-1, width=14, height=4)
        """
        if not isinstance(other, Simulation):
            raise TypeError(
                f"place takes a simulation, as from life.parse() or life.Simulation(), not {other!r:.60}"
            )
        if flip not in (None, "x", "y"):
            raise ValueError(f'flip must be "x", "y" or None, not {flip!r:.60}')
        x, y = _arguments.coordinates("at", at, "x, y", 2**63 - 1)
        degrees = _arguments.whole("rotate", rotate, -(2**31), 2**31 - 1)
        first, second = sorted((self._lock, other._lock), key=id)  # so that two threads cannot each hold one
        with first, second:
            self._engine.place(other._engine, (x, y), degrees, flip or "")

    __iter__ = None  # or Python would make rows of __getitem__, without end on the open plane

    def save(
        self,
        path: _arguments.Path,
        *,
        view: Sequence[Count] | None = None,
        image_size: Count = 1024,
        grid: bool = False,
        colors: Colors | None = None,
        follow: bool = False,
        overwrite: bool = False,
    ) -> None:
        """Writes any file that the command's -o does, by the extension. It ends up complete or untouched.

        A .png shows the `view`, (x, y, width, height), in up to `image_size` pixels a side, and takes the
        command's `grid`, `colors` and `follow`. The checkpoint of another run that is not finished raises
        FileExistsError, unless you `overwrite` it.
        """
        shown = view_of(view, image_size, grid, colors, follow)
        with self._lock:
            self._engine.save(_arguments.path(path), shown, bool(overwrite))

    def animate(
        self,
        path: _arguments.Path,
        gens: Count | None = None,
        every: Count = 1,
        fps: Count = 20,
        *,
        view: Sequence[Count] | None = None,
        image_size: Count = 1024,
        grid: bool = False,
        colors: Colors | None = None,
        follow: bool = False,
        progress: bool = False,
    ) -> Animation:
        """Advances, and saves that as the command's --animate does. A notebook plays the result.

        Without `gens` it saves one period of an oscillator or a ship, and does not advance.
        """
        total = None if gens is None else _arguments.whole("gens", gens)
        pace = _arguments.whole("every", every, 1), _arguments.number("fps", fps)
        shown = view_of(view, image_size, grid, colors, follow)
        with self._lock, progress_line(progress, "animate", total) as report:
            self._engine.animate(_arguments.path(path), total, *pace, shown, report)
        return Animation(path)

    def _saved_as(self, name: str, image_size: int = 1024) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, name), image_size=image_size)
            return Path(folder, name).read_bytes()

    def copy(self) -> "Simulation":
        """The same run, which goes on by itself."""
        with self._lock:
            twin = object.__new__(type(self))
            vars(twin).update(self._additions())
            return twin._adopt(self._engine.copy(), self._speed)

    def _additions(self) -> dict[str, Any]:
        """The attributes of the user, or of a subclass."""
        own = {"_engine", "_lock", "_speed", "_shape", "_boundary", "_open", "_states", "_randomness"}
        return {name: value for name, value in vars(self).items() if name not in own}

    def __copy__(self) -> "Simulation":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Simulation":
        twin = memo[id(self)] = self.copy()
        vars(twin).update(deepcopy(self._additions(), memo))
        return twin

    # A pickle holds a checkpoint, so it is compact, exact, and readable by every later release.
    def __getstate__(self) -> tuple[Any, ...]:
        return self._saved_as("pickled.h5"), *self._speed, self._additions()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        checkpoint, *choices, additions = state
        speed = Speed(*choices)

        vars(self).update(additions)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "pickled.h5")
            path.write_bytes(checkpoint)
            try:
                engine = _engine.Simulation.resume(bytes(path), _arguments.options(*speed))
            except (ValueError, MemoryError, OSError):
                if speed.algorithm != "gpu":
                    raise
                speed = Speed(speed.threads, "auto")  # this process has no such device
                engine = _engine.Simulation.resume(bytes(path), _arguments.options(*speed))
            self._adopt(engine, speed)

    def __repr__(self) -> str:
        size = f"{min(self._shape)} across," if self._open else f"{self._shape[1]}x{self._shape[0]}"
        board = "open plane" if self._boundary == "open" else f"{size} {self._boundary}"
        try:
            with self._lock:
                state = f"generation {self.generation:,}, population {self.population:,}"
        except RuntimeError as loss:
            state = str(loss)
        usual = {"synchrony": 1, "chance": "none", "noise": 0, "seed": None}
        pairs = zip(usual, self._randomness, strict=True)
        draws = "".join(f", {name} {value}" for name, value in pairs if value != usual[name])
        return f"<Simulation {board}, {self.rule}{draws}, {state}>"

    def _repr_png_(self) -> bytes:
        return self._saved_as("picture.png", 512)


Simulation.__module__ = "life_hpc"  # pickles name it, and must outlive this file's name


def _wrap(engine: _engine.Simulation, speed: Speed) -> Simulation:
    return Simulation.__new__(Simulation)._adopt(engine, speed)


def draws_of(source: object, synchrony: object, chance: object, noise: object, seed: object) -> _engine.Draws:
    """For an array, or for a simulation, which brings those that are None."""
    given = [synchrony, chance, noise, seed]
    if isinstance(source, Simulation) and source.seed is not None:
        given = [
            own if value is None else value for value, own in zip(given, source._randomness, strict=True)
        ]
    elif seed is not None and synchrony is None and chance is None and noise is None:
        raise ValueError("seed= needs synchrony=, chance= or noise= to draw for")
    return _arguments.draws(*given)
