"""Turns a model file into what the actors get. It needs nothing that training changes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.errors import DivergedError
from sparring.games import States
from sparring.models.inference.model import Model
from sparring.models.inference.packing import pack
from sparring.models.inference.quantise import quantise
from sparring.models.inference.weights import PackedNetwork, Probe, Weights

PROBE_POSITIONS = 128
CALIBRATION_POSITIONS = 256


@dataclass(frozen=True)
class Snapshot:
    """Everything that leaves the learner passes here, so nothing diverged ever does."""

    step: int
    model: bytes
    states: States  # for the probe, and then for the quantiser
    legal: NDArray[np.bool_]
    int8: bool

    def checked(self) -> tuple[Model, Probe]:
        model = Model(self.model)
        with np.errstate(invalid="ignore"):  # finite weights can still overflow
            probe = Probe.of(model, self.states[:PROBE_POSITIONS], self.legal[:PROBE_POSITIONS])
        if not probe.is_finite:
            raise DivergedError(f"the network is NaN or infinite at step {self.step}")
        return model, probe

    def weights(self, version: int, *, kernel: bool = True) -> Weights:
        """Without `kernel`, the int8 form is always an ONNX file."""
        model, probe = self.checked()
        if not self.int8:
            return Weights(version, self.model, None, probe)
        if kernel and (data := pack(model)):
            packed = PackedNetwork(model.game.id, data)
            return Weights(version, self.model, None, probe, packed=packed)
        int8 = quantise(self.model, self.states[PROBE_POSITIONS:])
        return Weights(version, self.model, int8, probe)
