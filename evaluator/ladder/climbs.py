"""The hollow climb: each checkpoint beats the one before, and none is any stronger."""

import math
from collections.abc import Collection, Iterator

import numpy as np

from sparring.evaluator.ladder.ratings import ELO, Fit, Vector
from sparring.evaluator.ladder.results import History, Pairing, name_of
from sparring.evaluator.ladder.thresholds import threshold
from sparring.heartbeat import beat
from sparring.run.verdict import Alarm

HOLLOW_RISK = 0.01
HONEST_SHARE = 0.5  # games between checkpoints overstate real gains, but not by more than this
SHORTEST_CLIMB = 3  # steps from one checkpoint to the next
OUTGROWN_SCORE = 0.95


def has_outgrown(league_results: Collection[Pairing]) -> bool:
    return bool(league_results) and all(met.score >= OUTGROWN_SCORE for met in league_results)


def hollow_climbs(history: History, league: Fit) -> Iterator[Alarm]:
    """Chained wins over predecessors that the league does not confirm.

    A flat league curve proves nothing in a game that is no duel: see Pairing.is_loose.
    """
    if any(pairing.is_loose for pairing in history.pairings):
        return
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
    played = {
        "in direct games": history.direct(),
        "from the start position with self-play's settings": history.home_pairings,
    }
    chains = {how: _links(line, pairings) for how, pairings in played.items() if pairings}
    if not (chains and league.covariance):
        return
    rows = np.array([league.index.get(name_of(number), 0) for number in line])
    for end in np.flatnonzero(measured).tolist():
        beat()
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
            rise = weights @ league.ratings[rows[points]]
            error = math.sqrt(league.covariance.of_sum(rows[points], weights))
            by_link = np.cumsum(np.bincount(points - points[0], weights)[::-1])[::-1][1:]
            limit = threshold(HOLLOW_RISK, end - SHORTEST_CLIMB + 1, len(spans) * len(chains))
            for how, links in chains.items():
                gaps, variances = links[:, points[0] + 1 : end + 1]
                gain, gain_error = by_link @ gaps, math.sqrt(by_link**2 @ variances)
                joint_error = math.hypot(HONEST_SHARE * gain_error, error)
                shortfall = (HONEST_SHARE * gain - rise) / joint_error
                keeps_winning = gain > 3 * gain_error and (gaps > 0).mean() > 0.5
                if shortfall > limit and keeps_winning and rise < 2 * error:
                    message = (
                        f"From checkpoint {line[points[0]]} to {line[end]}, checkpoints kept "
                        f"beating their predecessors {how}, for a chained gain of "
                        f"{ELO * gain:.0f} ± {2 * ELO * gain_error:.0f} Elo, but their league Elo "
                        f"changed by {round(ELO * rise):+d} ± {2 * ELO * error:.0f}. The run is "
                        "learning to beat itself, not to play better."
                    )
                    found.append((shortfall, message))
        if found:
            yield Alarm("hollow_climb", line[end], name_of(line[end - 1]), max(found)[1], line[end])


def _links(line: list[int], pairings: list[Pairing]) -> Vector:
    """[2, len(line)]: each checkpoint's gap over the one before and its variance; 0 if unplayed.

    One that was rated before its predecessor met an earlier one. That gap is shared out.
    """
    place = {name_of(number): i for i, number in enumerate(line)}
    nearest: dict[int, tuple[int, Pairing]] = {}
    for pairing in pairings:
        if pairing.a in place and pairing.b in place:
            later = pairing if place[pairing.a] > place[pairing.b] else pairing.turned()
            i, j = place[later.a], place[later.b]
            if i not in nearest or j > nearest[i][0]:
                nearest[i] = j, later
    links = np.zeros((2, len(line)))
    for i, (j, pairing) in sorted(nearest.items()):
        links[:, j + 1 : i + 1] = np.array(pairing.gap())[:, None] / (i - j)
    return links
