"""One version of the network as it travels to the actors, and their check of its int8 form."""

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from sparring.config.schema import NetworkConfig
from sparring.games import Floats, Game, States, get_game, movers_values
from sparring.models.inference.kernel import Kernel
from sparring.models.inference.model import Model


class Evaluates(Protocol):
    @property
    def game(self) -> Game: ...

    def evaluate(self, states: States) -> tuple[Floats, Floats]:
        """Policy logits [N, actions], not masked, and values [N, *game.value_shape]."""


Answer = tuple[Floats, Floats, int]  # what evaluate() gives, and the version of the weights
M = TypeVar("M", bound=Evaluates, covariant=True)


@dataclass(frozen=True)
class Probe:
    """The float model's answers on positions that the quantiser has not seen."""

    states: States  # in the game's stored form
    legal: NDArray[np.bool_]  # [N, actions]
    policy: Floats  # [N, actions], probabilities over the legal moves
    value: Floats  # [N], for the mover

    @classmethod
    def of(
        cls, model: Evaluates, states: States, legal: NDArray[np.bool_] | None = None
    ) -> "Probe":
        """States in their stored form need `legal`."""
        legal = model.game.legal(states) if legal is None else legal
        logits, value = model.evaluate(states)
        states = model.game.stored(states)
        masked = np.where(legal, logits, -np.inf)
        policy = np.exp(masked - masked.max(axis=1, keepdims=True))
        return cls(states, legal, policy / policy.sum(axis=1, keepdims=True), movers_values(value))

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.policy).all() and np.isfinite(self.value).all())

    def error(self, model: Evaluates) -> float:
        """The larger of the mean value error and the policies' mean total variation."""
        other = Probe.of(model, self.states, self.legal)
        variation = 0.5 * np.abs(other.policy - self.policy).sum(axis=1)
        return float(np.maximum(variation.mean(), np.abs(other.value - self.value).mean()))


@dataclass(frozen=True)
class PackedNetwork:
    """All that the integer kernel needs, so that an actor need not open the model file."""

    game: str
    data: bytes


@dataclass(frozen=True)
class Weights:
    version: int
    float_model: bytes
    int8_model: bytes | None
    probe: Probe
    packed: PackedNetwork | None = None  # in place of `int8_model`, where the kernel can run it


@dataclass(frozen=True)
class Tensors:
    """The same version, as it travels to a server in another process than the learner's."""

    version: int
    network: NetworkConfig
    data: bytes  # safetensors


@dataclass(frozen=True)
class Loaded(Generic[M]):
    model: M
    int8_error: float | None  # None if there was no int8 model to measure
    fallback: str | None  # why the float model stands in for it


def load_checked(weights: Weights, tolerance: float) -> Loaded[Model | Kernel]:
    """The int8 model if it agrees with the float one on this CPU, whose kernels may differ."""
    model: Model | Kernel
    if packed := weights.packed:
        model = Kernel(packed.data, get_game(packed.game))
    elif weights.int8_model:
        model = Model(weights.int8_model)
    else:
        return Loaded(Model(weights.float_model), None, None)
    error = weights.probe.error(model)
    if error <= tolerance:
        return Loaded(model, error, None)
    reason = f"int8 weights v{weights.version} are off by {error:.3f} (tolerance {tolerance:g})"
    return Loaded(Model(weights.float_model), error, reason)
