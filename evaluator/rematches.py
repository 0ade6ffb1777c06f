"""Spends more games wherever one of the newest checkpoint's alarm tests is undecided."""

import itertools
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import replace

from scipy import special

from sparring.evaluator.ladder.cycles import MAX_EDGE_RISK
from sparring.evaluator.ladder.falls import fall_test, running_sums
from sparring.evaluator.ladder.ratings import Fit, fit
from sparring.evaluator.ladder.results import History, Pairing, both_ways, name_of
from sparring.evaluator.ladder.upsets import WINDOWS, Record, upset_test

ROUNDS = 12  # into which the budget is cut
MOST_ROUNDS = 4  # for one pairing, unless it may be an upset, which takes many games to show

# A test is undecided from so many standard errors, until it is safely past its threshold.
UPSET_FROM, FALL_FROM = 0.4, 2.8
CYCLE_FROM, CYCLE_EDGES_FROM = 4.0, 0.0  # a ring's three results together, and each
SAFELY = 0.4

Play = Callable[[str, str, int], Pairing | None]  # so many pairs; None if no opening is left
Wish = tuple[float, str, str, int]  # how near its test is to an alarm, who plays, the most rounds


def play_rematches(history: History, pairs: int, present: Container[str], play: Play) -> History:
    """Plays up to so many pairs between the players that are `present`."""
    league, size = fit(history.league(), history.anchors), -(-pairs // ROUNDS)
    pooled, number = history.with_rematches(), history.line[-1]
    results, direct = pooled.results_by_opponent(), both_ways(pooled.direct())

    def wishes_against(name: str) -> list[Wish]:
        return list(_undecided(results[name], len(results), league))

    wishes = {name: wishes_against(name) for name in results if number in results[name]}
    rounds: Counter[frozenset[str]] = Counter()
    while pairs > 0:
        wanted = [
            (urgency, a, b)
            for urgency, a, b, most in itertools.chain(*wishes.values(), _rings(number, direct))
            if a in present and b in present and rounds[frozenset((a, b))] < most
        ]
        if not wanted:
            break
        _, a, b = max(wanted)
        rounds[frozenset((a, b))] += 1
        if played := play(a, b, min(size, pairs)):
            history = replace(history, rematches=[*history.rematches, played])
            if b in wishes:
                results[b][number] += played
                wishes[b] = wishes_against(b)
            else:
                direct |= both_ways([direct[a, b] + played])
        pairs -= size
    return history


def _undecided(results: dict[int, Pairing], opponents: int, league: Fit) -> Iterator[Wish]:
    """The tests of the newest of these checkpoints against one fixed opponent."""
    numbers = list(results)
    newest = results[numbers[-1]]
    if {newest.a, newest.b} <= league.index.keys():
        met = {number: Record.of(results[number], league) for number in numbers[-max(WINDOWS) :]}
        found, own = upset_test(newest.b, numbers, met, opponents), met[numbers[-1]]
        # An alarm that rests on earlier checkpoints alone gives this one a chance to clear it.
        inherited = found.alarming and own.losses <= own.allowed
        if inherited or UPSET_FROM < found.sigmas < found.limit + SAFELY:
            yield min(1, found.sigmas / found.limit), newest.a, newest.b, ROUNDS
    if len(numbers) > 1:
        sums = running_sums(list(results.values()))
        found = fall_test(newest.b, numbers, sums, opponents, newest.is_loose)
        if FALL_FROM < found.sigmas < found.limit + SAFELY:
            yield found.sigmas / found.limit, newest.a, newest.b, MOST_ROUNDS


def _rings(number: int, direct: dict[tuple[str, str], Pairing]) -> Iterator[Wish]:
    """The unclear results of each ring of three that this checkpoint seems to close."""
    newest, clear = name_of(number), SAFELY - special.ndtri(MAX_EDGE_RISK)
    for second, third in itertools.permutations([b for a, b in direct if a == newest], 2):
        if (second, third) in direct:
            ring = [direct[newest, second], direct[second, third], direct[third, newest]]
            sigmas = [edge.sigmas() for edge in ring]
            if sum(sigmas) > CYCLE_FROM and min(sigmas) > CYCLE_EDGES_FROM:
                for edge in ring:
                    if edge.sigmas() < clear:  # the weakest first, since it may break the ring
                        yield 1 - edge.sigmas() / 10, edge.a, edge.b, MOST_ROUNDS
