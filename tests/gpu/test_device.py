import pytest
import torch

from sparring.errors import UsageError
from sparring.gpu import device
from sparring.gpu.device import choose_device, read_gpu, why_no_gpu


@pytest.fixture
def machine(monkeypatch):
    def pretend(cuda, driver=None, capability=None):
        monkeypatch.setattr(torch.version, "cuda", cuda)
        monkeypatch.setattr(device, "driver_version", lambda: driver)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(capability))
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "V100")
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90a", "compute_120"])

    return pretend


@pytest.mark.parametrize(
    ("found", "advice"),
    [
        ((None, "580.1"), "install a CUDA build of torch"),
        (("13.0", "535.104.05"), "driver 580 or later, and this machine has 535.104.05"),
        (("12.6", None), "driver 525 or later, and no GPU's driver answers"),
        (("12.6", "535.1"), "check CUDA_VISIBLE_DEVICES"),
        (("13.0", "580.1", (7, 0)), "no kernels for the V100 (compute capability 7.0)"),
    ],
)
def test_a_gpu_that_torch_cannot_use_is_explained_and_refused_if_asked_for(machine, found, advice):
    machine(*found)
    assert advice in why_no_gpu()
    assert choose_device("auto").type == "cpu"
    with pytest.raises(UsageError, match=r"learner\.device is cuda, but torch"):
        choose_device("cuda")


def test_a_card_that_the_build_covers_is_used_unless_the_config_says_cpu(machine):
    machine("13.0", "580.1", (8, 6))
    assert [choose_device(each).type for each in ("auto", "cuda", "cpu")] == ["cuda", "cuda", "cpu"]


@pytest.mark.gpu
def test_a_gpus_load_and_memory_are_read():
    held, use = torch.zeros(2**28, device="cuda"), read_gpu(torch.device("cuda"))
    assert held.nbytes < use.memory_bytes < use.total_memory_bytes
    assert 0 <= use.load <= 1
