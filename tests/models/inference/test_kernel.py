import numpy as np
import pytest
import torch

from sparring.config.schema import NetworkConfig
from sparring.games import named_game
from sparring.models.inference.kernel import INSTRUCTION_SETS, Kernel
from sparring.models.inference.model import Model
from sparring.models.inference.packing import pack
from sparring.models.inference.weights import Probe
from sparring.models.networks import build_network
from sparring.play.players.network import playing
from sparring.play.players.spec import open_player, read_model
from sparring.play.search import Searcher
from support import GAMES, OTHELLO, ROOT, small_config

STATES = OTHELLO.random_positions(43, np.random.default_rng(0))
RESNET = {"kind": "resnet", "width": 32, "blocks": 2}
SHAPES = [
    *((game, {}) for game in GAMES),
    ("checkers", {}),
    ("go(size=5)", {"patterns": ["0 1 5 6", "12 7"]}),
    (ROOT / "benchmarks/own/connect4.hpp", {}),
    *((game, {"kind": "mlp"}) for game in ("backgammon", "chess", ROOT / "examples/ur.py")),
    ("openspiel:pig", {"kind": "mlp"}),  # its scores come one-hot
    ("othello", {"kind": "mlp", "width": 8}),
    ("othello", {"symmetric": False, "width": 100, "blocks": 3}),
    ("othello", {"embedding": 3, "patterns": ["d4 e4 d5 e5", "c3", "a1 b1 a2"]}),
    ("othello", {"embedding": 8, "width": 456}),
    *((game, RESNET) for game in ("othello", "chess", "checkers", ROOT / "examples/gomoku.hpp")),
    ("go(size=13)", RESNET | {"width": 21}),
    ("go(size=19)", RESNET | {"width": 9}),
    ("connect4", RESNET | {"width": 48, "blocks": 5}),
]


def builtin(name="builtin"):
    return Model(read_model(name, OTHELLO))


@pytest.mark.parametrize(("name", "shape"), SHAPES)
def test_it_agrees_with_torch_and_gives_the_same_bits_with_every_instruction_set(name, shape):
    torch.manual_seed(0)
    game, config = named_game(name), NetworkConfig(**{"width": 40, "blocks": 1} | shape)
    network = build_network(game, config).eval().requires_grad_(False)
    for parameter in network.parameters():
        parameter *= 2.5
    states = game.random_positions(43, np.random.default_rng(0))
    heads = network(torch.from_numpy(game.observe(states)))
    expected = np.hstack([heads.policy, heads.value.tanh()])
    packed = pack(Model(network.to_onnx()))
    kernels = [Kernel(packed, game, each) for each in INSTRUCTION_SETS]
    found = [np.column_stack(kernel.evaluate(states)) for kernel in kernels]
    found += [
        np.vstack([np.column_stack(kernel(row[None])) for row in states]) for kernel in kernels
    ]
    found.append(np.column_stack(kernels[0](game.observe(states))))
    assert all(np.array_equal(each, found[0]) for each in found)
    error = np.abs(found[0] - expected).mean(axis=0)
    assert max(error[:-1].mean(), error[-1]) < 0.08 * expected[:, :-1].std(axis=0).mean()


@pytest.mark.parametrize(("name", "parts"), [("builtin", 4), ("veteran", 1)])
def test_tied_weights_run_in_parts_and_an_int8_file_runs_too(name, parts):
    model = builtin(name)
    assert np.frombuffer(model.kernel.packed, "<i4", 1) == parts
    assert np.abs(model.kernel(STATES)[1] - model.evaluate(STATES)[1]).mean() < 0.03


@pytest.mark.parametrize(
    "player", ["builtin", str(ROOT / "tests/released/0.2.0/go/checkpoints/000001/model.onnx")]
)
def test_a_trained_resnet_keeps_its_policy_and_its_values(player):
    model = Model(read_model(player, named_game("go") if player == "builtin" else None))
    states = model.game.random_positions(64, np.random.default_rng(1))
    assert 0 < Probe.of(model, states).error(model.kernel) < 0.02


def test_a_search_inside_the_kernel_is_the_same_as_one_through_python():
    kernel = builtin().kernel
    for leaves in (1, 5):
        inside, outside = (
            Searcher(OTHELLO, evaluate, playing(100), leaves=leaves).search(STATES[:6])
            for evaluate in (kernel, lambda states: kernel(states))
        )
        assert np.array_equal(inside.visits, outside.visits)
        assert np.array_equal(inside.value, outside.value)


@pytest.mark.parametrize(
    ("name", "kind", "threads"),
    [
        ("backgammon", "mlp", 2),
        *((ROOT / "benchmarks/own/connect4.hpp", kind, 2) for kind in ("mlp", "resnet")),
        (ROOT / "examples/ur.py", "mlp", 1),
        ("openspiel:tic_tac_toe", "resnet", 1),
    ],
)
def test_any_games_search_and_engine_run_inside_it(name, kind, threads):
    game = named_game(name)
    model = Model(build_network(game, NetworkConfig(kind=kind, width=32)).eval().to_onnx())
    states, kernel = game.random_positions(3, np.random.default_rng(1)), model.kernel
    vars(model).pop("session", None)  # which a ResNet was checked with
    inside, outside = (
        Searcher(game, evaluate, playing(50)).search(states)
        for evaluate in (kernel, kernel.evaluate)
    )
    assert np.array_equal(inside.value, outside.value)
    player = open_player(f"model:seconds=0.05,threads={threads},int8=1", game, model)
    game.play(states, player.choose(states, [[]] * 3, 0))  # which refuses an illegal move
    assert "session" not in vars(model)


def test_a_player_uses_it_unless_told_not_to():
    model = builtin()
    for options, evaluate in (("", model.kernel), (",int8=0", model.evaluate)):
        expected = Searcher(OTHELLO, evaluate, playing(8)).search(STATES).value.tolist()
        assert open_player(f"builtin:sims=8{options}", OTHELLO).values(STATES) == expected
    assert not np.array_equal(model.kernel(STATES)[1], model.evaluate(STATES)[1])


def test_a_network_that_does_not_survive_rounding_plays_in_floats():
    torch.manual_seed(0)
    network = build_network(OTHELLO, small_config().network).requires_grad_(False)
    network.heads.weight *= 20
    assert Model(network.to_onnx()).kernel is not None
    network.table.weight[0, -1] = 1e9  # beside it, every other entry rounds to 0
    network.heads.weight *= 50
    assert Model(network.to_onnx()).kernel is None


@pytest.mark.parametrize("name", ["hex", "go"])
def test_weights_that_are_cut_short_or_of_another_game_are_refused(name):
    model = Model(read_model("builtin", game := named_game(name)))
    with pytest.raises(ValueError, match="cut short"):
        Kernel(model.kernel.packed[:-64], game)
    with pytest.raises(ValueError, match="another game"):
        Kernel(model.kernel.packed, OTHELLO).evaluate(STATES)
