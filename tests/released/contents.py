"""Everything that this version reads from a stored run or file, as JSON values."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import sparring
from sparring.games import get_game, named_game
from sparring.games.states import LoadedGame, native
from sparring.models.inference.model import Model
from sparring.play.book import Book
from sparring.replay.segments import Segments
from sparring.replay.store import read_segment
from sparring.run.checkpoints import MODEL_FILE
from sparring.run.evaluations import read_evaluations
from sparring.run.exploration import read_raises
from sparring.run.folder import RunFolder

EXAMPLES = Path(__file__).parents[2] / "examples"
STATUS = ("state", "games", "positions", "step", "checkpoint", "best", "warnings")
# The moves to some positions whose values are noted.
LINES = {
    "othello": ["", "f5", "f5d6c3d3c4"],
    "hex": ["", "d4", "d4c5b2"],
    "connect4": ["", "4", "44531"],
    "checkers": ["", "11-15 22-18", "W:W21,22,K30:B1,K14"],
    "backgammon": ["31:", "31: 8/5 6/5 64:"],
    "chess": ["", "e4 c5 e5 d5", "r3k2r/1P6/8/8/8/8/6p1/R3K2R b KQkq - 3 30"],
    "go": ["", "C3 B3 B4 D4 B2 pass A3"],
    "ur": ["roll-2"],
}
ENDINGS = ["B:W18:B14", "B:WK1:BK32", "W:W30:BK22"]


def own_game(path):
    """The run's copy of a user's game, which a user has to name."""
    return next(Path(path, "game").glob("*"), None)


def batches(path):
    storage = RunFolder(path).storage
    return {number: read_segment(storage, number) for number in Segments(storage).numbers()}


def contents(path):
    run, status = RunFolder(path), sparring.status(path)
    storage, game = run.storage, run.game(own_game(path))
    found = {
        "status": {key: getattr(status, key) for key in STATUS},
        "config": run.config().model_dump(),
        "ladder": {player.name: player.games for player in sparring.ladder(path).players},
        "segments": [
            {"games": each.games, "positions": each.positions} for each in batches(path).values()
        ],
        "checkpoints": [
            _checkpoint(game, *run.checkpoints.load(n)) for n in run.checkpoints.numbers()
        ],
        "evaluations": [asdict(each) for each in read_evaluations(storage, pytest.fail)],
        "raises": [asdict(each) for each in read_raises(storage, pytest.fail)],
    }
    return json.loads(json.dumps(found))


def other_files(folder):
    """The book, the tables and the model of people that a release's folder holds.

    Also the name by which its runs and models know a header's game.
    """
    book = Book.read(get_game("othello"), folder / "book.json")
    people = Model((folder / "people.onnx").read_bytes())
    solved = sparring.solve(folder / "endings.txt", game="checkers", tables=folder / "tables")
    found = {
        "book": sorted(
            [str(key), value, key in book.expanded] for key, value in book.values.items()
        ),
        "people": {"levels": people.levels.model_dump(), **opinions(people.at_level())},
        "tables": [asdict(each) for each in solved],
        "header": named_game(EXAMPLES / "gomoku.hpp").id,
    }
    return json.loads(json.dumps(found))


def opinions(model):
    """Moves go by name, so that a change in the numbering of actions shows too."""
    game = LoadedGame(model.game)
    lines = LINES[game.name.partition("(")[0]]
    states = np.concatenate([native(game.position(line))[1] for line in lines])
    logits, values = model.evaluate(states)
    named = [model.game.move_names(state) for state in states[:, None]]
    policies = [
        {name: float(row[a]) for name, a in moves.items()}
        for row, moves in zip(logits, named, strict=True)
    ]
    if model.linear:
        size = float(np.abs(model.linear.weights).sum(dtype=np.float64))
        return {"values": values.tolist(), "afterstates": policies, "weight_size": size}
    return {"values": values.tolist(), "logits": policies}


def _checkpoint(game, checkpoint, files):
    return {
        "number": checkpoint.number,
        "counters": asdict(checkpoint.counters),
        "ancestors": checkpoint.ancestors(),
        **opinions(Model(files[MODEL_FILE], game=game)),
    }
