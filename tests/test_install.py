"""Installs the project as users do, away from the checkout, and trains with it."""

import json
import site
import subprocess
import sys
import venv

import pytest

from support import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.builds]


def from_wheel(folder):
    """Built by way of the source distribution, which is thereby checked too."""
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT], check=True)
    return next((folder / "dist").glob("*.whl"))


def from_git(_):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize(("source", "game"), [(from_wheel, "hex"), (from_git, "othello")])
def test_an_installed_copy_trains_and_plays(tmp_path, source, game, monkeypatch):
    # Every other test runs an optimised build of all the games, which takes far longer.
    monkeypatch.setenv("CMAKE_ARGS", f"-DGAMES={';'.join({'othello', game})}")
    monkeypatch.setenv("SKBUILD_CMAKE_BUILD_TYPE", "None")
    home = tmp_path / "venv"
    venv.create(home)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python"]
    subprocess.run([*pip, "install", "--no-deps", source(tmp_path)], check=True)
    # Lends it the dependencies. Python does not run the lender's editable-install hook.
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "lent.pth").write_text(site.getsitepackages()[0])

    def run(program, *arguments):
        return subprocess.check_output(
            [home / "bin" / program, *arguments], cwd=tmp_path, text=True
        )

    assert str(home) in run("python", "-c", "import sparring.actors as a; print(a.__file__)")
    assert (packages / "sparring/monitoring/files/grafana/dashboards/sparring.json").is_file()
    assert json.loads(run("sparring", "train", "smoke", "--run", "run", "--json"))["step"] > 0
    assert json.loads(run("sparring", "match", "run:sims=8", "random", "--json"))["score"] > 0.6
    assert json.loads(run("sparring", "equilibrium", "coin-toss", "--json"))["nodes"] == 11
    site_made = json.loads(
        run("sparring", "export", "builtin", "--game", game, "--web", "--out", "site", "--json")
    )
    assert ("rhombus" in next(tmp_path.glob("site/*/game.css")).read_text()) == (game == "hex")
    assert {"index.html", "core.wasm"} <= {
        p.name for p in (tmp_path / site_made["path"]).rglob("*")
    }
