"""What a run does about an alarm."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from sparring.config.schema import MAX_OPENING_MOVES, Config
from sparring.evaluator.openings import RANDOM_PLIES
from sparring.games import Game
from sparring.games.leagues import HUMAN
from sparring.games.transcripts import from_record, positions_along
from sparring.play.players.styles import HELD_OUT, MAX_NUMBER, generate
from sparring.run.evaluations import Evaluation
from sparring.run.exploration import Exploration, Raise, as_configured
from sparring.run.verdict import Alarm

CANDIDATES, LIKEST = 96, 6  # generated styles that are tried, and kept, for each opponent
MOST_GAMES, MOST_POSITIONS = 20, 64  # on which they are tried


def exploration(config: Config, raises: int, upsets: Sequence[Raise] = ()) -> Exploration:
    """What self-play uses after this many raises of its openings, and these answers to upsets."""
    response, configured = config.response, as_configured(config)
    if not response.enabled:
        return configured
    raises = min(raises, response.max_raises)
    moves = configured.opening_moves + raises * response.extra_opening_moves
    if (temperature := configured.opening_temperature) is not None:
        temperature += raises * response.extra_opening_temperature
    upsets = upsets[: response.max_raises]
    lost_starts = len(upsets) * response.extra_lost_starts
    return Exploration(
        min(moves, MAX_OPENING_MOVES),
        temperature,
        min(1.0, round(configured.lost_starts + lost_starts, 6)),
        upsets[-1].to.styles if upsets and configured.lost_starts + lost_starts else (),
    )


def in_force(config: Config, raises: Sequence[Raise]) -> Exploration:
    upsets = [step for step in raises if step.alarm == "upset"]
    return exploration(config, len(raises) - len(upsets), upsets)


def respond(
    config: Config,
    raises: Sequence[Raise],
    alarms: Sequence[Alarm],
    checkpoint: int,
    styles_like: Callable[[str], tuple[int, ...]] = lambda _: (),
) -> Raise | None:
    """More exploration, if an alarm holds at this checkpoint and the last raise has had time.

    `styles_like` finds the generated styles that play like an opponent. It is slow.
    """
    if raises and checkpoint < raises[-1].checkpoint + config.response.patience:
        return None
    now = in_force(config, raises)
    holding = [alarm for alarm in alarms if alarm.until == checkpoint]
    upsets = [alarm.opponent for alarm in holding if alarm.kind == "upset"]
    answered = sum(step.alarm == "upset" for step in raises)
    steps = [Raise(checkpoint, alarm.kind, now) for alarm in holding if alarm.kind != "upset"]
    if upsets and config.response.enabled and answered < config.response.max_raises:
        styles = tuple(sorted({number for name in upsets for number in styles_like(name)}))
        steps.insert(0, Raise(checkpoint, "upset", replace(now, styles=styles)))
    for step in steps:
        if (raised := in_force(config, [*raises, step])) != now:
            return replace(step, to=raised)
    return None


def styles_like(game: Game, evaluation: Evaluation, opponent: str) -> tuple[int, ...]:
    """The generated styles that best predict the opponent's moves in the games that it won.

    They stand in for it, since a league's bot would measure nothing once it had been trained on.
    Nothing stands in for `human`, so that self-play owes nothing to people's games.
    """
    if opponent.partition(":")[0].lower() == HUMAN or not game.is_duel:  # whose games are not kept
        return ()
    matches = [match.games for match in evaluation.matches() if match.b == opponent]
    matches += [games for name, games in evaluation.policy_only.items() if name == opponent]
    states, actions = [game.start(0)], []
    for games in matches:
        for i in np.flatnonzero(np.array(games.margins) < 0)[:MOST_GAMES].tolist():
            moves = from_record(game, games.transcripts[i])
            before = positions_along(game, moves)[:-1]
            theirs = (game.mover(before) == 1 - i % 2) & (np.arange(len(before)) >= RANDOM_PLIES)
            states.append(before[theirs])
            actions += np.array(moves)[theirs].tolist()
    if not actions:
        return ()
    rng = np.random.default_rng(evaluation.checkpoint)
    rows = rng.permutation(len(actions))[:MOST_POSITIONS]
    positions, played = np.concatenate(states)[rows], np.array(actions)[rows]
    numbers = rng.integers(HELD_OUT, MAX_NUMBER, CANDIDATES).tolist()
    agreed = {n: (generate(game, [n]).moves(game, positions, 0) == played).sum() for n in numbers}
    return tuple(sorted(numbers, key=lambda number: -agreed[number])[:LIKEST])
