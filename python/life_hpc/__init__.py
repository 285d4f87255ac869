"""An exact Game of Life engine for huge boards: NumPy in, NumPy out.

>>> import life_hpc as life
>>> sim = life.soup(1024, density=0.5, seed=1)
>>> sim.advance(1000)
>>> sim.to_numpy().shape
(1024, 1024)
"""

from ._engine import version as _version
from ._objects import identify, search, search_soup
from ._pictures import Animation
from ._simulation import Cycle, Simulation
from ._sources import devices, load, parse, soup
from ._stacks import evolve, soups
from ._sweeps import sweep, sweep_census, sweep_stats
from ._windows import Box

__all__ = [
    "Animation",
    "Box",
    "Cycle",
    "Simulation",
    "devices",
    "evolve",
    "identify",
    "load",
    "parse",
    "search",
    "search_soup",
    "soup",
    "soups",
    "sweep",
    "sweep_census",
    "sweep_stats",
]
__version__ = _version
