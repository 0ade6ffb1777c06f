"""Openings for arenas. Without them, two players with no randomness play one game over and over."""

import functools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from sparring.errors import UsageError
from sparring.evaluator.stakes import stakes_of
from sparring.games import CHANCE, Game, States, are_same, draw_seed
from sparring.games.leagues import league_file
from sparring.games.records import MAX_FILE_BYTES, parse_records, read_records, record_text
from sparring.games.records.record import Record
from sparring.games.transcripts import Moves, follow, from_record, to_record
from sparring.run.evaluations import Games
from sparring.text import read_bytes

RANDOM_PLIES = 8
ENOUGH_OPENINGS = 200
OPENING_SHARE = 7  # a game is at least so many times as long as its opening

# PGN's tags, SGF or GGF, JSON, a match of backgammon, or a line that begins with a later move.
_IS_NO_LIST = re.compile(r'(?m)\[\w+\s+"|\(\s*;|"position"|^[ \t]*(?:Game \d+\s*$|(?!1\.)\d+\.)')

T = TypeVar("T")


class Opening(NamedTuple):
    moves: Moves
    start: tuple[int, ...] = ()  # the layout before the moves, unless that is the usual one


@functools.cache
def balanced_openings(game: Game) -> list[Moves]:
    """The league's: random lines that its frozen network finds level. A new game has short ones."""
    if not stakes_of(game).has_openings:
        return [()]
    if not (path := league_file(game.id, "openings.txt")).is_file():
        return short_openings(game)
    return [each.moves for each in read_openings(game, path)]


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
    if game.symmetries == 1 or not game.packs_states or game.has_chance or games.deals:
        return games
    turned = game.transform(starts, np.arange(game.symmetries))
    images = game.action_images[(turned == game.stored(starts)).all(axis=1)]
    transcripts = []
    for moves in games.transcripts:
        key = min(map(tuple, images[:, list(from_record(game, moves))].tolist()))
        transcripts.append(seen.setdefault(key, moves))
    return Games(tuple(transcripts), games.margins)


def read_openings(game: Game, path: Path) -> list[Opening]:
    """Records of any kind. In a plain list each line is one, although two may also make a game."""
    text = record_text(read_bytes(path, MAX_FILE_BYTES))
    is_recorded = game.recorder and game.recorder.game_in(text)
    if "\0" not in text and not _IS_NO_LIST.search(text) and not is_recorded:
        lines = enumerate(text.split("\n"), start=1)
        listed = [(f"line {n}", each) for n, line in lines for each in parse_records(game, line)]
        if all(record.start is None for _, record in listed):  # or moves may follow a position
            return _openings_in(game, path, listed)
    games = enumerate(read_records(game, path), start=1)
    return _openings_in(game, path, ((f"game {number}", record) for number, record in games))


def _openings_in(game: Game, path: Path, records: Iterable[tuple[str, Record]]) -> list[Opening]:
    openings = []
    for where, record in records:
        line = follow(game, record.moves, record.start)
        if problem := record.problem or line.problem:
            raise UsageError(f"{path}, {where}: {problem}")
        if game.over(line.states[-1:])[0]:
            raise UsageError(f"{path}, {where}: the game is already over")
        is_usual = record.start is None or are_same(game, record.start, game.start(1))
        if line.moves or record.start is not None:
            openings.append(Opening(line.moves, () if is_usual else _layout(game, line.states[:1])))
    if not openings:
        raise UsageError(f"{path} holds no openings")
    return openings


def _layout(game: Game, state: States) -> tuple[int, ...]:
    """As arranged() takes it: without what follows from the rest, such as the dice left."""
    return tuple(game.layout(state)[: len(game.layout(game.start(1)))])


def unplayed(game: Game, openings: Sequence[Moves], transcripts: Sequence[str]) -> list[Moves]:
    """Those that begin none of these games, and so cannot repeat one."""
    if game.rolls_every_turn:  # where the dice see to that
        return list(openings)
    texts = [to_record(game, line) for line in openings]
    begun = {moves[:length] for length in set(map(len, texts)) for moves in transcripts}
    return [line for line, text in zip(openings, texts, strict=True) if text not in begun]


def draw(openings: Sequence[T], count: int, rng: np.random.Generator) -> list[T]:
    """In a random order, and none a second time until all have had a turn."""
    return [openings[i] for i in np.resize(rng.permutation(len(openings)), count).tolist()]
