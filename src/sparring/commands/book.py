"""Builds an opening book by drop-out expansion (Lincke 2000), from a player's own search."""

import heapq
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sparring.errors import UsageError
from sparring.games import Game, GameSpec, States, chosen_game, mover_sign
from sparring.games.records import read_records
from sparring.games.transcripts import follow
from sparring.play.book import Book, Key, Move
from sparring.play.players.classic import AlphaBetaPlayer
from sparring.play.players.judge import GLANCES, Judge
from sparring.play.players.network import DEFAULT_SIMULATIONS
from sparring.play.players.spec import (
    CHOOSING_OPTIONS,
    is_model,
    open_player,
    refuse_options,
    with_effort,
)
from sparring.play.players.wrappers import unwrapped
from sparring.signals import Stopped, keeping
from sparring.text import new_path, user_path, write_over

DEFAULT_POSITIONS = 1000
MAX_POSITIONS = 200_000
SIMULATIONS = 5000  # for a network in the integer kernel, unless its spec has sims or seconds
PROMISING = 0.15  # a move that is this close to the best at a glance gets a whole search
# A line costs what its moves give away, and more on the side that has the book.
OWN_LOSS, COST_OF_A_PLY = 4.0, 0.03
COST_OF_LUCK = 0.005  # of a roll, for each halving of its chance
GAME_PLIES = 20  # of each game that is added
SAVE_SECONDS = 30


@dataclass(frozen=True)
class BuiltBook:
    path: str
    positions: int  # in which it has a move


def book(
    player: str | Path,
    out: str | Path,
    *,
    positions: int | None = None,
    minutes: float | None = None,
    games: Sequence[str | Path] = (),
    game: GameSpec | None = None,
    on_progress: Callable[[int], None] | None = None,
) -> BuiltBook:
    """Adds so many `positions` to the book `out`, which is made if it is new.

    The openings of the files of `games` come first. However it ends, what is done is saved.
    """
    if not (positions is None or 1 <= positions <= MAX_POSITIONS):
        raise UsageError(f"positions must be from 1 to {MAX_POSITIONS:,}, not {positions}")
    if not (minutes is None or minutes > 0):
        raise UsageError(f"minutes must be above 0, not {minutes}")
    judge, path = _judge(str(player), game), user_path(out)
    rules = judge.game
    built = Book.read(rules, path) if path.exists() else Book(rules)
    played = [key for file in games for key in built.keys(_openings(rules, user_path(file)))]
    if not path.exists():
        new_path(path)
    builder, saved = _Builder(built, judge), time.monotonic()
    by_default = MAX_POSITIONS if minutes else DEFAULT_POSITIONS + len(set(played) - built.expanded)
    wanted = len(built.expanded) + (positions or by_default)
    deadline = saved + 60 * (minutes or math.inf)

    def save() -> None:
        builder.back_up()
        write_over(path, built.encode())

    def stopped() -> Stopped:
        return Stopped(f"{path} keeps {len(built.expanded):,} positions; the same command goes on")

    save()
    with keeping(stopped), ExitStack() as at_the_end:
        at_the_end.callback(save)
        for key in builder.most_useful(played):
            if len(built.expanded) >= min(wanted, MAX_POSITIONS) or time.monotonic() > deadline:
                break
            if built.is_full:
                break
            builder.expand(key)
            if on_progress:
                on_progress(len(built.expanded))
            if time.monotonic() > saved + SAVE_SECONDS:
                save()
                saved = time.monotonic()
    return BuiltBook(str(path), len(built.expanded))


def _judge(spec: str, game: GameSpec | None) -> Judge:
    if is_model(spec):
        refuse_options(spec, (*CHOOSING_OPTIONS, "solve"), "a book is built by the search alone")
        player = unwrapped(open_player(spec, chosen_game(game)))
        player.game.require_duel("a book")
        if isinstance(player, AlphaBetaPlayer):
            refuse_options(spec, ["seconds"], "alpha-beta builds a book at a fixed depth")
        elif hasattr(player, "model"):
            effort = SIMULATIONS if player.model.kernel else DEFAULT_SIMULATIONS
            player = open_player(with_effort(spec, effort), player.game, player.model)
        if judge := Judge.within(player):
            return judge
    raise UsageError(f"{spec} cannot build a book; name a run, a model or builtin")


def _openings(game: Game, path: Path) -> States:
    states = []
    for number, record in enumerate(read_records(game, path), start=1):
        line = follow(game, record.moves[:GAME_PLIES], record.start, resume=True)
        if problem := record.problem or line.problem:
            raise UsageError(f"{path}, game {number}: {problem}")
        states.append(line.states[:-1][~game.mid_turn(line.states[:-1])])
    if not states:
        raise UsageError(f"{path} holds no games of {game.name}")
    return np.concatenate(states)


class _Builder:
    def __init__(self, book: Book, judge: Judge) -> None:
        self._book, self._judge = book, judge
        self._moves: dict[Key, list[Move]] = {
            key: moves for key in book.expanded if (moves := book.moves(_state(key)))
        }
        self._decided: set[Key] = set()  # leaves that need no book

    def expand(self, key: Key) -> None:
        """The book changes only at the end, so an interruption leaves it whole."""
        book, moves = self._book, self._book.moves(_state(key))
        signs = {move.child: move.sign for move in moves if move.child not in book.values}
        found = {child: self._value(child, 1 / GLANCES) for child in signs}
        best = max(
            move.sign * found.get(move.child, book.values.get(move.child, 0)) for move in moves
        )
        for child, sign in signs.items():
            if moves[0].chance or sign * found[child] >= best - PROMISING / self._judge.unit:
                found[child] = self._value(child, 1)
        book.values |= found
        book.values[key], self._moves[key] = book.backed_up(moves), moves
        book.expanded.add(key)

    def back_up(self) -> None:
        """Children first. A move that closes a circle counts with the value that it had."""
        book, waiting = self._book, set(self._moves)
        stack = [(key, False) for key in self._moves]
        while stack:
            key, is_ready = stack.pop()
            if is_ready:
                book.values[key] = book.backed_up(self._moves[key])
            elif key in waiting:
                waiting.remove(key)
                stack.append((key, True))
                stack += [(move.child, False) for move in self._moves[key] if move.child in waiting]

    def most_useful(self, first: list[Key]) -> Iterator[Key]:
        """Positions to expand: these, and then the cheapest lines' ends, a few at a time."""
        book = self._book
        yield from (key for key in first if key not in book.expanded)
        while True:
            self.back_up()
            count = 1 + len(book.expanded) // 50
            if not (ends := [key for side in (1, -1) for key in self._cheapest(side, count)]):
                return
            yield from (key for key in ends if key not in book.expanded)

    def _cheapest(self, side: int, count: int) -> list[Key]:
        """By Dijkstra's method. `side` is 1 if the book's owner moves first."""
        book, ends, seen = self._book, list[Key](), set[Key]()
        queue = [(0.0, book.keys(book.game.start(1))[0], side)]
        while queue and len(ends) < count:
            cost, key, owner = heapq.heappop(queue)
            if key in seen or key in self._decided:
                continue
            seen.add(key)
            if key not in book.expanded and not book.game.over(_state(key))[0]:
                ends.append(key)
            for move in self._moves.get(key, ()):
                loss = self._judge.unit * (book.values[key] - book.worth(move))
                step = COST_OF_A_PLY + loss * (OWN_LOSS if owner > 0 else 1)
                if move.chance:
                    step = -COST_OF_LUCK * math.log2(move.chance)
                heapq.heappush(queue, (cost + step, move.child, owner * move.sign))
        return ends

    def _value(self, key: Key, effort: float) -> float:
        value, is_proven = self._judge.foresee(state := _state(key), effort)
        if is_proven:
            self._decided.add(key)
        return value * int(mover_sign(self._book.game, state)[0])


def _state(key: Key) -> States:
    return np.array([key], np.uint64)
