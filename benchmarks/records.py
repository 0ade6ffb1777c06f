"""Reads public games beside an outside program, and counts where the two differ.

python benchmarks/records.py chess|go|checkers|backgammon FILE...

The referees are python-chess, sgfmill, pydraughts and GNU Backgammon. Each gives a game's moves, or
None if it cannot read them. Those of the last two are compared as written, without playing them.
"""

import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import typer

from sparring.errors import UsageError
from sparring.games import Game, get_game
from sparring.games.records import read_records, record_text
from sparring.games.records.record import Record

Moves = list[str] | None
EXAMPLES = 12


def by_python_chess(path: Path) -> Iterator[Moves]:
    import chess.pgn

    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while (game := chess.pgn.read_game(file)) is not None:
            yield None if game.errors else [move.uci() for move in game.mainline_moves()]


def by_sgfmill(path: Path) -> Iterator[Moves]:
    from sgfmill import boards, common, sgf, sgf_grammar

    try:
        trees = sgf_grammar.parse_sgf_collection(path.read_bytes())
    except ValueError:
        yield None
        return
    for tree in trees:
        try:
            game, moves = sgf.Sgf_game.from_coarse_game_tree(tree), []
            board = boards.Board(game.get_size())
            for node in game.get_main_sequence():
                if node.has_setup_stones() and not board.apply_setup(*node.get_setup_stones()):
                    raise ValueError("a stone has no liberty")
                colour, point = node.get_move()
                if point:
                    board.play(*point, colour)
                    moves.append(common.format_vertex(point))
        except ValueError:
            yield None
        else:
            yield moves


def by_pydraughts(path: Path) -> Iterator[Moves]:
    from draughts.PDN import PDNReader

    for game in PDNReader(filename=str(path)).games:
        yield [ends_of(move) for move in game.moves]


def by_gnubg(path: Path) -> Iterator[Moves]:
    """It gives the rolls, in an SGF that it writes of what it has imported."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.mat").write_bytes(path.read_bytes())
        command = ["/usr/games/gnubg", "--tty", "--quiet", "--no-rc"]
        script = b"import mat in.mat\nsave match out.sgf\n"
        subprocess.run(command, input=script, cwd=folder, capture_output=True, check=True)
        text = Path(folder, "out.sgf").read_text(errors="replace")
    for game in text.split("(;FF")[1:]:
        yield ["".join(sorted(roll)) for roll in re.findall(r";[BW]\[([1-6]{2})", game)]


def ends_of(move: str) -> str:
    first, *_, last = re.findall(r"\d+", move)
    return f"{int(first)}-{int(last)}"


def ours(game: Game, record: Record) -> Moves | str:
    """The problem, if it has one."""
    line = record.line(game)
    if problem := record.problem or line.problem:
        return problem
    if game.name == "checkers":
        return [*map(ends_of, record.moves)]
    if game.name == "backgammon":
        return ["".join(sorted(each)) for each in record.moves if each.isdecimal()]
    names = map(game.action_name, line.states[:, None], line.moves)
    return [name for name in names if name != "pass"]


REFEREES = {
    "chess": by_python_chess,
    "go": by_sgfmill,
    "checkers": by_pydraughts,
    "backgammon": by_gnubg,
}


def main(name: str, paths: list[Path]) -> None:
    counts, seconds = Counter[str](), Counter[str]()
    for path in paths:
        size = re.search(r"SZ\[(\d+)", record_text(path.read_bytes()))
        try:
            game = get_game(f"go(size={size[1] if size else 19})" if name == "go" else name)
        except UsageError:
            counts["on a board that Sparring does not have"] += 1
            continue
        started = time.perf_counter()
        own = [ours(game, record) for record in read_records(game, path)]
        middle = time.perf_counter()
        other = [*REFEREES[name](path)]
        seconds.update(Sparring=middle - started, referee=time.perf_counter() - middle)
        if len(own) != len(other):
            print(f"{path}: {len(own)} games against {len(other)}")
            counts["files with another number of games"] += 1
            continue
        for number, (mine, theirs) in enumerate(zip(own, other, strict=True), start=1):
            if isinstance(mine, str):
                kind = "refused by both" if theirs is None else "refused by Sparring alone"
            else:
                kind = "the referee drops the last move" if mine[:-1] == theirs else "different"
                kind = "alike" if mine == theirs else kind
                kind = "refused by the referee alone" if theirs is None else kind
            counts[kind] += 1
            if kind not in ("alike", "refused by both") and counts[kind] <= EXAMPLES:
                print(f"{path}, game {number}: {kind}", mine if isinstance(mine, str) else "")
    print(dict(counts), f"in {seconds['Sparring'] / seconds['referee']:.2f} of the referee's time")


if __name__ == "__main__":
    typer.run(main)
