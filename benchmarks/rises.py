"""How often the `exploitable` alarm rings on simulated runs, healthy ones and planted ones.

python benchmarks/rises.py [--runs 2000]
"""

import functools
import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import typer

from sparring.equilibrium.report import open_game
from sparring.equilibrium.sequences import Sequences
from sparring.equilibrium.tree import Limit
from sparring.evaluator.ladder.results import History, Pairing, name_of
from sparring.evaluator.ladder.rises import rises
from sparring.run.evaluations import Exploitability

Rng = np.random.Generator
CHECKPOINTS, PLANTED_CHECKPOINTS = 60, 10
BOUND_ERROR = 0.01  # the standard error of an exploiter's gain


class Truth(NamedTuple):
    """In units of a game's usual result."""

    exploitability: np.ndarray  # by checkpoint
    leads: np.ndarray  # of each but the first over the one before


def healthy(rng: Rng) -> Truth:
    """It may stall, then falls, then wobbles: by 15% either way at the top, and 50% at the bottom.

    A checkpoint leads its predecessor by anything up to what a best response would.
    """
    top, floor = rng.uniform(0.3, 1), np.exp(rng.uniform(np.log(0.003), np.log(0.1)))
    steps = np.arange(CHECKPOINTS) - rng.uniform(-5, 6)  # the first may come after the fall
    left = np.exp(-np.maximum(steps, 0) / np.exp(rng.uniform(np.log(0.5), np.log(15))))
    wobble = (0.5 - 0.35 * left) * rng.uniform(-1, 1, CHECKPOINTS)
    levels = (floor + (top - floor) * left) * (1 + wobble)
    return Truth(levels, rng.uniform(-0.2, 1, CHECKPOINTS - 1) * levels[:-1])


@functools.cache
def _sequences(name: str) -> Sequences:
    return Sequences(open_game(name, Limit())[1])


def best_responses(name: str, rng: Rng) -> Truth:
    """In a real game, from a strategy drawn at random."""
    game = _sequences(name)
    line = [game.normalised(rng.uniform(0.2, 1, game.tree.slots))]
    while len(line) < PLANTED_CHECKPOINTS:
        line.append(game.best_response(line[-1])[0])
    unit = np.sqrt(np.mean(game.tree.payoffs**2))
    leads = [game.duel(new, old) for old, new in itertools.pairwise(line)]
    return Truth(np.array([*map(game.exploitability, line)]) / unit, np.array(leads) / unit)


def measured(truth: Truth, rng: Rng, games: int, exact: bool) -> History:
    """An exploiter finds from half to all of what there is, and its games add noise."""
    figures, half = {}, 0 if exact else 2 * BOUND_ERROR
    for number, level in enumerate(truth.exploitability, start=1):
        found = level if exact else level * rng.uniform(0.5, 1) + rng.normal(0, BOUND_ERROR)
        middle, low, high = np.maximum([found, found - half, found + half], 0)
        figures[number] = Exploitability(middle, exact, low, high)
    wins = rng.binomial(games, (1 + truth.leads / np.hypot(1, truth.leads)) / 2).tolist()
    pairings = [
        Pairing.of_counts(name_of(number), name_of(number - 1), won, 0, games - won)
        for number, won in enumerate(wins, start=2)
    ]
    return History(pairings, list(figures), exploitability=figures)


def rate(plant: Callable[[Rng], Truth], runs: int, games: int, exact: bool) -> float:
    rng = np.random.default_rng(0)
    return float(
        np.mean([any(rises(measured(plant(rng), rng, games, exact))) for _ in range(runs)])
    )


def main(runs: int = 2000) -> None:
    plants = {"healthy": (healthy, runs)}
    for name in ("kuhn_poker", "leduc_poker"):
        plants[f"best responses in {name}"] = functools.partial(best_responses, name), runs // 10
    for (name, (plant, count)), exact in itertools.product(plants.items(), (True, False)):
        rates = (f"{rate(plant, count, n, exact):.2%} with {n} games a match" for n in (100, 4000))
        print(f"{name}, {'exact' if exact else 'lower bounds'}: {', '.join(rates)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
