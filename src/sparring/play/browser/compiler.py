"""Compiles a game's session to WebAssembly. Zig keeps what it has compiled before."""

import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path

from sparring.errors import SparringError, UsageError
from sparring.games import Game

NATIVE = Path(__file__).parents[2] / "native"
SOURCES = ("wasm/module.cpp", "models/pattern/layer.cpp", "models/resnet/steps.cpp")
FLAGS = (
    *("-target", "wasm32-wasi", "-mexec-model=reactor", "-msimd128", "-std=c++20", "-O2", "-s"),
    "-ffp-contract=off",  # as in CMakeLists.txt, so that both builds search alike
    "-Wl,-z,stack-size=8388608",
)


def compile_core(game: Game) -> bytes:
    macros = [f"-DSPARRING_{name}={value}" for name, value in game.browser_macros().items()]
    if importlib.util.find_spec("ziglang") is None:
        raise UsageError("--web needs a WebAssembly compiler: pip install ziglang")
    with tempfile.TemporaryDirectory(prefix="sparring-") as folder:
        out = Path(folder, "core.wasm")
        command = [sys.executable, "-m", "ziglang", "c++", *FLAGS, *macros, "-I", str(NATIVE)]
        command += [*(str(NATIVE / source) for source in SOURCES), "-o", str(out)]
        done = subprocess.run(command, capture_output=True, errors="replace", check=False)
        if done.returncode:
            errors = [line for line in done.stderr.splitlines() if "error" in line]
            raise SparringError(
                "\n  ".join([f"{game.name} does not compile for a browser:", *errors[:5]])
            )
        return out.read_bytes()
