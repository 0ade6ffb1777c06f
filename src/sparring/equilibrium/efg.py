"""Gambit's .efg files.

OpenSpiel has a reader too, but it refuses outcomes at inner nodes and descriptions that are not
repeated, both of which Gambit allows, and does not name the line of a mistake.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from sparring.equilibrium.tree import Decision, Limit, Node, Tree, flatten
from sparring.errors import UsageError
from sparring.text import read_text

MAX_FILE_BYTES = 2**24
MAX_NUMBER = 1e12

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+(")?|[{}]|[^\s,{}"]+', re.DOTALL)
T = TypeVar("T")


def read_efg(path: Path, limit: Limit) -> Tree:
    reader = _Reader(read_text(path, MAX_FILE_BYTES))
    try:
        tree = flatten(reader.header(), reader.nodes(), limit)
        if reader.next:
            raise UsageError(f"the tree is complete, but {reader.take()[:20]!r} follows")
    except UsageError as error:
        raise UsageError(f"{path}, line {reader.line()}: {error}") from None
    return tree


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._tokens = text, _TOKEN.finditer(text)
        self._ahead, self._place = next(self._tokens, None), 0
        self._players = 0
        # By their numbers, for where the file gives no more than that.
        self._decisions: dict[tuple[int, int], Decision] = {}
        self._chances: dict[int, list[float]] = {}
        self._outcomes: dict[int, list[float]] = {0: []}

    @property
    def next(self) -> str:
        return self._ahead[0] if self._ahead else ""

    def line(self) -> int:
        return self._text.count("\n", 0, self._place) + 1

    def take(self) -> str:
        if not (token := self._ahead):
            raise UsageError("it ends before the tree is complete")
        self._place, self._ahead = token.start(), next(self._tokens, None)
        return token[0]

    def header(self) -> int:
        if not self.next or [self.take().upper(), self.take()] != ["EFG", "2"]:
            raise UsageError("a Gambit file starts with EFG 2 R")
        self.take()
        self._name()
        self._players = len(self._list(self._name))
        self._optional_name()  # a comment
        return self._players

    def nodes(self) -> Iterator[Node]:
        while self.next:
            if (kind := self.take()).lower() not in ("c", "p", "t"):
                raise UsageError(f"a node starts with c, p or t, not {kind[:20]!r}")
            label = self._name()
            decision = self._decision(label) if kind.lower() == "p" else None
            chances = self._chance() if kind.lower() == "c" else []
            yield Node(decision, chances, self._outcome())

    def _decision(self, label: str) -> Decision:
        player, number, name = self._whole(), self._whole(), self._optional_name()
        if not 1 <= player <= self._players:
            raise UsageError(f"there is no player {player}")
        actions = tuple(self._list(self._name)) if self.next == "{" else ()
        given = Decision(player - 1, number, name or label or str(number), actions)
        known = self._decisions.setdefault((player, number), given)
        if not known.actions:
            raise UsageError(f"player {player}'s information set {number} has no actions")
        if actions and actions != known.actions:
            raise UsageError(f"player {player}'s information set {number} had other actions before")
        return known

    def _chance(self) -> list[float]:
        number = self._whole()
        self._optional_name()
        if self.next == "{":
            chances = self._list(lambda: (self._name(), self._number())[1])
            # Each may be off by half of the last decimal that any has, from the second on.
            digits = next((n for n in range(2, 7) if all(p == round(p, n) for p in chances)), 6)
            rounding = 0.5001 * len(chances) * 10**-digits
            if abs((total := sum(chances)) - 1) > min(rounding, 0.1) or min(chances) < 0:
                raise UsageError(f"chances must be 0 or more and add up to 1, not {total:g}")
            self._chances[number] = [chance / total for chance in chances]
        if number not in self._chances:
            raise UsageError(f"chance's information set {number} has no actions")
        return self._chances[number]

    def _outcome(self) -> list[float]:
        number = self._whole()
        self._optional_name()
        if self.next == "{":
            if len(payoffs := self._list(self._number)) != self._players:
                raise UsageError(f"expected {self._players} payoffs, but found {len(payoffs)}")
            if number:  # files written by hand often give every outcome the same number
                self._outcomes[number] = payoffs
            return payoffs
        if number not in self._outcomes:
            raise UsageError(f"outcome {number} has no payoffs")
        return self._outcomes[number]

    def _list(self, item: Callable[[], T]) -> list[T]:
        if (token := self.take()) != "{":
            raise UsageError(f"expected {{, but found {token[:20]!r}")
        items = []
        while self.next != "}":
            items.append(item())
        self.take()
        return items

    def _name(self) -> str:
        is_quoted, token = self._ahead and self._ahead[1], self.take()
        if not is_quoted:
            raise UsageError(f"expected a name in straight quotes, but found {token[:20]!r}")
        return re.sub(r'\\(["\\])', r"\1", token[1:-1])

    def _optional_name(self) -> str:
        return self._name() if self.next.startswith('"') else ""

    def _whole(self) -> int:
        if not (token := self.take()).isdecimal() or len(token) > 12:
            raise UsageError(f"expected a whole number, but found {token[:20]!r}")
        return int(token)

    def _number(self) -> float:
        token = self.take()
        above, slash, below = token.replace("\u2212", "-").partition("/")
        try:
            if abs(number := float(above) / (float(below) if slash else 1)) <= MAX_NUMBER:
                return number
        except (ValueError, ZeroDivisionError):
            pass
        raise UsageError(f"expected a number up to {MAX_NUMBER:g}, but found {token[:20]!r}")
