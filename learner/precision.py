"""Chooses the arithmetic that is fast on a device."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
FIRST_BF16_CAPABILITY = (8, 0)  # Ampere; torch also claims bf16 for a T4, where it is emulated


def choose_precision(wanted: str, device: torch.device) -> str:
    if wanted != "auto":
        return wanted
    if device.type == "cuda":
        return gpu_precision(torch.cuda.get_device_capability(device))
    cpuinfo = Path("/proc/cpuinfo")
    return cpu_precision(cpuinfo.read_text() if cpuinfo.exists() else "")


def gpu_precision(capability: tuple[int, int]) -> str:
    return "bf16" if capability >= FIRST_BF16_CAPABILITY else "fp16"


def cpu_precision(cpuinfo: str) -> str:
    return "bf16" if {"avx512_bf16", "amx_bf16"} & set(cpuinfo.split()) else "fp32"


@contextmanager
def on_threads(count: int) -> Iterator[None]:
    """The number is the whole process's, so a caller gets its own back afterwards."""
    before = torch.get_num_threads()
    if before == count:  # setting it also empties a cache of kernels
        yield
        return
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def without_denormals() -> Iterator[None]:
    """The moments of rare patterns and idle units decay into denormals, which a CPU is slow at.

    It cannot be set once and for all, because ONNX Runtime resets it.
    """
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
