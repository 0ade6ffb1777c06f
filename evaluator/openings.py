"""Openings for arenas. Without them, two players with no randomness play one game over and over."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sparring.errors import UsageError
from sparring.games import CHANCE, Game, States, draw_seed
from sparring.games.leagues import league_file
from sparring.games.transcripts import Moves, from_record, parse_moves, positions_after, to_record
from sparring.run.evaluations import Games
from sparring.text import read_text

RANDOM_PLIES = 8
ENOUGH_OPENINGS = 200
OPENING_SHARE = 7  # a game is at least so many times as long as its opening
MAX_FILE_BYTES = 2**21

_WORD = re.compile(r"[^\W_]+")
_NOT_A_NAME = re.compile(r".*[a-z]\d.*|pass|pa|ps|swap", re.IGNORECASE | re.DOTALL)


@functools.cache
def balanced_openings(game: Game) -> list[Moves]:
    """The league's: random lines that its frozen network finds level. A new game has short ones."""
    if not (path := league_file(game.id, "openings.txt")).is_file():
        return short_openings(game)
    return read_openings(game, path)


def short_openings(game: Game) -> list[Moves]:
    """Random lines of as few moves as give enough, since each one may decide the game by itself."""
    rng = np.random.default_rng(0)
    found: dict[bytes, Moves] = {b"": ()}
    states = game.start(4 * ENOUGH_OPENINGS)
    lines: list[Moves] = [()] * len(states)
    for _ in range(max(1, min(RANDOM_PLIES, round(game.typical_length / OPENING_SHARE)))):
        states, lines = _one_move_on(game, states, lines, rng)
        found = dict(zip(canonical(game, states), lines, strict=True)) or found
        if len(found) >= ENOUGH_OPENINGS:
            break
    return list(found.values())


def _one_move_on(
    game: Game, states: States, lines: list[Moves], rng: np.random.Generator
) -> tuple[States, list[Moves]]:
    """A whole turn, with the dice before and after it. Games that end are dropped."""
    owed = np.ones(len(states), bool)
    while len(rows := np.flatnonzero(~game.over(states) & (owed | (game.mover(states) == CHANCE)))):
        owed[rows] &= game.mover(states[rows]) == CHANCE
        if game.scorer:  # the random bot does not pass, which would hand the game away
            actions = game.bot_moves(states[rows], draw_seed(rng), "style", style="random")
        else:
            actions = game.random_moves(states[rows], draw_seed(rng))
        states[rows] = game.play(states[rows], actions)
        owed[rows] |= game.mid_turn(states[rows]) & (game.mover(states[rows]) != CHANCE)
        for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
            lines[row] += (action,)
    going = np.flatnonzero(~game.over(states))
    return states[going], [lines[row] for row in going.tolist()]


def canonical(game: Game, states: States) -> list[bytes]:
    """A key for each position that all its symmetric images share. A player is to move in each."""
    states = game.stored(states)
    images = [game.transform(states, np.full(len(states), s)) for s in range(game.symmetries)]
    return [min(image.tobytes() for image in row) for row in np.stack(images, axis=1)]


def fold_images(game: Game, games: Games, seen: dict[Moves, str]) -> Games:
    """Each game that is a mirror image of an earlier one becomes a repeat of it.

    `seen` remembers those earlier ones, from one call to the next.
    """
    starts = game.start(game.symmetries)
    # An observation does not say who is to move, and a roll has no image.
    if game.symmetries == 1 or not game.packs_states or game.has_chance:
        return games
    turned = game.transform(starts, np.arange(game.symmetries))
    images = game.action_images[(turned == game.stored(starts)).all(axis=1)]
    transcripts = []
    for moves in games.transcripts:
        key = min(map(tuple, images[:, list(from_record(game, moves))].tolist()))
        transcripts.append(seen.setdefault(key, moves))
    return Games(tuple(transcripts), games.margins)


def read_openings(game: Game, path: Path) -> list[Moves]:
    """One transcript a line. Names, blank lines and anything after # or % are left out."""
    openings: dict[int, Moves] = {}
    for number, line in enumerate(read_text(path, MAX_FILE_BYTES).split("\n"), start=1):
        try:
            text = re.split("[#%]" if game.is_terse else r"(?<!\S)[#%]", line)[0]
            if moves := parse_moves(game, _unnamed(game, text) if game.is_terse else text):
                openings[number] = moves
        except UsageError as error:
            raise UsageError(f"{path}, line {number}: {error}") from None
    if not openings:
        raise UsageError(f"{path} holds no openings")
    over = game.over(positions_after(game, list(openings.values())))
    if over.any():
        raise UsageError(f"{path}, line {list(openings)[over.argmax()]}: the game is already over")
    return list(openings.values())


def _unnamed(game: Game, text: str) -> str:
    """Without words before or after the moves. Anything doubtful stays, to be reported."""
    digits = "".join(name for name in game.action_names if name.isdecimal())
    words = _WORD.finditer(text)
    moves = [w for w in words if _NOT_A_NAME.fullmatch(w[0]) or set(w[0]) & set(digits)]
    if not moves:
        return text
    start, end = moves[0].start(), moves[-1].end()
    before, after = (re.search(r"[^\W\d]{3}", part) for part in (text[:start], text[end:]))
    return text[start if before else 0 : end if after else None]


def unplayed(game: Game, openings: Sequence[Moves], transcripts: Sequence[str]) -> list[Moves]:
    """Those that begin none of these games, and so cannot repeat one."""
    if game.rolls_every_turn:  # where the dice see to that
        return list(openings)
    texts = [to_record(game, line) for line in openings]
    begun = {moves[:length] for length in set(map(len, texts)) for moves in transcripts}
    return [line for line, text in zip(openings, texts, strict=True) if text not in begun]


def draw(openings: Sequence[Moves], count: int, rng: np.random.Generator) -> list[Moves]:
    """In a random order, and none a second time until all have had a turn."""
    return [openings[i] for i in np.resize(rng.permutation(len(openings)), count).tolist()]
