"""Artificial-life worlds of millions of agents, simulated and drawn on the GPU.

>>> import teem
>>> sim = teem.Simulation("primordial", seed=1)
>>> sim.step(60)
>>> sim.census()["step"]
60
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._errors import Error, FileError, GpuError, InputError
from ._native import VERSION, presets

__version__: str = VERSION
__all__ = [
    "Ensemble",
    "Error",
    "FileError",
    "GpuError",
    "Image",
    "InputError",
    "Map",
    "Simulation",
    "presets",
    "sweep",
]

if TYPE_CHECKING:
    from ._ensemble import Ensemble
    from ._image import Image
    from ._map import Map
    from ._simulation import Simulation
    from ._sweep import sweep
else:
    # NumPy starts threads, and the `teem` command must set up its signals before there are any.
    def __getattr__(name: str) -> object:
        if name not in ("Ensemble", "Image", "Map", "Simulation", "sweep"):
            raise AttributeError(f"module 'teem' has no attribute '{name}'")
        return getattr(import_module(f"._{name.lower()}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
