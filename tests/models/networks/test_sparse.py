import numpy as np
import pytest
import torch

from sparring.config.loading import load_config, resolve
from sparring.config.schema import NetworkConfig
from sparring.errors import DamagedError, UsageError
from sparring.games import BUILT_IN, get_game
from sparring.models.export import to_onnx
from sparring.models.inference.model import Model
from sparring.models.networks import build_network
from sparring.models.networks.reading import read_network
from sparring.models.networks.sparse import _summed

GAMES = [name for name in BUILT_IN if get_game(name).action_cells]


def stirred(name, width=40):
    """A network in which every weight matters, some positions, and their planes."""
    torch.manual_seed(0)
    game = get_game(name)
    network = build_network(game, NetworkConfig(kind="sparse", width=width))
    states = game.random_positions(96, np.random.default_rng(0))
    planes = torch.from_numpy(game.observe(states))
    with torch.no_grad():
        for parameter in network.parameters():
            parameter += 0.05 * torch.randn_like(parameter)
        network.direct.terms[0].mul_(0.1)  # or the empty cells' terms would saturate the value
        network.direct.terms[1].mul_(15)
        network.heads["value_weight"].mul_(2)
        for _ in range(30):  # for the normalisation's statistics
            network.for_actions(planes, torch.zeros(len(planes), 1, dtype=torch.long))
    return network.eval().requires_grad_(False), states, planes


@pytest.mark.parametrize("width", [40, 256])
@pytest.mark.parametrize("name", GAMES)
def test_torch_the_file_and_the_kernel_agree(name, width):
    network, states, planes = stirred(name, width)
    model, heads = Model(network.to_onnx()), network(planes)
    legal, values = model.game.legal(states), heads.value.tanh()[:, 0].numpy()
    assert values.std() > 0.05
    for (found_logits, found_values), tolerance in (
        (model.evaluate(states), 1e-4),
        (model.kernel.evaluate(states), 0.05),
    ):
        assert np.abs(found_values - values).max() < tolerance / 5
        assert np.abs(found_logits - heads.policy.numpy())[legal].max() < tolerance


@pytest.mark.parametrize("name", GAMES)
def test_sums_kept_from_move_to_move_equal_those_made_afresh(name):
    model = Model(stirred(name)[0].to_onnx())
    game, line = model.game, [model.game.start(1)]
    while not game.over(after := game.play(line[-1], game.random_moves(line[-1], len(line))))[0]:
        line.append(after)
    logits, values = model.kernel.evaluate(np.concatenate(line))
    for i, state in enumerate(line):
        alone = model.kernel.evaluate(state)
        assert np.array_equal(alone[0][0], logits[i]) and alone[1][0] == values[i]


def test_sums_that_would_overflow_the_kernel_are_left_to_floats():
    model = Model(stirred("checkers")[0].to_onnx())
    tensors = model.tensors | {"cells.weight": 200 * model.tensors["cells.weight"]}
    assert model.kernel and not Model(to_onnx(model.spec, model.encoding, tensors)).kernel


def test_the_logits_of_some_actions_are_those_of_the_whole_policy():
    network, _, planes = stirred("chess")
    actions = torch.randint(network.encoding.game.actions, (len(planes), 7))
    whole = network(planes).policy.gather(1, actions)
    assert torch.allclose(network.for_actions(planes, actions).policy, whole)


def test_a_file_becomes_the_same_network_again():
    network, _, planes = stirred("checkers")
    again = read_network(Model(network.to_onnx()))
    for found, wanted in zip(again(planes)[:2], network(planes)[:2], strict=True):
        assert torch.allclose(found, wanted, atol=1e-4)


def test_the_gradient_of_the_sums_is_that_of_plain_indexing():
    table, rows = torch.randn(50, 6, requires_grad=True), torch.randint(40, (30, 5))
    upstream = torch.randn(30, 6)
    found, wanted = (
        torch.autograd.grad(sums, table, upstream)[0]
        for sums in (_summed(table, rows), table[rows].sum(1))
    )
    assert torch.allclose(found, wanted, atol=1e-5)


def test_no_observation_leads_outside_a_table():
    network = stirred("chess")[0]
    planes = np.stack([np.full((16, 8, 8), each, np.float32) for each in (-3, 1, 900)])
    assert np.isfinite(Model(network.to_onnx()).evaluate_planes(planes)[0]).all()
    assert network(torch.from_numpy(planes)).policy.isfinite().all()


def test_a_file_with_a_short_table_is_refused():
    model = Model(stirred("chess")[0].to_onnx())
    tensors = {**model.tensors, "direct.weight": model.tensors["direct.weight"][:-1]}
    with pytest.raises(DamagedError, match=r"direct\.weight has the shape"):
        Model(to_onnx(model.spec, model.encoding, tensors))


def test_a_game_whose_pieces_do_not_move_is_refused():
    with pytest.raises(UsageError, match="a sparse network needs a built-in game whose moves"):
        resolve(load_config(overrides={"network.kind": "sparse"}))
