"""Chooses the device, and says why a GPU cannot be used, or how busy it is."""

from contextlib import suppress

import torch

from sparring.errors import UsageError
from sparring.run.events import GpuUse

FIRST_DRIVERS = {"11": 450, "12": 525, "13": 580}  # by the major version of CUDA


def choose_device(wanted: str) -> torch.device:
    """`wanted` is as `learner.device`."""
    problem = None if wanted == "cpu" else why_no_gpu()
    if problem and wanted == "cuda":
        raise UsageError(f"learner.device is cuda, but {problem}")
    return torch.device("cpu" if problem or wanted == "cpu" else "cuda")


def why_no_gpu() -> str | None:
    """What the user has to install, if torch cannot use a GPU here."""
    name, cuda = f"torch {torch.__version__}", torch.version.cuda
    if torch.cuda.is_available():
        major, minor = torch.cuda.get_device_capability()
        built = [each[3:].rstrip("af") for each in torch.cuda.get_arch_list() if each[:3] == "sm_"]
        if not cuda or 10 * major + minor >= min(map(int, built), default=0):
            return None
        return (
            f"{name}, built for CUDA {cuda}, has no kernels for the {torch.cuda.get_device_name()} "
            f"(compute capability {major}.{minor}); install a build of torch for an older CUDA"
        )
    if not cuda:
        return f"{name} is built without CUDA, so it can use no GPU; install a CUDA build of torch"
    first, found = FIRST_DRIVERS.get(cuda.partition(".")[0]), driver_version()
    needs = f"{name} is built for CUDA {cuda}, which needs NVIDIA's driver"
    needs += f" {first} or later" if first else " for that version"
    if found is None:
        return f"{needs}, and no GPU's driver answers here"
    if first and int(found.partition(".")[0]) >= first:
        return f"{name} finds no GPU, though driver {found} suits it; check CUDA_VISIBLE_DEVICES"
    return f"{needs}, and this machine has {found}; upgrade it, or install torch for an older CUDA"


def driver_version() -> str | None:
    with suppress(Exception):  # the library has an error of its own for each way of being absent
        import pynvml

        pynvml.nvmlInit()
        return str(pynvml.nvmlSystemGetDriverVersion())
    return None


def read_gpu(device: torch.device) -> GpuUse | None:
    if device.type != "cuda":
        return None
    load, (free, total) = None, torch.cuda.mem_get_info()
    with suppress(Exception):  # the driver does not say for a share of a card, as with MIG
        load = torch.cuda.utilization() / 100
    return GpuUse(0, "", torch.cuda.get_device_name(), load, total - free, total)
