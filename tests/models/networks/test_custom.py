import pytest

import sparring
from sparring.config.loading import load_config, override
from sparring.errors import UsageError
from sparring.models.inference.weights import load_checked
from sparring.models.networks.custom import CustomNetwork
from support import OTHELLO, ROOT, make_run, new_learner, play_games, small_config

EXAMPLE = f"{ROOT / 'examples/network.py'}:Convolutions"
TEMPLATE = """import torch
FIRST
class Net(torch.nn.Module):
    def __init__(self, game, config):
        super().__init__()
        self.layer = self.shared = torch.nn.Linear(256, 131)

    def forward(self, planes):
        x = self.layer(planes.flatten(1))
        return RESULT
"""


def written(folder, result="x[:, :65], x[:, 65]", first=""):
    (folder / "my.py").write_text(TEMPLATE.replace("RESULT", result).replace("FIRST", first))
    return f"{folder / 'my.py'}:Net"


def checked(module):
    CustomNetwork(OTHELLO, small_config(network__module=module).network).check()


def test_the_example_learns_plays_in_int8_and_goes_on_from_its_checkpoint():
    checked(EXAMPLE)
    config = small_config(network__module=EXAMPLE, learner__batch_size=32)
    learner, restored = new_learner(config), new_learner(config)
    for each in (learner, restored):
        each.window.add(play_games(4))
    before = learner.train(5).losses
    learner.train(150)
    restored.restore(learner.checkpoint())
    after = learner.train(5).losses
    assert after == restored.train(5).losses
    assert all(after[head] < before[head] for head in ("policy", "value"))
    assert 0 < load_checked(learner.weights(1), 1).int8_error < 0.08


def test_it_may_predict_ownership_and_margin_too(tmp_path):
    module = written(tmp_path, "x[:, :65], x[:, 65], x[:, 66:130], x[:, 130:]")
    checked(module)
    learner = new_learner(small_config(network__module=module))
    learner.window.add(play_games(4))
    assert list(learner.train(1).losses) == ["policy", "value", "ownership", "margin"]
    learner.restore(learner.checkpoint())  # though it has a layer under two names
    assert not learner.catching_up


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("x[:, :65]", r"must return the tensors \(policy, value\)"),
        ("x[:, :64], x[:, 65]", r"policy must have the shape \[7, 65\], not \[7, 64\]"),
        ("x[:, :65], x[:, 65].detach()", "value depends on no parameter"),
        ("x[:, :65] - torch.inf, x[:, 65]", "policy is NaN or infinite"),
        ("x[:, :65], x @ x", r"my\.py, line 10, in forward: RuntimeError"),
        ("x[:, :65] + x.sum().item(), x[:, 65]", "gives other answers"),
        ("x[:, :65], x[:, 65].lgamma()", "its export to ONNX"),
    ],
)
def test_a_broken_contract_is_named(tmp_path, result, message):
    with pytest.raises(UsageError, match=message):
        checked(written(tmp_path, result))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("my.py", "FILE.py:CLASS"),
        ("my.py:Nut", "no torch.nn.Module named Nut"),
        ("no.py:Net", "no.py"),
    ],
)
def test_a_wrong_name_is_refused_before_a_run_is_made(tmp_path, name, message):
    written(tmp_path)
    with pytest.raises(UsageError, match=message):
        sparring.train(
            "smoke", run=tmp_path / "run", overrides={"network.module": f"{tmp_path}/{name}"}
        )
    assert not (tmp_path / "run").exists()


def test_a_module_goes_with_its_kind_in_any_game():
    config = load_config(overrides={"network.module": EXAMPLE}, game=ROOT / "examples/ur.py")
    assert config.network.kind == "custom"
    assert load_config("gpu", {"network.module": EXAMPLE}).network.kind == "custom"
    assert override(config, {"network.kind": "mlp"}).network.module is None
    with pytest.raises(UsageError, match=r"network\.module"):
        small_config(network__kind="custom")


def test_nothing_runs_the_module_that_a_run_names(tmp_path):
    trace, run = tmp_path / "ran", tmp_path / "run"
    module = written(tmp_path, first=f"open({str(trace)!r}, 'w').close()")
    make_run(run, config=small_config(network__module=module))
    trace.unlink()
    assert sparring.match(f"{run}:sims=2", "random", games=2).games == 2
    assert sparring.status(run).checkpoint == 1
    for command in (
        lambda: sparring.resume(run, games=1),
        lambda: sparring.bench(run),
        lambda: sparring.train("smoke", run=tmp_path / "next", from_weights=run),
    ):
        with pytest.raises(UsageError, match=r"runs no code.*--set network\.module=.*my\.py:Net"):
            command()
    assert not trace.exists()
