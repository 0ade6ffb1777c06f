"""Reads a History from a run's evaluations."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sparring.evaluator.ladder.results import History, Pairing, name_of
from sparring.games.leagues import FROZEN
from sparring.run.evaluations import Evaluation, Exploitability


@dataclass(frozen=True)
class Scored:
    """An evaluation's results without its transcripts, which are most of its size."""

    checkpoint: int
    ancestors: tuple[int, ...]
    simulations: int
    anchors: dict[str, float]
    variety: float | None  # None where little of it is no fault
    endgame_error: float | None
    pairings: dict[str, list[Pairing]]  # by the part of the evaluation
    seconds: float | None
    halfway: tuple[Pairing, float] | None  # as in a History
    exploitability: Exploitability | None

    @classmethod
    def of(cls, each: Evaluation) -> "Scored":
        name = name_of(each.checkpoint)
        pairings = {
            part: [Pairing.of_pairs(name, *met) for met in getattr(each, part).items()]
            for part in ("league", "direct", "home", "policy_only")
        }
        pairings["rematches"] = [Pairing.of_pairs(m.a, m.b, m.games) for m in each.rematches]
        variety = each.variety if each.needs_variety else None
        facts = each.ancestors, each.simulations, each.anchors, variety, each.endgame_error
        halfway = None
        if each.seconds and (met := each.halfway):
            pairing = Pairing.of_pairs(name, name_of(met.checkpoint), met.games)
            halfway = pairing, math.log2(each.seconds / met.seconds)
        return cls(each.checkpoint, *facts, pairings, each.seconds, halfway, each.exploitability)


def from_evaluations(evaluations: Sequence[Evaluation]) -> History:
    return from_scored([Scored.of(each) for each in evaluations])


def from_scored(evaluations: Sequence[Scored], ancestors: Sequence[int] | None = None) -> History:
    """Only those at the newest one's simulations are used: the others would not compare.

    `ancestors` are all of the newest one's, nearest first, if they are known.
    """
    evaluations = [each for each in evaluations if each.simulations == evaluations[-1].simulations]
    newest = evaluations[-1].anchors if evaluations else {}
    anchors = dict(newest)

    def as_it_was(opponent: str, evaluation: Scored) -> str:
        """An upgrade may put a stronger network behind a name. The earlier one stays apart."""
        rating = evaluation.anchors.get(opponent)
        if rating is None:
            # A member that has only joined the league since then changed no network.
            upgraded = not evaluation.anchors.items() <= newest.items()
            may_differ = upgraded and opponent.partition(":")[0].lower() in FROZEN
            return f"{opponent} (before an upgrade)" if may_differ else opponent
        if anchors.setdefault(opponent, rating) != rating:
            anchors[opponent := f"{opponent} (when rated {rating:g})"] = rating
        return opponent

    def pairings(part: str) -> list[Pairing]:
        return [
            pairing if (b := as_it_was(pairing.b, each)) == pairing.b else replace(pairing, b=b)
            for each in evaluations
            for pairing in each.pairings[part]
        ]

    # Back from the newest, which leaves out a branch abandoned by `resume --from`.
    by_number = {each.checkpoint: each for each in evaluations}
    line = [each.checkpoint for each in evaluations[-1:]]
    line += [number for number in ancestors or () if number in by_number]
    while line and not ancestors:
        earlier = [n for n in by_number[line[-1]].ancestors if n in by_number and n < line[-1]]
        if not earlier:
            break
        line.append(earlier[0])
    return History(
        pairings=pairings("league") + pairings("direct"),
        line=line[::-1],
        anchors=anchors,
        home_pairings=pairings("home"),
        policy_pairings=pairings("policy_only"),
        variety={each.checkpoint: each.variety for each in evaluations if each.variety is not None},
        endgame_error={each.checkpoint: each.endgame_error for each in evaluations},
        rematches=pairings("rematches"),
        seconds={each.checkpoint: each.seconds for each in evaluations if each.seconds},
        halfway={each.checkpoint: each.halfway for each in evaluations if each.halfway},
        exploitability={e.checkpoint: e.exploitability for e in evaluations if e.exploitability},
    )
