"""Runs the native engine, which searches one game's positions against the clock."""

import math
import threading
from dataclasses import dataclass

from sparring.errors import UsageError
from sparring.games import Game, States
from sparring.heartbeat import beat
from sparring.play.analysis import Analysis, Variation
from sparring.play.search import Evaluate, is_native

UNLIMITED = 2**30  # simulations
NODE_BYTES, EDGE_BYTES = 64, 20  # in either search, about, and without the position
FEWEST_MOVES_TO_COME = 3
MOVES_IN_A_LATE_GAME = 10  # that are always expected to come, where the board does not tell
MOVES_FOR_A_PLY = 1 / 3  # that has been played, since a long game is likely to go on for long


@dataclass(frozen=True)
class Limits:
    """Of one search. A hard move takes longer than is `usual`, and an easy one less."""

    usual: float = math.inf  # seconds
    most: float = math.inf
    simulations: int = UNLIMITED

    def times(self, factor: float) -> "Limits":
        simulations = max(1, min(UNLIMITED, int(factor * self.simulations)))
        return Limits(factor * self.usual, factor * self.most, simulations)


@dataclass(frozen=True)
class SearchResult:
    line: list[int]  # the move, and those that are expected to follow
    value: float  # for the mover, from -1 to 1
    proven: bool
    margin: int | None  # the mover's final lead under perfect play, if that is solved
    visits: list[tuple[int, int]]  # of each action that is not proven worse than another
    simulations: int
    variations: list[Variation]  # as many as an Analysis has asked for


class Engine:
    """It keeps what it has found, for as long as each position follows from the last."""

    def __init__(
        self, game: Game, evaluate: Evaluate, leaves: int, threads: int, megabytes: int
    ) -> None:
        self._lock = threading.Lock()  # the native engine runs without the GIL
        memory = megabytes << 20
        if not game.packs_states:  # the graph then only points to its positions
            memory -= memory * game.position_bytes // node_bytes(game)
        try:
            evaluator = evaluate if is_native(evaluate) else game.evaluator(evaluate)
            self._native = evaluator.engine(threads, leaves, memory)
        except MemoryError:
            raise UsageError(f"cannot reserve {megabytes:,} MB; set a lower memory=") from None

    def think(
        self, state: States, limits: Limits, seed: int = 0, analysis: Analysis | None = None
    ) -> SearchResult:
        beat()
        usual, most, simulations = limits.usual, limits.most, limits.simulations
        with self._lock:
            found = self._native.think(state, usual, most, simulations, seed, analysis)
        return SearchResult(*found[:-1], [Variation(*each) for each in found[-1]])


def node_bytes(game: Game, states: States | None = None) -> int:
    """What a simulation adds to a search, from these positions or in a typical game."""
    edges = game.survey.branching if states is None else len(game.options(states)[1]) / len(states)
    return NODE_BYTES + game.position_bytes + round(EDGE_BYTES * edges)


def moves_to_come(game: Game, state: States, played: int) -> float:
    """How many more the mover has to think about. A solved ending takes almost no time."""
    if solver := game.solver:
        unsolved = int(solver.empties(state)[0]) - solver.quick_empties
        return max(FEWEST_MOVES_TO_COME, unsolved / 2 + 1)
    return max(MOVES_IN_A_LATE_GAME, MOVES_FOR_A_PLY * played, (game.usual_plies - played) / 2)
