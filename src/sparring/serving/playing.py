"""The weights that a server plays with, in half precision if that changes little."""

from functools import partial

import numpy as np
import torch
from torch import nn

from sparring.config.schema import Config
from sparring.errors import DivergedError
from sparring.games import Floats, States, get_game
from sparring.games.encoding import Encoding
from sparring.models.inference.weights import Probe
from sparring.models.networks.network import Network

PROBE_POSITIONS = 64


class TorchModel:
    """A torch module, for those who evaluate states."""

    def __init__(self, module: nn.Module, encoding: Encoding, device: torch.device) -> None:
        self.game = encoding.game
        self._module, self._encoding, self._device = module, encoding, device

    @torch.no_grad()
    def evaluate(self, states: States) -> tuple[Floats, Floats]:
        heads = self._module(
            torch.from_numpy(self._encoding.planes(states).astype(self._encoding.dtype)).to(
                self._device
            )
        )
        values = heads.value.squeeze(1).float().tanh()
        return heads.policy.float().cpu().numpy(), values.cpu().numpy()


class Freezer:
    """Once half precision has failed it keeps to float, since each change means new graphs."""

    def __init__(self, config: Config, device: torch.device) -> None:
        game, self._device = get_game(config.game), device
        states = game.random_positions(PROBE_POSITIONS, np.random.default_rng(0))
        self._states, self._legal = game.stored(states), game.legal(states)
        self._tolerance = config.actors.int8_tolerance
        self.dtype = torch.float16 if device.type == "cuda" else torch.float32

    def freeze(self, network: Network, version: int) -> tuple[nn.Module, str | None]:
        """Also what to tell the user."""
        model = partial(TorchModel, encoding=network.encoding, device=self._device)
        with np.errstate(invalid="ignore"):
            probe = Probe.of(model(network), self._states, self._legal)
            if not probe.is_finite:
                raise DivergedError(f"the network is NaN or infinite in version {version}")
            frozen = network.frozen(self.dtype)
            if self.dtype == torch.float32:
                return frozen, None
            if (error := probe.error(model(frozen))) <= self._tolerance:
                return frozen, None
        self.dtype = torch.float32
        notice = f"fp16 weights v{version} are off by {error:.3f}, so the server plays in float"
        return network.frozen(self.dtype), notice
