"""Falls: newer checkpoints do clearly worse than earlier ones."""

import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import special

from sparring.evaluator.ladder.ratings import ELO, Vector
from sparring.evaluator.ladder.results import History, Pairing, both_ways, name_of, number_of
from sparring.evaluator.ladder.thresholds import Finding, name_range, threshold
from sparring.heartbeat import beat
from sparring.run.verdict import Alarm

FALL_RISK = 0.005
DEFEAT_RISK = 0.001
SMALLEST_FALL = 50  # Elo; checkpoints really do wobble a little


def falls(history: History) -> Iterator[Alarm]:
    results = history.results_by_opponent()
    for opponent, by_number in results.items():
        numbers, met = list(by_number), list(by_number.values())
        sums = running_sums(met)
        seen = numbers[:1]
        for number in numbers[1:]:
            beat()
            seen.append(number)
            found = fall_test(opponent, seen, sums, len(results))
            if found.alarming:
                yield Alarm("fall", number, opponent, found.message, number)


def running_sums(met: Sequence[Pairing]) -> Vector:
    return np.cumsum([(0, 0, 0), *((p.weight, p.weight * p.score, p.distinct) for p in met)], 0)


def fall_test(opponent: str, numbers: Sequence[int], sums: Vector, opponents: int) -> Finding:
    """The last few checkpoints' score against one opponent, compared with any earlier stretch."""
    end = len(numbers)
    first, last, start = _stretches(end).T
    n0, won0, games0 = (sums[last] - sums[first]).T
    n1, won1, games1 = (sums[end] - sums[start]).T
    drop = ELO * (special.logit((won0 + 0.5) / (n0 + 1)) - special.logit((won1 + 0.5) / (n1 + 1)))
    ratio = _likelihood(won0, n0) + _likelihood(won1, n1) - _likelihood(won0 + won1, n0 + n1)
    sigmas = np.sqrt(2 * np.maximum(ratio, 0)) * (drop >= SMALLEST_FALL)
    i = int(sigmas.argmax())
    earlier = sorted({numbers[first[i]], numbers[last[i] - 1]})
    message = (
        f"Against {opponent}, {name_range(numbers[start[i] :])} scored "
        f"{won1[i] / n1[i]:.2f} in {games1[i]:.0f} games, where "
        f"{name_range(earlier)} scored {won0[i] / n0[i]:.2f} in "
        f"{games0[i]:.0f}: a fall of about {drop[i]:.0f} Elo."
    )
    return Finding(sigmas[i], threshold(FALL_RISK, end - 1, len(sigmas) * opponents), message)


def defeats(history: History) -> Iterator[Alarm]:
    """A checkpoint's clearest loss to an earlier one. It needs no fixed opponent."""
    place = {number: i for i, number in enumerate(history.line)}
    met: dict[int, list[Pairing]] = {}
    for pairing in both_ways(history.direct()).values():
        later, earlier = (number_of(name) or 0 for name in (pairing.a, pairing.b))
        if place.get(later, -1) > place.get(earlier, math.inf):
            met.setdefault(later, []).append(pairing)
    for number, pairings in met.items():
        worst = min(pairings, key=Pairing.sigmas)
        drop = -ELO * worst.gap()[0]
        limit = threshold(DEFEAT_RISK, place[number], len(pairings))
        if -worst.sigmas() > limit and drop >= SMALLEST_FALL:
            message = (
                f"{name_of(number)} scored {worst.score:.2f} in {worst.distinct} games against "
                f"the earlier {worst.b}: a fall of about {drop:.0f} Elo."
            )
            yield Alarm("fall", number, worst.b, message, number)


@functools.cache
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
    return np.array(sorted(rows), np.int32)


def _likelihood(won: Vector, games: Vector) -> Vector:
    score = np.clip(won / games, 0, 1)
    return np.asarray(-games * (special.entr(score) + special.entr(1 - score)))
