"""A linear model whose weights were set and not learnt, as most of Deep Blue's were."""

import numpy as np

from sparring.config.schema import NetworkConfig
from sparring.games import Game
from sparring.games.encoding import Encoding
from sparring.models.export import to_onnx
from sparring.models.spec import CLASSIC_WEIGHTS, Spec


def textbook_model(game: Game) -> bytes:
    encoding, weights = Encoding(game, ()), np.array(game.textbook_weights, np.float32)
    spec = Spec.of(encoding, NetworkConfig(kind="linear", stages=1))
    return to_onnx(spec, encoding, {CLASSIC_WEIGHTS: weights})
