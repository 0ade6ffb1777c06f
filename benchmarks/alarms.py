"""How often the alarms fire on simulated runs, and how often the intervals hold the truth.

python benchmarks/alarms.py [--runs 200]
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import typer
from histories import Truth, climbing, cycle, fall, full_history, hollow, laptop_history, plateau

from sparring.config.schema import EvaluatorConfig
from sparring.evaluator.ladder.alarms import find_alarms
from sparring.evaluator.ladder.ratings import fit
from sparring.evaluator.ladder.results import History, name_of
from sparring.leagues import league_ratings

Rng = np.random.Generator
DEFAULTS = EvaluatorConfig()
laptop = partial(
    laptop_history, league_pairs=DEFAULTS.league_pairs, direct_pairs=DEFAULTS.direct_pairs
)


def rates(
    plant: Callable[[Rng], Truth],
    play: Callable[[Truth, Rng], History],
    kind: str | None,
    runs: int,
) -> tuple[float, float]:
    """The share of runs with an alarm of this kind (or any), and of intervals that cover."""
    rng, alarmed, covered = np.random.default_rng(0), [], []
    for _ in range(runs):
        history = play(truth := plant(rng), rng)
        league = fit(history.league(), history.anchors)
        alarmed.append(any(kind in (None, alarm.kind) for alarm in find_alarms(history, league)))
        for number, elo in enumerate(truth.elo, start=1):
            rating = league.rating(name_of(number))
            covered.append(rating is not None and rating.low <= elo <= rating.high)
    return float(np.mean(alarmed)), float(np.mean(covered))


def main(runs: int = 200) -> None:
    for setting, play in (("400 games a pairing", full_history), ("a laptop run's games", laptop)):
        print(setting)
        for plant in (climbing, plateau):
            alarmed, covered = rates(plant, play, None, runs)
            print(f"  {plant.__name__}: any alarm {alarmed:.1%}, intervals cover {covered:.1%}")
        planted = [
            (hollow, "hollow_climb", (50, 100)),
            (cycle, "cycle", (100, 200)),
            (fall, "fall", (200,)),
        ]
        if play is laptop:
            planted[-1] = (partial(fall, league=league_ratings("othello")), "fall", (200, 250, 300))
        for plant, kind, sizes in planted:
            for size in sizes:
                caught, _ = rates(lambda rng, p=plant, s=size: p(rng, s), play, kind, runs)
                print(f"  {kind} of {size} Elo: caught {caught:.1%}", flush=True)


if __name__ == "__main__":
    typer.run(main)
