"""What a run does about an alarm."""

from collections.abc import Sequence

from sparring.config.schema import MAX_OPENING_MOVES, Config
from sparring.run.exploration import Exploration, Raise
from sparring.run.verdict import Alarm


def exploration(config: Config, raises: int) -> Exploration:
    """What self-play uses after this many raises."""
    response = config.response
    raises = min(raises, response.max_raises) if response.enabled else 0
    moves = config.actors.opening_moves + raises * response.extra_opening_moves
    temperature = config.search.opening_temperature + raises * response.extra_opening_temperature
    return Exploration(min(moves, MAX_OPENING_MOVES), None if config.is_linear else temperature)


def respond(
    config: Config, raises: Sequence[Raise], alarms: Sequence[Alarm], checkpoint: int
) -> Raise | None:
    """More exploration, if an alarm holds at this checkpoint and the last raise has had time."""
    holding = [alarm for alarm in alarms if alarm.until == checkpoint]
    waiting = bool(raises) and checkpoint < raises[-1].checkpoint + config.response.patience
    raised = exploration(config, len(raises) + 1)
    if not holding or waiting or raised == exploration(config, len(raises)):
        return None
    return Raise(checkpoint, holding[0].kind, raised)
