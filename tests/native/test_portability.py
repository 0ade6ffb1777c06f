"""The core under sanitizers, and on CPUs other than this one by way of QEMU."""

import functools
import itertools
import platform
import subprocess
import sys

import numpy as np
import pytest

from sparring.games import BUILT_IN, DEFAULT_GAME
from sparring.models.inference.weights import load_checked
from support import DUELS, OTHELLO, ROOT, new_learner, small_config

pytestmark = [pytest.mark.slow, pytest.mark.builds]
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="cross-checks run from x86-64")
COMMON = ["-std=c++20", "-ffp-contract=off", "-Wno-psabi", f"-I{ROOT / 'native'}"]
KERNELS = [ROOT / "native/models" / each for each in ("pattern/layer.cpp", "resnet/steps.cpp")]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"]


@pytest.fixture(scope="module")
def conformance(tmp_path_factory):
    """Builds conformance.cpp with these games, and gives a way to run it."""

    @functools.cache
    def built(games, compiler, *flags):
        folder = tmp_path_factory.mktemp("conformance")
        lines = [f'#include "games/{game}/game.hpp"' for game in games]
        lines += ['#include "interface/compiled.hpp"']
        lines += [
            f"bool {game} = sparring::any::add_built_in<sparring::{game}::Type>();"
            for game in games
        ]
        (folder / "games.cpp").write_text("\n".join(lines))
        sources = [ROOT / "tests/native/conformance.cpp", "games.cpp"]
        subprocess.run(
            [compiler, *COMMON, "-w", "-pthread", *flags, *sources], cwd=folder, check=True
        )
        return folder / "a.out"

    def run(arguments, games, compiler, *flags, through=()):
        command = [*through, built(games, compiler, *flags), *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert (done.returncode, done.stderr) == (0, "")
        return int(done.stdout, 16)

    return run


def kernel_outputs(folder, compiler, flags, layers, emulator=()):
    """The instruction sets that gave the same bits as the installed kernel."""
    states = [OTHELLO.start(1)]
    while len(states) < 23:
        states.append(OTHELLO.play(states[-1], OTHELLO.legal(states[-1]).argmax(axis=1)))
    command, objects = [compiler, *COMMON, *flags], []
    for (name, own), source in itertools.product(layers.items(), KERNELS):
        objects.append(f"{name}-{source.stem}.o")
        made = [f"-DSPARRING_FORWARD=forward_{name}", *own, "-c", source, "-o", objects[-1]]
        subprocess.run([*command, *made], cwd=folder, check=True)
    linked = [ROOT / "tests/native/kernel.cpp", *objects, "-o", "kernel"]
    subprocess.run([*command, *linked], cwd=folder, check=True)
    agreeing = list(layers)
    for config in (
        small_config(network__patterns=["a1 b1 c1"], network__embedding=8, network__width=72),
        small_config(network__kind="resnet", network__blocks=2, network__width=9),
    ):
        kernel = load_checked(new_learner(config).weights(0), 1).model
        expected = np.concatenate(kernel(np.concatenate(states)), axis=None).view(np.uint32)
        lines = subprocess.check_output([*emulator, folder / "kernel"], input=kernel.packed)
        rows = map(str.split, lines.decode().splitlines())
        same = [name for name, *bits in rows if [*map(int, bits)] == expected.tolist()]
        agreeing = [name for name in agreeing if name in same]
    return agreeing


def test_the_integer_kernel_stays_within_its_memory(tmp_path):
    assert kernel_outputs(tmp_path, "c++", SANITIZERS, {"portable": []}) == ["portable"]


@on_x86
def test_the_integer_kernel_gives_the_same_bits_on_arm(need, tmp_path):
    compiler, emulator = need("aarch64-linux-gnu-g++"), (need("qemu-aarch64"),)
    layers = {"portable": [], "neon_dot": ["-march=armv8.2-a+dotprod"]}
    flags = ["-O1", "-static", "-DSPARRING_NEON_DOT"]
    assert kernel_outputs(tmp_path, compiler, flags, layers, emulator) == list(layers)


@pytest.mark.parametrize("game", BUILT_IN)
def test_sanitizers_find_no_leak_overflow_or_undefined_behaviour(conformance, game):
    assert conformance([game], BUILT_IN, "c++", *SANITIZERS)


@pytest.mark.parametrize("game", DUELS)
def test_sanitizers_find_no_race_among_the_engines_threads(conformance, game):
    # ThreadSanitizer cannot start under the wider address randomisation of newer kernels.
    flags, through = ["-fsanitize=thread"], ["setarch", "-R"]
    assert conformance([game, "engine"], tuple(DUELS), "c++", *flags, through=through) == 0


def test_the_manuals_game_needs_no_more_than_it_shows(conformance, tmp_path):
    code = (ROOT / "docs/games.md").read_text().partition("```cpp\n")[2].partition("```")[0]
    (tmp_path / "games/nim").mkdir(parents=True)
    (tmp_path / "games/nim/game.hpp").write_text(code)
    assert conformance(["nim"], ("nim",), "c++", f"-I{tmp_path}")


@on_x86
def test_arm_plays_the_same_games_bit_for_bit(conformance, need):
    compiler, emulator = need("aarch64-linux-gnu-g++"), [need("qemu-aarch64")]
    games = (DEFAULT_GAME,)
    on_arm = conformance(games, games, compiler, "-O3", "-static", through=emulator)
    assert on_arm == conformance(games, BUILT_IN, "c++", *SANITIZERS)


@on_x86
def test_the_installed_package_runs_on_a_cpu_without_avx(need, monkeypatch):
    # It would force kernels for the real CPU on NumPy.
    monkeypatch.delenv("OPENBLAS_CORETYPE", raising=False)
    code = "from sparring.games import *; g = get_game('othello')\n"
    code += "print(CORE, *g.count_lines(g.start(1), 6))"
    command = [need("qemu-x86_64"), "-cpu", "Nehalem", sys.executable, "-c", code]
    assert subprocess.check_output(command, text=True).split() == ["sparring._core", "8200"]
