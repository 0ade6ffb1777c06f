"""`check` names each mistake that authors make, with the moves that show it."""

import inspect
import random
import sys

import numpy as np
import pytest

import sparring
from games.own import Bet, Hops, Noughts, Race, Shuffle, variant
from sparring.games.registry import unchecked_game
from support import sparring as run

RACE = "import numpy as np\n\n\n" + inspect.getsource(Race)


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr("sparring.games.plugin.conformance.THOROUGH_PLIES", 1000)
    monkeypatch.setattr("sparring.games.plugin.description.DEFAULT_MAX_LENGTH", 500)


def in_place(self, state, action):
    state[:] = Race.after(self, state, action)
    return state


MISTAKES = {
    "changed in place": variant(Race, start=lambda _: [0, 0], after=in_place),
    "gave None": variant(Race, after=lambda *_: None),
    "draw random numbers": variant(
        Race, after=lambda _, s, a: (s[0] + random.randint(1, 3), 1 - s[1])
    ),
    "gave 3, which is out of range": variant(
        Race, legal=lambda self, s: [3] if s[0] > 9 else [0, 1]
    ),
    "gave 1 twice": variant(Race, legal=lambda self, s: [1, 0, 1] if s[0] > 9 else [0, 1]),
    "whole numbers": variant(Race, legal=lambda self, s: ["a1"] if s[0] > 9 else [0, 1]),
    "never ends": Shuffle,
    "gives different states": variant(Race, start=lambda _: (random.randrange(9), 0)),
    "has no chances": variant(Race, mover=lambda _, s: "chance" if s[0] > 9 else s[1]),
    "add up to 0.9,": variant(Bet, chances=lambda *_: {0: 0.5, 9: 0.4}),
    "a probability of -0.5": variant(Bet, chances=lambda *_: {0: 1.5, 9: -0.5}),
    "the shape must never change": variant(Race, observe=lambda _, s: np.ones(1 + (s[0] > 9))),
    "gave NaN": variant(Race, observe=lambda _, s: [s[0] if s[0] < 9 else np.nan]),
    "hides whose turn": variant(Race, returns=lambda *_: 1),
    "false symmetry": variant(Noughts, symmetries=lambda _: [([1, 0, *range(2, 9)],) * 2]),
    "raise max_return": variant(Bet, max_return=1),
    "must be 0, 1 or": variant(Race, mover=lambda _, s: 1 + s[1]),
    "does not win": variant(Race, winning_move=lambda *_: 0),
    "one number was expected": variant(Race, returns=lambda *_: [1, None]),
    "SystemExit: 3": variant(Race, text=lambda *_: sys.exit(3)),
    "equally long": variant(Race, board=lambda _, s: [[1], [1] * s[0]]),
}


@pytest.mark.parametrize("words", MISTAKES)
def test_a_mistake_is_named_and_no_command_takes_the_game(words):
    result = sparring.check(MISTAKES[words])
    [mistake] = result.mistakes
    assert not result.ok
    assert words in mistake.message
    assert " ".join(mistake.moves[:60]) in mistake.message
    assert mistake.moves or "at the start" in mistake.message
    with pytest.raises(sparring.GameError, match=words):
        sparring.load_game(MISTAKES[words])


def test_the_moves_lead_to_the_mistake():
    [mistake] = sparring.check(MISTAKES["gave 3, which is out of range"]).mistakes
    totals = np.cumsum([int(move) + 1 for move in mistake.moves])
    assert totals[-2] <= 9 < totals[-1]


class Sowing(Race):
    """Each side has actions of its own, and sees the position from its side."""

    actions = 6

    def legal(self, state):
        return [action + 3 * state[1] for action in super().legal(state)]

    def after(self, state, action):
        return super().after(state, action % 3)


class Lanes(Race):
    """Each side moves its own piece, and the observation is the same for both."""

    def start(self):
        return (0, 0, 0)

    def legal(self, state):
        return [] if max(state) > 6 else [0, 1, 2]

    def after(self, state, action):
        return (
            state[0] + (action + 1) * (1 - state[1]),
            1 - state[1],
            state[2] + (action + 1) * state[1],
        )

    def observe(self, state):
        return state[::2]


def test_a_turn_is_hidden_only_if_it_matters():
    assert sparring.check(Sowing).ok
    assert "hides whose turn" in sparring.check(Lanes).mistakes[0].message
    assert sparring.check(variant(Lanes, observe=lambda _, state: state)).ok


@pytest.mark.parametrize(
    ("game", "position", "counts"),
    [
        (Noughts, None, (9, 72, 504, 3024, 15120, 54720)),
        (Noughts, "0 3 1 4", (5, 16)),
        (Hops, None, (4, 16)),
        (Bet, None, (3, 5, 10, 0)),
        ("othello", None, (4, 12, 56, 244)),
        ("othello", "f5", (3, 14)),
        ("othello", "-" * 27 + "OX------XO" + "-" * 27 + " X", (4, 12)),
    ],
)
def test_perft_counts_whole_turns(game, position, counts):
    result = sparring.check(game, perft=len(counts), position=position)
    assert (result.ok, result.perft) == (True, counts)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "return state[1]\n",
            "return state[1] // (state[0] < 9)\n",
            "line 13, in mover: ZeroDivisionError",
        ),
        ("def legal(self, state):", "def legal(self, state)", "line 15: SyntaxError"),
        ("import numpy as np", "import nothing", "line 1, in <module>: ModuleNotFoundError"),
        ("def observe", "def observation", "has no observe"),
        ('"race", 3', '"race", 0', "actions cannot be 0"),
        ('"race", 3', '"../race", 3', "name cannot be"),
        ("class Race:", "raise SystemExit(0)\nclass Race:", "line 4, in <module>: SystemExit"),
    ],
)
def test_a_fault_in_a_file_is_reported_at_the_users_own_line(tmp_path, old, new, words):
    (path := tmp_path / "my game.py").write_text(RACE.replace(old, new))
    [mistake] = sparring.check(path).mistakes
    assert mistake.message.startswith(str(path))
    assert words in mistake.message


def test_a_file_with_several_games_needs_one_named(tmp_path):
    text = RACE + "\n\n" + inspect.getsource(Noughts)
    (path := tmp_path / "two.PY").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    with pytest.raises(sparring.UsageError, match=r"two.PY:Race or .*two.PY:Noughts"):
        sparring.check(path)
    assert sparring.check(f"{path}:Noughts").game == "noughts"


def test_the_command_exits_2_on_a_mistake_and_still_prints_its_json(tmp_path):
    (path := tmp_path / "race.py").write_text(RACE.replace("range(3)", "range(4)"))
    done = run("check", path, "--json")
    assert (done.returncode, done.stdout[:12]) == (2, '{"ok": false')
    assert "out of range" in done.stderr


class Ludo(Race):
    """Symmetric, though the same action may be another piece for each side. Dice follow a move."""

    actions = 2

    def start(self):
        return ((0, 0), (0, 0), 0, 0)

    def mover(self, state):
        return state[2] if state[3] else "chance"

    def chances(self, state):
        return {1: 0.5, 2: 0.5}

    def legal(self, state):
        return [] if min(state[1]) == 4 else [i for i in (0, 1) if state[0][i] < 4]

    def after(self, state, action):
        own, other, turn, roll = state
        if not roll:
            return (own, other, turn, action)
        own = tuple(min(4, at + roll * (i == action)) for i, at in enumerate(own))
        return (other, own, 1 - turn, 0)

    def returns(self, state):
        return 2 * state[2] - 1

    def observe(self, state):
        return [*sorted(state[0]), *sorted(state[1]), state[3]]


def test_dice_neither_hide_a_hidden_turn_nor_make_one_up():
    assert sparring.check(Ludo).ok
    fixed_sides = variant(Ludo, observe=lambda _, s: [*s[s[2]], *s[1 - s[2]], s[3]])
    assert "hides whose turn" in sparring.check(fixed_sides).mistakes[0].message


def test_a_game_that_a_roll_would_cut_short_is_refused():
    stale = variant(
        Ludo, legal=lambda self, s: [] if s[1:] == ((2, 0), 1, 0) else Ludo.legal(self, s)
    )
    assert "legal() is empty at this roll" in sparring.check(stale).mistakes[0].message


class Pennies:
    """Player 0 hides a coin in one hand, and after some idle moves player 1 guesses which."""

    name, actions, idle = "pennies", 2, 0

    def start(self):
        return ()

    def mover(self, state):
        return len(state) % 2

    def legal(self, state):
        return [0, 1] if len(state) < 2 + self.idle else []

    def after(self, state, action):
        return (*state, action)

    def returns(self, state):
        return -1 if state[0] == state[-1] else 1

    def observe(self, state):
        return [len(state), sum(state[1:])]


SECRETS = {
    "a sealed move": Pennies,
    "long before the end": variant(Pennies, idle=20),
    "a dealt card": variant(
        Pennies, mover=lambda _, s: 1 if s else "chance", chances=lambda *_: {0: 0.5, 1: 0.5}
    ),
    "seen by its maker, who moves again": variant(
        Pennies,
        idle=1,
        mover=lambda _, s: len(s) // 2 % 2,
        observe=lambda _, s: [len(s), s[-1] if s else 0],
    ),
    "with a `hidden` of its own": variant(Pennies, hidden=64),
}


@pytest.mark.parametrize("secret", SECRETS)
def test_a_move_that_is_not_seen_and_changes_the_result_is_refused(secret):
    [mistake] = sparring.check(SECRETS[secret]).mistakes
    assert "may hide information" in mistake.message
    game = sparring.load_game(variant(SECRETS[secret], hidden=False))
    lines = [line.partition("moves: ")[2] for line in mistake.message.splitlines()[1:]]
    assert {game.position(line).returns for line in lines} == {1, -1}


def test_a_game_that_says_whether_it_hides_anything_passes_and_a_silent_one_is_refused(
    tmp_path,
):
    secret, plain = (variant(Pennies, hidden=value) for value in (True, False))
    assert sparring.check(secret).ok
    assert sparring.check(plain).ok
    assert sparring.load_config(game=plain).game == unchecked_game(Pennies).id
    assert sparring.load_config(game=secret).search.algorithm == "none"
    with pytest.raises(sparring.UsageError, match="hidden = False"):
        sparring.train(game=Pennies, run=tmp_path / "run", games=1)
    with pytest.raises(sparring.UsageError, match="hidden = False"):
        sparring.match("greedy", "random", game=Pennies, games=2)


def test_an_unseen_move_that_changes_nothing_is_no_secret():
    assert sparring.check(variant(Pennies, returns=lambda _, s: 2 * s[-1] - 1)).ok


SEEN_RACE = variant(Race, observe=lambda _, state: state)


@pytest.mark.parametrize(
    ("game", "loser"),
    [
        (variant(SEEN_RACE, returns=lambda *_: -1), 0),
        (variant(SEEN_RACE, returns=lambda self, s: max(0, Race.returns(self, s))), 1),
        (variant(Noughts, returns=lambda self, s: abs(Noughts.returns(self, s))), 1),
    ],
)
def test_returns_for_the_side_that_moves_or_has_moved_is_refused(game, loser, monkeypatch):
    monkeypatch.setattr("sparring.games.plugin.sides.SEARCH_PLIES", 2000)
    assert f"player {loser} never wins" in sparring.check(game).mistakes[0].message
    assert sparring.check(variant(game, one_sided=True)).ok


class Siege(Race):
    """Player 1 wins only by taking 1 on eight of its turns, which random play seldom does."""

    def start(self):
        return (0, 0, 0)

    def after(self, state, action):
        return (*super().after(state, action), state[2] + (state[1] and not action))

    def returns(self, state):
        return -1 if state[2] >= 8 else 1

    def observe(self, state):
        return state


def test_a_sound_game_that_one_side_wins_at_random_passes(monkeypatch):
    result = sparring.check(Siege)
    assert (result.ok, result.losses) == (True, 0)
    monkeypatch.setattr("sparring.games.plugin.sides.EXPLORED_PLIES", 0)  # as in a large game
    monkeypatch.setattr("sparring.games.plugin.conformance.THOROUGH_PLIES", 300)
    result = sparring.check(variant(Siege, returns=lambda _, s: -1 if s[2] >= 7 else 1))
    assert (result.ok, result.losses) == (True, 0)
    assert sparring.check(variant(Pennies, hidden=False, returns=lambda *_: 1)).ok


def test_a_tiny_result_is_a_draw():
    plain, tiny = (
        variant(Pennies, hidden=False, returns=lambda _, s, draw=draw: s[0] - s[1] or draw)
        for draw in (0, 1e-4)
    )
    assert sparring.check(tiny).draws == sparring.check(plain).draws > 0
    first, second = (sparring.match("random", "random", game=g, games=20) for g in (plain, tiny))
    assert first.draws == second.draws > 0


def test_an_id_does_not_depend_on_the_order_of_the_moves_or_on_common_names():
    other = variant(Race, legal=lambda self, s: Race.legal(self, s)[::-1], sides=6, pieces={1: "x"})
    assert sparring.load_config(game=other).game == sparring.load_config(game=Race).game
