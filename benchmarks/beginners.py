"""How often a player loses to each of the league's hand-written bots below alpha-beta.

python benchmarks/beginners.py PLAYER [--game othello] [--games 1000] [--not-lost] [--bot NAME]...
"""

import itertools
from typing import Annotated

import numpy as np
import typer

from sparring.evaluator.arena import play_pairs
from sparring.evaluator.openings import balanced_openings, draw
from sparring.games import Game, get_game
from sparring.inference.model import Model
from sparring.leagues import BUILTIN, league_ratings
from sparring.players.network import playing
from sparring.players.spelling import is_model, open_player, read_model
from sparring.run.arena import Games
from sparring.search import search
from sparring.transcripts import Moves, positions_after

PAIRS_AT_ONCE = 125
JUDGE_SIMULATIONS = 400


def hand_written(game: Game) -> list[str]:
    below = itertools.takewhile(lambda name: "alphabeta" not in name, league_ratings(game.name))
    return [name for name in below if not is_model(name)]


def favoured_sides(game: Game, lines: list[Moves]) -> np.ndarray:
    """Whom the shipped network's search expects to win. In Hex the other side is always lost."""
    states, judge = positions_after(game, lines), Model(read_model(BUILTIN, game))
    values = search(game, states, judge.evaluate, playing(JUDGE_SIMULATIONS)).value
    return game.mover(states) ^ (values < 0)


def main(
    player: str,
    game: str = "othello",
    games: int = 1000,
    not_lost: Annotated[bool, typer.Option(help="Count only the favoured side's games.")] = False,
    bot: list[str] | None = None,
    seed: int = 0,
) -> None:
    rules, rng = get_game(game), np.random.default_rng(seed)
    tested, pairs = open_player(player, rules), games if not_lost else games // 2
    starts = {"usual start": [()] * pairs, "openings": draw(balanced_openings(rules), pairs, rng)}
    counted = {start: np.ones((pairs, 2), bool) for start in starts}
    if not_lost:
        counted["usual start"] = np.tile([True, False], (pairs, 1))
        counted["openings"] = np.eye(2, dtype=bool)[favoured_sides(rules, starts["openings"])]
    for name, (start, lines) in itertools.product(bot or hand_written(rules), starts.items()):
        opponent, played = open_player(name, rules), Games((), ())
        for first in range(0, pairs, PAIRS_AT_ONCE):
            played += play_pairs(tested, opponent, lines[first : first + PAIRS_AT_ONCE], rng)
        kept = counted[start].ravel()
        lost, distinct = kept & (np.array(played.margins) < 0), kept & played.firsts()
        print(
            f"{name}, {start}: lost {lost.sum()} of {kept.sum()} games, "
            f"or {(lost & distinct).sum()} of {distinct.sum()} distinct ones",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
