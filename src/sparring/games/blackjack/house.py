"""The house's rules, which are the game's parameters."""

from dataclasses import dataclass, fields

from sparring.errors import UsageError
from sparring.text import suggestion

BET = 10  # the native rules count money in tenths
PAYOUTS = {"3:2": 15, "6:5": 12, "1:1": 10}
DOUBLES = {"any": (4, 21), "9-11": (9, 11), "10-11": (10, 11)}  # the lowest and highest totals
EXAMPLE = "blackjack(decks=1,hit_soft_17=true)"

_SWITCH = {"true": True, "false": False}
_CHOICES: dict[str, dict[str, object]] = {  # each parameter's values, as they are written
    "decks": {str(count): count for count in range(1, 9)},
    "hit_soft_17": {**_SWITCH},
    "double": {name: name for name in DOUBLES},
    "double_after_split": {**_SWITCH},
    "split_hands": {str(count): count for count in range(1, 5)},
    "surrender": {**_SWITCH},
    "pays": {name: name for name in PAYOUTS},
}


@dataclass(frozen=True)
class House:
    decks: int = 6
    hit_soft_17: bool = False
    double: str = "any"
    double_after_split: bool = True
    split_hands: int = 4  # the most that splitting may make
    surrender: bool = False
    pays: str = "3:2"  # for a natural

    @classmethod
    def read(cls, parameters: str) -> "House":
        given: dict[str, object] = {}
        for part in filter(None, "".join(parameters.split()).split(",")):
            key, _, value = part.partition("=")
            if key not in _CHOICES:
                hint = suggestion(key, _CHOICES)
                raise UsageError(f"blackjack has no parameter {key!r:.30}; {hint}, as in {EXAMPLE}")
            if key in given:
                raise UsageError(f"blackjack's {key} is given twice")
            if value not in _CHOICES[key]:
                *first, last = _CHOICES[key]
                raise UsageError(
                    f"blackjack's {key} is {', '.join(first)} or {last}, not {value!r:.30}"
                )
            given[key] = _CHOICES[key][value]
        return cls(**given)  # type: ignore[arg-type]

    def unusual(self) -> list[str]:
        """The parameters that differ from the defaults, as read() takes them."""
        changed = (each.name for each in fields(self) if getattr(self, each.name) != each.default)
        return [f"{name}={getattr(self, name)}".lower() for name in changed]

    def layout(self) -> list[int]:
        """The House of native/games/blackjack/round.hpp."""
        switches = self.hit_soft_17, self.double_after_split, self.surrender
        return [self.decks, *switches, self.split_hands, PAYOUTS[self.pays], *DOUBLES[self.double]]
