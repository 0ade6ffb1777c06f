import pytest
import torch

from sparring.learner.muon import Muon, orthogonalised


@pytest.mark.parametrize("shape", [(8, 40), (40, 8)])
def test_strong_and_weak_directions_come_out_about_equally_long(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    uneven = left @ torch.diag(torch.logspace(0, -2, 8)) @ right
    lengths = left.T @ orthogonalised(uneven) @ right.T
    assert torch.allclose(lengths, torch.diag(lengths.diag()), atol=1e-3)
    assert 0.6 < lengths.diag().min() <= lengths.diag().max() < 1.25


def test_it_solves_a_badly_scaled_problem_and_stays_put_without_a_gradient():
    torch.manual_seed(0)
    target, matrix = torch.randn(4, 12), torch.nn.Parameter(torch.zeros(4, 12))
    muon = Muon([matrix], weight_decay=0)
    muon.param_groups[0]["lr"] = 0.05
    matrix.grad = torch.zeros_like(matrix)
    muon.step()
    assert not matrix.any()
    for _ in range(400):
        matrix.grad = (matrix - target).detach() * torch.logspace(0, -2, 4)[:, None]
        muon.step()
    assert (matrix - target).abs().max() < 0.1
