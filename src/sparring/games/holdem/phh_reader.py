"""Follows one hand of a PHH file by the rules here, in whose chips the big blind is 10."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from sparring.errors import UsageError
from sparring.games.core import CHANCE
from sparring.games.game import Game
from sparring.games.holdem.hands import UNKNOWN, cards_in, spelt, with_stand_ins
from sparring.games.holdem.limit import (
    BIG_BLIND,
    BOARD_CARDS,
    CALL,
    FOLD,
    RAISE,
    SMALL_BLIND,
    Limit,
)
from sparring.games.holdem.native import native
from sparring.games.records.record import Record

ROUNDS_KEY = "_rounds"  # PHH has no variant for flop hold'em, but allows keys that start so
BOOK = "book"  # the comment on a move that a match gave its player

_GAMES = {(2, 4): "holdem", (3, 4): "holdem(players=3)", (2, 2): "flop-holdem"}
_MOVES = {"f": FOLD, "cc": CALL, "cbr": RAISE}
_ACTION = re.compile(
    r"(?:d (?=dh p(?P<to>\d) )|d (?=db )|p(?P<by>\d) (?!d))"
    r"(?P<verb>dh|db|f$|cc$|cbr(?= )|sm)(?(to) p\d)(?: (?P<rest>.+))?"
)

Fields = Mapping[str, Any]


@dataclass(frozen=True)
class _Action:
    text: str
    verb: str
    seat: int  # -1 for the board's cards
    rest: str  # cards, or an amount
    is_given: bool


def game_of(fields: Fields) -> str:
    """The id of the game that the hand is of."""
    if "variant" not in fields:
        raise UsageError("it names no variant")
    if str(fields["variant"]).strip().upper() != "FT":
        raise UsageError(
            f"its variant is {fields['variant']!s:.20}, and only FT, fixed-limit Texas hold'em, "
            "can be read"
        )
    players, rounds = len(_amounts(fields, "starting_stacks")), fields.get(ROUNDS_KEY, 4)
    if players not in (2, 3):
        raise UsageError(f"it has {players} players, and only two or three can play")
    if not isinstance(rounds, int) or (players, rounds) not in _GAMES:
        raise UsageError(f"no game has {players} players and {ROUNDS_KEY} = {rounds!r:.20}")
    return _GAMES[players, rounds]


def read_hand(game: Game, limit: Limit, fields: Fields) -> Record:
    """Raises a UsageError with the reason why it cannot."""
    if (own := game_of(fields)) != game.id:
        raise UsageError(f"it is a game of {own}, not of {game.id}")
    chip, actions = _chip(fields, limit.players), _actions(fields, limit.players)
    holes, board = _cards(actions, limit.players)
    hand = _Hand(game, limit, chip, _amounts(fields, "starting_stacks"))
    hand.deal(with_stand_ins(holes, board))
    for action in actions:
        with _naming(action):
            hand.follow(action)
    first, second, *others = _names(fields, limit.players)
    return Record(
        moves=tuple(hand.moves),
        black=first,
        white=second,
        others=tuple(others),
        opening=hand.opening,
        unknown=tuple(seat for seat, hole in enumerate(holes) if UNKNOWN in hole),
        returns=hand.returns(holes, board),
    )


class _Hand:
    def __init__(self, game: Game, limit: Limit, chip: float, stacks: list[float]) -> None:
        """`chip` is what one of the game's is worth in the file."""
        self._game, self._limit, self._chip, self._stacks = game, limit, chip, stacks
        self._state, self._mucked = game.start(1), set[int]()
        self._spent = limit.betting(self._state).spent[0]
        self._called = 0  # by each player, in the rounds before this one
        self.moves, self.opening = list[str](), 0

    def deal(self, cards: list[int]) -> None:
        for card in cards:
            if self._is_over or self._game.mover(self._state)[0] != CHANCE:
                raise UsageError("deals a card when none is due")
            self._play(card)

    def follow(self, action: _Action) -> None:
        if action.verb == "db":
            self._called = self._spent.max()
            self.deal(cards_in(action.rest))
        elif action.verb in _MOVES:
            self._move(action)
        elif action.verb == "sm" and not action.rest:
            self._mucked.add(action.seat)

    def _move(self, action: _Action) -> None:
        move, mover = _MOVES[action.verb], self._game.mover(self._state)[0]
        if self._is_over:
            raise UsageError("comes after the end of the hand")
        if mover != action.seat:
            due = "a card is due" if mover == CHANCE else f"p{mover + 1} is to act"
            raise UsageError(f"is out of turn: {due}")
        if not self._game.legal(self._state)[0, move]:
            if move == FOLD:
                raise UsageError("folds with nothing to call, which the rules do not allow")
            most = self._limit.betting(self._state).raises[0]
            raise UsageError(f"is one raise too many: the rules allow {most} in this round")
        self._play(move)
        self.opening = len(self.moves) if action.is_given else self.opening
        for seat, (spent, stack) in enumerate(zip(self._spent, self._stacks, strict=True)):
            if spent * self._chip > stack or math.isclose(spent * self._chip, stack):
                raise UsageError(f"leaves p{seat + 1} all-in, which the rules have no place for")
        bet = (self._spent.max() - self._called) * self._chip
        if move == RAISE and not math.isclose(_number(action.rest), bet):
            raise UsageError(f"has the wrong amount: the fixed limit makes it {bet:.10g}")

    def returns(self, holes: list[list[int]], board: list[int]) -> tuple[float, ...] | None:
        """A mucked hand loses, whatever it was. None unless the file shows who won."""
        folded = self._limit.betting(self._state).folded[0]
        winners = np.flatnonzero(~folded).tolist()
        winners = [seat for seat in winners if seat not in self._mucked] or winners
        if not self._is_over or (len(winners) > 1 and any(UNKNOWN in holes[w] for w in winners)):
            return None
        if len(winners) > 1:
            worths = native.worths([holes[seat] + board for seat in winners])
            winners = np.compress(worths == worths.max(), winners).tolist()
        shares = np.isin(range(len(holes)), winners) / len(winners)
        return tuple((shares * self._spent.sum() - self._spent).round(6).tolist())

    def _play(self, action: int) -> None:
        self.moves.append(self._game.action_name(self._state, action))
        self._state = self._game.play(self._state, [action])
        self._spent = self._limit.betting(self._state).spent[0]

    @property
    def _is_over(self) -> bool:
        return bool(self._game.over(self._state)[0])


def _chip(fields: Fields, players: int) -> float:
    if "antes" in fields and any(_amounts(fields, "antes")):
        raise UsageError("it has antes, and the rules have only blinds")
    blinds = [*_amounts(fields, "blinds_or_straddles"), *[0.0] * players]
    # Heads-up the first seat has the big blind, whichever of the two is listed first.
    small, big = sorted(blinds[:2]) if players == 2 else blinds[:2]
    if any(blinds[2:]):
        raise UsageError("it has a straddle or a third blind, and the rules have only two blinds")
    stakes = small, big, *_amounts(fields, "small_bet"), *_amounts(fields, "big_bet")
    own, chip = (SMALL_BLIND, BIG_BLIND, BIG_BLIND, 2 * BIG_BLIND), big / BIG_BLIND
    if len(stakes) != len(own) or not 0 < chip < math.inf:
        raise UsageError("it needs two blinds, one small_bet and one big_bet")
    if not np.allclose(stakes, np.multiply(own, chip), atol=0):
        raise UsageError(
            "its blinds of {:g} and {:g} and bets of {:g} and {:g} are not in the proportions of "
            "{}, {}, {} and {}".format(*stakes, *own)
        )
    return chip


def _actions(fields: Fields, players: int) -> list[_Action]:
    if not isinstance(listed := fields.get("actions"), list):
        raise UsageError("it has no list of actions")
    actions = []
    for each in listed:
        words, _, comment = str(each).partition("#")
        if not (text := " ".join(words.split())):
            continue
        if not (parts := _ACTION.fullmatch(text.lower())):
            raise UsageError(f"{text!r:.60} is not an action of hold'em")
        seat = int(parts["to"] or parts["by"] or 0) - 1
        if parts["verb"] != "db" and seat not in range(players):
            raise UsageError(f"{text!r:.60} names a player who is not at the table")
        rest = (parts["rest"] or "").replace(" ", "")
        actions.append(_Action(text, parts["verb"], seat, rest, comment.strip() == BOOK))
    return actions


def _cards(actions: list[_Action], players: int) -> tuple[list[list[int]], list[int]]:
    """Each seat's, from the deal and from what it showed, and the board's."""
    holes, board = [list[int]() for _ in range(players)], list[int]()
    for action in actions:
        if action.verb in _MOVES or action.rest == "-":
            continue
        with _naming(action):
            cards = cards_in(action.rest)
            if action.verb == "db":
                board += cards
                if UNKNOWN in cards or len(board) > BOARD_CARDS[-1]:
                    raise UsageError("must leave a board of at most five cards, all of them known")
                continue
            hole = holes[action.seat]
            hole += [card for card in cards if card != UNKNOWN and card not in hole]
            if len(cards) > 2 or len(hole) > 2:
                raise UsageError(f"gives that player more than two cards: {spelt(hole):.20}")
            if len({*cards}) < len(cards) and UNKNOWN not in cards:
                raise UsageError("has the same card twice")
    return [[*hole, UNKNOWN, UNKNOWN][:2] for hole in holes], board


def _names(fields: Fields, players: int) -> list[str | None]:
    names = fields.get("players", [""] * players)
    if not isinstance(names, list) or len(names) != players:
        raise UsageError(f"its `players` must list {players} names")
    return [str(name).strip() or None for name in names]


def _amounts(fields: Fields, key: str) -> list[float]:
    if key not in fields:
        raise UsageError(f"it has no {key}")
    listed = fields[key] if isinstance(fields[key], list) else [fields[key]]
    amounts = [*map(_number, listed)]
    if not all(each >= 0 for each in amounts):
        raise UsageError(f"its {key} must be in chips, and not {fields[key]!r:.40}")
    return amounts


def _number(written: object) -> float:
    try:
        return float(str(written))
    except ValueError:
        return math.nan


@contextmanager
def _naming(action: _Action) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{action.text!r:.60} {error}") from None
