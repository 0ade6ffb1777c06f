"""Values a game's moves from its end backwards, so that each knows what came of it.

A move that was played is worth what the position after it is worth. A position is worth the more of
that and of its rival, which is the best of the other moves by a search. Only a roll of the dice
breaks this chain, since what the dice brought says nothing of the move before them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sparring.games import CHANCE, Game, States, mover_sign
from sparring.games.transcripts import Line, Moves
from sparring.play.players.judge import MISTAKE, TURNING_LOSS, Appraisal, Judge

# A loss of so much is believed only after searches with so many times the usual effort.
CHECKS = ((MISTAKE, 4), (TURNING_LOSS, 16))


@dataclass(frozen=True)
class Verdict:
    """For the mover. Both have a margin, or neither has."""

    best: Appraisal
    played: Appraisal
    rivals: Sequence[Appraisal]  # the other moves that were valued, best first

    @property
    def loss(self) -> float:
        return self.best.value - self.played.value


@dataclass
class _Choice:
    state: States
    played: Moves
    sign: int  # of its mover
    rivals: list[Appraisal]
    own: Appraisal | None  # of the move played, where the next choice does not give its value
    effort: int = 1  # with which its rivals were searched


def verdicts(judge: Judge, line: Line, turns: Sequence[slice], opening: int = 0) -> list[Verdict]:
    """Of these turns. Those in the first `opening` plies were no choice, and have no rivals."""
    judge = judge.for_review(line.states[-1:])
    choices = _first_looks(judge, line, turns, opening)
    while doubt := _doubt(choices, found := _reconciled(judge.game, choices)):
        choice, effort = doubt
        choice.rivals = judge.look_closer(choice.state, choice.played, choice.rivals, effort)
        choice.effort = effort
    return found


def _first_looks(judge: Judge, line: Line, turns: Sequence[slice], opening: int) -> list[_Choice]:
    game, movers = judge.game, judge.game.mover(line.states)
    free = [each for each in reversed(turns) if each.start >= opening]
    looks = judge.review(line.states[[e.start for e in free]], [line.moves[e] for e in free])
    looks += [[] for _ in turns[len(free) :]]
    choices, following = [], None
    for plies, moves in zip(reversed(turns), looks, strict=True):
        state, played, own = line.states[[plies.start]], line.moves[plies], None
        if following is None or CHANCE in movers[plies.stop : following]:
            own = next((each for each in moves if each.actions == played), None)
            if not game.has_chance:
                own = _last_move(judge, state, played, line.states[[plies.stop]])
            own = own or judge.best_of(state, [played])
        rivals = [each for each in moves if each.actions != played]
        choices.append(_Choice(state, played, int(mover_sign(game, state)[0]), rivals, own))
        following = plies.start
    return choices[::-1]


def _last_move(judge: Judge, state: States, played: Moves, after: States) -> Appraisal:
    """By the rules or a search. Who resigned, or ran out of time, says nothing of the position."""
    game = judge.game
    if game.scorer and game.over(after)[0]:
        result = game.result(game.scorer.scored(after)) * mover_sign(game, state)
        return Appraisal(played[0], float(result[0]), None, played[1:])
    return judge.best_of(state, [played], CHECKS[-1][1])


def _reconciled(game: Game, choices: Sequence[_Choice]) -> list[Verdict]:
    found: list[Verdict] = []
    value, margin = 0.0, None  # player 0's, in the position that follows
    for choice in reversed(choices):
        sign, (action, *rest) = choice.sign, choice.played
        lead = None if margin is None else sign * margin
        played = choice.own or Appraisal(action, sign * value + 0, lead, tuple(rest))
        takes_all = game.counted and played.margin == game.cells
        rival = choice.rivals[0] if choice.rivals and not takes_all else played
        if rival.margin is None or played.margin is None:
            rival, played = replace(rival, margin=None), replace(played, margin=None)
        best = max(played, rival, key=lambda move: (move.value, move.margin or 0))
        found.append(Verdict(best, played, choice.rivals))
        value, margin = sign * best.value, None if best.margin is None else sign * best.margin
    return found[::-1]


def _doubt(choices: Sequence[_Choice], found: Sequence[Verdict]) -> tuple[_Choice, int] | None:
    """The latest search on which a loss rests, and that needs more effort to be believed.

    A loss rests on two: of the move's own rival, and of the next rival that beats the move played
    in its place, since that one gave the move its value.
    """
    source: list[_Choice] = []
    for choice, verdict in zip(reversed(choices), reversed(found), strict=True):
        source = [] if choice.own else source
        if verdict.loss <= 0:
            continue
        for loss, effort in CHECKS:
            for each in (*source, choice):
                if verdict.loss >= loss and each.effort < effort and each.rivals[0].margin is None:
                    return each, effort
        source = [choice]
    return None
