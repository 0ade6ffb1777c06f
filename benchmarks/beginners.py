"""How often a player loses to each of the league's hand-written bots below alpha-beta.

python benchmarks/beginners.py PLAYER [--game othello] [--games 1000] [--not-lost] [--bot NAME]...
"""

import itertools
from collections.abc import Sequence
from typing import Annotated

import numpy as np
import typer

from sparring.evaluator.arena import play_pairs
from sparring.evaluator.openings import balanced_openings, draw, fold_images
from sparring.games import Game, States, get_game
from sparring.inference.model import Model
from sparring.leagues import BUILTIN, league_ratings
from sparring.players.network import playing
from sparring.players.player import Actions, Player
from sparring.players.spelling import is_model, open_player, read_model
from sparring.run.arena import Games
from sparring.search import search
from sparring.transcripts import Moves, positions_after

PAIRS_AT_ONCE = 125
JUDGE_SIMULATIONS = 400


def hand_written(game: Game) -> list[str]:
    below = itertools.takewhile(lambda name: "alphabeta" not in name, league_ratings(game.name))
    return [name for name in below if not is_model(name)]


class OnFavouredSide(Player):
    """Plays only the side that the shipped network's search expects to win, and throws the other
    games away. In Hex one side of every opening is lost. From the start it is the second player.
    """

    def __init__(self, inner: Player, openings: list[Moves]) -> None:
        super().__init__(game := inner.game)
        states, judge = positions_after(game, openings), Model(read_model(BUILTIN, game))
        values = search(game, states, judge.evaluate, playing(JUDGE_SIMULATIONS)).value
        self._inner, self._plies = inner, len(openings[0])
        self.sides = game.mover(states) ^ ((values < 0) & (self._plies > 0))
        self._side_after = dict(zip(openings, self.sides.tolist(), strict=True))

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        sides = [self._side_after[tuple(line[: self._plies])] for line in histories]
        actions = self.game.legal(states).argmax(axis=1)
        if own := np.flatnonzero(self.game.mover(states) == sides).tolist():
            actions[own] = self._inner.choose(states[own], [histories[i] for i in own], seed)
        return actions


def main(
    player: str,
    game: str = "othello",
    games: int = 1000,
    not_lost: Annotated[bool, typer.Option(help="Count only the favoured side's games.")] = False,
    bot: list[str] | None = None,
    seed: int = 0,
) -> None:
    rules, rng = get_game(game), np.random.default_rng(seed)
    pairs = games if not_lost else games // 2
    starts = {"usual start": [()] * pairs, "openings": draw(balanced_openings(rules), pairs, rng)}
    for start, lines in starts.items():
        tested, kept = open_player(player, rules), np.ones(2 * pairs, bool)
        if not_lost:
            tested = OnFavouredSide(tested, lines)
            kept = np.eye(2, dtype=bool)[tested.sides].ravel()
        for name in bot or hand_written(rules):
            opponent, played = open_player(name, rules), Games((), ())
            for first in range(0, pairs, PAIRS_AT_ONCE):
                played += play_pairs(tested, opponent, lines[first : first + PAIRS_AT_ONCE], rng)
            played = fold_images(rules, played, {})
            lost, distinct = kept & (np.array(played.margins) < 0), kept & played.firsts()
            print(
                f"{name}, {start}: lost {lost.sum()} of {kept.sum()} games, "
                f"or {(lost & distinct).sum()} of {distinct.sum()} distinct ones",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
