"""The native core: native/interface/game.hpp, over arrays. sparring.games.game completes a Game.

`states` has a position to a row, and a `state` is a single row. A built-in game's row is `words`
numbers, whose first `stored_words` can stand in for it where the history does not matter. A
plugin's is one object, which cannot leave its process.

A built-in game's loops release the GIL. What a game makes is not thread-safe, but for an Evaluator.
"""

from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.config.schema import SearchConfig
from sparring.games.plugin.description import Description
from sparring.play.analysis import Analysis

_States = NDArray[Any]
_Floats = NDArray[np.float32]
_Ints = NDArray[np.int64]
_Bools = NDArray[np.bool_]
_Bytes = NDArray[np.uint8]

class Starts:
    """Where games begin: after a line that has been queued, or else after a random opening."""
    def set_opening_moves(self, most: int, /) -> None: ...
    def set_share(self, share: float, /) -> None:
        """Of the games, that take a line from the queue while it has one."""
    def push(self, line: Sequence[int], /) -> None: ...
    def queued(self) -> int: ...

class Searches:
    def leaves(self) -> _States:
        """The positions waiting for the network, without their history."""
    def advance(self, logits: _Floats, values: _Floats, version: int = 0) -> None: ...

class BatchSearch(Searches):
    def hurry(self) -> None:
        """Ends each search as soon as it has a move to give."""
    def decisions(self) -> dict[str, Any]: ...

class SelfPlay(Searches):
    def set_opening_temperature(self, temperature: float, /) -> None: ...
    def set_games_in_flight(self, games: int, /) -> None: ...
    def set_simulations(self, simulations: int, /) -> None: ...
    def finished(self) -> int: ...
    def searched(self) -> tuple[int, int]:
        """The moves searched so far that will be learnt from, and the simulations for them."""
    def take(self, limit: int, /) -> dict[str, Any]:
        """Removes finished games, as most of a GameBatch's columns and `visits`."""

class Engine:
    def think(
        self,
        state: _States,
        usual: float,
        most: float,
        simulations: int,
        seed: int,
        analysis: Analysis | None,
        /,
    ) -> tuple[list[int], float, bool, int | None, list[tuple[int, int]], int, list[Any]]:
        """The fields of a sparring.play.engine.SearchResult, with each Variation as a tuple."""

class Network:
    def __init__(self, packed: bytes, instructions: str, /) -> None: ...
    def __call__(self, observations: NDArray[Any], /) -> tuple[_Floats, _Floats]: ...
    def evaluator(self, game: Game, /) -> Evaluator: ...

class ResNet(Network): ...

class Evaluator:
    def __call__(self, states: _States, /) -> tuple[_Floats, _Floats]:
        """Policy logits [N, actions], not masked, and values [N, *game.value_shape]."""
    def sampled_search(
        self, states: _States, simulations: int, samples: int, trees_apart: bool, seed: int, /
    ) -> dict[str, Any]:
        """Over states that each mover cannot tell from its own. As BatchSearch.decisions()."""
    def advance(self, searches: BatchSearch, seconds: float, /) -> bool:
        """For about that long. True once they are done."""
    def play(self, games: SelfPlay, version: int, seconds: float, enough: int, /) -> int:
        """For about that long, or until enough games have finished. Counts the evaluations."""
    def engine(self, threads: int, leaves: int, memory: int, /) -> Engine:
        """`memory` is in bytes."""

class Tables:
    """A slice is named by the mover's men and kings, and the other side's."""
    def size(self, counts: Sequence[int], /) -> int: ...
    def add(self, counts: Sequence[int], entries: _Bytes, /) -> None: ...
    def fill(self, counts: Sequence[int], own: _Bytes, turned: _Bytes, threads: int, /) -> None:
        """Solves a slice, and the one with the sides exchanged. It needs all that they lead to."""
    def probe(self, states: _States, /) -> NDArray[np.int32]:
        """[N, 3]: whether it is known, player 0's score, and the distance."""

class Thinker:
    def moves(
        self,
        states: _States,
        seed: int,
        usual: float,
        most: float,
        depth: int,
        analysis: Analysis | None,
        listener: Callable[[int, int, list[Any]], bool] | None,
        /,
    ) -> _Ints:
        """In so many seconds each. `listener` is given the fields of a SearchInfo, as above."""

class Lookahead:
    def use(self, tables: Tables, /) -> None: ...
    def evaluator(self) -> Evaluator: ...
    def searched(self, states: _States, depth: int, /) -> _Floats:
        """For player 0, of any positions."""
    def moves(self, states: _States, seed: int, depth: int, /) -> _Ints: ...
    def thinker(self, threads: int, memory: int, /) -> Thinker: ...

class Classic(Lookahead):
    @property
    def weights(self) -> _Floats:
        """Not a copy."""
    def features(self, state: _States, /) -> list[tuple[int, float]]:
        """Those that are on, numbered over all the stages, with their amounts."""
    def rave_moves(self, states: _States, seed: int, simulations: int, /) -> _Ints: ...
    def self_play(
        self, games: int, depth: int, epsilon: float, starts: Starts, version: int, seed: int, /
    ) -> dict[str, Any]:
        """As SelfPlay.take()."""
    def learn(
        self, games: _States, rule: str, depth: int, value_lambda: float, rate: float, /
    ) -> float:
        """`games` is positions in order, each game's last included. Returns the squared error."""

class Games:
    def __len__(self) -> int: ...
    def __getitem__(self, number: int, /) -> tuple[Any, ...]:
        """The fields of a Record, with the first two names as a pair in turn order."""

class Format:
    """How people write a game. native/records/format.hpp explains it. Texts are given in UTF-8."""

    suffix: str
    match_header: str
    def __init__(
        self, game: Game, name: str, names: Callable[[_States], list[str]] | None, /
    ) -> None: ...
    def split(self, text: bytes, /) -> list[str]: ...
    def action_named(self, name: bytes, /) -> int | None: ...
    def turns(self, state: _States, text: bytes | None, /) -> list[tuple[str, tuple[int, ...]]]: ...
    def why_not(self, state: _States, meanings: Sequence[str], /) -> str: ...
    def follow(
        self, names: Sequence[bytes], start: _States, by_peoples_rules: bool, /
    ) -> tuple[tuple[int, ...], _States, str | None]:
        """The fields of a Line."""
    def position(self, text: bytes, must_be_one: bool, /) -> tuple[_States | None, str | None]:
        """The state or the problem. Neither, if the text is not in the game's notation."""
    def notation(self, layout: Sequence[int], /) -> str | None: ...
    def resumed(self, state: _States, /) -> _States: ...
    def claim(self, suffix: bytes, beginning: bytes, /) -> int: ...
    def read(self, text: bytes, /) -> Games:
        """It stops at one more than MOST_GAMES."""
    def write(self, played: dict[str, Any], /) -> str:
        """From the fields of a Played in native/records/record.hpp."""

MOST_GAMES: int

def ggf_properties(text: bytes, /) -> list[tuple[str, str]]: ...

class Session:
    """A line of play for the page. native/session/session.hpp explains it and its JSON."""

    def __init__(
        self,
        format: Format,
        drawing: Callable[[_States], str] | None,
        territory: Callable[[_States], list[float]],
        /,
    ) -> None: ...
    def replay(self, start: bytes, moves: Sequence[int], /) -> bool: ...
    def position(self) -> _States: ...
    def line(self, first: int, /) -> str: ...
    def following(self) -> str: ...
    def read(self, text: bytes, number: int, /) -> str: ...
    def write(
        self, names: Sequence[bytes], margin: int | None, ending: bytes, opening: int, /
    ) -> str: ...

class Game:
    players: int
    hides: bool  # whether a player may not know the whole state
    is_opposed: bool  # whether it has two players, and one wins what the other loses
    values: int  # that a network gives: the mover's, and unless opposed each later seat's in turn
    actions: int
    words: int
    stored_words: int
    most_threads: int  # that may search it at once
    has_bit_planes: bool  # whether observe() gives bytes of 0 and 1, and not floats
    @overload
    def __init__(self, name: str, start: Sequence[int], /) -> None: ...
    @overload
    def __init__(
        self, rules: object, about: Description, blame: Callable[[str, list[int], Any], None], /
    ) -> None: ...
    def description(self) -> str: ...

    # Rules.
    def start(self, count: int, /) -> _States: ...
    def mover(self, states: _States, /) -> NDArray[np.int8]:
        """A player, or -1 for chance."""
    def over(self, states: _States, /) -> _Bools: ...
    def capped(self, states: _States, /) -> _Bools:
        """Whether a plugin's game was ended for its length."""
    def wins_by_force(self, states: _States, /) -> _Bools:
        """Whether the rules alone find a short win for the mover."""
    def mid_turn(self, states: _States, /) -> _Bools: ...
    def is_forcing(self, states: _States, /) -> _Bools:
        """Whether the mover has to capture, or is in check."""
    def legal(self, states: _States, /) -> _Bools:
        """[N, actions]. None is legal where the game is over, or dice decide."""
    def options(self, states: _States, /) -> tuple[_Ints, _Ints]:
        """The row and the number of every legal action and every outcome of a roll."""
    def chances(self, states: _States, /) -> _Floats:
        """Of the outcomes among options(), in their order."""
    def play(self, states: _States, actions: ArrayLike, /) -> _States: ...
    def key(self, states: _States, /) -> NDArray[np.uint64]:
        """A hash of the position. A plugin's is of the moves that led to it."""
    def margin(self, states: _States, /) -> NDArray[np.int16]:
        """Player 0's lead in finished games: over the others' mean, if each has its own score."""
    def result(self, states: _States, /) -> _Floats:
        """What finished games are worth to player 0, from -1 to 1."""
    def returns(self, states: _States, /) -> NDArray[np.float64]:
        """[N, players]: what they are worth to each player, in the game's own units."""
    def observe(self, states: _States, player: int | None = None) -> NDArray[Any]:
        """[N, planes, rows, columns]: what that player is shown, or else the mover."""
    def possible(self, state: _States, count: int, seed: int, /) -> _States:
        """Up to so many that the mover cannot tell from it. There are none if none is found."""
    def owners(self, states: _States, /) -> _Floats: ...
    def turned(self, states: _States, symmetries: ArrayLike, /) -> _States: ...
    def count_lines(
        self, states: _States, turns: int, with_ended: bool = False
    ) -> NDArray[np.uint64]: ...

    # Notation.
    def layout(self, state: _States, /) -> list[int]:
        """The whole position as numbers, if the game has a way to set one up."""
    def arranged(self, layout: Sequence[int], instead_of: _States | None = None) -> _States:
        """In Go it keeps the history of the state that it stands in for, and with that the ko."""
    def own_text(self, state: _States, player: int, /) -> str:
        """What that player may see, or with -1 everything. Empty if its C++ has no text(player)."""
    def action_name(self, state: _States, action: int, /) -> str: ...
    def turn_name(self, state: _States, actions: Sequence[int], /) -> str: ...

    # Searches.
    def starts(self, opening_moves: int = 0) -> Starts: ...
    def self_play(self, config: SearchConfig, starts: Starts, seed: int, /) -> SelfPlay: ...
    def batch_search(
        self,
        states: _States,
        move_numbers: ArrayLike,
        config: SearchConfig,
        explore: bool,
        seed: int,
        width: int,
        earlier: BatchSearch | None,
        /,
    ) -> BatchSearch: ...
    def sampled_search(
        self, states: _States, simulations: int, samples: int, trees_apart: bool, seed: int, /
    ) -> dict[str, Any]:
        """As an Evaluator's, with random playouts."""
    def evaluator(self, evaluate: Callable[[_States], tuple[_Floats, _Floats]], /) -> Evaluator: ...
    def sparse(self, packed: bytes, /) -> Lookahead: ...
    def classic(
        self,
        stages: int,
        hidden: int,
        groups: Sequence[Sequence[int]],
        offsets: Sequence[int],
        table_size: int,
        /,
    ) -> Classic: ...
    def new_tables(self) -> Tables: ...

    # Bots.
    def random_moves(self, states: _States, seed: int, /) -> _Ints:
        """Where dice decide, by their probabilities."""
    def roll(self, states: _States, seeds: ArrayLike, /) -> _Ints: ...
    def bot_moves(
        self,
        states: _States,
        seed: int,
        name: str,
        effort: int = 0,
        style: str = "",
        width: int = 0,
        blunders: float = 0,
    ) -> _Ints:
        """`name` is one of the game's bots, or "style". `effort` is its depth or simulations."""
    def heuristics(self, states: _States, /) -> _Floats:
        """[N, styles less `random`]: each one's score for player 0."""
    def mix_moves(
        self, states: _States, seed: int, weights: _Floats, depths: ArrayLike, /
    ) -> _Ints:
        """Each position has its own style: a depth, a weight for each heuristic, and then a liking
        for each cell of a board of stones, or else for each action."""
    def solve(self, states: _States, /) -> _Ints:
        """[N, 2]: a best action (-1 if the game is over), and the mover's final lead."""
    def count(self, state: _States, /) -> tuple[list[list[int]], _Floats, _Floats, bool, bool]:
        """The fields of a Count in games/go/territory.py, without the komi."""
    def territory(self, state: _States, playouts: int, /) -> _Floats:
        """[cells], from 1 where a cell always ends up player 0's to -1."""

    # Plugins alone.
    def winning_moves(self, states: _States, /) -> _Ints: ...
    def history(self, state: _States, /) -> list[int]: ...
    def show(self, state: _States, action: int, player: int, /) -> bytes: ...
    def unwrap(self, state: _States, /) -> Any: ...
    def wrap(self, state: object, key: int, /) -> _States: ...
    def moves_in_call(self) -> list[int] | None:
        """To the position that a Python game is being asked about just now, if there is one."""
    @staticmethod
    def report_lost_calls(report: Callable[[int], None], /) -> None:
        """Once for a process. `report` gets the signal, on the thread that has crashed."""
    @staticmethod
    def expect_watchdog(seconds: float, /) -> None:
        """Unless this is called again by then, a game that keeps the GIL gets SIGURG."""

class ListedTree:
    """native/tabular/listed.hpp. `cells` is [slots, 2]: a regret or a mean, and a weight."""

    def __init__(
        self,
        players: int,
        spread: float,
        mover: ArrayLike,
        first_child: ArrayLike,
        children: ArrayLike,
        first_slot: ArrayLike,
        chance: ArrayLike,
        payoffs: ArrayLike,
        /,
    ) -> None: ...
    def monte_carlo_cfr(
        self, cells: NDArray[np.float32], done: int, stop: int, seed: int, /
    ) -> None: ...
    def smooth_uct(
        self,
        cells: NDArray[np.float32],
        games: int,
        seed: int,
        exploration: float,
        least: float,
        decay: float,
        /,
    ) -> None: ...

class ListedCfr:
    def __init__(self, tree: ListedTree, sets: ArrayLike, slots: int, /) -> None:
        """Each set is its player, first slot, actions and previous slot."""
    def iterate(self, alpha: float, beta: float, gamma: float, /) -> None: ...
    def average(self) -> NDArray[np.float64]: ...

BUILT_IN: tuple[str, ...]
INSTRUCTION_SETS: tuple[str, ...]
MAX_PATTERN_CELLS: int

def cpu_has_avx2() -> bool: ...
