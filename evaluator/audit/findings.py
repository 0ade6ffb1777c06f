"""What an audit found."""

from dataclasses import dataclass

from sparring.evaluator.audit.losses import LostGame
from sparring.evaluator.ladder.humans import HumanLevel
from sparring.evaluator.ladder.ratings import Rating


@dataclass(frozen=True)
class Opponent:
    """The player's distinct games against one opponent."""

    opponent: str  # as `sparring match` takes it, except for the exploiter
    games: int
    losses: int
    expected: float  # losses, by their ratings
    elo: float
    style: str | None  # what a generated style is made of
    policy_only: bool = False  # these games were played by its network, with no search


@dataclass(frozen=True)
class Exploited:
    """The exploiter's score against the player, with a 95% interval."""

    score: float
    low: float
    high: float
    games: int
    training_games: int


@dataclass(frozen=True)
class Audit:
    player: str
    game: str
    rating: Rating  # on the league's scale
    games: int  # distinct ones, the exploiter's training aside
    styles: int  # generated styles that it met
    style_games: int
    style_losses: int
    upsets: tuple[Opponent, ...]  # the surest first, and those with no search last
    opponents: tuple[Opponent, ...]  # by Elo: the league, styles that won, the exploiter, upsets
    exploiter: Exploited
    lost_games: tuple[LostGame, ...]  # the most surprising ones
    human_levels: tuple[HumanLevel, ...] = ()
