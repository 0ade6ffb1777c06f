"""The training step, and the state that it changes."""

import copy
import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from functools import partial
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from sparring.config.schema import LearnerConfig
from sparring.gpu.device import choose_device
from sparring.gpu.streams import Graphs, open_stream
from sparring.learner.losses import head_losses
from sparring.learner.muon import Muon
from sparring.learner.precision import DTYPES, choose_precision, on_threads
from sparring.learner.schedule import averaging_rate, learning_rate
from sparring.learner.shards import backward_in_shards, shard_count
from sparring.learner.window import Samples, Window
from sparring.models.networks.network import Network, in_precision

BETAS = (0.9, 0.99)

# The first updates of each size do run without a graph.
warnings.filterwarnings("ignore", "This instance was constructed with capturable=True")


class Trainer:
    """Trains `network`, and keeps in `averaged` the running average of it that plays."""

    def __init__(self, network: Network, config: LearnerConfig) -> None:
        self._config = config
        self.device = device = choose_device(config.device)
        self.precision = choose_precision(config.precision, device)
        self.network = network.to(device)
        self.averaged = copy.deepcopy(network).eval().requires_grad_(False)
        self.steps = 0
        # What changes from one update to the next is in tensors, where a graph can read it.
        self._rate, self._table_rate, self._share = (torch.zeros((), device=device) for _ in "123")
        self._optimisers = self._new_optimisers()
        self._scaler = torch.amp.GradScaler(device.type, enabled=self.precision == "fp16")
        weights = [1.0, config.value_weight, config.ownership_weight, config.margin_weight]
        self._loss_weights = torch.tensor(weights, device=device)
        self._loss_sums, self._summed_steps, self._heads = torch.zeros(4, device=device), 0, 0
        self._live, self._average = (_floats(model) for model in (self.network, self.averaged))
        self._may_shard = network.is_pure and device.type == "cpu" and self.precision != "fp16"
        self._stream = open_stream(device, urgent=True)
        wanted = config.cuda_graphs and self._stream.captures
        self.why_eager = network.why_uncapturable() if wanted else None
        self._graphs = Graphs(self._stream, enabled=wanted and not self.why_eager)
        self._layout: object = None  # of the window that the graphs read

    @property
    def warm_ups(self) -> int:
        return self._graphs.warm_ups

    def acting(self) -> Network:
        """The network that self-play is to use."""
        return self.averaged

    def step(self, window: Window, joined: int, seed: int) -> None:
        """One update, which counts as so many steps. A GPU may still be at it afterwards."""
        self.steps += joined
        self._summed_steps += joined
        if window.layout is not self._layout:
            self._graphs.clear()
            self._layout = window.layout
        on_gpu = self.device.type == "cuda"
        (torch.cuda.manual_seed if on_gpu else torch.default_generator.manual_seed)(seed)
        # Torch's own threads would go on spinning, on the cores that the shards need.
        shards = shard_count(joined * self._config.batch_size) if self._may_shard else 1
        with self._stream.in_turn(), on_threads(1) if self._may_shard else nullcontext():
            self._prepare(window, joined)
            self._graphs.run(joined, partial(self._update, window, joined, shards))

    def _prepare(self, window: Window, joined: int) -> None:
        """Sets the tensors that the next update reads."""
        window.mark()
        rate = math.sqrt(joined) * learning_rate(self._config, self.steps)
        self._rate.fill_(rate)
        self._table_rate.fill_(self._config.table_rate * rate)
        self._share.fill_(min(1.0, joined * averaging_rate(self._config, self.steps)))

    def _update(self, window: Window, joined: int, shards: int) -> None:
        """All of it is one CUDA graph, so nothing here may read a tensor's value."""
        network, count = self.network, joined * self._config.batch_size
        samples = window.draw(count, turned=not network.is_symmetric)
        if shards > 1:
            losses = backward_in_shards(
                self._objective, samples, list(network.parameters()), shards
            )
        else:
            losses, total = self._objective(samples)
            self._scaler.scale(total).backward()
        self._heads = len(losses)
        for optimiser in self._optimisers:
            self._scaler.step(optimiser)
            optimiser.zero_grad()
        self._scaler.update()
        self._loss_sums[: self._heads].add_(losses.detach(), alpha=joined)
        changes = torch._foreach_sub(self._live, self._average)
        torch._foreach_mul_(changes, self._share)
        torch._foreach_add_(self._average, changes)

    def _objective(self, samples: Samples) -> tuple[Tensor, Tensor]:
        """The heads' losses, and their weighted sum."""
        losses = self._losses(self.network, samples)
        return losses, (losses * self._loss_weights[: len(losses)]).sum()

    def take_losses(self) -> Tensor:
        """Each head's mean over the steps since the last call."""
        means = self._loss_sums[: self._heads] / self._summed_steps
        self._loss_sums.zero_()
        self._summed_steps = 0
        return means

    @torch.no_grad()
    def measure(self, samples: Samples, *, averaged: bool = False) -> Tensor:
        """The heads' losses, with nothing learnt, not even batch statistics."""
        self.network.eval()
        try:
            return self._losses(self.averaged if averaged else self.network, samples)
        finally:
            self.network.train()

    def _losses(self, network: Network, samples: Samples) -> Tensor:
        with in_precision(self.device, DTYPES[self.precision]):
            skill = [] if samples.skill is None else [samples.skill]
            heads = network.for_actions(samples.planes, samples.actions, *skill)
        return torch.stack([loss for loss in head_losses(heads, samples) if loss is not None])

    def _new_optimisers(self) -> list[torch.optim.Optimizer]:
        network, decay = self.network, self._config.weight_decay
        tables, matrices = network.tables(), network.hidden_matrices() if self._config.muon else []
        rest = [p for p in network.parameters() if p not in {*tables, *matrices}]
        groups: list[dict[str, Any]] = [
            {"params": tables, "lr": self._table_rate},
            {"params": [p for p in rest if p.ndim > 1]},
            {"params": [p for p in rest if p.ndim <= 1], "weight_decay": 0.0},
        ]
        adam = torch.optim.AdamW(
            [group for group in groups if group["params"]],
            self._rate,
            BETAS,
            weight_decay=decay,
            fused=True,
            capturable=self.device.type == "cuda",
        )
        dtype = torch.bfloat16 if self.precision == "bf16" else torch.float32
        return [adam, Muon(matrices, self._rate, decay, dtype)] if matrices else [adam]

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
        return bool(torch.stack([each.isfinite().all() for each in self._average]).all())

    def save(self) -> tuple[bytes, dict[str, Any]]:
        """Weights and optimiser as safetensors, and the rest as plain values."""
        tensors = {f"network.{key}": value for key, value in self.network.state_dict().items()}
        tensors |= {f"averaged.{key}": value for key, value in self.averaged.state_dict().items()}
        for name, _, moments in self._moments():
            tensors |= {f"optimiser.{name}.{key}": value for key, value in moments.items()}
        rest = {"steps": self.steps, "scaler": self._scaler.state_dict()}
        return _serialise(tensors), rest

    def playing_tensors(self) -> bytes:
        return _serialise(self.acting().state_dict())

    def restore(self, stored: bytes, saved: dict[str, Any]) -> None:
        tensors = safetensors.torch.load(stored)

        def under(prefix: str) -> dict[str, Tensor]:
            return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}

        self.network.load_state_dict(under("network."))
        self.averaged.load_state_dict(under("averaged."))
        self._graphs.clear()
        for name, parameter, moments in self._moments():
            kept = under(f"optimiser.{name}.")
            moments.clear()
            moments.update({key: _laid_out_as(parameter, value) for key, value in kept.items()})
        if saved["scaler"]:  # empty unless the run was in fp16, and ignored unless it still is
            self._scaler.load_state_dict(saved["scaler"])
        self.steps = saved["steps"]

    def _moments(self) -> Iterator[tuple[str, Tensor, dict[str, Tensor]]]:
        """What the optimisers keep for each parameter. Muon's is apart, so a run may switch."""
        names = {parameter: name for name, parameter in self.network.named_parameters()}
        for optimiser in self._optimisers:
            kind = type(optimiser).__name__.lower()
            for group in optimiser.param_groups:
                for parameter in group["params"]:
                    yield f"{kind}.{names[parameter]}", parameter, optimiser.state[parameter]


def _laid_out_as(parameter: Tensor, moment: Tensor) -> Tensor:
    """The fused optimiser goes through both in the order of their memory."""
    if moment.shape != parameter.shape:
        return moment.to(parameter.device, copy=True)
    return torch.empty_like(parameter).copy_(moment)


def _serialise(tensors: dict[str, Tensor]) -> bytes:
    """Copies, because safetensors refuses the shared weights that a user's module may have."""
    copies = {key: value.to("cpu", copy=True).contiguous() for key, value in tensors.items()}
    return safetensors.torch.save(copies)


def _floats(network: Network) -> list[Tensor]:
    """Weights and normalisation statistics, sharing the network's memory."""
    distinct = {tensor.data_ptr(): tensor for tensor in network.state_dict().values()}
    return [tensor for tensor in distinct.values() if tensor.is_floating_point()]
