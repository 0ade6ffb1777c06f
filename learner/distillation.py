"""Games for a student to learn from, with a teacher's opinion of every position."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.games import Floats, States, draw_seed, is_decision
from sparring.models.inference.weights import Evaluates, Probe
from sparring.play.players.player import RESIGN, Player
from sparring.replay.batch import GameBatch, as_batch, listed

GAMES_AT_ONCE = 64
ROWS_AT_ONCE = 256
RANDOM_OPENING_MOVES = 12
RANDOM_SHARE = 0.05  # of later moves: a search asks about positions that good play never reaches


def relabelled(
    teacher: Evaluates, games: GameBatch, rows_at_once: int = ROWS_AT_ONCE
) -> Iterator[GameBatch]:
    for first in range(0, len(games.length), GAMES_AT_ONCE):
        part = games.select(np.arange(len(games.length))[first : first + GAMES_AT_ONCE])
        legal, count = part.legal_mask(teacher.game.actions), 1 + len(part.state) // rows_at_once
        pieces = zip(np.array_split(part.state, count), np.array_split(legal, count), strict=True)
        opinions = [Probe.of(teacher, *piece) for piece in pieces]
        policy = listed(legal, np.concatenate([opinion.policy for opinion in opinions]))
        yield replace(part, **policy, value=np.concatenate([each.value for each in opinions]))


def self_played(teacher: Evaluates | Player, rng: np.random.Generator, games: int) -> GameBatch:
    """A network draws its moves from its policy. Any other player shows only the one it chooses."""
    game = teacher.game
    states = game.start(games)
    plies: list[tuple[NDArray[Any], ...]] = []
    histories: list[list[int]] = [[] for _ in states]
    openings = rng.integers(RANDOM_OPENING_MOVES + 1, size=len(states))
    while len(going := np.flatnonzero(~game.over(states))):
        actions = game.random_moves(states[going], draw_seed(rng))
        if (deciding := is_decision(game, states[going])).any():
            rows = going[deciding]
            now = states[rows]
            policy, value = _opinion(teacher, now, [histories[row] for row in rows], rng)
            drawn = (policy / rng.exponential(size=policy.shape)).argmax(axis=1)
            random = (len(plies) < openings[rows]) | (rng.random(len(rows)) < RANDOM_SHARE)
            actions[deciding] = np.where(random, actions[deciding], drawn)
            plies.append((rows, now, policy, value, actions[deciding]))
        states[going] = game.play(states[going], actions)
        for row, action in zip(going.tolist(), actions.tolist(), strict=True):
            histories[row].append(action)
    if game.scorer and isinstance(teacher, Player):  # which may leave dead stones on the board
        states = np.concatenate([game.scorer.scored(state) for state in states[:, None]])
    owners, *columns = (np.concatenate(column) for column in zip(*plies, strict=True))
    state, policy, value, action = (column[np.argsort(owners, kind="stable")] for column in columns)
    played = {
        "state": state,
        "value": value,
        "action": action.astype(np.int16),
        "version": np.zeros(len(state), np.int32),
        "length": np.bincount(owners, minlength=games).astype(np.int32),
        "opening_moves": np.zeros(games, np.int16),
        "final_state": states,
        "move_count": np.array([len(line) for line in histories], np.int32),
        "moves": np.concatenate(histories).astype(np.int16),
    }
    return as_batch(game, played | listed(game.legal(state), policy))


def _opinion(
    teacher: Evaluates | Player,
    states: States,
    histories: list[list[int]],
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    if not isinstance(teacher, Player):
        probe = Probe.of(teacher, states)
        return probe.policy, probe.value
    legal = teacher.game.legal(states)
    actions = legal.argmax(axis=1)
    if free := np.flatnonzero(legal.sum(axis=1) > 1).tolist():
        actions[free] = teacher.choose(states[free], [histories[i] for i in free], draw_seed(rng))
    given_up = actions == RESIGN  # the student needs the game's end, so any move will do
    actions[given_up] = legal[given_up].argmax(axis=1)
    chosen = actions[:, None] == np.arange(teacher.game.actions)
    return chosen.astype(np.float32), np.zeros(len(states), np.float32)
