"""What every network has: inputs, heads and an ONNX export."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from sparring.config.schema import NetworkConfig
from sparring.games.encoding import Encoding
from sparring.models.architectures import MARGIN_UNIT as MARGIN_UNIT
from sparring.models.architectures import Heads as Heads
from sparring.models.export import to_onnx
from sparring.models.networks.inputs import InputLayer
from sparring.models.spec import Spec


class Network(nn.Module, ABC):
    is_symmetric = False  # whether a turned board gets the same answer, turned, untaught
    is_pure = False  # whether forward() changes nothing, and takes each row by itself

    def __init__(self, encoding: Encoding, config: NetworkConfig) -> None:
        super().__init__()
        self.encoding, self.spec = encoding, Spec.of(encoding, config)
        self.inputs = InputLayer(encoding.game, with_ramps=self.spec.is_dense)

    def tables(self) -> list[nn.Parameter]:
        """Of these a position reads only a few entries."""
        return []

    def hidden_matrices(self) -> list[nn.Parameter]:
        """The weights that Muon may train."""
        return []

    def why_uncapturable(self) -> str | None:
        """What it does that a CUDA graph could not repeat."""
        return None

    def frozen(self, dtype: torch.dtype) -> nn.Module:
        """A copy that only plays, in its fastest form. It shares no tensor with this one."""
        return _Autocast(copy.deepcopy(self), dtype)

    @abstractmethod
    def forward(self, planes: Tensor) -> Heads[Tensor]:
        """From observations [N, planes, rows, columns]."""

    def for_actions(self, planes: Tensor, actions: Tensor, *skill: Tensor) -> Heads[Tensor]:
        """The same, with the logits of only these actions [N, any]."""
        heads: Heads[Tensor] = self(planes, *skill)
        return heads._replace(policy=heads.policy.gather(1, actions))

    @abstractmethod
    def to_onnx(self, *, search_only: bool = False) -> bytes:
        """The model file. With `search_only`, it has the policy and the value and no more."""


class _Autocast(nn.Module):
    def __init__(self, network: Network, dtype: torch.dtype) -> None:
        super().__init__()
        self.network, self._dtype = network, dtype

    def forward(self, planes: Tensor) -> Heads[Tensor]:
        with in_precision(planes.device, self._dtype):
            heads: Heads[Tensor] = self.network(planes)
        return heads


def in_precision(device: torch.device, dtype: torch.dtype) -> torch.autocast:
    """With no cache of cast weights, which would go stale in a CUDA graph."""
    return torch.autocast(device.type, dtype, dtype != torch.float32, cache_enabled=False)


def unfold_norm(norm: nn.BatchNorm1d | nn.BatchNorm2d, bias: Tensor, sums: Tensor) -> None:
    """Makes the normalisation only add `bias`, even as it trains on sums like these."""
    variance, mean = torch.var_mean(sums, (0, *range(2, sums.ndim)))
    state = {"running_mean": mean, "running_var": variance, "weight": (variance + norm.eps).sqrt()}
    norm.load_state_dict(norm.state_dict() | state | {"bias": bias + mean})


class BuiltInNetwork(Network):
    """Its tensors have the names that models/architectures.py wires together."""

    @abstractmethod
    def tensors(self) -> dict[str, Tensor]:
        """Of the plain layers that compute what forward() does in eval mode."""

    @abstractmethod
    def load(self, tensors: Mapping[str, Tensor], typical: Tensor) -> None:
        """The reverse of tensors(). `typical` has the planes of some positions."""

    def to_onnx(self, *, search_only: bool = False) -> bytes:
        arrays = {
            name: tensor.detach().cpu().numpy()
            for name, tensor in self.tensors().items()
            if not (search_only and name.startswith(Heads._fields[2:]))
        }
        return to_onnx(self.spec, self.encoding, arrays)


class Observing(nn.Module):
    """A network with the input and the outputs of its model file."""

    def __init__(self, network: Network, *, search_only: bool = True) -> None:
        super().__init__()
        self.network, self._search_only = network, search_only
        self.train(network.training)

    def forward(self, observation: Tensor) -> tuple[Tensor, ...]:
        game = self.network.encoding.game
        planes = observation.reshape(-1, game.planes, game.rows, game.columns)
        policy, value, ownership, margin = self.network(planes)
        if self._search_only or ownership is None:
            return policy, value.tanh()
        return policy, value.tanh(), ownership.tanh(), MARGIN_UNIT * game.cells * margin
