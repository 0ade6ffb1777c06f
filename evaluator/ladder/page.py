"""ladder.html."""

from collections.abc import Sequence
from typing import Any

from sparring.evaluator.ladder.analysis import Ladder
from sparring.evaluator.ladder.charts import checkpoint_charts, elo_chart, progress_charts
from sparring.evaluator.ladder.results import History, both_ways, name_of, number_of
from sparring.evaluator.ladder.words import headline, scale, summary
from sparring.evaluator.pages import render
from sparring.run.exploration import Raise

MAX_HEAT_ROWS = 40


def render_page(
    title: str,
    history: History,
    ladder: Ladder,
    progress: Sequence[dict[str, Any]] = (),
    raises: Sequence[Raise] = (),
    live: bool = False,
) -> str:
    """With `live`, the browser reloads the page by itself."""
    rows, columns = _heat_map_players(ladder)
    return render(
        "ladder.html",
        title=title,
        live=live,
        ladder=ladder,
        headline=headline(ladder),
        summary=summary(ladder),
        scale=scale(ladder),
        raises=raises,
        elo=elo_chart(ladder),
        charts=[*checkpoint_charts(ladder), *progress_charts(progress)],
        rows=rows,
        columns=columns,
        results=both_ways(history.pairings),
        shade=_shade,
    )


def _heat_map_players(ladder: Ladder) -> tuple[list[str], list[str]]:
    """Checkpoints in order against opponents from the weakest, or everyone against everyone."""
    fixed = [rung.name for rung in ladder.players if number_of(rung.name) is None][:MAX_HEAT_ROWS]
    checkpoints = [name_of(point.checkpoint) for point in ladder.checkpoints][-MAX_HEAT_ROWS:]
    return (checkpoints, fixed[::-1] + checkpoints) if checkpoints else (fixed, fixed)


def _shade(score: float) -> str:
    """Orange for losing, through white, to blue for winning; pale enough for black text."""
    colour = "230,159,0" if score < 0.5 else "0,114,178"
    return f"rgba({colour},{1.2 * abs(score - 0.5):.2f})"
