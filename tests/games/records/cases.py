"""Text as people share it, and the games in it. `analyze` and the page must both read it so.

A game is its moves without passes, after its board and a `;` if it has one. One that cannot be
played to its end is `!` and a part of the message.
"""

import json
import textwrap

from sparring.games.records import parse_records
from sparring.games.transcripts import follow, format_moves
from support import random_game

WRITTEN, MARGIN = random_game(0, with_pass=True)
OTHER = random_game(1)[0]
START = "8 " + "-" * 27 + "O*------*O" + "-" * 27 + " *"
BOARD = "-" * 26 + "XXX-----OOO" + "-" * 27  # after c4 c5
ROWS = textwrap.wrap(BOARD, 8, break_on_hyphens=False)
FROM_BOARD = f"{BOARD} X;c6b5"


def in_rows(moves, width, number=lambda i: ""):
    starts = enumerate(range(0, len(moves), width))
    return "\n".join(number(i) + " ".join(moves[at : at + width]) for i, at in starts)


def as_pgn(moves, number=lambda i: f"{i + 1}. "):
    tags = '[Event "Café 1977"]\n[Result "34-30"]\n[Black "Zoë"]\n[White "Al"]\n'
    return tags + in_rows([move.upper() for move in moves], 2, number) + "\n"


def as_ggf(moves, board=START, kind="8", result="+4.000"):
    turns = "".join(f"{'BW'[i % 2]}[{move}/1.5/0.01]" for i, move in enumerate(moves))
    return f"1 (;GM[Othello]PB[Zoë]PW[Al]RB[1720]TY[{kind}]RE[{result}]BO[{board}]{turns};)\n"


def as_quest(moves, *more):
    turns = [{"t": 7, "m": move.replace("pass", "-")} for move in moves]
    players = [{"name": "Zoë"}, {"name": "Al"}]
    return json.dumps({"players": players, "position": {"moves": [*turns, *more]}})


def as_sgf(moves):
    turns = "".join(f";{'BW'[i % 2]}[{move.replace('pass', '')}]" for i, move in enumerate(moves))
    return f"(;FF[4]GM[2]PB[Zoë]PW[Al]RE[B+4]{turns})"


def bare(moves):
    return "".join(moves).replace("pass", "")


LAYOUTS = [
    "".join,
    lambda moves: " ".join(moves).upper(),
    lambda moves: ", ".join(moves) + ",",
    lambda moves: '"' + "-".join(moves).replace("pass", "PA") + '"',
    lambda moves: "\t".join(move for move in moves if move != "pass"),
    lambda moves: "Club night, table B2, 3rd round\n" + "".join(moves),
    lambda moves: "# a comment on f5 d6 c3 d3 c4\nZoë v Al: " + "".join(moves) + " 34-30",
    lambda moves: "1056798,-1," + "".join(moves),
    lambda moves: " ".join(f"{i}.{move}" for i, move in enumerate(moves, 1)),
    lambda moves: in_rows(moves, 1),
    lambda moves: in_rows(moves, 10),
    lambda moves: in_rows(moves, 2, lambda i: f"{i + 1}) "),
    lambda moves: in_rows(moves, 1).replace("\n", "\n\n"),
    lambda moves: in_rows(moves, 12).replace("\n", "\n\n"),
    lambda moves: "\n".join(textwrap.wrap("".join(moves).replace("pass", ""), 33)),
    lambda moves: "Game # 3: " + "".join(moves),
    lambda moves: "2. Table B2\nG1: " + "".join(moves),
    lambda moves: "R2 " + " ".join(moves),
    lambda moves: '[Event "Round # 3"] ' + "".join(moves),
    lambda moves: in_rows(moves, 2, lambda i: f"{i + 1}. ").replace("\n", " is best I say\n"),
    lambda moves: as_pgn(moves).replace("\n", " (1... f6 (1... f4) 2. e6) ; or a1\n"),
    lambda moves: in_rows(moves, 1, lambda i: f"{i // 2 + 1}{'...' if i % 2 else '.'} "),
    as_pgn,
    lambda moves: as_pgn(moves, lambda i: f"{2 * i + 1}. {{ a1 was no move }} ") + "34-30",
    as_ggf,
    as_quest,
    as_sgf,
]
COLUMNS = [
    "4453\n4455",
    "4 4 5 3\n\n4,4,5,5 # even",
    "1. 4 4\n2. 5 3\n1. 4 4 2. 5 5",
    "1. 4\n2. 4\n3. 5\n4. 3\n\n1) 4 4\n2) 5 5",
    "1 4453\n2 4455",
    "[4, 4, 5, 3]\n(4 4 5 5)",
    "4453.\n4.4.5.5",
    "4453: red wins\n4 4 5 5 (1:0)",
    "Game 1 4 4 5 3\nAnn 4 4 5 5",
    "Game 123\n4453\nGame 112 4455",
    "4 4 5 3 Red wins in 7\n4455 1-0 // ok",
    "1. 4 4\n2. 5 3\n1-0\n1.4 4 2.5 5",
    "2. 4453\n3. 4455",
    "4453 2\n4455 -11",
    "4453 1-0\n4 4 5 5 1/2-1/2 # agreed",
    "Club night 2024\nGame 1\n4453\nGame 2: 4 4 5 5",
    '[Round "1"]\nAnn against Bo 4453\n4 4 5 5 Red wins',
    "4. 4. 5. 3.\n4:4:5:5",
    "1: 4 4\n2: 5 3\n1: 4455",
    "?pos=4,4,5,3\n?pos=4%2C4%2C5%2C5",
    "Game 1: 4453\nPartie à deux: 4455",
    "1. https://connect4.gamesolver.org/de/?pos=4453&x=1\nsee example.org/c4?lang=2&pos=4455.",
]
SLIPS = {
    "f5d6c3d3a1f4": "move 5, a1, is illegal",
    "f5d6c3d3i9f4": "move 5, 'i9', is not a move",
    "f5d6c3d3cf4f6": "move 5, 'c', is not a move",
    "f5 d6 c3 oops d3 c4": "move 4, 'oops', is not a move",
    "f5 d6 c3 d3 c4 4f": "move 6, '4f', is not a move",
    "f5 d6 c3 d3 c4 f14 g15": "move 6, 'f14', is not a move",
    "1. f5 d6\n2. c3 ff": "move 4, 'ff', is not a move",
    "1. f5 d6\n2. c13": "move 3, 'c13', is not a move",
    "1. f5 d6 2. c3 (2. c5 f4": "never closed",
    "The Tiger opening: f5d6c3x": "move 4, 'x', is not a move",
    in_rows([*OTHER[:20], "d4", *OTHER[21:]], 20): "move 21, d4, is illegal",
    in_rows([*OTHER[:18], "d4", *OTHER[19:]], 20): "move 19, d4, is illegal",
    "a1 d6 c3": "move 1, a1, is illegal; the moves there are d3 c4 f5 e6",
    "f5 pass": "move 2, pass, is illegal; the moves there are f4 d6 f6",
    "e6f4e3f6g5d6e7f5c5a1": "move 10, a1, is illegal: the game is over",
    f"{BOARD[1:]} X;c6": "is not 64 squares",
    as_ggf(OTHER, kind="10"): "10x10",
    as_ggf(OTHER, kind="s8a"): "anti",
    as_ggf(OTHER, kind="8kr20"): "komi",
    as_ggf(OTHER, kind="88"): "octagonal",
    as_ggf(OTHER, board="8 --- *"): "is not 64 squares",
    "https://hexworld.org/board/#7,a1b2": "a game of hex, not of othello",
}
OTHELLO = [
    *(
        (between.join(map(write, games)), [*map(bare, games)])
        for games in [[WRITTEN, OTHER[:20], OTHER]]
        for write in LAYOUTS
        for between in ("\n", "\n\n\n")
    ),
    *((f"f5d6c3\n{text}\nf5f6e6", ["f5d6c3", f"!{why}", "f5f6e6"]) for text, why in SLIPS.items()),
    (
        f"f5d6\n{as_ggf(OTHER)}f5f6\n{as_ggf(OTHER)[:-9]}",
        ["f5d6", bare(OTHER), "f5f6", "!cut short"],
    ),
    (as_ggf(WRITTEN, kind="s8r14"), [bare(WRITTEN)]),
    ('[Variant "XOT"]\n1. c4 c5 2. c6 *\n[Variant "anti"]\n1. c4', ["c4c5c6", "!variant: anti"]),
    ('[Date "?"]\n[Date "0.0.0"]\n[Black "a"]\n\n1. c4 c5 *', ["c4c5"]),
    ('[Black "a"]\n[White "b"]\n\n[Black "c"]\n[White "d"]\nc4c5', ["", "c4c5"]),
    (
        '[Black "a"]\n1. c4 c5 2. c6 (2. d6\n\nc3 (2... e3\n(2... c7)) 3. b4)\n2... b5 *',
        ["c4c5c6b5"],
    ),
    ("Club night (round one\n1) c4 c5\n2) c6", ["c4c5c6"]),
    (f"{BOARD} X;C6B5\n{BOARD.lower()}x c6 b5\nf5d6", [FROM_BOARD, FROM_BOARD, "f5d6"]),
    ("\n".join([*ROWS, "Black to move", "c6 b5"]), [FROM_BOARD]),
    (f'"{BOARD} X;c6b5"', [FROM_BOARD]),
    (f"{BOARD} O\nc3", [f"{BOARD} O;c3"]),
    (f"{BOARD} X; C6:+2; D6:-4;\n{BOARD} O;", [f"{BOARD} X;", f"{BOARD} O;"]),
    (as_ggf(["c6", "b5"], board=f"8 {' '.join(ROWS).replace('X', '*')} *"), [FROM_BOARD]),
    ('[SetUp "1"]\n[FEN "8/8/8/2PPP3/2ppp3/8/8/8 b - - 0 1"]\n1. c6 b5', [FROM_BOARD]),
    (f'[FEN "{BOARD} X"]\n[Black "a"]\n1. c6 b5', [FROM_BOARD]),
    (f"{'-' * 70}\nf5d6\n{'x' * 64}\n{'*' * 65}\nf5f6", ["f5d6", "f5f6"]),
    (f"[{as_quest(['c4'])},\n{as_quest(['f5'], {'s': 'LOSE:RESIGN'})}]", ["c4", "f5"]),
    (as_quest(OTHER)[:-9], ["!not valid JSON"]),
    ('{"position": {"moves": 3}}', ["!no list of moves"]),
    ("(;FF[4]GM[11]SZ[7];B[d4])", ["!a game of hex"]),
    ("Nothing to see", []),
    ("Our night (B2 league\nf5f6 :)\nf5f4", ["f5f6", "f5f4"]),
    ('[Black "a"]\n1. c4 c5 2. c6 (d6\nc3) b5', ["c4c5c6b5"]),
    ("# {\nf5d6\n# }\nf5f4", ["f5d6", "f5f4"]),
    ("Source: http://example.org/?id=3&pos=12\nf5d6", ["f5d6"]),
    ("(;FF[4]GM[Othello]SZ[8]B[f5];W[d6];)", ["f5d6"]),
    ("(;GM[2];B[f5]W[d6]B[c3])(;GM[2];B[f5]C[B];W[d6])", ["!two moves", "f5d6"]),
    (f"{'-' * 15}o{'-' * 15}\nf5d6", ["f5d6"]),
    (as_quest(["c4"], {"s": None}), ["c4"]),
]
CONNECT4 = [
    *((text, ["4453", "4455"]) for text in COLUMNS),
    ("44x3\n4 8 5\nGame 44538", ["!move 3, 'x'", "!move 2, '8'", "!move 5, '8'"]),
    ("4 4 ab 5 3\n?pos=4404", ["!move 3, 'a'", "!move 3, '0'"]),
]
HEXWORLD = "https://hexworld.org/board/#"
HEX = [
    (f"{HEXWORLD}7r9c1,b2c3,a4\nMine: {HEXWORLD}7x7n,g7a1:rb.", ["b2c3a4", "g7a1"]),
    (f"{HEXWORLD}11c1,b2\n{HEXWORLD}7,b2:sc3\n{HEXWORLD}7,b2:p", ["!11x11", "!swap", "!':p'"]),
    (f'[Link "{HEXWORLD}7c1,b2c3"]\n1. b2 c3', ["b2c3"]),
    ("h4 d4 e3\nh4 i5 d4 e3", ["!move 1, 'h4'", "!move 1, 'h4'"]),
    ("1.b2 2.c3 3.a12\n1.b2 2.a12 3.k9", ["!move 3, 'a12'", "!move 2, 'a12'"]),
    ("b2\nc3\nh9", ["!move 3, 'h9'"]),
    (
        "1.b2 2.b2",
        ["!is illegal; the moves there are a1 b1 c1 d1 e1 f1 g1 a2 c2 d2 e2 f2 and more"],
    ),
    ("1. d4\n2. swap\n3. c5\n1.d4 2.swap", ["!move 2, 'swap'", "!move 2, 'swap'"]),
    (f"With no swap: b2 c3\n{HEXWORLD}7c1%2Cd4c5", ["b2c3", "d4c5"]),
    ("R2\nb2 c3", ["b2c3"]),
    ("(;AP[HexGui:0.9]FF[4]GM[11]SZ[7];B[b2]C[not ;W[a1\\])](;W[c3];B[resign])(;W[d4]))", ["b2c3"]),
    ("(;FF[4]SZ[7]SO[http://www.littlegolem.com];W[bb];B[cd])\n(;SZ[7];B[A1])", ["b2c4", "a1"]),
    ("(;SZ[13];B[b2])(;SZ[7];B[b2];W[swap-pieces])", ["!13x13", "!swap"]),
    ("(;SZ[7]AB[a1][bb];W[c3])", [f"X{'-' * 7}X{'-' * 40} O;c3"]),
    ("(;SZ[7];W[b2];B[c3])(;SZ[7];B[b2];W[h1])", ["!take turns", "!move 2, 'h1'"]),
    ("(;SZ[7];B[b2];W[c3", ["!not valid SGF"]),
]
CASES = {"othello": OTHELLO, "connect4": CONNECT4, "hex": HEX}
# To be strung together at random.
PIECES = [
    *'[]"(){};\n\n    .-#:,144é²',
    *(
        "f5",
        "d6",
        "c3",
        "d3",
        "b11",
        "pa",
        "1. ",
        "2. ",
        "453",
        "Game ",
        "34-30",
        "1-0",
        BOARD + " X",
    ),
    *('[Black "a"]', "(;B[", "BO[", "TY[", ";)", "?pos=", f"{HEXWORLD}7,"),
]


def read_games(game, text):
    found = []
    for record in parse_records(game, text):
        line, board = follow(game, record.moves, record.start), ""
        if record.start is not None and (record.start != game.start(1)).any():
            squares = "".join("-XO"[stone] for stone in game.board(record.start)[0])
            board = f"{squares} {'XO'[game.mover(record.start)[0]]};"
        problem = record.problem or line.problem
        found.append(f"!{problem}" if problem else board + format_moves(game, line.moves))
    return found


def assert_read(found, expected, text):
    assert len(found) == len(expected), (found, text)
    for game, right in zip(found, expected, strict=True):
        assert (game[:1] == "!" and right[1:] in game) if right[:1] == "!" else game == right, text
