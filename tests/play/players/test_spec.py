import pytest

import sparring
from sparring.errors import UsageError
from sparring.play.players.spec import open_player, pinned
from sparring.run.best import find_checkpoint
from sparring.run.verdict import Verdict, write_verdict
from support import OTHELLO, flip_byte, make_run


@pytest.mark.parametrize("name", ["demo", "with space", "me@work:2"])
def test_runs_checkpoints_and_files_are_players(tmp_path, name):
    run = make_run(tmp_path / name, checkpoints=2).storage.root
    assert open_player(str(run), None).search.simulations == 400
    for spec in (f"{run}@1", f"{run}@latest", f"{run}/checkpoints/000002/model.onnx"):
        assert open_player(f"{spec}:SIMS=7", OTHELLO).search.simulations == 7


@pytest.mark.parametrize(
    ("game", "offered"),
    [("othello", "book, solve, blunders"), ("checkers", "tables, book, blunders")],
)
def test_only_the_options_that_a_game_has_are_offered(game, offered):
    with pytest.raises(UsageError, match=f"choose from: {offered}$"):
        sparring.load_player("random:xyz=1", sparring.load_game(game))


def test_a_damaged_checkpoint_is_passed_over_unless_it_is_asked_for(tmp_path, caplog):
    run = make_run(tmp_path, checkpoints=2)
    flip_byte(tmp_path / "checkpoints/000002/model.onnx")
    assert find_checkpoint(run, "best") == find_checkpoint(run, "latest") == 1
    assert "damaged checkpoint 2" in caplog.text
    with pytest.raises(UsageError, match="checksum"):
        open_player(f"{tmp_path}@2", None)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gredy", "did you mean greedy"),
        ("", "no bot, run or model file"),
        ("alphabeta:4", "key=value"),
        ("alphabeta:deph=4", "did you mean depth"),
        ("alphabeta:depth=99", "depth must be a whole number from 1 to"),
        ("alphabeta:depth=1,depth=2", "each option once"),
        ("greedy:depth=2", "unknown option"),
        ("RUN@9", "no checkpoint '9'; choose from 1 to 1"),
        ("RUN:sims=0", "sims must be"),
        ("RUN/checkpoints", "is not a run"),
        ("RUN/run.json", "not a readable ONNX file"),
        ("~nobody-at-all/x", "no bot, run or model file"),
        pytest.param("x" * 300, "too long", id="long"),
        ("gtp:", "needs a command"),
        ("gtp:no-such-engine", "no program named no-such-engine"),
    ],
)
def test_a_bad_spec_is_explained(tmp_path, spec, message):
    make_run(tmp_path)
    with pytest.raises(UsageError, match=message):
        open_player(spec.replace("RUN", str(tmp_path)), OTHELLO)


def test_a_runs_name_follows_the_verdict_and_can_be_pinned(tmp_path):
    run = make_run(tmp_path, checkpoints=3)
    write_verdict(run.storage, Verdict((2, 3, 1), {1: 100, 2: 900, 3: 500}))
    assert pinned(f"{tmp_path}:sims=8") == f"{tmp_path}@2:sims=8"
    assert [pinned(name) for name in ("veteran", "club:depth=1")] == ["veteran", "club:depth=1"]
    write_verdict(run.storage, Verdict((1,), {1: 100}))
    assert find_checkpoint(run, "best") == 3


def test_a_player_on_the_clock_stops_at_its_time_or_its_simulations():
    assert sparring.match("builtin:seconds=0.001", "random", games=4).score > 0.5
    states = OTHELLO.start(1)
    capped = open_player("builtin:seconds=3600,sims=50,leaves=1", OTHELLO).choose(states, [()], 0)
    assert capped == open_player("builtin:sims=50", OTHELLO).choose(states, [()], 0)


def test_blunders_and_variety_make_moves_differ():
    def choices(spec):
        states = OTHELLO.play(OTHELLO.start(400), [37] * 400)
        return open_player(spec, OTHELLO).choose(states, [(37,)] * 400, 0)

    (best,) = set(choices("builtin:sims=50"))
    assert (choices("builtin:sims=50,blunders=0.3") != best).mean() == pytest.approx(0.2, abs=0.06)
    assert len(set(choices("veteran:sims=400,vary=2"))) > 1 == len(set(choices("veteran:vary=1")))
