import zlib
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from rules import go_game

import sparring
from sparring.actors.actor import Actor
from sparring.config.loading import load_config, resolve
from sparring.config.schema import SearchConfig
from sparring.errors import UsageError
from sparring.evaluator.review.words import outcome
from sparring.games import get_game
from sparring.replay.batch import as_batch
from support import GO_WITH_DEAD_STONES, new_learner

GO = get_game("go")
IN_LADDER, STARTS_LADDER, PASS_ALIVE = 12, 13, 16  # planes
KO = "D5 E5 E4 F4 E6 F6 A2 G5 F5"


def played(moves):
    state = GO.start(1)
    for move in moves.split():
        state = GO.play(state, [GO.action_named(move)])
    return state


def marked(board, plane):
    return [
        GO.point_name(cell) for cell in np.flatnonzero(GO.observe(GO.position(board))[0, plane])
    ]


@pytest.mark.parametrize(("size", "games"), [(4, 150), (9, 30), (19, 2)])
def test_moves_and_scores_agree_with_open_spiel(size, games):
    rng = np.random.default_rng(0)
    found = sum((go_game(rng, size) for _ in range(games)), Counter())
    assert found["differences"] == 0
    assert found["superkos"] or size > 4


def test_a_ko_cannot_be_taken_back_at_once_and_suicide_is_illegal():
    state = sparring.load_game("go").position(KO)
    assert "E5" not in state.moves()
    assert "E5" in state.play("J9").play("B1").moves()
    assert "A1" not in state.play("J9").play("B1").moves()


def test_two_passes_end_the_game_and_komi_decides_it():
    for komi, returns in ((7.5, -1), (0, 0), (-0.5, 1)):
        state = sparring.load_game(f"go(komi={komi})").position("c3 G7 pass")
        assert (state.returns, state.play("PASS").returns) == (None, returns)


def test_a_larger_lead_is_worth_a_little_more_to_the_search():
    ends = [
        GO.play(GO.play(GO.position(f"{each} B"), [81]), [81])
        for each in ("." * 81, "X" + "." * 80)
    ]
    assert [GO.margin(each)[0] for each in ends] == [-8, 74]
    assert 0.7 < -GO.result(ends[0])[0] < GO.result(ends[1])[0] < 1


def test_parameters_make_another_game_with_one_name():
    assert get_game("Go(komi=7.5, size=9)") is GO
    assert get_game("go(komi=6.50,size=13)").id == "go(size=13,komi=6.5)"
    with pytest.raises(UsageError, match=r"plays go, not go\(size=13\)"):
        sparring.load_player(
            sparring.games.leagues.league_file("go", "builtin.onnx"), "go(size=13)"
        )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("go(size=20)", "from 2 to 19"),
        ("go(komi=6.3)", "whole or half points"),
        ("go(komi=nan)", "whole or half points"),
        ("go(rules=japanese)", "no parameter 'rules'"),
        ("chess(960)", "no parameters"),
    ],
)
def test_a_bad_parameter_is_refused(name, message):
    with pytest.raises(UsageError, match=message):
        sparring.load_game(name)


def test_a_position_is_a_diagram_and_its_stones_must_breathe():
    assert (
        GO.notation(GO.position(GO_WITH_DEAD_STONES.lower().replace("/", "\n")))
        == GO_WITH_DEAD_STONES
    )
    with pytest.raises(UsageError, match="A9 has no liberty"):
        GO.position("XO......./O......../" + "." * 63 + " B")
    with pytest.raises(UsageError, match="has 9 points"):
        GO.position(".../.X./... W")


def test_a_ladder_is_read_to_its_end():
    ladder = "." * 27 + "...X..... ..XO..... ....X.... " + "." * 27 + " B"
    assert (marked(ladder, IN_LADDER), marked(ladder, STARTS_LADDER)) == (["D5"], ["E5", "D4"])
    broken = ladder.replace("." * 27 + " B", "......... .O....... ......... B")
    assert marked(broken, STARTS_LADDER) == ["D4"]


def test_only_two_true_eyes_are_pass_alive():
    rest = "." * 63 + " B"
    assert len(marked(".X.X..... XXXX..... " + rest, PASS_ALIVE)) == 8
    assert marked(".X.X..... XXX...... " + rest, PASS_ALIVE) == []


@pytest.mark.parametrize(
    ("size", "games", "checksum"),
    [
        (2, 20, 0xEE6EE392),
        (5, 20, 0x5C7CA073),
        (9, 10, 0x1AA547BB),
        (11, 2, 0x5B41C8B1),  # the largest board that fits in two words
        (12, 2, 0xECBA6AC9),
        (19, 1, 0xACC9A830),
    ],
)
def test_the_planes_are_those_that_stored_models_were_trained_on(size, games, checksum):
    """The checksums come from an implementation with linked chains instead of bitboards."""
    game, rng, found = get_game(f"go(size={size})"), np.random.default_rng(0), 0
    for _ in range(games):
        state = game.start(1)
        while (legal := np.flatnonzero(game.legal(state))).size:
            state = game.play(state, [legal[int(rng.random() * len(legal))]])
            found = zlib.crc32(game.observe(game.stored(state)).astype("<f4").tobytes(), found)
    assert found == checksum


def test_the_stored_form_has_the_documented_layout():
    (row,) = GO.stored(played(KO)).tolist()
    black, white, forbidden = (
        {GO.point_name(cell) for cell in range(81) if row[first + cell // 64] >> cell % 64 & 1}
        for first in (0, 6, 12)
    )
    assert black == {"D5", "E4", "E6", "A2", "F5"}
    assert (white, forbidden) == ({"F4", "F6", "G5"}, {"E5"})
    last, before = GO.action_named("F5"), GO.action_named("G5")
    assert row[18:] == [15 | 9 << 16 | last + 1 << 32 | before + 1 << 44 | 1 << 60]


def test_the_key_ignores_the_order_of_moves_unless_it_makes_a_ko():
    assert GO.key(played("C3 G7 C7 G3")) == GO.key(played("C7 G3 C3 G7"))
    ko, settled = played(KO), played("D5 E5 E4 F4 E6 F6 F5 G5 A2")
    assert GO.notation(ko) == GO.notation(settled)
    assert GO.key(ko) != GO.key(settled)


def test_dead_stones_are_taken_off_before_people_count():
    counted = GO.scorer.count(GO.position(GO_WITH_DEAD_STONES))
    assert sorted(GO.point_name(cell) for chain in counted.dead for cell in chain) == ["B5", "H5"]
    assert (counted.lead, counted.is_settled) == (1.5, True)
    assert not GO.scorer.count(GO.play(GO.start(1), [40])).is_settled


@pytest.mark.parametrize("game", ["go(size=7)", "hex"])
def test_rave_beats_plain_uct(game):
    assert sparring.match("rave:sims=100", "uct:sims=100", game=game, games=20).score >= 0.8


def test_another_size_trains_with_ownership_and_score():
    small = {"network.blocks": 1, "network.width": 8, "search.simulations": 4, "actors.int8": False}
    learner = new_learner(config := resolve(load_config("go", small, game="go(size=5)")))
    games = Actor(config, learner.weights(0), np.random.SeedSequence(0)).play(60, 8)[1]
    assert np.array_equal(games.margin > 0, games.ownership.sum(axis=1) > 7.5)
    learner.window.add(games)
    assert learner.train(1).losses.keys() == {"policy", "value", "ownership", "margin"}


@pytest.mark.parametrize(("value", "hurries"), [(0.5, True), (1, False)])
def test_most_decided_games_are_finished_without_being_learnt_from(value, hurries):
    games = GO.self_play(SearchConfig(simulations=4, decided_value=value), GO.starts(0), 0)
    games.set_games_in_flight(6)
    while games.finished() < 24:
        white = GO.mover(games.leaves()) == 1
        logits = np.zeros((len(white), GO.actions), np.float32)
        games.advance(logits, np.where(white, 0.9, -0.9).astype(np.float32), 0)
    batch = as_batch(GO, games.take(24))
    assert len(batch.version) == len(batch.state) == batch.length.sum()
    whole = batch.length == batch.move_count
    assert whole.any() and (whole.mean() < 0.5 if hurries else whole.all())


def test_a_lone_stone_in_a_wide_territory_is_dead_wherever_it_stands():
    rows = ["....XO..."] * 9
    for row, column in ((4, 1), (2, 2), (1, 1), (6, 0), (4, 7)):
        marks = [list(each) for each in rows]
        marks[row][column] = "OX"[column > 4]
        counted = GO.scorer.count(GO.position("/".join(map("".join, marks)) + " B"))
        assert (counted.dead, counted.lead) == ([[9 * row + column]], 1.5)


def test_a_review_does_not_recommend_a_pass_that_wins_only_by_dead_stones(tmp_path):
    (path := tmp_path / "game.txt").write_text(f'[Position "{GO_WITH_DEAD_STONES}"] pass J5')
    (review,) = sparring.analyze(path, game="go", player="builtin:sims=16")
    assert review.moves[1].value < 0.6


@pytest.mark.parametrize(
    ("recorded", "expected"),
    [
        (2, "Black won by 1.5"),
        (9, "Black won by 8.5 (Sparring's count: Black won by 1.5)"),
        (-3, "White won by 2.5 (Sparring's count: Black won by 1.5)"),
    ],
)
def test_a_review_gives_the_files_own_result_before_its_count(tmp_path, recorded, expected):
    (path := tmp_path / "game.txt").write_text(f'[Position "{GO_WITH_DEAD_STONES}"] pass pass')
    (review,) = sparring.analyze(path, game="go", player="builtin:sims=1")
    assert outcome(GO, replace(review, recorded_result=recorded)) == expected
