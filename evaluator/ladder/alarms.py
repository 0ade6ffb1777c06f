"""The four ways in which a run is caught getting worse while it seems to get better.

The tests are repeated at every checkpoint, so each has one budget of false alarms for a whole run,
however long, and spends a part of it at each look. docs/evaluation.md has the measured rates.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import special

from sparring.evaluator.ladder.cycles import find_cycles
from sparring.evaluator.ladder.ratings import ELO, Fit, Vector
from sparring.evaluator.ladder.results import History, Pairing, both_ways, name_of, number_of
from sparring.run.verdict import Alarm

HOLLOW_RISK = 0.02
FALL_RISK = 0.03
HALF_SPENT_LOOKS = 10  # half of a budget goes on this many first looks

HONEST_SHARE = 0.5  # games between checkpoints overstate real gains, but not by more than this
SHORTEST_CLIMB = 3  # steps from one checkpoint to the next
SMALLEST_FALL = 50  # Elo; checkpoints really do wobble a little
COLLAPSED_VARIETY = 1 / 3
OUTGROWN_SCORE = 0.95


def find_alarms(history: History, league: Fit) -> list[Alarm]:
    """In order of checkpoint. An alarm that holds at several in a row is reported once."""
    place = {number: i for i, number in enumerate(history.line)}
    found = [*_hollow_climbs(history, league), *_falls(history), *_collapses(history)]
    alarms: list[Alarm] = []
    latest: dict[tuple[str, str], int] = {}
    for alarm in sorted(found, key=lambda alarm: place[alarm.checkpoint]):
        key = (alarm.kind, alarm.opponent if alarm.kind == "fall" else "")
        if key in latest and place[alarm.checkpoint] - place[alarms[latest[key]].until] <= 1:
            alarms[latest[key]] = replace(alarms[latest[key]], until=alarm.checkpoint)
        else:
            latest[key] = len(alarms)
            alarms.append(alarm)
    return sorted([*alarms, *_cycles(history)], key=lambda alarm: alarm.checkpoint)


def outgrown(scores: dict[str, Pairing]) -> bool:
    return bool(scores) and all(pairing.score >= OUTGROWN_SCORE for pairing in scores.values())


def _threshold(risk: float, look: int, tests: int) -> float:
    """In standard errors. The shares of looks 1, 2, 3... add up to 1."""
    share = HALF_SPENT_LOOKS / ((HALF_SPENT_LOOKS + look - 1) * (HALF_SPENT_LOOKS + look))
    return float(-special.ndtri(risk * share / tests))


def _hollow_climbs(history: History, league: Fit) -> Iterator[Alarm]:
    """Chained wins over predecessors that the league does not confirm."""
    line, scores = history.line, history.league_scores()
    # Where every league score is near 0 or 1, a flat league curve says nothing.
    measured = np.array(
        [
            name_of(number) in league.index
            and any(abs(p.score - 0.5) < OUTGROWN_SCORE - 0.5 for p in scores[number].values())
            for number in line
        ],
        bool,
    )
    chains = {
        how: _links(line, pairings)
        for how, pairings in (
            ("in direct games", history.direct()),
            ("from the start position with self-play's settings", history.home_pairings),
        )
        if pairings
    }
    for end in np.flatnonzero(measured).tolist() if chains else ():
        # Spans of 3, 4, 6, 8, 12... steps, and the whole run.
        spans = {n << k for n in (3, 4) for k in range(end.bit_length())} | {end}
        spans = {span for span in spans if SHORTEST_CLIMB <= span <= end}
        found = []
        for span in spans:
            points = end - span + np.flatnonzero(measured[end - span : end + 1])
            if len(points) <= SHORTEST_CLIMB:
                continue
            # These weights give the rise of the straight line through a curve, over the span.
            centred = points - points.mean()
            weights = centred / (centred @ centred) * (end - points[0])
            rows = [league.index[name_of(line[point])] for point in points]
            rise = weights @ league.ratings[rows]
            error = math.sqrt(weights @ league.covariance[np.ix_(rows, rows)] @ weights)
            by_link = np.cumsum(np.bincount(points, weights)[::-1])[::-1][points[0] + 1 :]
            limit = _threshold(HOLLOW_RISK, end - SHORTEST_CLIMB + 1, len(spans) * len(chains))
            for how, links in chains.items():
                gaps, variances = links[:, points[0] + 1 : end + 1]
                gain, gain_error = by_link @ gaps, math.sqrt(by_link**2 @ variances)
                shortfall = (HONEST_SHARE * gain - rise) / math.hypot(
                    HONEST_SHARE * gain_error, error
                )
                keeps_winning = gain > 3 * gain_error and (gaps > 0).mean() > 0.5
                if shortfall > limit and keeps_winning and rise < 2 * error:
                    message = (
                        f"From checkpoint {line[points[0]]} to {line[end]}, checkpoints kept "
                        f"beating their predecessors {how}, for a chained gain of "
                        f"{ELO * gain:.0f} ± {2 * ELO * gain_error:.0f} Elo, but their league Elo "
                        f"changed by {ELO * rise:+.0f} ± {2 * ELO * error:.0f}. The run is "
                        "learning to beat itself, not to play better."
                    )
                    found.append((shortfall, message))
        if found:
            yield Alarm("hollow_climb", line[end], name_of(line[end - 1]), max(found)[1], line[end])


def _links(line: list[int], pairings: list[Pairing]) -> Vector:
    """[2, len(line)]: each checkpoint's gap over the one before and its variance; 0 if unplayed."""
    table, links = both_ways(pairings), np.zeros((2, len(line)))
    for i in range(1, len(line)):
        if pairing := table.get((name_of(line[i]), name_of(line[i - 1]))):
            links[:, i] = pairing.gap()
    return links


def _falls(history: History) -> Iterator[Alarm]:
    """The last few checkpoints' score against one opponent, compared with any earlier stretch."""
    scores = history.league_scores()
    opponents = dict.fromkeys(name for n in history.line for name in scores.get(n, ()))
    for opponent in opponents:
        numbers = [n for n in history.line if opponent in scores.get(n, ())]
        met = [scores[number][opponent] for number in numbers]
        rows = [(0, 0, 0), *((p.weight, p.weight * p.score, p.games) for p in met)]
        sums = np.cumsum(rows, axis=0)
        for end in range(2, len(met) + 1):
            first, last, start = _stretches(end).T
            (n0, won0, games0), (n1, won1, games1) = (
                (sums[last] - sums[first]).T,
                (sums[end] - sums[start]).T,
            )
            drop = ELO * (
                special.logit((won0 + 0.5) / (n0 + 1)) - special.logit((won1 + 0.5) / (n1 + 1))
            )
            ratio = (
                _likelihood(won0, n0) + _likelihood(won1, n1) - _likelihood(won0 + won1, n0 + n1)
            )
            sigmas = np.sqrt(2 * np.maximum(ratio, 0)) * (drop >= SMALLEST_FALL)
            i = int(sigmas.argmax())
            if sigmas[i] > _threshold(FALL_RISK, end - 1, len(sigmas) * len(opponents)):
                message = (
                    f"Against {opponent}, {_range(numbers[start[i] : end])} scored "
                    f"{won1[i] / n1[i]:.2f} in {games1[i]:.0f} games, where "
                    f"{_range(numbers[first[i] : last[i]])} scored {won0[i] / n0[i]:.2f} in "
                    f"{games0[i]:.0f}: a fall of about {drop[i]:.0f} Elo."
                )
                yield Alarm("fall", numbers[end - 1], opponent, message, numbers[end - 1])


def _stretches(end: int) -> np.ndarray:
    """Rows (first, last, start): compare results [first, last) with the recent [start, end)."""
    rows = set()
    for start in (end - recent for recent in (1, 2, 4, 8) if recent < end):
        rows.add((0, start, start))
        for size in (1 << k for k in range(start.bit_length())):
            rows.add((start - size, start, start))
            # Further back, single checkpoints give way to blocks, which keeps the tests few.
            blocks = range(0, start - size + 1, size)[-8:]
            rows.update((first, first + size, start) for first in blocks)
    return np.array(sorted(rows))


def _likelihood(won: Vector, games: Vector) -> Vector:
    score = np.clip(won / games, 0, 1)
    return np.asarray(-games * (special.entr(score) + special.entr(1 - score)))


def _range(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"checkpoint {numbers[0]}"
    return f"checkpoints {numbers[0]} to {numbers[-1]}"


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
                f"{p.a} scores {p.score:.2f} in {p.games} games against {p.b}" for p in wins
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
