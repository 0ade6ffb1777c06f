"""The six ways in which a run is caught playing worse than it seems to."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

from sparring.evaluator.ladder.climbs import hollow_climbs
from sparring.evaluator.ladder.cycles import closed_rings
from sparring.evaluator.ladder.falls import fall_alarms
from sparring.evaluator.ladder.ratings import Fit
from sparring.evaluator.ladder.results import History, Pairing, both_ways, name_of, number_of
from sparring.evaluator.ladder.rises import rises
from sparring.evaluator.ladder.upsets import Series, all_series, upsets
from sparring.run.verdict import Alarm

COLLAPSED_VARIETY = 1 / 3


def find_alarms(history: History, league: Fit, series: list[Series] | None = None) -> list[Alarm]:
    """In order of checkpoint. An alarm that holds at several in a row is reported once."""
    place = {number: i for i, number in enumerate(history.line)}
    pooled, series = history.with_rematches(), series or all_series(history, league)
    rings = _rings(pooled)
    upset = {(each.opponent, n) for each in series if not each.policy_only for n in each.upsets}
    found = [
        *hollow_climbs(history, league),
        *upsets(series),
        *_collapses(history),
        *rises(history),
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
    alarms = [*fall_alarms(pooled, upset, rings), *alarms, *_cycles(rings)]
    return sorted(alarms, key=lambda alarm: alarm.checkpoint)


def _rings(history: History) -> dict[int, list[Pairing]]:
    """The wins that form a ring, by the checkpoint that closes it."""
    names = [name_of(number) for number in history.line]
    on_line = set(names)
    table = both_ways(direct := [p for p in history.direct() if {p.a, p.b} <= on_line])
    return {
        number_of(ring[0]) or 0: [table[pair] for pair in itertools.pairwise([*ring, ring[0]])]
        for ring in closed_rings(direct, names)
    }


def _cycles(rings: dict[int, list[Pairing]]) -> Iterator[Alarm]:
    """A ring that reaches back to the last one's checkpoints keeps the same alarm up."""
    spells: list[list[int]] = []
    for number, wins in rings.items():
        if spells and min(number_of(win.a) or 0 for win in wins) <= spells[-1][-1]:
            spells[-1].append(number)
        else:
            spells.append([number])
    for spell in spells:
        first, last = spell[0], spell[-1]
        evidence = ", ".join(
            f"{p.a} scores {p.score:.2f} in {p.distinct} games against {p.b}" for p in rings[last]
        )
        count = f" This is the newest of {len(spell)} such rings." * (len(spell) > 1)
        message = f"Checkpoints are going round in a circle: {evidence}.{count}"
        yield Alarm("cycle", first, rings[first][-1].a, message, last)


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
