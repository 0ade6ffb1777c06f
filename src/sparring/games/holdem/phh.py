"""The Poker Hand History format, which is TOML. phh_reader.py follows a single hand."""

import itertools
import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sparring.errors import UsageError
from sparring.games.core import CHANCE
from sparring.games.game import Game
from sparring.games.holdem.hands import UNKNOWN, spelt
from sparring.games.holdem.limit import BIG_BLIND, BOARD_CARDS, FOLD, RAISE, SMALL_BLIND, Limit
from sparring.games.holdem.phh_reader import BOOK, ROUNDS_KEY, game_of, read_hand
from sparring.games.records.record import Record
from sparring.games.transcripts import positions_along
from sparring.text import as_utf8

STACK = 1000  # more than a hand can cost

_IS_PHH = re.compile(r"""(?m)^[ \t]*["']?(variant|actions)["']?[ \t]*=""")
_HEADER = re.compile(r"(?m)^(?=[ \t]*\[[^\[\],.\n]+\][ \t]*(?:#.*)?$)")


class HandHistories:
    suffix, suffix_of_many = ".phh", ".phhs"

    def __init__(self, game: Game, limit: Limit) -> None:
        self._game, self._limit = game, limit

    def write(
        self,
        moves: Sequence[int],
        names: Sequence[str],
        seen_by: int | None = None,
        *,
        number: int | None = None,
        opening: int = 0,
    ) -> str:
        game, limit = self._game, self._limit
        last = positions_along(game, moves)[-1:]
        stacks = (STACK + game.returns(last)[0]).tolist()
        # Given whole numbers, other programs would not split the odd chip of a shared pot.
        chips = int if all(each.is_integer() for each in stacks) else float
        fields = {
            "variant": "FT",
            ROUNDS_KEY: limit.rounds if limit.rounds < len(BOARD_CARDS) else None,
            "antes": [0] * limit.players,
            "blinds_or_straddles": [*map(chips, (SMALL_BLIND, BIG_BLIND, 0))][: limit.players],
            "small_bet": BIG_BLIND,
            "big_bet": 2 * BIG_BLIND,
            "starting_stacks": [chips(STACK)] * limit.players,
            "actions": [*self._actions(moves, seen_by, opening)],
            "players": [as_utf8(name).decode() for name in names],
            "finishing_stacks": [*map(chips, stacks)] if game.over(last)[0] else None,
        }
        text = "".join(f"{k} = {_as_toml(v)}\n" for k, v in fields.items() if v is not None)
        return text if number is None else f"[{number}]\n{text}\n"

    def _actions(self, moves: Sequence[int], seen_by: int | None, opening: int) -> Iterator[str]:
        states, seats = positions_along(self._game, moves), range(self._limit.players)
        movers, betting = self._game.mover(states), self._limit.betting(states)
        is_showdown = betting.round[-1] == self._limit.rounds
        shown = [seat for seat in seats if is_showdown and not betting.folded[-1, seat]]
        holes = [moves[2 * seat : 2 * seat + 2] for seat in seats]
        for seat, hole in enumerate(holes):
            is_seen = seen_by in (None, seat) or seat in shown
            if len(hole) == 2:
                yield f"d dh p{seat + 1} {spelt(hole if is_seen else [UNKNOWN] * 2)}"
        called = 0  # by each player, in the rounds before this one
        plies = range(2 * len(seats), len(moves))
        for is_dealt, run in itertools.groupby(plies, lambda ply: movers[ply] == CHANCE):
            if is_dealt:
                dealt = [*run]
                called = betting.spent[dealt[0]].max()
                yield f"d db {spelt([moves[ply] for ply in dealt])}"
                continue
            for ply in run:
                bet = betting.spent[ply + 1].max() - called
                verb = {FOLD: "f", RAISE: f"cbr {bet}"}.get(moves[ply], "cc")
                yield f"p{movers[ply] + 1} {verb}" + f" # {BOOK}" * (ply < opening)
        if self._limit.rounds == len(BOARD_CARDS):  # to other programs, no hand ends on the flop
            yield from (f"p{seat + 1} sm {spelt(holes[seat])}" for seat in shown)

    def game_in(self, text: str) -> str | None:
        if not _IS_PHH.search(text):
            return None
        games = Counter[str]()
        for _, fields in _hands(text):
            with suppress(UsageError):
                games[game_of(_checked(fields))] += 1
        return max(games, key=games.__getitem__, default=self._game.id)

    def read(self, text: str) -> Iterator[Record] | None:
        return self._records(text) if _IS_PHH.search(text) else None

    def _records(self, text: str) -> Iterator[Record]:
        for number, (label, fields) in enumerate(_hands(text), start=1):
            try:
                yield read_hand(self._game, self._limit, _checked(fields))
            except UsageError as error:
                where = f"in hand [{label:.40}], " * (label not in ("", str(number)))
                yield Record(problem=f"{where}{error}")


def _hands(text: str) -> Iterator[tuple[str, dict[str, Any] | str]]:
    """Each one's label, and its fields or why it has none. A slip in one spoils no other."""
    with suppress(ValueError, RecursionError):
        yield from _tables(tomllib.loads(text))
        return
    lines = 0
    for part in _HEADER.split(text):
        try:
            yield from _tables(tomllib.loads(part))
        except (ValueError, RecursionError) as error:
            yield "", f"it is not valid TOML: {_further_down(str(error), lines)}"
        lines += part.count("\n")


def _tables(document: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    if "variant" in document or "actions" in document:
        return [("", document)]
    return [(label, each) for label, each in document.items() if isinstance(each, dict)]


def _further_down(message: str, lines: int) -> str:
    return re.sub(r"(?<=at line )\d+", lambda line: str(int(line[0]) + lines), message)


def _checked(fields: dict[str, Any] | str) -> dict[str, Any]:
    if isinstance(fields, str):
        raise UsageError(fields)
    return fields


def _as_toml(value: object) -> str:
    """For text, numbers and lists, JSON differs only in that it leaves DEL as it is."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
