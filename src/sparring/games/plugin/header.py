"""A game that is a C++ header. Each machine compiles it once, and keeps the library."""

import ctypes
import hashlib
import json
import os
import pickle
import platform
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from traceback import FrameSummary
from typing import Any, NoReturn

from sparring.errors import GameError, UsageError
from sparring.games.core import CORE, States
from sparring.games.game import Board
from sparring.games.plugin.description import Description
from sparring.games.plugin.game import Hung, PluginGame, ended_by, located
from sparring.games.plugin.seats import needs_seats
from sparring.games.source import Source, cache_folder

NATIVE = Path(__file__).parents[2] / "native"
FLAGS = (
    *("-std=c++20", "-O2", "-g1", "-shared", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off"),
    *(("-pthread", "-Wl,--wrap=exit,--no-as-needed", "-ldl") if sys.platform == "linux" else ()),
    *(("-mavx2", "-mbmi", "-mbmi2", "-mpopcnt") if CORE.endswith("avx2") else ()),
)
ERRORS_SHOWN, TRIAL_SECONDS = 5, 60
FAULT_SUFFIX = ".fault"
_OWN_FILE = "sparring-game.hpp"  # the header's name in a library, which serves every copy of it
_ABANDONED = re.compile(rb"abandoned(?: \d+)+")  # as native/plugin/guard.hpp words it


class HeaderGame(PluginGame):
    def __init__(self, library: Path, source: Source, about: Description | None = None) -> None:
        """`about` takes the place of what the library says of itself."""
        try:
            loaded = ctypes.CDLL(str(library))
        except OSError as error:
            raise GameError(f"{source.path} compiles, but cannot be loaded: {error}") from None
        loaded.sparring_rules.restype = ctypes.c_void_p
        loaded.sparring_description.restype = ctypes.c_char_p
        about = about or Description.of(source.path, _read_json(loaded.sparring_description()))
        self._library, self._lines = library, source.text.split("\n")
        super().__init__(loaded.sparring_rules(ctypes.c_double(Hung.seconds)), about, source)

    def setting(self, name: str, value: bool) -> str:
        return f"static constexpr bool k{name.title().replace('_', '')} = {str(value).lower()};"

    def browser_macros(self) -> dict[str, object]:
        assert self.source
        if not (self.about.draws_planes or {"board", "text"} & {*self.about.methods}):
            raise UsageError(f"{self.where} needs board(), text() or kPieces = 2 for a site")
        copy = cache_folder() / "games" / f"{self.source.digest}.hpp"  # it may come from a run
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(f"{self.source.text}\n", encoding="utf-8")
        name = self.source.class_name or _class_name(self.source)
        return {"OWN": f'"{copy}"', "CLASS": name, "CAP": self.about.cap}

    def action_name(self, state: States, action: int) -> str:
        return str(self._shown(state, action)["action_name"])

    def text(self, state: States) -> str | None:
        return self._shown(state, -1).get("text") or self.everyones_text(state)

    def own_board(self, state: States) -> Board | None:
        return self._shown(state, -1).get("board") or super().own_board(state)

    def seen_by(self, state: States, player: int) -> tuple[Board | None, str | None]:
        if not self.hides:
            return super().seen_by(state, player)
        shown = self._shown(state, -1, player)
        return shown.get("board"), shown.get("text")

    def _shown(self, state: States, action: int, player: int = -1) -> dict[str, Any]:
        return _read_json(self.show(state, action, player))

    def _blame(self, method: str, moves: list[int], cause: BaseException | bytes | str) -> NoReturn:
        if not (isinstance(cause, bytes) and _ABANDONED.fullmatch(cause)):
            super()._blame(method, moves, cause)
        number, *offsets = map(int, cause.split()[1:])
        what = ended_by(number) if number else "called exit()"
        raise self.fault(located(what, self._frames(offsets), self.source, method), moves)

    def _frames(self, offsets: list[int]) -> list[FrameSummary]:
        """The header's own, from the outermost. Without addr2line there are none."""
        command = ["addr2line", "-Cfie", str(self._library), *map(hex, offsets or [0])]
        try:
            told = subprocess.run(command, capture_output=True, errors="replace", check=False)
        except OSError:
            return []
        frames, lines = [], told.stdout.splitlines()
        for function, place in zip(lines[::2], lines[1::2], strict=False):
            path, _, after = place.rpartition(":")
            number = after.partition(" ")[0]
            if path.endswith(f"/{_OWN_FILE}") and number.isdigit():
                name = function.partition("(")[0].rpartition("::")[2]
                text = "".join(self._lines[int(number) - 1 : int(number)])
                frames.append(FrameSummary(self.where, int(number), name, line=text))
        return frames[::-1]


def header_game(source: Source) -> HeaderGame:
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    wrapper = [path.read_text() for path in sorted(NATIVE.glob("plugin/*.hpp"))]
    recipe = repr(
        (source.digest, wrapper, compiler, FLAGS, platform.machine(), platform.libc_ver())
    )
    name = f"games/{hashlib.sha256(recipe.encode()).hexdigest()[:24]}.so"
    library = source.cache / name
    if not (os.access(library, os.R_OK) and library.stat().st_uid == os.getuid()):
        library = cache_folder() / name
    if not library.exists():
        try:
            library.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=library.parent) as folder:
                built = _compile(source, compiler, Path(folder))
                _try_apart(source, built)
                built.replace(library)
        except OSError as error:
            raise UsageError(
                f"cannot build {source.path}: {error.filename}: {error.strerror}. A header needs a "
                "C++20 compiler (CXX names one), and a folder to keep it in (XDG_CACHE_HOME)"
            ) from None
    game = HeaderGame(library, source)
    return game if not needs_seats(game) else HeaderGame(library, source, game.about.with_seats())


def _compile(source: Source, compiler: list[str], folder: Path) -> Path:
    game = source.class_name or _class_name(source)
    (folder / _OWN_FILE).write_text(f"{source.text}\n", encoding="utf-8")
    main = f'#include "{_OWN_FILE}"\n#include "plugin/guard.hpp"\nSPARRING_PLUGIN({game})\n'
    (folder / "main.cpp").write_text(main, encoding="utf-8")
    command = [*compiler, *FLAGS, "-I", str(NATIVE), "main.cpp", "-o", "game.so"]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False)
    if done.returncode:
        lines = done.stderr.replace(f"{NATIVE}/", "").replace(_OWN_FILE, source.path).splitlines()
        errors = (
            [line for line in lines if "static assertion" in line]
            or [line for line in lines if "error" in line]
            or lines
        )
        raise GameError("\n  ".join([f"{source.path} does not compile:", *errors[:ERRORS_SHOWN]]))
    return folder / "game.so"


def _class_name(source: Source) -> str:
    """The outermost class that has a kName, within any namespace that is still open there."""
    parts = re.split(r"^(?:struct|class)\s+(\w+)", source.text, flags=re.MULTILINE)
    bodies = zip(parts[1::2], parts[2::2], strict=True)
    names = [name for name, body in bodies if re.search(r"\bkName\b", body)]
    if len(names) != 1:
        raise UsageError(
            f"{source.path} has {len(names)} classes with a kName; write one, or name the game's, "
            f"as in {source.path}:{names[0] if names else 'Class'}"
        )
    before = source.text[: source.text.index("kName")]
    still_open = re.split(r"^\}[^\S\n]*(?://|$)", before, flags=re.MULTILINE)[-1]
    spaces = re.findall(r"^namespace\s+([\w:]+)\s*\{", still_open, re.MULTILINE)
    return "::".join([*spaces, names[0]])


def _try_apart(source: Source, library: Path) -> None:
    """Plays it in another process first, since C++ that writes astray could ruin this one."""
    command = [sys.executable, "-P", "-m", f"{__package__}.trial", str(library)]
    try:
        code = subprocess.run(
            command,
            input=pickle.dumps(source),
            capture_output=True,
            timeout=TRIAL_SECONDS,
            check=False,
        ).returncode
    except subprocess.TimeoutExpired:
        raise GameError(
            f"{source.path}: a few random games took over {TRIAL_SECONDS} s; "
            "one of its loops may never end"
        ) from None
    if (fault := library.with_suffix(FAULT_SUFFIX)).exists():
        raise pickle.loads(fault.read_bytes())
    if code < 0:
        raise GameError(
            f"{source.path} crashed in random games ({signal.Signals(-code).name}); look for an "
            "index out of range, a division by zero or a failed assert"
        )


def _read_json(data: bytes) -> dict[str, Any]:
    return dict(json.loads(data.decode(errors="replace"), strict=False))
