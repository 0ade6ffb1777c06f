"""Compares an actor's rate with the bare int8 network's, on one core in one run.

    python benchmarks/selfplay.py [RUN or PRESET]

A run gives its config and newest checkpoint, and a preset untrained weights.
The two are timed in turns, so that a change in the machine's load reaches both. The bare network
gets ready-made inputs, in batches of the actor's size.
"""

import sys
import time

import numpy as np

from sparring.actors.actor import Actor
from sparring.config.loading import PRESETS, load_config, resolve
from sparring.games import get_game, random_positions
from sparring.inference.model import Model
from sparring.learner.learner import Learner
from sparring.run.folder import RunFolder

TURNS = 20
TURN_SECONDS = 0.5
BARE_BATCHES = 16


def main(source: str = "laptop") -> None:
    run = None if source in PRESETS else RunFolder.existing(source)
    config = run.config() if run else resolve(load_config(source))
    learner = Learner(config)
    if run:
        learner.restore(next(run.checkpoints.intact(print))[1])
    weights = learner.weights(0)
    actor = Actor(config, weights, np.random.SeedSequence(0))
    warm, _ = actor.play(4 * TURN_SECONDS, sys.maxsize)
    assert weights.int8_model is not None and warm.fallback is None, "the actor is not in int8"

    bare, rng = Model(weights.int8_model), np.random.default_rng(0)
    feeds = [
        bare.feed(random_positions(get_game(config.game), warm.games_in_flight, rng))
        for _ in range(BARE_BATCHES)
    ]
    games = played = evaluated = 0
    playing = evaluating = 0.0
    for _ in range(TURNS):
        started = time.perf_counter()
        report, _ = actor.play(TURN_SECONDS, sys.maxsize)
        playing += time.perf_counter() - started
        games, played = games + report.games, played + report.evaluations

        started = time.perf_counter()
        while time.perf_counter() - started < TURN_SECONDS:
            bare.session.run(None, feeds[evaluated // warm.games_in_flight % BARE_BATCHES])
            evaluated += warm.games_in_flight
        evaluating += time.perf_counter() - started

    print(f"batch size     {warm.games_in_flight}")
    print(f"bare network   {evaluated / evaluating:,.0f} evaluations/s")
    print(f"self-play      {played / playing:,.0f} evaluations/s, {games / playing:.1f} games/s")
    print(f"ratio          {played / playing / (evaluated / evaluating):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
