import pytest

from sparring.cluster.placement import Node, capacity, plan
from sparring.config.loading import PRESETS, load_config
from sparring.errors import UsageError
from support import PRESET_GAMES

LAPTOP = [Node(cpus=2, gpus=0, memory=5e9)]


@pytest.mark.parametrize("preset", sorted(set(PRESETS)))
@pytest.mark.parametrize("cpus", [1, 2, 8, 64])
def test_every_preset_fits_without_asking_for_more_cpus_than_there_are(preset, cpus):
    config = load_config(preset, game=PRESET_GAMES.get(preset))
    made = plan(config, [Node(cpus, 0, 3e9 + 1e9 * cpus)])
    assert made.has_actors <= made.actors <= cpus - made.kept_cpus
    assert made.has_actors or made.learner_threads == cpus


def shares(made):
    return made.actors, made.learner_threads, made.learner_gpus, made.learner_serves


def test_the_learner_takes_a_gpu_unless_told_not_to_or_it_does_not_work():
    nodes, config = [Node(12, 0, 32e9), Node(4, 1, 16e9)], load_config("gpu")
    assert shares(plan(config, nodes)) == (16, 1, 1, False)
    assert shares(plan(load_config("gpu", {"learner.device": "cpu"}), nodes)) == (13, 4, 0, False)
    assert shares(plan(config, nodes, gpus_work=False)) == (13, 4, 0, False)


@pytest.mark.parametrize(("cpus", "gpus", "actors"), [(2, 1, 2), (16, 1, 15), (64, 4, 60)])
def test_a_large_machine_keeps_a_cpu_for_each_server(cpus, gpus, actors):
    assert shares(plan(load_config(), [Node(cpus, gpus, 64e9)], served=True)) == (
        actors,
        1,
        1,
        True,
    )


def test_a_learner_on_the_cpu_serves_only_where_no_gpu_can():
    config = load_config("laptop", {"learner.device": "cpu"})
    assert plan(config, LAPTOP, served=True).learner_serves
    assert not plan(config, [Node(2, 1, 5e9)], served=True).learner_serves


def test_a_cluster_may_be_asked_for_more_actors_than_it_has_cpus_yet():
    made = plan(load_config("gpu", {"actors.count": 100}), [Node(0, 1, 16e9)], can_grow=True)
    assert made.actors == 0
    assert capacity(made, [Node(0, 1, 16e9), Node(16, 0, 32e9)]) == 16


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("actors.count", 3),
        ("learner.threads", 3),
        ("replay.window_positions", 10**9),
        ("network.width", 4096),
        ("learner.batch_size", 65536),
    ],
)
def test_a_config_that_cannot_fit_is_refused_by_its_key(key, value):
    with pytest.raises(UsageError, match=key):
        plan(load_config("gpu-resnet", {key: value}), LAPTOP)
