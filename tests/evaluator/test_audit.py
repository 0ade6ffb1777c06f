import json
import re
import shlex

import numpy as np
import pytest

import sparring
from sparring.cli.audit import show_audit
from sparring.evaluator.audit.findings import Audit, Exploited, Opponent
from sparring.evaluator.audit.losses import LosingMove, LostGame, judge_for, losing_move
from sparring.evaluator.audit.page import lost_picture, render_page
from sparring.evaluator.audit.survey import Survey
from sparring.evaluator.audit.table import PLAYER, Table
from sparring.evaluator.audit.words import headline, summary
from sparring.evaluator.ladder.ratings import Rating
from sparring.evaluator.ladder.results import Pairing
from sparring.evaluator.pages.boards import picture
from sparring.games import get_game
from sparring.games.transcripts import follow
from sparring.play.players.spec import open_player, read_model
from sparring.play.players.wrappers import OPEN, Wrapper
from support import OTHELLO, ROOT, SPARRING
from support import sparring as run_sparring


class Panics(Wrapper):
    """Plays at random from the moment that it is far behind on discs, as it is against greed."""

    def _own_moves(self, states, seed):
        lead = self.game.board(states).sum(axis=1) * (1 - 2 * self.game.mover(states))
        actions, behind = np.full(len(states), OPEN), lead < -19
        actions[behind] = self.game.bot_moves(states[behind], seed, "style", style="random")
        return actions


@pytest.fixture
def quick_league(monkeypatch):
    ratings = {"random": 0, "greedy": 63, "corners": 434, "club": 604, "alphabeta:depth=4": 1110}
    monkeypatch.setattr("sparring.evaluator.audit.survey.anchors_of", lambda _: ratings)


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.slow
def test_the_survey_finds_a_planted_blind_spot_and_no_other(quick_league, blind):
    player = open_player("alphabeta:depth=3", OTHELLO)
    table = Table(Panics(player) if blind else player, np.random.default_rng(0))
    survey = Survey(table, lambda _: None)
    survey.run(0, 1500)
    assert survey.rating(PLAYER).low > 450
    assert bool([name for name in survey.rated() if survey.is_upset(name)]) == blind


@pytest.mark.slow
def test_the_audit_says_which_human_level_is_beaten():
    found = sparring.audit("alphabeta:depth=2", minutes=0.01, games=1400)
    assert [each.level for each in found.human_levels] == list(range(1, 8))
    assert found.human_levels[0].beaten
    assert not found.human_levels[-1].beaten
    assert "beats human level" in summary(found)["Human-like play"]


def audited(results, expected_score, *, above_rating=False, is_upset=False):
    """An audit whose only opponent was the exploiter. The figures are the player's."""
    pairing = Pairing.of_counts(PLAYER, "exploiter", *results)
    met = Opponent.of(pairing, (1 - expected_score) * pairing.games, 700, None)
    scores = 1 - met.score, 1 - met.high, 1 - met.low
    trial = Exploited(*scores, met.games, 500, 1 - expected_score, above_rating)
    counts, upsets = (met.games, 0, 0, 0, 0), (met,) * is_upset
    return Audit("mine", "othello", Rating(400, 350, 450), *counts, upsets, (met,), trial, ())


@pytest.mark.parametrize(
    ("found", "heading", "outcome"),
    [
        (audited((10, 5, 85), 0.15), "The exploiter beat the player, winning 85 of", "The exp"),
        (audited((30, 0, 70), 0.9, is_upset=True), "The exploiter beat the player", "The exp"),
        (audited((45, 10, 45), 0.5), "No upset in 100 games.", "Neither side clearly won"),
        (audited((90, 5, 5), 0.9), "No upset in 100 games.", "The player beat the exploiter"),
        (audited((70, 0, 30), 0.88, above_rating=True), "No upset in 100 games, but", "The pla"),
    ],
)
def test_the_audit_says_who_beat_whom(found, heading, outcome):
    assert headline(found).startswith(heading)
    assert summary(found)["Exploiter"].startswith(outcome)
    assert ("blind spot" in headline(found)) == bool(found.upsets)


def test_draws_are_shown_and_count_in_the_score_that_is_compared(capsys):
    found = audited((20, 78, 2), 0.95)
    show_audit(found)
    page, text = render_page(OTHELLO, found), capsys.readouterr().out
    assert "<td>20&ndash;78&ndash;2</td><td>59%</td><td>95.0%</td>" in page
    assert re.search(r"20 +78 +2 +59% +95.0%", text)
    for shown in (page, text):
        assert "drew 78 of 100 games with exploiter, and scored 59% where the ratings" in shown
    assert "Draws" not in summary(audited((20, 78, 2), 0.6))


def test_the_losing_move_of_a_wipe_out_is_the_one_that_lost_by_force():
    judge = judge_for(open_player("random", OTHELLO))
    move = losing_move(judge, "f5d6c7f3c3g6e3d7d8c6c5e6e7d3g3c4h7f7e8f6b3f4g5b6a7b4a4", 1)
    assert (move.number, move.move, move.value) == (22, "f4", -1)
    assert move.best_value > 0


@pytest.mark.parametrize(("name", "player"), [("connect4", "threats"), ("hex", "builtin:sims=1")])
def test_the_command_reports_lost_games_that_really_were_lost(tmp_path, name, player):
    game, page = get_game(name), tmp_path / "audit.html"
    options = ["--game", name, "--minutes", 0.01, "--games", 120, "--html", page, "--json"]
    done = run_sparring("audit", player, *options)
    found = json.loads(done.stdout)
    assert (
        0 <= found["exploiter"]["low"] <= found["exploiter"]["score"] < found["exploiter"]["high"]
    )
    assert all(each.keys() >= {"games", "losses", "expected"} for each in found["opponents"])
    for each in found["opponents"]:
        assert each["wins"] + each["draws"] + each["losses"] == each["games"]
        assert each["score"] == pytest.approx((each["wins"] + each["draws"] / 2) / each["games"])
    (met,) = (each for each in found["opponents"] if each["opponent"] == "exploiter")
    assert met["games"] == found["exploiter"]["games"]
    for key in ("score", "expected_score"):
        assert met[key] + found["exploiter"][key] == pytest.approx(1)
    assert all(each in found["opponents"] for each in found["upsets"])
    assert found["lost_games"]
    for lost in found["lost_games"]:
        end = follow(game, game.split(lost["moves"])).states[-1:]
        assert game.over(end).all()
        assert game.margin(end)[0] * (1 - 2 * game.sides.index(lost["side"])) < 0
    assert page.read_text().count("<svg") == len(found["lost_games"])
    assert not re.search(r"""(src|href)=["'](?!#|data:)|<script""", page.read_text())


@pytest.mark.parametrize(
    ("name", "moves", "best", "played_cells", "best_cells"),
    [
        ("othello", "f5 d6 c3", "c5", {"c3"}, {"c5"}),
        ("chess", "f3 e5 g4 Qh4#", "Nc3", {"g2", "g4"}, {"b1", "c3"}),
        ("go", "E5 C3 A1", "G7", {"A1"}, {"G7"}),
        ("checkers", "11-15 23-19 9-14", "8-11", {"9", "14"}, {"8", "11"}),
    ],
)
def test_a_lost_games_board_marks_the_losing_move_and_a_better_one(
    name, moves, best, played_cells, best_cells
):
    game = get_game(name)
    move = LosingMove(3, moves.split()[2], -1, best, 0)
    shown = lost_picture(game, LostGame("greedy", game.sides[0], moves, 0, -1, move, False))
    assert (marked(shown, "played"), marked(shown, "best")) == (played_cells, best_cells)


def marked(shown, kind):
    return {end.name for m in shown.marks if m.kind == kind for end in (m.first, m.last)}


def test_a_backgammon_board_has_every_checker_and_an_arrow_for_each_die():
    game = get_game("backgammon")
    state = follow(game, ["31"]).states[-1:]
    shown = picture(game, state, follow(game, ["8/5 6/5"], state).moves)
    assert sorted((m.first.name, m.last.name) for m in shown.marks) == [("6", "5"), ("8", "5")]
    own = [int(each.name) for each in shown.diagram.squares if each.side == 1]
    assert sorted(own) == [6] * 5 + [8] * 3 + [13] * 5 + [24] * 2
    assert sum(each.side == -1 for each in shown.diagram.squares) == 15


def test_a_checkers_board_crowns_its_kings_and_marks_every_jump_of_a_capture():
    game = get_game("checkers")
    state = game.position("B:W14,23,K30:B9,K1")
    shown = picture(game, state, follow(game, ["9x27"], state).moves)
    assert marked(shown, "played") == {"9", "18", "27"}
    assert {each.name: each.side for each in shown.diagram.squares if each.piece} == {
        "1": 1,
        "30": -1,
    }


@pytest.mark.slow
def test_an_outside_engine_is_audited_and_its_name_stays_text(tmp_path, quick_league):
    (model := tmp_path / "<b>.onnx").write_bytes(read_model("veteran", OTHELLO))
    engine = f"gtp:{shlex.join(SPARRING)} engine '{model}:sims=1' --protocol gtp:timeout=60"
    found = sparring.audit(engine, minutes=0, games=40, html=tmp_path / "audit.html")
    assert found.rating.high > 600
    assert found.exploiter.games >= 2
    assert "&lt;b&gt;.onnx" in (tmp_path / "audit.html").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minutes": -1}, "minutes must be"),
        ({"minutes": float("nan")}, "minutes must be"),
        ({"games": 7}, "even number"),
        ({"html": ROOT / "README.md"}, "overwrite"),
    ],
)
def test_a_mistake_is_refused_before_any_game(options, message):
    with pytest.raises(sparring.UsageError, match=message):
        sparring.audit("greedy", on_progress=pytest.fail, **options)
