"""The files of the page, for one game."""

import base64
import hashlib
from pathlib import Path

from sparring.games import Game

PAGE = Path(__file__).parent / "page"
GENERAL = "general"  # the view of a game that has none of its own
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def view_of(game: Game) -> str:
    """By its id without any parameters, since a user's game may have a built-in one's name."""
    if game.presenter:
        return game.presenter.view
    name = game.id.partition("(")[0]
    return name if name in (path.stem for path in PAGE.glob("games/*.js")) else GENERAL


def page_files(game: Game) -> dict[str, bytes]:
    """A view that is not to look like Othello's has a style sheet too."""
    files = {path.name: path.read_bytes() for path in PAGE.iterdir() if path.suffix in TYPES}
    own = {f"games/view{p.suffix}": p.read_bytes() for p in PAGE.glob(f"games/{view_of(game)}.*")}
    if not game.is_duel:
        own |= {f"dealt/{path.name}": path.read_bytes() for path in PAGE.glob("dealt/*.js")}
        own["main.js"] = b'import "./dealt/main.js";\n'
        own["games/view.css"] = (
            own.get("games/view.css", b"") + (PAGE / "dealt/style.css").read_bytes()
        )
    script = files["index.html"].partition(b"<script>")[2].partition(b"</script>")[0]
    allowed = b"sha256-" + base64.b64encode(hashlib.sha256(script).digest())
    files["index.html"] = files["index.html"].replace(b"START_HASH", allowed)
    return files | {"games/view.css": b":root {}\n"} | own
