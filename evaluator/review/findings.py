"""What a review found."""

from dataclasses import dataclass

from sparring.play.players.judge import MISTAKE


@dataclass(frozen=True)
class ReviewedMove:
    """Values are for the side that moves."""

    number: int  # from 1, each side's moves counted, and a pass where a player may choose one
    colour: str
    move: str
    best: str
    value: float  # the expected result after the best move, from -1 to 1
    loss: float  # how much less it is after the move played
    margin: int | None  # where the ending is solved, the final lead after the best move
    margin_loss: int | None
    phase: str = ""
    forced: bool = False  # it was the only legal move, or it was `given`
    # Of a mistake, where the game has `human`: that model's chance of playing the same move, and
    # of playing any that loses at least half as much.
    human_same: float | None = None
    human_errs: float | None = None
    in_points: bool = False  # whether `value` and `loss` are in the game's own units
    given: bool = False  # as part of a match's opening
    label: str | None = None  # "15." or "15...", where both sides' moves share a number
    dice: str | None = None  # that it was played with, where every turn has a roll
    luck: float | None = None  # what chance has added to `value` since the move before
    scale: float = 1  # of its losses; in a game that is no duel, how far apart scores usually lie
    share: float | None = None  # where something is hidden, how often the judge plays this move
    holding: str | None = None  # the cards that its player could see, in poker

    @property
    def is_mistake(self) -> bool:
        return self.loss >= MISTAKE * self.scale

    def left_for(self, side: str) -> float:
        """That side's expected result after this move."""
        return round(self.value - self.loss, 3) * (1 if side == self.colour else -1) + 0


@dataclass(frozen=True)
class SkippedMove:
    """It cannot be judged, since the file does not give its player's cards."""

    number: int
    colour: str
    move: str


@dataclass(frozen=True)
class Mistake:
    game: int  # its number in the file
    move: ReviewedMove


@dataclass(frozen=True)
class PlayerSummary:
    name: str  # or the side, where the file has no name
    games: int
    choices: int  # moves that were not forced, in positions that were not already lost
    mistakes: int
    accuracy: float | None  # the share of its choices that were no mistake
    common_mistakes: int | None  # where `human_errs` is above a half; None without that model
    worst_moves: tuple[Mistake, ...]  # the costliest first
    loss_by_phase: dict[str, float]  # the sum of its mistakes' losses
    worst_phase: str | None  # None if it made no mistake


@dataclass(frozen=True)
class Review:
    number: int  # in the file, from 1
    game: str
    black: str | None  # whoever moves first, except in chess and backgammon
    white: str | None
    moves: tuple[ReviewedMove, ...]  # up to the error, if there is one
    result: int | None  # the first player's lead on the board; None if the game is not over
    recorded_result: int | None  # what the file says
    turning_points: tuple[int, ...]  # the numbers of the costliest moves
    error: str | None
    recorded_ending: str | None = None  # "resignation" or "time", if the file says so
    summaries: tuple[PlayerSummary, ...] = ()  # of each player, in their order
    area_lead: float | None = None  # in a finished game of Go: Black's, komi included
    komi: float | None = None  # in Go
    names: tuple[str | None, ...] = ()  # of each player, in their order
    returns: tuple[float, ...] | None = None  # of each, once a game that is no duel is over
    skipped: tuple[SkippedMove, ...] = ()
