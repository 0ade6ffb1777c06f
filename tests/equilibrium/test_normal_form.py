import numpy as np
import pytest

import sparring
from support import sparring as command


def form_of(game):
    return sparring.find_equilibrium(game, normal_form=True, strategy={}).normal_form


def matrix_file(path, rows):
    """A zero-sum game in which both choose at once."""

    def actions(count):
        return " ".join(f'"{name}"' for name in "abcde"[:count])

    lines = ['EFG 2 R "" { "A" "B" }', f'p "" 1 1 "row" {{ {actions(len(rows))} }} 0']
    for row in rows:
        lines.append(f'p "" 2 1 "column" {{ {actions(len(row))} }} 0')
        lines += [f't "" 1 "" {{ {each} {-each} }}' for each in row]
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize(
    ("last", "how", "by"),
    [
        ([3, -1], "strictly", {1: 1}),
        ([4, -1], "weakly", {1: 1}),
        ([1, 1], "strictly", {1: 0.5, 2: 0.5}),
        ([3, 0], "strictly", {1: 0.875, 2: 0.125}),  # and only weakly by a single one
        ([2, 2], None, {}),  # as good as the mixture, and no worse
        ([4, 0], None, {}),
    ],
)
def test_dominance_is_found_by_one_strategy_or_by_a_mixture(tmp_path, last, how, by):
    rows = [[4, 0], [0, 4], last]
    if last == [4, -1]:
        rows[1] = [0, 0]  # with which no mixture does better
    form = form_of(matrix_file(tmp_path / "game.efg", rows))
    assert np.array(form.payoffs)[..., 0].tolist() == rows
    assert (form.strategies["1"][2].dominated, form.strategies["1"][2].by) == (
        how,
        pytest.approx(by),
    )


def test_a_mixture_can_dominate_weakly(tmp_path):
    form = form_of(matrix_file(tmp_path / "game.efg", [[4, 0, 1], [0, 4, 1], [1, 2, 1]]))
    assert [each.dominated for each in form.strategies["1"]] == [None, None, "weakly"]


def test_kuhn_poker_has_the_strategies_that_kuhn_counted_and_the_kings_fold_is_dominated():
    form = form_of("openspiel:kuhn_poker")
    assert np.shape(form.payoffs) == (27, 64, 2)
    folding = [each for each in form.strategies["2"] if each.actions["2b"] == "Pass"]
    assert len(folding) == 32
    assert all(each.dominated for each in folding)
    sound = {"0p": "Bet", "0b": "Pass", "1p": "Pass", "1b": "Bet", "2p": "Bet", "2b": "Bet"}
    assert [each.dominated for each in form.strategies["2"] if each.actions == sound] == [None]


def test_the_command_shows_the_strategies_and_the_table():
    said = command("equilibrium", "coin-toss", "--normal-form", "--iterations", 1).stdout
    lines = [" ".join(line.split()) for line in said.splitlines()]
    assert "Player 1's pure strategies, with 0 of 4 dominated:" in lines
    assert "4 0, 0 0, 0" in lines
