"""Muon (Jordan et al. 2024): momentum, with every direction of a matrix's update made equally long.

torch has one from 2.9 on, but it always works in bf16, which most CPUs and a T4 only emulate, and
it cannot skip a step inside a CUDA graph.
"""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
ROUNDS = 5
QUINTIC = (3.4445, -4.7750, 2.0315)  # pushes every singular value in (0, 1] towards 1
ADAM_RMS = 0.2  # updates are as large as AdamW's, so that both take one rate (Liu et al. 2025)


class Muon(torch.optim.Optimizer):
    # GradScaler then hands over `grad_scale` and `found_inf`, and need not wait for the GPU.
    _step_supports_amp_scaling = True

    def __init__(
        self,
        matrices: Iterable[nn.Parameter],
        rate: Tensor,
        weight_decay: float,
        dtype: torch.dtype = torch.float32,
    ) -> None:
        """`dtype` is for the orthogonalisation."""
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay})
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        rate, overflowed = group["lr"], getattr(self, "found_inf", None)
        if overflowed is not None:
            rate = rate * (overflowed == 0)
        shrunk = 1 - rate * group["weight_decay"]
        for matrix in group["params"]:
            state, gradient = self.state[matrix], matrix.grad
            if not state:
                state["momentum"] = torch.zeros_like(matrix)
            momentum = state["momentum"]
            if overflowed is not None:  # a skipped step's gradient keeps the momentum as it is
                unscaled = gradient / getattr(self, "grad_scale")  # noqa: B009
                gradient = unscaled.where(overflowed == 0, momentum * (1 - MOMENTUM))
            torch.add(gradient, momentum, alpha=MOMENTUM, out=momentum)
            # A convolution has a row for each of its outputs.
            update = orthogonalised(gradient.add(momentum, alpha=MOMENTUM).flatten(1), self._dtype)
            size = ADAM_RMS * math.sqrt(max(update.shape))
            matrix.mul_(shrunk).addcmul_(update.float().view(matrix.shape), rate, value=-size)


def orthogonalised(x: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """With its singular vectors kept and its singular values near 1, by Newton-Schulz."""
    a, b, c = QUINTIC
    x = (x / (x.norm() + 1e-12)).to(dtype)
    for _ in range(ROUNDS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
