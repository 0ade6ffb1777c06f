"""The survey of a game that is no duel, in which a single lost game says nothing.

Many styles get a few deals each. Those that do best then get fresh deals, and only these count.
"""

import numpy as np

from sparring.evaluator.audit.survey import FALSE_UPSET_RISK, Survey
from sparring.evaluator.audit.table import Progress, Table
from sparring.evaluator.ladder.results import Pairing
from sparring.evaluator.openings import draw
from sparring.evaluator.scores import mean_interval
from sparring.evaluator.stakes import stakes_of
from sparring.play.players.styles import HELD_OUT

RATING_SHARE, SCREENING_SHARE = 0.45, 0.3  # of the survey
FIRST_DEALS = 8  # for each new style
FINALISTS = 3
RATING_BOTS = 3  # the weakest, since so many deals against a deep search would take minutes
RATING_PLIES, RATING_DEALS = 2000, (12, 400)  # of a style against each bot; the least and the most


class Screening(Survey):
    def __init__(self, table: Table, say: Progress) -> None:
        super().__init__(table, say)
        self._heats = Table(table.player, table.rng)
        plies = self._game.survey.plies * stakes_of(self._game).seats
        self._rating_pairs = int(np.clip(RATING_PLIES // plies, *RATING_DEALS))
        self._rating_bots = RATING_BOTS

    @property
    def played(self) -> int:
        return self._table.played + self._heats.played

    def run(self, seconds: float, games: int | None) -> None:
        rounds = self._timetable(seconds, games)
        for deals in rounds(RATING_SHARE):
            self._say(f"rating it against the league: {self.played:,} games")
            self._play_for_rating(deals)
        self._refit()
        for deals in rounds(RATING_SHARE + SCREENING_SHARE):
            self._say(f"looking for upsets: {self.played:,} games, {len(self.styles)} styles")
            again = self._best(hoping=True)
            numbers = self._rng.integers(HELD_OUT, size=max(1, deals // (2 * FIRST_DEALS)))
            new = {f"style:number={number}": number for number in numbers.tolist()}
            self.styles |= new
            self._host(self._heats, dict.fromkeys(new, FIRST_DEALS) | _shared(deals // 2, again))
        finalists = self._best(hoping=False)
        for deals in rounds(1):
            self._say(f"trying the best styles again: {self.played:,} games")
            self._host(self._table, _shared(deals, finalists))
        self._say("rating the best styles")
        for name in finalists:
            if not self._table.stop.is_set():
                self.rate(name, self._player(name))

    def against_styles(self) -> list[Pairing]:
        finals = (name for name in self._table.games if name in self.styles)
        return [*map(self._heats.pairing, self.styles), *map(self._table.pairing, finals)]

    def is_upset(self, name: str) -> bool:
        return self.record(name).chance() < FALSE_UPSET_RISK / len(self._table.games)

    def _best(self, *, hoping: bool) -> list[str]:
        """The styles against which the player does worst: on average, or else most surely."""
        leads = {}
        for name, games in self._heats.games.items():
            assert games.deals
            mean, _, high = mean_interval(games.deals, games.deals.lead)
            leads[name] = mean if hoping else high
        return sorted(leads, key=leads.__getitem__)[:FINALISTS]

    def _host(self, table: Table, deals: dict[str, int]) -> None:
        lines = {name: draw(self._openings, count, self._rng) for name, count in deals.items()}
        table.play({name: (self._player(name), lines[name]) for name in lines}, hosting=True)
        self._table.pairs_a_round = table.pairs_a_round


def _shared(deals: int, names: list[str]) -> dict[str, int]:
    return {name: max(1, deals // len(names)) for name in names}
