"""Makes the league's files in a game's folder. Changing them moves the league Elo of later runs.

python benchmarks/league.py GAME ship RUN@CHECKPOINT    # builtin.onnx, in 16 bits
python benchmarks/league.py GAME freeze RUN@CHECKPOINT  # veteran.onnx, if there is to be one
python benchmarks/league.py GAME openings               # openings.txt, judged by the older network
python benchmarks/league.py GAME rate [PLAYER...]       # league.json, from its members' games
python benchmarks/league.py GAME rerate [NETWORK...]    # the networks alone, after a new builtin
python benchmarks/league.py GAME humans                 # the levels of human.onnx alone
"""

import itertools
import json
import sys
from dataclasses import dataclass

import numpy as np

from sparring.evaluator.arena import play_pairs
from sparring.evaluator.ladder.ratings import ELO, fit
from sparring.evaluator.ladder.results import ANCHOR, Pairing
from sparring.evaluator.openings import RANDOM_PLIES, balanced_openings, canonical, draw
from sparring.games import Game, draw_seed, get_game
from sparring.games.leagues import (
    BUILTIN,
    HUMAN,
    VETERAN,
    frozen_networks,
    human_level,
    league_file,
    league_ratings,
)
from sparring.games.transcripts import format_moves, positions_after
from sparring.models.inference.model import Model
from sparring.models.inference.quantise import halve, quantise
from sparring.play.players.network import playing
from sparring.play.players.spec import is_model, open_player, read_model
from sparring.play.search import Searcher


@dataclass(frozen=True)
class Sizes:
    plies: int = RANDOM_PLIES  # of an opening
    candidates: int = 16_000
    openings: int = 4_000
    simulations: int = 200  # that judge a candidate
    pairs: int = 100  # of games between two members
    neighbours: int = 5  # each member meets this many of those above it


# Eight random moves spoil a game of these, and their players are slower.
SIZES = {"go": Sizes(3, 6_000, 600, 24, 30, 4), "chess": Sizes(4, 6_000, 1_000, 16, 50, 4)}
DEALT = Sizes(pairs=10_000)  # where something is hidden, a deal is mostly luck


def sizes(game: Game) -> Sizes:
    return SIZES.get(game.name, DEALT if game.hides else Sizes())


def ship(game: Game, player: str) -> None:
    league_file(game.id, f"{BUILTIN}.onnx").write_bytes(halve(read_model(player, game)))


def freeze(game: Game, player: str) -> None:
    rng, states, seen = np.random.default_rng(0), game.start(64), []
    while len(states := states[~game.over(states)]):
        seen.append(states)
        states = game.play(states, game.bot_moves(states, draw_seed(rng), "club", 1, blunders=0.3))
    model = quantise(read_model(player, game), np.concatenate(seen))
    league_file(game.id, f"{VETERAN}.onnx").write_bytes(model)


def random_openings(game: Game, count: int, rng: np.random.Generator) -> list[tuple[int, ...]]:
    """Random lines to different positions, symmetries counted as the same."""
    found: dict[bytes, tuple[int, ...]] = {}
    plies = sizes(game).plies
    for _ in range(20):
        states, lines = game.start(2 * count), np.zeros((2 * count, plies), np.int64)
        for ply in range(plies):
            lines[:, ply] = game.bot_moves(states, draw_seed(rng), "style", style="random")
            states = game.play(states, lines[:, ply])
            going = ~game.over(states)
            states, lines = states[going], lines[going]
        for key, line in zip(canonical(game, states), lines.tolist(), strict=True):
            found.setdefault(key, tuple(line))
        if len(found) >= count:
            return list(found.values())[:count]
    sys.exit(f"{game.name} has only {len(found):,} positions after {plies} moves")


def openings(game: Game) -> None:
    """Of many random lines, those that the frozen network's search finds most level."""
    lines = random_openings(game, sizes(game).candidates, np.random.default_rng(0))
    judge, config = (
        Model(read_model(frozen_networks(game.id)[0], game)),
        playing(sizes(game).simulations),
    )
    parts = np.array_split(positions_after(game, lines), len(lines) // 250)
    tilt = np.abs(
        np.concatenate(
            [Searcher(game, judge.kernel or judge.evaluate, config).search(p).value for p in parts]
        )
    )
    kept = np.argsort(tilt, kind="stable")[: sizes(game).openings]
    print(f"values within {tilt[kept].max():.3f}; the candidates' mean is {tilt.mean():.3f}")
    text = "".join(sorted(format_moves(game, lines[i]) + "\n" for i in kept))
    league_file(game.id, "openings.txt").write_text(text)


def rate(game: Game, *members: str) -> None:
    """`members`, roughly weakest first, replace the present ones."""
    _rate(game, list(members or league_ratings(game.id)), {ANCHOR: 0})


def rerate(game: Game, *joining: str) -> None:
    """The bots keep their ratings, so that league Elo still compares with that of older runs."""
    ratings = league_ratings(game.id)
    kept = {name: elo for name, elo in ratings.items() if human_level(name) or not is_model(name)}
    _rate(game, list(dict.fromkeys([*ratings, *joining])), kept)


def humans(game: Game) -> None:
    """Each level meets every other member, and all of those keep their ratings."""
    kept = {name: elo for name, elo in league_ratings(game.id).items() if not human_level(name)}
    levels = Model(read_model(HUMAN, game)).levels
    assert levels
    names = [*kept, *(f"{HUMAN}:level={number}" for number in levels.numbers)]
    _rate(game, names, kept, neighbours=len(names))


def _rate(game: Game, names: list[str], anchors: dict[str, float], neighbours: int = 0) -> None:
    rng, lines, pairings = np.random.default_rng(0), balanced_openings(game), []
    for (i, a), (j, b) in itertools.combinations(enumerate(names), 2):
        if j - i <= (neighbours or sizes(game).neighbours) and not {a, b} <= anchors.keys():
            players = open_player(a, game), open_player(b, game)
            pairings.append(
                Pairing.of_pairs(
                    a, b, play_pairs(*players, draw(lines, sizes(game).pairs, rng), rng)
                )
            )
    fitted = fit(pairings, anchors)
    for name in names:
        print(name, fitted.rating(name))
    rated = anchors | {name: ELO * fitted.ratings[i] for name, i in fitted.index.items()}
    elo = sorted((round(rating), name) for name, rating in rated.items())
    stored = {"format": 1, "elo": {name: rating for rating, name in elo}}
    (path := league_file(game.id, "league.json")).parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(stored, indent=2) + "\n")


if __name__ == "__main__":
    commands = {each.__name__: each for each in (ship, freeze, openings, rate, rerate, humans)}
    if len(sys.argv) < 3 or sys.argv[2] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[2]](get_game(sys.argv[1]), *sys.argv[3:])
