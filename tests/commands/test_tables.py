import itertools
import json
import shutil

import numpy as np
import pytest

import sparring
from sparring.actors.actor import Actor
from sparring.actors.value_actor import ValueActor
from sparring.config.loading import load_config, resolve
from sparring.errors import DamagedError, UsageError
from sparring.games import get_game, mover_sign
from sparring.games.tables import open_tables
from sparring.games.transcripts import positions_along
from sparring.learner.value_learner import ValueLearner
from sparring.play.players.spec import open_player
from support import flip_byte, new_learner, sparring_json

GAME = get_game("checkers")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return sparring.tables("checkers", tmp_path_factory.mktemp("tables"), pieces=4)


def scattered(count, pieces, seed=0):
    rng, states = np.random.default_rng(seed), []
    while len(states) < count:
        layout = np.zeros(32, int)
        layout[rng.choice(32, pieces, replace=False)] = rng.choice([1, 2, -1, -2], pieces)
        if 1 not in layout[28:] and -1 not in layout[:4] and layout.min() < 0 < layout.max():
            states.append(GAME.arranged([*layout.tolist(), len(states) % 2]))
    states = np.concatenate(states)
    return states[~GAME.over(states)]


def test_their_sizes_are_chinooks(built):
    assert built.positions_by_pieces == {2: 6_972, 3: 261_224, 4: 7_092_774}


@pytest.mark.parametrize("pieces", [2, 3, 4])
def test_entries_agree_with_their_successors(built, pieces):
    tables, states = open_tables(GAME, built.path), scattered(1500, pieces)
    rows, actions = GAME.options(states)
    after = GAME.play(states[rows], actions)
    own, theirs = tables.probe(states), tables.probe(after)
    results = np.sign(theirs.score) * mover_sign(GAME, after) * mover_sign(GAME, states)[rows]
    is_quiet = GAME.observe(after)[:, -1, 0, 0] > 0
    distances = 1 + theirs.distance * is_quiet
    for row in range(len(states)):
        best = results[rows == row].max()
        kept = distances[(rows == row) & (results == best)]
        assert np.sign(own.score[row]) == best
        assert own.distance[row] == {1: kept.min(), 0: 0, -1: kept.max()}[best]


def test_every_result_is_reached_against_the_best_defence_even_by_a_random_player(built):
    tables, states = open_tables(GAME, built.path), scattered(400, 4)
    promised = np.sign(tables.probe(states).score) * mover_sign(GAME, states)
    player = open_player(f"random:tables={built.path}", GAME)
    for seed in itertools.takewhile(lambda _: not GAME.over(states).all(), itertools.count()):
        going = ~GAME.over(states)
        actions = player.choose(states[going], [()] * going.sum(), seed)
        states[going] = GAME.play(states[going], actions)
    assert np.array_equal(GAME.result(states), promised)
    assert {*promised} == {-1, 0, 1}


def test_a_build_that_was_cut_short_or_damaged_goes_on_to_the_same_files(built, tmp_path):
    def interrupt(done, _):
        if done > 100_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sparring.tables("checkers", tmp_path, pieces=3, on_progress=interrupt)
    kept = (tmp_path / "0m1k-0m1k.bin").stat().st_mtime_ns
    assert open_tables(GAME, tmp_path).pieces == 2
    flip_byte(tmp_path / "1m0k-1m0k.bin")
    assert (
        sparring_json("tables", "checkers", "--pieces", 3, "--out", tmp_path)["positions"]
        == 268_196
    )
    assert (tmp_path / "0m1k-0m1k.bin").stat().st_mtime_ns == kept
    ours, whole = (
        json.loads((each / "tables.json").read_text()) for each in (tmp_path, tmp_path / built.path)
    )
    assert ours["checksums"].items() < whole["checksums"].items()


def test_damage_and_mistakes_are_named(built, tmp_path):
    folder = shutil.copytree(built.path, tmp_path / "copy")
    flip_byte(folder / "0m2k-0m1k.bin")
    with pytest.raises(DamagedError, match=r"0m2k-0m1k\.bin is missing or damaged"):
        open_tables(GAME, folder)
    (folder / "tables.json").write_text('{"format": 2, "game": "checkers"}')
    for mistake, message in [
        (lambda: open_tables(GAME, folder), "upgrade Sparring"),
        (lambda: sparring.tables("checkers", tmp_path, pieces=2), "holds something else"),
        (lambda: sparring.tables("checkers", tmp_path / "new", pieces=7), "from 2 to 6"),
        (lambda: sparring.tables("othello", tmp_path / "new", pieces=2), "for checkers"),
        (lambda: sparring.load_player(f"greedy:tables={tmp_path}", "checkers"), "holds no endgame"),
    ]:
        with pytest.raises(UsageError, match=message):
            mistake()


def test_solve_and_analyze_take_their_word(built, tmp_path):
    (path := tmp_path / "positions.txt").write_text(
        "B:W14,22:B10\n\nB:WK32:BK1 ; a draw\nW:WK32:BK1,K5"
    )
    win, draw, loss = sparring.solve(path, game="checkers", tables=built.path)
    assert (win.move, win.score, draw.score, loss.score) == ("10x17x26", 1, 0, -1)
    assert loss.distance > 20
    path.write_text("B:W21-24:B1")
    with pytest.raises(UsageError, match="line 1: it has more pieces than the 4"):
        sparring.solve(path, game="checkers", tables=built.path)
    (path := tmp_path / "game.pdn").write_text('[FEN "B:WK32:BK1,K5"] 1. 1-6 32-27 *')
    for player, is_exact in [(f"builtin:tables={built.path}", True), ("builtin", False)]:
        (review,) = sparring.analyze(path, player=player)
        assert ([move.value for move in review.moves] == [1, -1]) == is_exact


def test_a_tree_search_is_given_the_true_values(built):
    state = sparring.load_game("checkers").position("W:WK14,K15:BK1")
    informed, alone = (
        sparring.load_player(f"builtin:sims=8{more}", "checkers").evaluate(state).value
        for more in (f",tables={built.path}", "")
    )
    assert informed == pytest.approx(1) != alone


def test_a_networks_self_play_is_given_the_true_values_and_the_best_moves(built):
    config = resolve(load_config("smoke", {"tables": built.path}, game="checkers"))
    actor = Actor(config, new_learner(config).weights(0), np.random.SeedSequence(0))
    tables, states = open_tables(GAME, built.path), scattered(200, 4)
    logits, values = actor._evaluate(states)
    assert np.array_equal(values, np.sign(tables.probe(states).score))
    likeliest = np.where(GAME.legal(states), logits, -np.inf).argmax(axis=1)
    assert tables.best_moves(states)[np.arange(len(states)), likeliest].all()


def test_classic_self_play_keeps_the_results_that_they_promise(built):
    config = resolve(load_config("chinook", {"tables": built.path, "linear.epsilon": 0}))
    actor = ValueActor(config, ValueLearner(config).weights(0), np.random.SeedSequence(0))
    batch, tables, promised = actor.play(60, 60)[1], open_tables(GAME, built.path), {}
    for game, moves in enumerate(np.split(batch.moves, np.cumsum(batch.move_count)[:-1])):
        found = tables.probe(states := positions_along(GAME, moves.tolist())[:-1])
        if found.known.any():
            promised[game] = (np.sign(found.score) * mover_sign(GAME, states))[found.known][0]
    assert len(promised) > 5
    assert batch.result[list(promised)].tolist() == list(promised.values())
