"""Runs a method on a game, and measures what it finds."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sparring.equilibrium.efg import read_efg
from sparring.equilibrium.methods import METHODS
from sparring.equilibrium.normal_form import TINY, NormalForm, normal_form_of
from sparring.equilibrium.openspiel import load_game
from sparring.equilibrium.plot import plot_curve
from sparring.equilibrium.sequences import Sequences
from sparring.equilibrium.tables import Table, from_table, read_table, to_table
from sparring.equilibrium.tree import Limit, Strategy, TooLargeError, Tree
from sparring.equilibrium.walk import walk
from sparring.errors import UsageError
from sparring.games import GameSpec, named_game
from sparring.games.registry import OPENSPIEL
from sparring.games.source import names_a_file
from sparring.signals import Stopped, keeping, nothing_written
from sparring.text import new_path, suggestion, user_path, write_new

EXAMPLES = {path.stem: path for path in sorted(Path(__file__).parent.glob("examples/*.efg"))}
MAX_ITERATIONS = 10**9
CURVE_POINTS = 40
RESULT_GAMES = 1000


@dataclass(frozen=True)
class Point:
    iterations: int
    exploitability: float


@dataclass(frozen=True)
class Equilibrium:
    """Or what was found instead: `exploitability` says how far it is from one."""

    method: str | None  # None for a strategy that was given
    iterations: int
    nodes: int
    value: float  # the first player's
    values: tuple[float, ...]
    exploitability: float  # the players' mean gain by their best responses
    strategy: Table
    best_response: Table  # each player's, against the others' strategies
    best_response_values: tuple[float, ...]
    left_out: tuple[int, ...]  # how many of each player's sets a given strategy left to chance
    curve: tuple[Point, ...]
    opposed: bool  # one player, or two with a zero sum; in other games CFR need not converge
    normal_form: NormalForm | None  # if it was asked for


@keeping(nothing_written)
def find_equilibrium(
    game: GameSpec,
    *,
    method: str | None = None,
    iterations: int | None = None,
    strategy: str | Path | Mapping[str, Any] | None = None,
    seed: int = 0,
    plot: str | Path | None = None,
    results: str | Path | None = None,
    normal_form: bool = False,
    on_progress: Callable[[Point], None] | None = None,
) -> Equilibrium:
    """Solves a small game, or measures a given `strategy` for it.

    `game` is as for load_game(), or a .efg file, an example or the bare name of an OpenSpiel game.
    `plot` and `results` are new files: the curve as a picture, and a table for `ladder`.
    Ctrl-C writes them up to the curve's last point, and the interrupt carries that `result`.
    """
    method = method and method.lower()
    _check(method, iterations, strategy)
    if plot and Path(plot).suffix.lower() != ".png":
        raise UsageError(f"the plot is a PNG, so {plot} must end in .png")
    plot_path, results_path = (new_path(name) if name else None for name in (plot, results))
    if plot_path and results_path and plot_path.resolve() == results_path.resolve():
        raise UsageError(f"the plot and the results cannot both be {plot}")
    name, tree = open_game(game, TINY if normal_form else Limit())
    sequences, form = Sequences(tree), normal_form_of(tree) if normal_form else None
    if results and (tree.players != 2 or not tree.is_zero_sum):
        raise UsageError(f"{name}: results need two players and a zero sum")
    left_out = (0,) * tree.players
    if strategy is None:
        method = _suited(name, tree, method)
        stops = _stops(METHODS[method].iterations and (iterations or METHODS[method].iterations))
        found = METHODS[method].run(sequences, stops, seed)
    else:
        table = read_table(user_path(strategy)) if isinstance(strategy, str | Path) else strategy
        given, left_out = from_table(sequences, table)
        stops, found = [0], iter([given])
    if results and len(stops) < 2:
        raise UsageError("results compare strategies, so they need a method that iterates")
    reached: list[tuple[Point, Strategy]] = []

    def finish() -> Equilibrium:
        curve, strategies = zip(*reached, strict=True)
        if plot_path:
            points = [(point.iterations, point.exploitability) for point in curve]
            write_new(plot_path, plot_curve(points, f"{Path(name).name}: {method or 'given'}"))
        if results_path:
            write_new(results_path, _results(sequences, reached).encode())
        return _measured(sequences, strategies[-1], method, left_out, curve, form)

    def stopped() -> Stopped:
        if not reached:
            return nothing_written()
        done = reached[-1][0].iterations
        return Stopped(f"kept the strategy after {done:,} of {stops[-1]:,} iterations", finish())

    with keeping(stopped):
        for stop, each in zip(stops, found, strict=True):
            reached.append((point := Point(stop, sequences.exploitability(each)), each))
            if on_progress:
                on_progress(point)
    return finish()


def _measured(
    sequences: Sequences,
    last: Strategy,
    method: str | None,
    left_out: tuple[int, ...],
    curve: tuple[Point, ...],
    form: NormalForm | None,
) -> Equilibrium:
    values, (response, gets) = sequences.values(last).tolist(), sequences.best_response(last)
    return Equilibrium(
        method=method,
        iterations=curve[-1].iterations,
        nodes=len(sequences.tree.parent),
        value=values[0],
        values=tuple(values),
        exploitability=curve[-1].exploitability,
        strategy=to_table(sequences, last),
        best_response=to_table(sequences, response),
        best_response_values=tuple(gets.tolist()),
        left_out=left_out,
        curve=curve,
        opposed=sequences.tree.is_opposed,
        normal_form=form,
    )


def open_game(game: GameSpec, limit: Limit) -> tuple[str, Tree]:
    """And its name, for messages."""
    name, is_written = str(game), isinstance(game, str | Path)
    if not is_written or names_a_file(name) or name.strip().lower().startswith(OPENSPIEL):
        rules = named_game(game)
        name = name if is_written else rules.name
        try:
            return name, walk(rules, limit, named=True).tree
        except TooLargeError as error:
            raise UsageError(f"{name}: {error}") from None
    path = user_path(name)
    if (example := EXAMPLES.get(name.lower().replace("_", "-"))) and not path.is_file():
        return name, read_efg(example, limit)
    is_file = path.is_file() or path.suffix.lower() == ".efg" or isinstance(game, Path)
    return name, read_efg(path, limit) if is_file else load_game(name, limit, EXAMPLES)


def _check(method: str | None, iterations: int | None, strategy: object) -> None:
    if method and method not in METHODS:
        raise UsageError(f"no method named {method!r}; {suggestion(method, METHODS)}")
    if iterations is not None and not 1 <= iterations <= MAX_ITERATIONS:
        raise UsageError(f"iterations must be from 1 to {MAX_ITERATIONS:,}, not {iterations}")
    if strategy is not None and (method or iterations):
        raise UsageError("a given strategy is only measured, and takes no method or iterations")


def _suited(name: str, tree: Tree, method: str | None) -> str:
    """The method asked for, or else the first that suits the game."""
    crowd = f"has {tree.players} players" if tree.players > 2 else "is not zero-sum"
    hidden = not tree.has_perfect_information
    suited = [
        key for key, m in METHODS.items() if m.hidden >= hidden and (m.general or tree.is_opposed)
    ]
    if method and method not in suited:
        why = "hides information" if hidden else crowd
        raise UsageError(f"{method} does not suit {name}, which {why}; use {suited[0]}")
    return method or suited[0]


def _stops(iterations: int | None) -> list[int]:
    """Every iteration of a short run, and of a longer one some, evenly spread on a log scale."""
    last = iterations or 1
    spread = np.linspace if last <= CURVE_POINTS else np.geomspace
    return sorted({round(float(stop)) for stop in spread(1, last, CURVE_POINTS)})


def _results(game: Sequences, reached: Sequence[tuple[Point, Strategy]]) -> str:
    """Every pair's exact value v, as a score of 1/2 + v / (the range of the payoffs)."""
    rows = ["a,b,wins,draws,losses,a_exploitability,b_exploitability"]
    spread = float(np.ptp(game.tree.payoffs[:, 0])) or 1
    for (i, (old, older)), (j, (new, newer)) in itertools.combinations(enumerate(reached, 1), 2):
        wins = round(RESULT_GAMES * (0.5 + game.duel(newer, older) / spread))
        figures = f"{new.exploitability:.6g},{old.exploitability:.6g}"
        rows.append(f"@{j},@{i},{wins},0,{RESULT_GAMES - wins},{figures}")
    return "\n".join(rows) + "\n"
