"""What a Game's information sets and actions are called in a strategy's table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sparring.equilibrium.tree import Decision
from sparring.games import Game, States
from sparring.games.transcripts import Moves


@dataclass(frozen=True, slots=True)
class Turn:
    """An information set, by the first state that was met in it."""

    player: int
    actions: Moves
    state: States
    history: Moves
    before: int  # the number of that player's last turn, which is lower; -1 if it has had none
    action_before: int


def decisions(game: Game, turns: Sequence[Turn], *, named: bool) -> list[Decision]:
    """Names take longer to find than the tree, so without `named` numbers stand in for them."""
    if not named:
        numbered = {legal: tuple(map(str, legal)) for legal in {turn.actions for turn in turns}}
        return [Decision(t.player, i, str(i), numbered[t.actions]) for i, t in enumerate(turns)]
    moves = [_move_names(game, turn.state) for turn in turns]
    names = _by_sight(game, turns, moves) if game.hides else _by_moves(game, turns, moves)
    return [
        Decision(turn.player, i, name, tuple(own[action] for action in turn.actions))
        for i, (turn, name, own) in enumerate(zip(turns, names, moves, strict=True))
    ]


def _move_names(game: Game, state: States) -> dict[int, str]:
    return {action: name for name, action in game.move_names(state).items()}


def _by_moves(game: Game, turns: Sequence[Turn], moves: list[dict[int, str]]) -> list[str]:
    """Everyone's so far, dice included."""
    known = {turn.history: own for turn, own in zip(turns, moves, strict=True)}

    def name(history: Moves, ply: int) -> str:
        if (before := history[:ply]) not in known:  # a roll
            state = game.start(1)
            for action in before:
                state = game.play(state, [action])
            known[before] = _move_names(game, state)
        return known[before][history[ply]]

    lines = (turn.history for turn in turns)
    return [" ".join(name(line, ply) for ply in range(len(line))) or "start" for line in lines]


def _by_sight(game: Game, turns: Sequence[Turn], moves: list[dict[int, str]]) -> list[str]:
    """What the player sees, after what it saw and did before if several sets look the same."""
    sights = [(turn.player, _sight(game, turn)) for turn in turns]
    counts, names = Counter(sights), list[str]()
    for turn, (player, name) in zip(turns, sights, strict=True):
        if counts[player, name] > 1 and turn.before >= 0:
            name = f"{names[turn.before]} {moves[turn.before][turn.action_before]} > {name}"
        names.append(name)
    return names


def _sight(game: Game, turn: Turn) -> str:
    """Its text, or else the places in its observation that are not 0."""
    if text := " ".join((game.seen_by(turn.state, turn.player)[1] or "").split()):
        return text
    seen = game.observe(turn.state).ravel()
    places = (f"{i}" if seen[i] == 1 else f"{i}={seen[i]:g}" for i in np.flatnonzero(seen))
    return f"[{' '.join(places)}]"
