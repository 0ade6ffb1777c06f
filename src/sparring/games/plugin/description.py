"""What a plugin game says of itself, checked before any of it is relied on."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sparring.errors import GameError

MAX_ACTIONS = 32767
MAX_OBSERVATION = 2**16  # numbers
MAX_SYMMETRIES = 24
MAX_PLAYERS = 8
MAX_RETURN = 10**9
DEFAULT_MAX_LENGTH, LONGEST = 10_000, 30_000  # actions, dice included

Permutation = tuple[int, ...]
FOR_DUELS = frozenset({"heuristic", "ownership"})  # which speak for player 0 against player 1
FOR_OPEN_GAMES = frozenset({"winning_move", "mid_turn"})  # which would tell what is hidden


class Description(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    name: str = Field(pattern=r"^[\w-]{1,40}$")
    actions: int = Field(ge=1, le=MAX_ACTIONS)
    shape: tuple[Annotated[int, Field(ge=1)], ...] = Field(min_length=1, max_length=3)
    methods: frozenset[str]  # the optional ones that it has
    by_player: frozenset[str] = frozenset()  # the methods that take a player
    players: int = Field(2, ge=1, le=MAX_PLAYERS)
    lists_scores: bool = False  # whether returns() gives one for each player
    shape_without_seats: tuple[int, ...] = ()  # if Sparring adds them
    sides: tuple[str, ...] = ()
    max_length: int | None = Field(None, ge=1, le=LONGEST)
    max_return: float = Field(1, gt=0, le=MAX_RETURN)
    repetitions: int | None = Field(None, ge=2)
    symmetries: tuple[tuple[Permutation, Permutation], ...] = ()
    pieces: int = Field(2, ge=1, le=32)
    patterns: tuple[tuple[int, ...], ...] = ()
    hidden: bool | None = None  # whether it hides information, if it has said
    one_sided: bool = False  # it has said that one player may win every game
    legal_ends_rolls: bool = False  # whether legal() is empty at a roll only if the game is over

    @classmethod
    def of(cls, where: str, values: Mapping[str, Any]) -> "Description":
        try:
            about = cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            field = problem["loc"][0]
            key = "the shape of an observation" if field == "shape" else field
            why = "use letters, digits, _ and - only" if key == "name" else problem["msg"].lower()
            if key in (
                "players",
                "sides",
                "repetitions",
                "symmetries",
                "pieces",
                "patterns",
                "one_sided",
            ):
                why += ". If it means something else in your game, rename it"
            raise GameError(f"{where}: {key} cannot be {problem['input']!r:.60}; {why}") from None
        if len(about.sides) not in (0, about.players):
            raise GameError(
                f"{where}: sides has {len(about.sides)} names for {about.players} players. If it "
                "means something else in your game, rename it"
            )
        planes, cells = about.grid[0], about.grid[1] * about.grid[2]
        if (size := math.prod(about.shape)) > MAX_OBSERVATION:
            raise GameError(
                f"{where}: an observation has {size:,} numbers; the limit is {MAX_OBSERVATION:,}"
            )
        if about.patterns and about.pieces > planes:
            raise GameError(
                f"{where}: patterns read {about.pieces} planes (`pieces`), but it has {planes}"
            )
        if any(not 0 <= cell < cells for pattern in about.patterns for cell in pattern):
            raise GameError(f"{where}: a pattern has a cell outside 0 to {cells - 1}")
        counts = {"cells": cells, "actions": about.actions}
        for number, pair in enumerate(about.symmetries):
            for (what, count), images in zip(counts.items(), pair, strict=True):
                if sorted(images) != list(range(count)):
                    raise GameError(
                        f"{where}: symmetry {number} must list the {what} 0 to {count - 1}, once"
                    )
        is_duel = about.is_opposed and not about.hidden
        unused = (frozenset() if is_duel else FOR_DUELS) | (
            FOR_OPEN_GAMES if about.hidden else {*()}
        )
        sides = about.sides or tuple(f"player {seat}" for seat in range(about.players))
        return about.model_copy(update={"methods": about.methods - unused, "sides": sides})

    @property
    def is_opposed(self) -> bool:
        return self.players == 2 and not self.lists_scores

    @property
    def grid(self) -> tuple[int, ...]:
        """Planes, rows and columns. A flat observation is one row of one plane."""
        return (1, 1, *self.shape)[-3:]

    def with_seats(self) -> "Description":
        """A flat observation gains a number for each seat, and any other a plane."""
        planes, *board = self.grid if len(self.shape) > 1 else self.shape
        added = () if board else range(planes, planes + self.players)
        symmetries = tuple(((*cells, *added), actions) for cells, actions in self.symmetries)
        shapes = {"shape_without_seats": self.shape, "shape": (planes + self.players, *board)}
        return self.model_copy(update=shapes | {"symmetries": symmetries})

    @property
    def own_shape(self) -> tuple[int, ...]:
        return self.shape_without_seats or self.shape

    @property
    def seat_numbers(self) -> int:
        """That are 1 for the player's seat, at the end of an observation."""
        return (math.prod(self.shape) - math.prod(self.own_shape)) // self.players

    @property
    def draws_planes(self) -> bool:
        """Whether it says that its first two planes hold the mover's pieces and the other's."""
        return "pieces" in self.model_fields_set and self.pieces == 2 <= min(self.grid)

    @property
    def cap(self) -> int:
        return self.max_length or DEFAULT_MAX_LENGTH

    def images(self, where: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Of the cells and the actions, under every combination of the symmetries.

        The identity is first, and the order does not depend on how they were listed.
        """
        found = {tuple(range(self.grid[1] * self.grid[2])): tuple(range(self.actions))}
        fresh = list(found.items())
        while fresh:
            first = fresh.pop()
            for second in self.symmetries:
                cells, actions = (
                    tuple(b[i] for i in a) for a, b in zip(first, second, strict=True)
                )
                if cells not in found:
                    fresh.append((cells, actions))
                if found.setdefault(cells, actions) != actions or len(found) > MAX_SYMMETRIES:
                    raise GameError(
                        f"{where}: a false symmetry: combined, they move the actions unlike the "
                        f"cells, or make more than {MAX_SYMMETRIES}"
                    )
        return np.array(sorted(found)), np.array([found[cells] for cells in sorted(found)])
