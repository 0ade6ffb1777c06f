"""Chooses the reader for a record of a game of stones, whose players use many formats."""

from collections.abc import Iterator
from pathlib import Path

from sparring.errors import UsageError
from sparring.games.records import ggf, grammar, links, quest, sgf, wthor
from sparring.games.records.formats import RecordFormat
from sparring.games.records.record import Record
from sparring.text import decode


class StoneRecords(RecordFormat):
    def read(self, path: Path, data: bytes) -> Iterator[Record]:
        if path.suffix.lower() == ".wtb" or wthor.is_wthor(data):
            return wthor.read(self.game, path, data)
        if "\0" in (text := decode(data)):
            raise UsageError(f"{path} is neither text nor a WTHOR file of games (.wtb)")
        return self.parse(text)

    def parse(self, text: str) -> Iterator[Record]:
        if grammar.QUEST.match(text):
            yield from quest.read(text)
        elif grammar.SGF.search(text) and not grammar.GGF.search(text):
            yield from sgf.read(self.game, text)
        else:
            for part in links.split(self.game, text):
                yield from [part] if isinstance(part, Record) else self.between_links(part)

    def between_links(self, text: str) -> Iterator[Record]:
        return ggf.read(self.game, text)
