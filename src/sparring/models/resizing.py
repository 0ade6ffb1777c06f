"""Carries a ResNet to another board of its game. Its convolutions suit any size as they are."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from sparring.errors import UsageError
from sparring.games import Game
from sparring.games.encoding import Encoding
from sparring.games.registry import mismatch
from sparring.models.export import to_onnx
from sparring.models.file import ModelFile
from sparring.models.spec import Spec

Lines = NDArray[np.intp]


def resized(model: ModelFile, game: Game) -> bytes:
    """A model file for a game that `has_sizes`. Each cell gets the weights of an old one."""
    old, tensors = model.game, dict(model.tensors)
    if old.name != game.name:
        raise UsageError(f"{model.name} {mismatch(old.id, game)}")
    if "policy.places" not in tensors:
        raise UsageError(
            f"{model.name} {mismatch(old.id, game)}, and only a resnet can change its board"
        )

    def old_cells(old_lines: Callable[[int, int], Lines]) -> Lines:
        rows, columns = old_lines(game.rows, old.rows), old_lines(game.columns, old.columns)
        return (rows[:, None] * old.columns + columns).ravel()

    # A move is good by its distance from the edges, and a region counts by its share of the board.
    actions = np.append(old_cells(_from_edges), np.arange(old.cells, old.actions))
    for name in ("board_policy.weight", "board_policy.bias"):
        tensors[name] = tensors[name][actions]
    places = tensors["places.weight"]
    by_cell = places.reshape(len(places), -1, old.cells)[:, :, old_cells(_stretched)]
    tensors["places.weight"] = by_cell.reshape(len(places), -1) * (old.cells / game.cells)
    tensors["policy.places"] = np.arange(game.actions, dtype=tensors["policy.places"].dtype)[None]
    tensors.pop("inputs.scale", None)  # only a very large komi has one
    encoding = Encoding(game, ())
    return to_onnx(Spec.of(encoding, model.spec.network), encoding, tensors)


def _from_edges(lines: int, old_lines: int) -> Lines:
    """For each line, the old one that is as far from the nearer edge, or else the middle one."""
    line = np.arange(lines)
    depth = np.minimum(np.minimum(line, line[::-1]), (old_lines - 1) // 2)
    return np.where(line < lines / 2, depth, old_lines - 1 - depth)


def _stretched(lines: int, old_lines: int) -> Lines:
    return (2 * np.arange(lines) + 1) * old_lines // (2 * lines)
