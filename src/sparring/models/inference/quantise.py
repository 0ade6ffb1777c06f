"""Makes a model's file smaller, in 8 bits or 16."""

import logging
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnxruntime import quantization

from sparring.games import States
from sparring.models.export import to_onnx
from sparring.models.graph import EXACT
from sparring.models.inference.model import Model


class _OneBatch(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, feed: dict[str, Any]) -> None:
        self._feeds = iter([feed])

    def get_next(self) -> dict[str, Any] | None:
        return next(self._feeds, None)


def quantise(model: bytes, states: States) -> bytes:
    """Static, per channel, with activation ranges measured on `states`."""
    loaded = Model(model)
    nodes = [node.name for node in onnx.load_from_string(loaded.data).graph.node]
    with tempfile.TemporaryDirectory(prefix="sparring-") as folder:
        source, target = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        source.write_bytes(loaded.data)
        # The quantiser advises, on the root logger, a preparation that these graphs do not need.
        logging.root.addFilter(errors_only := lambda record: record.levelno >= logging.ERROR)
        try:
            quantization.quantize_static(
                source,
                target,
                _OneBatch(loaded.feed(states)),
                activation_type=quantization.QuantType.QUInt8,
                nodes_to_exclude=[name for name in nodes if name.startswith(EXACT)],
                per_channel=True,
                # 7-bit weights: without VNNI, x86 adds pairs of products in 16 bits and saturates.
                reduce_range=True,
            )
        finally:
            logging.root.removeFilter(errors_only)
        return target.read_bytes()


def halve(model: bytes) -> bytes:
    """With its matrices stored in 16 bits."""
    loaded = Model(model)
    tensors = {
        name: x.astype(np.float16) if x.ndim == 2 and name.endswith(".weight") else x
        for name, x in loaded.tensors.items()
    }
    return to_onnx(loaded.spec, loaded.encoding, tensors)
