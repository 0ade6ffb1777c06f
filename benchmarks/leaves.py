"""Self-play's leaves a second on one core, with observations but no network, in each built-in duel.

The games take turns, so that each share of Othello's rate is from the same minutes.
"""

import time
from collections import Counter
from collections.abc import Iterator

import numpy as np

from sparring.config.schema import SearchConfig
from sparring.games import BUILT_IN, DEFAULT_GAME, get_game

GAMES_AT_ONCE, SIMULATIONS, OPENING_MOVES = 128, 64, 8
ROUNDS, SECONDS = 20, 0.25  # of CPU time, for each game in a round


def batches(name: str) -> Iterator[int]:
    """Random answers stand in for the network's."""
    game, rng = get_game(name), np.random.default_rng(0)
    games = game.self_play(SearchConfig(simulations=SIMULATIONS), game.starts(OPENING_MOVES), 1)
    games.set_games_in_flight(GAMES_AT_ONCE)
    logits = rng.normal(size=(GAMES_AT_ONCE, game.actions)).astype(np.float32)
    values = rng.uniform(-0.5, 0.5, GAMES_AT_ONCE).astype(np.float32)
    while True:
        observed = game.observe(games.leaves())
        games.advance(logits, values)
        if games.finished() >= GAMES_AT_ONCE // 8:
            games.take(GAMES_AT_ONCE)
        yield len(observed)


if __name__ == "__main__":
    duels = [name for name in BUILT_IN if get_game(name).is_duel]
    playing, leaves = {name: batches(name) for name in duels}, Counter[str]()
    for name in ROUNDS * duels:
        end = time.thread_time() + SECONDS
        while time.thread_time() < end:
            leaves[name] += next(playing[name])
    for name, count in leaves.most_common():
        print(f"{name:12}{count / ROUNDS / SECONDS:12,.0f}{count / leaves[DEFAULT_GAME]:7.2f}")
