"""A local best response (Lisy and Bowling, 2017), for two players or three.

It keeps each opponent's range by Bayes' rule, and takes the action that is best if the hand is
then checked down. It decides from *worlds*: hands drawn from those ranges, with a whole board.

Its score is not the chips that it happens to win. Checked down, a hand is worth 0 before the deal,
and a new card does not change that on average. So the expected changes that the actions make to
that worth add up to the expected winnings, with most of the luck left out.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.games.charts import Chances
from sparring.games.core import CHANCE, Floats, States
from sparring.games.game import Game
from sparring.games.holdem.limit import BOARD_CARDS, CALL, CARDS, FOLD, RAISE, Limit
from sparring.games.holdem.native import native
from sparring.heartbeat import beat

Rows = NDArray[np.intp]
Reals = NDArray[np.float64]
Mask = NDArray[np.bool_]

HANDS = np.transpose(np.triu_indices(len(CARDS), 1)).astype(np.uint8)  # [1326, 2]
HOLDS = (HANDS[:, :, None] == np.arange(len(CARDS))).any(axis=1).T  # [cards, hands]
DECIDING_WORLDS, SCORING_WORLDS = 512, 128
AT_ONCE = 4096  # states that the player is asked about


def local_gains(
    game: Game, limit: Limit, player: Chances, deals: int, rng: np.random.Generator
) -> Reals:
    """[deals] in chips, each the mean of a hand in every seat."""
    hands = _Hands(game, limit, player, np.tile(np.arange(limit.players), deals), rng)
    return np.asarray(hands.play().reshape(deals, -1).mean(axis=1))


@dataclass(frozen=True)
class _Worlds:
    hands: Rows  # [N, worlds, players], among HANDS; the responder's own mean nothing
    worths: NDArray[np.uint32]  # [N, worlds, players], at the showdown
    possible: Mask  # [N, worlds]: whether no card is there twice

    def mean(self, values: Reals) -> Reals:
        return np.asarray((values * self.possible).sum(axis=1) / self.possible.sum(axis=1).clip(1))


class _Hands:
    """Many at once, each with the responder in one of the `seats`."""

    def __init__(
        self, game: Game, limit: Limit, player: Chances, seats: Rows, rng: np.random.Generator
    ) -> None:
        self._game, self._limit, self._player = game, limit, player
        self._seats, self._rng, self._states = seats, rng, game.start(len(seats))
        self._ranges = np.ones((len(seats), limit.players, len(HANDS)))

    def play(self) -> Reals:
        game, states, seats = self._game, self._states, self._seats
        gains, rows = np.zeros(len(seats)), np.arange(len(seats))
        while len(rows):
            beat()
            self._deal(rows)
            is_own = game.mover(states[rows]) == seats[rows]
            for some, act in ((rows[is_own], self._own_turn), (rows[~is_own], self._their_turn)):
                if len(some):
                    gains[some] += act(some)
            has_folded = self._limit.betting(states[rows]).folded[np.arange(len(rows)), seats[rows]]
            rows = rows[~(game.over(states[rows]) | has_folded)]
        return gains

    def _deal(self, rows: Rows) -> None:
        game, states = self._game, self._states
        while len(rows := rows[game.mover(states[rows]) == CHANCE]):
            place = (self._limit.cards(states[rows]) >= 0).sum(axis=1)
            cards = game.roll(states[rows], self._rng.integers(2**62, size=len(rows)))
            states[rows] = game.play(states[rows], cards)
            is_seen = (place // 2 == self._seats[rows]) | (place >= 2 * self._limit.players)
            self._ranges[rows[is_seen]] *= ~HOLDS[cards[is_seen], None]

    def _own_turn(self, rows: Rows) -> Reals:
        chances = np.eye(self._game.actions)[self._best(rows)]
        gains = self._gains(
            rows, self._worlds(rows, SCORING_WORLDS, with_truth=True), chances[:, None]
        )
        self._act(rows, chances)
        return gains

    def _their_turn(self, rows: Rows) -> Reals:
        states, each = self._states[rows], np.arange(len(rows))
        movers = self._game.mover(states)
        hands = np.broadcast_to(np.arange(len(HANDS)), (len(rows), len(HANDS)))
        chances = self._asked(states, hands, self._ranges[rows, movers] > 0)
        worlds = self._worlds(rows, SCORING_WORLDS, with_truth=True)
        guessed = chances[each[:, None], worlds.hands[each, :, movers]]
        gains = self._gains(rows, worlds, guessed)
        actions = self._act(rows, guessed[:, 0])
        self._ranges[rows, movers] *= chances[each, :, actions]
        return gains

    def _act(self, rows: Rows, chances: NDArray[np.floating]) -> Rows:
        actions: Rows = (chances / self._rng.standard_exponential(chances.shape)).argmax(axis=1)
        self._states[rows] = self._game.play(self._states[rows], actions)
        return actions

    def _best(self, rows: Rows) -> Rows:
        """An opponent who does not fold to a raise is taken to call it."""
        game, worlds = self._game, self._worlds(rows, DECIDING_WORLDS)
        states, legal = self._states[rows], game.legal(self._states[rows])
        called = self._checked_down(rows, worlds, states)
        folded = self._checked_down(rows, worlds, self._after(states, FOLD))
        raised = later = self._after(states, RAISE)
        folds = np.zeros(worlds.hands.shape, bool)
        answers = legal[:, RAISE] * ((~self._limit.betting(states).folded).sum(axis=1) - 1)
        for answered in range(answers.max()):
            some = np.flatnonzero(answers > answered)
            movers = game.mover(later[some])
            chances = self._asked(later[some], worlds.hands[some, :, movers], worlds.possible[some])
            folds[some, :, movers] = self._rng.random(chances.shape[:2]) < chances[..., FOLD]
            later = self._after(later, CALL)
        options = folded, called, self._checked_down(rows, worlds, raised, folds)
        values = np.transpose([worlds.mean(each) for each in options])
        return np.asarray(np.where(legal, values, -np.inf).argmax(axis=1))

    def _gains(self, rows: Rows, worlds: _Worlds, chances: NDArray[np.floating]) -> Reals:
        """What the mover's `chances` [N, worlds, actions] add to the worth. A call adds nothing."""
        states = self._states[rows]
        now = self._checked_down(rows, worlds, states)
        fold, bet = (
            chances[..., move] * (self._checked_down(rows, worlds, self._after(states, move)) - now)
            for move in (FOLD, RAISE)
        )
        return worlds.mean(fold + bet)

    def _after(self, states: States, move: int) -> States:
        """Those in which it is not allowed stay as they are."""
        after, allowed = states.copy(), self._game.legal(states)[:, move]
        after[allowed] = self._game.play(states[allowed], np.full(allowed.sum(), move))
        return after

    def _checked_down(
        self, rows: Rows, worlds: _Worlds, states: States, folds: Mask | bool = False
    ) -> Reals:
        """[N, worlds]: the responder's winnings if all call, but for those that `folds` marks."""
        betting, own = (
            self._limit.betting(states),
            np.s_[np.arange(len(rows)), :, self._seats[rows]],
        )
        stays = ~(betting.folded[:, None] | folds)
        spent = np.where(stays, betting.spent.max(axis=1)[:, None, None], betting.spent[:, None])
        shown = np.moveaxis(worlds.worths * stays, 2, 0)  # NumPy is slow along a short last axis
        wins = shown == np.maximum.reduce([*shown])
        share = np.moveaxis(wins, 0, 2)[own] / sum(wins.view(np.int8))
        return np.asarray(share * sum(np.moveaxis(spent, 2, 0)) - spent[own])

    def _worlds(self, rows: Rows, count: int, *, with_truth: bool = False) -> _Worlds:
        """The true cards are a fair draw too, and a possible one. Only the score may use them."""
        players, each = self._limit.players, np.arange(len(rows))
        dealt = self._limit.cards(self._states[rows])
        holes, board = (
            dealt[:, : 2 * players].reshape(len(rows), players, 2),
            dealt[:, None, 2 * players :],
        )
        hands = np.zeros((len(rows), count, players), np.intp)
        for step in range(1, players):
            seats = (self._seats[rows] + step) % players
            hands[each, :, seats] = _drawn(self._ranges[rows, seats], count, self._rng)
        low, high = np.moveaxis(np.sort(holes).astype(np.intp), 2, 0)
        true_hands = low * (2 * len(CARDS) - low - 3) // 2 + high - 1
        hands[each, :, self._seats[rows]] = true_hands[each, self._seats[rows], None]
        size = len(rows), count, BOARD_CARDS[self._limit.rounds - 1]
        coming = self._rng.integers(len(CARDS), size=size, dtype=np.int8)
        if with_truth:
            hands[:, 0] = true_hands
            coming[:, 0] = [self._rng.permutation(_undealt(cards))[: size[2]] for cards in dealt]
        boards = np.where(board < 0, coming, board).view(np.uint8)
        seven = np.empty((*hands.shape, 2 + size[2]), np.uint8)
        seven[..., :2], seven[..., 2:] = HANDS[hands], boards[:, :, None]
        worths = native.worths(seven.reshape(hands.size, -1)).reshape(hands.shape)
        cards = np.concatenate([seven[..., :2].reshape(*size[:2], -1), boards], axis=2)
        used = np.bitwise_or.reduce([np.uint64(1) << card for card in np.moveaxis(cards, 2, 0)])
        return _Worlds(hands, worths, np.bitwise_count(used) == cards.shape[2])

    def _asked(self, states: States, hands: Rows, wanted: Mask) -> Floats:
        """[N, hands, actions]: what each mover would do with each of its `wanted` hands."""
        rows, columns = np.nonzero(wanted)
        places, chances = 2 * self._game.mover(states), np.zeros((*wanted.shape, 3), np.float32)
        for first in range(0, len(rows), AT_ONCE):
            some = rows[first : first + AT_ONCE], columns[first : first + AT_ONCE]
            guesses, each = states[some[0]], np.arange(len(some[0]))
            holes = guesses.view(np.uint8)[:, : 2 * self._limit.players]  # the cards plus one
            for which, card in enumerate(HANDS[hands[some]].T + 1):
                place = each, places[some[0]] + which
                # If a third player holds the card, it takes the mover's in exchange.
                np.copyto(holes, holes[place][:, None], where=holes == card[:, None])
                holes[place] = card
            chances[some] = self._player(guesses)
        return chances


def _undealt(cards: NDArray[np.int8]) -> list[int]:
    return sorted({*range(len(CARDS))} - {*cards.tolist()})


def _drawn(weights: Reals, count: int, rng: np.random.Generator) -> Rows:
    """[N, count]: columns in proportion to each row's weights."""
    sums, rows = weights.cumsum(axis=1), np.arange(len(weights))[:, None]
    marks = rows + rng.random((len(weights), count))
    found = np.searchsorted((rows + sums / sums[:, -1:]).ravel(), marks, side="right")
    return np.asarray(found % weights.shape[1])
