"""ladder.html."""

from datetime import UTC, datetime

import numpy as np

from sparring.evaluator.ladder import charts, words
from sparring.evaluator.ladder.analysis import Ladder
from sparring.evaluator.ladder.charts import NARROW, WIDE, elo_chart, exploitability_chart
from sparring.evaluator.ladder.results import History, both_ways, name_of, number_of
from sparring.evaluator.pages import render
from sparring.run.exploration import read_raises
from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics

MAX_OPPONENTS = 40  # in the heat map
NEWEST, SHOWN = 3, 9  # checkpoints in it: so many fit on a phone
TOP = 10  # players that the ladder lists besides
MOST_CLEARED = 3  # alarms; any more are folded away


def render_page(
    title: str, history: History, ladder: Ladder, run: RunFolder | None = None, live: bool = False
) -> str:
    """A `run` adds its training curves. With `live`, the browser reloads the page by itself."""
    progress = list(read_metrics(run.storage, "progress")) if run else []
    rungs, holding = words.standings(ladder), words.holding(ladder)
    cleared = [alarm for alarm in ladder.alarms if alarm not in holding]
    fixed = [rung.name for rung in rungs if number_of(rung.name) is None]
    columns = [name_of(number) for number in _shown_checkpoints(ladder)] or fixed[:MAX_OPPONENTS]
    results = both_ways([p for p in history.pairings if p.a in columns or p.b in columns])
    near = [name for name in columns if any((name, other) in results for other in columns)]
    listed = {*fixed, *columns, *(rung.name for rung in rungs[:TOP])}
    return render(
        "ladder.html",
        title=title,
        live=live,
        ladder=ladder,
        written=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        headline=words.headline(ladder),
        summary=words.summary(ladder),
        words=words,
        raises=read_raises(run.storage, lambda _: None) if run else (),
        holding=holding,
        cleared=cleared,
        is_folded=len(cleared) > MOST_CLEARED,
        curves=[
            (width, draw(ladder, inches))
            for draw in (exploitability_chart, elo_chart)
            for width, inches in (("roomy", WIDE), ("narrow", NARROW))
        ],
        charts=[*charts.checkpoint_charts(ladder), *charts.progress_charts(progress)],
        rungs=[rung for rung in rungs if rung.name in listed],
        rows=fixed[:MAX_OPPONENTS][::-1] + near if ladder.checkpoints else columns,
        columns=columns,
        results=results,
        shade=_shade,
        best=None if ladder.best is None else name_of(ladder.best),
    )


def _shown_checkpoints(ladder: Ladder) -> list[int]:
    """The newest, the best, and others spread evenly over the run."""
    numbers = [point.checkpoint for point in ladder.checkpoints]
    if len(numbers) <= SHOWN:
        return numbers
    chosen = {*numbers[-NEWEST:], *ladder.preference[:1]}
    rest = [number for number in numbers if number not in chosen]
    spread = np.linspace(0, len(rest), SHOWN - len(chosen), endpoint=False)
    return sorted(chosen | {rest[int(place)] for place in spread})


def _shade(score: float) -> str:
    """Orange for losing, through white, to blue for winning; pale enough for black text."""
    colour = "230,159,0" if score < 0.5 else "0,114,178"
    return f"rgba({colour},{1.2 * abs(score - 0.5):.2f})"
