"""The build of the native core that suits this CPU, and the arrays that it takes."""

import importlib
import importlib.util
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

import sparring._core as _core

States = NDArray[Any]  # a position to a row
Floats = NDArray[np.float32]
CHANCE = -1  # the mover where dice decide

_AVX2 = "sparring._core_avx2"
CORE = _AVX2 if _core.cpu_has_avx2() and importlib.util.find_spec(_AVX2) else "sparring._core"
if TYPE_CHECKING:
    import sparring._core as native
else:
    native = importlib.import_module(CORE)

__all__ = ["CHANCE", "CORE", "Floats", "States", "draw_seed", "native", "own_module"]


def own_module(game: str) -> ModuleType:
    """That of a game's bindings.cpp, in the same build."""
    return importlib.import_module(CORE.replace("_core", f"_{game}"))


def draw_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))
