"""Sparring's search against other ways of doing the same, each pair timed in turns in one run.

python benchmarks/peers.py [RUN or PRESET]
"""

import multiprocessing
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel
import torch
from open_spiel.python.algorithms import mcts

from sparring.actors.actor import Actor
from sparring.actors.inference import LocalInference
from sparring.commands.bench import config_and_weights
from sparring.games import Floats, States, get_game
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Loaded, Weights, load_checked
from sparring.models.networks.reading import read_network
from sparring.play.players.spec import open_player

TURNS, SECONDS = 6, 1.0
OTHELLO, REFEREE = get_game("othello"), pyspiel.load_game("othello")
BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)

Work = Callable[[], int]  # does a little, and says how much


def compare(title: str, ours: Work, theirs: Work) -> None:
    done, spent = [0, 0], [0.0, 0.0]
    for turn in range(2 * TURNS):
        started = time.perf_counter()
        while time.perf_counter() - started < SECONDS:
            done[turn % 2] += (ours, theirs)[turn % 2]()
        spent[turn % 2] += time.perf_counter() - started
    first, second = done[0] / spent[0], done[1] / spent[1]
    print(f"{title:62} {first:10,.0f} {second:10,.0f} {first / second:7.2f}", flush=True)


def self_play(actor: Actor) -> Work:
    actor.play(2, sys.maxsize)
    return lambda: actor.play(SECONDS / 4, sys.maxsize)[0].evaluations


class TorchModel:
    """Runs the model file's plain layers, so that torch is not charged for the tying."""

    game = OTHELLO

    def __init__(self, data: bytes) -> None:
        self._network = read_network(Model(data)).frozen(torch.float32)

    @torch.inference_mode()
    def evaluate(self, states: States) -> tuple[Floats, Floats]:
        heads = self._network(torch.from_numpy(self.game.observe(states)))
        return heads.policy.numpy(), heads.value[:, 0].tanh().numpy()


class NetworkEvaluator(mcts.Evaluator):
    """OpenSpiel asks for a position's value and its prior apart, so they are kept."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self.known: dict[tuple[int, ...], tuple[Floats, Floats]] = {}

    def _outputs(self, state: Any) -> tuple[Floats, Floats]:
        if (key := tuple(state.history())) not in self.known:
            _, black, white = np.array(state.observation_tensor(0), np.uint64).reshape(3, 64) @ BITS
            packed = np.array([[black, white, state.current_player()]], np.uint64)
            self.known[key] = self._model.evaluate(packed)
        return self.known[key]

    def evaluate(self, state: Any) -> Any:
        value = self._outputs(state)[1][0] * (1 - 2 * state.current_player())
        return np.array([value, -value])

    def prior(self, state: Any) -> list[tuple[int, float]]:
        legal = state.legal_actions()
        weights = np.exp(self._outputs(state)[0][0, legal])
        return list(zip(legal, weights / weights.sum(), strict=True))


def openspiel_self_play(model: Any, simulations: int) -> Work:
    evaluator, puct = NetworkEvaluator(model), mcts.SearchNode.puct_value
    bot = mcts.MCTSBot(REFEREE, 1.5, simulations, evaluator, solve=False, child_selection_fn=puct)

    def game() -> int:
        evaluator.known.clear()
        state = REFEREE.new_initial_state()
        while not state.is_terminal():
            state.apply_action(bot.step(state))
        return len(evaluator.known)

    return game


def counted(count: int, work: Callable[[], Any]) -> Work:
    def run() -> int:
        work()
        return count

    return run


def serve(config: Any, weights: Weights, seed: int, pipe: Any) -> None:
    work = self_play(Actor(config, weights, np.random.SeedSequence(seed)))
    pipe.send(0)
    while pipe.recv():
        pipe.send(work())


def compare_two_actors(config: Any, weights: Weights) -> None:
    pipes = []
    for seed in range(2):
        ours, theirs = multiprocessing.Pipe()
        arguments = (config, weights, seed, theirs)
        multiprocessing.get_context("spawn").Process(target=serve, args=arguments).start()
        pipes.append(ours)

    def play(count: int) -> int:
        for pipe in pipes[:count]:
            pipe.send(True)
        return sum(pipe.recv() for pipe in pipes[:count])

    for pipe in pipes:
        pipe.recv()
    compare("evaluations: two actors, one", lambda: play(2), lambda: play(1))
    for pipe in pipes:
        pipe.send(False)


def main(source: str = "laptop") -> None:
    torch.set_num_threads(1)
    config, weights = config_and_weights(source, {})
    model, seed = load_checked(weights, 1).model, np.random.SeedSequence(0)
    ours = self_play(Actor(config, weights, seed))
    print(f"{'a second':62} {'first':>10} {'second':>10} {'ratio':>7}")

    plain = TorchModel(weights.float_model)
    in_torch = Actor(config, LocalInference(Loaded(plain, None, None), 0), seed)
    compare("evaluations: self-play, the same with torch fp32", ours, self_play(in_torch))
    theirs = openspiel_self_play(model, config.search.simulations)
    compare("evaluations: self-play, OpenSpiel's Python MCTS", ours, theirs)

    start, uct = OTHELLO.start(1), open_player("uct:sims=2000", OTHELLO)
    rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.MCTSBot(REFEREE, rollouts, 1.0, 2000, 1000, False, 0, False)
    compare(
        "simulations: UCT, OpenSpiel's C++ MCTSBot",
        counted(2000, lambda: uct.choose(start, [()], 0)),
        counted(2000, lambda: bot.step(REFEREE.new_initial_state())),
    )
    compare_two_actors(config, weights)


if __name__ == "__main__":
    main(*sys.argv[1:])
