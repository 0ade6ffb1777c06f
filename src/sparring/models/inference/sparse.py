"""Lays a sparse network out in integers, for native/models/sparse."""

import numpy as np
from numpy.typing import NDArray

from sparring.games import Game, States
from sparring.models.inference.layout import joined, padded
from sparring.models.sparse import state_worth
from sparring.models.spec import NamedTensors

SPARSE = b"sprs"  # begins the packed form
TILE, ONE, DIRECT_ONE = 128, 1024, 2**16  # as in native/models/sparse/network.hpp
UNIT = 1024  # a hidden unit's 1 in the kernel
LARGEST_SUM = 0.75 * 2**15 / ONE  # leaves room for positions that are not typical


def sums_fit(tensors: NamedTensors, game: Game, states: States) -> bool:
    """Whether the hidden layer's sums stay well within the kernel's 16 bits in these positions."""
    worth = state_worth(game)
    planes = game.observe(states).reshape(len(states), -1, game.cells)[:, : len(worth)]
    rows = (worth @ planes.astype(np.int64)) * game.cells + np.arange(game.cells)
    sums = sum(tensors["cells.weight"][column] for column in rows.T) + tensors["cells.bias"]
    return bool(np.abs(sums).max() < LARGEST_SUM)


def pack_sparse(tensors: NamedTensors, game: Game) -> bytes:
    width = padded(len(tensors["cells.bias"]), TILE)
    largest = min(2**15, 2**31 // (UNIT * width)) - 1  # so that a dot product fits in 32 bits

    def rounded(name: str, step: float) -> NDArray[np.int16]:
        x = np.atleast_2d(tensors[name])
        whole = np.zeros((len(x), width), "<i2")
        whole[:, : x.shape[1]] = np.rint(x / np.float32(step)).clip(-(2**15), 2**15 - 1)
        return whole

    heads = "value.weight", "moves.weight"
    steps = [float(np.abs(tensors[name]).max(initial=1e-20)) / largest for name in heads]
    sizes = np.array([width, game.cells, game.pieces, game.marks, game.actions], "<i4")
    units = np.array([*(step / UNIT for step in steps), tensors["value.bias"][0]], "<f4")
    direct = np.rint(tensors["direct.weight"] * DIRECT_ONE).clip(-(2**24), 2**24).astype("<i4")
    return joined(
        [
            np.frombuffer(SPARSE + sizes.tobytes() + units.tobytes(), np.uint8),
            *(rounded(name, 1 / ONE) for name in ("cells.weight", "cells.bias")),
            *(rounded(*head) for head in zip(heads, steps, strict=True)),
            direct,
            *(tensors[name].astype("<f4") for name in ("pairs.weight", "policy.bias")),
        ]
    )
