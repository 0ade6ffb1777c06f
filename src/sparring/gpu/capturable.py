"""Finds out whether a CUDA graph could repeat some torch code, without capturing one.

A graph repeats the kernels of one run, and none of the Python. Code that reads a tensor's value
fails in a capture, and code that decides something afresh each time would silently be frozen.
"""

import pickle
import random
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

TRACES = 3
aten = torch.ops.aten


def why_uncapturable(work: Callable[[], None]) -> str | None:
    """It calls `work` a few times."""
    work()  # a first call may set things up
    drawn, traces = _python_generators(), [_Trace() for _ in range(TRACES)]
    for trace in traces:
        with trace:
            work()
        if trace.problem:
            return trace.problem
    if drawn != _python_generators():
        return "it draws random numbers outside torch"
    if any(trace.calls != traces[0].calls for trace in traces):
        return "it does something else from one call to the next"
    return None


def _python_generators() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))


class _Trace(TorchDispatchMode):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.calls: list[str] = []
        self.problem: str | None = None

    def __torch_dispatch__(
        self, operator: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = operator(*args, **kwargs or {})
        values = tree_leaves((args, kwargs, result))
        plain = [each.shape if isinstance(each, Tensor) else each for each in values]
        self.calls.append(repr((operator, plain)))
        tensors = [each for each in values if isinstance(each, Tensor)]
        self.problem = self.problem or _problem(operator, args, tensors)
        return result


def _problem(operator: Any, args: Any, tensors: list[Tensor]) -> str | None:
    name = operator.overloadpacket.__name__
    if torch.Tag.data_dependent_output in operator.tags:
        return "it reads a tensor's value in Python, as item() does"
    if name in ("index", "index_put", "index_put_"):
        shaped_by_values = any(each is not None and each.dtype == torch.bool for each in args[1])
    else:
        shaped_by_values = torch.Tag.dynamic_output_shape in operator.tags
    if shaped_by_values:
        return f"the shapes in its {name}() depend on a tensor's values"
    if name == "lift_fresh" and (tensors[0].ndim or tensors[0].is_cuda):
        return "it makes a tensor from Python's data in every call"
    # A GPU's kernels take the CPU's single numbers as plain arguments.
    if len({each.device for each in tensors if each.ndim or name in ("_to_copy", "copy_")}) > 1:
        return "it moves tensors between the CPU and the GPU"
    return None
