"""The native core. `states` has a position to a row: as uint64 words in a stone game, and as one
object in a plugin, which cannot leave its process. Use stored() for a form that can.

A stone game's loops release the GIL. BatchSearch and SelfPlay objects are not thread-safe.
"""

from collections.abc import Callable, Sequence
from typing import Any, type_check_only

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.config.schema import SearchConfig
from sparring.games.plugin.description import Description
from sparring.games.source import Source

_States = NDArray[Any]
_Floats = NDArray[np.float32]
_Ints = NDArray[np.int64]

@type_check_only
class _Encoder:
    def __init__(self, groups: Sequence[Sequence[int]], offsets: Sequence[int], /) -> None: ...
    def encode(self, states: _States, /) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
        """Bit planes [N, planes, rows, columns] and pattern indices [N, groups]."""

@type_check_only
class _Kernel:
    def __init__(self, encoder: _Encoder, packed: bytes, instructions: str, /) -> None: ...
    def evaluate(self, states: _States, /) -> tuple[_Floats, _Floats]: ...
    def advance(self, searches: _BatchSearch, seconds: float, /) -> bool: ...
    def engine(self, threads: int, leaves: int, memory: int, /) -> _Engine: ...

@type_check_only
class _Engine: ...

@type_check_only
class _BatchSearch:
    def leaves(self) -> _States:
        """The positions waiting for the network; none once every search is done."""
    def advance(self, logits: _Floats, values: _Floats, /) -> None: ...
    def hurry(self) -> None:
        """Ends each search as soon as it has a move to give."""
    def decisions(self) -> dict[str, Any]: ...

@type_check_only
class Starts:
    """Where games begin: after a line that has been queued, or else after a random opening."""

    def set_opening_moves(self, most: int, /) -> None: ...
    def set_share(self, share: float, /) -> None:
        """Of the games, that take a line from the queue while it has one."""
    def push(self, line: Sequence[int], /) -> None: ...
    def queued(self) -> int: ...

@type_check_only
class _SelfPlay:
    starts: Starts
    def set_exploration(self, max_opening_moves: int, opening_temperature: float, /) -> None: ...
    def set_games_in_flight(self, games: int, /) -> None: ...
    def set_simulations(self, simulations: int, /) -> None: ...
    def leaves(self) -> _States:
        """The positions waiting for the network, one for each game in flight."""
    def advance(self, logits: _Floats, values: _Floats, version: int, /) -> None: ...
    def finished(self) -> int: ...
    def searched(self) -> tuple[int, int]:
        """The moves searched so far that will be learnt from, and the simulations for them."""
    def take(self, limit: int, /) -> dict[str, Any]:
        """Removes finished games, as most of a GameBatch's columns and `visits`."""

@type_check_only
class _Linear:
    def __init__(
        self,
        groups: Sequence[Sequence[int]],
        offsets: Sequence[int],
        table_size: int,
        stages: int,
        /,
    ) -> None: ...
    @property
    def weights(self) -> _Floats:
        """Not a copy."""
    def features(self, states: _States, /) -> NDArray[np.int32]:
        """[N, groups]: the places of the weights that count."""
    def values(self, states: _States, /) -> _Floats:
        """For player 0."""
    def moves(self, states: _States, seed: int, depth: int, /) -> _Ints: ...
    def self_play(
        self,
        games: int,
        depth: int,
        epsilon: float,
        starts: Starts,
        version: int,
        seed: int,
        /,
    ) -> dict[str, Any]:
        """As SelfPlay.take()."""
    def learn(
        self, games: _States, rule: str, depth: int, value_lambda: float, rate: float, /
    ) -> float:
        """`games` is positions in order, each game's last included. Returns the squared error."""

@type_check_only
class Game:
    """What every game has. Code asks these what a game can do, and never asks its name."""

    name: str
    source: Source | None  # of a user's own game
    sides: tuple[str, str]
    actions: int
    pass_action: int  # that transcripts leave out, or -1
    counted: bool  # whether a margin is a count of stones
    has_chance: bool
    has_grid: bool  # whether its observation is planes of a board, and not flat
    has_ownership: bool
    has_stones: bool  # whether it is a StoneGame
    planes: int
    rows: int
    columns: int
    cells: int
    cell_names: tuple[str, ...]
    pieces: int  # the first planes, which patterns read
    patterns: tuple[str, ...]
    styles: tuple[str, ...]  # the bots that look one move ahead, `random` first
    symmetries: int
    cell_images: _Ints  # [symmetries, cells]: where each symmetry sends each cell
    action_images: _Ints  # [symmetries, actions]

    @property
    def id(self) -> str:
        """As runs and models store it."""
    @property
    def typical_length(self) -> int:
        """The decisions in a game, roughly."""
    def start(self, count: int, /) -> _States: ...
    def mover(self, states: _States, /) -> NDArray[np.int8]:
        """0, 1, or -1 for chance."""
    def over(self, states: _States, /) -> NDArray[np.bool_]: ...
    def wins_by_force(self, states: _States, /) -> NDArray[np.bool_]:
        """Whether the rules alone find a short win for the mover."""
    def mid_turn(self, states: _States, /) -> NDArray[np.bool_]: ...
    def legal(self, states: _States, /) -> NDArray[np.bool_]:
        """[N, actions]. None is legal where the game is over, or dice decide."""
    def options(self, states: _States, /) -> tuple[_Ints, _Ints]:
        """The row and the number of every legal action and every outcome of a roll."""
    def play(self, states: _States, actions: ArrayLike, /) -> _States: ...
    def margin(self, states: _States, /) -> NDArray[np.int16]:
        """Player 0's lead in finished games."""
    def result(self, states: _States, /) -> _Floats:
        """What finished games are worth to player 0, from -1 to 1."""
    def ownership(self, states: _States, /) -> NDArray[np.int8]:
        """[N, cells or 0] of finished games: +1 for player 0, -1 for player 1."""
    def stored(self, states: _States, /) -> _States:
        """Where a player is to move, as plain numbers: enough for an Encoding and transform()."""
    def transform(self, states: _States, symmetries: ArrayLike, /) -> _States:
        """Gives the stored form."""
    def perft(self, depth: int, /) -> int:
        """From the start, with a game that ends sooner as one line."""
    def count_lines(self, states: _States, turns: int, /) -> NDArray[np.uint64]: ...
    def engine(self, evaluate: Any, threads: int, leaves: int, memory: int, /) -> _Engine:
        """`memory` is in bytes."""
    def think(
        self,
        engine: _Engine,
        state: _States,
        usual: float,
        most: float,
        simulations: int,
        seed: int,
        /,
    ) -> tuple[list[int], float, bool, int | None, list[tuple[int, int]], int]:
        """The fields of a sparring.play.engine.SearchResult."""
    def batch_search(
        self,
        states: _States,
        move_numbers: ArrayLike,
        config: SearchConfig,
        explore: bool,
        seed: int,
        width: int,
        earlier: _BatchSearch | None,
        /,
    ) -> _BatchSearch: ...
    def self_play(self, config: SearchConfig, opening_moves: int, seed: int, /) -> _SelfPlay: ...
    def starts(self) -> Starts: ...
    def random_moves(self, states: _States, seed: int, /) -> _Ints:
        """Where dice decide, by their probabilities."""
    def uct_moves(self, states: _States, seed: int, simulations: int, /) -> _Ints: ...
    def style_moves(self, states: _States, seed: int, style: str, /) -> _Ints: ...
    def minimax_moves(self, states: _States, seed: int, depth: int, /) -> _Ints: ...
    def heuristics(self, states: _States, /) -> NDArray[Any]:
        """[N, styles less `random`]: each one's score for player 0."""
    def mix_moves(
        self, states: _States, seed: int, weights: _Floats, depths: ArrayLike, /
    ) -> _Ints:
        """Each position has its own style: a depth, a weight for each heuristic, and then a liking
        for each cell, or in a plugin for each action."""

class Plugin(Game):
    """sparring.games.plugin.game completes it. A `state` is a single row."""

    def __init__(
        self, rules: object, about: Description, blame: Callable[[str, list[int], Any], None], /
    ) -> None: ...
    def observe(self, states: _States, /) -> _Floats: ...
    def owners(self, states: _States, /) -> _Floats: ...
    def returns(self, states: _States, /) -> NDArray[np.float64]: ...
    def heuristic(self, states: _States, /) -> NDArray[np.float64]: ...
    def winning_moves(self, states: _States, /) -> _Ints: ...
    def capped(self, states: _States, /) -> NDArray[np.bool_]: ...
    def key(self, states: _States, /) -> NDArray[np.uint64]:
        """A hash of the moves that led to each."""
    def chances(self, states: _States, /) -> _Floats:
        """Of the outcomes among options(), in their order."""
    def roll(self, states: _States, seeds: ArrayLike, /) -> _Ints: ...
    def history(self, state: _States, /) -> list[int]: ...
    def show(self, state: _States, action: int, /) -> bytes: ...
    def unwrap(self, state: _States, /) -> Any: ...
    def wrap(self, state: object, key: int, /) -> _States: ...
    def moves_in_call(self) -> list[int] | None:
        """To the position that the game is being asked about just now, if there is one."""
    @staticmethod
    def report_lost_calls(report: Callable[[int], None], /) -> None:
        """Once for a process. `report` gets the signal, on the thread that has crashed."""
    @staticmethod
    def expect_watchdog(seconds: float, /) -> None:
        """Unless this is called again by then, a game that keeps the GIL gets SIGURG."""

@type_check_only
class StoneGame(Game):
    """A built-in game of placing stones. It has a board, heuristics and a solver."""

    words: int
    max_solve_empties: int  # the most empty cells that users may ask to have solved
    quick_solve_empties: int  # how many are solved in a few hundredths of a second
    action_names: tuple[str, ...]
    cell_actions: tuple[int, ...]  # the action that puts a stone on each cell

    Encoder: type[_Encoder]
    Kernel: type[_Kernel]
    Linear: type[_Linear]

    def board(self, states: _States, /) -> NDArray[np.int8]:
        """[N, cells]: +1 for player 0, -1 for player 1, 0 where empty."""
    def from_board(self, boards: NDArray[np.int8], movers: NDArray[np.bool_], /) -> _States: ...
    def solve(self, states: _States, /) -> _Ints:
        """[N, 2]: a best action (-1 if the game is over), and the mover's final lead."""
    def rave_moves(self, states: _States, seed: int, simulations: int, /) -> _Ints:
        """Only Hex has it."""
    def club_moves(self, states: _States, seed: int, depth: int, blunders: float, /) -> _Ints: ...
    def expectimax_moves(self, states: _States, seed: int, depth: int, style: str, /) -> _Ints: ...
    def alpha_beta_moves(self, states: _States, seed: int, depth: int, width: int, /) -> _Ints: ...

@type_check_only
class _Tables:
    """A slice is named by the mover's men and kings, and the other side's."""

    most_pieces: int
    @staticmethod
    def size(counts: Sequence[int], /) -> int: ...
    def add(self, counts: Sequence[int], entries: NDArray[np.uint8], /) -> None: ...
    def fill(
        self,
        counts: Sequence[int],
        own: NDArray[np.uint8],
        turned: NDArray[np.uint8],
        threads: int,
        /,
    ) -> None:
        """Solves a slice, and the one with the sides exchanged. It needs all that they lead to."""
    def probe(self, game: Bundled, states: _States, /) -> NDArray[np.int32]:
        """[N, 3]: whether it is known, player 0's score, and the distance."""

@type_check_only
class _Value:
    """As _Linear. It learns from window_rows()."""

    def __init__(self, game: Bundled, stages: int, hidden: int, /) -> None: ...
    @property
    def weights(self) -> _Floats: ...
    def use(self, tables: _Tables, /) -> None: ...
    def features(self, states: _States, /) -> _Floats: ...
    def searched(self, states: _States, depth: int, /) -> _Floats:
        """For player 0, of any positions."""
    def answers(self, states: _States, /) -> tuple[_Floats, _Floats]:
        """As a network's."""
    def moves(
        self,
        states: _States,
        seed: int,
        depth: int,
        seconds: float = 0,
        listener: Callable[..., bool] | None = None,
    ) -> _Ints:
        """`listener` is given the fields of a SearchInfo."""
    def rave_moves(self, states: _States, seed: int, simulations: int, /) -> _Ints: ...
    def self_play(
        self, games: int, depth: int, epsilon: float, starts: Starts, version: int, seed: int, /
    ) -> dict[str, Any]: ...
    def learn(
        self, rows: _States, rule: str, depth: int, value_lambda: float, rate: float, /
    ) -> float: ...

@type_check_only
class Bundled:
    """What a bundled game can do beyond a plugin. A `state` is a single row."""

    styles: tuple[str, ...]
    feature_count: int
    deepest: int  # that a classic model can search
    Tables: type[_Tables]  # if it has any
    Value: type[_Value]

    def __init__(self, plugin: Plugin, /) -> None: ...
    @staticmethod
    def description() -> str: ...
    @staticmethod
    def address(start: list[int] | None, /) -> int: ...
    def window_rows(self, moves: ArrayLike, counts: ArrayLike, lengths: ArrayLike, /) -> _States:
        """A row for each decision of a GameBatch's games, and one for the end of each."""
    def layout(self, state: _States, /) -> list[int]: ...
    def arranged(self, layout: list[int], key: int, instead_of: _States | None, /) -> _States: ...
    def is_forcing(self, state: _States, /) -> bool: ...
    def described(self, start: _States, moves: list[int], written: str, /) -> str:
        """JSON, for web/bundled.js."""
    def turns(self, state: _States, /) -> list[tuple[str, tuple[int, ...]]]:
        """The name and the actions of each."""
    def turns_named(self, state: _States, text: str, /) -> list[tuple[str, tuple[int, ...]]]: ...
    def write(self, state: _States, moves: list[int], /) -> list[str]:
        """The names of the turns and rolls that these actions make."""
    def count_lines(self, state: _States, depth: int, /) -> int: ...
    def rave_moves(self, states: _States, seed: int, simulations: int, /) -> _Ints:
        """This and the next are Go's alone."""
    def territory(self, state: _States, playouts: int, /) -> _Floats:
        """[cells], from 1 where a cell always ends up Black's to -1."""
    def style_moves(self, states: _States, seed: int, style: str, /) -> _Ints: ...
    def minimax_moves(self, states: _States, seed: int, depth: int, /) -> _Ints: ...
    def heuristics(self, states: _States, /) -> _Floats: ...
    def mix_moves(
        self, states: _States, seed: int, weights: ArrayLike, depths: ArrayLike, /
    ) -> _Ints: ...

BUNDLED: dict[str, type[Bundled]]
GAMES: dict[str, StoneGame]
INSTRUCTION_SETS: tuple[str, ...]
MAX_PATTERN_CELLS: int

def cpu_has_avx2() -> bool: ...
