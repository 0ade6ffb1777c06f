"""Reviews games: the best move at each turn, and what the move played gave away."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sparring.errors import UsageError
from sparring.games import GameSpec, States, chosen_game, is_decision, is_over
from sparring.games.leagues import BUILTIN
from sparring.games.records import read_records
from sparring.games.records.record import Record
from sparring.games.transcripts import follow, name_in
from sparring.play.players.judge import (
    MAX_TURNING_POINTS,
    SIMULATIONS,
    TURNING_LOSS,
    Judge,
)
from sparring.play.players.spec import is_model, open_player
from sparring.text import user_path

DEFAULT_PLAYER = f"{BUILTIN}:sims={SIMULATIONS}"


@dataclass(frozen=True)
class ReviewedMove:
    """Values are for the side that moves."""

    number: int  # from 1, passes left out
    colour: str
    move: str
    best: str
    value: float  # the expected result after the best move, from -1 to 1
    loss: float  # how much less it is after the move played
    margin: int | None  # where the ending is solved, the final lead after the best move
    margin_loss: int | None


@dataclass(frozen=True)
class Review:
    number: int  # in the file, from 1
    game: str
    black: str | None  # whoever moves first
    white: str | None
    moves: tuple[ReviewedMove, ...]  # up to the error, if there is one
    result: int | None  # Black's lead on the board; None if the game is not over
    recorded_result: int | None  # what the file says
    turning_points: tuple[int, ...]  # the numbers of the costliest moves
    error: str | None
    recorded_ending: str | None = None  # "resignation" or "time", if the file says so


def analyze(
    file: str | Path,
    *,
    player: str | Path | None = None,
    game: GameSpec | None = None,
    on_reviewed: Callable[[Review], None] | None = None,
) -> list[Review]:
    """A game that cannot be played to its end has an `error`, and the others are still reviewed."""
    player = str(player or DEFAULT_PLAYER)
    rules = chosen_game(game)
    judge = Judge.within(open_player(player, rules)) if is_model(player) else None
    if judge is None:
        raise UsageError(f"{player} puts no value on moves; name a run, a model or {BUILTIN}")
    reviews = []
    for number, record in enumerate(read_records(judge.game, user_path(file)), start=1):
        reviews.append(_review(judge, number, record))
        if on_reviewed:
            on_reviewed(reviews[-1])
    if not reviews:
        raise UsageError(
            f"{file} holds no games of {judge.game.name}; write their moves, or see --game"
        )
    return reviews


def _review(judge: Judge, number: int, record: Record) -> Review:
    game = judge.game
    line = follow(game, () if record.problem else record.moves, record.start)
    numbers = np.cumsum(np.array(line.moves, int) != game.pass_action)
    plies = np.flatnonzero(
        is_decision(game, line.states[:-1]) & np.diff(numbers, prepend=0).astype(bool)
    ).tolist()
    last = line.states[-1:]
    moves = tuple(
        _reviewed(judge, int(numbers[ply]), line.states[[ply]], line.moves[ply]) for ply in plies
    )
    costly = sorted((m for m in moves if m.loss >= TURNING_LOSS), key=lambda move: -move.loss)
    problem = record.problem or line.problem
    return Review(
        number=number,
        game=game.id,
        black=record.black,
        white=record.white,
        moves=moves,
        result=int(game.margin(last)[0]) if is_over(game, last)[0] else None,
        recorded_result=record.margin,
        turning_points=tuple(sorted(move.number for move in costly[:MAX_TURNING_POINTS])),
        error=problem and f"game {number}: {problem}",
        recorded_ending=record.ending,
    )


def _reviewed(judge: Judge, number: int, state: States, action: int) -> ReviewedMove:
    game, options = judge.game, judge.review(state, action)
    best, played = options[0], next(option for option in options if option.action == action)
    loss = round(best.value - played.value, 3)
    margin_loss = (
        None if best.margin is None or played.margin is None else best.margin - played.margin
    )
    return ReviewedMove(
        number=number,
        colour=game.sides[game.mover(state)[0]],
        move=name_in(game, state, action),
        best=name_in(game, state, best.action if loss or margin_loss else action),
        value=round(best.value, 3),
        loss=loss,
        margin=None if margin_loss is None else best.margin,
        margin_loss=margin_loss,
    )
