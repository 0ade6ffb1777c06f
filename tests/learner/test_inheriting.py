import numpy as np
import pytest

from sparring.config.loading import override
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.games.go import Setup
from sparring.learner.inheriting import inherit
from sparring.models.inference.model import Model
from sparring.play.players.spec import read_model
from support import ROOT, new_learner, small_config

RELEASED = ROOT / "tests/released/0.1.0"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("othello", "builtin"),
        ("othello", "veteran"),
        ("othello", "human"),
        ("hex", RELEASED / "resnet.onnx"),
        ("othello", RELEASED / "pattern.onnx"),
        ("go(size=5,komi=0.5)", RELEASED / "../0.2.0/go"),
    ],
)
def test_the_learner_starts_with_the_sources_very_weights(name, source):
    game, config = get_game(name), small_config(game=name)
    network, files = inherit(config, str(source))
    learner = new_learner(override(config, {"network": network.model_dump()}))
    learner.restore(files)
    states = game.random_positions(50, np.random.default_rng(0))
    original, copy = read_model(str(source), game), learner.checkpoint()["model.onnx"]
    for expected, found in zip(*(Model(m).evaluate(states) for m in (original, copy)), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize("size", [7, 13])
def test_a_resnet_carried_to_another_board_still_captures_in_every_corner(size):
    game = get_game(f"go(size={size})")
    _, files = inherit(small_config(game=game.id), "builtin")
    model = Model(files["model.onnx"], game=game)
    stones = np.zeros((size, size), int)
    stones[1:4, 1:5] = [[0, 1, 1, 0], [1, -1, -1, 0], [-1, 1, 1, -1]]
    capture = np.arange(size * size).reshape(size, size) == 2 * size + 4
    for turns in range(4):
        logits, _ = model.evaluate(
            game.arranged(Setup(tuple(np.rot90(stones, turns).flat)).layout())
        )
        assert logits.argmax() == np.rot90(capture, turns).argmax()


@pytest.mark.parametrize(
    ("source", "message"),
    [("0.1.0/resnet.onnx", "plays hex"), ("0.2.0/mogo.onnx", "only a resnet")],
)
def test_another_game_or_kind_of_model_is_not_carried_to_another_board(source, message):
    with pytest.raises(UsageError, match=message):
        inherit(small_config(game="go(size=13)"), str(RELEASED.parent / source))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("greedy", "takes a run"),
        ("builtin:sims=4", "takes a run"),
        (RELEASED / "resnet.onnx", "plays hex"),
    ],
)
def test_what_cannot_be_trained_on_is_refused(source, message):
    with pytest.raises(UsageError, match=message):
        inherit(small_config(), str(source))
