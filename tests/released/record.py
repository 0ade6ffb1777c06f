"""Records this version for all later ones: `PYTHONPATH=tests python -m released.record`.

Run it at the release's own commit. It keeps the runs that are there already. Then add the names
that its user docs have gained to interface.yaml.
"""

import contextlib
import json
from importlib.metadata import version
from pathlib import Path

import sparring
from released.contents import ENDINGS, contents, opinions, other_files
from sparring.models.inference.model import Model

# From the release's folder, so that no run holds an absolute path.
EXAMPLES = "../../../examples"
TINY = {
    "seed": 2,
    "actors": {"count": 1, "max_games_in_flight": 8},
    "replay": {"min_positions": 100, "commit_seconds": 600},
    "learner.batch_size": 64,
    "checkpoints.seconds": 600,
    "evaluator": {
        "league": ["random", "greedy"],
        "league_pairs": 2,
        "direct_pairs": 1,
        "simulations": 2,
    },
    "prometheus.enabled": False,
}
PATTERN = {"network": {"width": 40, "embedding": 2, "patterns": ["a1 b1 c1", "c3 d3 d4"]}}
RESNET = {"network": {"kind": "resnet", "width": 8, "blocks": 3}, "search.simulations": 4}
RUNS = {  # by name: a preset, and changes to it
    "pattern": ("smoke", PATTERN),
    "linear": ("td-leaf", {"game": "connect4", "network.patterns": ["a1 b1 c1 d1"]}),
    "checkers": ("smoke", {"game": "checkers", "network": {"kind": "mlp", "width": 8}}),
    "go": ("smoke", RESNET | {"game": "go(size=5,komi=0.5)"}),
    "td-gammon": ("td-gammon", {"network.width": 32}),
    "python": ("smoke", {"game": f"{EXAMPLES}/ur.py", "network.width": 8}),
}


def train(name, preset, overrides):
    sparring.train(preset, run=name, overrides=TINY | overrides, games=8)
    for unread in ("ladder.html", "lock"):
        Path(name, unread).unlink()


def write_other_files():
    sparring.export("pattern@latest", "pattern.onnx")
    student = {"network": {"kind": "mlp", "width": 8}, "actors.int8": True}
    sparring.distill("pattern.onnx", "int8.onnx", minutes=0.05, games=2, overrides=student)
    sparring.book("pattern.onnx:sims=16", "book.json", positions=4)
    sparring.tables("checkers", "tables", pieces=2)
    Path("endings.txt").write_text("\n".join(ENDINGS) + "\n")
    sparring.tournament("random", "greedy", games=20, save="tournament.ggf", jobs=1)
    sparring.imitate("tournament.ggf", "people.onnx", start="pattern.onnx", minutes=0.05)


if __name__ == "__main__":
    (folder := Path(__file__).parent / version("sparring")).mkdir(exist_ok=True)
    with contextlib.chdir(folder):
        for name, recipe in RUNS.items():
            if not Path(name).exists():
                train(name, *recipe)
        if not Path("people.onnx").exists():
            write_other_files()
        models = {*Path().glob("*.onnx")} - {Path("people.onnx")}
        expected = {
            "runs": {name: contents(name) for name in RUNS},
            "models": {each.stem: opinions(Model(each.read_bytes())) for each in sorted(models)},
            "files": other_files(Path()),
        }
        Path("expected.json").write_text(json.dumps(expected) + "\n")
