"""Games of Go in SGF, with their komi and handicap stones. Only a game's main line is read."""

import math
import re
from collections.abc import Iterator
from functools import partial

from sgfmill import sgf, sgf_grammar

from sparring.errors import UsageError
from sparring.games.go import BLACK, WHITE, Go, Setup, read_komi
from sparring.games.records import grammar, pgn
from sparring.games.records.formats import Heading, Played, RecordFormat
from sparring.games.records.record import Record, other_game, variant
from sparring.games.records.sgf import ENDINGS, GAMES, Nodes, each_game, game_number, written_lead
from sparring.games.transcripts import PASS

HANDICAP_KOMI = 0.5

_RESULT = re.compile(r"([BW])\+(?:(R)|(T)|(\d{1,3}(?:\.\d+)?))?.*|0|DRAW|JIGO", re.DOTALL)


class GoSgf(RecordFormat):
    game: Go
    suffix, telling_suffixes = ".sgf", (".sgf",)

    def is_own(self, suffix: str, text: str) -> bool:
        number = game_number(text)
        return number == "1" if number else bool(re.search(r"SZ\[(9|13|19)\]", text))

    def parse(self, text: str) -> Iterator[Record]:
        return self.parse_sgf(text) if grammar.SGF.search(text) else pgn.read(self.game, text)

    def parse_sgf(
        self, text: str, komi: float | None = None, moves: int | None = None
    ) -> Iterator[Record]:
        """`komi` is for a game that names none. With `moves`, each is cut off after so many."""
        return each_game(text, partial(_checked, self.game, komi, moves))

    def write(self, played: Played, heading: Heading) -> str:
        game, (black, white) = self.game, heading.names
        record = sgf.Sgf_game(game.size)
        if played.ending:
            result = f"{'BW'[played.margin < 0]}+{ENDINGS[played.ending]}"
        else:
            result = written_lead(game.scorer.lead_of(played.margin, game.komi))
        tags = {"KM": game.komi, "RU": "Chinese", "PB": black, "PW": white, "RE": result}
        for key, value in tags.items():
            clean = value.encode(errors="replace").decode() if isinstance(value, str) else value
            record.get_root().set(key, clean)
        for ply, action in enumerate(played.moves):
            row, column = divmod(action, game.size)
            point = (game.size - 1 - row, column) if action < game.cells else None
            record.extend_main_sequence().set_move("bw"[ply % 2], point)
        return str(record.serialise(wrap=None).decode().strip()) + "\n"


def _checked(game: Go, komi: float | None, moves: int | None, nodes: Nodes) -> Record:
    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = nodes
    if (kind := nodes[0].get("GM", [b"1"])[0].strip().decode()) != "1":
        return Record(problem=other_game(GAMES.get(kind, "another kind"), game))
    nodes[0]["SZ"] = [re.sub(rb"^(\d+):\1$", rb"\1", nodes[0].get("SZ", [b"19"])[0].strip())]
    try:
        return _record(
            game, sgf.Sgf_game.from_coarse_game_tree(tree, override_encoding="UTF-8"), komi, moves
        )
    except UsageError as error:
        return Record(problem=str(error))
    except ValueError:
        return Record(problem="it is not valid SGF: a size, a point or a value cannot be read")


def _record(game: Go, record: sgf.Sgf_game, komi: float | None, moves: int | None) -> Record:
    if (size := record.get_size()) != game.size:
        return Record(problem=f"it is on a {size}x{size} board, and needs a model trained on that")
    root, nodes = record.get_root(), record.get_main_sequence()
    stones, names, colours = [0] * game.cells, list[str](), list[str]()
    for node in nodes:
        if node.has_setup_stones() and names:
            return Record(problem=variant("stones set up later"))
        for points, stone in zip(node.get_setup_stones(), (BLACK, WHITE, 0), strict=True):
            for point in points:
                stones[_cell(game, point)] = stone
        colour, point = node.get_move()
        if colour and len(colours) != moves:
            names += [PASS] * (colours[-1:] == [colour])
            names.append(game.point_name(_cell(game, point)) if point else PASS)
            colours.append(colour)
    written = root.get_raw("KM").decode().strip() if root.has_property("KM") else ""
    if written or komi is None:
        komi = _komi(written, size) if written else HANDICAP_KOMI if any(stones) else game.komi
    first = colours[0] if colours else root.get("PL") if root.has_property("PL") else "b"
    setup = Setup(tuple(stones), int(first == "w"), komi)
    start = None if setup == game.setup(game.start(1)) else game.set_up(setup)
    result = _RESULT.fullmatch(root.get("RE").strip().upper() if root.has_property("RE") else "")
    lead = (
        result and result[1] and math.ceil(float(result[4] or 1)) * (1 if result[1] == "B" else -1)
    )
    ending = result and ("resignation" if result[2] else "time" if result[3] else None)
    black, white = (record.get_player_name(colour) or None for colour in "bw")
    return Record(
        tuple(names), start, black, white, (lead or 0) if result else None, None, ending or None
    )


def _komi(written: str, size: int) -> float:
    """Chinese servers give it in stones, each worth two points, and some in hundredths of those."""
    written = re.sub(r"^(\d)([257][05])$", r"\1.\2", written.replace(",", "."))
    return read_komi(str(2 * float(written)) if written.endswith((".25", ".75")) else written, size)


def _cell(game: Go, point: tuple[int, int]) -> int:
    """The library counts rows from the bottom."""
    return (game.size - 1 - point[0]) * game.size + point[1]
