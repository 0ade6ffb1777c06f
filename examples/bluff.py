"""A small game of bluffing, from docs/tutorial.md."""

from random import Random
from typing import NamedTuple

CARDS, MOST_RAISES = 6, 3
FOLD, CALL, RAISE = range(3)


class Hand(NamedTuple):
    cards: tuple[int, ...]  # of the players who have been dealt one
    bids: tuple[int, ...]


class Bluff:
    name, actions, hidden = "bluff", 3, True
    max_return = 1 + MOST_RAISES

    def start(self) -> Hand:
        return Hand((), ())

    def mover(self, state: Hand) -> int | str:
        return "chance" if len(state.cards) < 2 else len(state.bids) % 2

    def chances(self, state: Hand) -> dict[int, float]:
        deck = [card for card in range(CARDS) if card not in state.cards]
        return dict.fromkeys(deck, 1 / len(deck))

    def legal(self, state: Hand) -> list[int]:
        if FOLD in state.bids or CALL in state.bids[1:]:
            return []
        raises = state.bids.count(RAISE)
        return [FOLD] * (raises > 0) + [CALL] + [RAISE] * (raises < MOST_RAISES)

    def after(self, state: Hand, action: int) -> Hand:
        if len(state.cards) < 2:
            return Hand((*state.cards, action), ())
        return Hand(state.cards, (*state.bids, action))

    def returns(self, state: Hand) -> int:
        raises = state.bids.count(RAISE)
        if state.bids[-1] == FOLD:  # which gives up the stake from before the last raise
            return raises if len(state.bids) % 2 == 0 else -raises
        return 1 + raises if state.cards[0] > state.cards[1] else -1 - raises

    def observe(self, state: Hand, player: int) -> list[bool]:
        card = [state.cards[player] == each for each in range(CARDS)]
        raises = [state.bids.count(RAISE) == each for each in range(MOST_RAISES + 1)]
        return [*card, *raises, state.bids[:1] == (CALL,)]

    def resample(self, state: Hand, player: int, random: Random) -> Hand:
        own = state.cards[player]
        other = random.choice([card for card in range(CARDS) if card != own])
        return Hand((other, own) if player else (own, other), state.bids)

    def text(self, state: Hand, player: int) -> str:
        card = state.cards[player] + 1 if player < len(state.cards) else "not dealt yet"
        bids = ", ".join(("fold", "call", "raise")[bid] for bid in state.bids)
        return f"Your card: {card}\nBids: {bids or 'none'}"

    def action_name(self, state: Hand, action: int) -> str:
        return str(action + 1) if len(state.cards) < 2 else ("fold", "call", "raise")[action]
