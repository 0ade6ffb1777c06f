"""What a config learns in a given CPU time, for comparing one change against another.

    python benchmarks/strength.py OPPONENT OPENINGS --seconds 300 --set search.simulations=16

An actor and the learner take turns in this one process, paced as in a real run, so the budget is
their CPU time and other load on the machine hardly matters. Then the model plays a match.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

import sparring
from sparring.actors.base import Effort, new_actor
from sparring.cluster.pacing import Pacer
from sparring.config.growth import simulations_at
from sparring.config.loading import parse_assignments, resolve
from sparring.learner.base import new_learner
from sparring.run.checkpoints import MODEL_FILE

TURN_GAMES = 32


def train(config: sparring.Config, seconds: float) -> tuple[bytes, dict[str, float]]:
    learner, pacer = new_learner(config), Pacer(config, 0, 0, 0)
    actor = new_actor(config, learner.weights(0), np.random.SeedSequence(config.seed))
    games = steps = version = 0
    publish_at, playing, started = pacer.next_publish(0), 0.0, time.process_time()
    while (now := time.process_time()) - started < seconds:
        report, batch = actor.play(10, TURN_GAMES)
        playing += time.process_time() - now
        games += report.games
        learner.window.add(batch)
        pacer.played(report.positions)
        if pacer.steps_owed:
            pacer.trained(taken := learner.train(pacer.steps_owed).steps)
            steps += taken
        if steps >= publish_at:
            publish_at, version = pacer.next_publish(steps), version + 1
            actor.load(learner.weights(version))
            actor.set_effort(
                Effort(simulations_at(config, steps), config.actors.max_games_in_flight)
            )
    spent = {"games": games, "steps": steps, "playing": round(playing / seconds, 2)}
    return learner.checkpoint()[MODEL_FILE], spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent")
    parser.add_argument("openings", nargs="?")
    parser.add_argument("--preset", default="laptop")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--options", default="sims=400", help="how the model plays")
    parser.add_argument("--out", type=Path, help="keeps the model")
    options = parser.parse_args()

    torch.set_num_threads(1)
    config = resolve(sparring.load_config(options.preset, parse_assignments(options.set)))
    model, spent = train(config, options.seconds)
    with tempfile.TemporaryDirectory() as folder:
        (path := options.out or Path(folder, MODEL_FILE)).write_bytes(model)
        player = f"{path}:{options.options}"
        result = sparring.match(
            player, options.opponent, games=options.games, openings=options.openings
        )
    scores = {
        name: round(getattr(result, name), 3) for name in ("score", "score_low", "score_high")
    }
    json.dump({"set": options.set} | spent | scores, sys.stdout)
    print()


if __name__ == "__main__":
    main()
