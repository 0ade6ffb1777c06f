"""Measures games that are not built in.

python benchmarks/own_games.py speed              # a header and a Python file, beside their peers
python benchmarks/own_games.py tic-tac-toe PLAYER # against every game that perfect play allows
python benchmarks/own_games.py pig PLAYER [GAMES] # against the optimal policy
"""

import functools
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from open_spiel.python.algorithms import mcts
from peers import Work, compare

import sparring
from sparring.actors.actor import Actor
from sparring.config.loading import load_config, resolve
from sparring.config.schema import Config
from sparring.evaluator.arena import play_pairs
from sparring.games import named_game
from sparring.games.spiel import pyspiel_module
from sparring.games.transcripts import from_record, positions_along
from sparring.learner.learner import Learner
from sparring.models.inference.weights import load_checked
from sparring.play.players.loaded import Function
from sparring.play.players.spec import open_player

OWN = Path(__file__).parent / "own"
GOAL = 100


def actor_of(config: Config, *, kernel: bool = True) -> tuple[Actor, Any]:
    weights = Learner(config := resolve(config)).snapshot(0).weights(0, kernel=kernel)
    actor = Actor(config, weights, np.random.SeedSequence(0))
    actor.play(2, sys.maxsize)
    return actor, load_checked(weights, 1).model


def rate(actor: Actor, unit: str) -> Work:
    return lambda: getattr(actor.play(0.1, sys.maxsize)[0], unit)


def speed() -> None:
    settings = {"actors.lost_starts": 0, "actors.max_games_in_flight": 128, "seed": 1}
    same = load_config("connect4", settings).model_dump(include={"search", "actors"})
    header = actor_of(load_config("laptop", same | {"seed": 1}, game=OWN / "connect4.hpp"))[0]
    print(f"{'a second':62} {'first':>10} {'second':>10} {'ratio':>7}")
    built_in = actor_of(load_config("connect4", settings))[0]
    for unit in ("evaluations", "positions"):
        compare(f"{unit}: the header, the built-in game", rate(header, unit), rate(built_in, unit))
    config = load_config("laptop", settings | {"search.simulations": 64}, game=OWN / "connect4.py")
    actor, model = actor_of(config)[0], actor_of(config, kernel=False)[1]
    theirs = openspiel_self_play(model, config.search.simulations)
    compare("positions: the Python file, OpenSpiel's Python MCTS", rate(actor, "positions"), theirs)


class Wrapped:
    """A Python game's state, as OpenSpiel's MCTS wants one."""

    def __init__(self, rules: Any, state: Any) -> None:
        self.rules, self.state, self.legal = rules, state, rules.legal(state)

    def clone(self) -> "Wrapped":
        return Wrapped(self.rules, self.state)

    def apply_action(self, action: int) -> None:
        self.state = self.rules.after(self.state, action)
        self.legal = self.rules.legal(self.state)

    def current_player(self) -> int:
        return self.rules.mover(self.state)

    def is_terminal(self) -> bool:
        return not self.legal

    def is_chance_node(self) -> bool:
        return False

    def returns(self) -> list[float]:
        return [result := self.rules.returns(self.state), -result]


class Evaluator(mcts.Evaluator):
    def __init__(self, model: Any) -> None:
        @functools.lru_cache(2**16)
        def outputs(state: Any) -> Any:
            planes = model.game.rules.observe(state)[None].astype(np.float32)
            return model.session.run(["policy", "value"], {"observation": planes})

        self.outputs = outputs

    def evaluate(self, state: Wrapped) -> list[float]:
        value = self.outputs(state.state)[1].item() * (1 - 2 * state.current_player())
        return [value, -value]

    def prior(self, state: Wrapped) -> list[tuple[int, float]]:
        weights = np.exp(self.outputs(state.state)[0][0, state.legal])
        return list(zip(state.legal, (weights / weights.sum()).tolist(), strict=True))


def openspiel_self_play(model: Any, simulations: int) -> Work:
    """It keeps its evaluations through a game, as Sparring does."""
    rules, evaluator = model.game.rules, Evaluator(model)
    like_it = pyspiel_module().load_game("connect_four")
    bot = mcts.MCTSBot(
        like_it,
        1.5,
        simulations,
        evaluator,
        solve=False,
        child_selection_fn=mcts.SearchNode.puct_value,
    )

    def game() -> int:
        evaluator.outputs.cache_clear()
        state, moves = Wrapped(rules, rules.start()), 0
        while not state.is_terminal():
            state.apply_action(bot.mcts_search(state).best_child().action)
            moves += 1
        return moves

    return game


def tic_tac_toe(spec: str) -> None:
    game = sparring.load_game("openspiel:tic_tac_toe")
    player, values = sparring.load_player(spec, game), {}

    def value(state: sparring.State) -> float:
        if (key := str(state)) not in values:
            results = [value(state.play(move)) for move in state.moves()] or [state.returns]
            values[key] = min(results) if state.mover else max(results)
        return values[key]

    def ends(state: sparring.State, side: int, perfect: bool) -> list[float]:
        if state.mover is None:
            return [state.returns * (1 - 2 * side)]
        following = [
            state.play(move)
            for move in ([player.choose(state)] if state.mover == side else state.moves())
        ]
        kept = [
            each
            for each in following
            if state.mover == side or not perfect or value(each) == value(state)
        ]
        return [result for each in kept for result in ends(each, side, perfect)]

    for perfect, name in ((True, "perfect play"), (False, "any play")):
        results = [result for side in (0, 1) for result in ends(game.start(), side, perfect)]
        print(f"against {name}: lost {results.count(-1)} of all {len(results)} games")


@functools.cache
def pig_chances() -> NDArray[np.float64]:
    """[roll or hold, own score, the other's, turn total]: the mover's chance of winning."""
    best = np.ones((GOAL, GOAL, GOAL + 6))
    by_action = np.ones((2, GOAL, GOAL, GOAL + 6))
    for total in range(2 * GOAL - 2, -1, -1):  # a turn leads to the same sum of scores, or a higher
        own = np.arange(max(0, total - GOAL + 1), min(total, GOAL - 1) + 1)
        other, change = total - own, 1.0
        while change > 1e-7:
            before = best[own, other, 0]
            for turn in range(GOAL - 1 - own[0], -1, -1):
                i, j = own[own + turn < GOAL], other[own + turn < GOAL]
                roll = (1 - best[j, i, 0] + best[i, j, turn + 2 : turn + 7].sum(axis=1)) / 6
                by_action[:, i, j, turn] = roll, 1 - best[j, i + turn, 0]
                best[i, j, turn] = by_action[:, i, j, turn].max(axis=0)
            change = np.abs(best[own, other, 0] - before).max()
    return by_action


def pig_options(seen: NDArray[Any]) -> NDArray[np.float64]:
    """[N, 2] from observations, which are the turn total, both scores and the mover."""
    turn, *scores = seen[:, :-1].reshape(len(seen), 3, -1).argmax(axis=2).T
    own, other = np.where(seen[:, -1] == 0, scores, scores[::-1])
    return pig_chances()[:, own, other, turn].T


def pig(spec: str, games: str = "400") -> None:
    """Against perfect play, a player scores a half less the chances that its own moves give away.

    Adding those up has the same mean as counting wins, and none of the dice's noise.
    """
    game = named_game("openspiel:pig")

    def optimal(state: sparring.State) -> int:
        return int(pig_options(state.observation()[None])[0].argmax())

    played = play_pairs(
        open_player(spec, game),
        Function(game, optimal),
        [()] * (int(games) // 2),
        np.random.default_rng(0),
    )
    given_away = []
    for i, record in enumerate(played.transcripts):
        states = positions_along(game, moves := from_record(game, record))[:-1]
        own = game.mover(states) == i % 2
        options = pig_options(game.stored(states[own]).reshape(own.sum(), -1))
        given_away.append(
            (options.max(axis=1) - options[range(own.sum()), np.array(moves)[own]]).sum()
        )
    error = 1.96 * np.std(given_away) / np.sqrt(len(given_away))
    print(f"the first player's chance under optimal play: {pig_chances()[0, 0, 0, 0]:.4f}")
    print(f"expected score {0.5 - np.mean(given_away):.4f} ± {error:.4f}")
    print(f"it won {played.pair_scores().mean():.3f} of {games} games")


if __name__ == "__main__":
    commands = {"speed": speed, "tic-tac-toe": tic_tac_toe, "pig": pig}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
