"""Plays checkpoints of several runs against one league and each other, for one fit.

The runs' own evaluations are not used. They may differ in league, simulations and release.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from sparring.evaluator.arena import play_fixtures
from sparring.evaluator.ladder.ratings import Fit, fit
from sparring.evaluator.ladder.results import Pairing
from sparring.evaluator.league import anchors_of
from sparring.evaluator.openings import balanced_openings, draw
from sparring.evaluator.stakes import stakes_of
from sparring.games import Game
from sparring.play.players.player import Player
from sparring.play.players.spec import open_player
from sparring.run.evaluations import Games

ROUNDS, NEAREST = 3, 3  # each round is against so many opponents, by the rating so far


class Pool:
    def __init__(self, game: Game, open_checkpoint: Callable[[str], Player], seed: int) -> None:
        self._game, self._rng = game, np.random.default_rng(seed)
        self.anchors = anchors = anchors_of(game)
        self._player = functools.cache(
            lambda name: open_player(name, game) if name in anchors else open_checkpoint(name)
        )
        self._games: dict[tuple[str, str], Games] = {}
        self._pairings: dict[tuple[str, str], Pairing] = {}

    def fit(self) -> Fit:
        return fit(list(self._pairings.values()), self.anchors)

    def elo(self, names: Sequence[str]) -> dict[str, float]:
        fitted = self.fit()
        return {name: rating.elo for name in names if (rating := fitted.rating(name))}

    def place(
        self, games: Mapping[str, float], ladder: Mapping[str, float], guess: float
    ) -> Iterator[str]:
        """Rates each against the nearest players on this ladder, where a game tells the most.

        They take turns, so that all have a rating early. It yields each before its turn.
        """
        guesses: dict[str, float] = {}
        for _, name in itertools.product(range(ROUNDS), games):
            yield name
            gaps = {other: abs(elo - guesses.get(name, guess)) for other, elo in ladder.items()}
            opponents = sorted(gaps, key=gaps.__getitem__)[:NEAREST]
            self._play(name, dict.fromkeys(opponents, games[name] / ROUNDS / len(opponents)))
            guess = guesses[name] = self.elo([name])[name]

    def has_rated(self, name: str) -> bool:
        return any(name in pair for pair in self._pairings)

    def cross(self, runs: Sequence[Mapping[str, float]], games: float) -> None:
        """So many games for each run against the others, shared out by its checkpoints' weights."""
        for own, other in itertools.combinations(runs, 2):
            for name, weight in own.items():
                each = games * weight / (len(runs) - 1)
                self._play(name, {rival: each * share for rival, share in other.items()})

    def _play(self, name: str, games: Mapping[str, float]) -> None:
        openings, seats = balanced_openings(self._game), stakes_of(self._game).seats
        fixtures = [
            (self._player(opponent), draw(openings, math.ceil(count / seats), self._rng))
            for opponent, count in games.items()
        ]
        played = play_fixtures(self._player(name), fixtures, self._rng)
        for opponent, more in zip(games, played, strict=True):
            key = name, opponent
            # Joined first, so that a game which two rounds both played counts once.
            self._games[key] = self._games.get(key, Games((), ())) + more
            self._pairings[key] = Pairing.of_pairs(*key, self._games[key])
