"""Backgammon against the package gnubg-nn: Tesauro's pubeval, and GNU Backgammon's network.

python benchmarks/backgammon.py match builtin:depth=1 --opponent pubeval --games 10000
python benchmarks/backgammon.py curve RUN --out curve.png
python benchmarks/backgammon.py rules
"""

from enum import StrEnum
from pathlib import Path

import gnubg_nn
import numpy as np
import typer
from matplotlib.figure import Figure

import sparring
from sparring.games.states import native
from sparring.run.folder import RunFolder

app = typer.Typer()


def board_and_dice(state: sparring.State) -> tuple[list[list[int]], int, int]:
    game, row = native(state)
    sides, side, dice = game.parts(row)
    return [sides[1 - side][1:], sides[side][1:]], dice[0], dice[1]


def pubeval(state: sparring.State) -> str:
    points = [max(0, point + 1) for point in gnubg_nn.pub_best_move(*board_and_dice(state))]
    return " ".join(f"{a}/{b}" for a, b in zip(points[::2], points[1::2], strict=True))


def gnubg(state: sparring.State) -> str:
    """With no search."""
    return " ".join(f"{a}/{b}" for a, b in gnubg_nn.best_move(*board_and_dice(state)))


class Opponent(StrEnum):
    pubeval = "pubeval"
    gnubg = "gnubg"


def played(player: str, opponent: Opponent, games: int) -> sparring.MatchResult:
    chooser = pubeval if opponent == Opponent.pubeval else gnubg
    return sparring.match(player, chooser, game="backgammon", games=games)


@app.command()
def match(player: str, opponent: Opponent = Opponent.pubeval, games: int = 10_000) -> None:
    found = played(player, opponent, games)
    print(
        f"{player} against {opponent}: {found.points:+.3f} points a game "
        f"({found.points_low:+.3f} to {found.points_high:+.3f}), and {found.score:.1%} of the games"
    )


@app.command()
def curve(run: Path, out: Path = Path("curve.png"), games: int = 2000) -> None:
    """A checkpoint for each doubling of the games played, with no search."""
    checkpoints = RunFolder.existing(run).checkpoints
    counts = {
        number: checkpoints.manifest(number).counters.games for number in checkpoints.numbers()
    }
    wanted = max(counts.values()) / 2.0 ** np.arange(12)
    chosen = sorted({min(counts, key=lambda n: abs(np.log(counts[n] / each))) for each in wanted})
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for opponent in Opponent:
        found = [played(f"{run}@{number}:depth=1", opponent, games) for number in chosen]
        points, errors = zip(*((m.points, m.points_high - m.points) for m in found), strict=True)
        axes.errorbar(
            [counts[n] for n in chosen], points, errors, marker="o", label=f"against {opponent}"
        )
        print(opponent, *(f"{counts[n]:,}: {p:+.2f}" for n, p in zip(chosen, points, strict=True)))
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(xscale="log", xlabel="games of self-play", ylabel="points a game, with no search")
    axes.legend()
    figure.savefig(out, dpi=110)


@app.command()
def rules(positions: int = 100_000) -> None:
    """The legal plays, in positions from random games."""
    rng, game, differing = np.random.default_rng(0), sparring.load_game("backgammon"), 0
    state = game.start()
    for _ in range(positions):
        state = game.start() if state.mover is None else state
        state = state.play(rng.choice(state.moves()))
        after = [state.play(play) for play in state.moves()]
        boards = map(gnubg_nn.board_from_position_key, gnubg_nn.moves(*board_and_dice(state)))
        theirs = sorted(gnubg_nn.position_id([*map(list, each[::-1])]) for each in boards)
        ours = sorted(each.notation for each in after) if state.moves() != ["pass"] else []
        differing += ours != theirs
        state = after[rng.integers(len(after))]
    print(f"{differing} of {positions:,} positions and rolls differ")


if __name__ == "__main__":
    app()
