"""A sitting of a game that says itself what each player may see."""

import numpy as np

from sparring.games import Game, is_decision
from sparring.games.presenting import Presenter
from sparring.play.browser.news import Event
from sparring.play.browser.sitting import Frame, Sitting


class PresentedSitting(Sitting):
    """Every player's turn is a frame, as the person sees it. The end reveals no more than the
    game's presenter allows.
    """

    def __init__(self, game: Game, seat: int) -> None:
        super().__init__(game, seat)
        assert game.presenter
        self._presenter: Presenter = game.presenter
        self._news = None

    @property
    def is_secret(self) -> bool:
        return self.names is None

    def _frame(self, last: int | None, ply: int) -> Frame:
        game, presenter = self.game, self._presenter
        states, state = np.concatenate(self._states[: ply + 1]), self._states[ply]
        secrets = {
            at
            for seat in self.closed_seats
            if seat in self._unknown or not presenter.has_shown(state, seat)
            for at in presenter.private_plies(seat)
        }
        known = [None if at in secrets else action for at, action in enumerate(self.moves[:ply])]
        mover = int(game.mover(state)[0]) if is_decision(game, state)[0] else None
        legal = [] if mover is None else game.options(state)[1].tolist()
        return Frame(
            mover,
            legal,
            names=[presenter.caption(state, action) for action in legal],
            drawing=presenter.scene(
                states, known, self.returns if ply == len(self.moves) else None
            ),
            news=[self._told(at, known[at]) for at in range(last or 0, ply)],
            reply_to=None if last is None else known[last],
        )

    def _told(self, ply: int, action: int | None) -> Event:
        state = self._states[ply]
        name = None if action is None else self._presenter.caption(state, action)
        return Event(int(self.game.mover(state)[0]), name)
