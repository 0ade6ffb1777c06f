"""Judges every move of a recorded game."""

import functools
from dataclasses import replace

import numpy as np

from sparring.evaluator.review.findings import MISTAKE, Review, ReviewedMove
from sparring.evaluator.review.summaries import summarise
from sparring.games import Game, States, is_decision
from sparring.games.leagues import HUMAN, ships_network
from sparring.games.people import PHASES, phases
from sparring.games.records.record import Record, in_turn_order
from sparring.games.transcripts import Line, Moves, follow, numbered_moves
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Probe
from sparring.play.players.judge import MAX_TURNING_POINTS, TURNING_LOSS, Appraisal, Judge
from sparring.play.players.spec import read_model


def played_out(game: Game, record: Record) -> tuple[Line, dict[int, slice]]:
    """The game as far as it is legal, and the plies of each of its players' moves, by number."""
    line = follow(game, () if record.problem else record.moves, record.start, resume=True)
    return line, numbered_moves(game, line)


def final_score(game: Game, last: States) -> tuple[int | None, float | None]:
    """The margin, and Go's exact lead as people count it, who leave dead stones on the board."""
    if not game.over(last)[0]:
        return None, None
    if game.scorer:
        counted = game.scorer.count(last)
        return counted.margin, counted.lead
    return int(game.margin(last)[0]), None


class Reviewer:
    def __init__(self, judge: Judge) -> None:
        self.game, self._judge = judge.game, judge

    def review(self, number: int, record: Record) -> Review:
        game = self.game
        line, plies = played_out(game, record)
        firsts = [each.start for each in plies.values()]
        decisions = np.cumsum(is_decision(game, line.states)) - 1
        phase = phases(game, line.states[firsts], decisions[firsts])
        states, turns = line.states[firsts], [line.moves[each] for each in plies.values()]
        judged = self._judge.review(states, turns)
        moves = tuple(map(self._move, plies, states[:, None], turns, judged, phase))
        costly = sorted((m for m in moves if m.loss >= TURNING_LOSS), key=lambda move: -move.loss)
        problem = record.problem or line.problem
        result, area_lead = final_score(game, line.states[-1:])
        return Review(
            number=number,
            game=game.id,
            black=record.black,
            white=record.white,
            moves=moves,
            result=result,
            area_lead=area_lead,
            recorded_result=record.margin,
            turning_points=tuple(sorted(move.number for move in costly[:MAX_TURNING_POINTS])),
            error=problem and f"game {number}: {problem}",
            recorded_ending=record.ending,
            summaries=tuple(
                summarise(
                    name or side.capitalize(), {number: [m for m in moves if m.colour == side]}
                )
                for side, name in zip(
                    game.sides, in_turn_order(game, record.black, record.white), strict=True
                )
            ),
        )

    def _move(
        self, number: int, state: States, turn: Moves, options: list[Appraisal], phase: int
    ) -> ReviewedMove:
        game, action = self.game, turn[0]
        best, played = options[0], next(option for option in options if option.actions == turn)
        loss = round(best.value - played.value, 3)
        margin_loss = (
            None if best.margin is None or played.margin is None else best.margin - played.margin
        )
        move = ReviewedMove(
            number=number,
            colour=game.sides[game.mover(state)[0]],
            move=game.turn_name(state, turn),
            best=game.turn_name(state, best.actions if loss or margin_loss else turn),
            value=round(best.value, 3),
            loss=loss,
            margin=None if margin_loss is None else best.margin,
            margin_loss=margin_loss,
            phase=PHASES[phase],
            forced=len(options) == 1 and len(game.written_turns(state)) == 1,
            in_points=game.in_points,
        )
        if loss < MISTAKE or self._human is None:
            return move
        chances = Probe.of(self._human, state).policy[0]
        every = (
            options
            if best.margin is not None and len(options) > 2
            else self._judge.appraise(state)[0]
        )
        as_bad = {each.action for each in every if every[0].value - each.value >= loss / 2}
        errs = chances[list(as_bad - {best.action} | {action})].sum()
        return replace(
            move, human_same=round(float(chances[action]), 3), human_errs=round(float(errs), 3)
        )

    @functools.cached_property
    def _human(self) -> Model | None:
        """It answers at its default level."""
        return Model(read_model(HUMAN, self.game)) if ships_network(self.game.id, HUMAN) else None
