"""Players that make some moves themselves, and leave the rest to another."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sparring.games import Floats, States
from sparring.games.tables import open_tables
from sparring.play.book import Book
from sparring.play.players.player import Actions, Player, even_chances

OPEN = -1  # in place of an action, where the choice is left to the inner player


class Wrapper(Player):
    overrules = False  # whether it makes moves of its own, for which it can state no chances

    def __init__(self, inner: Player, *files: Path) -> None:
        super().__init__(inner.game)
        self.inner, self.conditions, self._files = inner, inner.conditions, files
        self.one_game_at_a_time = inner.one_game_at_a_time
        self.solved_empties = inner.solved_empties
        self.timed, self.threads, self.is_outside = inner.timed, inner.threads, inner.is_outside

    def files(self) -> list[Path]:
        return [*self.inner.files(), *self._files]

    def dead_stones(self, history: Sequence[int]) -> frozenset[int] | None:
        return self.inner.dead_stones(history)

    def outside_cpu_seconds(self) -> float:
        return self.inner.outside_cpu_seconds()

    def chances(self, states: States) -> Floats | None:
        return None if self.overrules else self.inner.chances(states)

    def _own_moves(self, states: States, seed: int) -> Actions:
        """An action or OPEN in each position."""
        return np.full(len(states), OPEN)

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        actions = self._own_moves(states, seed)
        if left := np.flatnonzero(actions == OPEN).tolist():
            actions[left] = self._inner_moves(states[left], [histories[i] for i in left], seed)
        return actions

    def _inner_moves(self, states: States, lines: Sequence[Sequence[int]], seed: int) -> Actions:
        return self.inner.choose(states, lines, seed)


def unwrapped(player: Player) -> Player:
    while isinstance(player, Wrapper):
        player = player.inner
    return player


class WithSolver(Wrapper):
    """Plays perfectly when this many cells or fewer are empty."""

    overrules = True

    def __init__(self, inner: Player, empties: int) -> None:
        super().__init__(inner)
        assert self.game.solver
        self.solved_empties, self._solver = empties, self.game.solver

    def _own_moves(self, states: States, seed: int) -> Actions:
        actions = np.full(len(states), OPEN)
        late = self._solver.empties(states) <= self.solved_empties
        actions[late] = self.game.solve(states[late])[:, 0]
        return actions


class WithTables(Wrapper):
    """Overrules any move that the endgame tables know to be worse than another."""

    overrules = True

    def __init__(self, inner: Player, folder: Path) -> None:
        super().__init__(inner, folder)
        self._tables = open_tables(self.game, folder)

    def _own_moves(self, states: States, seed: int) -> Actions:
        found = self._tables.probe(states)
        is_decided = found.known & (found.score != 0)
        return np.where(is_decided, self._tables.best_moves(states).argmax(axis=1), OPEN)

    def _inner_moves(self, states: States, lines: Sequence[Sequence[int]], seed: int) -> Actions:
        actions, best = self.inner.choose(states, lines, seed), self._tables.best_moves(states)
        return np.where(best[np.arange(len(states)), actions], actions, best.argmax(axis=1))


class WithBook(Wrapper):
    """Plays from an opening book for as long as the game stays in it."""

    overrules = True

    def __init__(self, inner: Player, path: Path) -> None:
        super().__init__(inner, path)
        self._book = Book.read(self.game, path)

    def _own_moves(self, states: States, seed: int) -> Actions:
        rng = np.random.default_rng(seed)
        moves = [self._book.choose(state, rng) for state in states[:, None]]
        return np.array([OPEN if move is None else move for move in moves], np.int64)


class WithBlunders(Wrapper):
    """Plays this share of its moves at random."""

    def __init__(self, inner: Player, share: float) -> None:
        super().__init__(inner)
        self._share = share

    def chances(self, states: States) -> Floats | None:
        if (careful := self.inner.chances(states)) is None:
            return None
        return careful + np.float32(self._share) * (even_chances(self.game, states) - careful)

    def _own_moves(self, states: States, seed: int) -> Actions:
        actions = np.full(len(states), OPEN)
        # Not the draws that the inner player makes from this seed, or its chances would be skewed.
        careless = np.random.default_rng([seed, 1]).random(len(states)) < self._share
        actions[careless] = self.game.bot_moves(states[careless], seed, "style", style="random")
        return actions
