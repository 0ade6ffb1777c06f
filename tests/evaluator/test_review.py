import json

import pytest

import sparring
from sparring.errors import UsageError
from sparring.evaluator.review import words
from sparring.evaluator.review.findings import ReviewedMove
from sparring.evaluator.review.summaries import summarise
from support import random_game
from support import sparring as command

WIPE_OUT = "1. E6 F4 E3 F6 G5 D6 E7 F5 C5"
QUICK = "builtin:sims=8"


def move(number, loss, phase="opening", value=0.0, **more):
    return ReviewedMove(number, "black", "a1", "b2", value, loss, None, None, phase, **more)


def pgn(tmp_path, *games):
    text = "".join(f'[Black "{b}"]\n[White "{w}"]\n{moves}\n\n' for b, w, moves in games)
    (tmp_path / "games.pgn").write_text(text)
    return tmp_path / "games.pgn"


def test_forced_moves_and_lost_positions_do_not_count_towards_accuracy():
    moves = [
        move(1, 0.02),
        move(3, 0.3, human_same=0.6, human_errs=0.7),
        move(5, 0, forced=True),
        move(7, 0.2, "endgame", human_same=0.1, human_errs=0.2),
        move(9, 0.25, "endgame", human_same=0.3, human_errs=0.8),
        move(11, 0, "endgame", value=-1),
    ]
    summary = summarise("Ann", {1: moves})
    assert (summary.choices, summary.accuracy, summary.common_mistakes) == (4, 0.25, 2)
    assert summary.worst_phase == "endgame"
    assert [words.mistake(summary, each) for each in summary.worst_moves] == [
        "Move 3, a1 instead of b2, from 50% to 35%. Most people would play it too.",
        "Move 9, a1 instead of b2, from 50% to 38%. Most people would go wrong here too.",
        "Move 7, a1 instead of b2, from 50% to 40%.",
    ]


def test_the_stronger_player_is_more_accurate_and_a_random_players_mistakes_are_its_own(tmp_path):
    for opponent in ("random", "human"):
        sparring.match("builtin:sims=8", opponent, games=4, save=tmp_path / f"{opponent}.ggf")
    found = {n: sparring.analyze(tmp_path / f"{n}.ggf", player=QUICK) for n in ("random", "human")}
    strong, weak = (sparring.player_summary(found["random"], n) for n in (QUICK, "random"))
    assert strong.accuracy > 0.85 > 0.7 > weak.accuracy
    shared = {
        name: [m.human_same for each in reviews for m in each.moves if m.human_same is not None]
        for name, reviews in found.items()
    }
    assert sum(shared["human"]) / len(shared["human"]) > sum(shared["random"]) / len(
        shared["random"]
    )


def test_one_named_player_is_summed_up_over_both_colours(tmp_path):
    games = [("Bo", "Lee Ann", WIPE_OUT), ("Bo", "Cy", "f5 d6"), ("ann  LEE", "Cy", WIPE_OUT)]
    done = command("analyze", pgn(tmp_path, *games), "--name", "Ann Lee", "--json")
    found = json.loads(done.stdout)
    assert [each["number"] for each in found["reviews"]] == [1, 3]
    worst = found["summary"]["worst_moves"][0]
    assert (found["summary"]["games"], worst["game"], worst["move"]["colour"]) == (2, 1, "white")
    with pytest.raises(UsageError, match=r"did you mean .*'Lee Ann'"):
        sparring.analyze(pgn(tmp_path, *games), name="Ann")


@pytest.mark.parametrize("count", [1, 2])
def test_the_page_stands_alone_and_keeps_names_as_text(tmp_path, count):
    name, page = "<script>alert(1)</script>", tmp_path / "review.html"
    file = pgn(tmp_path, *[(name, "Bo", " ".join(random_game(0)[0]))] * count)
    reviews = sparring.analyze(file, player=QUICK, name=name, html=page)
    text, summary = page.read_text(), sparring.player_summary(reviews, name)
    assert "&lt;script&gt;alert" in text
    assert "<script" not in text
    assert "src=" not in text
    assert words.describe_player(summary) in text
    assert words.mistake(summary, summary.worst_moves[0]) in text
