"""One game on the server, and what the person who plays it may be shown."""

import threading
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sparring.games import CHANCE, Game, States, is_decision
from sparring.games.drawing import Board, Drawing, draw
from sparring.games.records.record import Record
from sparring.games.transcripts import Moves
from sparring.play.browser.news import Event, News, shown_to


@dataclass(frozen=True)
class Frame:
    """A position as the page gets it. Its keys are those of web/line.js, where they overlap."""

    mover: int | None  # None unless a player is to move
    legal: list[int]
    names: list[str]  # of those
    drawing: dict[str, Any]  # a board and a text, or a presenter's scene
    news: list[Event]  # since the frame before
    reply_to: int | None  # the action that was played in the frame before


class Sitting:
    """Until a game that hides is over, its only frames are the person's own turns. So the person
    learns no more than a network does, and not even how many moves the others have made.
    """

    def __init__(self, game: Game, seat: int) -> None:
        self.game, self.seat = game, seat
        self.names: tuple[str | None, ...] | None = None  # of its players, if it was loaded
        self.lock = threading.Lock()  # for a whole request, as two tabs may share a game
        self.moves: Moves = ()
        self._states = [game.start(1)]
        self._frames: dict[int, Frame] = {}  # by ply
        self._news = News(game, seat) if game.hides else None
        self._unknown: tuple[int, ...] = ()  # the seats whose cards its record left out
        self._recorded_returns: tuple[float, ...] | None = None

    @classmethod
    def loaded(cls, game: Game, seat: int, record: Record) -> "Sitting":
        """The person has the record, so nothing in it is a secret."""
        sitting, line = cls(game, seat), record.line(game).checked()
        sitting.names, sitting._news = record.names(game), None
        sitting._unknown, sitting._recorded_returns = record.unknown, record.returns
        sitting.moves, sitting._states = line.moves, [*line.states[:, None]]
        return sitting

    @property
    def state(self) -> States:
        return self._states[-1]

    @property
    def mover(self) -> int | None:
        """None once the game is over."""
        return None if self.game.over(self.state)[0] else int(self.game.mover(self.state)[0])

    @property
    def hides_moves(self) -> bool:
        return self._news is not None

    @property
    def is_secret(self) -> bool:
        """Whether it holds anything that the person may not know."""
        return self.hides_moves

    @property
    def closed_seats(self) -> tuple[int, ...]:
        """Those from which the person cannot see the game."""
        others = tuple(seat for seat in range(self.game.players) if seat != self.seat)
        return others if self.is_secret else self._unknown

    @property
    def returns(self) -> list[float] | None:
        """Where a record left cards out, the state has stand-ins, which must not decide."""
        if self._recorded_returns or self._unknown:
            return [*self._recorded_returns] if self._recorded_returns else None
        return self.game.returns(self.state)[0].tolist() if self.mover is None else None

    @property
    def was_conceded(self) -> bool:
        """Whether its record gave the pot to a worse hand, since the better was never shown."""
        if not self._recorded_returns or self.mover is not None:
            return False
        by_rules = self.game.returns(self.state)[0]
        return bool((np.sign(by_rules) != np.sign(self._recorded_returns)).any())

    @property
    def waits_for_others(self) -> bool:
        return self.names is None and self.mover not in (None, self.seat)

    def play(self, action: int) -> None:
        """For whoever is to move, or for chance."""
        after = self.game.play(self.state, [action])
        if self._news and self.mover == self.seat:
            self._news.play(action)
        self.moves += (action,)
        self._states.append(after)
        if self._news and self.mover is None:
            self._news, self._frames = None, {}

    def before(self, frame: int) -> tuple[States, Moves]:
        """The true state there, and the moves that led to it."""
        ply = [*self._frames][frame]
        return self._states[ply], self.moves[:ply]

    def rewind(self, frame: int, seat: int) -> None:
        ply = [*self._frames][frame]
        self.seat, self.names, self.moves = seat, None, self.moves[:ply]
        self._frames = {at: each for at, each in self._frames.items() if at <= ply}
        del self._states[ply + 1 :]

    def frames(self) -> list[Frame]:
        last = max(self._frames, default=None)
        for ply in range(0 if last is None else last + 1, len(self._states)):
            if self._is_shown(ply):
                self._frames[ply], last = self._frame(last, ply), ply
        return [*self._frames.values()]

    def _is_shown(self, ply: int) -> bool:
        mover = self.game.mover(state := self._states[ply])[0]
        if self._news:
            return bool(mover == self.seat)
        is_last = self.names is not None and ply == len(self.moves)
        return bool(is_last or mover != CHANCE or self.game.over(state)[0])

    def _frame(self, last: int | None, ply: int) -> Frame:
        game, state = self.game, self._states[ply]
        mover = int(game.mover(state)[0]) if is_decision(game, state)[0] else None
        if self._news:
            drawing, names = shown = shown_to(game, state, self.seat)
            news = [*([] if last is None else [self._event(last)]), *self._news.until(shown)]
        else:
            drawing, names = self._revealed(state), {} if mover is None else game.move_names(state)
            news = [self._event(each) for each in range(last or 0, ply)]
        reply_to = None if last is None else self.moves[last]
        return Frame(mover, [*names.values()], [*names], for_page(drawing), news, reply_to)

    def _event(self, ply: int) -> Event:
        state, action = self._states[ply], self.moves[ply : ply + 1]
        return Event(int(self.game.mover(state)[0]), self.game.turn_name(state, action))

    def _revealed(self, state: States) -> Drawing:
        """A game may have a board only as each player sees it."""
        whole = draw(self.game, state)
        if whole.board or not self.game.hides:
            return whole
        return replace(whole, board=draw(self.game, state, self.seat).board)


def for_page(drawing: Drawing) -> dict[str, Board | str | None]:
    return {"board": drawing.board, "text": drawing.text}
