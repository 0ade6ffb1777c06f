"""The training step, and the state that it changes."""

import copy
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from sparring.config.schema import LearnerConfig
from sparring.learner.losses import head_losses
from sparring.learner.muon import Muon
from sparring.learner.optimisers import AdamW
from sparring.learner.precision import DTYPES, choose_device, choose_precision
from sparring.learner.schedule import averaging_rate, learning_rate
from sparring.models.networks.network import Network
from sparring.replay.window import Samples


@dataclass(frozen=True)
class Batch:
    planes: Tensor
    patterns: Tensor
    targets: Samples


class Trainer:
    """Trains `network`, and keeps in `averaged` the running average of it that plays."""

    def __init__(self, network: Network, config: LearnerConfig) -> None:
        self._config = config
        self.device = choose_device(config.device)
        self.precision = choose_precision(config.precision, self.device)
        self.network = network.to(self.device)
        # The encoding holds native objects, and both copies can use the same one.
        shared = {id(network.encoding): network.encoding}
        self.averaged = copy.deepcopy(network, shared).eval().requires_grad_(False)
        self.steps = 0
        self._optimisers = _optimisers(network, config)
        self._scaler = torch.amp.GradScaler(self.device.type, enabled=self.precision == "fp16")
        weights = [1.0, config.value_weight, config.ownership_weight, config.margin_weight]
        self._loss_weights = torch.tensor(weights, device=self.device)
        self._live, self._average = (_floats(model) for model in (self.network, self.averaged))

    def prepare(self, samples: Samples) -> Batch:
        """Needs no weights, so another thread may call it."""
        inputs = self.network.encoding(samples.state)
        if self.device.type != "cuda":
            return Batch(
                torch.from_numpy(inputs.planes), torch.from_numpy(inputs.patterns), samples
            )
        # Only from pinned memory can a copy to the GPU go on beside other work.
        arrays = {**vars(inputs), **vars(samples), "state": np.zeros(0)}
        arrays = {name: each for name, each in arrays.items() if each is not None}
        pinned: Any = {name: torch.from_numpy(each).pin_memory() for name, each in arrays.items()}
        return Batch(pinned.pop("planes"), pinned.pop("patterns"), Samples(**pinned))

    def step(self, batch: Batch, joined: int = 1) -> Tensor:
        """One update, which counts as so many steps. Returns the heads' losses, on the device, so
        a GPU need not wait.
        """
        self.steps += joined
        losses = self._losses(self.network, batch)
        self._scaler.scale(losses @ self._loss_weights[: len(losses)]).backward()
        rate = math.sqrt(joined) * learning_rate(self._config, self.steps)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group.get("pace", 1) * rate
            self._scaler.step(optimiser)
            optimiser.zero_grad()
        self._scaler.update()
        share = min(1.0, joined * averaging_rate(self._config, self.steps))
        torch._foreach_lerp_(self._average, self._live, share)
        return losses.detach()

    @torch.no_grad()
    def measure(self, samples: Samples, *, averaged: bool = False) -> Tensor:
        """The losses that step() reports, with nothing learnt, not even batch statistics."""
        self.network.eval()
        try:
            return self._losses(self.averaged if averaged else self.network, self.prepare(samples))
        finally:
            self.network.train()

    def _losses(self, network: Network, batch: Batch) -> Tensor:
        given = batch.planes, batch.patterns, batch.targets.skill
        inputs = (
            torch.as_tensor(each).to(self.device, non_blocking=True)
            for each in given
            if each is not None
        )
        with torch.autocast(self.device.type, DTYPES[self.precision], self.precision != "fp32"):
            heads = network(*inputs)
        return torch.stack([loss for loss in head_losses(heads, batch.targets) if loss is not None])

    def start_from(self, weights: Mapping[str, Tensor]) -> None:
        self.network.load_state_dict(weights)
        self.averaged.load_state_dict(weights)

    def fits(self, stored: bytes) -> bool:
        """Whether those tensors are of a network with the same layers."""
        tensors = safetensors.torch.load(stored).items()
        shapes = {key: each.shape for key, each in tensors if key.startswith("network.")}
        own = self.network.state_dict(prefix="network.")
        return shapes == {key: each.shape for key, each in own.items()}

    def is_finite(self) -> bool:
        return all(bool(tensor.isfinite().all()) for tensor in self._average)

    def save(self) -> tuple[bytes, dict[str, Any]]:
        """Weights and optimiser as safetensors, and the rest as plain values."""
        tensors = {f"network.{key}": value for key, value in self.network.state_dict().items()}
        tensors |= {f"averaged.{key}": value for key, value in self.averaged.state_dict().items()}
        for name, moments in self._moments():
            tensors |= {f"optimiser.{name}.{key}": value for key, value in moments.items()}
        rest = {"steps": self.steps, "scaler": self._scaler.state_dict()}
        return _serialise(tensors), rest

    def playing_tensors(self) -> bytes:
        return _serialise(self.averaged.state_dict())

    def restore(self, stored: bytes, saved: dict[str, Any]) -> None:
        tensors = safetensors.torch.load(stored)

        def under(prefix: str) -> dict[str, Tensor]:
            return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}

        self.network.load_state_dict(under("network."))
        self.averaged.load_state_dict(under("averaged."))
        for name, moments in self._moments():
            kept = under(f"optimiser.{name}.")
            moments.clear()
            moments.update({key: value.to(self.device, copy=True) for key, value in kept.items()})
        if saved["scaler"]:  # empty unless the run was in fp16, and ignored unless it still is
            self._scaler.load_state_dict(saved["scaler"])
        self.steps = saved["steps"]

    def _moments(self) -> Iterator[tuple[str, dict[str, Tensor]]]:
        """What the optimisers keep for each parameter. Muon's is apart, so a run may switch."""
        names = {parameter: name for name, parameter in self.network.named_parameters()}
        for optimiser in self._optimisers:
            kind = type(optimiser).__name__.lower()
            for group in optimiser.param_groups:
                for parameter in group["params"]:
                    yield f"{kind}.{names[parameter]}", optimiser.state[parameter]


def _optimisers(network: Network, config: LearnerConfig) -> list[torch.optim.Optimizer]:
    tables, matrices = network.tables(), network.hidden_matrices() if config.muon else []
    rest = [p for p in network.parameters() if p not in {*tables, *matrices}]
    groups: list[dict[str, Any]] = [
        {"params": tables, "pace": config.table_rate},
        {"params": [p for p in rest if p.ndim > 1]},
        {"params": [p for p in rest if p.ndim == 1], "weight_decay": 0.0},
    ]
    decay = config.weight_decay
    adam = AdamW(groups, decay)
    return [adam, Muon(matrices, decay)] if matrices else [adam]


def _serialise(tensors: dict[str, Tensor]) -> bytes:
    """Copies, because safetensors refuses the shared weights that a user's module may have."""
    copies = {key: value.to("cpu", copy=True).contiguous() for key, value in tensors.items()}
    return safetensors.torch.save(copies)


def _floats(network: Network) -> list[Tensor]:
    """Weights and normalisation statistics, sharing the network's memory."""
    distinct = {tensor.data_ptr(): tensor for tensor in network.state_dict().values()}
    return [tensor for tensor in distinct.values() if tensor.is_floating_point()]
