"""A GameBatch as a segment's arrays, and back. docs/formats.md lists them."""

import numpy as np

from sparring.migrations.replay import Arrays, current_arrays
from sparring.replay.batch import COLUMNS, GameBatch


def to_arrays(batch: GameBatch) -> Arrays:
    """Empty ones are left out."""
    arrays = {name: column for name, column in batch.columns().items() if column.size}
    if "final_state" not in arrays:
        arrays["observation"] = arrays.pop("state")
    return arrays | {"result": batch.result}


def from_arrays(arrays: Arrays, format_version: int) -> GameBatch:
    count = len(arrays["length"])
    known: Arrays = {
        "final_state": np.zeros((count, 0), np.uint64),
        "ownership": np.zeros((count, 0), np.int8),
        "moves": np.zeros(0, np.int16),
    }
    known |= current_arrays(arrays, format_version)
    if "observation" in known:
        known["state"] = known["observation"]
    return GameBatch(**{name: known[name] for name in COLUMNS})
