import json

import numpy as np
import pytest
import torch

from sparring.config.schema import LearnerConfig
from sparring.errors import DivergedError
from sparring.learner.losses import head_losses
from sparring.learner.precision import cpu_precision, gpu_precision, on_threads
from sparring.learner.schedule import averaging_rate, joined_steps, learning_rate, updates
from sparring.models.networks.network import Heads
from support import DEVICES, new_learner, play_games, small_config


@pytest.fixture(scope="module")
def batch():
    return play_games(20)


def fed(batch, **config):
    learner = new_learner(
        small_config(**{"learner__batch_size": 32, "network__width": 16} | config)
    )
    learner.window.add(batch)
    return learner


@pytest.mark.parametrize(
    ("kind", "precision"), [("pattern", "fp32"), ("pattern", "fp16"), ("resnet", "fp32")]
)
def test_a_restored_learner_goes_on_exactly_as_the_original(batch, kind, precision):
    config = {"network__kind": kind, "learner__precision": precision, "learner__device": "cpu"}
    original, restored = fed(batch, **config), fed(batch, seed=2, **config)
    original.train(40)
    restored.restore(original.checkpoint())
    original.weights(3)  # broadcasting must not disturb it
    assert original.train(10).losses == restored.train(10).losses
    assert original.checkpoint() == restored.checkpoint()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("precision", ["fp32", "bf16", "fp16"])
def test_every_precision_lowers_every_loss(batch, precision, device):
    learner = fed(batch.select(np.arange(2)), learner__precision=precision, learner__device=device)
    seen = set()
    learner.trainer.network.register_forward_hook(lambda *call: seen.add(call[2].policy.dtype))
    before = learner.train(10).losses
    learner.train(150)
    after = learner.train(10).losses
    assert seen == {{"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.half}[precision]}
    assert all(after[head] < before[head] for head in Heads._fields)


def test_fp16_skips_a_step_that_overflows_and_lowers_its_scale(batch):
    learner = fed(batch, learner__precision="fp16", learner__value_weight=1e6)
    before = learner.trainer.network.stem.weight.clone()
    learner.train(1)
    assert torch.equal(learner.trainer.network.stem.weight, before)
    assert json.loads(learner.checkpoint()["learner.json"])["trainer"]["scaler"]["scale"] == 2**15


def test_precision_suits_the_hardware():
    assert [gpu_precision(card) for card in [(7, 5), (8, 0), (9, 0)]] == ["fp16", "bf16", "bf16"]
    assert cpu_precision("flags : avx2 avx512_vnni") == "fp32"
    assert cpu_precision("flags : avx2 avx512_bf16") == "bf16"


def test_illegal_moves_get_no_gradient_however_extreme_their_logits(batch):
    samples = fed(batch).window.training.sample(64, np.random.default_rng(0))
    legal = torch.zeros(64, 65).scatter_add(1, samples.actions, samples.legal.float()) > 0
    logits, zeros = torch.where(legal, 0.0, 1e30).requires_grad_(), torch.zeros(64, 1)
    loss = head_losses(Heads(logits.gather(1, samples.actions), zeros), samples).policy
    loss.backward()
    assert loss.item() == pytest.approx(legal.sum(dim=1).log().mean().item(), rel=1e-3)
    assert logits.grad[legal].any()
    assert not logits.grad[~legal].any()


def test_nan_is_never_broadcast_or_saved(batch):
    learner = fed(batch)
    learner.trainer.network.stem.weight.data[0, 0] = torch.nan
    for action in (lambda: learner.train(1), lambda: learner.weights(1), learner.checkpoint):
        with pytest.raises(DivergedError, match="NaN"):
            action()


def test_the_schedule_warms_up_and_then_never_runs_out():
    config = LearnerConfig(learning_rate=1, warmup_steps=10, decay_steps=1000, averaging=0.1)
    rates = [learning_rate(config, step) for step in (1, 10, 3000, 10**7)]
    assert rates == pytest.approx([0.1, 1, 0.5, 0.01], rel=0.01)
    assert [averaging_rate(config, step) for step in (1, 1000, 10**7)] == [1, 0.01, 1 / 2000]


@pytest.mark.parametrize("muon", [False, True])
def test_a_run_may_change_its_optimiser_when_it_resumes(batch, muon):
    first, second = fed(batch, learner__muon=muon), fed(batch, learner__muon=not muon)
    before = first.train(20).losses["ownership"]
    second.restore(first.checkpoint())
    second.train(100)
    assert second.train(20).losses["ownership"] < before


def test_a_mature_learner_joins_steps_and_still_trains_on_exactly_their_samples(batch):
    learner, sizes = fed(batch, learner__decay_steps=16, learner__max_joined_steps=3), []
    learner.trainer.network.register_forward_hook(
        lambda network, inputs, _: sizes.append(len(inputs[0])) if network.training else None
    )
    assert learner.train(16).steps == learner.trainer.steps == 16
    assert sizes == [32, 32, 32, 64, 64, 64, 96, 96, 32]
    assert list(updates(LearnerConfig(max_joined_steps=1), 10**6, 3, 0)) == [1, 1, 1]


def test_the_batch_doubles_as_games_arrive_faster_but_not_in_the_first_steps():
    config, rates = LearnerConfig(max_joined_steps=12), (0, 127, 128, 700, 5000)
    assert [joined_steps(config, 700, rate) for rate in rates] == [1, 1, 2, 8, 12]
    assert [joined_steps(config, step, 5000) for step in (0, 100, 200)] == [1, 2, 4]
    assert list(updates(config, 700, 23, 700)) == [8, 8, 4, 2, 1]


def test_a_batch_divided_among_threads_trains_as_it_does_whole(batch):
    def trained(threads):
        learner, seen = fed(batch, learner__batch_size=770, **exact), set()
        learner.trainer.network.register_forward_hook(
            lambda network, inputs, _: seen.add(len(inputs[0])) if network.training else None
        )
        with on_threads(threads):
            return seen, learner.train(4).losses, learner.trainer.network.state_dict()

    exact = {"learner__precision": "fp32", "learner__device": "cpu"}
    whole, divided = trained(1), trained(4)
    assert (whole[0], divided[0]) == ({770}, {256, 257})
    torch.testing.assert_close(whole[1:], divided[1:], atol=1e-4, rtol=1e-4)
