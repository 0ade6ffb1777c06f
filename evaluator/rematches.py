"""Spends more games wherever one of the newest checkpoint's alarm tests is undecided."""

import itertools
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import replace

from scipy import special

from sparring.evaluator.ladder.cycles import MAX_EDGE_RISK
from sparring.evaluator.ladder.falls import fall_test, running_sums
from sparring.evaluator.ladder.ratings import Fit, fit
from sparring.evaluator.ladder.results import History, Pairing, both_ways, name_of, players_of
from sparring.evaluator.ladder.upsets import records, upset_test

ROUNDS = 12  # into which the budget is cut
MOST_ROUNDS = 4  # for one pairing, unless it may be an upset, which takes many games to show

# A test is undecided from so many standard errors, until it is safely past its threshold.
UPSET_FROM, FALL_FROM, CYCLE_FROM = 0.9, 2.3, 0.25
SAFELY = 0.4

Play = Callable[[str, str, int], Pairing | None]  # so many pairs; None if no opening is left


def play_rematches(history: History, pairs: int, present: Container[str], play: Play) -> History:
    """Plays up to so many pairs between the players that are `present`."""
    league, size = fit(history.league(), history.anchors), -(-pairs // ROUNDS)
    rounds: Counter[frozenset[str]] = Counter()
    while pairs > 0:
        wanted = [
            (urgency, a, b)
            for urgency, a, b, most in _undecided(history.with_rematches(), league)
            if a in present and b in present and rounds[frozenset((a, b))] < most
        ]
        if not wanted:
            break
        _, a, b = max(wanted)
        if played := play(a, b, min(size, pairs)):
            history = replace(history, rematches=[*history.rematches, played])
        rounds[frozenset((a, b))] += 1
        pairs -= size
    return history


def _undecided(history: History, league: Fit) -> Iterator[tuple[float, str, str, int]]:
    """Pairings, each with how near its test is to an alarm and the most rounds it may have."""
    number = history.line[-1]
    newest, results = name_of(number), history.results_by_opponent()
    by_opponent = records(history, league)
    for opponent, met in by_opponent.items():
        if number in met:
            found = upset_test(opponent, list(met), met, len(by_opponent))
            # An alarm that rests on earlier checkpoints alone gives this one a chance to clear it.
            inherited = found.alarming and met[number].losses <= met[number].allowed
            if inherited or UPSET_FROM < found.sigmas < found.limit + SAFELY:
                yield min(1, found.sigmas / found.limit), newest, opponent, ROUNDS
    for opponent, pairings in results.items():
        if number in pairings and len(pairings) > 1:
            sums = running_sums(list(pairings.values()))
            found = fall_test(opponent, list(pairings), sums, len(results))
            if FALL_FROM < found.sigmas < found.limit + SAFELY:
                yield found.sigmas / found.limit, newest, opponent, MOST_ROUNDS

    table, clear = both_ways(history.direct()), SAFELY - special.ndtri(MAX_EDGE_RISK)
    rivals = players_of([pairing for (a, _), pairing in table.items() if a == newest])[1:]
    for second, third in itertools.permutations(rivals, 2):
        if (second, third) in table:
            ring = [table[newest, second], table[second, third], table[third, newest]]
            if all(edge.sigmas() > CYCLE_FROM for edge in ring):
                for edge in ring:
                    if edge.sigmas() < clear:  # the weakest first, since it may break the ring
                        yield 1 - edge.sigmas() / 10, edge.a, edge.b, MOST_ROUNDS
