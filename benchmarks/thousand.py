"""Pacing among a thousand actors, which simulated.py provides.

    python benchmarks/thousand.py [--minutes N] [CASE...]

The coordinator, its roles and the presets are real. The speeds below are assumptions, and the
coordinator's own work takes no time: intake.py measures that.
"""

import argparse
import itertools
from dataclasses import dataclass

from simulated import Cluster, Second, Speeds

from sparring.config.loading import load_config

SPAN = 20  # Progress events, about a second apart, over which staleness is averaged
ROUND_SECONDS = 60.0  # for the autoscaler to bring the machines that were asked for
LAPTOP = Speeds(300_000, 0.012, 0.3)
GPU = Speeds(150_000, 0.002, 0.5)
# A core plays 300 positions a second at 32 simulations, and a T4 trains 50,000 samples a second.
RESNET = Speeds(10_000, 0.02, 2.0)
CASES = {  # preset, speeds, CPUs at the start
    "laptop": ("laptop", LAPTOP, 1000),
    "faster": ("laptop", Speeds(1_000_000, 0.012, 0.3), 1000),
    "gpu": ("gpu", GPU, 1000),
    "gpu-resnet": ("gpu-resnet", RESNET, 1000),
    "growing": ("laptop", LAPTOP, 8),
}


@dataclass(frozen=True)
class Figures:
    reuse: float
    staleness: float  # in steps, over the worst SPAN
    most_owed: int
    idle: float
    steps_per_second: float
    calls_per_second: float


def figures(cluster: Cluster, history: list[Second]) -> Figures:
    totals = history[-1].totals - history[0].totals
    seconds = history[-1].progress.seconds - history[0].progress.seconds
    spans = [b.totals - a.totals for a, b in zip(history, history[SPAN:], strict=False)]
    return Figures(
        reuse=totals["steps"] * cluster.config.learner.batch_size / max(1, totals["positions"]),
        staleness=max((each["age"] / max(1, each["positions"]) for each in spans), default=0),
        most_owed=max(each.progress.learner_lag_steps for each in history),
        idle=1 - totals["playing_seconds"] / totals["actor_seconds"],
        steps_per_second=totals["steps"] / seconds,
        calls_per_second=totals["calls"] / seconds,
    )


def stored_once(cluster: Cluster) -> bool:
    return cluster.stored == dict.fromkeys(range(cluster.totals["games"]), 1)


def depths(cluster: Cluster) -> list[tuple[int, int | None]]:
    """The second at which the simulations changed, and to what."""
    runs = itertools.groupby((each.progress for each in cluster.history), lambda p: p.simulations)
    return [(round(next(run).seconds), simulations) for simulations, run in runs]


def autoscale(cluster: Cluster, most: int) -> list[int]:
    """Each round brings all that was asked for in time. Returns the sizes, as they come."""

    def bring() -> None:
        if (cpus := min(most, cluster.cpus + len(cluster.pending))) > cluster.cpus:
            sizes.append(cpus)
            cluster.resize(cpus)
        cluster.at(cluster.now + ROUND_SECONDS, bring)

    sizes = [cluster.cpus]
    cluster.at(ROUND_SECONDS, bring)
    return sizes


def report(case: str, minutes: float) -> None:
    preset, speeds, cpus = CASES[case]
    cluster = Cluster(load_config(preset, {"evaluator.workers": 0}), speeds, cpus)
    sizes = autoscale(cluster, 1000)
    cluster.run(minutes, can_grow=True)
    history = cluster.history[:-1]  # the last follows the final save
    print(f"{case}: {cluster.totals['games']:,} games, each stored once: {stored_once(cluster)}")
    print(f"  CPUs {sizes}\n  simulations, by the second {depths(cluster)}")
    for name, part in [("whole run", history), ("second half", history[len(history) // 2 :])]:
        each = figures(cluster, part)
        print(
            f"  {name}: reuse {each.reuse:.2f}, staleness up to {each.staleness:,.0f} steps, "
            f"up to {each.most_owed:,} owed, {each.idle:.1%} idle, "
            f"{each.steps_per_second:.0f} steps and {each.calls_per_second:.0f} calls a second",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--minutes", type=float, default=15)
    arguments = parser.parse_args()
    for name in arguments.cases:
        report(name, arguments.minutes)
