"""The training step, and the state that it changes."""

import copy
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from sparring.config.schema import LearnerConfig
from sparring.learner.losses import head_losses
from sparring.learner.precision import DTYPES, choose_device, choose_precision
from sparring.learner.schedule import averaging_rate, learning_rate
from sparring.networks.network import Network
from sparring.replay.window import Samples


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
        groups = [
            {"params": [p for p in network.parameters() if (p.ndim > 1) == decayed]}
            | {"weight_decay": config.weight_decay * decayed}
            for decayed in (True, False)
        ]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        self._scaler = torch.amp.GradScaler(self.device.type, enabled=self.precision == "fp16")
        weights = [1.0, config.value_weight, config.ownership_weight, config.margin_weight]
        self._loss_weights = torch.tensor(weights, device=self.device)
        self._live, self._average = (_floats(model) for model in (self.network, self.averaged))

    def step(self, samples: Samples) -> Tensor:
        """One update. Returns the heads' losses [4], on the device, so a GPU need not wait."""
        self.steps += 1
        for group in self._optimiser.param_groups:
            group["lr"] = learning_rate(self._config, self.steps)
        inputs = self.network.encoding(samples.state)
        planes = torch.from_numpy(inputs.planes).to(self.device, non_blocking=True)
        patterns = torch.from_numpy(inputs.patterns).to(self.device, non_blocking=True)
        with torch.autocast(self.device.type, DTYPES[self.precision], self.precision != "fp32"):
            heads = self.network(planes, patterns)
        losses = torch.stack(head_losses(heads, samples))

        self._optimiser.zero_grad()
        self._scaler.scale(losses @ self._loss_weights).backward()
        self._scaler.step(self._optimiser)
        self._scaler.update()
        torch._foreach_lerp_(self._average, self._live, averaging_rate(self._config, self.steps))
        return losses.detach()

    def is_finite(self) -> bool:
        return all(bool(tensor.isfinite().all()) for tensor in self._average)

    def save(self) -> tuple[bytes, dict[str, Any]]:
        """Weights and optimiser as safetensors, and the rest as plain values."""
        tensors = {f"network.{key}": value for key, value in self.network.state_dict().items()}
        tensors |= {f"averaged.{key}": value for key, value in self.averaged.state_dict().items()}
        for name, parameter in self.network.named_parameters():
            for key, value in self._optimiser.state.get(parameter, {}).items():
                tensors[f"optimiser.{name}.{key}"] = value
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
        for name, parameter in self.network.named_parameters():
            moments = under(f"optimiser.{name}.").items()
            self._optimiser.state[parameter] = {k: v.to(self.device, copy=True) for k, v in moments}
        if saved["scaler"]:  # empty unless the run was in fp16, and ignored unless it still is
            self._scaler.load_state_dict(saved["scaler"])
        self.steps = saved["steps"]


def _serialise(tensors: dict[str, Tensor]) -> bytes:
    return safetensors.torch.save({key: value.cpu().contiguous() for key, value in tensors.items()})


def _floats(network: Network) -> list[Tensor]:
    """Weights and normalisation statistics, sharing the network's memory."""
    return [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]
