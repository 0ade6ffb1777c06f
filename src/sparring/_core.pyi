"""The native core. `states` is always uint64 [N, game.words], a position to a row.

Anything that loops releases the GIL. BatchSearch and SelfPlay objects are not thread-safe.
"""

from collections.abc import Sequence
from typing import Any, type_check_only

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.config.schema import SearchConfig

_States = NDArray[np.uint64]
_Floats = NDArray[np.float32]
_Ints = NDArray[np.int64]

@type_check_only
class _Encoder:
    def __init__(self, groups: Sequence[Sequence[int]], offsets: Sequence[int], /) -> None: ...
    def encode(self, states: _States, /) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
        """Bit planes [N, planes, rows, columns] and pattern indices [N, groups]."""

@type_check_only
class _BatchSearch:
    def __init__(
        self,
        states: _States,
        move_numbers: ArrayLike,
        config: SearchConfig,
        explore: bool,
        seed: int,
        width: int,
        earlier: _BatchSearch | None,
        /,
    ) -> None: ...
    def leaves(self) -> _States:
        """The positions waiting for the network; none once every search is done."""
    def advance(self, logits: _Floats, values: _Floats, /) -> None: ...
    def hurry(self) -> None:
        """Ends each search as soon as it has a move to give."""
    def decisions(self) -> dict[str, Any]: ...

@type_check_only
class Starts:
    """Where games begin: at a position that has been queued, or else after a random opening."""

    def set_opening_moves(self, most: int, /) -> None: ...
    def set_share(self, share: float, /) -> None:
        """Of the games, that take a position from the queue while it has one."""
    def push(self, states: _States, move_numbers: ArrayLike, /) -> None: ...
    def queued(self) -> int: ...

@type_check_only
class _SelfPlay:
    starts: Starts
    def __init__(self, config: SearchConfig, max_opening_moves: int, seed: int, /) -> None: ...
    def set_exploration(self, max_opening_moves: int, opening_temperature: float, /) -> None: ...
    def set_games_in_flight(self, games: int, /) -> None: ...
    def leaves(self) -> _States:
        """The positions waiting for the network, one for each game in flight."""
    def advance(self, logits: _Floats, values: _Floats, version: int, /) -> None: ...
    def finished(self) -> int: ...
    def take(self, limit: int, /) -> dict[str, Any]:
        """Removes finished games, as the columns of a GameBatch and `visits`."""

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
    name: str
    sides: tuple[str, str]  # their colours
    counted: bool  # whether a margin is a count of stones
    rows: int
    columns: int
    cells: int
    actions: int
    pass_action: int  # -1 in a game without passes
    planes: int
    words: int
    symmetries: int
    max_solve_empties: int  # the most empty cells that users may ask to have solved
    quick_solve_empties: int  # how many are solved in a few hundredths of a second
    patterns: tuple[str, ...]
    styles: tuple[str, ...]  # the bots that look one move ahead, `random` first
    cell_names: tuple[str, ...]
    action_names: tuple[str, ...]
    cell_actions: tuple[int, ...]  # the action that puts a stone on each cell
    cell_images: _Ints  # [symmetries, cells]: where each symmetry sends each cell
    action_images: _Ints  # [symmetries, actions]

    Encoder: type[_Encoder]
    Linear: type[_Linear]
    BatchSearch: type[_BatchSearch]
    SelfPlay: type[_SelfPlay]
    Starts: type[Starts]

    def start(self, count: int, /) -> _States: ...
    def mover(self, states: _States, /) -> NDArray[np.int8]: ...
    def legal(self, states: _States, /) -> NDArray[np.bool_]:
        """[N, actions]. A row with no legal action is a finished game."""
    def play(self, states: _States, actions: ArrayLike, /) -> _States: ...
    def margin(self, states: _States, /) -> NDArray[np.int16]:
        """Player 0's lead in finished games."""
    def board(self, states: _States, /) -> NDArray[np.int8]:
        """[N, cells]: +1 for player 0, -1 for player 1, 0 where empty."""
    def transform(self, states: _States, symmetries: ArrayLike, /) -> _States: ...
    def perft(self, depth: int, /) -> int: ...
    def from_board(self, boards: NDArray[np.int8], movers: NDArray[np.bool_], /) -> _States: ...
    def solve(self, states: _States, /) -> _Ints:
        """[N, 2]: a best action (-1 if the game is over), and the mover's final lead."""
    def style_moves(self, states: _States, seed: int, style: str, /) -> _Ints: ...
    def club_moves(self, states: _States, seed: int, depth: int, blunders: float, /) -> _Ints: ...
    def minimax_moves(self, states: _States, seed: int, depth: int, /) -> _Ints: ...
    def expectimax_moves(self, states: _States, seed: int, depth: int, style: str, /) -> _Ints: ...
    def alpha_beta_moves(self, states: _States, seed: int, depth: int, width: int, /) -> _Ints: ...
    def heuristics(self, states: _States, /) -> NDArray[np.int32]:
        """[N, styles less `random`]: each one's score for player 0."""
    def mix_moves(
        self, states: _States, seed: int, weights: _Floats, depths: ArrayLike, /
    ) -> _Ints:
        """`weights` [N, heuristics + cells] and `depths` [N] give each position its own style."""
    def uct_moves(self, states: _States, seed: int, simulations: int, /) -> _Ints: ...

GAMES: dict[str, Game]
MAX_PATTERN_CELLS: int

def cpu_has_avx2() -> bool: ...
