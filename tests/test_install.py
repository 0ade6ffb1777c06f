"""Installs the project as users do, away from the checkout, and trains with it."""

import json
import shutil
import site
import subprocess
import sys
import venv
from zipfile import ZipFile

import pytest

from support import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.builds]
in_git = (ROOT / ".git").exists()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from what is committed, by way of the source distribution, so both are checked too."""
    folder, source = tmp_path_factory.mktemp("wheel"), ROOT
    if in_git:
        subprocess.run(["git", "clone", "--quiet", ROOT, source := folder / "clone"], check=True)
    # Every other test runs an optimised build of all the games, which takes far longer.
    quick = [
        "-Ccmake.define.GAMES=othello;hex",
        "-Ccmake.define.AVX2=OFF",
        "-Ccmake.build-type=None",
    ]
    subprocess.run([sys.executable, "-m", "build", *quick, "--outdir", folder, source], check=True)
    return next(folder.glob("*.whl"))


def install(tmp_path, wheel):
    """Returns a function that runs the new environment's programs."""
    home = tmp_path / "venv"
    venv.create(home)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python"]
    subprocess.run([*pip, "install", "--no-deps", wheel], check=True)
    # Lends it the dependencies. Python does not run the lender's editable-install hook.
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "lent.pth").write_text(site.getsitepackages()[0])

    def run(program, *arguments):
        return subprocess.check_output(
            [home / "bin" / program, *arguments], cwd=tmp_path, text=True
        )

    assert str(home) in run("python", "-c", "import sparring.actors as a; print(a.__file__)")
    assert (packages / "sparring/monitoring/files/grafana/dashboards/sparring.json").is_file()
    return run


def package_files(wheel):
    with ZipFile(wheel) as archive:
        files = [each for each in archive.infolist() if each.filename.startswith("sparring/")]
    return {each.filename: each.CRC for each in files if not each.filename.endswith(".so")}


@pytest.mark.skipif(not in_git, reason="not a git checkout")
def test_pip_gets_the_same_files_from_git_as_are_in_the_wheel(wheel, tmp_path):
    """The wheel's core was compiled from a clone already."""
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--config-settings=wheel.cmake=false"]
    subprocess.run([*pip, "--wheel-dir", tmp_path, f"git+{ROOT.as_uri()}"], check=True)
    assert package_files(next(tmp_path.glob("*.whl"))) == package_files(wheel) != {}


def test_a_copy_installed_from_a_wheel_trains_plays_and_makes_a_site(wheel, tmp_path):
    run = install(tmp_path, wheel)
    played = run("sparring", "match", "builtin:sims=1", "random", "--games", "10", "--json")
    assert json.loads(played)["score"] > 0.6
    brief = ["--games", "60", "--set", "evaluator.league=[random]", "--json"]
    assert json.loads(run("sparring", "train", "smoke", "--run", "run", *brief))["step"] > 0
    played = run("sparring", "match", "run:sims=2", "random", "--games", "10", "--json")
    assert json.loads(played)["games"] == 10
    assert json.loads(run("sparring", "equilibrium", "coin-toss", "--json"))["nodes"] == 11
    shutil.copy(ROOT / "examples/gomoku.hpp", tmp_path)
    played = run("sparring", "match", "greedy", "random", "--game", "gomoku.hpp", "--json")
    assert json.loads(played)["score"] > 0.6
    site_made = json.loads(
        run("sparring", "export", "builtin", "--game", "hex", "--web", "--out", "site", "--json")
    )
    assert "rhombus" in next(tmp_path.glob("site/*/games/view.css")).read_text()
    assert {"index.html", "core.wasm"} <= {
        p.name for p in (tmp_path / site_made["path"]).rglob("*")
    }
