"""What the native kernels ask of any packed network."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

LANES = 16  # a layer's outputs are padded to a multiple of this
LINE = 64  # bytes; each array starts on a cache line
LARGEST_WEIGHT = 63  # without VNNI, x86 adds pairs of products in 16 bits
ZERO = 128  # the byte that stands for an input of 0


def padded(size: int, unit: int = LANES) -> int:
    return size + -size % unit


def rounded(
    weights: NDArray[Any], to_integers: Callable[[NDArray[Any]], NDArray[Any]] = np.rint
) -> tuple[NDArray[np.int8], NDArray[np.int32], NDArray[Any]]:
    """Each row as integers, what inputs of ZERO add to its sum, and what its 1 is worth."""
    scales = np.abs(weights).max(axis=-1, initial=1e-20) / LARGEST_WEIGHT
    integers = to_integers(weights / scales[..., None]).astype(np.int8)
    return integers, (ZERO * integers.sum(axis=-1, dtype=np.int32)).astype("<i4"), scales


def joined(arrays: Iterable[NDArray[Any]]) -> bytes:
    return b"".join(array.tobytes() + bytes(-array.nbytes % LINE) for array in arrays)
