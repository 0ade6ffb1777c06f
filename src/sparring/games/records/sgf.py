"""SGF, as HexGui and Little Golem write it. Only a game's main line is read."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from sgfmill import sgf_grammar

from sparring.games import Game
from sparring.games.records.record import Record, other_game, variant

GAMES = {"1": "go", "2": "othello", "11": "hex"}
ENDINGS = {None: "", "time": "Time", "resignation": "Resign", "forfeit": "Forfeit"}
_ENDS = ("resign", "forfeit")


Nodes = list[dict[str, list[bytes]]]  # of a game's main line


def read(game: Game, text: str) -> Iterator[Record]:
    return each_game(text, partial(_record, game))


def each_game(text: str, as_record: Callable[[Nodes], Record]) -> Iterator[Record]:
    try:
        trees = sgf_grammar.parse_sgf_collection(text.encode())
    except ValueError:
        yield Record(problem="it is not valid SGF; it may have been cut short")
        return
    for tree in trees:
        yield as_record(list(sgf_grammar.main_sequence_iter(tree)))


def game_number(text: str) -> str | None:
    return found[1] if (found := re.search(r"\bGM\[\s*(\d+)", text)) else None


def written_lead(lead: float) -> str:
    """Black's, as SGF and GTP give a result."""
    return f"{'B' if lead > 0 else 'W'}+{abs(lead):g}" if lead else "0"


def _record(game: Game, nodes: Nodes) -> Record:
    if any(len(node.get("B", []) + node.get("W", [])) > 1 for node in nodes):
        return Record(problem="it is not valid SGF: two moves have no ; between them")
    pairs = [
        (key, sgf_grammar.simpletext_value(values[0]).decode().strip())
        for node in nodes
        for key, values in node.items()
    ]
    values, turns = dict(pairs), [(key, move.lower()) for key, move in pairs if key in ("B", "W")]
    played = [(colour, move) for colour, move in turns if move not in _ENDS]
    result = re.fullmatch(r"([BW])\+(\d{0,3})(.?).*", values.get("RE", "").upper())
    lead = result and (int(result[2] or 0) if game.counted else 1)
    resigned = "resign" in (move for _, move in turns) or (result and result[3] == "R")
    return Record(
        moves=tuple(_square(move) for _, move in played),
        black=values.get("PB") or None,
        white=values.get("PW") or None,
        margin=(lead if result[1] == "B" else -lead) if result and lead else None,
        problem=_problem(game, values, played),
        ending="resignation" if resigned else "time" if result and result[3] == "T" else None,
    )


def _problem(game: Game, values: dict[str, str], played: list[tuple[str, str]]) -> str | None:
    if "GM" in values and not game.name.startswith(name := GAMES.get(values["GM"], "another kind")):
        return other_game(name, game)
    if set(sides := values.get("SZ", str(game.rows)).split(":")) != {str(game.rows)}:
        return variant(f"{sides[0]}x{sides[-1]}")
    if any(move.startswith("swap") for _, move in played):
        return variant("the swap rule")
    if values.keys() & {"AB", "AW", "AE"}:
        return variant("set-up stones")
    # With no passes the rules cannot tell who moved. Little Golem calls the first player W.
    turns = "WB" if "littlegolem" in values.get("SO", "") else "BW"
    if game.pass_action < 0 and any(each != turns[i % 2] for i, (each, _) in enumerate(played)):
        return "the two sides do not take turns, with Black first"
    return None


def _square(move: str) -> str:
    """Some programs write the row as a letter too."""
    if move in ("", "tt", "pa"):
        return "pass"
    return f"{move[0]}{ord(move[1]) - ord('a') + 1}" if re.fullmatch("[a-z]{2}", move) else move
