"""The features of native/games/backgammon/features.hpp, for a model file to compute."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from sparring.models.graph import Features, Graph

OFF, BAR, CHECKERS = 0, 25, 15
SIDES = 0, BAR + 1  # where each one's counts start in the observation
ALL_PIPS, FIRST_PIPS = 59, 2 * 167  # their place in it, and how many there are at the start
# Each feature of a side is clip((count - skipped) * slope, 0, most) for the count at a place.
OF_A_POINT = (0, 1, 1), (1, 1, 1), (2, 1, 1), (3, 1 / 2, CHECKERS)
OF_A_SIDE = [(point, *each) for point in range(1, BAR) for each in OF_A_POINT]
OF_A_SIDE += [(BAR, 0, 1 / 2, CHECKERS), (OFF, 0, 1 / CHECKERS, 1)]


def features(graph: "Graph", observation: str, stages: int) -> "Features":
    op, seen = graph.op, graph.op("Flatten", observation)
    always = OFF, -1, 1, 1
    terms = always, *((first + place, *rest) for first in SIDES for place, *rest in OF_A_SIDE)
    places, skipped, slopes, most = zip(*terms, strict=True)
    rising = op("Mul", op("Sub", graph.take(seen, places), skipped), slopes)
    amounts = op("Min", op("Relu", rising), most)

    held = op("Sign", graph.take(seen, np.add.outer(SIDES, range(BAR + 1))))
    rearmost = op("ReduceMax", op("Mul", held, range(BAR + 1)), axes=[2], keepdims=0)
    is_race = op("Less", graph.sum(rearmost, 1, keep=True), BAR)
    moved = op("Relu", op("Sub", FIRST_PIPS, graph.take(seen, [ALL_PIPS])))
    stage = op("Where", is_race, stages - 1, graph.quotient(moved, stages - 1, FIRST_PIPS + 1))
    return graph.constant([range(len(terms))], np.uint8), amounts, stage
