"""Puts a value on every legal move, for hints and reviews."""

import copy
import math
from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from sparring.games import (
    CHANCE,
    States,
    has_stones,
    is_bundled,
    is_decision,
    is_go,
    is_over,
    mover_sign,
    with_stones,
)
from sparring.games.transcripts import positions_after
from sparring.models.inference.model import Model
from sparring.play.players.classic import LinearPlayer, searched
from sparring.play.players.network import NetworkPlayer, playing
from sparring.play.players.player import Player
from sparring.play.players.wrappers import solved_empties, unwrapped

SIMULATIONS = 100  # for each move, where no player is named
ROLLS = 12  # of the dice, by which a move is judged that leads to them
LIKELIEST, GLANCES = 8, 16  # moves; and how many first looks cost as much as a close one
DEEPEST = 64  # no classic model searches further
TURNING_LOSS = 0.3  # makes a move a turning point: 15 points of win chance
MAX_TURNING_POINTS = 3


@dataclass(frozen=True)
class Appraisal:
    """Of one move, for the side that makes it."""

    action: int
    value: float  # the expected result, from -1 to 1, or in a game of points in those
    margin: int | None  # the final lead under perfect play, where that is known
    rest: tuple[int, ...] = ()  # of the turn, if that was judged as a whole

    @property
    def actions(self) -> tuple[int, ...]:
        return (self.action, *self.rest)


class Judge:
    """Gives each move a search of its own. One search from the root would neglect the bad ones."""

    def __init__(
        self, model: Model, simulations: int = SIMULATIONS, exact_empties: int = 0
    ) -> None:
        self.game = model.game
        self._model, self._exact_empties = model, exact_empties
        self.unit = self.game.max_return if is_bundled(self.game) else 1.0
        self._thinker = NetworkPlayer(model, playing(simulations))
        self._search_with(simulations)
        # After each move, where a classic model's own search judges instead of the tree search.
        classic = model.linear
        self._depth = classic.game.judging_depth if classic and classic.game.feature_count else None
        self._seconds = 0.0  # for all the moves of a position, where those are judged one by one

    def _search_with(self, simulations: int) -> None:
        self._network, self._rolled, self._glance = map(
            self._thinker.with_simulations,
            (simulations, 2 * simulations // ROLLS, simulations // GLANCES),
        )

    @classmethod
    def of_classic(cls, player: LinearPlayer, exact_empties: int = 0) -> "Judge":
        named = player.named
        judge = cls(player.model, named.simulations or SIMULATIONS, exact_empties)
        if named.simulations:
            judge._depth = None
        elif named.depth or named.seconds:
            judge._depth, judge._seconds = (named.depth or DEEPEST) - 1, named.seconds
        return judge

    @classmethod
    def within(cls, player: Player) -> "Judge | None":
        """With this player's model, limits and solver. A bot has no model."""
        player, empties = unwrapped(player), solved_empties(player)
        if isinstance(player, LinearPlayer):
            return cls.of_classic(player, empties)
        if not isinstance(player, NetworkPlayer):
            return None
        judge, simulations = cls(player.model, SIMULATIONS, empties), player.search.simulations
        judge._thinker, judge._depth = player, None
        if player.seconds and is_bundled(player.game):
            judge._seconds = player.seconds
        elif player.seconds:  # the engine has the time, and this search only fills in
            simulations = min(simulations, SIMULATIONS)
        judge._search_with(simulations)
        return judge

    def hints(self, state: States, count: int) -> list[tuple[Appraisal, list[int]]]:
        """The best moves of a game of stones, as the engine sees them, each with its line."""
        game, found = with_stones(self.game, "a line"), []
        for move in (moves := self.appraise(state)[0][:count]):
            if move.margin is None:
                found.append(self._look_into(state, move.action, 1 / len(moves)))
                continue
            line, after = [move.action], game.play(state, [move.action])
            while (action := int(game.solve(after)[0, 0])) >= 0:
                line.append(action)
                after = game.play(after, [action])
            found.append((move, line))
        return sorted(found, key=lambda each: (-each[0].value, -(each[0].margin or 0)))

    def review(self, state: States, played: int) -> list[Appraisal]:
        """The move played and the engine's own, best first. Where that is cheap, every move."""
        if self._solves(state)[0] or is_bundled(self.game) or self._depth is not None:
            return self.every_move(state, played)
        game, choices = self.game, int(self.game.legal(state).sum())
        effort = 1 if self._thinker.seconds else choices
        thought = self._thinker.think(state, effort) if choices > 1 else None
        own, moves = thought.line[0] if thought else played, []
        for action in dict.fromkeys((own, played)):
            # Each is valued from the position after it, so that both have the same horizon.
            move = self._look_into(state, action, effort / 2)[0]
            if thought and thought.margin is not None:
                move = Appraisal(own, thought.value, thought.margin) if action == own else move
            elif thought and not is_over(game, game.play(state, [action]))[0]:
                move = Appraisal(action, move.value, None)  # a third move may lead by more
            moves.append(move)
        return sorted(moves, key=lambda move: -move.value)

    def every_move(self, state: States, played: int | None = None) -> list[Appraisal]:
        """Of one position, best first. In a bundled game they are whole turns.

        Of a great many, a network looks closely only at the likeliest and at the one `played`.
        """
        if not is_bundled(game := self.game):
            return self.appraise(state)[0]
        if self._seconds:
            return self._in_time(state, played)
        turns = [actions for _, actions in game.turns(state)]
        after = self._played_on(positions_after(game, turns, state))
        unit = self.unit * mover_sign(game, state)
        if len(turns) <= 2 * LIKELIEST or self._depth is not None or game.has_chance:
            values = unit * self._expected(after, self._network) + 0
        else:
            values = unit * self._expected(after, self._glance) + 0
            likeliest = np.argsort(-values)[:LIKELIEST]
            close = np.union1d(likeliest, [i for i, each in enumerate(turns) if each[0] == played])
            closely = unit * self._expected(after[close := close.astype(int)], self._network) + 0
            values = np.minimum(values, closely.max())
            values[close] = closely
        found = zip(turns, values.tolist(), strict=True)
        moves = [Appraisal(first, value, None, tuple(rest)) for (first, *rest), value in found]
        return sorted(moves, key=lambda move: -move.value)

    def appraise(self, states: States) -> list[list[Appraisal]]:
        """Each position's moves, best first."""
        game = self.game
        rows, actions = np.nonzero(game.legal(states))
        before = states[rows]
        after = self._played_on(game.play(before, actions))
        signs, exact = mover_sign(game, before), is_over(game, after)
        margins, values = game.margin(after).astype(np.int64), game.result(after).astype(float)
        if has_stones(game):
            exact |= self._solves(before)
            margins[exact] = game.solve(after[exact])[:, 1] * mover_sign(game, after[exact])
            values = np.sign(margins).astype(float)
        values[~exact] = self._expected(after[~exact], self._network)
        margins, values = margins * exact * signs, self.unit * values * signs + 0
        found: list[list[Appraisal]] = [[] for _ in states]
        for i in np.lexsort((-margins, -values)):
            margin = int(margins[i]) if exact[i] else None
            found[rows[i]].append(Appraisal(int(actions[i]), float(values[i]), margin))
        return found

    def _in_time(self, state: States, played: int | None) -> list[Appraisal]:
        """Again and again with more effort, for as long as the next pass should end in time."""
        deadline, last = perf_counter() + self._seconds, math.inf
        for judge in self._deepening():
            started = perf_counter()
            found = judge.every_move(state, played)
            before, last = last, perf_counter() - started
            if started + last + last * max(2, last / before) > deadline:
                break
        return found

    def _deepening(self) -> Iterator["Judge"]:
        """With one more move of depth or twice the simulations each time, up to its own."""
        judge = copy.copy(self)
        judge._seconds, most = 0, self._network.search.simulations
        if self._depth is not None:
            assert is_bundled(self.game)
            for judge._depth in range(min(self._depth + 1, self.game.deepest)):
                yield judge
            return
        for halvings in reversed(range(most.bit_length())):
            judge._search_with(most >> halvings)
            yield judge

    def _played_on(self, states: States) -> States:
        """Passes end no game of Go here, or a pass would win by dead stones that count as alive."""
        if is_go(game := self.game):
            for row, state in enumerate(states[:, None]):
                states[row] = (game.resumed(state) if game.setup(state).passes else state)[0]
        return states

    def _solves(self, states: States) -> NDArray[np.bool_]:
        if not (solver := self.game.solver):
            return np.zeros(len(states), bool)
        return solver.empties(states) <= max(self._exact_empties, solver.quick_empties)

    def _look_into(self, state: States, action: int, effort: float) -> tuple[Appraisal, list[int]]:
        game, after = self.game, self.game.play(state, [action])
        sign = int(mover_sign(game, state)[0])
        if not is_decision(game, after)[0]:
            margin = sign * int(game.margin(after)[0]) if is_over(game, after)[0] else None
            value = sign * float(self._expected(after, self._network)[0])
            return Appraisal(action, value + 0, margin), [action]
        thought, sign = self._thinker.think(after, effort), sign * int(mover_sign(game, after)[0])
        margin = None if thought.margin is None else sign * thought.margin
        return Appraisal(action, sign * thought.value + 0, margin), [action, *thought.line]

    def _expected(self, states: States, network: NetworkPlayer) -> NDArray[np.float64]:
        """For player 0. Of a roll with many outcomes, or of one that follows another, a sample."""
        game = self.game
        if self._depth is not None:
            return searched(self._model, states, self._depth)
        values, rolling = game.result(states).astype(float), game.mover(states) == CHANCE
        deciding = ~(rolling | is_over(game, states))
        values[deciding] = network.values(states[deciding]) * mover_sign(game, states[deciding])
        for row in np.flatnonzero(rolling).tolist():
            state = states[row : row + 1]
            outcomes, chances = game.options(state)[1], game.chances(state)
            if len(outcomes) > (most := ROLLS if network is self._network else 1):
                seeds = game.key(state) + np.arange(most, dtype=np.uint64)
                outcomes, chances = (
                    game.roll(state.repeat(most, 0), seeds),
                    np.full(most, 1 / most, np.float32),
                )
            rolled = game.play(state.repeat(len(outcomes), 0), outcomes)
            values[row] = chances @ self._expected(rolled, self._rolled)
        return values
