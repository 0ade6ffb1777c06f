"""The figures of `human`: whose moves it predicts, how its levels play, and whom they beat.

python benchmarks/humans.py predictions RECORDS...   # from years that it was not fitted to
python benchmarks/humans.py mistakes RECORDS...
python benchmarks/humans.py steps
python benchmarks/humans.py against builtin:sims=400,solve=12
"""

import itertools
from pathlib import Path

import numpy as np
import typer
from numpy.typing import NDArray

from sparring.evaluator.arena import play_pairs
from sparring.evaluator.openings import fold_images
from sparring.evaluator.scores import evidence, score_interval
from sparring.games import States, get_game, mover_sign
from sparring.games.leagues import BUILTIN, HUMAN
from sparring.games.people import PHASES
from sparring.learner.prediction import Predictions
from sparring.models.inference.model import Model
from sparring.play.players.spec import open_player, read_model
from sparring.replay.batch import GameBatch, concatenate
from sparring.replay.people import PlayedGames
from sparring.replay.people_reader import PeopleReader
from sparring.run.evaluations import Games

GAME = get_game("othello")
PAIRS_AT_ONCE = 125
SOLVED = range(8, 15)  # empty squares, at which every move is judged exactly
app = typer.Typer()


def levels(model: str) -> list[str]:
    found = Model(read_model(model, GAME)).levels
    assert found, f"{model} is not a model of people"
    return [f"{model}:level={number}" for number in found.numbers]


def games_in(records: list[Path]) -> PlayedGames:
    return PeopleReader(GAME, None, lambda _: None).read(records)


def choices_in(games: PlayedGames) -> GameBatch:
    return concatenate([part.batch for part in games.choices(GAME)])


def moves_of(spec: str, states: States) -> NDArray[np.int64]:
    player = open_player(spec, GAME)
    parts = enumerate(np.array_split(states, 1 + len(states) // 1000))
    return np.concatenate([player.choose(part, [()] * len(part), seed) for seed, part in parts])


@app.command()
def predictions(records: list[Path], model: str = HUMAN, player: list[str] | None = None) -> None:
    """How often each one's likeliest move was played, where there was a choice."""
    exam = choices_in(games := games_in(records))
    own = Predictions.of([Model(read_model(model, GAME)).at_level()], games)
    found = {model: own.matched[0]}
    for spec in player or (f"{BUILTIN}:sims=1", f"{BUILTIN}:sims=64", "club:blunders=0", "random"):
        found[spec] = moves_of(spec, exam.state) == exam.action
    print(f"{len(exam.state):,} positions; all, then {', '.join(PHASES)}")
    for spec, matched in found.items():
        by_phase = [matched[own.phase == phase].mean() for phase in range(len(PHASES))]
        print(spec, *(f"{share:.1%}" for share in (matched.mean(), *by_phase)))


@app.command()
def mistakes(records: list[Path], model: str = HUMAN) -> None:
    """What people gave away in their endings, and what each level does in the same positions."""
    exam = choices_in(games_in(records))
    late = np.isin(GAME.solver.empties(exam.state), SOLVED)
    states = exam.state[late]

    def lead(after: States) -> NDArray[np.int64]:
        return np.asarray(
            GAME.solve(after)[:, 1] * mover_sign(GAME, after) * mover_sign(GAME, states)
        )

    best = lead(states)
    print(f"{len(states):,} positions")
    moves = {"people": exam.action[late]} | {spec: moves_of(spec, states) for spec in levels(model)}
    for name, played in moves.items():
        kept = lead(GAME.play(states, played))
        spoilt = (np.sign(kept) < np.sign(best))[best >= 0].mean()
        print(
            f"{name}: {(best - kept).mean():.2f} discs a move, and spoils {spoilt:.1%} of results"
        )


@app.command()
def steps(model: str = HUMAN, games: int = 1000) -> None:
    """Each level against the one below."""
    for lower, higher in itertools.pairwise(levels(model)):
        report(higher, lower, games)


@app.command()
def against(player: str, model: str = HUMAN, games: int = 1000) -> None:
    """One player against each level."""
    for level in levels(model):
        report(player, level, games)


def report(a: str, b: str, games: int) -> None:
    """From the usual start, as people play. The levels vary their own openings."""
    rng, played = np.random.default_rng(0), Games((), ())
    first, second = open_player(a, GAME), open_player(b, GAME)
    for done in range(0, games // 2, PAIRS_AT_ONCE):
        played += play_pairs(first, second, [()] * min(PAIRS_AT_ONCE, games // 2 - done), rng)
    played = fold_images(GAME, played, {})
    score, flips = evidence(played)
    low, high = score_interval(score, flips)
    lost = (np.array(played.margins) < 0)[played.firsts()]
    print(
        f"{a} against {b}: {score:.3f} ({low:.3f} to {high:.3f}), "
        f"lost {lost.sum()} of {len(lost)} distinct games",
        flush=True,
    )


if __name__ == "__main__":
    app()
