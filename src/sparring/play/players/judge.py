"""Puts a value on moves, for hints, reviews and books."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from sparring.cpus import usable_cpus
from sparring.games import CHANCE, States, is_decision, mover_sign
from sparring.games.transcripts import Moves, positions_after
from sparring.models.inference.model import Model
from sparring.play.analysis import Analysis
from sparring.play.players.classic import AlphaBetaPlayer, RavePlayer
from sparring.play.players.deepening import Deepening
from sparring.play.players.network import NetworkPlayer, playing
from sparring.play.players.player import Player
from sparring.play.players.wrappers import unwrapped

SIMULATIONS = 100  # for each move, where no player is named
NODES = 5000  # after which alpha-beta begins no further depth, in a review's first look
ROLLS = 12  # of the dice, by which a move is judged that leads to them
LIKELIEST, GLANCES = 8, 16  # moves; and how many first looks cost as much as a close one
RIVALS = 2  # of the moves that were valued one by one, that get a closer look
GLANCE_PLIES = 2  # by which alpha-beta's first look is shorter
THREADED_SECONDS = (0.001, 1)  # for a position; a shorter one gains nothing, and a longer is deaf
MISTAKE = 0.1  # a loss that makes a move one, as from a win chance of 50% to 45%
TURNING_LOSS = 0.3  # makes a move a turning point, as from a win chance of 50% to 35%
MAX_TURNING_POINTS = 3  # but a move that loses DECISIVE_LOSS is always one
DECISIVE_LOSS = 0.6


@dataclass(frozen=True)
class Appraisal:
    """Of one move, for the side that makes it."""

    action: int
    value: float  # the expected result, from -1 to 1, or in a game of points in those
    margin: int | None  # the final lead under perfect play, where that is known
    rest: Moves = ()  # of the turn, if that was judged as a whole

    @property
    def actions(self) -> Moves:
        return (self.action, *self.rest)


class Judge:
    """Gives each move a search of its own. One search from the root would neglect the bad ones."""

    def __init__(
        self, model: Model, simulations: int = SIMULATIONS, exact_empties: int = 0
    ) -> None:
        self.game = game = model.game
        self.unit = game.max_return if game.in_points else 1.0
        self._model, self._exact_empties = model, exact_empties
        self._thinker = NetworkPlayer(model, playing(simulations))
        self._search_with(simulations)
        # After each move, where alpha-beta or expectimax judges instead of the tree search.
        self._depth = game.judging_depth if model.lookahead else None
        self._seconds = 0.0  # for all the moves of a position
        # A game in Python is too slow for so many nodes, and keeps to its depth.
        self._nodes = NODES if game.most_threads > 1 else math.inf
        self._alpha_beta: Deepening | None = None  # during a review

    def _search_with(self, simulations: int) -> None:
        self._simulations, self._searchers = simulations, dict[float, NetworkPlayer]()

    @classmethod
    def within(cls, player: Player) -> "Judge | None":
        """With this player's model, limits and solver. A bot has no model."""
        player, empties = unwrapped(player), player.solved_empties
        if not isinstance(player, AlphaBetaPlayer | RavePlayer | NetworkPlayer):
            return None
        judge = cls(player.model, SIMULATIONS, empties)
        if isinstance(player, NetworkPlayer):
            judge._thinker, judge._depth, judge._seconds = player, None, player.seconds or 0
            # Given a time, the engine has it, and the fixed search only fills in.
            most = SIMULATIONS if player.seconds else math.inf
            judge._search_with(int(min(player.search.simulations, most)))
        elif isinstance(player, RavePlayer):
            if player.simulations:
                judge = cls(player.model, player.simulations, empties)
                judge._depth = None
        elif player.depth or player.seconds:
            judge._depth, judge._seconds = (player.depth or player.game.deepest) - 1, player.seconds
            judge._nodes = math.inf
        return judge

    def appraise(self, states: States) -> list[list[Appraisal]]:
        """Each position's single actions, best first."""
        rows, actions = np.nonzero(self.game.legal(states))
        after = self.game.play(states[rows], actions)
        moves = self._valued(states[rows], [(each,) for each in actions.tolist()], after)
        found: list[list[Appraisal]] = [[] for _ in states]
        for row, move in zip(rows, moves, strict=True):
            found[row].append(move)
        return [sorted(each, key=_rank) for each in found]

    def every_move(self, state: States, played: Moves = ()) -> list[Appraisal]:
        """The whole turns of one position, best first.

        Of a great many, a network looks closely only at the likeliest and at the one `played`.
        """
        if self._seconds:
            return self._in_time(lambda judge: judge.every_move(state, played))
        turns = self._turns(state)
        is_few = len(turns) <= 2 * LIKELIEST or self._solves(state)[0]
        if is_few or self._depth is not None or self.game.has_chance:
            return self._ranked(state, turns)
        glanced = self._ranked(state, turns, 1 / GLANCES)
        close = {each.actions for each in glanced[:LIKELIEST]} | {played} & set(turns)
        moves = self._ranked(state, sorted(close))
        rest = (each for each in glanced if each.actions not in close)
        moves += [replace(each, value=min(each.value, moves[0].value)) for each in rest]
        return sorted(moves, key=_rank)

    def for_review(self, last: States) -> "Judge":
        """A copy for the game that ends there, so that no other game changes its review."""
        judge, game = self._apart(), self.game
        if self._depth is not None and not (game.has_chance or game.scorer):
            depth = game.deepest if self._nodes < math.inf else self._depth + 1
            is_drawn_by_history = game.over(last)[0] and not game.over(game.resumed(last))[0]
            judge._alpha_beta = Deepening(self._model, depth, remembers=is_drawn_by_history)
        return judge

    def review(self, states: States, played: Sequence[Moves]) -> list[list[Appraisal]]:
        """In each position all the moves, best first, or only the best of those not played."""
        found: list[list[Appraisal]] = []
        jobs, (least, most) = list(zip(states[:, None], played, strict=True)), THREADED_SECONDS
        # The engine and alpha-beta each have one memory. Only the main thread hears Ctrl-C.
        threads = 1 if self._seconds or self._asks_engine or self._alpha_beta else usable_cpus()
        threads = min(threads, self.game.most_threads)
        for job in jobs:
            started = perf_counter()
            found.append(self._review(*job))
            if threads > 1 and least < perf_counter() - started < most:
                break
        with ThreadPoolExecutor(threads) as pool:
            found += pool.map(lambda job: self._apart()._review(*job), jobs[len(found) :])
        return found

    def look_closer(
        self, state: States, played: Moves, rivals: list[Appraisal], effort: float
    ) -> list[Appraisal]:
        """The moves that review() gave beside the one played, with so many times its effort."""
        if self.game.has_chance:  # the move played would keep the shorter horizon
            return rivals
        if self._searches_once(state):
            return [self.best_of(state, self._others(state, played), effort)]
        return self._one_by_one(state, [each.actions for each in rivals[:RIVALS]], effort)

    def best_of(self, state: States, turns: list[Moves], effort: float = 1) -> Appraisal:
        after = positions_after(self.game, turns, state)
        if not self._searches_once(state) or self.game.over(after).all():
            return self._one_by_one(state, turns, effort)[0]
        if self._alpha_beta:
            return self._by_alpha_beta(self._alpha_beta, state, turns, effort)
        effort = 1 if self._seconds else effort * len(self._turns(state)) / 2
        if len(turns) == 1:
            return self._look_into(state, turns[0][0], effort)[0]
        thought = self._thinker.think(state, effort, Analysis(tuple(each[0] for each in turns)))
        # The root's own value is a mean, which the worse moves pull down.
        value = thought.value if thought.proven else math.tanh(thought.variations[0].score)
        return Appraisal(thought.line[0], value, thought.margin)

    def hints(self, state: States, count: int) -> list[tuple[Appraisal, list[int]]]:
        """The best actions, as the engine sees them, each with its line."""
        game, found = self.game, []
        for move in (moves := self.appraise(state)[0][:count]):
            if move.margin is None or not game.solver:
                found.append(self._look_into(state, move.action, 1 / len(moves)))
                continue
            line, after = [move.action], game.play(state, [move.action])
            while (action := int(game.solve(after)[0, 0])) >= 0:
                line.append(action)
                after = game.play(after, [action])
            found.append((move, line))
        return sorted(found, key=lambda each: _rank(each[0]))

    def foresee(self, state: States, effort: float) -> tuple[float, bool]:
        """Any position's value for player 0, from -1 to 1, and whether that is proven."""
        game = self.game
        if self._depth is None and is_decision(game, state)[0]:
            thought = self._thinker.think(state, effort)
            return thought.value * int(mover_sign(game, state)[0]), thought.proven
        return float(self._expected(state, effort)[0]), bool(game.over(state)[0])

    @property
    def _asks_engine(self) -> bool:
        """For the best move. It would trust its luck with dice, and count dead stones as alive."""
        return self._depth is None and not (self.game.has_chance or self.game.scorer)

    def _searches_once(self, state: States) -> bool:
        """Whether one search finds the best of several moves, and refutes the rest cheaply."""
        if self._solves(state)[0] or not (self._alpha_beta or self._asks_engine):
            return False
        if self._alpha_beta:
            return True
        turns = self._turns(state)
        is_cheap = len(turns) <= 2 * LIKELIEST or self._model.kernel is not None
        return is_cheap and max(map(len, turns)) == 1

    def _review(self, state: States, played: Moves) -> list[Appraisal]:
        if not self._searches_once(state):
            return self.every_move(state, played)
        return [self.best_of(state, others)] if (others := self._others(state, played)) else []

    def _one_by_one(self, state: States, turns: list[Moves], effort: float) -> list[Appraisal]:
        if self._seconds:
            return self._in_time(lambda judge: judge._ranked(state, turns, effort))
        return self._ranked(state, turns, effort)

    def _by_alpha_beta(
        self, search: Deepening, state: States, turns: list[Moves], effort: float
    ) -> Appraisal:
        game, deadline = self.game, perf_counter() + (self._seconds or math.inf)
        limits = effort * self._nodes, lambda: perf_counter() > deadline
        if max(map(len, turns)) == 1 < len(game.options(state)[1]):
            action, value = search.best(state, [each[0] for each in turns], *limits)
            return Appraisal(action, self.unit * value, None)
        unit, after = (
            self.unit * int(mover_sign(game, state)[0]),
            positions_after(game, turns, state),
        )
        values = [unit * search.value(each, *limits) + 0 for each in after[:, None]]
        turn = turns[int(np.argmax(values))]
        return Appraisal(turn[0], max(values), None, turn[1:])

    def _apart(self) -> "Judge":
        """A copy that shares no search with this one."""
        judge = copy.copy(self)
        judge._search_with(self._simulations)
        return judge

    def _in_time(self, look: Callable[["Judge"], list[Appraisal]]) -> list[Appraisal]:
        """Again and again with more effort, for as long as the next pass should end in time."""
        deadline, last = perf_counter() + self._seconds, math.inf
        for judge in self._deepening():
            started = perf_counter()
            found = look(judge)
            before, last = last, perf_counter() - started
            if started + last + last * max(2, last / before) > deadline:
                break
        return found

    def _deepening(self) -> Iterator["Judge"]:
        """With one more move of depth or twice the simulations each time, up to its own."""
        judge, most = self._apart(), self._thinker.search.simulations
        judge._seconds = 0
        if self._depth is not None:
            for judge._depth in range(self._depth + 1):
                yield judge
            return
        for halvings in reversed(range(most.bit_length())):
            judge._search_with(most >> halvings)
            yield judge

    def _turns(self, state: States) -> list[Moves]:
        return [actions for _, actions in self.game.written_turns(state)]

    def _others(self, state: States, played: Moves) -> list[Moves]:
        return [turn for turn in self._turns(state) if turn != played]

    def _ranked(self, state: States, turns: list[Moves], effort: float = 1) -> list[Appraisal]:
        after = positions_after(self.game, turns, state)
        return sorted(self._valued(state.repeat(len(turns), 0), turns, after, effort), key=_rank)

    def _valued(
        self, before: States, moves: list[Moves], after: States, effort: float = 1
    ) -> list[Appraisal]:
        game = self.game
        if scorer := game.scorer:  # or a pass would win by dead stones that count as alive
            for row in np.flatnonzero([move[-1] == scorer.pass_action for move in moves]):
                after[row] = game.resumed(after[[row]])[0]
        exact = game.over(after) | self._solves(before)
        margins, values = game.margin(after).astype(np.int64), game.result(after).astype(float)
        if game.solver:
            margins[exact] = game.solve(after[exact])[:, 1] * mover_sign(game, after[exact])
            values = np.sign(margins).astype(float)
        values[~exact] = self._expected(after[~exact], effort)
        signs = mover_sign(game, before)
        rows = moves, (self.unit * values * signs + 0).tolist(), (margins * signs).tolist(), exact
        return [
            Appraisal(move[0], value, margin if is_exact else None, move[1:])
            for move, value, margin, is_exact in zip(*rows, strict=True)
        ]

    def _solves(self, states: States) -> NDArray[np.bool_]:
        if not (solver := self.game.solver):
            return np.zeros(len(states), bool)
        return solver.empties(states) <= max(self._exact_empties, solver.quick_empties)

    def _look_into(self, state: States, action: int, effort: float) -> tuple[Appraisal, list[int]]:
        """By the engine."""
        game, after = self.game, self.game.play(state, [action])
        if not is_decision(game, after)[0]:
            return self._valued(state, [(action,)], after)[0], [action]
        thought = self._thinker.think(after, effort)
        sign = int(mover_sign(game, state)[0] * mover_sign(game, after)[0])
        margin = None if thought.margin is None else sign * thought.margin
        return Appraisal(action, sign * thought.value + 0, margin), [action, *thought.line]

    def _expected(self, states: States, effort: float, rolls: int = ROLLS) -> NDArray[np.float64]:
        """For player 0. Of a roll with more outcomes than `rolls`, it takes a sample."""
        game = self.game
        if self._depth is not None:
            assert self._model.lookahead
            depth = max(0, self._depth - GLANCE_PLIES * (effort < 1))
            return self._model.lookahead.searched(states, depth).astype(float)
        if effort not in self._searchers:
            simulations = int(effort * self._simulations)
            self._searchers[effort] = self._thinker.with_simulations(simulations)
        values, deciding = game.result(states).astype(float), is_decision(game, states)
        found = self._searchers[effort].values(states[deciding])
        values[deciding] = found * mover_sign(game, states[deciding])
        for row in np.flatnonzero(game.mover(states) == CHANCE).tolist():
            state = states[row : row + 1]
            outcomes, chances = game.options(state)[1], game.chances(state)
            if len(outcomes) > rolls:
                seeds = game.key(state) + np.arange(rolls, dtype=np.uint64)
                outcomes = game.roll(state.repeat(rolls, 0), seeds)
                chances = np.full(rolls, 1 / rolls, np.float32)
            if len(outcomes):
                rolled = game.play(state.repeat(len(outcomes), 0), outcomes)
                values[row] = chances @ self._expected(rolled, effort * min(1, 2 / rolls), 1)
        return values


def _rank(move: Appraisal) -> tuple[float, int]:
    return -move.value, -(move.margin or 0)
