"""Looks for mistakes in a game's rules, and counts its moves."""

from collections import Counter
from dataclasses import dataclass

from sparring.errors import GameError, UsageError
from sparring.games import Game, GameSpec
from sparring.games.registry import examine_thoroughly, unchecked_game
from sparring.games.states import LoadedGame, native
from sparring.heartbeat import outliving

SECONDS = 5
MAX_PERFT = 30


@dataclass(frozen=True)
class Mistake:
    message: str
    moves: tuple[str, ...]  # from the start, that show it


@dataclass(frozen=True)
class GameCheck:
    ok: bool
    perft: tuple[int, ...] = ()  # the lines of 1, 2, ... whole turns
    mistakes: tuple[Mistake, ...] = ()  # the first that was found, since it may cause others
    game: str | None = None
    wins: int = 0  # by player 0, in the random games
    draws: int = 0
    losses: int = 0
    facts: tuple[str, ...] = ()  # what Sparring has understood of it


def check(game: GameSpec, *, perft: int = 0, position: str | None = None) -> GameCheck:
    """Plays random games. `perft` counts lines of up to so many turns, from any `position`."""
    if not 0 <= perft <= MAX_PERFT:
        raise UsageError(f"perft must be from 0 to {MAX_PERFT}, not {perft}")
    try:
        rules, results, facts = outliving(lambda: _examined(game))
        loaded = LoadedGame(rules)
        _, state = native(loaded.position(position) if position else loaded.start())
        counts = tuple(int(rules.count_lines(state, depth + 1)[0]) for depth in range(perft))
        return GameCheck(True, counts, (), rules.name, results[1], results[0], results[-1], facts)
    except GameError as error:
        return GameCheck(False, mistakes=(Mistake(str(error), error.moves),))


def _examined(spec: GameSpec) -> tuple[Game, Counter[int], tuple[str, ...]]:
    game = unchecked_game(spec)
    return game, examine_thoroughly(game, SECONDS), tuple(game.facts())
