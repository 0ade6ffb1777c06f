"""Falls: newer checkpoints do clearly worse than earlier ones."""

import functools
import math
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from sparring.evaluator.ladder.ratings import ELO, Vector
from sparring.evaluator.ladder.results import History, Pairing, both_ways, name_of, number_of
from sparring.evaluator.ladder.thresholds import Finding, name_range, threshold
from sparring.evaluator.pages.phrases import counted
from sparring.heartbeat import beat
from sparring.run.verdict import Alarm

FALL_RISK = 0.005
DEFEAT_RISK = 0.001
SMALLEST_FALL = 50  # Elo; checkpoints really do wobble a little
RECOVERY_ODDS = 3  # in favour of the old score, that end a fall


@dataclass(frozen=True)
class Fall(Finding):
    """The last of the `recent` checkpoints is the one that was tested."""

    opponent: str
    recent: Sequence[int]  # the checkpoints that did worse
    before: float  # the score that earlier ones had


def fall_alarms(
    history: History, upset: Container[tuple[str, int]], closing: Container[int]
) -> list[Alarm]:
    """One for each fall, however many opponents show it and however long it lasts.

    Losses that another alarm explains raise none: those to an opponent at a checkpoint that it
    `upset`, and the defeat of a checkpoint that is `closing` a ring.
    """
    results, found = history.results_by_opponent(), defaultdict[int, list[Fall]](list)
    defeats = (each for each in _defeats(history) if each.recent[-1] not in closing)
    for each in (*_falls(results), *defeats):
        found[each.recent[-1]].append(each)
    place = {number: i for i, number in enumerate(history.line)}
    spells: list[list[Fall]] = []
    for number in sorted(found, key=place.__getitem__):
        # Fixed opponents first, since they show a loss of strength and not only of one match.
        signs = sorted(found[number], key=lambda f: (f.opponent not in results, -f.sigmas))
        if spells:
            until = spells[-1][-1].recent[-1]
            signs = [f for f in signs if not _has_recovered(f, until, results.get(f.opponent, {}))]
            if signs and place[signs[0].recent[0]] <= place[until] + 1:
                spells[-1] += signs
                continue
        if signs := [f for f in signs if not any((f.opponent, n) in upset for n in f.recent)]:
            spells.append(signs)
    return [_alarm(spell) for spell in spells]


def _alarm(spell: list[Fall]) -> Alarm:
    first, until = spell[0], spell[-1].recent[-1]
    fixed = {each.opponent for each in spell if number_of(each.opponent) is None}
    message = first.message
    if others := len(fixed - {first.opponent}):
        message += f" The same fall shows against {counted(others, 'more opponent')}."
    if until != first.recent[-1]:  # it may have grown since
        latest = next(each.message for each in spell if each.recent[-1] == until)
        message += f" Most recently, {latest[0].lower()}{latest[1:]}"
    return Alarm("fall", first.recent[-1], first.opponent, message, until)


def _has_recovered(fall: Fall, until: int, met: Mapping[int, Pairing]) -> bool:
    """A test takes several checkpoints together, so it can go on firing once the fall is over.

    It is over if the games after checkpoint `until` fit the old score better than the fallen one.
    """
    if fall.recent[0] > until:
        return False
    fallen = running_sums([met[number] for number in fall.recent if number <= until])[-1]
    games, won, _ = running_sums([met[number] for number in fall.recent if number > until])[-1]
    scores = np.array([fall.before, (fallen[1] + 0.5) / (fallen[0] + 1)])
    old, low = won * np.log(scores) + (games - won) * np.log1p(-scores)
    return bool(scores[0] > scores[1] and old - low > math.log(RECOVERY_ODDS))


def _falls(results: Mapping[str, Mapping[int, Pairing]]) -> Iterator[Fall]:
    for opponent, by_number in results.items():
        numbers, met = list(by_number), list(by_number.values())
        sums = running_sums(met)
        seen = numbers[:1]
        for number in numbers[1:]:
            beat()
            seen.append(number)
            found = fall_test(opponent, seen, sums, len(results), met[0].is_loose)
            if found.alarming:
                yield found


def running_sums(met: Sequence[Pairing]) -> Vector:
    return np.cumsum([(0, 0, 0), *((p.weight, p.weight * p.score, p.distinct) for p in met)], 0)


def fall_test(
    opponent: str, numbers: Sequence[int], sums: Vector, opponents: int, is_loose: bool = False
) -> Fall:
    """The last few checkpoints' score against one opponent, compared with any earlier stretch.

    In a loose pairing, the part of a fall that lies above an even score does not count.
    """
    end = len(numbers)
    first, last, start = _stretches(end).T
    n0, won0, games0 = (sums[last] - sums[first]).T
    n1, won1, games1 = (sums[end] - sums[start]).T
    owed = np.minimum(won0, n0 / 2) if is_loose else won0
    then, least, now = (
        special.logit((won + 0.5) / (n + 1)) for won, n in ((won0, n0), (owed, n0), (won1, n1))
    )
    drop = ELO * (then - now)
    ratio = _likelihood(owed, n0) + _likelihood(won1, n1) - _likelihood(owed + won1, n0 + n1)
    sigmas = np.sqrt(2 * np.maximum(ratio, 0)) * (ELO * (least - now) >= SMALLEST_FALL)
    i = int(sigmas.argmax())
    earlier = sorted({numbers[first[i]], numbers[last[i] - 1]})
    message = (
        f"Against {opponent}, {name_range(numbers[start[i] :])} scored "
        f"{won1[i] / n1[i]:.2f} in {games1[i]:.0f} games, where "
        f"{name_range(earlier)} scored {won0[i] / n0[i]:.2f} in "
        f"{games0[i]:.0f}: a fall of about {drop[i]:.0f} Elo."
    )
    limit = threshold(FALL_RISK, end - 1, len(sigmas) * opponents)
    before = (won0[i] + 0.5) / (n0[i] + 1)
    return Fall(sigmas[i], limit, message, opponent, numbers[start[i] :], before)


def _defeats(history: History) -> Iterator[Fall]:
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
            yield Fall(-worst.sigmas(), limit, message, worst.b, [number], 0.5)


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
