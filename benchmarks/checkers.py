"""Checkers' legal moves against OpenSpiel's, a step or a hop at a time, in random games.

python benchmarks/checkers.py [--games 10000]
"""

import numpy as np
import pyspiel
import typer

from sparring.games import get_game
from sparring.games.checkers import place_of


def in_coordinates(name: str) -> str:
    """OpenSpiel's first player starts at the bottom."""
    places = (place_of(int(square)) for square in name.replace("x", "-").split("-"))
    return "".join(f"{'hgfedcba'[column]}{row + 1}" for row, column in places)


def main(games: int = 10_000) -> None:
    """Each game is followed until either program ends it, since their rules for draws differ."""
    ours, theirs, rng = (
        get_game("checkers"),
        pyspiel.load_game("checkers"),
        np.random.default_rng(0),
    )
    compared = differing = 0
    for _ in range(games):
        state, other = ours.start(1), theirs.new_initial_state()
        while not (ours.over(state)[0] or other.is_terminal()):
            own = {in_coordinates(name): action for name, action in ours.move_names(state).items()}
            given = {other.action_to_string(action): action for action in other.legal_actions()}
            compared += 1
            if own.keys() != given.keys() or ours.mover(state)[0] != other.current_player():
                differing += 1
                break
            chosen = sorted(own)[rng.integers(len(own))]
            state = ours.play(state, [own[chosen]])
            other.apply_action(given[chosen])
    print(f"{differing} of {compared:,} positions differ, in {games:,} games")


if __name__ == "__main__":
    typer.run(main)
