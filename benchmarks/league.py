"""Makes the files of src/sparring/leagues. Changing them moves every run's league Elo.

python benchmarks/league.py freeze RUN@CHECKPOINT    # veteran.onnx
sparring export RUN@CHECKPOINT --out builtin.onnx
python benchmarks/league.py openings                 # openings.txt, judged by the veteran
python benchmarks/league.py rate                     # league.json, from games among its members
"""

import itertools
import json
import sys

import numpy as np

from sparring.evaluator.arena import play_pairs
from sparring.evaluator.ladder.ratings import ELO, fit
from sparring.evaluator.ladder.results import ANCHOR, Pairing
from sparring.evaluator.openings import balanced_openings, draw, random_openings
from sparring.games import DEFAULT_GAME, draw_seed, get_game, is_over
from sparring.inference.model import Model
from sparring.inference.quantise import quantise
from sparring.leagues import VETERAN, league_file, league_ratings
from sparring.players.network import playing
from sparring.players.spelling import open_player, read_model
from sparring.search import search
from sparring.transcripts import format_moves, positions_after

GAME = get_game(DEFAULT_GAME)
CANDIDATES, OPENINGS, JUDGE_SIMULATIONS = 16_000, 4_000, 200
PAIRS, NEIGHBOURS = 100, 5  # each member meets this many of those above it


def freeze(player: str) -> None:
    rng, states, seen = np.random.default_rng(0), GAME.start(64), []
    while len(states := states[~is_over(GAME, states)]):
        seen.append(states)
        states = GAME.play(states, GAME.club_moves(states, draw_seed(rng), 1, 0.3))
    model = quantise(read_model(player, GAME), np.concatenate(seen))
    league_file(GAME.name, f"{VETERAN}.onnx").write_bytes(model)


def openings() -> None:
    """Of many random lines, those that the veteran's search finds most level."""
    lines = random_openings(GAME, CANDIDATES, np.random.default_rng(0))
    judge, config = Model(read_model(VETERAN, GAME)), playing(JUDGE_SIMULATIONS)
    parts = np.array_split(positions_after(GAME, lines), CANDIDATES // 250)
    tilt = np.abs(np.concatenate([search(GAME, p, judge.evaluate, config).value for p in parts]))
    kept = np.argsort(tilt, kind="stable")[:OPENINGS]
    print(f"values within {tilt[kept].max():.3f}; the candidates' mean is {tilt.mean():.3f}")
    text = "".join(sorted(format_moves(GAME, lines[i]) + "\n" for i in kept))
    league_file(GAME.name, "openings.txt").write_text(text)


def rate() -> None:
    rng, lines, pairings = np.random.default_rng(0), balanced_openings(GAME), []
    names = list(league_ratings(GAME.name))
    for (i, a), (j, b) in itertools.combinations(enumerate(names), 2):
        if j - i <= NEIGHBOURS:
            players = open_player(a, GAME), open_player(b, GAME)
            pairings.append(
                Pairing.of_pairs(a, b, play_pairs(*players, draw(lines, PAIRS, rng), rng))
            )
    fitted = fit(pairings, {ANCHOR: 0})
    for name in names:
        print(name, fitted.rating(name))
    elo = sorted((round(ELO * fitted.ratings[i]), name) for name, i in fitted.index.items())
    stored = {"format": 1, "elo": {name: rating for rating, name in elo}}
    league_file(GAME.name, "league.json").write_text(json.dumps(stored, indent=2) + "\n")


if __name__ == "__main__":
    commands = {"freeze": freeze, "openings": openings, "rate": rate}
    commands[sys.argv[1]](*sys.argv[2:])
