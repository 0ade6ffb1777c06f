"""The core under sanitizers, and on CPUs other than this one by way of QEMU."""

import functools
import platform
import subprocess
import sys
import tempfile

import numpy as np
import pytest

from sparring.games import DEFAULT_GAME
from sparring.models.inference.weights import load_checked
from support import GAMES, OTHELLO, ROOT, new_learner, small_config

pytestmark = [pytest.mark.slow, pytest.mark.builds]
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="cross-checks run from x86-64")
COMMON = ["-std=c++20", "-ffp-contract=off", "-Wno-psabi", f"-I{ROOT / 'native'}"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"]


@functools.cache
def exercise(game, compiler, *flags, emulator=()):
    with tempfile.TemporaryDirectory() as folder:
        source, program = ROOT / "tests/native/exercise.cpp", f"{folder}/exercise"
        command = [compiler, *COMMON, f"-DSPARRING_GAME={game}", *flags, source, "-o", program]
        subprocess.run(command, check=True)
        done = subprocess.run([*emulator, program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return int(done.stdout, 16)


def kernel_outputs(folder, compiler, flags, layers, emulator=()):
    """The instruction sets that gave the same bits as the installed kernel."""
    config = small_config(network__patterns=["a1 b1 c1"], network__embedding=8, network__width=72)
    kernel, states = load_checked(new_learner(config).weights(0), 1).model, [OTHELLO.start(1)]
    while len(states) < 23:
        states.append(OTHELLO.play(states[-1], OTHELLO.legal(states[-1]).argmax(axis=1)))
    expected = np.concatenate(kernel.evaluate(np.concatenate(states)), axis=None).view(np.uint32)
    command, layer = [compiler, *COMMON, *flags], ROOT / "native/models/pattern/layer.cpp"
    for name, own in layers.items():
        made = [f"-DSPARRING_FORWARD=forward_{name}", *own, "-c", layer, "-o", f"{name}.o"]
        subprocess.run([*command, *made], cwd=folder, check=True)
    linked = [ROOT / "tests/native/kernel.cpp", *(f"{name}.o" for name in layers), "-o", "kernel"]
    subprocess.run([*command, *linked], cwd=folder, check=True)
    lines = subprocess.check_output([*emulator, folder / "kernel"], input=kernel.packed).decode()
    rows = map(str.split, lines.splitlines())
    return [name for name, *bits in rows if [*map(int, bits)] == expected.tolist()]


def test_the_integer_kernel_stays_within_its_memory(tmp_path):
    assert kernel_outputs(tmp_path, "c++", SANITIZERS, {"portable": []}) == ["portable"]


@on_x86
def test_the_integer_kernel_gives_the_same_bits_on_arm(need, tmp_path):
    compiler, emulator = need("aarch64-linux-gnu-g++"), (need("qemu-aarch64"),)
    layers = {"portable": [], "neon_dot": ["-march=armv8.2-a+dotprod"]}
    flags = ["-O1", "-static", "-DSPARRING_NEON_DOT"]
    assert kernel_outputs(tmp_path, compiler, flags, layers, emulator) == list(layers)


@pytest.mark.parametrize("game", GAMES)
def test_sanitizers_find_no_leak_overflow_or_undefined_behaviour(game):
    assert exercise(game, "c++", *SANITIZERS) == exercise(game, "c++", "-O3")


def test_sanitizers_find_nothing_in_go_and_chess(tmp_path):
    source, program = ROOT / "tests/native/bundled.cpp", tmp_path / "bundled"
    subprocess.run(["c++", *COMMON, *SANITIZERS, source, "-o", program], check=True)
    done = subprocess.run([program], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    assert int(done.stdout) > 1000


@pytest.mark.parametrize("flags", [["-fsanitize=thread"], SANITIZERS], ids=["threads", "memory"])
def test_sanitizers_find_nothing_in_the_engines_threads(flags, tmp_path):
    source, program = ROOT / "tests/native/engine.cpp", tmp_path / "engine"
    command = ["c++", *COMMON, "-DSPARRING_GAME=othello6", "-O1", "-pthread", *flags]
    subprocess.run([*command, source, "-o", program], check=True)
    # ThreadSanitizer cannot start under the wider address randomisation of newer kernels.
    done = subprocess.run(["setarch", "-R", program], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    assert int(done.stdout) > 10


@on_x86
def test_arm_plays_the_same_games_bit_for_bit(need):
    compiler, emulator = need("aarch64-linux-gnu-g++"), (need("qemu-aarch64"),)
    on_arm = exercise(DEFAULT_GAME, compiler, "-O3", "-static", emulator=emulator)
    assert on_arm == exercise(DEFAULT_GAME, "c++", "-O3")


@on_x86
def test_the_installed_package_runs_on_a_cpu_without_avx(need, monkeypatch):
    # It would force kernels for the real CPU on NumPy.
    monkeypatch.delenv("OPENBLAS_CORETYPE", raising=False)
    code = "from sparring.games import *; print(CORE, GAMES['othello'].count_lines(.start(1), 6, True)[0])"
    command = [need("qemu-x86_64"), "-cpu", "Nehalem", sys.executable, "-c", code]
    assert subprocess.check_output(command, text=True).split() == ["sparring._core", "8200"]
