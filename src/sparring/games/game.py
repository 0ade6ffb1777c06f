"""What the rest of Sparring knows of a game. _core.pyi has the methods that the native core adds.

Code asks a game what it can do, and never which game it is or how it was written.
"""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.errors import UsageError
from sparring.games.abstraction import Abstractor, Responder
from sparring.games.charts import Chances, Charter
from sparring.games.core import CHANCE, Floats, States, draw_seed, native
from sparring.games.diagrams import Diagram, moved
from sparring.games.drawing import draw
from sparring.games.match_states import MatchStateReader
from sparring.games.presenting import Presenter
from sparring.games.solver import Solver
from sparring.games.survey import Pace, Survey, measure_pace, survey
from sparring.text import as_utf8

if TYPE_CHECKING:
    from sparring._core import Game as NativeGame
    from sparring.games.go.territory import Scorer
    from sparring.games.recorder import Recorder
    from sparring.games.source import Source
    from sparring.models.graph import Features, Graph
else:
    NativeGame = native.Game

Moves = tuple[int, ...]  # actions, passes and dice included
PASS = "pass"
SAMPLED_POSITIONS = 32
EVERYONE = -1  # in place of a player: one who sees all that is hidden
Board = Sequence[Sequence[object]]
# From a player and a number of deals to an unbiased figure, for each, of what it gains.
LocalResponse = Callable[[Chances, int, np.random.Generator], NDArray[np.float64]]


def opposed(result: NDArray[Any]) -> Floats:
    """Both players' results, from player 0's."""
    return np.stack([result, 0 - result], axis=1, dtype=np.float32)


class Game(NativeGame):
    """A `state` is a single row of `states`."""

    # The native core or the user's code describes these.
    name: str
    sides: tuple[str, ...]
    shape: tuple[int, ...]  # of an observation
    max_return: float = 1
    has_chance: bool
    has_ownership: bool
    pieces = 2  # the first planes, which patterns read
    says_pieces: bool  # whether that number is its own, and not just the usual one
    marks = 0  # the planes after those, which a sparse network also reads
    action_cells: tuple[list[int], ...] = ()  # the origin and the destination, if pieces move
    patterns: tuple[str, ...] = ()
    cell_names: tuple[str, ...]
    cell_images: NDArray[np.int64]  # [symmetries, cells]: where each symmetry sends each cell
    action_images: NDArray[np.int64]  # [symmetries, actions]
    styles: tuple[str, ...]  # the bots that look one move ahead, `random` first
    bots: tuple[str, ...]  # those that search
    solver: Solver | None
    position_bytes = 4000  # in a search's node, about
    deepest = 64  # that a bot or a classic model can search
    feature_count = 0  # for a classic model, if it has features of its own
    textbook_weights: tuple[float, ...] = ()  # of those features, set and not learnt
    most_table_pieces = 0  # if it has endgame tables
    pass_action = -1  # that transcripts leave out
    cell_actions: tuple[int, ...] = ()  # the action that puts a stone on each cell, if one does
    counted = False  # whether a margin is a count of stones

    observes_any = True  # whether it has an observation for a player who is not to move
    source: Source | None = None  # of a user's own game
    trusted = True  # whether its rules are tested with Sparring, and need no check before a run
    longest_call = 0.0  # seconds, after which a call into its rules is given up as hung
    presenter: Presenter | None = None  # if it shows its moves, and keeps secrets past its end
    scorer: Scorer | None = None  # if people take dead stones off before they count
    recorder: Recorder | None = None  # if its records can leave out what a player never saw
    read_match_state: MatchStateReader | None = None  # if the ACPC's dealer can deal it
    charter: Charter | None = None  # if it values any strategy exactly, and shows it as a table
    abstractor: Abstractor | None = None  # if it can be shrunk to fit a table
    responder: Responder | None = None  # if it has a best response of its own
    local_response: LocalResponse | None = None  # a greedy opponent that knows the strategy
    big_blind = 0  # if people count what they win in thousandths of one, or mbb
    strategies: Mapping[str, Chances] = {}  # bots that follow a fixed rule, weakest first
    max_length: int | None = None  # in actions
    in_points = False  # whether people count what is won, and not how often
    rolls_every_turn = False
    protocols: tuple[str, ...] = ()  # that its engines speak, the usual one first
    action_names: tuple[str, ...] = ()  # if they are the same in every position
    is_terse = False  # whether a transcript runs its moves together, as in f5d6c3
    writes_actions = False  # whether a transcript has, and numbers, each action and not each turn
    separator = ", "  # in a list of moves
    first_spread = 0.0  # of a linear value's weights before it learns
    good_bot = "uct:sims=2000"  # for a first match
    style_depth = 0  # the most of a generated style; 0 leaves it to `style_leaves`
    style_leaves = 100  # in the deepest style's full tree, which keeps its moves cheap
    can_prune = False  # whether its alphabeta bot can leave out the worst-looking moves
    classic_uses_rave = False  # in place of alpha-beta
    has_sizes = False  # whether its parameters choose a board, with an action for each cell
    packs_states = True  # into numbers, which a file can hold
    usual_depth = 4  # of a classic player that is given none
    judging_depth = 1  # of a classic model after each move, for hints and reviews

    def __init__(self, name: str, start: Sequence[int] = ()) -> None:
        """Of a built-in game. One with parameters gives the layout that it starts from."""
        super().__init__(name, start)
        self._describe({})

    @classmethod
    def with_parameters(cls, name: str, parameters: str) -> Game:
        """`parameters` is what stood in brackets after its name."""
        if parameters:
            raise UsageError(f"{name} has no parameters")
        return cls(name)

    def _describe(self, own: dict[str, Any]) -> None:
        about = json.loads(self.description()) | own
        vars(self).update({k: tuple(v) if isinstance(v, list) else v for k, v in about.items()})
        self.planes, self.rows, self.columns = (1, 1, *self.shape)[-3:]
        self.cells, self.has_grid = self.rows * self.columns, min(self.rows, self.columns) > 1
        self.cell_images = np.array(about.get("cell_images", [range(self.cells)]))
        self.action_images = np.array(about.get("action_images", [range(self.actions)]))
        self.solver = Solver(self, *about["solver"]) if "solver" in about else None
        self.symmetries = len(self.cell_images)
        self.says_pieces = "pieces" in about or bool(self.patterns)
        self.cell_names = tuple(map(str, about.get("cell_names", range(self.cells))))
        self.patterns = tuple(
            each if isinstance(each, str) else " ".join(map(str, each)) for each in self.patterns
        )

    @property
    def id(self) -> str:
        """As runs and models store it."""
        return self.name

    @property
    def preset(self) -> str | None:
        """The name of the one with its defaults. Without that, they are fitted to its survey."""
        return self.name

    @property
    def is_duel(self) -> bool:
        """Whether two opposed players see everything. Minimax and the engine need that."""
        return self.is_opposed and not self.hides

    def require_duel(self, what: str) -> None:
        if not self.is_duel:
            raise UsageError(
                f"{what} is for games of two opposed players who see everything, and {self.name} "
                "is not one"
            )

    @property
    def value_shape(self) -> tuple[int, ...]:
        """Of a network's values for one position."""
        return (self.values,) if self.values > 1 else ()

    def results(self, states: States) -> Floats:
        """[N, players]: what finished games are worth to each player, from -1 to 1."""
        if self.is_opposed:
            return opposed(self.result(states))
        return (self.returns(states) / self.max_return).astype(np.float32)

    @functools.cached_property
    def can_be_sampled(self) -> bool:
        """Whether a search can find the states that a mover cannot tell from the true one."""
        if not self.hides:
            return True
        states = self.random_positions(SAMPLED_POSITIONS, np.random.default_rng(0))
        return all(len(self.possible(state, 1, 0)) for state in states[:, None])

    @property
    def has_features(self) -> bool:
        """For a classic model: its own, or else its patterns, which are read from bit boards."""
        return bool(self.feature_count or (self.patterns and self.has_bit_planes))

    def facts(self) -> list[str]:
        """What Sparring has understood of it, for its author to check."""
        symmetries = f"{self.symmetries} symmetries" if self.symmetries > 1 else "no symmetry"
        return [
            f"{self.actions:,} actions, and {symmetries}",
            f"an observation of shape {self.shape}",
            f"about {self.survey.decisions} moves a game, with {self.survey.branching:.1f} to "
            "choose from",
        ]

    @functools.cached_property
    def survey(self) -> Survey:
        return survey(self)

    @functools.cached_property
    def pace(self) -> Pace:
        return measure_pace(self)

    @functools.cached_property
    def format(self) -> native.Format:
        """How people write its moves, positions and records."""
        names = (lambda state: [*self.move_names(state)]) if self.writes_actions else None
        return native.Format(self, self.name, names)

    @property
    def typical_length(self) -> int:
        """The decisions in a random game, roughly."""
        return self.survey.decisions

    @functools.cached_property
    def usual_plies(self) -> int:
        """In a well-played game, dice included."""
        return self.typical_length

    @functools.cached_property
    def usual_decisions(self) -> int:
        """The same without the dice, and without a long drawn ending."""
        return self.typical_length

    def random_positions(self, count: int, rng: np.random.Generator) -> States:
        """From all stages of a few random games. A player is to move in each."""
        met: list[States] = []
        while sum(map(len, met)) < count:
            states = self.start(4 + 2 * count // self.typical_length)
            while len(states := states[~self.over(states)]):
                met.append(states[self.mover(states) != CHANCE])
                states = self.play(states, self.random_moves(states, draw_seed(rng)))
        return rng.permutation(np.concatenate(met))[:count]

    def stored(self, states: States) -> States:
        """As plain numbers, enough to learn from: packed rows without their history, or where the
        game cannot pack its states, the mover's observations in 16 bits.
        """
        if states.dtype == object:
            return self.observe(states).astype(np.float16)
        return states[:, : self.stored_words] if states.ndim == 2 else states

    def without_counts(self, states: States) -> States:
        """The stored form, less what only tells by which moves a position was reached."""
        return self.stored(states)

    @property
    def liking_images(self) -> NDArray[np.int64]:
        """[symmetries, likings] of what a generated style likes or dislikes: the actions."""
        return self.action_images

    def liking_distances(self, states: States, others: States) -> NDArray[np.float64]:
        """How far apart in those likings two moves are, which led to these states."""
        return np.ones(len(states))

    def observations(self, states: States) -> NDArray[Any]:
        """[N, planes, rows, columns], of states or of their stored form."""
        return self.observe(states) if states.ndim == 2 else states

    def transform(self, states: States, symmetries: ArrayLike) -> States:
        """Gives the stored form."""
        states = self.stored(states)
        if self.symmetries == 1:
            return states
        if states.ndim == 2:
            return self.turned(states, symmetries)
        by_cell = states.reshape(len(states), self.planes, self.cells).copy()
        for symmetry, sources in enumerate(np.argsort(self.cell_images, axis=1)):
            some = np.broadcast_to(np.equal(symmetries, symmetry), len(states))
            by_cell[some] = by_cell[some].take(sources, axis=2)
        return by_cell.reshape(states.shape)

    def ownership(self, states: States) -> NDArray[np.int8]:
        """[N, cells or 0] of finished games: +1 for player 0, -1 for player 1."""
        if not self.has_ownership:
            return np.zeros((len(states), 0), np.int8)
        return np.sign(self.owners(states)).astype(np.int8)

    def browser_macros(self) -> dict[str, object]:
        """Those by which native/wasm/game.hpp finds its C++."""
        return {"GAME": self.name}

    def trace_features(self, graph: Graph, observation: str, stages: int) -> Features | None:
        """A classic model's features in ONNX, if they follow simply from the observation."""
        return None

    def split(self, text: str) -> list[str]:
        """The turns and rolls in a transcript, as they are written."""
        return self.format.split(as_utf8(text))

    def join(self, names: Sequence[str]) -> str:
        return " ".join(names)

    def write(self, moves: Sequence[int], start: States | None = None) -> list[str]:
        """The names of the turns and rolls that these actions make. The last is not played."""
        names, first = [], 0
        before = state = self.start(1) if start is None else start
        for ply, action in enumerate(moves[:-1], start=1):
            state = self.play(state, [action])
            if self.writes_actions or not self.mid_turn(state)[0]:
                names.append(self.turn_name(before, moves[first:ply]))
                before, first = state, ply
        return [*names, self.turn_name(before, moves[first:])] if len(moves) else []

    def written_turns(self, state: States, name: str | None = None) -> list[tuple[str, Moves]]:
        """All that a transcript could have next, or those that `name` can stand for."""
        return self.format.turns(state, None if name is None else as_utf8(name))

    def first_move_number(self, start: States) -> int | None:
        """Of a game from there, if both sides' moves share a number, as in 1. e4 e5."""
        return None

    def action_named(self, name: str) -> int | None:
        """Among action_names, in any case."""
        return self.format.action_named(as_utf8(name))

    def move_names(self, state: States) -> dict[str, int]:
        """The legal actions or the outcomes of a roll, each under a different one-word name."""
        return {self.action_name(state, each): each for each in self.options(state)[1].tolist()}

    def position(self, text: str, *, must_be_one: bool = False) -> States | None:
        """If the text is in the game's notation for positions."""
        state, problem = self.format.position(as_utf8(text), must_be_one)
        if problem:
            raise UsageError(problem)
        return state

    def to_solve(self, text: str) -> States:
        """A line of a file of problems."""
        if (state := self.position(text, must_be_one=True)) is None:
            raise UsageError(f"write a position, as in {self.notation(self.start(1))}")
        return state

    def notation(self, state: States) -> str | None:
        """What position() reads."""
        return self.format.notation(self.layout(state))

    def raw(self, state: States) -> Any:
        """As its author's own code has it."""
        return None

    def resumed(self, state: States) -> States:
        """People play on after an end that they did not claim. Any other end stays one."""
        return self.format.resumed(state)

    def text(self, state: States) -> str | None:
        return self.own_text(state, EVERYONE) or None

    def own_board(self, state: States) -> Board | None:
        """Rows of a label for each cell, if it is a plain grid. X and O are the players' stones."""
        return None

    def seen_by(self, state: States, player: int) -> tuple[Board | None, str | None]:
        """The board and the text that this player may see. A game that hides must give its own."""
        if self.hides:
            return None, self.own_text(state, player) or None
        return self.own_board(state), self.text(state)

    def holding(self, state: States) -> str | None:
        """The cards that the mover can see, if they fit in a column of a review."""
        return None

    def lines_to(self, states: States, moves: Moves) -> NDArray[np.int64] | None:
        """[N, plies]: the moves to each of the possible() states, from those to the true one.

        Only a game in which everyone sees all the players' moves can give them.
        """
        return None

    def labelled(self, stones: NDArray[Any]) -> list[list[str]]:
        """From +1 for player 0, -1 for player 1 and 0 for none on each cell."""
        rows = stones.reshape(self.rows, self.columns).tolist()
        return [[("", "X", "O")[stone] for stone in row] for row in rows]

    def diagram(self, state: States) -> Diagram:
        return draw(self, state).diagram()

    def squares_of(self, state: States, action: int) -> list[str]:
        """The name of the square that a diagram marks for this move, or of an arrow's two ends."""
        return moved(self.diagram(state).squares, self.diagram(self.play(state, [action])).squares)
