"""The page as a static site that thinks in the browser."""

import hashlib
import importlib.util
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from sparring.errors import SparringError, UsageError
from sparring.games import Game
from sparring.models.inference.model import Model
from sparring.play.browser.catalog import SLOW_MASTER, Opponent, catalog
from sparring.play.browser.program import flatten, in_integers
from sparring.play.browser.server import page_files

NATIVE = Path(__file__).parents[2] / "native"
SOURCES = ("wasm/module.cpp", "models/pattern/layer.cpp")
FLAGS = (
    *("-target", "wasm32-wasi", "-mexec-model=reactor", "-msimd128", "-std=c++20", "-O2", "-s"),
    "-ffp-contract=off",  # as in CMakeLists.txt, so that both builds search alike
    "-Wl,-z,stack-size=1048576",
)


def site_files(data: bytes, model: Model, name: str) -> dict[str, bytes]:
    """All but index.html lie in a folder named after their content, so no cache mixes exports."""
    offered = catalog(model.game, [Opponent("model", name, "", levels=True)], thinks="browser")
    kernel, encoding = model.kernel, model.encoding
    if not kernel:
        offered["levels"][-1] |= SLOW_MASTER
    files = page_files(model.game) | {
        "catalog.json": json.dumps(offered).encode(),
        "network.bin": in_integers(kernel.packed, encoding) if kernel else flatten(data, encoding),
        "core.wasm": compile_core(model.game),
    }
    folder = hashlib.sha256(b"".join(files[name] for name in sorted(files))).hexdigest()[:12]
    index = files.pop("index.html").replace(
        b'<base href="./">', f'<base href="{folder}/">'.encode()
    )
    return {"index.html": index} | {f"{folder}/{name}": data for name, data in files.items()}


def compile_core(game: Game) -> bytes:
    if importlib.util.find_spec("ziglang") is None:
        raise UsageError("--web needs a WebAssembly compiler: pip install ziglang")
    with tempfile.TemporaryDirectory(prefix="sparring-") as folder:
        out = Path(folder, "core.wasm")
        command = [sys.executable, "-m", "ziglang", "c++", *FLAGS, f"-DSPARRING_GAME={game.name}"]
        command += [
            "-I",
            str(NATIVE),
            *(str(NATIVE / source) for source in SOURCES),
            "-o",
            str(out),
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SparringError(f"the WebAssembly build failed:\n{done.stderr[-2000:]}")
        return out.read_bytes()
