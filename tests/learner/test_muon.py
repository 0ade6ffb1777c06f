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
    muon = Muon([matrix], torch.tensor(0.05), weight_decay=0)
    matrix.grad = torch.zeros_like(matrix)
    muon.step()
    assert not matrix.any()
    for _ in range(400):
        matrix.grad = (matrix - target).detach() * torch.logspace(0, -2, 4)[:, None]
        muon.step()
    assert (matrix - target).abs().max() < 0.1


def test_under_loss_scaling_it_learns_the_same_and_an_overflow_changes_nothing():
    def trained(losses, scaler):
        matrix = torch.nn.Parameter(torch.arange(12.0).view(3, 4).sin())
        muon = Muon([matrix], torch.tensor(0.1), weight_decay=0.3)
        for size in losses:
            scaler.scale((size * matrix.cos()).sum()).backward()
            scaler.step(muon)
            scaler.update()
            muon.zero_grad()
        return matrix, muon.state[matrix]["momentum"]

    plain = trained([1, 2, 3], torch.amp.GradScaler("cpu", enabled=False))
    torch.testing.assert_close(trained([1, 2, torch.inf, 3], torch.amp.GradScaler("cpu")), plain)
