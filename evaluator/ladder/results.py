"""Results, as the statistics see them."""

import functools
import math
import re
from dataclasses import dataclass, field, replace

import numpy as np

from sparring.evaluator.scores import coin_flips, evidence
from sparring.run.evaluations import Exploitability, Games

ANCHOR = "random"  # the player whose rating is 0


@dataclass(frozen=True, slots=True)
class Pairing:
    a: str
    b: str
    games: int
    score: float  # A's, from 0 to 1
    weight: float  # the number of independent wins and losses that would say as much
    wins: int  # these three leave out repeats of a game, as `score` and `weight` do
    draws: int
    losses: int
    by_points: bool = False  # whether the score comes from returns, and not from those counts
    # Whether they met at one table, in a game that is no duel. The best strategy there is sure
    # only not to lose: it may win less from a given opponent than a worse one does.
    is_loose: bool = False

    @classmethod
    def of_counts(cls, a: str, b: str, wins: int, draws: int, losses: int) -> "Pairing":
        """Games that are independent of each other."""
        games = wins + draws + losses
        score = (wins + draws / 2) / games
        variance = (wins + draws / 4) / games - score**2
        return cls(a, b, games, score, coin_flips(score, variance, games), wins, draws, losses)

    @classmethod
    def of_pairs(cls, a: str, b: str, games: Games) -> "Pairing":
        if deals := games.deals:
            counts = deals.wins, deals.draws, deals.losses
            return cls(a, b, games.count, *evidence(games), *counts, True, deals.is_contest)
        results = np.sign(games.margins)[games.firsts()]
        wins, draws, losses = (int((results == result).sum()) for result in (1, 0, -1))
        return cls(a, b, len(games.margins), *evidence(games), wins, draws, losses)

    @property
    def distinct(self) -> int:
        return self.wins + self.draws + self.losses

    def __add__(self, more: "Pairing") -> "Pairing":
        more = more if more.a == self.a else more.turned()
        weight = self.weight + more.weight
        score = (self.score * self.weight + more.score * more.weight) / weight
        counts = self.wins + more.wins, self.draws + more.draws, self.losses + more.losses
        games, kind = self.games + more.games, (self.by_points, self.is_loose)
        return Pairing(self.a, self.b, games, score, weight, *counts, *kind)

    def turned(self) -> "Pairing":
        counts, kind = (self.losses, self.draws, self.wins), (self.by_points, self.is_loose)
        return Pairing(self.b, self.a, self.games, 1 - self.score, self.weight, *counts, *kind)

    def sigmas(self) -> float:
        """How far A's score is above a half, in standard errors."""
        return (2 * self.score - 1) * math.sqrt(self.weight)

    def gap(self) -> tuple[float, float]:
        """A's lead in log-odds, and its variance. Half a win each way keeps both finite."""
        won, lost = self.weight * self.score + 0.5, self.weight * (1 - self.score) + 0.5
        return float(np.log(won / lost)), 1 / won + 1 / lost


@dataclass(frozen=True)
class History:
    pairings: list[Pairing]  # one at most for any two players
    line: list[int]  # checkpoints, each descended from the one before
    anchors: dict[str, float] = field(default_factory=lambda: {ANCHOR: 0.0})  # known Elo
    # Checkpoints against their predecessors from the start position, with self-play's settings.
    home_pairings: list[Pairing] = field(default_factory=list)
    variety: dict[int, float] = field(default_factory=dict)  # the share of games that differ
    endgame_error: dict[int, float | None] = field(default_factory=dict)
    # Further games for undecided alarms. They follow bad results, so no rating includes them.
    rematches: list[Pairing] = field(default_factory=list)
    policy_pairings: list[Pairing] = field(default_factory=list)  # with no search, against bots
    seconds: dict[int, float] = field(default_factory=dict)  # that each checkpoint had trained
    # Each one's match against the one with about half its training, and the doublings between them.
    halfway: dict[int, tuple[Pairing, float]] = field(default_factory=dict)
    exploitability: dict[int, Exploitability] = field(default_factory=dict)

    def with_rematches(self) -> "History":
        return replace(self, pairings=pooled([*self.pairings, *self.rematches]), rematches=[])

    def results_by_opponent(self) -> dict[str, dict[int, Pairing]]:
        """For each fixed opponent, the checkpoints of the line that met it, oldest first."""
        scores = self.league_scores()
        results: dict[str, dict[int, Pairing]] = {}
        for number in self.line:
            for opponent, pairing in scores.get(number, {}).items():
                results.setdefault(opponent, {})[number] = pairing
        return results

    def direct(self) -> list[Pairing]:
        return [pairing for pairing in self.pairings if _between_checkpoints(pairing)]

    def league(self) -> list[Pairing]:
        return [pairing for pairing in self.pairings if not _between_checkpoints(pairing)]

    def league_scores(self) -> dict[int, dict[str, Pairing]]:
        """By checkpoint and opponent, from the checkpoint's side."""
        scores: dict[int, dict[str, Pairing]] = {}
        for pairing in self.league():
            own = pairing if number_of(pairing.b) is None else pairing.turned()
            if (number := number_of(own.a)) is not None:
                scores.setdefault(number, {})[own.b] = own
        return scores


def name_of(checkpoint: int) -> str:
    return f"@{checkpoint}"


@functools.lru_cache(2**16)
def number_of(player: str) -> int | None:
    return int(player[1:]) if re.fullmatch(r"@[0-9]{1,9}", player) else None


def pooled(pairings: list[Pairing]) -> list[Pairing]:
    """One for any two players."""
    found: dict[frozenset[str], Pairing] = {}
    for pairing in pairings:
        players = frozenset((pairing.a, pairing.b))
        found[players] = found[players] + pairing if players in found else pairing
    return list(found.values())


def both_ways(pairings: list[Pairing]) -> dict[tuple[str, str], Pairing]:
    return {(p.a, p.b): p for pairing in pairings for p in (pairing, pairing.turned())}


def players_of(pairings: list[Pairing]) -> list[str]:
    return list(dict.fromkeys(name for pairing in pairings for name in (pairing.a, pairing.b)))


def _between_checkpoints(pairing: Pairing) -> bool:
    return number_of(pairing.a) is not None and number_of(pairing.b) is not None
