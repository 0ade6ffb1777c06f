import codecs
import json
import re
import sys

import pytest

import sparring
from sparring.equilibrium.report import EXAMPLES, open_game
from sparring.equilibrium.tree import Limit
from support import sparring as command
from support import sparring_json

solve = sparring.find_equilibrium
HEADER = 'EFG 2 R "" { "A" "B" }\n'
COIN = EXAMPLES["coin-toss"].read_text()


def solved(tmp_path, text, **options):
    (tmp_path / "game.efg").write_bytes(text if isinstance(text, bytes) else text.encode())
    return solve(tmp_path / "game.efg", **options)


def test_the_command_prints_the_value_a_table_and_a_curve(tmp_path):
    done = command("equilibrium", "Half_Street_Kuhn", "--plot", tmp_path / "curve.png")
    assert "+0.0556 for the first player" in done.stdout
    assert "J  check 66.7%, bet 33.3%" in done.stdout
    assert re.search(r"3,000 +\S+e-05 +#+\n", done.stdout)
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_its_json_can_be_given_back_to_be_measured(tmp_path):
    found = sparring_json("equilibrium", "kuhn_poker", "--method", "CFR", "--iterations", 7)
    (tmp_path / "found.json").write_bytes(codecs.BOM_UTF8 + json.dumps(found).encode())
    again = solve("kuhn_poker", strategy=tmp_path / "found.json")
    assert (again.value, again.exploitability) == pytest.approx(
        (found["value"], found["exploitability"])
    )
    assert [point["iterations"] for point in found["curve"]] == [1, 2, 3, 4, 5, 6, 7]


def test_half_a_strategy_is_said_to_be_so_and_has_its_worst_case(tmp_path):
    rows = {"J": {"bet": 1 / 3, "check": 2 / 3}, "q": {"check": 1}, "K": {"BET": 1}}
    (tmp_path / "mine.json").write_text(json.dumps({"1": rows}))
    done = command("equilibrium", "half-street-kuhn", "--strategy", tmp_path / "mine.json")
    assert "player 2 plays at random in 3 information sets" in done.stdout
    assert "Player 2 gets -0.2222, and would get -0.0556" in done.stdout


def test_a_file_reads_the_same_however_it_was_saved(tmp_path):
    untidy = COIN.replace("EFG", "efg").replace(' t "', ' T\t"').replace("\n", " \r\n\r\n")
    untidy = untidy.replace("{ ", "{").replace("1/2", ".5").replace(", ", " ")
    found = solved(tmp_path, codecs.BOM_UTF8 + untidy.encode(), iterations=9)
    assert found == solve("coin-toss", iterations=9)


def test_payoffs_add_up_along_the_way_and_descriptions_need_not_be_repeated(tmp_path):
    text = """c "" 1 "" { "x" 0.33 "y" 0.33 "z" 0.33 } 1 "fee" { 10 -10 }
        p "" 1 1 "say \\"when\\"" { "a" "b" } 0  t "" 2 "" { 1 -1 }  t "" 3 "" { 4 -4 }
        p "" 1 1 0  t "" 2  t "" 0
        t "" 1"""
    found = solved(tmp_path, HEADER + text)
    assert found.value == pytest.approx(10 + (4 + 0 + 10) / 3, abs=1e-4)
    assert list(found.strategy["1"]) == ['say "when"']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: a Gambit file starts with EFG 2 R"),
        (COIN.replace("1/2 }", "1/3 }"), "line 4: chances must be 0 or more and add up to 1"),
        (COIN.replace("1/2 }", "1/0 }"), "line 4: expected a number"),
        (COIN.replace("0.5, -0.5", "nan, 0"), "line 6: expected a number"),
        (COIN.replace("0.5, -0.5", "0,5 -0,5"), "line 6: expected 2 payoffs, but found 4"),
        (COIN.replace('"" 1 2', '"" 3 2'), "line 10: there is no player 3"),
        (COIN.replace('"tails" } 0', '"edge" } 0', 1), "line 12: player 2's information set 1 had"),
        (COIN.replace('"sell"', "“sell”"), "line 5: expected a name in straight quotes"),
        (COIN.rsplit("t ", 1)[0], "it ends before the tree is complete"),
        (COIN + 't "" 0', "line 15: the tree is complete, but 't' follows"),
        (COIN.replace('"" 2 1 "play"', '"" 1 3 "play"'), "line 12: it has imperfect recall"),
        (HEADER + 'c "" 1 "" { "x" 1 } 0\n' * 2000, "it can last over 1,000 moves"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(sparring.UsageError, match=re.escape(message)):
        solved(tmp_path, text)


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("chess", {}, "chess: it is too large: it has far over 1,000,000 nodes"),
        ("liars_dice_ir(dice_sides=4)", {}, "it has imperfect recall"),
        ("openspiel:oh_hell", {}, "openspiel:oh_hell: it is too large: it has far over"),
        ("liars_dice", {"normal_form": True}, "over 20,000 nodes, the limit for a normal form"),
        ("leduc_poker", {"normal_form": True}, "its normal form is too large: it has 10^"),
        ("kuhn_poker(player=3)", {}, "Unknown parameter 'player'"),
        ("kuhn_pocker", {}, "did you mean kuhn_poker?"),
        ("missing.efg", {}, "cannot read missing.efg"),
        ("kuhn_poker", {"method": "maxn"}, "which hides information; use cfr+"),
        ("pig(players=3,winscore=2,horizon=4)", {"method": "expectiminimax"}, "players; use maxn"),
        ("coin-toss", {"method": "cfr-"}, "no method named 'cfr-'"),
        ("coin-toss", {"iterations": 0}, "iterations must be from 1"),
        ("coin-toss", {"results": __file__}, "exists; choose another"),
        ("coin-toss", {"plot": "curve.svg"}, "must end in .png"),
        ("coin-toss", {"strategy": {"1": {"head": {}}}}, "set, 'head'; did you mean heads?"),
        ("coin-toss", {"strategy": {"1": {"heads": {"sell": 0.5}}}}, "that add up to 1"),
        ("coin-toss", {"strategy": [1]}, "a strategy looks like"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(game, options, message, capfd):
    with pytest.raises(sparring.UsageError, match=re.escape(message)):
        solve(game, **options)
    assert not capfd.readouterr().err


@pytest.mark.parametrize("game", ["kuhn_poker", "openspiel:kuhn_poker"])
def test_a_game_just_over_the_limit_is_refused_as_it_is_read(game):
    assert len(open_game(game, Limit(58))[1].parent) == 58
    with pytest.raises(sparring.UsageError, match="has over 57 nodes"):
        open_game(game, Limit(57))


def test_only_games_by_name_need_openspiel(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    assert solve("coin-toss", iterations=1).nodes == 11
    with pytest.raises(sparring.UsageError, match="need OpenSpiel: pip install open_spiel"):
        solve("kuhn_poker")
