"""Muon (Jordan et al. 2024): momentum, with every direction of a matrix's update made equally long.

torch has one from 2.9 on, but it works in bf16, which most CPUs can only emulate.
"""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from sparring.learner.optimisers import Uncompiled

MOMENTUM = 0.9
ROUNDS = 5
QUINTIC = (3.4445, -4.7750, 2.0315)  # pushes every singular value in (0, 1] towards 1
ADAM_RMS = 0.2  # updates are as large as AdamW's, so that both take one rate (Liu et al. 2025)


class Muon(Uncompiled):
    def __init__(self, matrices: Iterable[nn.Parameter], weight_decay: float) -> None:
        super().__init__([{"params": list(matrices)}], {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            state = self.state[matrix]
            if not state:
                state["momentum"] = torch.zeros_like(matrix)
            momentum = state["momentum"].mul_(MOMENTUM).add_(matrix.grad)
            update = orthogonalised(matrix.grad.add(momentum, alpha=MOMENTUM))
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(update, alpha=group["lr"] * ADAM_RMS * math.sqrt(max(matrix.shape)))


def orthogonalised(x: Tensor) -> Tensor:
    """With its singular vectors kept and its singular values near 1, by Newton-Schulz."""
    a, b, c = QUINTIC
    x = x / (x.norm() + 1e-12)
    for _ in range(ROUNDS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
