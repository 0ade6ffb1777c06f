import functools

import numpy as np
import pytest
import torch

import sparring
from games.own import Noughts
from sparring.actors.actor import Actor
from sparring.config.loading import load_config, override, resolve
from sparring.errors import UsageError
from sparring.games import named_game
from sparring.games.pieces import piece_planes
from sparring.learner.finding import find_patterns
from sparring.learner.inheriting import inherit
from sparring.learner.window import Samples
from sparring.models.inference.model import Model
from sparring.models.networks import build_network
from sparring.run.checkpoints import MODEL_FILE, Counters, Lineage
from support import OTHELLO, ROOT, make_run, new_learner, small_config

CHECKERS = "openspiel:checkers"  # which has four kinds of piece, and does not say so
FINDING = {
    "network": {"kind": "found", "width": 16, "blocks": 1, "embedding": 4},
    "search.simulations": 2,
    "learner.batch_size": 30,
    "pacing.reuse": 3,
    "growth": {"patterns_after": 100, "steps": 20, "width": 2, "times": 1},  # at steps 10 and 20
}
FOUND = ("17 24 26 33", "5 12")


@functools.cache
def checkers():
    config = resolve(load_config("laptop", FINDING | {"seed": 1}, game=CHECKERS))
    actor = Actor(config, new_learner(config).weights(0), np.random.SeedSequence(0))
    return config, actor.play(60, 4)[1]


def trained(steps, changes=None):
    config, games = checkers()
    learner = new_learner(override(config, changes or {}))
    learner.window.add(games)
    return learner, learner.train(steps)


def model_of(learner):
    return Model(learner.checkpoint()[MODEL_FILE])


@pytest.fixture
def finding(monkeypatch):
    """So few games would show none."""
    monkeypatch.setattr("sparring.learner.learner.find_patterns", lambda *_: FOUND)


class RandomBoards:
    """As a window. Each has one legal move, and a value that depends on its signed stones."""

    def __init__(self, value):
        self._value = value

    def __len__(self):
        return 8000

    def newest(self, count):
        stones = torch.from_numpy(np.random.default_rng(0).integers(-1, 2, (count, 1, 8, 8)))
        planes = torch.cat([stones == each for each in (1, -1, 2, 2)], dim=1).float()
        ones, value = torch.ones(count, 1), self._value(stones.flatten(1).float())
        legal = ones.bool()
        return Samples(planes, ones.long(), legal, ones, legal, value, ones, ones[:, 0], None)


def found_in(value):
    network = build_network(OTHELLO, small_config(network__kind="mlp").network)
    network.heads.weight.data.zero_()
    network.heads.bias.data.zero_()
    return find_patterns(network, RandomBoards(value), 2)


def test_it_finds_the_cells_that_together_decide_the_value_and_none_in_noise():
    def lines(stones):
        full = stones[:, OTHELLO.cell_images[:, [1, 10, 19, 28]]].sum(dim=2) / 4
        return full.trunc().abs().sum(dim=1).clamp(max=1) - 0.2

    best = {OTHELLO.cell_names.index(name) for name in found_in(lines)[0].split()}
    assert any(best >= set(line) for line in OTHELLO.cell_images[:, [1, 10, 19, 28]])
    noise = torch.Generator().manual_seed(0)
    assert found_in(lambda stones: torch.rand(len(stones), generator=noise) * 2 - 1) == ()


@pytest.mark.parametrize(
    ("game", "pieces", "kind"),
    [
        (Noughts, 2, "found"),
        ("openspiel:breakthrough(rows=6,columns=6)", 2, "mlp"),
        ("openspiel:tic_tac_toe", 2, "mlp"),  # its first plane has the empty cells
        (CHECKERS, 4, "resnet"),
        (ROOT / "examples/ur.py", 0, "mlp"),
        ("othello", 2, "pattern"),  # its legal moves never overlap its discs, but are no pieces
    ],
)
def test_the_planes_of_pieces_are_worked_out_and_decide_the_default(game, pieces, kind):
    assert (piece_planes(named_game(game)), load_config(game=game).network.kind) == (pieces, kind)


def test_a_game_with_no_planes_of_pieces_or_with_other_ones_is_refused():
    with pytest.raises(UsageError, match="does not begin with planes of pieces"):
        load_config("laptop", {"network.kind": "found"}, game=ROOT / "examples/ur.py")
    with pytest.raises(UsageError, match="othello has 2 kinds of piece"):
        load_config("laptop", {"network.pieces": 3})


@pytest.mark.usefixtures("finding")
def test_the_network_with_tables_plays_as_the_mlp_did_and_then_learns_and_grows_with_them():
    (plain, _), (found, report) = trained(10, {"network.kind": "mlp"}), trained(10)
    assert report.notices == (f"the network has found its patterns: {FOUND[0]}, {FOUND[1]}",)
    states = model_of(plain).game.random_positions(40, np.random.default_rng(0))
    before, after = (np.column_stack(model_of(each).evaluate(states)) for each in (plain, found))
    np.testing.assert_allclose(after, before, atol=1e-5)

    assert found.train(60).notices == ("the network has grown to pattern 1x32",)
    model = model_of(found)
    assert (model.spec.network.patterns, model.spec.network.pieces) == (FOUND, 4)
    assert model.tensors["stem.weight"][:16, :8].any(axis=0).all()  # the old units read the tables
    planes = model.game.observe(states)
    served = build_network(model.game, found.tensors(1).network)
    served.load_state_dict(found.trainer.averaged.state_dict())
    values = model.evaluate(states)[1]
    np.testing.assert_allclose(
        served(torch.tensor(planes)).value.detach().tanh()[:, 0], values, atol=1e-4
    )
    np.testing.assert_allclose(model.kernel.evaluate(states)[1], values, atol=0.03)


def test_if_no_pattern_helps_it_stays_an_mlp_and_does_not_look_again(monkeypatch):
    monkeypatch.setattr("sparring.learner.learner.find_patterns", lambda *_: ())
    learner, report = trained(10)
    assert report.notices == ("no pattern helps the network; it stays an MLP",)
    resumed, _ = trained(1)
    resumed.restore(learner.checkpoint())
    assert (resumed.train(2).notices, resumed.steps) == ((), 12)


@pytest.mark.usefixtures("finding")
@pytest.mark.parametrize("steps", [5, 12, 25])
def test_a_run_resumes_as_it_was_before_and_after_finding(steps):
    (learner, _), resumed = trained(steps), new_learner(checkers()[0])
    resumed.restore(learner.checkpoint())
    assert not resumed.catching_up
    assert resumed.checkpoint() == learner.checkpoint()


@pytest.mark.usefixtures("finding")
def test_status_shows_the_patterns_and_another_run_or_a_student_takes_them(tmp_path):
    (learner, _), config = trained(12), checkers()[0]
    run = make_run(tmp_path / "run", config=config)
    assert sparring.status(run.location).found_patterns == ()
    run.checkpoints.write(2, Counters(), learner.checkpoint(), Lineage())
    assert sparring.status(run.location).found_patterns == FOUND

    sparring.export(f"{run.location}@2", exported := tmp_path / "model.onnx")
    student = tmp_path / "student.onnx"
    sparring.distill(exported, student, positions=1, games=2, move_seconds=0.001, overrides=FINDING)
    for source in (f"{run.location}@2", exported, student):
        network = inherit(config, str(source))[0]
        assert (network.kind, network.patterns, network.pieces) == ("pattern", FOUND, 4)
