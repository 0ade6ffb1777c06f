"""No command ignores a player's option: it obeys, or it refuses."""

import io
from pathlib import Path

import numpy as np
import pytest

import sparring
from sparring.config.loading import override
from sparring.errors import UsageError
from sparring.evaluator.evaluator import gather_league
from sparring.games import get_game
from sparring.games.records import read_records
from sparring.models.inference.model import Model
from sparring.play.analysis import SearchListener
from sparring.play.browser.host import Host
from sparring.play.clocks import Clock
from sparring.play.players.spec import open_player
from sparring.play.protocols import serve
from sparring.run.folder import RunFolder
from support import ROOT, random_game, small_config

STORED = ROOT / "tests/released/0.2.0"
LINEAR, MOGO, CHESS = (STORED / f"{name}.onnx" for name in ("linear", "mogo", "chess"))
SMALL_GO = "go(size=5,komi=0.5)"
LATE = "".join(random_game(0)[0][:43])  # 17 squares are empty
LINES = {
    "othello": "f5d6c3",
    "connect4": "445566",
    "chess": "e4 e5 Qh5",
    "checkers": "11-15 23-19",
    SMALL_GO: "B2 C3",
    "backgammon": "31: 8/5 6/5 42: 8/4 6/4",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def analyze(spec, game):
    Path("game.txt").write_text(LINES[game])
    return sparring.analyze("game.txt", player=spec, game=game)


def evaluate(spec, game, line=None):
    player = sparring.load_player(spec, game)
    state = player.game.position(line or LINES[game])
    return player.evaluate(state.play(state.moves()[0]) if state.mover == "chance" else state)


def evaluate_late(spec, game):
    return evaluate(spec, game, LATE)


def match(spec, game, **options):
    sparring.match(spec, "random", game=game, games=2, save="games", **options)
    return moves_in("games", game)


def match_on_a_clock(spec, game):
    return match(spec, game, clock="9000")


def tournament(spec, game):
    sparring.tournament(spec, "random", game=game, games=2, save="games", jobs=1)
    Path("games.journal").unlink()
    return moves_in("games", game)


def moves_in(name, game):
    moves = [record.moves for record in read_records(get_game(game), Path(name))]
    Path(name).unlink()
    return moves


def engine(spec, game):
    """The set of its first moves."""
    ask = b"go wtime 9000000\n" if game == "chess" else b"reg_genmove b\n"
    replies = io.BytesIO()
    serve(open_player(spec, get_game(game)), "", None, io.BytesIO(12 * ask), replies)
    return {line for line in replies.getvalue().splitlines() if not line.startswith(b"info")}


def play(spec, game):
    host = Host(spec, game)
    return {host.move([], host.catalog()["opponents"][0]["id"], 0) for _ in range(12)}


def book(spec, game):
    sparring.book(spec, "book.json", positions=2, game=game)
    text = Path("book.json").read_text()
    Path("book.json").unlink()
    return text


def export(spec, game):
    sparring.export(spec, "out.onnx", game=game)


def distill(spec, game):
    sparring.distill(spec, "out.onnx", game=game)


def imitate(spec, game):
    sparring.imitate(STORED / "tournament.ggf", "out.onnx", start=spec)


def audit(spec, game):
    sparring.audit(spec, game=game)


def league(spec, game):
    gather_league(override(small_config(), {"evaluator.league": [spec], "evaluator.workers": 1}))


# For a command that puts a value on moves: a player, and two sets of options that must differ.
JUDGING = [
    ("othello", "builtin", "sims=2", "sims=20"),
    ("othello", "builtin", "sims=20", "sims=20,int8=0"),
    ("othello", "builtin", "sims=40,leaves=1", "sims=40,leaves=16"),
    ("othello", "human", "sims=4,level=1", "sims=4,level=7"),
    ("connect4", LINEAR, "depth=1", "depth=3"),
    ("chess", "builtin", "depth=1", "depth=3"),
    ("chess", "builtin", "depth=2,seconds=999", "depth=3,seconds=999"),
    ("chess", "builtin", "sims=1", "sims=8"),
    ("checkers", "builtin", "depth=1", "depth=4"),
    ("backgammon", "builtin", "depth=1", "depth=2"),
    (SMALL_GO, MOGO, "sims=1", "sims=3"),
]
PLAYING = [
    ("hex", "builtin", "sims=1", "sims=100"),
    ("connect4", "builtin", "sims=1", "sims=1,blunders=0.9"),
    ("connect4", LINEAR, "depth=1", "depth=4"),
    ("connect4", "alphabeta", "depth=1", "depth=4"),
    ("othello", "greedy", "solve=0", "solve=10"),
    ("othello", "human", "level=1", "level=7"),
]
OBEYED = [
    *((command, *case) for command in (analyze, evaluate) for case in JUDGING),
    *((command, *case) for command in (match, match_on_a_clock, tournament) for case in PLAYING),
    (play, "connect4", "builtin", "sims=9", "sims=9,blunders=1"),
    (evaluate_late, "othello", "builtin", "sims=2", "sims=2,solve=17"),
    (engine, "othello", "builtin", "sims=1", "sims=1,book=builtin"),
    (engine, "chess", CHESS, "sims=16", "sims=16,vary=2"),
    (engine, "chess", "builtin", "depth=1", "depth=1,blunders=1"),
    (book, "connect4", "builtin", "sims=16", "sims=64"),
]
CHOOSING = ("blunders=0.1", "book=builtin", "vary=2")
EVERY_COMMAND = analyze, evaluate, match, match_on_a_clock, tournament, engine, play, audit, league
REFUSED = [
    *((command, f"builtin:{option}") for command in (analyze, book) for option in CHOOSING),
    (book, "builtin:solve=10"),
    *((command, "builtin:sims=9") for command in (export, distill, imitate)),
    *((command, "builtin:depth=3") for command in (*EVERY_COMMAND, book)),
    (distill, "greedy:sims=3"),
    *(
        (match, spec)
        for spec in (
            "builtin:level=2",
            "human:sims=4,depth=2",
            "builtin:sims=9000,memory=1",
            "human:vary=2",
            "greedy:depth=2",
            "uct:seconds=1",
            "gtp:true:blunders=0.1",
            "nboard:true:seconds=1",
        )
    ),
]


def marked(cases):
    slow = evaluate, evaluate_late, match_on_a_clock, tournament, engine, distill, imitate
    return [pytest.param(*each, marks=[pytest.mark.slow] * (each[0] in slow)) for each in cases]


def named(value):
    return getattr(value, "__name__", None) or Path(str(value)).name


@pytest.mark.parametrize(("command", "game", "player", "one", "other"), marked(OBEYED), ids=named)
def test_an_option_changes_the_result(command, game, player, one, other):
    assert command(f"{player}:{one}", game) != command(f"{player}:{other}", game)


@pytest.mark.parametrize(("command", "spec"), marked(REFUSED), ids=named)
def test_an_option_that_would_be_ignored_is_refused(command, spec):
    with pytest.raises(UsageError, match=r"^player .*: |alone|^--from takes"):
        command(spec, "othello")


def test_a_network_that_the_kernel_cannot_run_refuses_it():
    with pytest.raises(UsageError, match="integer kernel"):
        open_player(f"{CHESS}:int8=1", None)


def test_a_linear_models_value_at_a_depth_is_that_of_minimax():
    model = Model(LINEAR.read_bytes())
    game, rng = model.game, np.random.default_rng(0)
    model.linear.weights[:] = rng.normal(0, 0.05, model.linear.weights.shape)

    def minimax(state, depth):
        if game.over(state)[0]:
            return game.result(state)[0]
        if not depth:
            return model.linear.native.searched(state, 0)[0]
        values = [minimax(game.play(state, [a]), depth - 1) for a in game.options(state)[1]]
        return (min if game.mover(state)[0] else max)(values)

    states = game.random_positions(12, rng)
    expected = [minimax(state, 3) for state in states[:, None]]
    assert model.linear.native.searched(states, 3) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("player", "limit"), [("builtin", "depth=3"), (CHESS, "sims=4")])
def test_seconds_cut_a_review_short_or_let_it_reach_its_other_limit(player, limit, monkeypatch):
    whole, ticks = analyze(f"{player}:{limit}", "chess"), iter(range(10**6))
    monkeypatch.setattr("sparring.play.players.judge.perf_counter", lambda: next(ticks))
    assert analyze(f"{player}:{limit},seconds=3600", "chess") == whole
    assert analyze(f"{player}:{limit},seconds=2", "chess") != whole


def test_a_uci_programs_longer_time_does_not_replace_the_players_own():
    replies = io.BytesIO()
    for spec in ("builtin:seconds=0.001", f"{CHESS}:seconds=0.001"):
        serve(
            open_player(spec, get_game("chess")),
            "",
            None,
            io.BytesIO(b"go movetime 9999999"),
            replies,
        )
    assert replies.getvalue().count(b"bestmove") == 2


def test_the_stand_in_for_a_run_with_no_checkpoint_takes_its_options(tmp_path):
    with (run := RunFolder(tmp_path / "run")).storage.locked():
        run.write_config(small_config())
    assert Host("run:sims=3", None).catalog()["opponents"][0]["id"] == "builtin:sims=3"


def test_a_linear_model_of_stones_deepens_on_a_clock_and_varies_its_opening():
    depths, player = [], open_player(f"{LINEAR}:depth=7", None)
    player.conditions.clock = Clock(9000)
    player.conditions.listener = SearchListener(lambda info: depths.append(info.depth) or True)
    player.choose(start := player.game.start(1), [()], 0)
    assert set(depths) - {0} == set(range(1, 8))
    varied = open_player(f"{LINEAR}:vary=1", None)
    assert len({varied.choose(start, [()], seed)[0] for seed in range(20)}) > 1
