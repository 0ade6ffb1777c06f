"""Times CFR+ on Leduc poker in turns with OpenSpiel's C++ solver, and plots the methods on Kuhn.

python benchmarks/equilibria.py OUT.png
"""

import sys
import time

import numpy as np
import pyspiel
from matplotlib.figure import Figure

import sparring
from sparring.equilibrium.methods import METHODS
from sparring.equilibrium.report import open_game
from sparring.equilibrium.sequences import Sequences
from sparring.equilibrium.tree import Limit

TURNS, THEIR_ITERATIONS, OUR_ITERATIONS = 5, 40, 2000
SEEDS = 3


def race() -> None:
    stops = [OUR_ITERATIONS * (turn + 1) for turn in range(TURNS)]
    ours = METHODS["cfr+"].run(Sequences(open_game("leduc_poker", Limit())[1]), stops, 0)
    theirs, spent = pyspiel.CFRPlusSolver(pyspiel.load_game("leduc_poker")), np.zeros(2)
    for _ in stops:
        started = time.process_time()
        next(ours)
        between = time.process_time()
        for _ in range(THEIR_ITERATIONS):
            theirs.evaluate_and_update_policy()
        spent += between - started, time.process_time() - between
    rates = TURNS * np.array([OUR_ITERATIONS, THEIR_ITERATIONS]) / spent
    print(f"{rates[0]:.0f} and {rates[1]:.0f} iterations a second: {rates[0] / rates[1]:.0f} times")


def plot(out: str) -> None:
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for name in (name for name, method in METHODS.items() if method.hidden):
        seeds = range(SEEDS if "uct" in name or name == "mccfr" else 1)
        runs = [sparring.find_equilibrium("kuhn_poker", method=name, seed=s) for s in seeds]
        print(name, runs[0].iterations, [f"{run.exploitability:.2g}" for run in runs])
        axes.loglog(
            *zip(*(vars(point).values() for point in runs[0].curve), strict=True), label=name
        )
    axes.set(xlabel="iterations", ylabel="exploitability", title="Kuhn poker")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(out, dpi=110)


if __name__ == "__main__":
    race()
    plot(sys.argv[1])
