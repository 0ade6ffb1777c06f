"""Othello, one square at a time."""

from dataclasses import dataclass
from itertools import product
from typing import Self

SIZE = 8
PASS = SIZE * SIZE
DIRECTIONS = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


@dataclass(frozen=True)
class Othello:
    """Player 0 is Black. Square 0 is a1 and square 7 is h1."""

    discs: tuple[frozenset[int], frozenset[int]] = (frozenset({28, 35}), frozenset({27, 36}))
    mover: int = 0

    def legal(self) -> list[int]:
        """In ascending order, and empty when the game is over."""
        return self._placements(self.mover) or ([PASS] if self._placements(1 - self.mover) else [])

    def after(self, action: int) -> Self:
        gained = set() if action == PASS else {action, *self._flips(self.mover, action)}
        own, other = self.discs[self.mover] | gained, self.discs[1 - self.mover] - gained
        return type(self)((other, own) if self.mover else (own, other), 1 - self.mover)

    def margin(self) -> int:
        """Black's lead, with the empty squares going to the winner."""
        black, white = map(len, self.discs)
        return 0 if black == white else PASS - 2 * white if black > white else 2 * black - PASS

    def knockout(self) -> int | None:
        """The first move that takes the opponent's last disc."""
        return next((a for a in self.legal() if not self.after(a).discs[1 - self.mover]), None)

    def pack(self) -> tuple[int, ...]:
        """The native core's row for this position."""
        return (*(sum(1 << square for square in discs) for discs in self.discs), self.mover)

    def _placements(self, player: int) -> list[int]:
        empty = set(range(PASS)).difference(*self.discs)
        return [square for square in sorted(empty) if self._flips(player, square)]

    def _flips(self, player: int, square: int) -> list[int]:
        flips = []
        for down, right in DIRECTIONS:
            row, column = divmod(square, SIZE)
            run: list[int] = []
            while 0 <= (row := row + down) < SIZE and 0 <= (column := column + right) < SIZE:
                reached = row * SIZE + column
                if reached in self.discs[player]:
                    flips += run
                if reached not in self.discs[1 - player]:
                    break
                run.append(reached)
        return flips
