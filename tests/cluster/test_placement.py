import pytest

from sparring.cluster.placement import Node, Plan, plan
from sparring.config.loading import PRESETS, load_config
from sparring.errors import UsageError

LAPTOP = [Node(cpus=2, gpus=0, memory=5e9)]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("cpus", [1, 2, 8, 64])
def test_every_preset_fits_without_asking_for_more_cpus_than_there_are(preset, cpus):
    made = plan(load_config(preset), [Node(cpus, 0, 3e9 + 1e9 * cpus)])
    assert 1 <= made.actors <= cpus - made.learner_cpus


def test_the_learner_takes_a_gpu_unless_told_not_to():
    nodes = [Node(4, 1, 16e9), Node(16, 0, 32e9)]
    assert plan(load_config("gpu"), nodes) == Plan(20, 20, 1, 0, 1)
    assert plan(load_config("gpu", {"learner.device": "cpu"}), nodes) == Plan(20, 16, 5, 4, 0)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("actors.count", 3),
        ("learner.threads", 3),
        ("learner.device", "cuda"),
        ("replay.window_positions", 10**9),
        ("network.width", 4096),
        ("learner.batch_size", 65536),
    ],
)
def test_a_config_that_cannot_fit_is_refused_by_its_key(key, value):
    with pytest.raises(UsageError, match=key):
        plan(load_config("gpu", {key: value}), LAPTOP)
