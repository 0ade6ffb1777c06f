"""What a run chooses for a machine, given its timings. The H100's are a prototype's."""

import threading

import pytest

from sparring.actors.timing import Pace
from sparring.cluster import fitting
from sparring.cluster.pacing import most_games_in_flight
from sparring.cluster.placement import Node
from sparring.cluster.roles.trial import Tried
from sparring.cluster.sizing import Machine, choose, closed_keys, open_keys
from sparring.cluster.timer import MachineTimer
from sparring.config.growth import network_at
from sparring.config.keys import value_of
from sparring.config.loading import adjusted, given_keys, load_config, override
from sparring.errors import TrainingError, UsageError
from sparring.games import get_game
from sparring.run.sizing import Sizing, read_sizing, write_sizing
from sparring.storage.disk import Disk
from support import small_config

H100, LAPTOP = [Node(16, 1, 100e9)], [Node(2, 0, 8e9)]


class Timings:
    """Speeds fall with a network's cost from those measured for one size, down to a launch's."""

    def __init__(self, search, local, leaves_per_move, size, server, learner):
        self._paces = [Pace(each, each / leaves_per_move) for each in (search, local)]
        self._measured = (size[0] + 1) * size[1] ** 2, server, learner

    def search(self, config):
        return self._paces[0]

    def local(self, config):
        return self._paces[1]

    def gpu(self, config):
        cost, *speeds = self._measured
        cheaper = cost / ((config.network.blocks + 1) * config.network.width**2)
        return [speed * min(cheaper, 1.5 if speeds[0] > 5e6 else 4) for speed in speeds]


OTHELLO = Timings(350e3, 220e3, 40, (3, 1024), 10e6, 2.48e6)
GO = Timings(100e3, 20e3, 13, (6, 96), 1.2e6, 220e3)


def new_sizing(source="laptop", overrides=None):
    config = load_config(source, overrides)
    keys = open_keys(given_keys(source, overrides or {}, config.game), new_network=True)
    return config, Sizing({key: value_of(config, key) for key in keys}, is_new=True)


@pytest.fixture
def fit(monkeypatch):
    def fitted(config, sizing, nodes, timings=OTHELLO):
        def tried(config, keys, machine, _):
            return (
                Tried(choose(config, keys, machine, timings))
                if timings
                else Tried(None, "old driver")
            )

        monkeypatch.setattr(fitting, "try_gpu", tried)
        return fitting.fit(config, sizing, nodes, False, threading.Event())

    return fitted


@pytest.mark.parametrize(
    ("preset", "timings", "network", "in_flight", "batch"),
    [("laptop", OTHELLO, "pattern 3x1024", 2048, 8192), ("go", GO, "resnet 6x96", 1024, 1024)],
)
def test_an_h100_gets_a_server_and_a_network_that_it_keeps_up_with(
    fit, preset, timings, network, in_flight, batch
):
    made = fit(*new_sizing(preset), H100, timings)
    config, learner = made.config, made.config.learner
    assert (made.plan.served, made.plan.actors, made.notices) == (True, 15, [])
    assert (config.network.title, config.actors.max_games_in_flight) == (network, in_flight)
    assert learner.batch_size * learner.max_joined_steps == batch
    assert most_games_in_flight(config, get_game(config.game).typical_length) >= 15 * in_flight
    assert network_at(config, 150_000) == config.network
    assert config.growth.width == load_config(preset).growth.width


def test_a_policy_gradient_is_sized_for_a_gpu_too(fit):
    made = fit(*new_sizing("blackjack"), H100, Timings(300e3, 200e3, 1, (2, 96), 10e6, 5e6))
    assert made.plan.served
    assert made.config.pacing.publish_steps > load_config("blackjack").pacing.publish_steps


def test_few_cores_get_a_smaller_network_and_very_many_do_better_without_the_server(fit):
    few, many = (fit(*new_sizing(), [Node(cpus, 1, 500e9)]) for cpus in (4, 128))
    assert (few.plan.served, few.config.network.title) == (True, "pattern 2x768")
    assert (many.plan.served, many.plan.learner_gpus) == (False, 1)
    assert many.config.actors == load_config().actors


def test_without_a_gpu_nothing_is_timed_or_changed(fit):
    config, sizing = new_sizing()
    made = fit(config, sizing, [Node(64, 0, 100e9)], timings=object())
    assert (made.config, made.notices, made.plan.learner_threads) == (config, [], 8)


@pytest.mark.parametrize(
    "given",
    [
        {"network.width": 384},
        {"network.blocks": 2},
        {"actors.max_games_in_flight": 128, "learner.learning_rate": 0.003},
        {"learner.batch_size": 512},
        {"pacing.max_staleness_steps": 400},
    ],
)
def test_what_the_user_has_set_is_kept_even_at_its_default(fit, given):
    config, sizing = new_sizing(overrides=given)
    made = fit(config, sizing, H100).config
    assert made != config
    assert override(made, given) == made
    assert (made.network == config.network) == any(key.startswith("network") for key in given)


def test_a_resume_keeps_the_network_and_sizes_the_rest_for_its_own_machine(fit, tmp_path):
    default, sizing = new_sizing()
    first = fit(default, sizing, H100)
    write_sizing(storage := Disk(tmp_path), first.sizing)

    def resumed(nodes, overrides=None, config=first.config):
        config = override(config, overrides or {})
        left = read_sizing(storage, pytest.fail).without(closed_keys(overrides or {}), config)
        return fit(config, left, nodes).config

    assert resumed(H100) == first.config
    at_home = resumed(LAPTOP)
    assert (at_home.network, at_home.growth) == (first.config.network, first.config.growth)
    assert (at_home.actors, at_home.pacing) == (default.actors, default.pacing)
    asked = {"actors.max_games_in_flight": 2048}
    assert resumed(LAPTOP, asked).actors.max_games_in_flight == 2048
    edited = adjusted(first.config, {"pacing.max_lag_steps": 77})
    assert resumed(LAPTOP, config=edited).pacing.max_lag_steps == 77


def test_a_gpu_that_does_not_work_gets_the_cpus_plan_and_says_why(fit):
    made = fit(*new_sizing(), H100, timings=None)
    assert (made.plan.learner_gpus, made.plan.learner_threads, made.plan.served) == (0, 5, False)
    assert made.notices == ["the run does without the GPU: old driver"]


@pytest.mark.parametrize("key", ["learner.device", "actors.device"])
@pytest.mark.parametrize(("nodes", "why"), [(LAPTOP, "Ray has no free GPU"), (H100, "old driver")])
def test_a_config_that_asks_for_a_gpu_fails_without_one_that_works(fit, key, nodes, why):
    with pytest.raises(UsageError, match=f"{key} is cuda, but {why}"):
        fit(*new_sizing(overrides={key: "cuda"}), nodes, timings=None)


@pytest.mark.parametrize(
    ("broken", "said"),
    [
        ({"graphs"}, "the GPU runs without CUDA graphs, more"),
        ({"server"}, "the GPU runs without a server, more"),
        ({"graphs", "server"}, "the GPU runs without CUDA graphs or a server, more"),
        ({"training"}, "the run does without the GPU: it broke"),
    ],
)
def test_a_trial_that_fails_gives_up_only_what_does_not_work(monkeypatch, broken, said):
    class Failing:
        def __init__(self, *arguments):
            self._arguments = arguments

        def result(self, _):
            config = self._arguments[0]
            used = {
                "graphs": config.learner.cuda_graphs,
                "server": config.actors.inference != "local",
            }
            if any(used.get(part, True) for part in broken):
                raise TrainingError("it broke")
            return Tried(choose(*self._arguments, OTHELLO))

    monkeypatch.setattr("sparring.cluster.roles.trial.Trial", Failing)
    made = fitting.fit(*new_sizing(), H100, False, threading.Event())
    assert made.notices[0].startswith(said)
    assert made.plan.learner_gpus == ("training" not in broken)
    assert made.plan.served == (broken == {"graphs"})
    assert made.plan.for_role(made.config).learner.cuda_graphs == ("graphs" not in broken)


def test_the_real_timer_gives_a_choice_that_makes_a_config():
    config = small_config(actors__inference="server", network__kind="mlp")
    keys = open_keys((), new_network=True)
    choice = choose(config, keys, Machine(16, 1, 0), MachineTimer(0.02))
    assert choice.served
    assert adjusted(config, choice.values).actors.max_games_in_flight > 64
