"""What each chess piece is worth to a classic model, in pawns.

python benchmarks/pieces.py veteran runs/meep
"""

import numpy as np
import typer

from sparring.games import draw_seed, get_game
from sparring.models.inference.model import Model
from sparring.play.players.spec import read_model

NAMES = ("pawn", "knight", "bishop", "rook", "queen")
GAMES, PLIES = 20, range(20, 100, 8)


def piece_values(model: Model) -> dict[str, float]:
    """Many features count for each piece, so this takes pieces off the boards of `developer`'s
    games, one at a time, and averages what that costs the model's score.
    """
    game, rng = get_game("chess"), np.random.default_rng(0)
    costs: dict[str, list[float]] = {name: [] for name in NAMES}

    def score(layout: list[int]) -> float:
        features = model.linear.features(game.arranged(layout))
        return float(features[0] @ model.linear.weights) * (1 - 2 * layout[64])

    states = game.start(GAMES)
    for ply in range(PLIES.stop):
        states = states[~game.over(states)]
        for layout in map(game.layout, states[:, None] if ply in PLIES else ()):
            whole = score(layout)
            for square, piece in enumerate(layout[:64]):
                if 0 < abs(piece) <= len(NAMES):
                    without = score([*layout[:square], 0, *layout[square + 1 :]])
                    costs[NAMES[abs(piece) - 1]].append(np.sign(piece) * (whole - without))
        states = game.play(
            states, game.bot_moves(states, draw_seed(rng), "style", style="developer")
        )
    return {name: float(np.mean(each)) for name, each in costs.items()}


def main(players: list[str]) -> None:
    for player in players:
        values = piece_values(Model(read_model(player, get_game("chess"))))
        print(player, *(f"{name} {each / values['pawn']:.1f}" for name, each in values.items()))


if __name__ == "__main__":
    typer.run(main)
