"""Writes ONNX graphs from torch layers.

Weights are broadcast every few seconds, and torch.onnx.export takes longer than that.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

OPSET = 17
IR_VERSION = 8  # the oldest that knows this opset, so that old runtimes can load the file


class Graph:
    """Each method adds to the graph and returns the name of the tensor that it made."""

    def __init__(self, *, half: bool = False) -> None:
        """With `half`, matrices are stored in 16 bits."""
        self._half = half
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, dtype: str, row_shape: Sequence[int]) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, element, ["N", *row_shape]))
        return name

    def optional_input(self, name: str, default: float) -> None:
        """A single number."""
        self._inputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, []))
        self._constants.append(numpy_helper.from_array(np.array(default, np.float32), name))

    def output(
        self, name: str, tensor: str, row_shape: Sequence[int], rows: str | int = "N"
    ) -> None:
        self._nodes.append(helper.make_node("Identity", [tensor], [name], name=name))
        shape = [rows, *row_shape]
        self._outputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape))

    def constant(self, value: torch.Tensor | float) -> str:
        """Whole numbers stay so, as an index must."""
        tensor = torch.as_tensor(value).detach().cpu().contiguous()
        array = (tensor.float() if tensor.is_floating_point() else tensor).numpy()
        name = f"constant{len(self._constants)}"
        if halved := self._half and array.ndim == 2:
            array = array.astype(np.float16)
        self._constants.append(numpy_helper.from_array(array, name))
        return self.to_float(name) if halved else name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], name=name, **attributes))
        return name

    def to_float(self, x: str) -> str:
        return self.op("Cast", x, to=onnx.TensorProto.FLOAT)

    def linear(self, x: str, weight: torch.Tensor, bias: torch.Tensor) -> str:
        return self.op("Gemm", x, self.constant(weight), self.constant(bias), transB=1)

    def conv(self, x: str, layer: nn.Conv2d, norm: nn.BatchNorm2d | None = None) -> str:
        """A convolution, with the batch normalisation that follows it folded in."""
        if norm is not None:
            layer = nn.utils.fuse_conv_bn_eval(layer, norm)
        parameters = [self.constant(p) for p in (layer.weight, layer.bias) if p is not None]
        return self.op("Conv", x, *parameters, pads=[*layer.padding] * 2)

    def serialise(self, metadata: dict[str, str]) -> bytes:
        """The model's bytes, without whatever no output depends on."""
        needed = {output.name for output in self._outputs}
        for node in reversed(self._nodes):
            if node.name in needed:
                needed.update(node.input)
        graph = helper.make_graph(
            [node for node in self._nodes if node.name in needed],
            "sparring",
            self._inputs,
            self._outputs,
            [constant for constant in self._constants if constant.name in needed],
        )
        model = helper.make_model(
            graph,
            producer_name="sparring",
            opset_imports=[helper.make_opsetid("", OPSET)],
            ir_version=IR_VERSION,
        )
        helper.set_model_props(model, metadata)
        return bytes(model.SerializeToString())
