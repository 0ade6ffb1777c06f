"""A model file, as someone who has only ONNX Runtime or torch would use it."""

import re

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

import sparring
from sparring.config.schema import NetworkConfig
from sparring.games import CHANCE, get_game, mover_sign
from sparring.games.encoding import Encoding
from sparring.games.states import State
from sparring.models.classic import Classic
from sparring.models.export import to_onnx
from sparring.models.inference.model import Model
from sparring.models.inference.quantise import quantise
from sparring.models.networks import build_network
from sparring.models.spec import Spec
from support import ROOT, make_run, small_config

EXAMPLE = f"{ROOT / 'examples/network.py'}:Convolutions"
SEARCH_STEP = 2e-4  # the core rounds the values that it searches
NETWORKS = [
    ("othello", {"kind": "pattern"}),
    ("checkers", {"kind": "pattern"}),
    ("backgammon", {"kind": "mlp"}),
    ("connect4", {"kind": "resnet"}),
    ("go(size=5)", {"kind": "resnet"}),
    ("othello", {"kind": "custom", "module": EXAMPLE}),
]


def positions(game, count=40):
    rows = game.random_positions(count, np.random.default_rng(0))
    return rows, np.stack([State(game, row, ()).observation() for row in rows[:, None]])


def run(data, *inputs, **others):
    session = onnxruntime.InferenceSession(data)
    names = [each.name for each in session.get_inputs()]
    return names, session.run(None, dict(zip(names, inputs, strict=True)) | others)


@pytest.mark.parametrize(("name", "shape"), NETWORKS)
def test_the_file_its_int8_form_and_its_torch_module_take_the_observation(name, shape, tmp_path):
    torch.manual_seed(0)
    rows, observations = positions(game := get_game(name))
    network = build_network(game, NetworkConfig(width=16, **shape))
    network(planes := torch.from_numpy(game.observe(rows)))  # which moves the normalisation
    heads = network.eval()(planes)
    expected = torch.cat([heads.policy, heads.value.tanh()], dim=1).detach()
    (path := tmp_path / "model.onnx").write_bytes(data := network.to_onnx())
    onnx.checker.check_model(data, full_check=True)
    for stored, tolerance in ((data, 1e-5), (quantise(data, rows), expected.std() / 5)):
        names, outputs = run(stored, observations)
        assert names == ["observation"]
        assert np.abs(np.hstack(outputs[:2]) - expected.numpy()).mean() < tolerance
    module = sparring.load_network(path, module=shape.get("module"))
    assert not any(each.training for each in module.modules())
    found = torch.cat(module(torch.from_numpy(observations)), dim=1)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)
    assert found.requires_grad


@pytest.mark.parametrize(
    ("name", "hidden", "takes"),
    [
        ("hex", 0, "observation"),
        ("connect4", 32, "observation"),
        ("backgammon", 0, "observation"),
        ("backgammon", 32, "observation"),
        ("go", 0, "observation"),
        ("go(size=6,komi=-3.5)", 0, "observation"),
        ("checkers", 0, "features"),
        ("chess", 32, "features"),
    ],
)
def test_a_classic_models_file_gives_the_native_value(name, hidden, takes, tmp_path):
    rows, inputs = positions(game := get_game(name), 300)
    if takes == "features":  # after one move, where the core has no captures to search
        rows = game.play(game.start(7), game.options(game.start(1))[1][:7])
    deciding = rows
    if game.has_chance:  # the value is of the board before the roll
        rows = game.play(rows, game.random_moves(rows, 0))
        rows = rows[(game.mover(rows) == CHANCE) & ~game.over(rows)]
        deciding = game.play(rows, game.random_moves(rows, 0))
        inputs = game.observe(deciding).reshape(-1, *game.shape)
    data, expected = classic(game, hidden, rows)
    expected *= mover_sign(game, deciding)
    if takes == "features":
        (path := tmp_path / "model.onnx").write_bytes(data)
        player = sparring.load_player(path)
        inputs = np.stack([player.features(State(game, row, ())) for row in rows[:, None]])
    names, (values,) = run(data, inputs)
    assert names == [takes]
    np.testing.assert_allclose(values[:, 0], expected, atol=SEARCH_STEP)


def test_othellos_classic_model_is_told_of_passes():
    rows, observations = positions(game := get_game("othello"), 2000)
    data, expected = classic(game, 0, rows)
    expected *= mover_sign(game, rows)
    is_odd = (observations[:, :2].sum(axis=(1, 2, 3)) + game.mover(rows)) % 2 == 1
    for some, passes in ((~is_odd, {}), (is_odd, {"passes": np.array(1, np.float32)})):
        assert some.any()
        (values,) = run(data, observations[some], **passes)[1]
        np.testing.assert_allclose(values[:, 0], expected[some], atol=SEARCH_STEP)


def classic(game, hidden, rows):
    """A file with random weights, and the values for player 0 that the core gives with them."""
    encoding = Encoding(game, () if game.feature_count else game.patterns)
    model = Classic(encoding, 3, hidden)
    model.weights[:] = np.random.default_rng(0).normal(0, 0.05, model.weights.shape)
    values = model.native.searched(rows, 0)
    assert values.std() > 10 * SEARCH_STEP
    network = NetworkConfig(kind="value" if hidden else "linear", width=32, stages=3)
    return to_onnx(Spec.of(encoding, network), encoding, {"classic.weight": model.weights}), values


@pytest.mark.parametrize("module", [None, EXAMPLE])
def test_a_runs_network_agrees_with_its_export(module, tmp_path):
    make_run(path := tmp_path / "run", config=small_config(network__module=module))
    observations = positions(get_game("othello"))[1]
    expected = run(sparring.export(path, tmp_path / "model.onnx"), observations)[1]
    state = torch.get_rng_state()
    found = sparring.load_network(f"{path}@1", module=module)(torch.from_numpy(observations))
    np.testing.assert_allclose(torch.cat(found, 1).detach(), np.hstack(expected[:2]), atol=1e-4)
    assert torch.equal(state, torch.get_rng_state())
    with pytest.raises(sparring.UsageError, match="runs no code" if module else "leave out"):
        sparring.load_network(path, module=None if module else EXAMPLE)


@pytest.mark.parametrize(
    ("player", "game", "message"),
    [("greedy", None, "takes a run"), ("builtin", "backgammon", "classic model")],
)
def test_a_player_without_a_network_is_refused(player, game, message):
    with pytest.raises(sparring.UsageError, match=message):
        sparring.load_network(player, game)


def test_a_model_of_people_takes_their_skill_too(tmp_path):
    model = Model(sparring.export("human", tmp_path / "human.onnx").read_bytes())
    rows, observations = positions(model.game)
    skill = np.array(model.levels[1].skill, np.float32)
    policy = run(model.data, observations, skill=skill)[1][0]
    np.testing.assert_allclose(policy, model.at_level(1).evaluate(rows)[0], atol=1e-3)


def test_the_examples_in_the_docs_run_and_agree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    section = (ROOT / "docs/python.md").read_text().split("## Networks")[1].split("\n## ")[0]
    names, values = {}, []
    for code in re.findall(r"```python\n(.*?)```", section, re.DOTALL):
        exec(code, names)
        values.append(names["value"].item())
    assert values == pytest.approx([values[0]] * 2, abs=1e-4)
