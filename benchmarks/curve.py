"""Plots a run's strength against its CPU time, by matches against outside opponents.

python benchmarks/curve.py RUN OPENINGS OUT.png "NTest depth 4=nboard:ntest x:depth=4,cwd=DIR" ...
"""

import argparse

import numpy as np
from matplotlib.figure import Figure

import sparring
from sparring.run.folder import RunFolder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("run", "openings", "out"):
        parser.add_argument(name)
    parser.add_argument("opponents", nargs="+", metavar="LABEL=PLAYER")
    parser.add_argument("--minutes", type=float, nargs="+", default=[1, 2.5, 5, 10, 25, 60])
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--games", type=int, default=400)
    options = parser.parse_args()

    checkpoints = RunFolder.existing(options.run).checkpoints
    ages = {n: checkpoints.manifest(n).counters.seconds / 60 for n in checkpoints.numbers()}
    chosen = sorted({min(ages, key=lambda n: abs(ages[n] - wanted)) for wanted in options.minutes})
    spent = [options.cores * ages[number] for number in chosen]
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for label, _, opponent in (each.partition("=") for each in options.opponents):
        rows = []
        for number in chosen:
            player = f"{options.run}@{number}"
            result = sparring.match(
                player, opponent, games=options.games, openings=options.openings
            )
            rows.append((result.score, result.score_low, result.score_high))
            print(
                f"{label}, checkpoint {number}, {ages[number]:.1f} minutes:",
                np.round(rows[-1], 3),
                flush=True,
            )
        score, low, high = np.transpose(rows)
        axes.errorbar(spent, score, [score - low, high - score], marker="o", capsize=3, label=label)
    axes.set(xscale="log", xlabel="core-minutes of training", ylabel="score", ylim=(0, 1))
    axes.set_xticks(spent, [f"{minutes:.0f}" for minutes in spent])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left")
    figure.savefig(options.out, dpi=110)


if __name__ == "__main__":
    main()
