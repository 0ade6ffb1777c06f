"""Rates people from their results, and sorts them into bands of skill."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from sparring.models.skill import Level, Levels
from sparring.replay.people import NAMELESS, PlayedGames

ELO = 400 / math.log(10)  # for each unit of log-odds
PRIOR_SPREAD = 300  # Elo; it keeps the rating of someone with few games near the middle
FEWEST_GAMES = 5  # to be rated
GAMES_FOR_A_BAND = 1000
ELO_FOR_A_UNIT = 400  # of skill
UNRATED = -1
# A policy also spreads its chances over what it does not know, so drawing from it as it is would
# make twice as many mistakes as people do. Each fitted level draws more sharply than the last.
TEMPERATURES = (0.9, 0.75, 0.6, 0.45)
# Each level below the weakest band: how much further its skill is lowered, and its temperature.
EXTENSIONS = ((3.0, 2.0), (2.0, 1.5), (1.0, 1.2))


@dataclass(frozen=True)
class Bands:
    of_player: NDArray[np.int64]  # from 0, the weakest, or UNRATED
    elo: tuple[float, ...]  # each band's mean over its games

    @classmethod
    def of(cls, games: PlayedGames, people: int) -> "Bands":
        """Each has about as many games. Too few games between named people make a single band."""
        rated = (games.players > NAMELESS).all(axis=1)
        pairs, scores = games.players[rated], (1 + games.batch.result[rated]) / 2
        played = np.bincount(pairs.flatten(), minlength=people)
        is_rated = played >= FEWEST_GAMES
        most = min(len(TEMPERATURES), int(played[is_rated].sum()) // (2 * GAMES_FOR_A_BAND))
        if most < 2:
            return cls(np.zeros(people, np.int64), (0.0,))
        elo = ratings(pairs, scores, people)
        sides = np.repeat(elo[is_rated], played[is_rated])
        limits = np.quantile(sides, np.arange(1, most) / most)
        used, bands = np.unique(np.searchsorted(limits, sides), return_inverse=True)
        of_player = np.searchsorted(used, np.searchsorted(limits, elo))
        means = np.bincount(bands, sides) / np.bincount(bands)
        return cls(np.where(is_rated, of_player, UNRATED), tuple(means.tolist()))

    def levels(self) -> Levels:
        middle = len(self.elo) // 2
        fitted = [
            Level(skill=(elo - self.elo[middle]) / ELO_FOR_A_UNIT, temperature=temperature)
            for elo, temperature in zip(self.elo, TEMPERATURES, strict=False)
        ]
        extrapolated = [
            Level(skill=fitted[0].skill - drop, temperature=temperature, fitted=False)
            for drop, temperature in EXTENSIONS * (len(fitted) > 1)
        ]
        return Levels(levels=(*extrapolated, *fitted), default=len(extrapolated) + middle + 1)


def ratings(
    pairs: NDArray[np.int64], scores: NDArray[np.floating], people: int
) -> NDArray[np.float64]:
    """Bradley-Terry, in Elo around 0. `scores` are those of the first of each pair."""
    (first, second), pull = pairs.T, (ELO / PRIOR_SPREAD) ** 2

    def cost(x: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        lead = x[first] - x[second]
        excess = special.expit(lead) - scores
        slope = np.bincount(first, excess, people) - np.bincount(second, excess, people)
        return np.sum(np.logaddexp(0, lead) - scores * lead) + pull * x @ x / 2, slope + pull * x

    return np.asarray(
        ELO * optimize.minimize(cost, np.zeros(people), jac=True, method="L-BFGS-B").x
    )
