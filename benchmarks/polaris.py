"""Hold'em's tables, with no Ray and no evaluator, so that all the time is the solver's.

python benchmarks/polaris.py train PRESET GAME CPU_MINUTES[,...] OUT [KEY=VALUE...]
python benchmarks/polaris.py lossless
python benchmarks/polaris.py buckets OUT.png
"""

import sys
import time
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from sparring.config.loading import load_config, parse_assignments, resolve
from sparring.games import get_game
from sparring.games.holdem.response import NEVER
from sparring.learner.base import BaseLearner, new_learner
from sparring.models.inference.model import Model

FLOP = "flop-holdem"
ITERATIONS = (10, 20, 40, 80, 160, 320)
BUCKETS, BUCKET_ITERATIONS = (10, 100, 1000, 10_000), 150
METHODS = {
    "strength": "expected hand strength",
    "distribution": "strength against 16 kinds of hand",
}


def learner_of(preset: str, game: str, keys: dict[str, Any]) -> BaseLearner[Any]:
    return new_learner(resolve(load_config(preset, {"seed": 1} | keys, game=game)))


def train(preset: str, game: str, minutes: str, out: str, *keys: str) -> None:
    """Writes OUT-N.onnx after each of those minutes. Building the abstraction does not count."""
    learner, games = learner_of(preset, game, parse_assignments(keys)), 0
    started = time.process_time()
    for mark in minutes.split(","):
        while time.process_time() - started < 60 * float(mark):
            games += learner.train(sys.maxsize, 0.5).games
        size = Path(f"{out}-{mark}.onnx").write_bytes(learner.snapshot(0).model)
        print(f"{out}, {mark}: {games:,} deals or boards, {size / 1e6:.2f} MB", flush=True)


def exactly(learner: BaseLearner[Any]) -> tuple[float, float]:
    """Its exploitability, and the big blind's value, in mbb."""
    game, table = get_game(FLOP), Model(learner.snapshot(0).model).table
    mbb, limits = 1000 / game.big_blind, (600, lambda _: None)
    value = game.responder.payoffs(table, NEVER, *limits)[0]
    return mbb * game.responder.exact(table, *limits), mbb * value


def lossless() -> None:
    learner, seconds = learner_of("polaris", FLOP, {}), 0.0
    for stop in ITERATIONS:
        started = time.perf_counter()
        learner.train(stop - learner.steps)
        seconds += time.perf_counter() - started
        gap, value = exactly(learner)
        print(f"{stop} iterations, {seconds:.1f} s: exploitable by {gap:.2f}, value {value:.2f}")


def buckets(out: str) -> None:
    axes = (figure := Figure((6.4, 4), layout="constrained")).subplots()
    for method, label in METHODS.items():
        found = []
        for count in BUCKETS:
            keys = {"abstraction.method": method, "abstraction.flop": count}
            (learner := learner_of("polaris", FLOP, keys)).train(BUCKET_ITERATIONS)
            rows = len(Model(learner.snapshot(0).model).tensors["flop.centres"])
            found.append((rows, exactly(learner)[0]))
            print(f"{method}, {rows:,} buckets: exploitable by {found[-1][1]:.1f}", flush=True)
        axes.loglog(*zip(*found, strict=True), "o-", label=f"{method}: {label}")
    (learner := learner_of("polaris", FLOP, {})).train(BUCKET_ITERATIONS)
    axes.loglog(1_286_792, exactly(learner)[0], "k*", label="lossless")
    axes.set(xlabel="buckets on the flop", ylabel="exploitability, mbb a game")
    axes.set_title(f"flop-holdem after {BUCKET_ITERATIONS} iterations")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(out, dpi=100)


if __name__ == "__main__":
    {"train": train, "lossless": lossless, "buckets": buckets}[sys.argv[1]](*sys.argv[2:])
