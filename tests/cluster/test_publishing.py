import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sparring.cluster.roles.learner import LearnerActor
from sparring.cluster.roles.server import ServerActor
from sparring.learner.publishing import Snapshot
from support import new_learner, play_games, small_config

ON_CPU = {"learner__device": "cpu", "network__patterns": ["a1 b1 c1"]}


def started(serves=False, **config):
    actor = LearnerActor()
    actor.start(small_config(**ON_CPU | config), 1, serves)
    actor.add(play_games(4))
    return actor


def test_beside_a_gpu_training_goes_on_while_the_weights_of_an_earlier_step_are_made(monkeypatch):
    actor, gate, made = started(), threading.Event(), Snapshot.weights
    expected = actor.publish(1, True, False, wait=False).weights
    actor._publisher = ThreadPoolExecutor(1)  # as start() leaves it on a GPU
    monkeypatch.setattr(Snapshot, "weights", lambda *both: gate.wait(60) and made(*both))
    assert actor.publish(1, True, False, wait=False) is None
    assert actor.train([], 1, 0).steps == 1
    assert actor.publish(1, True, False, wait=False) is None
    gate.set()
    assert actor.publish(1, True, False, wait=True).weights.packed == expected.packed
    assert actor.publish(2, True, False, wait=True).weights.packed != expected.packed


@pytest.mark.parametrize("kind", ["pattern", "resnet"])
def test_only_the_forms_that_are_wanted_are_made_and_a_further_server_follows_growth(kind):
    growing = {"growth__steps": 2, "growth__width": 3, "growth__blocks": 2, "network__blocks": 1}
    actor, other = started(serves=True, network__kind=kind, **growing), ServerActor()
    other.start(small_config(actors__inference="server"))
    titles = []
    for version in (1, 2):
        published = actor.publish(version, False, True, True)
        assert (published.servable, published.weights) == (True, None)
        other.load(published.tensors)
        assert other.server._shapes == actor.server._shapes
        titles.append(published.tensors.network.title)
        actor.train([], 2, 0)
    assert titles == [f"{kind} 1x64", f"{kind} 2x192"]
    assert actor.publish(3, False, False, True).tensors is None
    for each in (actor, other):
        each.server.close()


def test_a_restored_learner_reports_the_network_that_it_had_grown_to():
    first, second = (started(growth__steps=2, growth__width=3) for _ in range(2))
    first.train([], 2, 0)
    assert second.restore(first.checkpoint()).network == "pattern 1x192"


def test_an_incumbent_goes_to_the_actors_since_no_server_can_play_it():
    actor = started(serves=True, network__kind="mlp")
    actor.restore(new_learner(small_config(**ON_CPU)).checkpoint())
    published = actor.publish(1, False, True, True)
    assert (published.servable, published.tensors, bool(published.weights)) == (False, None, True)
    actor.server.close()
