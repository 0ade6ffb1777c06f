"""A pattern network with one more input: the skill of the person whose move it predicts."""

import torch
from torch import Tensor, nn

from sparring.config.schema import NetworkConfig
from sparring.games import Game
from sparring.models.networks.pattern import PatternNetwork
from sparring.models.networks.symmetry import TiedLinear
from sparring.models.skill import Levels


class SkilledNetwork(PatternNetwork):
    """Every bias has a slope, by which it moves for each unit of skill."""

    def __init__(self, game: Game, config: NetworkConfig, levels: Levels) -> None:
        super().__init__(game, config)
        self.levels = levels
        self.slopes = nn.ParameterList(torch.zeros_like(each.bias) for each in self._layers())

    def _layers(self) -> tuple[TiedLinear, ...]:
        return (*self.hidden, self.heads)

    def _slopes_of(self, layer: TiedLinear) -> Tensor:
        slopes: Tensor = self.slopes[self._layers().index(layer)]
        return slopes

    def _in_parts(self, layer: TiedLinear, skill: Tensor | None) -> tuple[Tensor, Tensor]:
        bias, matrices = layer.in_parts()
        if skill is None:
            return bias, matrices
        return torch.addcmul(bias, layer.bias_in_parts(self._slopes_of(layer)), skill), matrices

    def _plain(self, layer: TiedLinear) -> dict[str, Tensor]:
        return super()._plain(layer) | {"slope": self._slopes_of(layer)[layer.bias_index]}

    def tensors(self) -> dict[str, Tensor]:
        """Its layers' matrices are stored in 16 bits."""
        halved = {k: x.half() for k, x in super().tensors().items() if x.ndim == 2}
        return super().tensors() | halved | self.inputs.tensors()

    def to_onnx(self, *, search_only: bool = False) -> bytes:
        self.spec = self.spec.model_copy(update={"levels": self.levels})  # which fitting changes
        return super().to_onnx(search_only=search_only)
