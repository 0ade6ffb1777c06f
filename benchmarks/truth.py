"""How often a player's move is as good as any, by the solver.

    python benchmarks/truth.py PLAYER FILE...     # positions as for `sparring solve`
    python benchmarks/truth.py PLAYER --empties 24

With no file, the positions come from the club bot's games: 100 at each count of empty cells from 6
up. Only positions that are won or drawn count towards keeping the outcome.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from sparring.commands.solve import read_positions
from sparring.games import Game, States, chosen_game
from sparring.play.players.player import Player
from sparring.play.players.spec import open_player

GAMES, FEWEST_EMPTIES = 100, 6


def club_positions(game: Game, most_empties: int) -> States:
    states, seen = game.start(GAMES), []
    while len(states := states[~game.over(states)]):
        seen.append(states)
        states = game.play(states, game.bot_moves(states, len(seen), "club", 2, blunders=0.2))
    states = np.unique(np.concatenate(seen), axis=0)
    empties, choices = game.solver.empties(states), game.legal(states).sum(axis=1)
    return states[(empties >= FEWEST_EMPTIES) & (empties <= most_empties) & (choices > 1)]


def judge(player: Player, states: States) -> dict[str, float]:
    game = player.game
    after = game.play(states, player.choose(states, [()] * len(states), 0))
    # Each position next to its subtree, which the solver then mostly knows.
    scores = game.solve(np.stack([states, after], axis=1).reshape(-1, game.words))[:, 1]
    best = scores[::2]
    got = scores[1::2] * np.where(game.mover(after) == game.mover(states), 1, -1)
    return {
        "positions": len(states),
        "optimal": int((got == best).sum()),
        "won_or_drawn": int((best >= 0).sum()),
        "outcome_kept": int(((best >= 0) & (np.sign(got) == np.sign(best))).sum()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player")
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--empties", type=int, default=20)
    parser.add_argument("--game")
    options = parser.parse_args()
    player = open_player(options.player, chosen_game(options.game))
    sets = {path.name: read_positions(player.game, path) for path in options.files}
    for name, states in (sets or {"club": club_positions(player.game, options.empties)}).items():
        print(json.dumps({"set": name} | judge(player, states)), flush=True)


if __name__ == "__main__":
    main()
