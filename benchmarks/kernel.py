"""The integer kernel beside ONNX Runtime, on the same weights, each pair timed in turns.

    python benchmarks/kernel.py [PLAYER]

ONNX Runtime plays as release 0.1.0 did: self-play in int8, and a single game in floats.
"""

import sys

import numpy as np
from peers import OTHELLO, Work, compare, counted, self_play

from sparring.actors.actor import Actor
from sparring.actors.inference import LocalInference
from sparring.config.loading import load_config, resolve
from sparring.models.inference.kernel import INSTRUCTION_SETS, Kernel
from sparring.models.inference.model import Model
from sparring.models.inference.quantise import quantise
from sparring.models.inference.weights import Evaluates, Loaded
from sparring.play.players.network import playing
from sparring.play.players.spec import read_model
from sparring.play.search import Evaluate, Searcher

SIMULATIONS = 2000


def main(player: str = "builtin") -> None:
    model = Model(data := read_model(player, OTHELLO))
    assert model.kernel is not None
    states = OTHELLO.random_positions(256, np.random.default_rng(0))
    config = resolve(load_config("laptop", {"actors.lost_starts": 0}))
    midgame = states[np.argsort((OTHELLO.board(states) == 0).sum(axis=1))[[128]]]

    def games(network: Evaluates) -> Work:
        seed = np.random.SeedSequence(0)
        return self_play(Actor(config, LocalInference(Loaded(network, None, None), 0), seed))

    def one_game(evaluate: Evaluate) -> Work:
        return counted(
            SIMULATIONS, lambda: Searcher(OTHELLO, evaluate, playing(SIMULATIONS)).search(midgame)
        )

    theirs = games(Model(quantise(data, states)))
    print(f"{'a second':62} {'kernel':>10} {'ONNX':>10} {'ratio':>7}")
    for instructions in INSTRUCTION_SETS[1:] or INSTRUCTION_SETS:
        kernel = Kernel(model.kernel.packed, model.game, instructions)
        compare(f"{instructions}: evaluations in self-play", games(kernel), theirs)
        compare(
            f"{instructions}: simulations in one game", one_game(kernel), one_game(model.evaluate)
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
