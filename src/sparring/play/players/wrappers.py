"""Players that make some moves themselves, and leave the rest to another."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sparring.games import States
from sparring.games.tables import open_tables
from sparring.play.book import Book
from sparring.play.clocks import Clock
from sparring.play.players.player import Actions, Player, SearchListener


class Wrapper(Player):
    def __init__(self, inner: Player) -> None:
        super().__init__(inner.game)
        self.inner = inner
        self.one_game_at_a_time = inner.one_game_at_a_time
        self.timed, self.threads, self.is_outside = inner.timed, inner.threads, inner.is_outside

    def set_clock(self, clock: Clock | None) -> None:
        self.inner.set_clock(clock)

    def set_listener(self, listener: SearchListener | None) -> None:
        self.inner.set_listener(listener)

    def set_depth(self, depth: int) -> None:
        self.inner.set_depth(depth)

    def files(self) -> list[Path]:
        return self.inner.files()

    def dead_stones(self, history: Sequence[int]) -> frozenset[int] | None:
        return self.inner.dead_stones(history)

    def set_dispute(self, is_on: bool) -> None:
        self.inner.set_dispute(is_on)

    def outside_cpu_seconds(self) -> float:
        return self.inner.outside_cpu_seconds()

    @abstractmethod
    def _own_moves(self, states: States, seed: int) -> tuple[NDArray[np.bool_], Actions]:
        """Which positions it takes on, and its moves in those."""

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        return self._with_the_rest(*self._own_moves(states, seed), states, histories, seed)

    def _with_the_rest(
        self,
        taken: NDArray[np.bool_],
        own: Actions,
        states: States,
        histories: Sequence[Sequence[int]],
        seed: int,
    ) -> Actions:
        """Its own moves, and the inner player's in the other positions."""
        actions = np.zeros(len(states), np.int64)
        actions[taken] = own
        if left := np.flatnonzero(~taken).tolist():
            actions[left] = self.inner.choose(states[left], [histories[i] for i in left], seed)
        return actions


def unwrapped(player: Player) -> Player:
    while isinstance(player, Wrapper):
        player = player.inner
    return player


class WithSolver(Wrapper):
    """Plays perfectly when this many cells or fewer are empty."""

    def __init__(self, inner: Player, empties: int) -> None:
        super().__init__(inner)
        assert self.game.solver
        self.empties, self._solver = empties, self.game.solver

    def _own_moves(self, states: States, seed: int) -> tuple[NDArray[np.bool_], Actions]:
        late = self._solver.empties(states) <= self.empties
        return late, self._solver.solve(states[late])[:, 0]


def solved_empties(player: Player) -> int:
    """What its `solve` option says."""
    if isinstance(player, WithSolver):
        return player.empties
    return solved_empties(player.inner) if isinstance(player, Wrapper) else 0


class WithTables(Wrapper):
    """Overrules any move that the endgame tables know to be worse than another."""

    def __init__(self, inner: Player, folder: Path) -> None:
        super().__init__(inner)
        self._tables, self._folder = open_tables(self.game, folder), folder

    def files(self) -> list[Path]:
        return [*super().files(), self._folder]

    def _own_moves(self, states: States, seed: int) -> tuple[NDArray[np.bool_], Actions]:
        found = self._tables.probe(states)
        decided = found.known & (found.score != 0)
        return decided, self._tables.best_moves(states[decided]).argmax(axis=1)

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        actions, best = super().choose(states, histories, seed), self._tables.best_moves(states)
        return np.where(best[np.arange(len(states)), actions], actions, best.argmax(axis=1))


class WithBook(Wrapper):
    """Plays from an opening book for as long as the game stays in it."""

    def __init__(self, inner: Player, path: Path) -> None:
        super().__init__(inner)
        self._book, self._path = Book.read(self.game, path), path

    def files(self) -> list[Path]:
        return [*super().files(), self._path]

    def _own_moves(self, states: States, seed: int) -> tuple[NDArray[np.bool_], Actions]:
        rng = np.random.default_rng(seed)
        moves = [self._book.choose(state, rng) for state in states[:, None]]
        known = [move for move in moves if move is not None]
        return np.array([move is not None for move in moves]), np.array(known, np.int64)


class WithBlunders(Wrapper):
    """Plays this share of its moves at random."""

    def __init__(self, inner: Player, share: float) -> None:
        super().__init__(inner)
        self._share = share

    def _own_moves(self, states: States, seed: int) -> tuple[NDArray[np.bool_], Actions]:
        careless = np.random.default_rng(seed).random(len(states)) < self._share
        return careless, self.game.bot_moves(states[careless], seed, "style", style="random")
