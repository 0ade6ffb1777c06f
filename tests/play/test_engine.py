from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sparring
from sparring.games import mover_sign, named_game, random_positions
from sparring.games.transcripts import positions_along
from sparring.models.inference.model import Model
from sparring.play.clocks import Clock
from sparring.play.engine import Engine, Limits
from sparring.play.players.spec import open_player, read_model
from support import GAMES, OTHELLO, endgames, hash_evaluator

START = OTHELLO.start(1)


def engine(game=OTHELLO, evaluate=None, threads=1, megabytes=64):
    evaluate = evaluate or Model(read_model("builtin", game)).kernel
    return Engine(game, evaluate, leaves=4, threads=threads, megabytes=megabytes)


def flat(game):
    return lambda states: (np.zeros((len(states), game.actions)), np.zeros(len(states)))


class Wager:
    """Stop for a sure 0.2, or roll for a win with this chance, and otherwise a loss."""

    name, actions = "wager", 2

    def __init__(self, chance):
        self.chance = chance

    def start(self):
        return "choose"

    def mover(self, state):
        return "chance" if state == "roll" else 0

    def legal(self, state):
        return [0, 1] * (state in ("choose", "roll"))

    def chances(self, state):
        return {0: self.chance, 1: 1 - self.chance}

    def after(self, state, action):
        return {"choose": ("stopped", "roll"), "roll": ("won", "lost")}[state][action]

    def returns(self, state):
        return {"stopped": 0.2, "won": 1, "lost": -1}[state]

    def observe(self, state):
        return np.array([state == "choose"], np.float32)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("name", "empties"), [("othello", 15), ("othello6", 15), ("connect4", 27), ("hex", 18)]
)
def test_it_solves_endings_as_the_solver_does(name, empties, threads):
    game = GAMES[name]
    states = random_positions(game, 2000, np.random.default_rng(0))
    states = states[(game.solver.empties(states) == empties) & ~game.over(states)][:12]
    assert len(states) >= 5
    thinker = engine(game, threads=threads)
    for state, (_, margin) in zip(states[:, None], game.solve(states), strict=True):
        thought = thinker.think(state, Limits())
        after = game.play(state, thought.line[:1])
        kept = game.solve(after)[0, 1] * mover_sign(game, after) * mover_sign(game, state)
        assert (thought.proven, thought.value, np.sign(kept)) == (True, *[np.sign(margin)] * 2)
        if thought.simulations or margin <= 0:  # a short forced win is played without a search
            assert thought.margin == kept == margin


def test_the_search_alone_proves_results_and_then_repeats_them():
    thinker, states = engine(evaluate=hash_evaluator), endgames(40, 4, 0)
    for state, (_, margin) in zip(states[:, None], OTHELLO.solve(states), strict=True):
        thoughts = [thinker.think(state, Limits(simulations=1)) for _ in range(60)]
        assert [(each.proven, each.value) for each in thoughts[-2:]] == [
            (True, np.sign(margin))
        ] * 2


@pytest.mark.parametrize(("name", "solved"), [("othello", 11), ("connect4", 16), ("hex", 15)])
def test_late_leaves_go_to_the_solver_and_not_to_the_network(name, solved):
    game, asked = GAMES[name], []

    def recording(states):
        asked.extend(game.solver.empties(states))
        return flat(game)(states)

    states = random_positions(game, 4000, np.random.default_rng(0))
    states = states[(game.solver.empties(states) == solved + 2) & ~game.over(states)][:20]
    for state, (_, margin) in zip(states[:, None], game.solve(states), strict=True):
        thinker = engine(game, recording)
        thoughts = [thinker.think(state, Limits(simulations=1)) for _ in range(300)]
        assert (thoughts[-1].proven, thoughts[-1].value) == (True, np.sign(margin))
    assert min(asked) == solved + 1


def test_with_no_time_it_still_gives_a_legal_move():
    thinker = engine()
    for state in random_positions(OTHELLO, 100, np.random.default_rng(0))[:, None]:
        assert OTHELLO.legal(state)[0, thinker.think(state, Limits(0, 0)).line[0]]


def test_no_position_is_evaluated_twice_in_a_game_and_the_line_is_legal():
    asked = []

    def recording(states):
        asked.append({row.tobytes() for row in states})
        return hash_evaluator(states)

    thinker, state = engine(evaluate=recording), START
    for _ in range(4):
        thought = thinker.think(state, Limits(simulations=600))
        assert sum(visits for _, visits in thought.visits) >= thought.simulations >= 600
        for action in thought.line[:2]:
            state = OTHELLO.play(state, [action])
    assert sum(visits for _, visits in thought.visits) > thought.simulations
    first = asked[: len(asked) // 5]
    assert sum(map(len, first)) == len(set().union(*first))
    assert len(positions_along(OTHELLO, engine().think(START, Limits(simulations=2000)).line)) > 6


def test_a_full_memory_ends_the_search_and_is_freed_by_the_next_move():
    thinker = engine(megabytes=1, threads=2)
    first = thinker.think(START, Limits(simulations=10**6))
    second = thinker.think(positions_along(OTHELLO, first.line[:2])[-1:], Limits(simulations=10**6))
    assert 1000 < min(first.simulations, second.simulations) < 10**5


@pytest.mark.parametrize(("chance", "action", "value"), [(0.55, 0, 0.2), (0.75, 1, 0.5)])
def test_a_roll_is_worth_its_expected_result(chance, action, value):
    game = named_game(Wager(chance))
    thought = engine(game, flat(game)).think(game.start(1), Limits(simulations=200))
    assert (thought.line, thought.value) == ([action], pytest.approx(value))


def test_it_plays_a_game_with_dice_and_extra_turns_to_a_proven_end():
    game = named_game(Path(__file__).parents[2] / "examples/ur.py")
    thinker = engine(game, flat(game))
    rng, state, moves = np.random.default_rng(0), game.start(1), 0
    while not game.over(state)[0]:
        if game.mover(state)[0] < 0:
            state = game.play(state, game.random_moves(state, int(rng.integers(2**32))))
        else:
            thought, mover = thinker.think(state, Limits(simulations=20)), game.mover(state)[0]
            state, moves = game.play(state, thought.line[:1]), moves + 1
    assert moves > 10
    assert (thought.value, np.sign(game.margin(state)[0])) == (1, 1 - 2 * mover)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_networks_error_reaches_the_caller_and_the_engine_goes_on(threads):
    calls = []

    def failing(states):
        calls.append(None)
        logits, values = hash_evaluator(states)
        return logits, values * (np.nan if len(calls) == 20 else 1)

    thinker = engine(evaluate=failing, threads=threads)
    with pytest.raises(ValueError, match="NaN"):
        thinker.think(START, Limits(simulations=1000))
    assert thinker.think(START, Limits(simulations=100)).simulations >= 100


@pytest.mark.parametrize(
    ("options", "clock", "depth", "limits"),
    [
        ("seconds=2", None, 0, Limits(2, 2)),
        ("vary=2", Clock(23.15, 0.01), 0, Limits(1, 11.5)),
        ("seconds=2", Clock(23.15, 0.01), 0, Limits(1, 2)),
        ("vary=0", None, 4, Limits(30, 30, 84)),
        ("seconds=2", None, 4, Limits(2, 2)),
        ("threads=2", None, 0, Limits(simulations=400)),
        ("threads=2,sims=9", None, 4, Limits(simulations=9)),
        ("sims=9", Clock(60), 4, None),
    ],
)
def test_a_player_hands_the_engine_its_limits(monkeypatch, options, clock, depth, limits):
    heard, think = [], Engine.think

    def listening(self, state, limits, seed):
        heard.append(vars(limits))
        return think(self, state, Limits(simulations=8), seed)

    monkeypatch.setattr(Engine, "think", listening)
    player = open_player(f"builtin:{options},blunders=0.0001", OTHELLO)
    player.set_clock(clock)
    player.set_depth(depth)
    assert OTHELLO.legal(START)[0, player.choose(START, [()], 0)[0]]
    assert heard == ([pytest.approx(vars(limits))] if limits else [])


def test_a_solved_ending_is_not_varied():
    player, states = open_player("builtin:seconds=60,vary=6", OTHELLO), endgames(10, 12, 0)
    after = OTHELLO.play(states, player.choose(states, [()] * len(states), 0))
    margins = [OTHELLO.solve(each)[:, 1] * mover_sign(OTHELLO, each) for each in (states, after)]
    assert np.array_equal(*margins)


def test_two_threads_may_ask_one_engine():
    thinker, states = engine(), random_positions(OTHELLO, 200, np.random.default_rng(0))
    with ThreadPoolExecutor(2) as pool:
        thoughts = pool.map(lambda s: thinker.think(s, Limits(simulations=200)), states[:, None])
    assert OTHELLO.legal(states)[range(len(states)), [each.line[0] for each in thoughts]].all()


def test_a_timed_match_reports_each_players_effort():
    result = sparring.match("builtin:seconds=0.001,threads=2", "alphabeta:depth=1", games=4)
    assert result.wins > result.losses
    assert all(each.moves > 20 and each.cpu_seconds >= 0 for each in result.efforts)
    assert sparring.match("builtin:sims=1", "random", games=2).efforts == ()
