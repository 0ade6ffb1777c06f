"""Rates the player, and then looks for weaker opponents that beat it."""

import functools
import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy import special

from sparring.evaluator.allocation import allocate, within_effort
from sparring.evaluator.arena import play_fixtures
from sparring.evaluator.audit.table import MOST_PAIRS, PLAYER, Progress, Table
from sparring.evaluator.ladder.ratings import ELO, Rating, fit
from sparring.evaluator.ladder.results import Pairing
from sparring.evaluator.ladder.upsets import ALLOWED_FACTOR, Record
from sparring.evaluator.league import anchors_of
from sparring.evaluator.openings import balanced_openings, draw
from sparring.evaluator.scores import Z95
from sparring.evaluator.stakes import stakes_of
from sparring.games.leagues import human_level
from sparring.play.players.player import Player
from sparring.play.players.spec import is_model, open_player
from sparring.play.players.styles import HELD_OUT
from sparring.run.evaluations import Games

RATING_SHARE = 0.3  # of the survey
RATING_PAIRS = 200  # are enough for that
HUMAN_SHARE, HUMAN_PAIRS = 0.2, 100  # of the survey; and for each level, which are enough
NEW_STYLE_SHARE = 0.25  # of the other games go to styles that have not played yet
USUAL_START_SHARE = 0.25  # of them begin as people's games do, with no opening
FAR_WEAKER = 200  # Elo
STYLE_RATING_PAIRS, RATING_BOTS = 12, 10  # against each of so many bots, the weakest and quickest
MOST_RATED_STYLES = 12
# An upset is the alarm's ALLOWED_FACTOR times the losses that the ratings expect, and surely more
# than this. An audit looks only once, and has the games to show rare losses, so it allows less.
SURE_FACTOR, SURE_EXTRA = 2, 0.0005
FALSE_UPSET_RISK = 0.05  # for each of the league, the styles and the exploiter
SETTLED = 1e-4  # the promise of an opponent whose case is clear, either way
PRIOR_LOSSES, PRIOR_GAMES = 0.5, 100  # the belief about an opponent, before any game


class Survey:
    def __init__(self, table: Table, say: Progress) -> None:
        self._table, self._say, self._rng = table, say, table.rng
        self._game = table.player.game
        self._openings = balanced_openings(self._game)
        self._anchors = anchors_of(self._game)
        self._player = functools.cache(functools.partial(open_player, game=self._game))
        self._rating_games: dict[str, Games] = {}
        self._others: list[Pairing] = []  # those that rate styles
        self._fit = fit([], self._anchors)
        self._winners: list[str] = []  # styles that have beaten the player
        self.styles: dict[str, int] = {}  # their numbers, by name
        self._rating_pairs, self._rating_bots = STYLE_RATING_PAIRS, RATING_BOTS

    @property
    def played(self) -> int:
        return self._table.played

    def _timetable(self, seconds: float, games: int | None) -> Callable[[float], Iterator[int]]:
        """It gives the rounds until a share of those games or seconds is spent."""
        table, started, seats = self._table, time.monotonic(), stakes_of(self._game).seats

        def rounds(share: float) -> Iterator[int]:
            """The pairs to play in each. There is always one round."""
            for turn in itertools.count():
                left = MOST_PAIRS if games is None else int(share * games - self.played) // seats
                late = games is None and time.monotonic() - started > share * seconds
                if turn and (late or left <= 0 or table.stop.is_set()):
                    return
                # A count of games gives the same rounds, and so the same games, on any machine.
                yield max(1, min(left, table.pairs_a_round if games is None else MOST_PAIRS // 2))

        return rounds

    def run(self, seconds: float, games: int | None) -> None:
        """For so many games if they are given, and otherwise for so long."""
        table, rounds = self._table, self._timetable(seconds, games)
        for pairs in rounds(RATING_SHARE):
            self._say(f"rating it against the league: {table.played:,} games")
            self._play_for_rating(min(pairs, RATING_PAIRS // 2))
            if table.played >= 2 * RATING_PAIRS:
                break
        self._refit()
        self._meet_humans(rounds(RATING_SHARE + HUMAN_SHARE))
        elo = self.rating(PLAYER).elo
        weaker = [name for name, other in self._anchors.items() if other < elo - FAR_WEAKER]
        for pairs in rounds(1):
            self._say(f"looking for upsets: {table.played:,} games, {len(self.styles)} styles")
            self._probe([name for name in weaker if name in table.games], pairs)
            self._rate_styles(least_losses=2, most=1)
        self._say("rating the styles that won")
        rated = self.styles.keys() & self._fit.index
        self._rate_styles(least_losses=1, most=MOST_RATED_STYLES - len(rated))

    def rate(self, name: str, player: Player) -> None:
        """On its games against the league's bots, so that its rating owes nothing to the player."""
        bots = [bot for bot in self._anchors if not is_model(bot)][: self._rating_bots]
        lines = draw(self._openings, self._rating_pairs, self._rng)
        fixtures = [
            (bot, lines[: within_effort(bot, len(lines))]) for bot in map(self._player, bots)
        ]
        played = play_fixtures(player, fixtures, self._rng)
        self._others += map(Pairing.of_pairs, itertools.repeat(name), bots, played)
        self._refit()

    def against_styles(self) -> list[Pairing]:
        return [*map(self._table.pairing, self.styles)]

    def rated(self) -> list[str]:
        """The opponents that have met the player and have a rating."""
        return [name for name in self._table.games if name in self._fit.index]

    def rating(self, name: str) -> Rating:
        rating = self._fit.rating(name)
        assert rating
        return rating

    def most_expected(self, name: str) -> float:
        """The top of the 95% interval of the score that the ratings give this opponent."""
        lead, error = self._fit.lead(name, PLAYER)
        return float(special.expit((lead + Z95 * error) / ELO))

    def record(self, name: str) -> Record:
        """A style with no rating yet is taken to be as strong as the league's middling bot."""
        bots = [elo for bot, elo in self._anchors.items() if not is_model(bot)]
        elo = self.rating(name).elo if name in self._fit.index else float(np.median(bots))
        expected = float(special.expit((elo - self.rating(PLAYER).elo) / ELO))
        allowed = SURE_FACTOR * expected + SURE_EXTRA
        return Record.by_shares(self._table.pairing(name), expected, allowed)

    def is_upset(self, name: str) -> bool:
        record, tests = self.record(name), len(self._anchors) if name in self._anchors else 1
        if name not in self._fit.index or record.losses < ALLOWED_FACTOR * record.expected:
            return False
        if name in self.styles:  # its first win only got it tested, and is no part of the test
            record, tests = replace(record, losses=record.losses - 1), len(self._winners)
        return record.chance() < FALSE_UPSET_RISK / tests

    def _refit(self) -> None:
        """The games that were spent on suspicion follow losses, so they count in no rating."""
        own = [Pairing.of_pairs(PLAYER, *each) for each in self._rating_games.items()]
        self._fit = fit(own + self._others, self._anchors)

    def _rate_styles(self, least_losses: int, most: int) -> None:
        losses = {name: self._table.pairing(name).losses for name in self._winners}
        unrated = [n for n in losses if losses[n] >= least_losses and n not in self._fit.index]
        for name in sorted(unrated, key=lambda name: -losses[name])[: max(0, most)]:
            if self._table.stop.is_set():
                return
            self.rate(name, self._player(name))

    def _play_for_rating(self, pairs: int) -> None:
        expected = {}
        for name, games in self._rating_games.items():
            expected[name] = (games.score() * games.pairs + 0.25) / (games.pairs + 0.5)
        shares = allocate(list(self._anchors), expected, pairs, least=int(not expected))
        shares = {name: within_effort(self._player(name), n) for name, n in shares.items() if n}
        fixtures = {
            name: (self._player(name), draw(self._openings, count, self._rng))
            for name, count in shares.items()
        }
        for name, games in self._table.play(fixtures).items():
            self._rating_games[name] = self._rating_games.get(name, Games((), ())) + games

    def _meet_humans(self, rounds: Iterator[int]) -> None:
        """Each level gets as many games, so that the audit can say which ones are beaten."""
        levels = [name for name in self._anchors if human_level(name) is not None]
        for pairs in rounds if levels else ():
            self._say(f"playing the human-like levels: {self._table.played:,} games")
            lines = draw(self._openings, max(1, pairs // len(levels)), self._rng)
            self._table.play({name: (self._player(name), lines) for name in levels})
            if len(self._table.openings[levels[0]]) >= HUMAN_PAIRS:
                break

    def _probe(self, weaker: list[str], pairs: int) -> None:
        """New styles get a pair each. The rest go to weak bots and to styles that have won."""
        table, rng = self._table, self._rng
        suspects = weaker + self._winners
        new = max(1, round(NEW_STYLE_SHARE * pairs)) if suspects else pairs
        counts = {}
        for number in rng.integers(HELD_OUT, size=new).tolist():
            self.styles[name := f"style:number={number}"], counts[name] = number, 1
        if suspects:
            weights = np.array([self._promise(name) for name in suspects]) ** 2
            shares = rng.multinomial(pairs - new, weights / weights.sum())
            counts |= {name: n for name, n in zip(suspects, shares.tolist(), strict=True) if n}
        fixtures = {}
        for name, count in counts.items():
            lines = draw(self._openings, count, rng)
            lines = [() if rng.random() < USUAL_START_SHARE else line for line in lines]
            fixtures[name] = (self._player(name), lines)
        for name, games in table.play(fixtures).items():
            if name in self.styles and name not in self._winners and min(games.margins) < 0:
                self._winners.append(name)

    def _promise(self, name: str) -> float:
        """The evidence of an upset that one more game should give, by Thompson sampling."""
        if self.is_upset(name):
            return SETTLED
        record, played = self.record(name), len(self._table.games[name].margins)
        rate = self._rng.gamma(record.losses + PRIOR_LOSSES) / (played + PRIOR_GAMES)
        allowed = record.allowed / record.games
        return SETTLED + float(special.kl_div(max(rate, allowed), allowed))
