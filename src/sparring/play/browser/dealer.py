"""Answers the page's questions in a game that is no duel.

The server keeps such a game and rolls its dice, since the page may not be allowed to know them. The
page names a game by a `key` that it has made up, and a position by the number of its `frame`.
"""

import logging
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from typing import Annotated, Any, Protocol

from pydantic import Field

from sparring.errors import SparringError, UsageError
from sparring.games import CHANCE, Game, States
from sparring.games.drawing import draw
from sparring.games.records import parse_records
from sparring.games.records.played import Heading, Played, write_record
from sparring.games.transcripts import Moves
from sparring.play.browser.catalog import check_pasted
from sparring.play.browser.presented import PresentedSitting
from sparring.play.browser.sitting import Frame, Sitting, for_page
from sparring.play.players.advisers import Advice

MOST_GAMES = 200  # that are kept; the one that has been left alone longest makes way
YOU = "You"  # as in web/session.js
SECRET_FAULT = "the game failed. The terminal has the details, since they may show what is hidden"
_log = logging.getLogger("sparring")

Key = Annotated[str, Field(min_length=1, max_length=100)]
Replier = Callable[[States, Moves], int]  # takes a state, and the moves that led to it
Consultant = Callable[[States, Moves, int | None], Advice]  # and the action played there


class Opponents(Protocol):
    """Both raise a UsageError for what is not on offer."""

    def replier(self, opponent: str, level: int) -> Replier: ...

    def consultant(self, opponent: str) -> Consultant | None:
        """None where there is no network to ask."""


class Dealer:
    """Thread-safe. It holds `game_lock` whenever it runs the game's code."""

    def __init__(
        self, game: Game, opponents: Opponents, game_lock: AbstractContextManager[Any]
    ) -> None:
        self._game, self._opponents, self._game_lock = game, opponents, game_lock
        self._sittings, self._lock = OrderedDict[str, Sitting](), threading.Lock()
        self._kind = PresentedSitting if game.presenter else Sitting

    @property
    def calls(self) -> tuple[Callable[..., Any], ...]:
        playing = self.deal, self.look, self.play, self.advance, self.rewind
        return *playing, self.following, self.advise, self.read, self.write

    def deal(self, key: Key, seat: int, opponent: str, level: int) -> dict[str, Any]:
        """A new game, in which the opponent has all the other seats."""
        reply = self._opponents.replier(opponent, level)
        with self._game_lock:
            self._keep(key, self._kind(self._game, self._checked(seat)))
        with self._sitting(key) as sitting:
            return self._go_on(sitting, reply, replies=0)

    def look(self, key: Key) -> dict[str, Any]:
        with self._sitting(key) as sitting:
            return self._view(sitting)

    def play(self, key: Key, frame: int, action: int, opponent: str, level: int) -> dict[str, Any]:
        """If another tab has played on since that frame, it only shows where the game is now."""
        reply = self._opponents.replier(opponent, level)
        with self._sitting(key) as sitting:
            view = self._view(sitting)
            if not view["is_your_turn"] or frame != len(view["frames"]) - 1:
                return view
            if action not in view["frames"][-1]["legal"]:
                raise UsageError("that is not a legal move")
            with self._game_lock, _discreet(sitting):
                sitting.play(action)
            return self._go_on(sitting, reply, replies=0)

    def advance(self, key: Key, opponent: str, level: int) -> dict[str, Any]:
        """By one of the others' moves, so that the person sees each."""
        reply = self._opponents.replier(opponent, level)
        with self._sitting(key) as sitting:
            return self._go_on(sitting, reply, replies=1)

    def rewind(self, key: Key, frame: int, seat: int) -> dict[str, Any]:
        """To play on from there, in that seat."""
        self._refuse_if_hidden("no move can be taken back, since you would know what follows it")
        with self._sitting(key) as sitting:
            self._frame(sitting, frame)
            sitting.rewind(frame, self._checked(seat))
            return self._view(sitting)

    def following(self, key: Key, frame: int) -> list[dict[str, Any]]:
        """The drawing after each legal move."""
        self._refuse_if_hidden("what a move leads to is not shown before it is made")
        with self._sitting(key) as sitting, self._game_lock:
            legal, state = self._frame(sitting, frame).legal, sitting.before(frame)[0]
            afters = self._game.play(state.repeat(len(legal), axis=0), legal)
            return [for_page(draw(self._game, each)) for each in afters[:, None]]

    def advise(self, key: Key, frame: int, opponent: str) -> dict[str, Any] | None:
        """From the view of that frame's mover, and with a verdict once the game has ended."""
        consult = self._opponents.consultant(opponent)
        with self._sitting(key) as sitting, self._game_lock:
            if (mover := self._frame(sitting, frame).mover) is None:
                raise UsageError("no player is to move there")
            if mover in sitting.closed_seats:
                raise UsageError("advice for another player would show what that player holds")
            state, moves = sitting.before(frame)
            has_ended = sitting.mover is None or sitting.names is not None
            played = next(iter(sitting.moves[len(moves) :]), None) if has_ended else None
        with _discreet(sitting):
            return asdict(consult(state, moves, played)) if consult else None

    def read(self, key: Key, text: str) -> dict[str, Any]:
        """The first game of a record, to look through."""
        check_pasted(text)
        with self._game_lock:
            records = [*parse_records(self._game, text, allow_unknown=bool(self._game.presenter))]
            # A file's hand that breaks the rules has no moves, but says why.
            usable = [each for each in records if each.moves] or [e for e in records if e.problem]
            if (record := next(iter(usable), None)) is None:
                raise UsageError(f"there are no moves of {self._game.name} to load")
            if record.problem:
                raise UsageError(record.problem)
            names = record.names(self._game)
            known = (seat for seat in range(len(names)) if seat not in record.unknown)
            seat = names.index(YOU) if YOU in names else next(known, 0)
            self._keep(key, self._kind.loaded(self._game, seat, record))
        return self.look(key)

    def write(self, key: Key, names: list[str], number: int | None = None) -> str:
        """The game as a file, or with a `number` as a part of a file of many."""
        if len(names) != self._game.players:
            raise UsageError("give a name for each player")
        with self._sitting(key) as sitting, self._game_lock:
            heading = Heading(tuple(" ".join(each.split()) for each in names))
            if sitting.names and (sitting.closed_seats or sitting.was_conceded):
                raise UsageError("the record that you loaded leaves cards out, so keep that one")
            if (recorder := self._game.recorder) and (sitting.names or sitting.mover is None):
                seen_by = sitting.seat if sitting.is_secret else None
                return recorder.write(sitting.moves, heading.names, seen_by, number=number)
            if sitting.is_secret:
                raise UsageError("the record shows what is hidden, so finish the game first")
            # The writer finds the scores of a finished game itself.
            return write_record(self._game, Played(sitting.moves, 0), heading, is_over=False)

    def _go_on(self, sitting: Sitting, reply: Replier, replies: int) -> dict[str, Any]:
        """With so many moves of the others. Where those are secret it makes all that are due."""
        while True:
            with _discreet(sitting), self._game_lock:
                if not sitting.waits_for_others:
                    break
                if sitting.mover == CHANCE:
                    sitting.play(roll(self._game, sitting.state))
                    continue
            if not sitting.hides_moves and (replies := replies - 1) < 0:
                break
            with _discreet(sitting):
                action = reply(sitting.state, sitting.moves)
                with self._game_lock:
                    sitting.play(action)
        return self._view(sitting)

    def _view(self, sitting: Sitting) -> dict[str, Any]:
        with self._game_lock, _discreet(sitting):
            return {
                "seat": sitting.seat,
                "names": sitting.names,
                "is_secret": sitting.is_secret,
                "closed_seats": sitting.closed_seats,
                "is_waiting": sitting.waits_for_others,
                "is_your_turn": sitting.names is None and sitting.mover == sitting.seat,
                "returns": sitting.returns,
                "frames": [
                    vars(each) | {"news": [*map(vars, each.news)]} for each in sitting.frames()
                ],
            }

    def _frame(self, sitting: Sitting, number: int) -> Frame:
        with self._game_lock, _discreet(sitting):
            frames = sitting.frames()
        if number not in range(len(frames)):
            raise UsageError("the game has no such position")
        return frames[number]

    def _checked(self, seat: int) -> int:
        if seat not in range(self._game.players):
            raise UsageError(f"{self._game.name} has no such seat")
        return seat

    def _refuse_if_hidden(self, why: str) -> None:
        if self._game.hides:
            raise UsageError(f"{self._game.name} hides something, so {why}")

    def _keep(self, key: str, sitting: Sitting) -> None:
        with self._lock:
            self._sittings.pop(key, None)
            self._sittings[key] = sitting
            if len(self._sittings) > MOST_GAMES:
                self._sittings.popitem(last=False)

    @contextmanager
    def _sitting(self, key: str) -> Iterator[Sitting]:
        with self._lock:
            if (sitting := self._sittings.get(key)) is None:
                raise UsageError("the server no longer has this game, so start a new one")
            self._sittings.move_to_end(key)
        with sitting.lock:
            yield sitting


def roll(game: Game, state: States) -> int:
    return int(game.random_moves(state, secrets.randbits(62))[0])


@contextmanager
def _discreet(sitting: Sitting) -> Iterator[None]:
    """A game's errors list the moves that led to them."""
    try:
        yield
    except SparringError as error:
        if not sitting.is_secret:
            raise
        _log.warning(str(error))
        raise SparringError(SECRET_FAULT) from None
