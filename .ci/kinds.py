"""A lint rule: code asks a game what it can do, and never which game or kind of game it is.

python .ci/kinds.py FILE...
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
NAMES = "|".join(path.parent.name for path in ROOT.glob("native/games/*/game.hpp"))
# The readers of records compare a game with the one that a file names.
OWN_FOLDER = re.compile(rf"games/({NAMES}|plugin|records|stones)\b")
KIND = re.compile(rf"\b(has_stones|is_(bundled|plugin|builtin|{NAMES}))\b")
CLASS = re.compile(rf"\b(\w+Game|{NAMES.title()})\b")
LITERAL = re.compile(rf"""['"]({NAMES})['"]""")
SUBJECT = re.compile(r"\b(game|rules)(\.name|\.id|_id)?\b")


def questions(node: ast.AST) -> Iterator[tuple[int, str]]:
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return
        case ast.ImportFrom(module=str(module)) if re.match(
            rf"sparring\.games\.({NAMES}|stones)\b", module
        ):
            yield node.lineno, f"imports {module}"
        case ast.Call(func=ast.Name(id="isinstance"), args=[_, kind]) if CLASS.search(
            ast.unparse(kind)
        ):
            yield node.lineno, "asks for a game's class"
        case ast.Compare() | ast.Call(func=ast.Attribute(attr="startswith")):
            if LITERAL.search(text := ast.unparse(node)) and SUBJECT.search(text):
                yield node.lineno, "asks for a game's name"
    for child in ast.iter_child_nodes(node):
        yield from questions(child)


def faults(path: Path) -> Iterator[tuple[int, str]]:
    text = path.read_text()
    for number, line in enumerate(text.splitlines(), start=1):
        if KIND.search(line) or (
            path.suffix != ".py" and re.search(f"= {LITERAL.pattern}", line) and "==" in line
        ):
            yield number, "asks for a game's kind"
    if path.suffix == ".py" and not OWN_FOLDER.search(path.as_posix()):
        yield from questions(ast.parse(text))


if __name__ == "__main__":
    found = [f"{path}:{line}: {what}" for path in sys.argv[1:] for line, what in faults(Path(path))]
    sys.exit("\n".join([*found, "Give games/game.py an ability to ask for."]) if found else 0)
