"""Rates the player, and then looks for weaker opponents that beat it."""

import itertools
import time
from collections.abc import Iterator

import numpy as np

from sparring.evaluator.allocation import allocate
from sparring.evaluator.arena import play_fixtures
from sparring.evaluator.audit.table import MOST_PAIRS, PLAYER, Progress, Table
from sparring.evaluator.ladder.ratings import Fit, fit
from sparring.evaluator.ladder.results import Pairing
from sparring.evaluator.openings import balanced_openings, draw
from sparring.leagues import league_ratings
from sparring.players.player import Player
from sparring.players.spelling import is_model, open_player
from sparring.players.styles import HELD_OUT
from sparring.run.arena import Games

RATING_SHARE = 0.2  # of the survey
RATING_PAIRS = 200  # are enough for that
NEW_STYLE_SHARE = 0.3  # of the other games go to styles that have not played yet
USUAL_START_SHARE = 0.25  # of them begin as people's games do, with no opening
FAR_WEAKER = 200  # Elo
STYLE_RATING_PAIRS = 12  # against each of the league's bots
MOST_RATED_STYLES = 12


class Survey:
    def __init__(self, table: Table, say: Progress) -> None:
        self._table, self._say, self._rng = table, say, table.rng
        self._game = table.player.game
        self._openings = balanced_openings(self._game)
        self._anchors = league_ratings(self._game.name)
        self._players: dict[str, Player] = {}
        self._rating_games: dict[str, Games] = {}
        self._others: list[Pairing] = []  # those that rate styles
        self.styles: dict[str, int] = {}  # their numbers, by name

    def run(self, seconds: float, games: int | None) -> None:
        """For so many games if they are given, and otherwise for so long."""
        table, started = self._table, time.monotonic()

        def rounds(share: float) -> Iterator[int]:
            """The pairs to play in each. There is always one round."""
            for turn in itertools.count():
                left = MOST_PAIRS if games is None else int(share * games - table.played) // 2
                late = games is None and time.monotonic() - started > share * seconds
                if turn and (late or left <= 0):
                    return
                # A count of games gives the same rounds, and so the same games, on any machine.
                yield max(1, min(left, table.pairs_a_round if games is None else MOST_PAIRS // 2))

        for pairs in rounds(RATING_SHARE):
            self._say(f"rating it against the league: {table.played:,} games")
            self._play_for_rating(min(pairs, RATING_PAIRS // 2))
            if table.played >= 2 * RATING_PAIRS:
                break
        elo = rating.elo if (rating := self.ratings().rating(PLAYER)) else 0
        weaker = [name for name, other in self._anchors.items() if other < elo - FAR_WEAKER]
        for pairs in rounds(1):
            self._say(f"looking for upsets: {table.played:,} games, {len(self.styles)} styles")
            self._probe(weaker, pairs)

        self._say("rating the styles that won")
        won = sorted(self.styles, key=lambda name: -self._suspicion(name))
        for name in [name for name in won if table.pairing(name).losses][:MOST_RATED_STYLES]:
            self.rate(name, self._player(name))

    def rate(self, name: str, player: Player) -> None:
        """On its games against the league's bots, so that its rating owes nothing to the player."""
        bots = [bot for bot in self._anchors if not is_model(bot)]
        lines = draw(self._openings, STYLE_RATING_PAIRS, self._rng)
        played = play_fixtures(player, [(self._player(bot), lines) for bot in bots], self._rng)
        self._others += map(Pairing.of_pairs, itertools.repeat(name), bots, played)

    def ratings(self) -> Fit:
        """The games that were spent on suspicion follow losses, so they count in no rating."""
        own = [Pairing.of_pairs(PLAYER, *each) for each in self._rating_games.items()]
        return fit(own + self._others, self._anchors)

    def _play_for_rating(self, pairs: int) -> None:
        expected = {}
        for name, games in self._rating_games.items():
            expected[name] = (games.pair_scores().sum() + 0.25) / (len(games.pair_scores()) + 0.5)
        shares = allocate(list(self._anchors), expected, pairs, least=int(not expected))
        fixtures = {
            name: (self._player(name), draw(self._openings, count, self._rng))
            for name, count in shares.items()
            if count
        }
        for name, games in self._table.play(fixtures).items():
            self._rating_games[name] = self._rating_games.get(name, Games((), ())) + games

    def _probe(self, weaker: list[str], pairs: int) -> None:
        """New styles get a pair each. The rest go to weak bots and to styles that have won."""
        table, rng = self._table, self._rng
        suspects = weaker + [name for name in self.styles if table.pairing(name).losses]
        new = max(1, round(NEW_STYLE_SHARE * pairs)) if suspects else pairs
        counts = {}
        for number in rng.integers(HELD_OUT, size=new).tolist():
            self.styles[name := f"style:number={number}"], counts[name] = number, 1
        if suspects:
            weights = np.array([self._suspicion(name) for name in suspects])
            shares = rng.multinomial(pairs - new, weights / weights.sum())
            counts |= {name: n for name, n in zip(suspects, shares.tolist(), strict=True) if n}
        fixtures = {}
        for name, count in counts.items():
            lines = draw(self._openings, count, rng)
            lines = [() if rng.random() < USUAL_START_SHARE else line for line in lines]
            fixtures[name] = (self._player(name), lines)
        table.play(fixtures)

    def _suspicion(self, name: str) -> float:
        """A guess at the share of games that it wins, which one lucky win raises only a little."""
        pairing = self._table.pairing(name)
        return (pairing.losses + 0.5) / (pairing.distinct + 50)

    def _player(self, name: str) -> Player:
        if name not in self._players:
            self._players[name] = open_player(name, self._game)
        return self._players[name]
