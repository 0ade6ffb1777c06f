from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sparring
from sparring.games import get_game, mover_sign, named_game
from sparring.games.transcripts import follow, positions_along
from sparring.models.inference.model import Model
from sparring.play.clocks import Clock
from sparring.play.engine import Engine, Limits, node_bytes
from sparring.play.players.network import playing
from sparring.play.players.spec import open_player, read_model
from sparring.play.search import Searcher
from support import GAMES, OTHELLO, ROOT, WITH_PLAYER, endgames, hash_evaluator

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
    states = game.random_positions(2000, np.random.default_rng(0))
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

    states = game.random_positions(4000, np.random.default_rng(0))
    states = states[(game.solver.empties(states) == solved + 2) & ~game.over(states)][:20]
    for state, (_, margin) in zip(states[:, None], game.solve(states), strict=True):
        thinker = engine(game, recording)
        thoughts = [thinker.think(state, Limits(simulations=1)) for _ in range(300)]
        assert (thoughts[-1].proven, thoughts[-1].value) == (True, np.sign(margin))
    assert min(asked) == solved + 1


def test_with_no_time_it_still_gives_a_legal_move():
    thinker = engine()
    for state in OTHELLO.random_positions(100, np.random.default_rng(0))[:, None]:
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
    shared = engine(megabytes=1, threads=2).think(START, Limits(simulations=10**6))
    assert 1000 < shared.simulations < 10**5
    thinker = engine(megabytes=1)  # threads may happen to spend nearly all of it on one line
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
    player.conditions.clock, player.conditions.depth = clock, depth
    assert OTHELLO.legal(START)[0, player.choose(START, [()], 0)[0]]
    assert heard == ([pytest.approx(vars(limits))] if limits else [])


def test_a_solved_ending_is_not_varied():
    player, states = open_player("builtin:seconds=60,vary=6", OTHELLO), endgames(10, 12, 0)
    after = OTHELLO.play(states, player.choose(states, [()] * len(states), 0))
    margins = [OTHELLO.solve(each)[:, 1] * mover_sign(OTHELLO, each) for each in (states, after)]
    assert np.array_equal(*margins)


def test_two_threads_may_ask_one_engine():
    thinker, states = engine(), OTHELLO.random_positions(200, np.random.default_rng(0))
    with ThreadPoolExecutor(2) as pool:
        thoughts = pool.map(lambda s: thinker.think(s, Limits(simulations=200)), states[:, None])
    assert OTHELLO.legal(states)[range(len(states)), [each.line[0] for each in thoughts]].all()


def test_a_timed_match_reports_each_players_effort():
    result = sparring.match("builtin:seconds=0.001,threads=2", "alphabeta:depth=1", games=4)
    assert result.wins > result.losses
    assert all(each.moves > 20 and each.cpu_seconds >= 0 for each in result.efforts)
    assert sparring.match("builtin:sims=1", "random", games=2).efforts == ()


def reached(game, line):
    states = follow(game, game.split(line))
    assert not states.problem
    return states.states[-1:]


@pytest.mark.parametrize("name", WITH_PLAYER)
def test_the_shipped_player_of_every_game_plays_on_threads(name):
    player = open_player("builtin:threads=3,sims=40", game := get_game(name))
    state, history = game.start(1), []
    while len(history) < 24 and not game.over(state)[0]:
        is_roll = game.mover(state)[0] < 0
        action = game.random_moves(state, 0) if is_roll else player.choose(state, [history], 0)
        state = game.play(state, action)  # refuses an illegal one
        history += action.tolist()
    thought = player.think(game.random_positions(1, np.random.default_rng(1)))
    assert player.threads == 3
    assert thought.simulations >= 40 or thought.proven


@pytest.mark.slow
def test_a_users_header_is_searched_on_threads():
    game = named_game(ROOT / "benchmarks/own/connect4.hpp")
    thought = engine(game, flat(game), threads=3).think(game.start(1), Limits(simulations=3000))
    assert sum(visits for _, visits in thought.visits) >= 3000
    state = positions_along(game, [3, 3, 4, 4])[-1:]
    thought = engine(game, flat(game), threads=3).think(state, Limits(simulations=20_000))
    assert (thought.line[0] in (2, 5), thought.value) == (True, 1)


@pytest.mark.parametrize(
    ("name", "line"),
    [("chess", "e4 e5"), ("checkers", ""), ("go(size=3)", ""), ("backgammon", "31: 8/5 6/5 22:")],
)
def test_lines_that_transpose_are_evaluated_once(name, line):
    game, asked = get_game(name), []

    def recording(states):
        asked.extend(game.key(states).tolist())
        return flat(game)(states)

    thinker = Engine(game, recording, leaves=1, threads=1, megabytes=64)
    thinker.think(state := reached(game, line), Limits(simulations=20_000))
    once, asked[:] = list(asked), []
    Searcher(game, recording, playing(20_000)).search(state)
    assert len(set(once)) >= 0.999 * len(once)  # the table may give up on a crowded slot
    assert len(set(asked)) < 0.95 * len(asked)  # a tree meets them again


@pytest.mark.parametrize(
    ("name", "start"), [("chess", "7k/8/8/8/8/8/8/RK6 w"), ("checkers", "B:WK32:BK1,K5")]
)
@pytest.mark.parametrize("threads", [1, 3])
def test_a_winning_side_does_not_draw_by_repetition_whatever_its_policy_likes(name, start, threads):
    game, seen = get_game(name), []

    def bare(states):
        return [
            tuple(game.layout(each)[:-2] if name == "chess" else game.layout(each))
            for each in states[:, None]
        ]

    def going_back(state):
        actions = game.options(state)[1]
        after = bare(game.play(state.repeat(len(actions), 0), actions))
        return actions, np.array([seen.count(each) for each in after])

    def evaluate(states):
        logits = np.zeros((len(states), game.actions))
        for row, state in zip(logits, states[:, None], strict=True):
            actions, times = going_back(state)
            row[actions] = 8 * times
        return logits, 0.8 * mover_sign(game, states)

    thinker, state, tempted = engine(game, evaluate, threads), game.position(start), 0
    while len(seen) < 40 and not game.over(state)[0]:
        seen += bare(state)
        actions, times = going_back(state)
        if game.mover(state)[0]:
            action = actions[times.argmax()]
        else:
            action = thinker.think(state, Limits(simulations=60)).line[0]
            tempted += times.max() > 0
        state = game.play(state, [action])
    assert tempted
    assert not game.over(state)[0] or game.result(state)[0] == 1


@pytest.mark.parametrize("threads", [1, 3])
def test_with_its_graph_kept_it_never_retakes_a_ko_nor_expects_to(threads):
    game, kos = get_game("go(size=3,komi=0.5)"), 0
    for seed in range(60):
        rng, state, boards = np.random.default_rng(seed), game.start(1), set()

        def eager(states, rng=rng):
            logits = rng.normal(size=(len(states), game.actions))
            logits[:, -1] = -20  # the pass
            return logits, np.zeros(len(states))

        thinker = engine(game, eager, threads)
        while not game.over(state)[0]:
            boards.add((setup := game.setup(state)).stones)
            kos += game.legal(state).sum() < game.legal(game.arranged(setup.layout())).sum()
            line = thinker.think(state, Limits(simulations=100)).line
            expected = state
            for move in line:
                assert game.legal(expected)[0, move]
                expected = game.play(expected, [move])
            state = game.play(state, [action := line[0]])
            assert action == game.cells or game.setup(state).stones not in boards
    assert kos


def test_it_gets_out_of_a_circle_of_rolls_in_which_neither_side_can_move():
    game = get_game("backgammon")
    side = [0, 2, 2, 2, 2, 2, 4, *[0] * 18, 1]  # a closed board, and one on the bar
    state = game.play(game.arranged([*side, *side, 0, 0, 0]), [0])
    thought = engine(game, flat(game), 2).think(state, Limits(simulations=2000))
    assert thought.simulations >= 2000


@pytest.mark.parametrize("name", ["othello", "chess", "checkers", "go", "backgammon"])
def test_a_memory_holds_about_as_many_simulations_as_is_reckoned(name):
    game = get_game(name)
    state, asked = reached(game, "31:" * game.has_chance), []
    thinker = engine(game, lambda states: (asked.append(len(states)), flat(game)(states))[1], 1, 2)
    thinker.think(state, Limits(simulations=10**6))
    assert 0.25 < sum(asked) * node_bytes(game, state) / 2**21 < 2
