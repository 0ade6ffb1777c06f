"""Reads people's games: transcripts, links, PGN, EPD, PDN, GGF, SGF, JSON, WTHOR, PHH and .mat.

The readers of text are in native/records and in each game's folder there, so a static page runs
the same ones. A game with a `recorder` has one more of its own.
"""

import codecs
import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sparring.errors import UsageError
from sparring.games import BUILT_IN, DEFAULT_GAME, Game, get_game
from sparring.games.core import native
from sparring.games.records import wthor
from sparring.games.records.record import Record, in_turn_order
from sparring.text import as_utf8, decode, read_bytes

MAX_FILE_BYTES = 2**25
GLANCE = 2**16  # letters, in which a file must show its game
IF_NO_OTHER, SURE = 1, 2  # as Claim in native/records/format.hpp
UNKNOWN_CARDS = "some of its cards are unknown, so only `sparring analyze` can use it"

# An SGF game's start, up to its encoding if it names one. Files of several may have been joined.
_START = rb"\(\s*(?:;|(?=[A-Z]+\[))"
_SGF_GAME = re.compile(
    rb"(?s)%s(?:(?!%s).)*?(?<![A-Z])CA\[\s*([\w-]{1,30})|\(;(?:FF|GM)\[" % (_START, _START)
)
# Files that name the first use the second, as browsers know.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}


def parse_records(game: Game, text: str, *, allow_unknown: bool = False) -> Iterator[Record]:
    """A caller that gives `allow_unknown` must not take a record's stand-ins for real cards."""
    if game.recorder and (own := game.recorder.read(text)):
        for record in own:
            is_refused = record.unknown and not allow_unknown
            yield replace(record, problem=UNKNOWN_CARDS) if is_refused else record
        return
    found = game.format.read(as_utf8(text))
    if len(found) > native.MOST_GAMES:
        raise UsageError(f"that is more than the limit of {native.MOST_GAMES:,} games in a file")
    for number in range(len(found)):
        moves, start, names, *rest = found[number]
        yield Record(moves, start, *in_turn_order(game, *names), *rest)


def read_records(game: Game, path: Path, *, allow_unknown: bool = False) -> Iterator[Record]:
    data = read_bytes(path, MAX_FILE_BYTES)
    if path.suffix.lower() == ".wtb" or wthor.is_wthor(data):
        return wthor.read(game, path, data)
    if "\0" in (text := record_text(data)):
        raise UsageError(f"{path} is neither text nor a WTHOR file of games (.wtb)")
    return parse_records(game, text, allow_unknown=allow_unknown)


def record_text(data: bytes) -> str:
    """SGF names its own encoding, in which a letter's second byte may look like a bracket."""
    games = [*_SGF_GAME.finditer(data)]
    cuts = [0, *(each.start() for each in games[1:]), None]
    parts = [data[first:end] for first, end in itertools.pairwise(cuts)]
    named = [_charset(each[1] or b"") for each in games] or [None]
    return "".join(
        part.decode(charset, "replace")
        if charset and not part.startswith(codecs.BOM_UTF8)
        else decode(part)
        for part, charset in zip(parts, named, strict=True)
    )


def _charset(label: bytes) -> str | None:
    """None unless it is the name of an encoding, and one that this very label could be in."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(label.decode()).name
        return _SUPERSETS.get(name, name) if label.decode().encode(name) == label else None
    return None


def game_in(path: Path) -> str | None:
    """The game that a file shows itself to be of, if that is not the default one."""
    data = read_bytes(path, MAX_FILE_BYTES)
    text = "" if wthor.is_wthor(data) else record_text(data)[:GLANCE]
    for recorder in (get_game(name).recorder for name in BUILT_IN):
        if recorder and (found := recorder.game_in(text)):
            return found
    suffix = as_utf8(path.suffix.lower())
    claims = {name: get_game(name).format.claim(suffix, as_utf8(text)) for name in BUILT_IN}
    name = max(claims, key=claims.__getitem__)
    if claims[name] == SURE or (claims[name] == IF_NO_OTHER and not _suits_default(text)):
        return name
    return None


def _suits_default(text: str) -> bool:
    """Whether its first game has a legal first move, so that any later slip is reported as one."""
    game = get_game(DEFAULT_GAME)
    first = next((each for each in parse_records(game, text) if each.moves), Record())
    return bool(first.line(game).moves) and not first.problem
