import numpy as np
import pytest
import torch

from sparring.errors import UsageError
from sparring.models.networks import build_network
from support import OTHELLO, small_config

STATES = OTHELLO.random_positions(30, np.random.default_rng(0))
# These can be read in 8, 4, 2 and 1 orders, and the last is one cell.
ODD_PATTERNS = ["d4 e4 d5 e5", "a1 h1 b2 g2 a8 h8 b7 g7", "a1 b1 a2", "a1 b1 c2", "c3"]


def outputs(network, states):
    heads = network(torch.from_numpy(network.encoding.planes(states)))
    return [head.detach().numpy() for head in heads]


def worst_asymmetry(**config):
    network = build_network(OTHELLO, small_config(**config).network)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    plain, worst = outputs(network, STATES), 0
    assert all(head.std(axis=0).min() > 0.01 for head in plain)
    for s in range(1, OTHELLO.symmetries):
        turned = outputs(network, OTHELLO.transform(STATES, np.full(len(STATES), s)))
        images = [OTHELLO.action_images[s], [0], OTHELLO.cell_images[s], [0]]
        for before, after, image in zip(plain, turned, images, strict=True):
            worst = max(worst, np.abs(after[:, image] - before).max())
    return worst


@pytest.mark.parametrize("embedding", [1, 3, 8])
@pytest.mark.parametrize("patterns", [None, ODD_PATTERNS])
def test_a_turned_board_gets_the_same_answers_turned(embedding, patterns):
    assert worst_asymmetry(network__embedding=embedding, network__patterns=patterns) < 1e-3


def test_an_untied_network_may_have_any_width_and_is_not_symmetric():
    assert worst_asymmetry(network__symmetric=False, network__width=20) > 0.1
    with pytest.raises(UsageError, match=r"network.width.*multiple of 8 \(got 20\)"):
        small_config(network__width=20)


def test_no_more_is_tied_than_has_to_be():
    config = small_config(network__patterns=["a1 b1 a2", "a1 b1 c2"], network__embedding=4)
    network = build_network(OTHELLO, config.network)
    assert network.table.weight.numel() == 27 * 4 // 2 + 27 * 4
    assert network.stem.weight.numel() * 8 == network.stem.untied()[0].numel()
