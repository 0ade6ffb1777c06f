"""A match between two players, named by their spellings."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from sparring.errors import UsageError
from sparring.evaluator.arena import play_pairs
from sparring.evaluator.openings import draw, random_openings, read_openings
from sparring.evaluator.scores import MatchResult, summarise
from sparring.games import get_game
from sparring.players.player import Player
from sparring.players.spelling import is_model, open_player
from sparring.run.arena import Games

DEFAULT_GAME = "othello"
MAX_GAMES = 100_000
PAIRS_AT_ONCE = 64


def match(
    a: str,
    b: str,
    *,
    game: str | None = None,
    games: int = 100,
    openings: str | Path | None = None,
    seed: int = 0,
    on_progress: Callable[[MatchResult], None] | None = None,
) -> MatchResult:
    """Plays each opening from both sides, and returns A's result."""
    if not 2 <= games <= MAX_GAMES or games % 2:
        raise UsageError(
            f"games must be an even number from 2 to {MAX_GAMES:,}, not {games}: "
            "each opening is played from both sides"
        )
    if seed < 0:
        raise UsageError(f"the seed cannot be negative: {seed}")
    rng = np.random.default_rng(seed)
    with ExitStack() as stack:
        first, second = _open_both(a, b, game, stack)
        if openings is None:
            lines = random_openings(first.game, games // 2, rng)
        else:
            lines = read_openings(first.game, Path(openings))
        lines = draw(lines, games // 2, rng)
        played = Games((), ())
        for start in range(0, len(lines), PAIRS_AT_ONCE):
            played += play_pairs(first, second, lines[start : start + PAIRS_AT_ONCE], rng)
            if on_progress:
                on_progress(summarise(played))
    return summarise(played)


def _open_both(a: str, b: str, name: str | None, stack: ExitStack) -> tuple[Player, Player]:
    """A model goes first, since it settles the game when none is named."""
    game = get_game(name.lower()) if name else None
    players = {}
    for side, spelling in sorted(enumerate((a, b)), key=lambda entry: not is_model(entry[1])):
        players[side] = stack.enter_context(open_player(spelling, game, get_game(DEFAULT_GAME)))
        game = players[side].game
    return players[0], players[1]
