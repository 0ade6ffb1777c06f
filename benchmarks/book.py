"""What a book is worth: the engine with it against the engine without, from the usual start.

python benchmarks/book.py [--book FILE] [--games 500] [--clock 1+0.01]
"""

import numpy as np
import typer

from sparring.evaluator.arena import Arena, as_games, seat_pairs
from sparring.evaluator.openings import Opening, canonical, fold_images
from sparring.evaluator.scores import elo, evidence, score_interval
from sparring.games import get_game
from sparring.games.transcripts import positions_after
from sparring.play.clocks import Clock
from sparring.play.players.spec import open_player

OPENING_PLIES = 12


def main(
    book: str = "builtin", game: str = "othello", games: int = 500, clock: str = "1+0.01"
) -> None:
    rules, rng = get_game(game), np.random.default_rng(0)
    players = [open_player(spec, rules) for spec in (f"builtin:book={book}", "builtin")]
    arena = Arena(players, Clock.parse(clock))
    played = [
        one
        for _, one in arena.play(seat_pairs(rules, (0, 1), [Opening(())] * (games // 2), rng), rng)
    ]
    folded = fold_images(rules, as_games(rules, played), {})
    score, flips = evidence(folded)
    low, high = (elo(each, games) for each in score_interval(score, flips))
    openings = set(
        canonical(rules, positions_after(rules, [p.moves[:OPENING_PLIES] for p in played]))
    )
    print(f"{folded.firsts().sum()} distinct games of {games}, from {len(openings)} openings")
    print(f"score {score:.3f}, Elo {elo(score, games):+.0f} ({low:+.0f} to {high:+.0f})")
    print(f"{sum(one.ending == 'time' for one in played)} lost on time")


if __name__ == "__main__":
    typer.run(main)
