"""How two players are compared in a game that is no duel.

There the share of games won is no measure: a poker player who folds well wins fewer hands. So A's
*lead* on a deal is its return, less the return that B makes in its place.
"""

import functools
import itertools
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.games import Game, draw_seed
from sparring.games.interface import random_returns
from sparring.games.records.played import Played
from sparring.run.deals import Deals, Mean

Lineup = tuple[int, ...]  # the player in each seat

SURVEY_PLIES, FEWEST_GAMES, MOST_GAMES = 20_000, 16, 1024
LEVEL = 1e-6  # of the largest return, within which two returns are the same


@dataclass(frozen=True)
class Stakes:
    players: int
    is_team: bool  # whether all seats get the same return, as a solo game's one seat does
    is_constant_sum: bool
    unit: float  # the usual size of a lead, in a game that has one
    most: float  # that a lead can be
    has_openings: bool  # whether games begin with a few random moves
    has_luck: bool  # whether the same game again is new evidence

    @property
    def seats(self) -> int:
        """A's games on each deal."""
        return 1 if self.is_team else self.players

    def lineups(self, a: int, b: int) -> list[Lineup]:
        """A's games on a deal, and last one of B alone, unless the rules say what that makes."""
        everyone, alone = range(self.players), [(b,) * self.players]
        if self.is_team:
            return [(a,) * self.players, *alone]
        own = [tuple(a if each == seat else b for each in everyone) for seat in everyone]
        return own if self.is_constant_sum else own + alone

    def tally(self, played: Sequence[Played]) -> Deals:
        """Of whole deals, each in the order of its lineups."""
        size, seats = len(self.lineups(0, 1)), np.arange(self.seats)
        returns = np.reshape([each.returns for each in played], (-1, size, self.players))
        own = returns[:, seats, seats]
        usual = returns.mean(axis=2) if self.is_constant_sum else returns[:, -1, seats]
        leads = _levelled(own - usual, self.most)
        distinct = None
        if not self.has_luck:
            deals = (played[i : i + self.seats] for i in range(0, len(played), size))
            texts = (repr([(each.start, each.moves) for each in deal]) for deal in deals)
            distinct = tuple(sorted({zlib.crc32(text.encode()) for text in texts}))
        return Deals(
            points=Mean.of(own.mean(axis=1)),
            lead=Mean.of(leads.mean(axis=1)),
            wins=int((leads > 0).sum()),
            draws=int((leads == 0).sum()),
            losses=int((leads < 0).sum()),
            unit=self.unit,
            most=self.most,
            is_contest=not self.is_team,
            distinct=distinct,
        )


@functools.cache
def stakes_of(game: Game) -> Stakes:
    """From random games, which are the same on every machine."""
    if game.is_duel:
        return Stakes(2, False, True, 1, 1, has_openings=True, has_luck=False)
    count = min(MOST_GAMES, max(FEWEST_GAMES, SURVEY_PLIES // game.survey.plies))
    seeds = map(draw_seed, itertools.repeat(np.random.default_rng(0)))
    returns, largest = random_returns(game, count, seeds), float(game.max_return)
    sums_differ = _levelled(returns.mean(axis=1) - returns[0].mean(), largest).any()
    seats_differ = _levelled(returns - returns[:, :1], largest).any()
    # Where random games all end alike they show nothing, and the general case is always fair.
    is_team = game.players == 1 or bool(sums_differ and not seats_differ)
    is_constant_sum = game.is_opposed or bool(seats_differ and not sums_differ)
    usual = returns.mean(axis=1, keepdims=True) if is_constant_sum else np.roll(returns, 1, axis=0)
    leads = _levelled(returns - usual, largest)
    unit = float(np.sqrt(np.mean(leads[leads != 0] ** 2))) if leads.any() else largest
    # Random moves would give players wrong odds for what is hidden, and may spoil a puzzle.
    has_openings = not (game.hides or is_team)
    most = largest if game.is_opposed else 2 * largest
    has_luck = game.has_chance or not has_openings
    return Stakes(game.players, is_team, is_constant_sum, unit, most, has_openings, has_luck)


def _levelled(differences: NDArray[np.float64], largest: float) -> NDArray[np.float64]:
    return np.where(np.abs(differences) > LEVEL * largest, differences, 0)
