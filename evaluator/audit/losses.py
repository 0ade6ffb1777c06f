"""The games that the player lost, and the move that lost each."""

import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sparring.evaluator.audit.table import Table
from sparring.games import Game
from sparring.games.leagues import frozen_networks
from sparring.games.transcripts import (
    Line,
    count_moves,
    follow,
    format_moves,
    from_record,
    numbered_moves,
    positions_along,
)
from sparring.models.inference.model import Model
from sparring.play.players.judge import Judge
from sparring.play.players.player import Player
from sparring.play.players.spec import read_model

JUDGING_SECONDS = 20  # after which no further game is taken up; one of Go takes about ten
HOPELESS = -0.3  # a win chance of 35%
MISTAKE = 0.3  # of value, from -1 to 1


@dataclass(frozen=True)
class LosingMove:
    """Values are the judge's expected result for the player, from -1 to 1 or in points."""

    number: int  # from 1, passes left out
    move: str
    value: float
    best: str
    best_value: float
    in_points: bool = False


@dataclass(frozen=True)
class LostGame:
    opponent: str
    side: str  # the player's colour
    moves: str  # from the start position
    opening_moves: int  # so many of them were set, and neither side's choice
    margin: int  # the player's final lead
    losing_move: LosingMove | None  # None if there is no judge, or no move was better
    policy_only: bool  # played by its network, with no search


def lost_games(
    table: Table, opponents: Sequence[str], most: int, policy_only: bool = False
) -> list[LostGame]:
    """One for each of these opponents in turn, and then a second, and so on.

    There are none where the game is no duel, since the best play loses single games there too.
    """
    if not table.player.game.is_duel:
        return []
    game, judge = table.player.game, judge_for(table.player)

    def lost_to(name: str) -> Iterator[tuple[str, int]]:
        games = table.games[name]
        lost = games.firsts() & (np.array(games.margins) < 0)
        return ((name, i) for i in np.flatnonzero(lost).tolist())

    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*map(lost_to, opponents)))
    lost: list[LostGame] = []
    deadline = time.thread_time() + JUDGING_SECONDS
    for name, i in itertools.islice(filter(None, in_turn), most):
        if time.thread_time() > deadline or (lost and table.stop.is_set()):
            break
        record, margin = table.games[name].transcripts[i], table.games[name].margins[i]
        moves = format_moves(game, from_record(game, record))
        first = table.openings[name][i // 2]
        opening = count_moves(game, Line(first, positions_along(game, first)))
        move = losing_move(judge, moves, i % 2, opening) if judge else None
        lost.append(LostGame(name, game.sides[i % 2], moves, opening, margin, move, policy_only))
    return lost


def judge_for(player: Player) -> Judge | None:
    """The shipped network if the game has one: the player's own has just been shown to be blind."""
    game: Game = player.game
    if frozen := frozen_networks(game.id):
        return Judge(Model(read_model(frozen[-1], game)))
    return Judge.within(player)


def losing_move(judge: Judge, moves: str, side: int, opening_moves: int = 0) -> LosingMove | None:
    """The last move that was played while another still gave hope, or else the costliest move.

    A weak opponent hands many a lost game back, so the first mistake is seldom the one. The game
    is read from its end, because the judge may see only later what a move led to.
    """
    game = judge.game
    line = follow(game, game.split(moves))
    own = [
        (number, line.states[[plies.start]], line.moves[plies])
        for number, plies in numbered_moves(game, line).items()
        if number > opening_moves and game.mover(line.states[[plies.start]])[0] == side
    ]
    found, hindsight = [], -1.0  # the most that it could still have had, after the move in hand
    for number, state, turn in reversed(own):
        options = judge.every_move(state, turn)
        played = next(each for each in options if each.actions == turn)
        # What the dice brought later says nothing of the move.
        value = played.value if game.rolls_every_turn else min(played.value, hindsight)
        other = next((each for each in options if each is not played), None)
        if other and other.value > value:
            move, better = (game.turn_name(state, each.actions) for each in (played, other))
            kept, best = round(value, 3), round(other.value, 3)
            found.append(LosingMove(number, move, kept, better, best, game.in_points))
            if other.value > HOPELESS and other.value - value >= MISTAKE:
                return found[-1]
        hindsight = max(value, other.value) if other else value
    return max(found, key=lambda move: move.best_value - move.value, default=None)
