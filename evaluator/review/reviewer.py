"""Judges every move of a recorded game."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sparring.evaluator.review.findings import Review, ReviewedMove, SkippedMove
from sparring.evaluator.review.hindsight import Verdict, verdicts
from sparring.evaluator.review.numbering import dice, label
from sparring.evaluator.review.summaries import summarise
from sparring.games import Game, States, is_decision
from sparring.games.leagues import HUMAN, ships_network
from sparring.games.people import PHASES, phases
from sparring.games.records.record import Record
from sparring.games.transcripts import Line, numbered_moves
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Probe
from sparring.play.players.advisers import Adviser, score_scale
from sparring.play.players.judge import DECISIVE_LOSS, MAX_TURNING_POINTS, TURNING_LOSS, Judge
from sparring.play.players.spec import read_model

Turns = Mapping[int, slice]  # the plies of each move, by its number


def final_score(game: Game, last: States) -> tuple[int | None, float | None]:
    """The margin, and Go's exact lead as people count it, who leave dead stones on the board."""
    if not game.over(last)[0]:
        return None, None
    if game.scorer:
        counted = game.scorer.count(last)
        return counted.margin, counted.lead
    return int(game.margin(last)[0]), None


def turning_points(moves: Sequence[ReviewedMove]) -> tuple[int, ...]:
    costly = sorted((m for m in moves if m.loss >= TURNING_LOSS * m.scale), key=lambda m: -m.loss)
    decisive = sum(move.loss >= DECISIVE_LOSS * move.scale for move in costly)
    return tuple(sorted(move.number for move in costly[: max(MAX_TURNING_POINTS, decisive)]))


def _skipped(game: Game, line: Line, turns: Turns, seats: Sequence[int]) -> tuple[SkippedMove, ...]:
    movers = game.mover(line.states)
    return tuple(
        SkippedMove(number, game.sides[seat], game.turn_name(line.states[t][:1], line.moves[t]))
        for number, t in turns.items()
        if (seat := movers[t.start]) in seats
    )


class BaseReviewer(ABC):
    game: Game

    def review(self, number: int, record: Record) -> Review:
        game, line = self.game, record.line(self.game)
        turns = {} if record.problem else numbered_moves(game, line)
        skipped = _skipped(game, line, turns, record.unknown)
        for each in skipped:
            del turns[each.number]
        moves = () if record.problem else self._moves(line, turns, record.opening)
        problem = record.problem or line.problem
        result, area_lead = (None, None) if record.problem else final_score(game, line.states[-1:])
        returns = record.returns
        if returns is not None:
            result = round(returns[0])
        elif record.unknown:  # stand-ins would decide it
            result = None
        elif result is not None and not game.is_duel:
            returns = tuple(game.returns(line.states[-1:])[0].tolist())
        return Review(
            number=number,
            game=game.id,
            black=record.black,
            white=record.white,
            moves=moves,
            result=result,
            area_lead=area_lead,
            komi=game.scorer.komi_in(line.states[-1:]) if game.scorer else None,
            recorded_result=record.margin,
            turning_points=turning_points(moves),
            error=problem and f"game {number}: {problem}",
            recorded_ending=record.ending,
            summaries=tuple(
                summarise(
                    name or side.capitalize(), {number: [m for m in moves if m.colour == side]}
                )
                for side, name in zip(game.sides, record.names(game), strict=True)
            ),
            names=record.names(game),
            returns=returns,
            skipped=skipped,
        )

    @abstractmethod
    def _moves(self, line: Line, turns: Turns, opening: int) -> tuple[ReviewedMove, ...]:
        """The first `opening` plies were given to the players."""

    def _phases(self, line: Line, plies: list[int]) -> list[str]:
        decisions = np.cumsum(is_decision(self.game, line.states)) - 1
        return [PHASES[each] for each in phases(self.game, line.states[plies], decisions[plies])]


class ViewReviewer(BaseReviewer):
    """For a game that is no duel: each move by itself, from what its mover knew then."""

    def __init__(self, adviser: Adviser) -> None:
        self.game, self._adviser = adviser.game, adviser

    def _moves(self, line: Line, turns: Turns, opening: int) -> tuple[ReviewedMove, ...]:
        game, moves = self.game, list[ReviewedMove]()
        firsts = [each.start for each in turns.values()]
        for number, ply, phase in zip(turns, firsts, self._phases(line, firsts), strict=True):
            state, action, is_given = line.states[[ply]], line.moves[ply], ply < opening
            advice = self._adviser.advise(state, line.moves[:ply], None if is_given else action)
            loss = round(advice.loss, 3)
            share = next((each.share for each in advice.hints if each.action == action), None)
            move = ReviewedMove(
                number=number,
                colour=game.sides[game.mover(state)[0]],
                move=game.turn_name(state, [action]),
                best=game.turn_name(state, [advice.hints[0].action if loss else action]),
                value=round(advice.value, 3) + 0,
                loss=loss,
                margin=None,
                margin_loss=None,
                phase=phase,
                forced=is_given or len(advice.hints) == 1,
                in_points=True,
                given=is_given,
                scale=score_scale(game),
                share=None if share is None else round(share, 3),
                holding=game.holding(state),
            )
            moves.append(move)
        return tuple(moves)


class Reviewer(BaseReviewer):
    """For a duel: from its end backwards, as hindsight.py explains."""

    def __init__(self, judge: Judge) -> None:
        self.game, self._judge = judge.game, judge

    def _moves(self, line: Line, turns: Turns, opening: int) -> tuple[ReviewedMove, ...]:
        game, moves = self.game, list[ReviewedMove]()
        firsts = [each.start for each in turns.values()]
        thirds = self._phases(line, firsts)
        judged = verdicts(self._judge, line, [*turns.values()], opening)
        for number, ply, verdict, third in zip(turns, firsts, judged, thirds, strict=True):
            state, best, played = line.states[[ply]], verdict.best, verdict.played
            # Rounded before the difference is taken, so that one row leads exactly to the next.
            value = round(best.value, 3) + 0
            loss = round(value - round(played.value, 3), 3)
            margin_loss = None if best.margin is None else best.margin - (played.margin or 0)
            move = ReviewedMove(
                number=number,
                colour=game.sides[game.mover(state)[0]],
                move=game.turn_name(state, played.actions),
                best=game.turn_name(state, (best if loss or margin_loss else played).actions),
                value=value,
                loss=loss,
                margin=best.margin,
                margin_loss=margin_loss,
                phase=third,
                forced=not verdict.rivals,
                in_points=game.in_points,
                given=ply < opening,
                label=label(game, line, ply),
                dice=dice(game, line, ply),
            )
            if game.has_chance and moves:
                move = replace(move, luck=round(value - moves[-1].left_for(move.colour), 3) + 0)
            moves.append(self._with_people(move, state, verdict))
        return tuple(moves)

    def _with_people(self, move: ReviewedMove, state: States, verdict: Verdict) -> ReviewedMove:
        """With how many people would make this mistake."""
        if not move.is_mistake or self._human is None:
            return move
        best, action, loss = verdict.best, verdict.played.action, move.loss
        chances = Probe.of(self._human, state).policy[0]
        is_solved = best.margin is not None and len(verdict.rivals) > 1
        every = verdict.rivals if is_solved else self._judge.appraise(state)[0]
        as_bad = {each.action for each in every if every[0].value - each.value >= loss / 2}
        errs = chances[list(as_bad - {best.action} | {action})].sum()
        return replace(
            move, human_same=round(float(chances[action]), 3), human_errs=round(float(errs), 3)
        )

    @functools.cached_property
    def _human(self) -> Model | None:
        """It answers at its default level."""
        return Model(read_model(HUMAN, self.game)) if ships_network(self.game.id, HUMAN) else None
