"""Records this version for all later ones: `PYTHONPATH=tests python -m released.record`."""

import contextlib
import json
from importlib.metadata import version
from pathlib import Path

import sparring
from released.interface import interface
from sparring.inference.model import Model
from sparring.replay.store import read_segment
from sparring.run.folder import RunFolder
from sparring.transcripts import parse_moves, positions_after

TINY = {
    "seed": 2,
    "actors": {"count": 1, "max_games_in_flight": 8},
    "replay": {"min_positions": 100, "commit_seconds": 600},
    "learner.batch_size": 64,
    "checkpoints.seconds": 600,
    "evaluator": {"league": ["random", "greedy"], "league_pairs": 4, "direct_pairs": 1},
    "prometheus.enabled": False,
}
# By name: a preset, changes to it, and the moves to some positions whose values are noted.
RUNS = {
    "pattern": (
        "smoke",
        {"network": {"width": 40, "embedding": 2, "patterns": ["a1 b1 c1", "c3 d3 d4"]}},
        ["", "f5", "f5d6c3d3c4"],
    ),
    "resnet": (
        "smoke",
        {"game": "hex", "network": {"kind": "resnet", "width": 8, "blocks": 3}},
        ["", "d4", "d4c5b2"],
    ),
    "linear": (
        "td-leaf",
        {"game": "connect4", "network.patterns": ["a1 b1 c1 d1", "d1 d2 d3"]},
        ["", "4", "44531"],
    ),
}
STATUS = ("state", "games", "positions", "step", "checkpoint", "best")


def record(name, preset, overrides, lines):
    status = sparring.train(preset, run=name, overrides=TINY | overrides, games=16)
    model = Model(sparring.export(name, f"{name}.onnx").read_bytes())
    states = positions_after(model.game, [parse_moves(model.game, line) for line in lines])
    games = read_segment(RunFolder(name).storage, 1)
    for unread in ("ladder.html", "lock"):
        Path(name, unread).unlink()
    return {
        "status": {key: getattr(status, key) for key in STATUS},
        "ladder": {player.name: player.games for player in sparring.ladder(name).players},
        "first_game": games.action[: games.length[0]].tolist(),
        "values": dict(zip(lines, model.evaluate(states)[1].tolist(), strict=True)),
    }


if __name__ == "__main__":
    (folder := Path(__file__).parent / version("sparring")).mkdir()
    with contextlib.chdir(folder):
        expected = {name: record(name, *recipe) for name, recipe in RUNS.items()}
        Path("expected.json").write_text(json.dumps(expected) + "\n")
        Path("interface.txt").write_text("\n".join(interface()) + "\n")
