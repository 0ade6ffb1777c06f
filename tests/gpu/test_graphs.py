"""Updates that are captured and replayed: on tape.py's stand-in, and on a GPU if there is one."""

import numpy as np
import pytest
import safetensors.torch
import torch

from sparring.run.checkpoints import TENSORS_FILE
from support import ROOT, new_learner, play_games, small_config
from tape import TapeStream, use_tapes

SMALL = {"network__width": 16, "learner__batch_size": 16, "learner__decay_steps": 32}
SMALL |= {"learner__max_joined_steps": 4}
CASES = {
    "pattern": {
        "network__patterns": ["a1 b1 c1"],
        "growth__steps": 30,
        "growth__width": 4,
        "network__width": 32,
    },
    "fp16": {"network__kind": "mlp", "learner__precision": "fp16", "learner__value_weight": 100},
    "resnet": {"network__kind": "resnet", "network__blocks": 2},
    "module": {"network__module": f"{ROOT / 'examples/network.py'}:Convolutions"},
}
MODULE = """import random, numpy, torch
class Net(torch.nn.Module):
    def __init__(self, game, config):
        super().__init__()
        self.layer, self.calls = torch.nn.Linear(256, 66), 0

    def forward(self, planes):
        self.calls += 1
        x = self.layer(planes.flatten(1))
        x = CHANGE
        return x[:, :65], x[:, 65]
"""


@pytest.fixture(scope="module")
def games():
    batch = play_games(6)
    return batch.only(batch.legal_count < 5), batch


def eventful_training(games, **config):
    """Through new games that widen the rows, batches of three sizes, growth and a restore."""
    learner, losses = new_learner(small_config(**SMALL | config)), []
    for batch in (games[0], games[0], games[1]):
        learner.window.add(batch)
        losses += learner.train(14).losses.values()
    learner.restore(learner.checkpoint())
    losses += learner.train(16).losses.values()
    return losses, safetensors.torch.load(learner.checkpoint()[TENSORS_FILE])


@pytest.mark.parametrize("case", CASES)
def test_replayed_updates_train_exactly_as_plain_ones_do(games, case, monkeypatch):
    config = {"learner__precision": "fp32", "learner__device": "cpu"} | CASES[case]
    plain = eventful_training(games, **config)
    use_tapes(monkeypatch)
    torch.testing.assert_close(eventful_training(games, **config), plain, rtol=0, atol=0)
    assert TapeStream.replays >= 7


@pytest.mark.gpu
@pytest.mark.parametrize("case", CASES)
def test_cuda_graphs_train_as_plain_updates_do(games, case):
    config = {"learner__precision": "fp32", "learner__device": "cuda"} | CASES[case]
    plain, _ = eventful_training(games, learner__cuda_graphs=False, **config)
    np.testing.assert_allclose(eventful_training(games, **config)[0], plain, atol=0.05)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("torch.nn.functional.dropout(x, 0.1, self.training)", None),
        ("x[:, torch.arange(66, device=x.device)]", None),
        ("x / max(1, x.abs().max().item())", "reads a tensor's value"),
        ("x - x[x > -9].mean()", "the shapes in its index() depend"),
        ("x * torch.tensor([1.0] * 66, device=x.device)", "from Python's data"),
        ("x * (random.random() > 1e-9)", "random numbers outside torch"),
        ("x * (numpy.random.rand() > 1e-9)", "random numbers outside torch"),
        ("x * min(1, self.calls / 100)", "from one call to the next"),
    ],
)
def test_a_module_that_a_graph_cannot_repeat_runs_eagerly_and_the_run_says_so(
    games, change, why, tmp_path, monkeypatch
):
    use_tapes(monkeypatch)
    (tmp_path / "my.py").write_text(MODULE.replace("CHANGE", change))
    learner = new_learner(
        small_config(network__module=f"{tmp_path}/my.py:Net", learner__device="cpu")
    )
    learner.window.add(games[1])
    said = "".join(learner.train(5).notices)
    assert (TapeStream.replays, bool(said)) == ((0, True) if why else (3, False))
    assert not why or (why in said and "without CUDA graphs" in said)
