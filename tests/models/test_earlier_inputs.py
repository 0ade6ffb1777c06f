import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from sparring.config.schema import NetworkConfig
from sparring.games import get_game
from sparring.games.encoding import Encoding
from sparring.models.graph import Graph
from sparring.models.inference.model import Model
from sparring.models.inference.quantise import quantise
from sparring.models.spec import Spec
from support import new_learner, small_config

FIRST_PLANES = 5


def with_first_inputs(data, game):
    """The file without its first layer's weights from the later planes."""
    model, added = onnx.load_from_string(data), game.planes - FIRST_PLANES
    names = ("stem.weight", "stem.weight_quantized")
    stem = next(each for each in model.graph.initializer if each.name in names)
    weights = numpy_helper.to_array(stem)
    kept = weights[:, : -added * (game.cells if weights.ndim == 2 else 1)]
    stem.CopyFrom(numpy_helper.from_array(kept, stem.name))
    spec = Model(data).spec.model_copy(update={"inputs": 1})
    onnx.helper.set_model_props(model, spec.metadata())
    return model.SerializeToString()


@pytest.mark.parametrize(
    ("name", "kind", "int8"),
    [("connect4", "pattern", False), ("hex", "mlp", True), ("hex", "resnet", True)],
)
def test_a_network_from_before_planes_were_added_ignores_them(name, kind, int8):
    game = get_game(name)
    states = game.random_positions(32, np.random.default_rng(0))
    config = small_config(game=name, network__kind=kind, network__width=16)
    data = new_learner(config).checkpoint()["model.onnx"]
    data = quantise(data, states) if int8 else data
    planes = game.observe(states)
    found = Model(with_first_inputs(data, game)).evaluate_planes(planes)
    planes[:, FIRST_PLANES:] = 0
    for each, expected in zip(found, Model(data).evaluate_planes(planes), strict=True):
        np.testing.assert_allclose(each, expected, atol=0.02 if int8 else 1e-5)


def test_a_custom_network_from_before_planes_were_added_is_shown_only_the_first():
    game, graph = get_game("connect4"), Graph({})
    planes = graph.input("observation", (FIRST_PLANES, game.rows, game.columns))
    columns = graph.sum(graph.sum(planes, 1), 1)
    graph.output("policy", columns, game.actions)
    graph.output("value", graph.sum(columns, 1, keep=True), 1)
    spec = Spec.of(Encoding(game, ()), NetworkConfig(kind="custom"))
    model = Model(graph.serialise(spec.model_copy(update={"inputs": 1}).metadata()))
    states = game.random_positions(8, np.random.default_rng(0))
    expected = game.observe(states)[:, :FIRST_PLANES].sum(axis=(1, 2))
    assert np.array_equal(Model(model.data).evaluate(states)[0], expected)
