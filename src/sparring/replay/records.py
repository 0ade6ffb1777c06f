"""People's games as training data: the move played is the policy, and the result the value."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from sparring.errors import UsageError
from sparring.games import Game, States, is_decision
from sparring.games.game import opposed
from sparring.games.records.record import Record
from sparring.games.transcripts import follow
from sparring.replay.batch import GameBatch, as_batch, listed


def from_records(game: Game, records: Iterable[Record], problems: list[str]) -> Iterator[GameBatch]:
    """A batch for each game that can be learnt from. `problems` gets a line for each other."""
    seen: Counter[int] = Counter()
    for number, record in enumerate(records, start=1):
        try:
            batch = from_record(game, record)
        except UnusableError as problem:
            problems.append(f"game {number}: {problem}")
            continue
        # Repeats of a game differ in their version, so that they are not all held out together.
        key = hash(batch.action.tobytes())
        yield replace(batch, version=batch.version + seen[key])
        seen[key] += 1


class UnusableError(UsageError):
    """Apart from a GameError, which is a mistake in the rules and must not be skipped."""


def from_record(game: Game, record: Record, *, needs_result: bool = True) -> GameBatch:
    """Unless it `needs_result`, a game that has none counts as drawn."""
    line = follow(game, () if record.problem else record.moves, record.start)
    replays = record.start is None and not line.problem
    if line.problem:  # its players may have gone on after a repetition or two passes
        line = record.line(game)
    if problem := record.problem or line.problem:
        raise UnusableError(problem)
    plies, last = np.flatnonzero(is_decision(game, line.states[:-1])), line.states[-1:]
    if not len(plies):
        raise UnusableError("it has no moves")
    end = _end(game, record, last)
    finished = end is not None
    if needs_result and not finished and record.ending == "time":
        raise UnusableError("it was lost on time, which says nothing of the position")
    if needs_result and not finished and record.margin is None:
        raise UnusableError("it is unfinished, and has no result")

    states, moves = line.states[plies], np.array(line.moves, np.int16)
    whole = moves if replays else moves[:0]
    played = {
        "state": states,
        "value": np.zeros(len(plies), np.float32),
        "action": moves[plies],
        "version": np.zeros(len(plies), np.int32),
        "length": np.array([len(plies)], np.int32),
        "opening_moves": plies[:1].astype(np.int16),
        "final_state": last if end is None else end,
        "move_count": np.array([len(whole)], np.int32),
        "moves": whole,
    }
    policy = moves[plies, None] == np.arange(game.actions)
    batch = as_batch(game, played | listed(game.legal(states), policy))
    if not finished:  # who won is known, but not by how much or where
        results = opposed(np.sign([record.margin or 0]))
        batch = replace(
            batch, results=results, margin=0 * batch.margin, ownership=0 * batch.ownership
        )
    # With the result in place of every search value, each lambda-return is the result.
    return replace(batch, value=(batch.result * (1 - 2 * batch.mover)).astype(np.float32))


def _end(game: Game, record: Record, last: States) -> States | None:
    """The position that shows the game's result, if it was played out."""
    if not game.over(last)[0]:
        return None
    if game.scorer:
        return None if record.ending else game.scorer.scored(last, record.margin)
    return last
