"""A real server in a thread of this process, and real clients."""

import contextlib
import copy
import os
import subprocess
import sys
import threading

import numpy as np
import pytest
import torch

from sparring.actors.actor import Actor
from sparring.config.loading import load_config, override
from sparring.errors import DivergedError, ServerLostError
from sparring.games import get_game
from sparring.models.inference.model import Model
from sparring.models.networks import build_network
from sparring.serving.client import Client
from sparring.serving.lane import Lane
from sparring.serving.playing import Freezer
from sparring.serving.server import Server
from support import DEVICES, OTHELLO, ROOT, first_weights, small_config, wait_until
from tape import TapeStream, use_tapes

CONFIG = small_config()
STATES = OTHELLO.random_positions(150, np.random.default_rng(0))
MODULE = {"network.module": f"{ROOT / 'examples/network.py'}:Convolutions"}
ACTOR = """
import sys, numpy as np, support
from sparring.actors.actor import Actor
from sparring.serving.client import Client
config = support.small_config()
actor = Actor(config, Client(config, "\\0" + sys.argv[1]), np.random.SeedSequence(0))
print(actor.play(60, 2)[0].games, "torch" in sys.modules, flush=True)
actor.play(600, 10**9)
"""


def new_network(config=CONFIG, seed=0, device="cpu"):
    torch.manual_seed(seed)
    network = build_network(get_game(config.game), config.network)
    return network.to(device).eval().requires_grad_(False)


def answers_of(network, states):
    return np.column_stack(Model(network.to_onnx()).evaluate(states))


def ask(client, states, slot=0):
    client.submit(slot, states)
    logits, values, version = client.wait(slot)
    return np.column_stack([logits, values]), version


@pytest.fixture
def serve():
    with contextlib.ExitStack() as stack:

        def start(config=CONFIG, device="cpu"):
            server = stack.enter_context(contextlib.closing(Server(config, torch.device(device))))
            server.load(network := new_network(config, device=device), 1)
            client = stack.enter_context(contextlib.closing(Client(config, server.address)))
            return server, network, client

        yield start


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("game", "changes"),
    [
        *((game, {}) for game in ("othello", "hex", "checkers", "backgammon", "chess", "go")),
        ("othello", {"network.kind": "resnet"}),
        ("othello", MODULE),
        (ROOT / "examples/ur.py", {}),
    ],
)
def test_it_answers_as_the_model_file_does_however_many_positions_come(
    serve, game, changes, device
):
    config = load_config(overrides={"network.width": 16, "network.blocks": 2} | changes, game=game)
    _, network, client = serve(config, device)
    states = get_game(config.game).random_positions(150, np.random.default_rng(0))
    for count in (1, 150):  # which is more than a slot holds
        found, _ = ask(client, states[:count], slot=1)
        tolerance = 0.02 if device == "cuda" else 1e-4
        np.testing.assert_allclose(found, answers_of(network, states[:count]), atol=tolerance)


def test_it_follows_a_network_to_other_patterns_of_the_same_size(serve):
    first, second = (override(CONFIG, {"network.patterns": [each]}) for each in ("c3 d3", "c4 c2"))
    server, _, client = serve(first)
    server.load(network := new_network(second), 2)
    np.testing.assert_allclose(ask(client, STATES)[0], answers_of(network, STATES), atol=1e-4)


@pytest.mark.parametrize("device", DEVICES)
def test_each_answer_is_all_of_one_version_while_the_weights_change_and_grow(serve, device):
    server, first, client = serve(device=device)
    wider = new_network(override(CONFIG, {"network.width": 128}), 2, device)
    networks, seen = [new_network(seed=1, device=device), first, wider], set()
    expected = [answers_of(each, STATES[:60]) for each in networks]
    assert np.abs(expected[0] - expected[1]).max() > 0.1

    def publish():
        for version in range(2, 20):
            server.load(networks[version % 3], version)
            wait_until(lambda: version in seen)  # noqa: B023

    (thread := threading.Thread(target=publish, daemon=True)).start()
    while thread.is_alive():
        found, version = ask(client, STATES[:60])
        np.testing.assert_allclose(found, expected[version % 3], atol=0.01)
        seen.add(version)
    assert seen >= set(range(2, 20))


@pytest.mark.parametrize("changes", [{}, {"network.kind": "resnet", "network.width": 8}, MODULE])
def test_requests_that_wait_share_one_padded_graph_which_reads_new_weights(
    serve, changes, monkeypatch
):
    use_tapes(monkeypatch)
    monkeypatch.setattr("sparring.serving.lane.FULL_BATCH", 128)
    server, _, first = serve(config := override(CONFIG, changes))
    server.load(network := new_network(config, seed=1), 2)
    TapeStream.busy = True
    with contextlib.closing(Client(config, server.address)) as second:
        asked = [(first, 0, STATES[:30]), (first, 1, STATES[30:37]), (second, 0, STATES[37:77])]
        for client, slot, states in asked:
            client.submit(slot, states)
        wait_until(lambda: len(server._waiting) == 3)
        TapeStream.busy = False
        found = np.vstack([np.column_stack(client.wait(slot)[:2]) for client, slot, _ in asked])
    np.testing.assert_allclose(found, answers_of(network, STATES[:77]), atol=1e-4)
    assert TapeStream.replays == 1


@pytest.mark.parametrize("device", DEVICES)
def test_an_actor_needs_no_torch_and_its_death_frees_its_memory_and_harms_nobody(serve, device):
    server, _, client = serve(device=device)
    before, files = ask(client, STATES)[0], len(os.listdir("/proc/self/fd"))  # noqa: PTH208
    command = [sys.executable, "-c", ACTOR, server.address[1:]]
    with subprocess.Popen(command, cwd=ROOT / "tests", stdout=subprocess.PIPE, text=True) as actor:
        said = actor.stdout.readline()
        actor.kill()
    assert said == "2 False\n"
    wait_until(lambda: len(server._actors) == 1 and len(os.listdir("/proc/self/fd")) <= files)  # noqa: PTH208
    assert np.array_equal(ask(client, STATES)[0], before)


def test_an_actors_games_outlive_its_server_and_go_on_alone_or_with_another(serve):
    server, _, client = serve()
    actor = Actor(CONFIG, client, np.random.SeedSequence(0))
    assert actor.play(60, 1)[0].server_seconds > 0
    server.close()
    report, _ = actor.play(60, 1000)
    assert (report.evaluations, bool(report.server_lost)) == (0, True)
    actor.load(first_weights())
    assert {0, 1} == set(actor.play(60, 40)[1].version.tolist())
    actor.load(serve()[2])
    report, batch = actor.play(60, 40)
    assert (report.games, report.server_lost, set(batch.version.tolist())) == (40, None, {0, 1})
    following = np.roll(batch.state, -1, axis=0)
    following[np.cumsum(batch.length) - 1] = batch.final_state
    assert np.array_equal(OTHELLO.play(batch.state, batch.action), following)


def test_a_failure_in_its_thread_reaches_the_actors_and_its_owner(serve, monkeypatch):
    server, _, client = serve()
    monkeypatch.setattr(Lane, "launch", lambda *_: 1 / 0)
    with pytest.raises(ServerLostError, match="closed the connection"):
        ask(client, STATES)
    with pytest.raises(ZeroDivisionError):
        server.check()


def test_an_actor_gives_up_on_a_server_that_never_answers():
    impatient = CONFIG.model_copy(
        update={"faults": CONFIG.faults.model_copy(update={"heartbeat_seconds": 0.05})}
    )
    server = Server(CONFIG, torch.device("cpu"))
    with contextlib.closing(server), pytest.raises(ServerLostError, match="no answer"):
        ask(Client(impatient, server.address), STATES)


def test_another_user_is_turned_away(serve, monkeypatch):
    server, _, client = serve()
    monkeypatch.setattr("sparring.serving.server.is_own_user", lambda _: False)
    with pytest.raises(ServerLostError):
        ask(client, STATES)
    assert not server._actors


def test_weights_that_overflow_half_precision_play_in_float_and_nan_never_plays():
    freezer, network = Freezer(CONFIG, torch.device("cpu")), new_network()
    freezer.dtype = torch.float16
    assert freezer.freeze(network, 1)[1] is None
    large = copy.deepcopy(network)
    large.stem.weight *= 1e6
    frozen, notice = freezer.freeze(large, 2)
    assert "the server plays in float" in notice
    assert {each.dtype for each in frozen.parameters()} == {torch.float32}
    network.stem.weight[0, 0] = torch.nan
    with pytest.raises(DivergedError):
        freezer.freeze(network, 3)
