"""Against known answers, and against OpenSpiel's solvers."""

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import expected_game_score, exploitability, minimax

import sparring
from sparring.equilibrium.report import EXAMPLES

solve = sparring.find_equilibrium


def as_table(game, chances):
    """`chances(state)` gives each legal action's."""
    table = {str(player + 1): {} for player in range(game.num_players())}
    for state in policy.TabularPolicy(game).states:
        row = {state.action_to_string(a): float(p) for a, p in chances(state).items()}
        name = " ".join(state.information_state_string().split())
        table[str(state.current_player() + 1)][name] = row
    return table


def test_the_coin_toss_is_fair_if_heads_is_guessed_a_quarter_of_the_time():
    found = solve("coin-toss")
    assert (found.method, found.value) == ("cfr+", pytest.approx(0, abs=1e-4))
    assert found.strategy["2"]["play"]["heads"] == pytest.approx(1 / 4, abs=1e-3)


def test_in_half_street_kuhn_the_jack_bluffs_and_the_queen_calls_a_third_of_the_time():
    found = solve("half-street-kuhn")
    assert found.value == pytest.approx(1 / 18, abs=1e-4)
    assert found.strategy["1"]["J"]["bet"] == pytest.approx(1 / 3, abs=1e-3)
    assert found.strategy["2"]["Q"]["call"] == pytest.approx(1 / 3, abs=1e-3)


@pytest.mark.parametrize(
    ("game", "value"), [("kuhn_poker", -1 / 18), ("leduc_poker", -0.0856), ("matrix_rps", 0)]
)
def test_the_default_finds_the_known_value(game, value):
    found = solve(game)
    assert found.value == pytest.approx(value, abs=1e-4)
    assert found.exploitability < 0.001


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker"])
@pytest.mark.parametrize(
    ("method", "oracle"), [("cfr", pyspiel.CFRSolver), ("cfr+", pyspiel.CFRPlusSolver)]
)
def test_cfr_takes_the_same_steps_as_openspiels(name, method, oracle):
    game = pyspiel.load_game(name)
    theirs = oracle(game)
    for _ in range(12):
        theirs.evaluate_and_update_policy()
    expected = pyspiel.exploitability(game, theirs.average_policy())
    assert solve(name, method=method, iterations=12).exploitability == pytest.approx(expected)


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker", "kuhn_poker(players=3)"])
def test_any_strategy_has_the_value_and_best_responses_that_openspiel_finds(name):
    game, rng = pyspiel.load_game(name), np.random.default_rng(0)
    drawn = policy.TabularPolicy(game)
    weights = drawn.action_probability_array
    weights *= rng.exponential(size=weights.shape)
    weights /= weights.sum(axis=1, keepdims=True)
    table = as_table(game, drawn.action_probabilities)
    found = solve(name, strategy=table)
    values = expected_game_score.policy_value(game.new_initial_state(), [drawn] * 3)
    gains = exploitability.nash_conv(game, drawn, False, use_cpp_br=True).player_improvements
    assert found.values == pytest.approx(values)
    assert found.best_response_values == pytest.approx(values + gains)
    assert found.exploitability == pytest.approx(gains.mean())
    answered = solve(name, strategy=table | {"1": found.best_response["1"]})
    assert answered.value == pytest.approx(found.best_response_values[0])


@pytest.mark.parametrize(
    "name",
    ["pig(winscore=4,diceoutcomes=3,horizon=9)", "nim(pile_sizes=1;2;4)", "hex(board_size=2)"],
)
def test_backward_induction_agrees_with_openspiels_expectiminimax(name):
    start = pyspiel.load_game(name).new_initial_state()
    found = solve(name)
    assert found.method == "expectiminimax"
    assert found.value == pytest.approx(minimax.expectiminimax(start, 99, None, 0)[0])
    assert found.value != 0
    assert found.exploitability == pytest.approx(0, abs=1e-12)


def test_with_three_players_each_takes_what_is_best_for_itself(tmp_path):
    # On the left B picks (1, 5, 0), though A could have had 9. On the right a coin decides whether
    # C picks (4, 0, 3), or all get nothing: A expects 2.
    (tmp_path / "three.efg").write_text(
        """EFG 2 R "" { "A" "B" "C" }
        p "" 1 1 "start" { "left" "right" } 0
          p "" 2 1 "left" { "kind" "selfish" } 0
            t "" 1 "" { 9, 4, 0 }
            t "" 2 "" { 1, 5, 0 }
          c "" 1 "" { "heads" 0.5 "tails" 0.5 } 0
            p "" 3 1 "heads" { "little" "more" } 0
              t "" 3 "" { 0, 0, 2 }
              t "" 4 "" { 4, 0, 3 }
            t "" 0"""
    )
    found = solve(tmp_path / "three.efg")
    assert (found.method, found.values, found.exploitability) == ("maxn", (2, 0, 1.5), 0)
    assert found.strategy["2"]["left"] == {"kind": 0, "selfish": 1}


def test_cfr_runs_with_three_players_who_hide_cards_and_reports_the_true_exploitability():
    game = pyspiel.load_game("kuhn_poker(players=3)")
    theirs = pyspiel.CFRPlusSolver(game)
    for _ in range(30):
        theirs.evaluate_and_update_policy()
    found = solve("kuhn_poker(players=3)", iterations=30)
    assert (found.method, found.opposed) == ("cfr+", False)
    assert found.exploitability == pytest.approx(
        pyspiel.nash_conv(game, theirs.average_policy()) / 3
    )


def test_smooth_uct_ends_less_exploitable_than_plain_uct():
    smooth, plain = (
        solve("kuhn_poker", method=method, iterations=200_000).exploitability
        for method in ("smooth-uct", "uct")
    )
    assert smooth < plain / 2


@pytest.mark.parametrize("method", ["best-response", "cfr"])
def test_only_iterated_best_response_sets_off_the_alarms(tmp_path, method):
    found = solve("kuhn_poker", method=method, iterations=20, results=tmp_path / "results.csv")
    kinds = {alarm.kind for alarm in sparring.ladder(tmp_path / "results.csv").alarms}
    rows = [row.split(",") for row in (tmp_path / "results.csv").read_text().split()[1:]]
    steps = [int(wins) for a, b, wins, *_ in rows if int(a[1:]) == int(b[1:]) + 1]
    if method == "cfr":
        assert not kinds
        assert found.exploitability < 0.05
    else:
        assert kinds == {"cycle", "exploitable"}
        assert min(steps) > 500
        assert min(point.exploitability for point in found.curve) > 0.1


@pytest.mark.parametrize("path", EXAMPLES.values(), ids=EXAMPLES)
def test_openspiel_reads_the_examples_as_the_same_games(path):
    game = pyspiel.load_efg_game(path.read_text())
    expected = exploitability.exploitability(game, policy.UniformRandomPolicy(game))
    assert solve(path, strategy={}).exploitability == pytest.approx(expected)
