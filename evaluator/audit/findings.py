"""What an audit found."""

from dataclasses import dataclass

from sparring.evaluator.audit.losses import LostGame
from sparring.evaluator.ladder.humans import HumanLevel
from sparring.evaluator.ladder.ratings import Rating
from sparring.evaluator.ladder.results import Pairing
from sparring.evaluator.scores import score_interval
from sparring.run.blinds import mbb, written_mbb
from sparring.run.deals import Deals


@dataclass(frozen=True)
class Opponent:
    """The player's distinct games against one opponent."""

    opponent: str  # as `sparring match` takes it, except for the exploiter
    games: int
    losses: int
    expected: float  # losses by their ratings, with a draw as half of one
    elo: float
    style: str | None  # what a generated style is made of
    policy_only: bool  # these games were played by its network, with no search
    wins: int
    draws: int
    score: float  # from 0 to 1, with a 95% interval
    low: float
    high: float
    expected_score: float
    lead: float | None = None  # its mean, in the game's own units, unless that is a duel
    mbb_per_game: float | None = None  # the same, in a game that has blinds

    def written_lead(self, side: int = 1, sign: str = "+") -> str:
        """The player's, or with a `side` of -1 the opponent's."""
        if self.mbb_per_game is None:
            return f"{side * (self.lead or 0):{sign}.3f}"
        return f"{written_mbb(side * self.mbb_per_game, sign)} mbb"

    @classmethod
    def of(
        cls,
        met: Pairing,
        expected: float,
        elo: float,
        style: str | None,
        policy_only: bool = False,
        deals: Deals | None = None,
        big_blind: int = 0,
    ) -> "Opponent":
        """The player is A in the pairing."""
        facts = met.b, met.distinct, met.losses, expected, elo, style, policy_only
        scores = met.score, *score_interval(met.score, met.weight), 1 - expected / met.distinct
        lead = deals.lead.mean if deals else None
        return cls(*facts, met.wins, met.draws, *scores, lead, mbb(lead, big_blind))


@dataclass(frozen=True)
class Exploited:
    """The exploiter's score in its distinct games against the player, with a 95% interval."""

    score: float
    low: float
    high: float
    games: int
    training_games: int
    expected_score: float  # by the two ratings
    above_rating: bool  # whether it scored more than that, beyond the error of either figure


@dataclass(frozen=True)
class Audit:
    player: str
    game: str
    rating: Rating  # on the league's scale
    games: int  # distinct ones, the exploiter's training aside
    styles: int  # generated styles that it met
    style_games: int
    style_losses: int
    style_draws: int
    upsets: tuple[Opponent, ...]  # the surest first, and those with no search last
    opponents: tuple[Opponent, ...]  # by Elo: the league, styles that won, the exploiter, upsets
    exploiter: Exploited
    lost_games: tuple[LostGame, ...]  # the most surprising ones
    human_levels: tuple[HumanLevel, ...] = ()
    by_points: bool = False  # whether scores come from leads, and not from wins and losses
