"""What the page shows of a hand. web/games/holdem.js draws it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sparring.games.core import CHANCE, States
from sparring.games.game import Game
from sparring.games.holdem.hand_names import best_five, hand_name
from sparring.games.holdem.limit import BOARD_CARDS, CARDS, ROUNDS, Limit


class HandPresenter:
    view = "holdem"

    def __init__(self, game: Game, limit: Limit) -> None:
        self._game, self._limit = game, limit

    def private_plies(self, seat: int) -> range:
        return range(2 * seat, 2 * seat + 2)

    def has_shown(self, state: States, seat: int) -> bool:
        betting = self._limit.betting(state)
        return bool(betting.round[0] == self._limit.rounds and not betting.folded[0, seat])

    def caption(self, state: States, action: int) -> str:
        name, mover = self._game.action_name(state, action), self._game.mover(state)[0]
        if name not in ("call", "bet", "raise"):
            return name
        betting = self._limit.betting(np.concatenate([state, self._game.play(state, [action])]))
        before, after = betting.spent[:, mover]
        if name != "raise":
            return f"{name} {after - before}"
        # The stake of a round is one bet for each raise, and before the flop the big blind too.
        size = after - betting.spent[0].max()
        return f"raise to {size * (betting.raises[1] + (betting.round[0] == 0))}"

    def scene(
        self, states: States, known: Sequence[int | None], returns: Sequence[float] | None
    ) -> dict[str, Any]:
        game, limit = self._game, self._limit
        betting, movers = limit.betting(states), game.mover(states)[:-1].tolist()
        dealt = [card for card, mover in zip(known, movers, strict=True) if mover == CHANCE]
        board = [card for card in dealt[2 * limit.players :] if card is not None]
        now, spent, is_over = int(betting.round[-1]), betting.spent[-1], game.over(states)[-1]
        # Each player who is still in has matched the stake of the earlier rounds.
        earlier = betting.spent[betting.round == now][0].max() if now else 0
        bets = np.maximum(spent - earlier, 0) * (not is_over)
        prizes = spent + returns if returns else np.zeros(limit.players)

        def at(seat: int) -> dict[str, Any]:
            hole = [*dealt[2 * seat : 2 * seat + 2], None, None][:2]
            cards = [*(card for card in hole if card is not None), *board]
            is_seen, has_folded = None not in hole, bool(betting.folded[-1, seat])
            shows_winner = is_seen and now == limit.rounds and prizes[seat] > 0
            last = max((ply for ply, mover in enumerate(movers) if mover == seat), default=None)
            action = None if last is None else known[last]
            return {
                "cards": [None if card is None else CARDS[card] for card in hole],
                "hand": hand_name(cards) if is_seen and not has_folded else None,
                "winning": [CARDS[card] for card in best_five(cards)] if shows_winner else [],
                "has_folded": has_folded,
                "bet": int(bets[seat]),
                "prize": float(prizes[seat]),
                "action": None if action is None else self.caption(states[last, None], action),
                "acted_in": None if last is None else ROUNDS[betting.round[last]],
            }

        return {
            "round": "showdown" if now == limit.rounds else ROUNDS[now],
            "board": [CARDS[card] for card in board],
            "board_size": BOARD_CARDS[limit.rounds - 1],
            "pot": int(spent.sum()),
            "button": limit.players - 1,
            "seats": [at(seat) for seat in range(limit.players)],
        }
