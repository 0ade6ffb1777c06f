"""The five ways in which a run is caught playing worse than it seems to."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

from sparring.evaluator.ladder.climbs import hollow_climbs
from sparring.evaluator.ladder.cycles import find_cycles
from sparring.evaluator.ladder.falls import defeats, falls
from sparring.evaluator.ladder.ratings import Fit
from sparring.evaluator.ladder.results import History, both_ways, name_of, number_of
from sparring.evaluator.ladder.upsets import Series, all_series, upsets
from sparring.run.verdict import Alarm

COLLAPSED_VARIETY = 1 / 3


def find_alarms(history: History, league: Fit, series: list[Series] | None = None) -> list[Alarm]:
    """In order of checkpoint. An alarm that holds at several in a row is reported once."""
    place = {number: i for i, number in enumerate(history.line)}
    pooled = history.with_rematches()
    cycles = list(_cycles(pooled))
    closing = {alarm.checkpoint for alarm in cycles}
    found = [
        *hollow_climbs(history, league),
        *falls(pooled),
        *(alarm for alarm in defeats(pooled) if alarm.checkpoint not in closing),
        *upsets(series or all_series(history, league)),
        *_collapses(history),
    ]
    alarms: list[Alarm] = []
    latest: dict[tuple[str, str], int] = {}
    for alarm in sorted(found, key=lambda alarm: place[alarm.checkpoint]):
        key = (alarm.kind, alarm.opponent if number_of(alarm.opponent) is None else "")
        if key in latest and place[alarm.checkpoint] - place[alarms[latest[key]].until] <= 1:
            alarms[latest[key]] = replace(alarms[latest[key]], until=alarm.checkpoint)
        else:
            latest[key] = len(alarms)
            alarms.append(alarm)
    return sorted([*alarms, *cycles], key=lambda alarm: alarm.checkpoint)


def _cycles(history: History) -> Iterator[Alarm]:
    """One alarm for each checkpoint that closes a ring."""
    names = {name_of(number) for number in history.line}
    table = both_ways(direct := [p for p in history.direct() if {p.a, p.b} <= names])
    closed = set()
    for ring in find_cycles(direct):
        number, at = max((number_of(name) or 0, i) for i, name in enumerate(ring))
        if number not in closed:
            closed.add(number)
            ring = ring[at:] + ring[: at + 1]
            wins = [table[pair] for pair in itertools.pairwise(ring)]
            evidence = ", ".join(
                f"{p.a} scores {p.score:.2f} in {p.distinct} games against {p.b}" for p in wins
            )
            message = f"Checkpoints are going round in a circle: {evidence}."
            yield Alarm("cycle", number, ring[-2], message, number)


def _collapses(history: History) -> Iterator[Alarm]:
    """Variety is measured on hundreds of games, so its noise is small beside the threshold."""
    peak, peak_at = 0.0, 0
    for number in history.line:
        variety = history.variety.get(number, math.nan)
        if variety < COLLAPSED_VARIETY:
            before = f", down from {peak:.0%} at checkpoint {peak_at}" if peak > variety else ""
            message = (
                f"Playing itself from the start position, checkpoint {number} keeps to a few "
                f"lines: its variety is {variety:.0%}{before}. It will know little of the "
                "positions that other players lead it into."
            )
            yield Alarm("collapse", number, name_of(number), message, number)
        if variety > peak:
            peak, peak_at = variety, number
