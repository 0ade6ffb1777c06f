"""Records this version for all later ones: `PYTHONPATH=tests python -m released.record`.

Run it at the release's own commit. It keeps the runs that are there already.
"""

import contextlib
import json
from importlib.metadata import version
from pathlib import Path

import sparring
from released.contents import contents
from released.interface import interface
from sparring.run.exploration import Exploration, Raise, write_raises
from sparring.run.folder import RunFolder

TINY = {
    "seed": 2,
    "actors": {"count": 1, "max_games_in_flight": 8},
    "replay": {"min_positions": 100, "commit_seconds": 600},
    "learner.batch_size": 64,
    "checkpoints.seconds": 600,
    "evaluator": {"league": ["random", "greedy"], "league_pairs": 4, "direct_pairs": 1},
    "prometheus.enabled": False,
}
PATTERN = {"network": {"width": 40, "embedding": 2, "patterns": ["a1 b1 c1", "c3 d3 d4"]}}
# By name: a preset, changes to it, and the checkpoint that each later launch goes back to.
RUNS = {
    "pattern": ("smoke", PATTERN, []),
    "resnet": (
        "smoke",
        {"game": "hex", "network": {"kind": "resnet", "width": 8, "blocks": 3}},
        [],
    ),
    "linear": (
        "td-leaf",
        {"game": "connect4", "network.patterns": ["a1 b1 c1 d1", "d1 d2 d3"]},
        [],
    ),
    "resumed": ("smoke", PATTERN | {"replay.orientations": 2, "network.width": 8}, [None, 1]),
}


def train(name, preset, overrides, resumes):
    sparring.train(preset, run=name, overrides=TINY | overrides, games=16)
    for checkpoint in resumes:
        sparring.resume(name, from_checkpoint=checkpoint, games=8)
    if resumes:  # as an alarm would
        with (storage := RunFolder(name).storage).locked():
            write_raises(storage, [Raise(2, "collapse", Exploration(24, 3))])
    sparring.export(f"{name}@latest", f"{name}.onnx")
    for unread in ("ladder.html", "lock"):
        Path(name, unread).unlink()


if __name__ == "__main__":
    (folder := Path(__file__).parent / version("sparring")).mkdir(exist_ok=True)
    with contextlib.chdir(folder):
        for name, recipe in RUNS.items():
            if not Path(name).exists():
                train(name, *recipe)
        Path("expected.json").write_text(json.dumps({name: contents(name) for name in RUNS}) + "\n")
    (folder / "interface.txt").write_text("\n".join(interface()) + "\n")
