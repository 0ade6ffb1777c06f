"""Writes finished games in each game's usual format, which the readers here take back."""

from dataclasses import dataclass

import numpy as np
from sgfmill import sgf_grammar

from sparring.games import Game, has_stones, is_bundled, is_go
from sparring.games.records import ggf, sgf
from sparring.games.records.record import Standing
from sparring.games.stones import StoneGame
from sparring.games.transcripts import Moves, format_moves, positions_along

SUFFIXES = {"othello": ".ggf", "othello6": ".ggf", "hex": ".sgf"}
SGF_HEX = "11"
_GGF_ENDINGS = {None: "", "time": ":t"}


@dataclass(frozen=True)
class Played:
    """A game from the usual start."""

    moves: Moves
    margin: int  # player 0's lead
    ending: str | None = None  # "resignation", "time" or "forfeit", if it was not played out
    seconds: tuple[float | None, ...] = ()  # of each move that was made on a clock


def usual_suffix(game: Game) -> str:
    return game.record_suffix if is_bundled(game) else SUFFIXES.get(game.id, ".txt")


def write_game(
    game: Game,
    played: Played,
    names: tuple[str, str],
    clock: tuple[float, float] | None = None,
    standing: Standing | None = None,
) -> str:
    """Whole lines, without any header of the file's. `clock` is the base time and the increment."""
    black, white = (" ".join(name.split()) for name in names)
    if has_stones(game) and usual_suffix(game) == ".ggf":
        return _ggf(game, played, black, white, clock)
    if has_stones(game) and usual_suffix(game) == ".sgf":
        return _sgf(game, played, black, white)
    if is_bundled(game):
        from sparring.games.records import go_sgf, matches, pgn

        if is_go(game):
            return go_sgf.write(game, played.moves, black, white, played.margin, played.ending)
        moves = _whole_turns(game, played.moves) if played.ending else played.moves
        if usual_suffix(game) == ".mat":
            return matches.write(game, moves, (black, white), played.margin, standing or Standing())
        turns = game.write(list(moves))
        return pgn.write(game, turns, (black, white), played.margin, played.ending)
    result = "1-0" if played.margin > 0 else "0-1" if played.margin else "1/2-1/2"
    result += f" by {played.ending}" if played.ending else ""
    return f"# {black} against {white}: {result}\n{format_moves(game, played.moves)}\n"


def _whole_turns(game: Game, moves: Moves) -> Moves:
    """Without the part of one that was played before the time ran out, which would be illegal."""
    return moves[: np.flatnonzero(~game.mid_turn(positions_along(game, moves)))[-1]]


def _ggf(
    game: StoneGame, played: Played, black: str, white: str, clock: tuple[float, float] | None
) -> str:
    tags = {"PC": "Sparring", "PB": black, "PW": white}
    tags |= {"TI": ggf.write_clock(*clock)} if clock else {}
    tags["RE"] = f"{played.margin:+.3f}{_GGF_ENDINGS.get(played.ending, ':r')}"
    texts = [ggf.spell(game, action) for action in played.moves]
    for ply, seconds in enumerate(played.seconds):
        texts[ply] += "" if seconds is None else f"//{seconds:.3f}"
    return ggf.write(game, tags, zip(_movers(game, played), texts, strict=True)) + "\n"


def _sgf(game: StoneGame, played: Played, black: str, white: str) -> str:
    result = f"{'BW'[played.margin < 0]}+{sgf.ENDINGS[played.ending]}"
    root = {"FF": "4", "GM": SGF_HEX, "CA": "UTF-8", "SZ": str(game.rows), "AP": "Sparring"}
    nodes = [root | {"PB": black, "PW": white, "RE": result}]
    turns = zip(_movers(game, played), played.moves, strict=True)
    nodes += [{"BW"[mover]: game.action_names[action]} for mover, action in turns]
    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = [
        {
            key: [sgf_grammar.escape_text(text.encode(errors="replace"))]
            for key, text in node.items()
        }
        for node in nodes
    ]
    return str(sgf_grammar.serialise_game_tree(tree, wrap=None).decode().strip()) + "\n"


def _movers(game: Game, played: Played) -> list[int]:
    return list(game.mover(positions_along(game, played.moves)[:-1]).tolist())
