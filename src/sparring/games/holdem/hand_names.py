"""A poker hand as people describe it. Cards are chance's actions."""

from collections.abc import Sequence
from itertools import combinations

from sparring.games.holdem.native import native

RANKS = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)
PLURALS = tuple(f"{rank}es" if rank == "six" else f"{rank}s" for rank in RANKS)
WHEEL = [12, 3, 2, 1, 0]  # the straight in which the ace is low
CATEGORY_BIT = 26
CATEGORIES = (
    "{high} high",
    "a pair of {first}",
    "two pair, {first} and {second}",
    "three {first}",
    "a straight, {high} high",
    "a flush, {high} high",
    "a full house, {first} full of {second}",
    "four {first}",
    "a straight flush, {high} high",
)


def best_five(cards: Sequence[int]) -> tuple[int, ...]:
    """Or all, of fewer."""
    choices = [*combinations(cards, min(5, len(cards)))]
    return choices[native.worths(choices).argmax()]


def hand_name(cards: Sequence[int]) -> str:
    """Of two to seven cards."""
    ranks = [card // 4 for card in best_five(cards)]
    order = sorted({*ranks}, key=lambda rank: (ranks.count(rank), rank), reverse=True)
    category = CATEGORIES[native.worths([cards])[0] >> CATEGORY_BIT]
    first, second = order[0], order[min(1, len(order) - 1)]
    high = second if order == WHEEL else first
    return category.format(high=RANKS[high], first=PLURALS[first], second=PLURALS[second])
