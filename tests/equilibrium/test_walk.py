"""A Game's tree: a user's own, and OpenSpiel's against OpenSpiel's own account of it."""

import pytest

import sparring

solve = sparring.find_equilibrium
PENNIES = '''
class Pennies:
    """The first player wins 2 if both show heads, and 1 if both show tails. Or else it loses 1."""
    name, actions, hidden, max_return = "pennies", 2, True, 2
    def start(self): return ()
    def mover(self, s): return len(s) % 2
    def legal(self, s): return [] if len(s) == 2 else [1, 0] if s == (1,) else [0, 1]
    def after(self, s, a): return (*s, a)
    def returns(self, s): return {(0, 0): 2, (1, 1): 1}.get(s, -1)
    def observe(self, s, player): return [player == 0, player == 1]
    def action_name(self, s, a): return ("heads", "tails")[a]
'''


class Glimpse:
    """One player sees a coin and waits. Then, with the coin out of sight, it names the side."""

    name, actions, players, hidden = "glimpse", 2, 1, True

    def start(self):
        return ()

    def mover(self, s):
        return 0 if s else "chance"

    def chances(self, s):
        return [(1, 0.7), (0, 0.3)]

    def legal(self, s):
        return [[], [0], [0, 1], []][len(s)]

    def after(self, s, a):
        return (*s, a)

    def returns(self, s):
        return [s[0] == s[2]]

    def observe(self, s, player):
        return [s == (0,), s == (1,)]

    def text(self, s, player):
        return f"coin {s[0]}" if len(s) == 1 else "dark"


def test_a_file_is_solved_and_its_strategy_can_be_given_back(tmp_path):
    (path := tmp_path / "pennies.py").write_text(PENNIES)
    found = solve(path, iterations=300)
    assert found.value == pytest.approx(1 / 5, abs=1e-3)
    assert found.strategy["2"] == {"[1]": pytest.approx({"heads": 0.4, "tails": 0.6}, abs=0.01)}
    given = solve(str(path), strategy={"1": {"[0]": {"heads": 1}}})
    assert (given.value, given.best_response_values[1]) == (0.5, 1)


def test_a_player_recalls_what_it_saw_and_sets_that_look_alike_are_named_by_that():
    found = solve(Glimpse)
    assert found.value == pytest.approx(1)
    assert found.strategy["1"]["coin 1 0 > dark"] == {"0": 0, "1": 1}
    always = {f"coin {side} 0 > dark": {"1": 1} for side in (0, 1)}
    assert solve(Glimpse, strategy={"1": always}).value == pytest.approx(0.7)


@pytest.mark.parametrize(
    "name",
    [
        "kuhn_poker(players=3)",
        "dark_hex(board_size=2)",  # whose information state says more than its tensor
        "first_sealed_auction(max_value=4)",
        "goofspiel(num_cards=3,imp_info=True)",
        "pig(winscore=3,diceoutcomes=2,horizon=6)",
    ],
)
def test_an_openspiel_game_has_the_same_tree_as_a_game_and_by_its_bare_name(name):
    def facts(found):
        sets = [len(table) for table in found.strategy.values()]
        return [found.nodes, *sets, *found.values, found.exploitability]

    bare, walked = (solve(each, strategy={}) for each in (name, f"openspiel:{name}"))
    assert facts(walked) == pytest.approx(facts(bare))


def test_where_nothing_is_hidden_a_set_is_named_by_the_moves_and_rolls_before_it():
    found = solve("openspiel:pig(winscore=3,diceoutcomes=2,horizon=6)")
    assert found.method == "expectiminimax"
    assert {"start", "roll Roll_2", "roll Roll_2 roll Roll_2"} <= found.strategy["1"].keys()
