"""An opening book: values of positions, in which mirror images and transpositions are one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, ValidationError

from sparring.errors import UsageError
from sparring.games import States, mover_sign
from sparring.games.registry import mismatch
from sparring.games.stones import StoneGame
from sparring.storage.records import encode_record, parse_record
from sparring.text import read_text
from sparring.versions import BOOK_FORMAT

MAX_BYTES = 2**28
VARIETY = 0.04  # a move whose value is this close to the best may be played

Key = tuple[int, ...]  # the words of a state, in the lowest of its symmetric images
_Word = Annotated[int, Field(ge=0, lt=2**64)]
_Row = tuple[_Word, _Word, _Word, Annotated[float, Field(ge=-1, le=1)], bool]


@dataclass(frozen=True)
class _File:
    game: str
    positions: list[_Row]


@dataclass(frozen=True)
class Move:
    action: int
    child: Key
    sign: int  # turns the child's value into the mover's


@dataclass
class Book:
    """Every move of an `expanded` position leads to one with a value, and its own is their best."""

    game: StoneGame
    values: dict[Key, float] = field(default_factory=dict)  # for the mover
    expanded: set[Key] = field(default_factory=set)

    @classmethod
    def read(cls, game: StoneGame, path: Path) -> "Book":
        text = read_text(path, MAX_BYTES)
        try:
            stored = parse_record(text, path, _File, BOOK_FORMAT)
        except ValidationError:
            raise UsageError(f"{path} is not a whole book, as `sparring book` writes") from None
        if stored.game != game.id:
            raise UsageError(f"the book {path} {mismatch(stored.game[:40], game)}")
        rows = stored.positions
        return cls(game, {row[:3]: row[3] for row in rows}, {row[:3] for row in rows if row[4]})

    def encode(self) -> bytes:
        rows = [(*key, round(value, 4), key in self.expanded) for key, value in self.values.items()]
        return encode_record({"game": self.game.id, "positions": rows}, BOOK_FORMAT)

    def keys(self, states: States) -> list[Key]:
        count = self.game.symmetries
        images = self.game.transform(states.repeat(count, 0), np.tile(range(count), len(states)))
        rows = images.reshape(len(states), count, self.game.words).tolist()
        return [tuple(min(row)) for row in rows]

    def moves(self, state: States) -> list[Move]:
        game, actions = self.game, self.game.options(state)[1]
        after = game.play(state.repeat(len(actions), 0), actions)
        movers = mover_sign(game, state) * mover_sign(game, after)
        return list(map(Move, actions.tolist(), self.keys(after), movers.tolist()))

    def worth(self, move: Move) -> float:
        return move.sign * self.values.get(move.child, -move.sign)

    def choose(self, state: States, rng: np.random.Generator) -> int | None:
        """None if the position is out of the book."""
        if self.keys(state)[0] not in self.expanded:
            return None
        best = max(map(self.worth, moves := self.moves(state)))
        return int(rng.choice([m.action for m in moves if self.worth(m) >= best - VARIETY]))
