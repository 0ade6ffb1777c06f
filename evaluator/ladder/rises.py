"""Exploitability that rises while each checkpoint still beats the one before."""

import itertools
import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from sparring.evaluator.ladder.results import History, Pairing, both_ways, name_of
from sparring.evaluator.ladder.thresholds import name_range, threshold
from sparring.run.verdict import Alarm

RISE_RISK = 0.005
LATELY = 3  # checkpoints, whose mean is the level now
# Times the lowest before them. An exploiter finds more in one checkpoint than in the next.
EXACT_RISE, BOUND_RISE = 1.5, 2.0
STILL_RISEN = 0.8  # of that, keeps an alarm up
# A healthy run wobbles, but not by this factor, nor back to this share of where it came from.
BEYOND_WOBBLE, UNDONE = 4.0, 0.5
WINDOWS = (3, 6, 12)  # of the latest games against predecessors
SMALLEST_EDGE = 0.05  # in score; thousands of deals show even the wobble of a healthy run


def rises(history: History) -> Iterator[Alarm]:
    """An interval counts by the end that makes the rise least."""
    numbers = [number for number in history.line if number in history.exploitability]
    if not numbers:
        return
    figures = [history.exploitability[number] for number in numbers]
    links, place = _links(history), {number: i for i, number in enumerate(history.line)}
    peaks = list(itertools.accumulate((each.exploitability for each in figures), max))
    lowest, is_up = 0, False
    for end in range(LATELY, len(numbers)):
        if figures[end - LATELY].high < figures[lowest].high:
            lowest = end - LATELY
        lately, then = figures[end - LATELY + 1 : end + 1], figures[lowest]
        now, is_exact = fmean(each.low for each in lately), all(e.exact for e in (*lately, then))
        ease = STILL_RISEN if is_up else 1
        rise = EXACT_RISE if is_exact else BOUND_RISE
        least = max(rise * then.high, min(UNDONE * peaks[lowest], BEYOND_WOBBLE * then.high))
        since = links[place[numbers[lowest]] : place[numbers[end]]]
        wins = _kept_winning(since, end - LATELY + 1) if now > ease * least else None
        if is_up := wins is not None:
            what = "Exploitability" if is_exact else "An exploiter's lower bound on exploitability"
            message = (
                f"{what} rose from {then.written()} at checkpoint {numbers[lowest]} to a "
                f"mean of {lately[-1].written(fmean(each.as_counted()[0] for each in lately))} at "
                f"{name_range(numbers[end - LATELY + 1 : end + 1])}, while {wins}. The run is "
                "learning to beat itself, and growing easier for others to beat."
            )
            before = history.line[place[numbers[end]] - 1]
            yield Alarm("exploitable", numbers[end], name_of(before), message, numbers[end])


def _links(history: History) -> list[list[Pairing]]:
    """The matches of each checkpoint but the first against the one before it."""
    tables = both_ways(history.direct()), both_ways(history.home_pairings)
    pairs = [(name_of(new), name_of(old)) for old, new in itertools.pairwise(history.line)]
    return [[table[pair] for table in tables if pair in table] for pair in pairs]


def _kept_winning(links: Sequence[list[Pairing]], look: int) -> str | None:
    """The evidence, if the latest checkpoints clearly did, and most of them."""
    for size in WINDOWS:
        if not (met := [pairing for link in links[-size:] for pairing in link]):
            continue
        weight = sum(pairing.weight for pairing in met)
        edge = sum(pairing.weight * (pairing.score - 0.5) for pairing in met) / weight
        is_clear = 2 * edge * math.sqrt(weight) > threshold(RISE_RISK, look, len(WINDOWS))
        if is_clear and edge >= SMALLEST_EDGE and fmean(each.score > 0.5 for each in met) > 0.5:
            return (
                f"the last {len(links[-size:])} checkpoints scored {0.5 + edge:.2f} against their "
                f"predecessors in {sum(each.games for each in met):,} games"
            )
    return None
