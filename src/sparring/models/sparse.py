"""How the sparse network is wired. networks/sparse.py trains it, and inference/sparse.py packs it.

Each cell has a *state*: its piece, counted from 1, and a bit for each of the game's marks, such as
whether a side attacks it. A table has a row for each state of each cell, and the board's rows are
added up, so a move changes only a few terms. The sum, clipped and squared, is the one hidden layer.
Each row also adds to the value directly, so that material counts from the first games on.

An action's logit has four terms: a dot product for its origin, one for its piece on its
destination, a weight for the states of those two cells together, and a bias.
"""

import numpy as np
from numpy.typing import NDArray

from sparring.games import Game
from sparring.models.architectures import Heads
from sparring.models.graph import Graph


def count_states(game: Game) -> int:
    return (game.pieces + 1) << game.marks


def state_worth(game: Game) -> NDArray[np.int64]:
    """What each of the observation's first planes adds to a cell's state."""
    return np.concatenate([np.arange(1, game.pieces + 1) << game.marks, 1 << np.arange(game.marks)])


def tensor_shapes(game: Game, width: int) -> dict[str, tuple[int, ...]]:
    states = count_states(game)
    return {
        "cells.weight": (states * game.cells, width),
        "cells.bias": (width,),
        "value.weight": (1, width),
        "value.bias": (1,),
        "direct.weight": (states * game.cells,),
        # By the origin, and then by each of the mover's kinds of piece and the destination.
        "moves.weight": ((1 + game.pieces // 2) * game.cells, width),
        "pairs.weight": (states * states,),
        "policy.bias": (game.actions,),
    }


def trace_sparse(graph: Graph, planes: str, game: Game) -> Heads[str]:
    """No observation can lead outside a table."""
    op, tensor, worth, count = graph.op, graph.tensor, state_worth(game), count_states(game)
    origins, destinations = np.transpose(game.action_cells)

    def places(rows: str, length: int, columns: str | NDArray[np.int64]) -> str:
        return graph.cast(op("Add", op("Mul", rows, length), columns), np.int32)

    read = graph.take(graph.reshape(planes, -1, game.planes, game.cells), range(len(worth)))
    states = op("Clip", graph.sum(op("Mul", read, worth[:, None]), 1), 0, count - 1)
    rows = places(states, game.cells, np.arange(game.cells))
    sums = graph.sum(op("Gather", tensor("cells.weight"), rows), 1)
    units = op("Clip", op("Add", sums, tensor("cells.bias")), 0, 1)
    units = op("Mul", units, units)
    value = op("Gemm", units, tensor("value.weight"), tensor("value.bias"), transB=1)
    value = op("Add", value, graph.sum(op("Gather", tensor("direct.weight"), rows), 1, keep=True))
    moves = op("Gemm", units, tensor("moves.weight"), transB=1)
    left, reached = graph.take(states, origins), graph.take(states, destinations)
    pieces = op("Min", graph.quotient(left, 1, 1 << game.marks), game.pieces // 2)
    policy = op(
        "Sum",
        graph.take(moves, origins),
        op("GatherElements", moves, places(pieces, game.cells, destinations), axis=1),
        op("Gather", tensor("pairs.weight"), places(left, count, reached)),
        tensor("policy.bias"),
    )
    return Heads(policy, value)
