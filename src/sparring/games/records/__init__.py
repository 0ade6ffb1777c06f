"""Reads people's games: transcripts, links, PGN, GGF, SGF, JSON, WTHOR, PDN and .mat.

web/records.js does the same in the page. Both must pass the table in tests/games/records/cases.py.
"""

from collections.abc import Iterator
from pathlib import Path

from sparring.errors import UsageError
from sparring.games import Game, StoneGame, has_stones, is_bundled
from sparring.games.records import columns, ggf, grammar, links, quest, sgf, wthor
from sparring.games.records.record import Record
from sparring.text import decode, read_bytes

MAX_FILE_BYTES = 2**25


def read_records(game: Game, path: Path) -> Iterator[Record]:
    data = read_bytes(path, MAX_FILE_BYTES)
    if is_bundled(game):
        from sparring.games.records import matches, pdn  # a game of stones starts sooner without

        return (matches.read if game.has_chance else pdn.read)(game, decode(data))
    if not has_stones(game):
        return _transcripts(decode(data))
    if path.suffix.lower() == ".wtb" or wthor.is_wthor(data):
        return wthor.read(game, path, data)
    text = decode(data)
    if "\0" in text:
        raise UsageError(f"{path} is neither text nor a WTHOR file of games (.wtb)")
    return parse_records(game, text)


def _transcripts(text: str) -> Iterator[Record]:
    """A plugin's games: one a line, with spaces between the moves."""
    lines = (line.split() for line in text.split("\n"))
    return (Record(tuple(moves)) for moves in lines if moves and not moves[0].startswith("#"))


def parse_records(game: StoneGame, text: str) -> Iterator[Record]:
    if grammar.QUEST.match(text):
        yield from quest.read(text)
    elif grammar.SGF.search(text) and not grammar.GGF.search(text):
        yield from sgf.read(game, text)
    else:
        in_digits = all(name.isdecimal() for name in game.action_names)
        for part in links.split(game, text):
            if isinstance(part, Record):
                yield part
            else:
                yield from columns.read(part) if in_digits else ggf.read(game, part)
