"""Plays random games in search of the mistakes that authors make.

The native core refuses any single answer that is wrong. These are the mistakes that show only when
answers are compared.
"""

import math
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from sparring.errors import GameError
from sparring.games.core import CHANCE, States, draw_seed
from sparring.games.game import Game
from sparring.games.interface import is_decision
from sparring.games.plugin.game import PluginGame
from sparring.games.plugin.hidden import look_for_hidden_actions
from sparring.games.plugin.prospects import looks, prospects
from sparring.games.plugin.python import PythonGame
from sparring.games.plugin.secrets import look_for_leaks
from sparring.games.plugin.sides import Wins

QUICK_PLIES, THOROUGH_PLIES = 500, 30_000
LOOKALIKES, LOOKALIKE_PLIES = 8, 200  # pairs of positions whose futures are compared, and how far
BRIEF_PLIES, BRIEF_SECONDS = 1000, 0.3  # whenever a command loads a game
MOST_GAMES_AT_ONCE = 64


def examine_fully(game: Game, plies: int, seconds: float) -> Counter[int]:
    """examine(), and for a user's own game the searches that take many games."""
    if not (isinstance(game, PluginGame) and game.source):
        return examine(game, plies, seconds)
    wins = Wins(game)
    results = examine(game, plies, seconds, wins.add if game.is_duel else _ignore)
    if game.about.hidden is None:
        look_for_hidden_actions(game, plies, time.monotonic() + seconds / 2)
    if game.hides:
        look_for_leaks(game, plies, time.monotonic() + seconds / 2)
    if game.is_duel and not game.about.one_sided:
        wins.check()
    return results


def _ignore(ends: States, last_movers: np.ndarray) -> None:
    pass


def examine(
    game: Game,
    plies: int,
    seconds: float = math.inf,
    on_ends: Callable[[States, np.ndarray], None] = _ignore,
) -> Counter[int]:
    """Raises the first mistake as a GameError. Counts the games by player 0's result.

    `on_ends` gets finished games, and the player who made the last move in each.
    """
    rng, results, deadline = np.random.default_rng(0), Counter[int](), time.monotonic() + seconds
    examiner = _Examiner(game, rng) if isinstance(game, PluginGame) else None
    count = 1
    while plies > 0 and time.monotonic() < deadline:
        states, ply, last_movers = game.start(count), 0, np.full(count, CHANCE)
        if examiner:
            examiner.begin(count)
        while len(going := np.flatnonzero(~game.over(states))):
            actions = game.random_moves(states[going], draw_seed(rng))
            movers = game.mover(states[going])
            last_movers[going] = np.where(movers == CHANCE, last_movers[going], movers)
            if examiner:
                states[going] = examiner.play(going, states[going], actions)
            else:
                states[going] = game.play(states[going], actions)
            plies, ply = plies - len(going), ply + 1
        if examiner:
            examiner.finish(states)
        on_ends(states, last_movers)
        results.update(np.sign(game.margin(states)).tolist())
        count = max(1, min(2 * count, MOST_GAMES_AT_ONCE, plies // max(1, ply)))
    return results


class _Examiner:
    def __init__(self, game: PluginGame, rng: np.random.Generator) -> None:
        self._game, self._rng = game, rng
        self._seen: dict[int, States] = {}  # by the hash of its observation
        self._compared = 0

    def begin(self, count: int) -> None:
        """Each game is also played in a mirror."""
        self._mirrors = self._game.start(count)
        symmetries = self._game.symmetries
        self._symmetries = self._rng.integers(min(1, symmetries - 1), symmetries, count)

    def play(self, rows: np.ndarray, states: States, actions: np.ndarray) -> States:
        game = self._game
        before = looks(game, states)
        following = game.play(states, actions)
        for state, then, now in zip(states, before, looks(game, states), strict=True):
            if then != now:
                raise self._fault(state, _IN_PLACE)
        for state, once, twice in zip(
            following, looks(game, following), looks(game, game.play(states, actions)), strict=True
        ):
            if once != twice:
                raise self._fault(state, _UNREPEATABLE)
        if game.symmetries > 1:
            self._mirror(rows, states, actions)
        if "winning_move" in game.about.methods:
            self._check_winning_moves(states)
        for row in np.flatnonzero(is_decision(game, states) & game.is_duel).tolist():
            self._check_turn(states[row : row + 1], hash(before[row][-1]))
        game.heuristics(following)
        game.mid_turn(following)
        if self._rng.random() < 0.05:
            self._show(states[:1])
        return following

    def finish(self, states: States) -> None:
        game = self._game
        if game.max_length is None and (capped := game.capped(states)).any():
            problem = (
                f"a game never ends: it was still going after {game.about.cap:,} actions. Make "
                "legal() empty when it is over, or set max_length, at which it is a draw"
            )
            raise self._fault(states[capped.argmax()], problem)
        if isinstance(game, PythonGame) and game.about.legal_ends_rolls:
            for state in states:
                self._check_ending(game, state[None])
        if isinstance(game, PythonGame) and game.source and len(states) == 1:
            self._check_start(game)
        game.ownership(states)
        self._show(states[:1])
        if game.symmetries > 1:
            self._mirror(np.arange(len(states)), states, None)

    def _check_start(self, game: PythonGame) -> None:
        start = game.start(1)
        again = [game.wrap(game.calling("start", start, game.rules.start), 0) for _ in range(12)]
        states = np.concatenate([start, *again])
        for _ in range(4):
            if len({look[:2] + look[3:] for look in looks(game, states)}) > 1:
                raise GameError(f"{game.where}: {_RANDOM_START}\n  at the start")
            if not len(actions := game.options(states[:1])[1]):
                break
            try:
                states = game.play(states, actions.min().repeat(len(states)))
            except ValueError:
                raise GameError(f"{game.where}: {_RANDOM_START}\n  at the start") from None

    def _check_ending(self, game: PythonGame, state: States) -> None:
        """A legal() that is empty at some rolls only would cut games short unnoticed."""
        rules, raw = game.rules, game.unwrap(state)

        def goes_on() -> bool:
            with suppress(Exception):  # a finished game need not answer
                ended_at_roll = rules.mover(raw) == "chance" and not list(rules.legal(raw))
                outcomes = dict(rules.chances(raw)) if ended_at_roll else ()
                return any(len(list(rules.legal(rules.after(raw, each)))) for each in outcomes)
            return False

        if game.calling("legal", state, goes_on):
            raise self._fault(state[0], _CUT_SHORT)

    def _show(self, state: States) -> None:
        self._game.move_names(state)
        self._game.text(state)
        for player in range(self._game.players * self._game.hides):
            self._game.seen_by(state, player)
        board = self._game.own_board(state)
        if board is not None and len({len(row) for row in board} - {0}) != 1:
            raise self._fault(state[0], "board() must give rows that are all equally long")

    def _mirror(self, rows: np.ndarray, states: States, actions: np.ndarray | None) -> None:
        game, mirrors, symmetries = self._game, self._mirrors[rows], self._symmetries[rows]
        images = game.action_images[symmetries]
        movers = game.mover(states)
        same = {
            "mover or result": (movers == game.mover(mirrors))
            & (game.over(states) == game.over(mirrors))
            & (game.results(states) == game.results(mirrors)).all(axis=1),
            "set of legal moves": (
                np.take_along_axis(game.legal(mirrors), images, 1) == game.legal(states)
            ).all(axis=1),
            "observation": np.ones(len(rows), bool),
        }
        both = is_decision(game, states) & is_decision(game, mirrors)
        turned = game.transform(states[both], symmetries[both])
        is_close = np.isclose(turned, game.stored(mirrors[both]), 1e-3)
        same["observation"][both] = is_close.all(axis=(1, 2, 3))
        for what, agree in same.items():
            if not agree.all():
                raise self._fault(
                    states[row := agree.argmin()],
                    f"a false symmetry: the {what} is not the image of that in the mirrored game",
                    mirrors[row],
                )
        if actions is not None:
            turned_actions, moving = actions.copy(), movers != CHANCE
            turned_actions[moving] = images[moving, actions[moving]]
            try:
                self._mirrors[rows] = game.play(mirrors, turned_actions)
            except ValueError:
                raise GameError(
                    f"{game.where}: a false symmetry: the mirrored game has other dice"
                ) from None

    def _check_winning_moves(self, states: States) -> None:
        game, claimed = self._game, self._game.winning_moves(states)
        states = states[claimed >= 0]
        ends = game.play(states, claimed[claimed >= 0])
        if (false := game.results(ends)[np.arange(len(ends)), game.mover(states)] < 1).any():
            raise self._fault(
                ends[false.argmax()],
                "winning_move() gave the last of these moves, which does not win max_return",
            )

    def _check_turn(self, state: States, observation: int) -> None:
        """Two positions may look alike with different movers only if each is the other, seen from
        the other side. Then they go on alike.
        """
        game, other = self._game, self._seen.setdefault(observation, state)
        if self._compared < LOOKALIKES and game.mover(other)[0] != game.mover(state)[0]:
            self._compared += 1
            if self._futures_differ(np.concatenate([state, other])):
                raise self._fault(state[0], _HIDDEN_TURN, other[0])

    def _futures_differ(self, pair: States) -> bool:
        """Follows moves that look alike. The two may number their actions differently."""
        game, signs = self._game, 1 - 2 * self._game.mover(pair)
        for _ in range(LOOKALIKE_PLIES):
            rows, actions = game.options(pair)
            children = game.play(pair[rows], actions)
            over, half = game.over(children), int((rows == 0).sum())
            if over[:half].sum() != over[half:].sum():
                return False  # by a count of moves, which an observation need not show
            ahead = prospects(game, children, signs[rows].tolist())
            first, second = Counter(ahead[:half]), Counter(ahead[half:])
            if first != second:
                return True
            # Of several moves that look alike, it is not known which answers to which.
            sure = [i for i in range(half) if first[ahead[i]] == 1 and not over[i]]
            if not sure:
                return False
            i = sure[self._rng.integers(len(sure))]
            pair = children[[i, ahead.index(ahead[i], half)]]
        return False

    def _fault(self, state: States, problem: str, *others: States) -> GameError:
        lines = (self._game.history(each[None]) for each in (state, *others))
        return self._game.fault(f": {problem}", *lines)


_IN_PLACE = (
    "a state was changed in place: it looks different once a move has been made from it. "
    "after() must return a new state, and leave the old one as it was"
)
_UNREPEATABLE = (
    "the last of these moves, made twice from one state, gave two different states. after() must "
    "not change a state in place, keep anything in self, or draw random numbers; dice go in "
    "chances()"
)
_RANDOM_START = 'start() gives different states. To begin at random, begin with the mover "chance"'
_CUT_SHORT = (
    "legal() is empty at this roll, which ends the game, yet there are moves after it. Where the "
    "mover is chance, legal() must be empty always, or else only when the game is over"
)
_HIDDEN_TURN = (
    "the observation hides whose turn it is: it is the same in these two positions, which have "
    "different movers and go on differently. If it shows the position from the mover's side "
    "already, then returns() is most likely the mover's result, and must be player 0's. Otherwise "
    "show it from the mover's side, or add the mover"
)
