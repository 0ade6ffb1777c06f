"""An opening book: values of positions, in which mirror images and transpositions are one."""

from dataclasses import dataclass, field
from pathlib import Path
from types import GenericAlias
from typing import Annotated, Any

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from sparring.errors import UsageError
from sparring.games import CHANCE, Game, States, mover_sign
from sparring.games.registry import mismatch
from sparring.games.transcripts import positions_after
from sparring.storage.records import encode_record, parse_record
from sparring.text import read_text
from sparring.versions import BOOK_FORMAT

MAX_BYTES = 2**28
VARIETY = 0.04  # a move whose value is this close to the best may be played; dice need none

Key = tuple[int, ...]  # the words of a state, in the lowest of its symmetric images
_Word = Annotated[int, Field(ge=0, lt=2**64)]
_Value = Annotated[float, Field(ge=-1, le=1)]


@dataclass(frozen=True)
class _File:
    game: str
    positions: list[object]


@dataclass(frozen=True)
class Move:
    """A whole turn, or a roll."""

    action: int  # its first
    child: Key
    sign: int  # turns the child's value into the mover's
    chance: float = 0  # of a roll


@dataclass
class Book:
    """Every move of an `expanded` position leads to one with a value, and its own comes from those.

    Where the dice are to be rolled, player 1 counts as the mover.
    """

    game: Game
    values: dict[Key, float] = field(default_factory=dict)  # for the mover
    expanded: set[Key] = field(default_factory=set)

    def __post_init__(self) -> None:
        if not self.game.packs_states:
            raise UsageError(f"a book stores positions, and those of {self.game.name} cannot be")

    @classmethod
    def read(cls, game: Game, path: Path) -> "Book":
        book, text = cls(game), read_text(path, MAX_BYTES)
        shape: Any = GenericAlias(
            list, GenericAlias(tuple, (*[_Word] * game.stored_words, _Value, bool))
        )
        try:
            stored = parse_record(text, path, _File, BOOK_FORMAT)
            if stored.game != game.id:
                raise UsageError(f"the book {path} {mismatch(stored.game[:40], game)}")
            rows = TypeAdapter(shape).validate_python(stored.positions)
        except ValidationError:
            raise UsageError(f"{path} is not a whole book, as `sparring book` writes") from None
        book.values = {each[:-2]: each[-2] for each in rows}
        book.expanded = {each[:-2] for each in rows if each[-1]}
        return book

    def encode(self) -> bytes:
        rows = [(*key, round(value, 4), key in self.expanded) for key, value in self.values.items()]
        return encode_record({"game": self.game.id, "positions": rows}, BOOK_FORMAT)

    @property
    def is_full(self) -> bool:
        """Whether its file could soon be too large to read."""
        longest_row = len(f"{2**64}, ") * self.game.stored_words + len("[-0.1234, false], ")
        return len(self.values) * longest_row > 0.99 * MAX_BYTES

    def keys(self, states: States) -> list[Key]:
        game, count = self.game, self.game.symmetries
        states = game.without_counts(states).repeat(count, 0)
        images = game.transform(states, np.arange(len(states)) % count)
        return [tuple(min(row)) for row in images.reshape(-1, count, game.stored_words).tolist()]

    def moves(self, state: States) -> list[Move]:
        game, turns = self.game, [actions for _, actions in self.game.written_turns(state)]
        after = positions_after(game, turns, state)
        signs = (mover_sign(game, state) * mover_sign(game, after)).tolist()
        chances = game.chances(state).tolist() if game.mover(state)[0] == CHANCE else None
        firsts = [turn[0] for turn in turns]
        return list(map(Move, firsts, self.keys(after), signs, chances or [0] * len(turns)))

    def worth(self, move: Move) -> float:
        return move.sign * self.values.get(move.child, -move.sign)

    def backed_up(self, moves: list[Move]) -> float:
        """The value of the position that has these moves."""
        if moves[0].chance:
            return max(-1, min(1, sum(move.chance * self.worth(move) for move in moves)))
        return max(map(self.worth, moves))

    def choose(self, state: States, rng: np.random.Generator) -> int | None:
        """None if the position is out of the book. A turn that it has begun it also finishes."""
        begun = self.game.mid_turn(state)[0]
        if not (begun or self.keys(state)[0] in self.expanded):
            return None
        moves = self.moves(state)
        if begun and not all(move.child in self.values for move in moves):
            return None
        least = self.backed_up(moves) - VARIETY * (not (begun or self.game.has_chance))
        return int(rng.choice([move.action for move in moves if self.worth(move) >= least]))
