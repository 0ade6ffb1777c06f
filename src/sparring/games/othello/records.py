"""Games of Othello are saved in GGF."""

from sparring.games.records import ggf
from sparring.games.records.formats import Heading, Played
from sparring.games.records.stones import StoneRecords

ENDINGS = {None: "", "time": ":t"}


class Ggf(StoneRecords):
    suffix = ".ggf"

    def write(self, played: Played, heading: Heading) -> str:
        game, tags = self.game, {"PC": "Sparring", "PB": heading.names[0], "PW": heading.names[1]}
        tags |= {"TI": ggf.write_clock(*heading.clock)} if heading.clock else {}
        tags["RE"] = f"{played.margin:+.3f}{ENDINGS.get(played.ending, ':r')}"
        texts = [ggf.spell(game, action) for action in played.moves]
        for ply, seconds in enumerate(played.seconds):
            texts[ply] += "" if seconds is None else f"//{seconds:.3f}"
        return ggf.write(game, tags, zip(played.movers(game), texts, strict=True)) + "\n"
