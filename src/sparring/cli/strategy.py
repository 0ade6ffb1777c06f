"""The `strategy` command."""

from collections.abc import Container, Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

import sparring
from sparring.cli.arguments import Json
from sparring.cli.output import print_json, printable

if TYPE_CHECKING:
    from sparring.games.charts import Chart

NAME_WIDTH, CELL_WIDTH = 6, 3
TABLE_WIDTH = 40  # so that two fit a terminal
DIFFERS = "*"


def strategy(
    player: Annotated[
        str | None, typer.Argument(metavar="[PLAYER]", help="builtin, RUN, RUN@12 or FILE.onnx.")
    ] = None,
    game: Annotated[
        str | None,
        typer.Option(help="Such as blackjack(decks=1). [default: a model's own, or blackjack]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Print a blackjack player's strategy as a table, beside the exact one."""
    found = sparring.strategy(player, game=game)
    if as_json:
        print_json(found)
        return
    tables = [["exact", *_lines(found.exact)]]
    if found.played:
        marked = {(each.section, each.row, each.column) for each in found.differences}
        tables.insert(0, ["played", *_lines(found.played, marked)])
    print(found.game, end="\n\n")
    for parts in zip(*tables, strict=True):
        print("".join(part.ljust(TABLE_WIDTH) for part in parts).rstrip())
    print("", *(f"{mark:{CELL_WIDTH}}{it}" for mark, it in found.exact.legend.items()), sep="\n")
    if found.played:
        print(f"{DIFFERS:{CELL_WIDTH}}not the exact move: {len(found.differences)} of the cells")
    print(f"\nBest play returns {found.exact.value:+.4%} of the bet.")
    if found.played and found.gap is not None:
        print(
            f"{printable(str(player))} returns {found.played.value:+.4%}, which is "
            f"{100 * found.gap:z.4f} percentage points less."
        )


def _lines(chart: "Chart", marked: Container[tuple[str, str, str]] = ()) -> Iterator[str]:
    def line(name: str, cells: Iterable[str]) -> str:
        return name.ljust(NAME_WIDTH) + "".join(cell.ljust(CELL_WIDTH) for cell in cells)

    for section, rows in chart.sections.items():
        yield ""
        yield line(section, chart.columns)
        for row, marks in rows.items():
            cells = zip(chart.columns, marks, strict=True)
            yield line(row, (it + DIFFERS * ((section, row, at) in marked) for at, it in cells))
