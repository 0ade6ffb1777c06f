"""The features of native/games/backgammon/features.hpp, for a model file to compute.

What that file and side.hpp hold as bits is 0 or 1 here. Every value has the axes
[N, side, roll, 1, point], and a length of 1 where it does not depend on one.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from sparring.models.graph import Features, Graph

OFF, HOME, FIRST_ANCHOR, BAR, CHECKERS = 0, 6, 13, 25, 15
SIDES = 0, BAR + 1  # where each one's counts start in the observation
LEAD, ALL_PIPS = 58, 59  # their places in it
FIRST_PIPS, WORTH_OF_THE_ROLL = 2 * 167, 4
# Each raw feature of a side is clip((count - skipped) * slope, 0, most) for the count at a place.
OF_A_POINT = (0, 1, 1), (1, 1, 1), (2, 1, 1), (3, 1 / 2, CHECKERS)
OF_A_SIDE = [(point, *each) for point in range(1, BAR) for each in OF_A_POINT]
OF_A_SIDE += [(BAR, 0, 1 / 2, CHECKERS), (OFF, 0, 1 / CHECKERS, 1)]

SIDE, ROLL, POINT = 1, 2, 4  # axes
POINTS = np.arange(BAR + 1)
HIGH, LOW = (1 + dice[:, None, None] for dice in np.tril_indices(6))  # of the 21 rolls
IS_DOUBLE = HIGH == LOW
SHARES = (2 - IS_DOUBLE) / 18  # each roll's part in a feature that counts rolls


@dataclass(frozen=True)
class Traced:
    """A value in the graph. Between truths, * is "and", + is "or" once it is `> 0`, and ~ "not"."""

    graph: Graph
    name: str

    def op(self, kind: str, *others: Traced | ArrayLike, **attributes: Any) -> Traced:
        names = (each.name if isinstance(each, Traced) else each for each in others)
        return Traced(self.graph, self.graph.op(kind, self.name, *names, **attributes))

    def __add__(self, other: Traced | ArrayLike) -> Traced:
        return self.op("Add", other)

    def __mul__(self, other: Traced | ArrayLike) -> Traced:
        return self.op("Mul", other)

    def __gt__(self, other: Traced | ArrayLike) -> Traced:
        return Traced(self.graph, self.graph.cast(self.op("Greater", other).name))

    def __invert__(self) -> Traced:
        return self * -1 + 1

    def equals(self, other: ArrayLike) -> Traced:
        return Traced(self.graph, self.graph.cast(self.op("Equal", other).name))

    def take(self, places: ArrayLike, axis: int = POINT) -> Traced:
        stored = Traced(self.graph, self.graph.constant(places, np.int32))
        return self.op("Gather", stored, axis=axis)

    def sum(self, axis: int = POINT) -> Traced:
        return Traced(self.graph, self.graph.sum(self.name, axis, keep=True))

    def max(self) -> Traced:
        return self.op("ReduceMax", axes=[POINT])

    def moved(self, pips: ArrayLike) -> Traced:
        """Each point's number goes to the point that is so many pips nearer home."""
        points = Traced(self.graph, self.graph.constant(POINTS[:, None]))
        return self.op("MatMul", points.op("Sub", POINTS).equals(pips))

    def rolls(self) -> Traced:
        """How many have a number above 0."""
        return (self > 0).op("Mul", SHARES).sum(ROLL)


def features(graph: Graph, observation: str, stages: int, count: int) -> Features:
    op, seen = graph.op, graph.op("Flatten", observation)
    always = OFF, -1, 1, 1
    terms = always, *((first + place, *rest) for first in SIDES for place, *rest in OF_A_SIDE)
    places, skipped, slopes, most = zip(*terms, strict=True)
    rising = op("Mul", op("Sub", graph.take(seen, places), skipped), slopes)
    raw = op("Min", op("Relu", rising), most)

    checkers = Traced(graph, graph.take(seen, np.add.outer(SIDES, POINTS)[:, None, None]))
    rearmost = ((checkers > 0) * POINTS).max()
    in_contact = rearmost.sum(SIDE) > BAR - 1
    contact = _joined(_contact(checkers, rearmost)) * in_contact
    counted = _joined([*_race(checkers, rearmost), contact]).op("Flatten")
    pips = graph.take(seen, [ALL_PIPS])
    lead = op("Mul", op("Sub", WORTH_OF_THE_ROLL, graph.take(seen, [LEAD])), 0.3)
    lead = op("Div", lead, op("Sqrt", op("Add", pips, 1)))
    amounts = op("Concat", raw, counted.name, lead, axis=1)

    by_pips = graph.quotient(op("Relu", op("Sub", FIRST_PIPS, pips)), stages - 1, FIRST_PIPS + 1)
    stage = op("Where", in_contact.op("Flatten").op("Greater", 0).name, by_pips, stages - 1)
    return graph.constant([range(count)], np.uint16), amounts, stage


def _joined(parts: list[Traced]) -> Traced:
    return parts[0].op("Concat", *parts[1:], axis=POINT)


def _between(first: int, last: int) -> ArrayLike:
    return np.isin(POINTS, range(first, last + 1))


def _race(checkers: Traced, rearmost: Traced) -> list[Traced]:
    return [
        (checkers * POINTS).sum() * (1 / 100),
        (checkers * np.maximum(0, POINTS - HOME)).sum() * (1 / 50),
        checkers.take([OFF]).equals(range(1, CHECKERS + 1)),
        rearmost.equals(POINTS[1:]),
    ]


def _contact(checkers: Traced, rearmost: Traced) -> list[Traced]:
    board, far_half = _between(1, BAR - 1), _between(FIRST_ANCHOR, BAR)
    own, waiting = checkers * board, checkers.take([BAR])
    other = own.take([1, 0], SIDE).take(BAR - POINTS)
    held, made, blocked, blots = own > 0, own > 1, other > 1, other.equals(1)
    spares, free = own.equals(1) + (own > 2), ~blocked * board
    to_pass = (rearmost.take([1, 0], SIDE) + (POINTS + 1 - BAR)).op("Relu")

    reach = _reach(held, waiting, free)
    hits = reach * blots
    pairs = spares.moved(HIGH) * spares.moved(LOW) * ~IS_DOUBLE + made.moved(LOW) * IS_DOUBLE
    closed = (blocked * _between(BAR - HOME, BAR)).sum()
    closed_out = closed * closed * (1 / 18)
    stopped = (blocked.moved(-HIGH - LOW) + blocked.moved(-HIGH) * blocked.moved(-LOW)).rolls()
    faces = np.arange(1, 7)[:, None, None]
    safe = (made + ~(to_pass > 0) * board).moved(-faces) + ~(rearmost > HOME) * (faces >= POINTS)
    return [
        (checkers * to_pass * (POINTS > OFF)).sum() * (1 / 100),
        hits.sum().rolls(),
        (hits.sum() + -1).rolls(),
        (reach * own.equals(1) * _between(1, 7)).sum().rolls(),
        (pairs * free * ~made * _between(3, 8)).sum().rolls(),
        closed_out,
        closed_out * (waiting > 0),
        (stopped * rearmost.equals(POINTS)).sum(),
        (stopped * far_half).max(),
        (stopped * far_half * (rearmost > POINTS - 1)).max(),
        (stopped * far_half * checkers).sum() * (1 / 3),
        (held * free.moved(-faces)).sum().equals(0).sum(ROLL) * (1 / 3),
        (spares * safe).sum().equals(0).sum(ROLL) * (1 / 3),
        (made * POINTS).max().equals(range(FIRST_ANCHOR, BAR)),
        hits.rolls().take(range(1, BAR)),
    ]


def _reach(held: Traced, waiting: Traced, free: Traced) -> Traced:
    def sources(move: int, others: Traced) -> Traced:
        return (waiting > move) * _between(BAR, BAR) + ~(waiting > move) * others

    def in_order(first: ArrayLike, later: ArrayLike, moves: int) -> Traced:
        reached = sources(0, held).moved(first) * free
        has_begun = reached.max()
        for move in range(1, moves):
            landed = sources(move, has_begun * (reached + held)).moved(later) * free
            reached += landed if move == 1 else landed * IS_DOUBLE
        return reached

    return in_order(HIGH, LOW, 4) + in_order(LOW, HIGH, 2) > 0
