"""A game that is a C++ header. Each machine compiles it once, and keeps the library."""

import ctypes
import hashlib
import json
import os
import platform
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sparring.errors import GameError, UsageError
from sparring.games.interface import CORE, States
from sparring.games.plugin.description import Description
from sparring.games.plugin.game import PluginGame
from sparring.games.source import Source, cache_folder

NATIVE = Path(__file__).parents[2] / "native"
FLAGS = (
    *("-std=c++20", "-O2", "-shared", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off"),
    *(("-mavx2", "-mbmi", "-mbmi2", "-mpopcnt") if CORE.endswith("avx2") else ()),
)
ERRORS_SHOWN, TRIAL_SECONDS = 5, 60


class HeaderGame(PluginGame):
    def __init__(self, library: Path, source: Source) -> None:
        try:
            loaded = ctypes.CDLL(str(library))
        except OSError as error:
            raise GameError(f"{source.path} compiles, but cannot be loaded: {error}") from None
        loaded.sparring_rules.restype = ctypes.c_void_p
        loaded.sparring_description.restype = ctypes.c_char_p
        about = Description.of(source.path, _read_json(loaded.sparring_description()))
        super().__init__(loaded.sparring_rules(), about, source)

    def action_name(self, state: States, action: int) -> str:
        return str(self._shown(state, action)["action_name"])

    def text(self, state: States) -> str | None:
        return self._shown(state, -1).get("text")

    def own_board(self, state: States) -> Sequence[Sequence[object]] | None:
        return self._shown(state, -1).get("board")

    def _shown(self, state: States, action: int) -> dict[str, Any]:
        return _read_json(self.show(state, action))


def header_game(source: Source) -> HeaderGame:
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    wrapper = [(NATIVE / "plugin" / name).read_text() for name in ("rules.hpp", "header.hpp")]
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
    return HeaderGame(library, source)


def _compile(source: Source, compiler: list[str], folder: Path) -> Path:
    game = source.class_name or _class_name(source)
    named = json.dumps(source.path, ensure_ascii=False)
    (folder / "game.hpp").write_text(f"#line 1 {named}\n{source.text}\n", encoding="utf-8")
    main = f'#include "game.hpp"\n#include "plugin/header.hpp"\nSPARRING_PLUGIN({game})\n'
    (folder / "main.cpp").write_text(main, encoding="utf-8")
    command = [*compiler, *FLAGS, "-I", str(NATIVE), "main.cpp", "-o", "game.so"]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False)
    if done.returncode:
        lines = done.stderr.replace(f"{NATIVE}/", "").splitlines()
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
    """Plays it in another process first, since a crash in C++ would take this one with it."""
    command = [sys.executable, "-P", "-m", f"{__package__}.trial", str(library)]
    try:
        code = subprocess.run(
            command, capture_output=True, timeout=TRIAL_SECONDS, check=False
        ).returncode
    except subprocess.TimeoutExpired:
        raise GameError(
            f"{source.path}: a few random games took over {TRIAL_SECONDS} s; "
            "one of its loops may never end"
        ) from None
    if code < 0:
        raise GameError(
            f"{source.path} crashed in random games ({signal.Signals(-code).name}); look for an "
            "index out of range, a division by zero or a failed assert"
        )


def _read_json(data: bytes) -> dict[str, Any]:
    return dict(json.loads(data.decode(errors="replace"), strict=False))
