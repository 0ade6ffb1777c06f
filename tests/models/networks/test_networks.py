import numpy as np
import onnx
import pytest
import torch

from sparring.config.loading import load_config
from sparring.games import get_game
from sparring.models.inference.model import Model
from sparring.models.networks import build_network
from support import OTHELLO, new_learner, play_games, small_config

STATES = OTHELLO.random_positions(50, np.random.default_rng(0))


@pytest.fixture(scope="module", params=["pattern", "resnet"])
def learner(request):
    """Trained a little, so that weights and normalisation are far from where they began."""
    config = small_config(
        network__kind=request.param, network__width=16, network__blocks=2, learner__batch_size=64
    )
    learner = new_learner(config)
    learner.window.add(play_games(40))
    learner.train(60)
    return learner


def test_the_export_computes_what_torch_does_on_all_four_heads(learner):
    network = learner.trainer.averaged
    heads = network(torch.from_numpy(network.encoding.planes(STATES)))
    expected = [heads.policy, heads.value.tanh(), heads.ownership.tanh(), 16 * heads.margin]
    onnx.checker.check_model(network.to_onnx(), full_check=True)
    model = Model(network.to_onnx())
    outputs = model.session.run(["policy", "value", "ownership", "margin"], model.feed(STATES))
    for output, tensor in zip(outputs, expected, strict=True):
        np.testing.assert_allclose(output, tensor, atol=1e-4)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.float16, 0.02)])
def test_the_frozen_form_computes_the_same_and_shares_no_tensor(learner, dtype, tolerance):
    network = learner.trainer.averaged
    frozen, planes = network.frozen(dtype), torch.from_numpy(network.encoding.planes(STATES))
    for found, expected in zip(frozen(planes), network(planes), strict=True):
        assert found.dtype == dtype
        np.testing.assert_allclose(found.detach(), expected, atol=tolerance)
    places = [{t.data_ptr() for t in (*m.parameters(), *m.buffers())} for m in (frozen, network)]
    assert not set.intersection(*places)


@pytest.mark.parametrize(
    ("game", "kind"), [("othello", "pattern"), ("checkers", "pattern"), ("backgammon", "mlp")]
)
def test_a_gpus_untied_layers_give_a_cpus_answers_and_gradients(game, kind):
    config = load_config(game, {"network.kind": kind, "network.width": 16})
    network = build_network(game := get_game(game), config.network)
    states = game.random_positions(20, np.random.default_rng(0))
    planes, found = torch.from_numpy(network.encoding.planes(states)), []
    for forward in (network.forward_untied, network.forward_in_parts):
        heads = torch.cat([head for head in forward(planes) if head is not None], dim=1)
        found.append([heads, *torch.autograd.grad(heads.sin().sum(), list(network.parameters()))])
    torch.testing.assert_close(*found, atol=1e-3, rtol=1e-3)


def test_patterns_are_read_as_the_core_reads_them_and_no_planes_lead_outside_a_table():
    network = build_network(OTHELLO, small_config().network)
    planes = OTHELLO.observe(STATES)
    network.reader.worth = network.reader.worth.bfloat16().float()  # coarser even than TF32
    assert np.array_equal(network.reader(torch.from_numpy(planes)), network.encoding.rows(planes))
    wild = torch.tensor([255, -7, torch.nan, torch.inf]).view(4, 1, 1, 1).expand(4, 4, 8, 8)
    assert (
        0 <= network.reader(wild).min() <= network.reader(wild).max() < network.encoding.table_size
    )


def test_the_int8_export_has_8_bit_weights_and_stays_close(learner):
    weights = learner.snapshot(1).weights(1, kernel=False)
    stored = onnx.load_from_string(weights.int8_model).graph.initializer
    sizes = [(tensor.data_type, np.prod(tensor.dims)) for tensor in stored]
    small = sum(n for kind, n in sizes if kind in (onnx.TensorProto.INT8, onnx.TensorProto.UINT8))
    assert small > 0.9 * sum(n for _, n in sizes)
    assert 0 < weights.probe.error(Model(weights.int8_model)) < 0.03


def test_pooling_lets_one_corner_see_the_opposite_one():
    def sees(blocks):
        torch.manual_seed(0)
        config = small_config(network__kind="resnet", network__blocks=blocks).network
        planes = torch.zeros(2, 4, 8, 8)
        planes[1, :, 7, 7] = 1
        ownership = build_network(OTHELLO, config).eval()(planes).ownership
        return not torch.equal(ownership[0, 0], ownership[1, 0])

    # Two blocks' convolutions reach five cells, and the second block pools.
    assert (sees(1), sees(2)) == (False, True)


def test_the_classic_preset_has_three_million_parameters():
    network = build_network(OTHELLO, load_config("t4-classic").network)
    assert sum(p.numel() for p in network.parameters()) == pytest.approx(3e6, rel=0.05)
