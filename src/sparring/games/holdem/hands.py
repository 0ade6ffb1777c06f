"""Cards as other programs write them, some of which may be unknown."""

from collections import Counter
from collections.abc import Sequence

from sparring.errors import UsageError
from sparring.games.holdem.limit import CARDS

UNKNOWN = -1
_NUMBERS = {name.lower(): number for number, name in enumerate(CARDS)}


def cards_in(text: str) -> list[int]:
    """As in `AsKd` or `As??`."""
    letters = text.lower().replace("10", "t")
    names = [letters[i : i + 2] for i in range(0, len(letters), 2)]
    if any(name not in _NUMBERS and (len(name) < 2 or "?" not in name) for name in names):
        raise UsageError(f"has {text:.40} in place of cards such as AsKd")
    return [_NUMBERS.get(name, UNKNOWN) for name in names]


def spelt(cards: Sequence[int]) -> str:
    return "".join("??" if card == UNKNOWN else CARDS[card] for card in cards)


def with_stand_ins(holes: Sequence[Sequence[int]], board: Sequence[int]) -> list[int]:
    """All the hole cards as chance deals them, with some unused card for each unknown one."""
    dealt = [card for hole in holes for card in hole]
    known = Counter(card for card in (*dealt, *board) if card != UNKNOWN)
    if twice := [card for card, count in known.items() if count > 1]:
        raise UsageError(f"it deals {CARDS[twice[0]]} twice")
    unused = (card for card in range(len(CARDS)) if card not in known)
    return [next(unused) if card == UNKNOWN else card for card in dealt]
