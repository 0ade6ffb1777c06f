"""Games that are not built in go through the same search, replay, learner and evaluator."""

import os
import re

import numpy as np
import pyspiel
import pytest
import torch

import sparring
from games.own import Bet, Noughts, Race, variant
from sparring.actors.actor import Actor
from sparring.config.loading import load_config, resolve
from sparring.config.schema import SearchConfig
from sparring.evaluator.arena import play_pairs
from sparring.evaluator.assignment import Assignment
from sparring.evaluator.evaluator import Evaluator, gather_league
from sparring.evaluator.league import pins_after
from sparring.games import get_game, named_game
from sparring.games.encoding import Encoding
from sparring.games.plugin.conformance import examine
from sparring.games.registry import unchecked_game
from sparring.games.transcripts import from_record, positions_after
from sparring.learner.inheriting import from_model
from sparring.learner.learner import Learner
from sparring.models.inference.model import Model
from sparring.play.players.spec import open_player
from sparring.play.search import Searcher
from sparring.replay.store import ReplayStore, read_segment
from sparring.run.checkpoints import MODEL_FILE
from sparring.storage.disk import Disk
from support import ROOT, new_learner

UR, FOUR = ROOT / "examples/ur.py", ROOT / "benchmarks/own/connect4.hpp"
OWNED = variant(Noughts, ownership=lambda _, state: state, patterns=((0, 1, 2), (0, 4, 8)))
SIGNED = variant(
    Noughts,
    symmetries=(),
    observe=lambda self, s: [*Noughts.observe(self, s), np.full((3, 3), 1 - 2 * sum(s))],
)


def config_of(game, **overrides):
    dotted = {key.replace("__", "."): value for key, value in overrides.items()}
    return resolve(
        load_config("smoke", {"seed": 1, "replay.min_positions": 1, **dotted}, game=game)
    )


def self_played(config, games):
    learner = new_learner(config)
    return learner, Actor(config, learner.weights(0), np.random.SeedSequence(0)).play(60, games)[1]


@pytest.mark.parametrize("game", [UR, OWNED], ids=["ur", "noughts"])
def test_stored_games_replay_to_their_rows_dice_and_openings_included(tmp_path, game):
    config, game = config_of(game, actors__max_games_in_flight=6), named_game(game)
    store = ReplayStore(Disk(tmp_path), config, pytest.fail)
    store.commit(self_played(config, 6)[1], "one")
    batch = read_segment(Disk(tmp_path), 1)
    for i, moves in enumerate(np.split(batch.moves, np.cumsum(batch.move_count)[:-1])):
        one, states = (
            batch.select(np.array([i])),
            positions_after(game, [moves[:n] for n in range(len(moves) + 1)]),
        )
        rows = states[one.opening_moves[0] : -1]
        rows = rows[game.mover(rows) >= 0]
        assert np.array_equal(game.transform(rows, one.symmetry.repeat(len(rows))), one.state)
        assert np.array_equal(
            one.legal_mask(game.actions)[:, game.action_images[one.symmetry[0]]], game.legal(rows)
        )
        assert (game.over(states[-1:]), game.result(states[-1:])) == (True, one.result)


@pytest.mark.parametrize(
    ("game", "kind"),
    [
        (Bet, "mlp"),
        (Noughts, "mlp"),
        (SIGNED, "mlp"),
        (OWNED, "pattern"),
        (OWNED, "resnet"),
        ("openspiel:clobber", "resnet"),
    ],
)
def test_each_network_learns_and_its_export_agrees_with_it(game, kind):
    config, game = config_of(game, network__kind=kind, network__width=16), named_game(game)
    learner, batch = self_played(config, 30)
    learner.window.add(batch)
    before, _, after = (learner.train(steps).losses for steps in (2, 20, 2))
    assert len(after) == 2 + 2 * game.has_ownership
    assert sum(after.values()) < sum(before.values())
    states, data = (
        game.random_positions(20, np.random.default_rng(0)),
        learner.checkpoint()[MODEL_FILE],
    )
    heads = learner.trainer.averaged(torch.from_numpy(game.observe(states)))
    np.testing.assert_allclose(Model(data).evaluate(states)[0], heads.policy, atol=1e-4)
    if kind != "resnet":
        heir = from_model(config, data, "it")[1][MODEL_FILE]
        np.testing.assert_allclose(Model(heir).evaluate(states)[0], heads.policy, atol=1e-4)


def test_a_search_sees_each_roll_as_often_as_it_comes_and_spreads_its_visits_evenly():
    game = named_game(variant(Bet, returns=lambda _, state: 4 * (state[1] == 9)))

    def evaluate(states):
        seen = game.observe(states)[:, 0, 0]
        return np.tile(np.float32([0, 9, 0]), (len(seen), 1)), np.float32(seen[:, 2] == 9) * -1

    for simulations, spread in ((1, 0.46), (10, 0.06)):
        config = SearchConfig(algorithm="puct", simulations=simulations, c_puct=100)
        values = Searcher(game, evaluate, config).search(game.start(4000)).value
        assert values.mean() == pytest.approx(0.7, abs=0.025)
        assert values.std() < spread + 0.02


def test_both_games_of_a_pair_get_the_same_dice():
    game = named_game(UR)
    played = play_pairs(
        open_player("random", game), open_player("greedy", game), [()] * 2, np.random.default_rng(0)
    )
    rolls = [from_record(game, record)[::2][:20] for record in played.transcripts]
    assert rolls[0] == rolls[1] != rolls[2] == rolls[3]


def test_a_new_game_gets_a_league_that_its_own_checkpoints_join():
    config = config_of(Race, evaluator__league=["random", "greedy"], evaluator__simulations=100)
    evaluator, model = (
        Evaluator(config, gather_league(config)),
        Learner(config).checkpoint()[MODEL_FILE],
    )
    first = evaluator.evaluate(Assignment(1, model, (), {}))
    assert first.anchors["random"] == 0 < first.anchors["greedy"] < first.pinned
    assert (first.endgame_error, pins_after(first)) == (None, [1])
    second = evaluator.evaluate(Assignment(2, model, (1,), {1: model}, (first,), {1: model}))
    assert (second.anchors["pinned@1"], second.scores()["pinned@1"]) == (first.pinned, 0.5)


def test_a_header_has_the_built_in_games_rules_patterns_and_first_planes():
    ours, theirs = get_game("connect4"), named_game(FOUR)
    lines = [
        theirs.history(state[None])
        for state in theirs.random_positions(200, np.random.default_rng(0))
    ]
    planes = [game.observe(positions_after(game, lines)) for game in (ours, theirs)]
    assert np.array_equal(planes[0][:, :5], planes[1])
    rows = [Encoding(g, g.patterns).rows(p) for g, p in zip((ours, theirs), planes, strict=True)]
    assert np.array_equal(*rows)
    assert np.array_equal(*(game.legal(positions_after(game, lines)) for game in (ours, theirs)))


@pytest.mark.slow
@pytest.mark.builds
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("return turn; }", "return turns; }", r"does not compile:\n.*four.hpp:22:.*turns"),
        ("return turn; }", "return *(volatile int*)(own >> 60); }", "line 22, in mover: crashed"),
        ("return turn; }", 'return own > 99 ? throw "no" : turn; }', r"threw.*\n.*after the moves"),
    ],
)
def test_a_broken_header_is_explained(tmp_path, old, new, words):
    (path := tmp_path / "four.hpp").write_text(FOUR.read_text().replace(old, new))
    with pytest.raises(sparring.GameError, match=words):
        sparring.load_game(path)


DEMOS = ("python_", "chat_game")  # which exist only once OpenSpiel's Python games are imported
NAMES = [name for name in pyspiel.registered_names() if not name.startswith(DEMOS)]
# Together these take minutes, so they are tried only with EVERY_GAME=1.
LENGTHY = {"battleship", "bridge", "capture_the_flag", "crazy_eights", "dark_chess", "dou_dizhu"}
LENGTHY |= {"go_fish", "hanabi", "kriegspiel", "laser_tag", "markov_soccer", "phantom_go", "rbc"}
LENGTHY |= {"skat", "solitaire", "spades"}
TRAINED, REFUSED = (
    {*re.findall(r"\w+", part)} & {*NAMES}
    for part in re.findall(
        r"## OpenSpiel(.*)The rest are refused(.*)Sparring adds the mover",
        (ROOT / "docs/own-game.md").read_text(),
        re.DOTALL,
    )[0]
)


def test_the_docs_list_every_openspiel_game_once():
    assert {*NAMES} == TRAINED ^ REFUSED


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(TRAINED if os.getenv("EVERY_GAME") else TRAINED - LENGTHY))
def test_every_listed_openspiel_game_passes_the_check_and_trains(name):
    examine(get_game(f"openspiel:{name}"), 100)
    small = {"search__simulations": 1, "actors__int8": False, "actors__max_games_in_flight": 1}
    small |= {"network__width": 8, "learner__batch_size": 8, "gradient__exact": False}
    learner, batch = self_played(config_of(f"openspiel:{name}", **small), 1)
    learner.window.add(batch)
    assert np.isfinite(learner.train(1).losses["value"])


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        *((name, name) for name in sorted(REFUSED)),
        ("yacht", "7,776 outcomes"),
        ("tarok", "does not list its chances"),
        ("pig(players=9)", "for 9 players"),
        ("efg_game(filename=/etc/passwd)", "reads a file"),
        ("tic-tac-to", "did you mean .*tic_tac_toe"),
        ("breakthrough(row=6)", "Unknown parameter 'row'"),
    ],
)
def test_any_other_openspiel_game_is_refused_with_the_reason(name, reason):
    with pytest.raises(sparring.UsageError, match=reason):
        sparring.load_game(f"openspiel:{name}")


def test_an_openspiel_game_has_one_name_however_it_is_written():
    names = [
        "OpenSpiel:Breakthrough( rows=6, columns=6 )",
        "openspiel:breakthrough(columns=6,rows=6)",
    ]
    assert get_game(names[0]) is get_game(names[1])
    assert get_game("openspiel:breakthrough(rows=8)").id == "openspiel:breakthrough"


@pytest.mark.parametrize("kind", [bool, np.int8, np.uint8, np.int32, np.int64, ">f4", np.float64])
def test_an_observation_may_have_any_type_and_layout(kind):
    def observe(self, state):
        return (np.arange(48).reshape(4, 2, 6) % 5 - 1).astype(kind).transpose(1, 0, 2)[..., ::-2]

    game = unchecked_game(variant(Race, observe=observe))
    states = game.random_positions(2, np.random.default_rng(0))
    assert np.array_equal(game.observe(states)[1], observe(None, None))


def test_a_game_with_patterns_is_still_refused_a_classic_model():
    class Patterned(Race):
        pieces, patterns = 1, ((0, 1, 2),)

    with pytest.raises(sparring.UsageError, match="has no features"):
        load_config("td0", game=Patterned())
