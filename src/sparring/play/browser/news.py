"""What has happened since a person's last turn, where the game hides something."""

from dataclasses import dataclass

import numpy as np

from sparring.games import Game, States
from sparring.games.drawing import Drawing, draw

MOST_POSITIONS = 3000  # that are tried for one turn


@dataclass(frozen=True)
class Event:
    mover: int  # or CHANCE
    name: str | None  # of its action, unless that is hidden


Shown = tuple[Drawing, dict[str, int]]  # at a turn: the position, and the legal moves by name


def shown_to(game: Game, state: States, seat: int) -> Shown:
    return draw(game, state, seat), game.move_names(state)


class News:
    """Follows every line of play that would have shown the person the same, and tells what they all
    agree on. It is never given the true state, so it cannot tell a secret.

    Once there are too many lines, it tells nothing more.
    """

    def __init__(self, game: Game, seat: int) -> None:
        self._game, self._seat, self._states = game, seat, game.start(1)

    def play(self, action: int) -> None:
        """The person's own."""
        self._states = self._game.play(self._states, np.full(len(self._states), action))

    def until(self, shown: Shown) -> list[Event]:
        """Up to the person's next turn, which looks so."""
        game = self._game
        fits = [each for each in self._lines() if shown_to(game, each[0], self._seat) == shown]
        self._states = np.concatenate([self._states[:0], *(state for state, _ in fits)])
        stories = {events for _, events in fits}
        if len({tuple(each.mover for each in events) for events in stories}) != 1:
            return []  # even who has moved is a secret
        return [
            alike[0] if len({*alike}) == 1 else Event(alike[0].mover, None)
            for alike in zip(*stories, strict=True)
        ]

    def _lines(self) -> list[tuple[States, tuple[Event, ...]]]:
        game, tried, found = self._game, 0, []
        waiting: list[tuple[States, tuple[Event, ...]]] = [(e, ()) for e in self._states[:, None]]
        while waiting:
            state, events = waiting.pop()
            if game.over(state)[0]:
                continue
            if (mover := int(game.mover(state)[0])) == self._seat:
                found.append((state, events))
                continue
            names = game.move_names(state)
            if (tried := tried + len(names)) > MOST_POSITIONS:
                return []
            afters = game.play(state.repeat(len(names), axis=0), [*names.values()])
            for name, after in zip(names, afters[:, None], strict=True):
                waiting.append((after, (*events, Event(mover, name))))
        return found
