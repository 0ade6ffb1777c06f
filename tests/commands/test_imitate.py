import functools
import json

import numpy as np
import pytest

import sparring
from sparring.errors import UsageError
from sparring.evaluator.arena import Arena, seat_pairs
from sparring.evaluator.openings import Opening
from sparring.games import get_game
from sparring.games.records.played import Heading, write_record
from sparring.learner import bands
from sparring.learner.prediction import Predictions
from sparring.models.inference.model import Model
from sparring.play.players.spec import open_player, read_model
from sparring.replay.people_reader import PROGRAMS, SOMEONE_ELSES, PeopleReader
from sparring.signals import Stopped
from support import ROOT, make_run
from support import sparring as command

SMALL = {"seed": 1, "learner.batch_size": 128, "learner.warmup_steps": 5}


@pytest.fixture(autouse=True)
def few_checks(monkeypatch):
    monkeypatch.setattr("sparring.learner.imitation.CHECKED_POSITIONS", 500)
    monkeypatch.setattr("sparring.learner.imitation.ROWS_AT_ONCE", 1000)
    monkeypatch.setattr("sparring.learner.imitation.PATIENCE", 1)


@functools.cache
def games(first, second, count, names=("Ann Lee", "Bo"), game="othello", seed=0):
    """The records of two bots' games, as those of two people."""
    rules, rng = get_game(game), np.random.default_rng(seed)
    arena = Arena([open_player(spec, rules) for spec in (first, second)])
    seatings = seat_pairs(rules, (0, 1), [Opening(())] * (count // 2), rng)
    return [
        write_record(rules, played, Heading(names[:: 1 - 2 * (number % 2)]))
        for number, played in arena.play(seatings, rng)
    ]


def saved(path, *records):
    path.write_text("".join(text for each in records for text in each))
    return path


@pytest.fixture
def untrained(tmp_path):
    return make_run(tmp_path / "run").location


@pytest.mark.slow
def test_it_learns_one_persons_habits_and_not_the_opponents(tmp_path, untrained):
    others = games("random", "random", 4, ("Bo", "Cy"))
    file = saved(tmp_path / "club.ggf", games("positional", "random", 100), others)
    made = sparring.imitate(
        file, tmp_path / "ann.onnx", name="LEE ann", start=untrained, overrides=SMALL
    )
    assert (made.games, made.held_out_games) == (80, 10)
    assert made.move_match > 0.45 > 0.3 > made.move_match_before
    assert list(made.move_match_by_phase) == ["opening", "middlegame", "endgame"]
    assert [(each.reason, each.records) for each in made.skipped] == [(SOMEONE_ELSES, 4)]
    assert sparring.match(made.path, "random", games=200).low > 0


@pytest.mark.slow
def test_skill_is_learnt_from_results_and_the_levels_rise(tmp_path, untrained, monkeypatch):
    monkeypatch.setattr(bands, "GAMES_FOR_A_BAND", 60)
    file = saved(tmp_path / "games.ggf", games("corners", "greedy", 160))
    made = sparring.imitate(file, tmp_path / "both.onnx", start=untrained, overrides=SMALL)
    *extrapolated, weak, strong = made.levels
    assert [each.elo for each in extrapolated] == [None] * len(bands.EXTENSIONS)
    assert weak.elo < -100 < 100 < strong.elo
    assert (np.argmin(weak.losses), np.argmin(strong.losses)) == (0, 1)
    assert sparring.match(made.path, f"{made.path}:level=1", games=200).low > 0


@pytest.mark.slow
def test_a_few_games_start_from_the_shipped_model_and_skips_are_explained(tmp_path):
    own, tested = games("human", "human", 20), games("human", "human", 6, seed=1)
    program = games("club", "club", 2, ("Deep (smith)", "Bo"))
    illegal = "(;GM[Othello]B[f5]W[a1];)\n"
    (tmp_path / "mine").mkdir()
    saved(tmp_path / "mine" / "games.ggf", own, program, tested[:1], [illegal])
    options = ["--test", saved(tmp_path / "test.ggf", tested), "--minutes", 0.01, "--json"]
    done = command("imitate", tmp_path / "mine", "--out", tmp_path / "me.onnx", *options)
    made = json.loads(done.stdout)
    assert (made["started_from"], made["games"], made["held_out_games"]) == ("human", 18, 6)
    assert made["move_match"] > 0.4
    skipped = {each["reason"]: each for each in made["skipped"]}
    assert [each["records"] for each in skipped.values()] == [2, 1, 1]
    assert "game 21" in skipped[PROGRAMS]["example"]
    assert "a1" in skipped["it cannot be played"]["example"]


@pytest.mark.parametrize("game", ["connect4", str(ROOT / "examples" / "ur.py")])
def test_other_games_are_imitated_too(tmp_path, game):
    file = tmp_path / "games.txt"
    sparring.match("greedy", "random", game=game, games=12, save=file)
    made = sparring.imitate(file, tmp_path / "out.onnx", game=game, minutes=0.01, overrides=SMALL)
    assert made.games == 8
    assert Model((tmp_path / "out.onnx").read_bytes(), game=sparring.games.chosen_game(game)).levels
    assert sparring.match(made.path, "random", game=game, games=2).games == 2


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (4, {}, "needs 10 different games, and there are 4"),
        (0, {}, "no games of othello .* name it with --game"),
        (20, {"name": "Ann"}, "did you mean 'Ann Lee'"),
        (20, {"minutes": 0}, "minutes"),
        (20, {"start": "greedy"}, "--from takes"),
        (20, {"overrides": {"search.simulations": 8}}, "no effect"),
        (20, {"overrides": {"network.width": 32}}, "wider or deeper"),
        (20, {"test": "missing.pgn"}, "missing.pgn"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, count, options, message):
    file = saved(tmp_path / "games.ggf", games("random", "random", 20)[:count])
    with pytest.raises(UsageError, match=message):
        sparring.imitate(file, tmp_path / "out.onnx", **options)
    assert not (tmp_path / "out.onnx").exists()


def test_ctrl_c_writes_the_best_so_far(tmp_path, untrained):
    def stop(news):
        if "passes" in news:
            raise KeyboardInterrupt

    file, out = saved(tmp_path / "club.ggf", games("positional", "random", 100)), tmp_path / "ann"
    with pytest.raises(Stopped, match=f"wrote {out}, the best of"):
        sparring.imitate(
            file, out, name="Ann Lee", start=untrained, overrides=SMALL, on_progress=stop
        )
    played = PeopleReader(get_game("othello"), "Ann Lee", print).read([file])
    models = [Model(out.read_bytes()).at_level(), Model(read_model(untrained, get_game("othello")))]
    after, before = Predictions.of(models, played).loss.mean(axis=1)
    assert after < before


def test_a_file_is_not_written_over(tmp_path):
    file = saved(tmp_path / "games.ggf", games("random", "random", 20))
    with pytest.raises(UsageError, match="exists"):
        sparring.imitate(file, file)
