"""The evaluator's games as stored: one file for each checkpoint."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sparring.errors import DamagedError
from sparring.heartbeat import beat
from sparring.run.blinds import mbb, written_mbb
from sparring.run.checkpoints import Warn
from sparring.run.deals import Deals
from sparring.storage.records import encode_record, read_record
from sparring.storage.storage import Storage
from sparring.versions import ARENA_FORMAT


@dataclass(frozen=True)
class Games:
    """A's games against B. Games 2i and 2i + 1 share an opening: A is player 0, then player 1.

    In a game that is no duel, there are only the `deals`.
    """

    transcripts: tuple[str, ...]  # from the start position; a plugin's are action numbers
    margins: tuple[int, ...]  # A's final lead
    deals: Deals | None = None

    def __add__(self, more: "Games") -> "Games":
        deals = self.deals + more.deals if self.deals and more.deals else self.deals or more.deals
        return Games(self.transcripts + more.transcripts, self.margins + more.margins, deals)

    @property
    def count(self) -> int:
        """Of A's games."""
        deals = self.deals
        return deals.wins + deals.draws + deals.losses if deals else len(self.margins)

    @property
    def pairs(self) -> int:
        """Or deals."""
        return self.deals.lead.count if self.deals else len(self.margins) // 2

    def score(self) -> float:
        """A's, from 0 to 1."""
        deals = self.deals
        return deals.score(deals.lead.mean) if deals else float(self.pair_scores().mean())

    def pair_scores(self) -> NDArray[np.float64]:
        """A's score in each pair, from 0 to 1."""
        return np.asarray((1 + np.sign(self.margins).reshape(-1, 2).mean(axis=1)) / 2)

    def firsts(self) -> NDArray[np.bool_]:
        """False for each game that repeats an earlier one, in which A had the same side."""
        seen: dict[tuple[str, int], int] = {}
        games = enumerate(self.transcripts)
        return np.array([seen.setdefault((moves, i % 2), i) == i for i, moves in games], bool)


@dataclass(frozen=True)
class Match:
    a: str
    b: str
    games: Games


@dataclass(frozen=True)
class Halfway:
    """A checkpoint's games against the one that had about half its training."""

    checkpoint: int
    seconds: float  # that that one had trained
    games: Games


@dataclass(frozen=True)
class Exploitability:
    """What a best response gains, in the game's own units, as the mean over the seats."""

    exploitability: float
    exact: bool  # or else it is an estimate, or a lower bound
    low: float  # 95%
    high: float
    _: KW_ONLY
    mbb_per_game: float | None = None  # the same three, in a game that has blinds
    mbb_low: float | None = None
    mbb_high: float | None = None

    def with_mbb(self, big_blind: int) -> Self:
        figure, low, high = (mbb(x, big_blind) for x in (self.exploitability, self.low, self.high))
        return replace(self, mbb_per_game=figure, mbb_low=low, mbb_high=high)

    def as_counted(self) -> tuple[float, float, float]:
        """The figure and its interval, in mbb if it has them."""
        if self.mbb_per_game is None:
            return self.exploitability, self.low, self.high
        return self.mbb_per_game, self.mbb_low or 0, self.mbb_high or 0

    def written(self, figure: float | None = None) -> str:
        """Its figure with its unit, or another that is counted in the same way."""
        figure = self.as_counted()[0] if figure is None else figure
        return f"{figure:.3g}" if self.mbb_per_game is None else f"{written_mbb(figure)} mbb"


@dataclass(frozen=True)
class Evaluation:
    """In all its games the checkpoint is A, and they are keyed by the opponent's name."""

    checkpoint: int
    ancestors: tuple[int, ...]  # the nearest evaluated ones, newest first
    simulations: int
    anchors: dict[str, float]  # the standard league's ratings, as they were then
    league: dict[str, Games]
    direct: dict[str, Games]  # against earlier checkpoints
    home: dict[str, Games]  # against its predecessor, from the start with self-play's settings
    variety: float
    endgame_error: float | None  # a game without a solver has none
    problems: tuple[str, ...] = ()  # opponents that failed
    rematches: tuple[Match, ...] = ()  # for undecided alarms; they count in no rating
    policy_only: dict[str, Games] = field(default_factory=dict)  # with no search, against bots
    pinned: float | None = None  # its rating, if it joins the league of a game that ships none
    seconds: float | None = None  # that it had trained
    halfway: Halfway | None = None  # these games count in no rating
    exploitability: Exploitability | None = None  # in a game that hides something
    needs_variety: bool = True  # or else a policy that keeps to a few lines may be the best one

    def scores(self) -> dict[str, float]:
        return {name: games.score() for name, games in self.league.items()}

    def matches(self) -> list[Match]:
        """Those that are played with a search from openings, each with both players' names."""
        first = (self.league | self.direct).items()
        return [*(Match(f"@{self.checkpoint}", b, games) for b, games in first), *self.rematches]


def games_between(evaluations: Iterable[Evaluation], a: str, b: str) -> list[str]:
    matches = (match for each in evaluations for match in each.matches())
    return [moves for m in matches if {m.a, m.b} == {a, b} for moves in m.games.transcripts]


def write_evaluation(storage: Storage, evaluation: Evaluation) -> None:
    storage.write(_key(evaluation.checkpoint), encode_record(evaluation, ARENA_FORMAT))


def evaluated_numbers(storage: Storage) -> list[int]:
    """In order, damaged evaluations included."""
    stems = (name.removesuffix(".json") for name in storage.names("arena"))
    return sorted({int(stem) for stem in stems if stem.isdecimal()})


def read_evaluations(storage: Storage, warn: Warn) -> list[Evaluation]:
    """Oldest first."""
    return list(each_evaluation(storage, evaluated_numbers(storage), warn))


def each_evaluation(storage: Storage, numbers: Iterable[int], warn: Warn) -> Iterator[Evaluation]:
    """One at a time, since a long run's transcripts take gigabytes."""
    for number in numbers:
        beat()
        try:
            yield read_record(storage, _key(number), Evaluation, ARENA_FORMAT)
        except DamagedError as error:
            warn(f"skipping damaged evaluation: {error}")


def _key(checkpoint: int) -> str:
    return f"arena/{checkpoint:06d}.json"
