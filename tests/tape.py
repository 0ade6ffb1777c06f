"""A stand-in for CUDA graphs on a CPU, with the limits of real ones.

A capture records torch's operators with their arguments, and changes nothing. A replay runs them
again on the same tensors, with none of the Python that called them. So a number that should have
been in a tensor is frozen, a tensor that has been replaced is still read, and item() fails.
"""

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from sparring.gpu.streams import Stream


class Tape(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls, self._before = [], []

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        kwargs, schema = kwargs or {}, operator._schema
        assert torch.Tag.data_dependent_output not in operator.tags, f"{operator} waits for the GPU"
        assert operator is not torch.ops.aten.nonzero.default
        given = {each.name: value for each, value in zip(schema.arguments, args, strict=False)}
        for argument in schema.arguments:
            written = argument.alias_info and argument.alias_info.is_write
            if written or argument.name.startswith("running_"):  # batch norm does not declare them
                tensors = tree_leaves((given | kwargs).get(argument.name))
                self._before += [(each, each.clone()) for each in tensors if each is not None]
        result = operator(*args, **kwargs)
        if not (operator.is_view or operator.namespace == "profiler"):
            self.calls.append((operator, _detached(args), _detached(kwargs), _detached(result)))
        return result

    @torch.no_grad()
    def undo(self):
        for tensor, value in reversed(self._before):
            tensor.copy_(value)

    @torch.no_grad()
    def replay(self):
        for operator, args, kwargs, result in self.calls:
            again = operator(*args, **kwargs)
            for old, new in zip(tree_leaves(result), tree_leaves(again), strict=True):
                if old is not None and old.data_ptr() != new.data_ptr():
                    old.copy_(new)


def _detached(tree):
    return torch.utils._pytree.tree_map_only(torch.Tensor, torch.Tensor.detach, tree)


class TapeStream(Stream):
    captures = True
    replays = 0  # by all of them
    busy = False

    def __init__(self, device, urgent=False):
        super().__init__(device)

    def is_idle(self):
        return not TapeStream.busy

    def capture(self, work):
        with torch.random.fork_rng(devices=()), Tape() as tape:
            work()
        tape.undo()

        def replay():
            TapeStream.replays += 1
            tape.replay()

        return replay


def use_tapes(monkeypatch):
    for module in ("learner.trainer", "serving.lane"):
        monkeypatch.setattr(f"sparring.{module}.open_stream", TapeStream)
    monkeypatch.setattr(TapeStream, "replays", 0)
    monkeypatch.setattr(TapeStream, "busy", False)
