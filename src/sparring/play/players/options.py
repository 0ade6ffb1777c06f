"""The `key=value,key=value` part of a player's spec."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from sparring.errors import UsageError
from sparring.text import suggestion

Number = TypeVar("Number", int, float)


class Options:
    """A player reads the options that it knows, and finish() refuses any that are left."""

    def __init__(self, player: str, text: str) -> None:
        self._player = player
        self._known: list[str] = []
        self._given: dict[str, str] = {}
        for option in filter(str.strip, text.split(",")):
            key, equals, value = (part.strip() for part in option.partition("="))
            if not equals or key.lower() in self._given:
                raise self.error(f"write each option once, as key=value, not {option!r}")
            self._given[key.lower()] = value

    def __contains__(self, key: str) -> bool:
        return key in self._given

    def peek(self, key: str) -> str | None:
        return self._given.get(key)

    def text(self, key: str) -> str | None:
        self._known.append(key)
        return self._given.pop(key, None)

    def integer(self, key: str, default: int, low: int, high: int) -> int:
        return self._ranged(int, key, default, low, high)

    def number(self, key: str, default: float, low: float, high: float) -> float:
        return self._ranged(float, key, default, low, high)

    def choice(self, key: str, choices: Sequence[str]) -> str:
        """The first choice is the default."""
        text = (self.text(key) or choices[0]).lower()
        if text not in choices:
            raise self.error(f"{key} cannot be {text!r}; {suggestion(text, choices)}")
        return text

    def rest(self) -> dict[str, str]:
        """Takes all that have not been read."""
        rest, self._given = self._given, {}
        return rest

    def finish(self, lacking: Collection[str] = ()) -> None:
        """`lacking` are options that the game cannot have, which are therefore not suggested."""
        known = [key for key in self._known if key not in lacking]
        for key in self._given:
            raise self.error(f"unknown option {key!r}; {suggestion(key, known)}")

    def _ranged(
        self, parse: Callable[[str], Number], key: str, default: Number, low: Number, high: Number
    ) -> Number:
        text = self.text(key)
        if text is None:
            return default
        try:
            if low <= (value := parse(text)) <= high:
                return value
        except ValueError:
            pass
        kind = "a whole number" if parse is int else "a number"
        raise self.error(f"{key} must be {kind} from {low} to {high}, not {text!r}")

    def error(self, problem: str) -> UsageError:
        return UsageError(f"player {self._player!r}: {problem}")
