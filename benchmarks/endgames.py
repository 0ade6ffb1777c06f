"""Times the engine's solver, which has the network's help, in turns with `sparring solve`'s.

python benchmarks/endgames.py fforum-40-59.obf --count 10 --threads 1
"""

import argparse
import time
from pathlib import Path

from sparring.games import get_game
from sparring.play.players.network import NetworkPlayer
from sparring.play.players.spec import open_player

OTHELLO = get_game("othello")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, help="in OBF")
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()

    player = open_player(f"builtin:seconds=3600,threads={options.threads}", OTHELLO)
    assert isinstance(player, NetworkPlayer)
    totals = [0.0, 0.0]
    for line in options.problems.read_text().splitlines()[: options.count]:
        state, started = OTHELLO.to_solve(line.partition(";")[0]), time.perf_counter()
        margin, between = player.think(state).margin, time.perf_counter()
        expected = OTHELLO.solve(state)[0, 1]
        seconds = between - started, time.perf_counter() - between
        totals = [total + each for total, each in zip(totals, seconds, strict=True)]
        found = f"{OTHELLO.solver.empties(state)[0]} empty, margins {margin} and {expected}"
        print(f"{found}: {seconds[0]:.2f} s and {seconds[1]:.2f} s", flush=True)
    print(f"the engine took {totals[0]:.1f} s, and `sparring solve` {totals[1]:.1f} s")


if __name__ == "__main__":
    main()
