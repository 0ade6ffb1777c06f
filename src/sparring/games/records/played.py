"""A game that was played here, and its record in the game's usual format."""

from dataclasses import asdict, dataclass, field

from sparring.games import Game
from sparring.games.transcripts import Moves
from sparring.text import as_utf8


@dataclass(frozen=True)
class Played:
    moves: Moves
    margin: int  # player 0's lead
    ending: str | None = None  # "resignation", "time" or "forfeit", if it was not played out
    seconds: tuple[float | None, ...] = ()  # of each move that was made on a clock
    opening: int = 0  # the first so many moves were given to the players
    start: tuple[int, ...] = ()  # the layout before the moves, unless that is the usual one
    returns: tuple[float, ...] = ()  # each player's, in a game that is no duel


@dataclass(frozen=True)
class Standing:
    """Where a game comes among those of its two players."""

    number: int = 1
    points: tuple[int, int] = (0, 0)  # that its player 0 and its player 1 have won so far
    is_swapped: bool = False  # whether its player 0 is the one who is listed second


@dataclass(frozen=True)
class Heading:
    names: tuple[str, ...]  # by seat, each on one line
    clock: tuple[float, float] | None = None  # the base time and the increment
    standing: Standing = field(default_factory=Standing)


def file_suffix(game: Game) -> str:
    """Of a file of several games."""
    return game.recorder.suffix_of_many if game.recorder else game.format.suffix


def write_record(game: Game, played: Played, heading: Heading, *, is_over: bool = True) -> str:
    """Whole lines, which the reader takes back."""
    told = {"names": [*map(as_utf8, heading.names)], "clock": heading.clock}
    fields = vars(played) | asdict(heading.standing) | told
    return game.format.write(
        fields | {"ending": played.ending or "", "margin": played.margin if is_over else None}
    )
