"""The `equilibrium` command."""

import itertools
import math
import re
from collections.abc import Iterator
from functools import partial, reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any

import typer

import sparring
from sparring.cli.arguments import Json
from sparring.cli.endings import showing_what_was_kept
from sparring.cli.output import print_json, printable, reporting

ROWS_A_PLAYER = 20
LONG_NAME = 40
MOST_COLUMNS, MOST_ROWS = 9, 64  # of payoffs, in text
CURVE_ROWS = 10
BAR_FLOOR, MARKS_A_DECADE = 1e-6, 6


def equilibrium(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME|FILE.efg",
            help="coin-toss, half-street-kuhn, an OpenSpiel game such as leduc_poker, "
            "FILE.py[:Class], FILE.hpp or a file in Gambit's format.",
        ),
    ],
    method: Annotated[
        str | None,
        typer.Option(
            help="expectiminimax, maxn, cfr+, cfr, smooth-uct, uct or best-response "
            "[default: the first that suits the game]."
        ),
    ] = None,
    iterations: Annotated[int | None, typer.Option(help="[default: by the method]")] = None,
    strategy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Measure this strategy, in JSON, instead.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw the curve in a new file.")
    ] = None,
    results: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Write how its strategies fare, for `ladder`."),
    ] = None,
    normal_form: Annotated[
        bool,
        typer.Option("--normal-form", help="Also show a tiny game's table, and what is dominated."),
    ] = False,
    seed: Annotated[int, typer.Option(help="For the two kinds of UCT.")] = 0,
    as_json: Json = False,
) -> None:
    """Solve a small game exactly, or see how near a kind of self-play gets."""
    describe = print_json if as_json else partial(_describe, game)
    with showing_what_was_kept(describe), reporting("reading the game") as show:
        found = sparring.find_equilibrium(
            game,
            method=method,
            iterations=iterations,
            strategy=strategy,
            seed=seed,
            plot=plot,
            results=results,
            normal_form=normal_form,
            on_progress=lambda point: show(f"{point.iterations:,} iterations"),
        )
    describe(found)


def _describe(game: str, found: "sparring.Equilibrium") -> None:
    how = f"{found.method}, {found.iterations:,} iterations" if found.iterations > 1 else ""
    print(f"{printable(game)}: {found.nodes:,} nodes; {how or found.method or 'a given strategy'}")
    for line in (*_summary(found), *_strategy(found), *_curve(found), *_normal_form(found)):
        print(printable(line))


def _summary(found: "sparring.Equilibrium") -> Iterator[str]:
    yield f"  value           {_signed(found.value)} for the first player"
    yield f"  exploitability  {found.exploitability:.3g}"
    if found.iterations > 1 and not found.opposed:
        yield "  which is exact, but need not fall to 0 without two players and a zero sum"
    for player, count in enumerate(found.left_out, start=1):
        if count:
            yield f"  where player {player} plays at random in {count} information sets left out"


def _strategy(found: "sparring.Equilibrium") -> Iterator[str]:
    """A strategy that was given is shown by its best response, which is the news."""
    tables = found.strategy if found.method else found.best_response
    rows = zip(tables.items(), found.values, found.best_response_values, strict=True)
    for (player, table), value, best in rows:
        yield ""
        yield (
            f"Player {player} gets {_signed(value)}, and would get {_signed(best)} by its best "
            f"response{'.' if found.method else ', which is:'}"
        )
        shown = list(table)[:ROWS_A_PLAYER]
        labels = _shortened(shown)
        width = max(map(len, labels), default=0)
        for name, label in zip(shown, labels, strict=True):
            played = (f"{action} {p:.1%}" for action, p in table[name].items() if p >= 0.0005)
            yield f"  {label:{width}}  {', '.join(played)}"
        if len(table) > len(shown):
            yield f"  and {len(table) - len(shown):,} more, which --json gives"


def _shortened(names: list[str]) -> list[str]:
    """OpenSpiel's names are long, and mostly alike: what they all begin or end with goes."""
    if max(map(len, names), default=0) <= LONG_NAME:
        return names
    words = [re.findall(r"\[[^\[\]]*\]|\S+ ?", name) for name in names]
    while min(map(len, words)) > 1 and len({each[0] for each in words}) == 1:
        words = [each[1:] for each in words]
    while min(map(len, words)) > 1 and len({each[-1] for each in words}) == 1:
        words = [each[:-1] for each in words]
    return ["".join(each).strip() for each in words]


def _curve(found: "sparring.Equilibrium") -> Iterator[str]:
    if len(found.curve) > 1:
        yield ""
        yield "  iterations  exploitability, with bars on a log scale"
        for point in found.curve[:: -math.ceil(len(found.curve) / CURVE_ROWS)][::-1]:
            decades = math.log10(max(point.exploitability / BAR_FLOOR, 1))
            bar = "#" * min(round(MARKS_A_DECADE * decades), 50)
            yield f"  {point.iterations:10,}  {point.exploitability:<9.3g} {bar}".rstrip()


def _normal_form(found: "sparring.Equilibrium") -> Iterator[str]:
    if not (form := found.normal_form):
        return
    for player, strategies in form.strategies.items():
        dominated = sum(bool(each.dominated) for each in strategies)
        yield ""
        yield f"Player {player}'s pure strategies, with {dominated} of {len(strategies)} dominated:"
        sets = list(dict.fromkeys(name for each in strategies for name in each.actions))
        labels = dict(zip(sets, _shortened(sets), strict=True))
        plays = [
            ", ".join(f"{labels[name]}: {action}" for name, action in each.actions.items())
            for each in strategies
        ]
        width = max(map(len, plays))
        for number, (each, play) in enumerate(zip(strategies, plays, strict=True), start=1):
            mix = " + ".join(
                f"{p:.1%} of " * (len(each.by) > 1) + str(n) for n, p in each.by.items()
            )
            verdict = f"{each.dominated} dominated by {mix}" if each.dominated else ""
            yield f"  {number:3}  {play:{width}}  {verdict}".rstrip()
    yield ""
    yield from _payoffs(form.payoffs, [len(each) for each in form.strategies.values()])


def _payoffs(payoffs: list[Any], counts: list[int]) -> Iterator[str]:
    """The last player chooses the column, and the others the row."""
    *others, columns = counts
    if columns > MOST_COLUMNS or math.prod(others) > MOST_ROWS:
        yield f"--json gives the table of payoffs, which is {' by '.join(map(str, counts))}."
        return
    yield f"Each player's payoff, with a column for each of player {len(counts)}'s strategies:"
    rows = [["", *map(str, range(1, columns + 1))]]
    for chosen in itertools.product(*map(range, others)):
        cells = reduce(getitem, chosen, payoffs)
        written = (", ".join(f"{round(each, 9) + 0:.3g}" for each in cell) for cell in cells)
        rows.append([" ".join(str(number + 1) for number in chosen), *written])
    widths = [max(map(len, column)) + 3 for column in zip(*rows, strict=True)]
    for row in rows:
        yield "".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))


def _signed(value: float) -> str:
    return f"{round(value, 4) + 0:+.4f}"  # adding zero turns -0 into 0
