"""The real coordinator among simulated workers, on a simulated clock."""

from dataclasses import replace

import pytest
from simulated import Cluster, Speeds
from thousand import CASES, LAPTOP, autoscale, depths, figures, stored_once

from sparring.config.loading import load_config
from sparring.run.sizing import Sizing


def cluster_of(cpus, speeds=LAPTOP, preset="laptop", **overrides):
    dotted = {key.replace("__", "."): value for key, value in overrides.items()}
    usual = {"search.simulations": 64, "search.deepen": True, "growth.simulations": 1.5}
    is_usual = preset == "laptop" and "search.simulations" not in dotted
    usual = usual | {"pacing.reuse": 3} if is_usual else {}  # as the speeds assume
    return Cluster(load_config(preset, {"evaluator.workers": 0, **usual, **dotted}), speeds, cpus)


def between(cluster, start, end):
    return [each for each in cluster.history if start <= each.progress.seconds < end]


@pytest.mark.slow
def test_a_thousand_actors_keep_to_the_reuse_and_the_staleness_and_are_kept_busy():
    cluster = cluster_of(1000)
    cluster.run(minutes=2.3)
    whole, pacing = figures(cluster, cluster.history), cluster.config.pacing
    assert whole.reuse == pytest.approx(pacing.reuse, rel=0.2)
    assert whole.most_owed < pacing.max_lag_steps + pacing.staleness_limit
    assert whole.staleness < pacing.staleness_limit
    assert stored_once(cluster)
    end, shown = figures(cluster, cluster.history[-23:-1]), cluster.history[-2].progress
    assert end.idle < 0.1
    assert shown.actor_idle_share == pytest.approx(end.idle, abs=0.03)
    assert shown.staleness_steps == pytest.approx(end.staleness, rel=0.1)


@pytest.mark.parametrize("case", ["laptop", "gpu", "gpu-resnet"])
@pytest.mark.slow
def test_a_thousand_actors_are_in_balance_within_15_seconds_and_at_once_after_a_resume(case):
    preset, speeds, cpus = CASES[case]
    first, resumed = (cluster_of(cpus, speeds, preset, checkpoints__seconds=30) for _ in range(2))
    first.run(minutes=0.7)
    settled = first.history[-2].progress
    assert figures(first, between(first, 15, 40)).idle < 0.05
    assert between(first, 15, 17)[0].progress.simulations == pytest.approx(
        settled.simulations, rel=0.3
    )
    assert settled.bottleneck == "learner"
    resumed.sizing = first.sizing
    resumed.run(minutes=0.1)
    assert figures(resumed, resumed.history[:-1]).idle < 0.01
    assert resumed.history[0].progress.simulations > 10 * first.config.search.simulations


def test_simulations_that_the_user_has_set_are_kept_though_the_actors_wait():
    cluster = cluster_of(40, search__simulations=4)
    cluster.run(minutes=0.5)
    assert {each.progress.simulations for each in cluster.history} == {4}
    assert cluster.history[-2].progress.actor_idle_share > 0.5


def test_actors_with_no_server_keep_to_the_games_in_flight_that_suit_a_cpu():
    cluster = cluster_of(2, actors__max_games_in_flight=2048)
    cluster.sizing = Sizing({"actors.max_games_in_flight": 128})
    cluster.run(minutes=0.3)
    assert cluster.history[-2].progress.games_in_flight == 2 * 128


def test_at_the_time_limit_the_actors_are_asked_to_finish_their_games():
    cluster = cluster_of(2)
    cluster.run(minutes=0.05)
    assert [each.progress.games_in_flight > 0 for each in cluster.history[-2:]] == [True, False]


def test_two_cores_keep_their_simulations_through_a_slow_start_a_restart_and_a_slow_store():
    speeds = replace(LAPTOP, publish_seconds=0.8)
    cluster = cluster_of(2, speeds, checkpoints__seconds=600, faults__heartbeat_seconds=600)
    cluster.at(120, lambda: cluster.running("LearnerActor")[0].die())
    cluster.at(200, lambda: setattr(cluster, "commit_seconds", 150))
    cluster.run(minutes=6)
    for start, end in [(0, 30), (125, 160), (330, 350)]:  # each of the three made the actors wait
        assert max(each.progress.actor_idle_share for each in between(cluster, start, end)) > 0.1
    assert {each.progress.simulations for each in cluster.history} == {64}
    assert stored_once(cluster)


def test_the_search_settles_at_one_depth_and_comes_back_when_machines_go():
    cluster = cluster_of(40)
    cluster.at(250, lambda: cluster.resize(2))
    cluster.run(minutes=4.5)
    settled = between(cluster, 120, 230)
    assert len({each.progress.simulations for each in settled}) == 1
    assert figures(cluster, settled).idle < 0.1
    assert figures(cluster, settled).steps_per_second > 0.85 / (0.012 + 0.3 / 200)
    assert depths(cluster)[-1][1] == 64


def test_a_cluster_grows_in_a_few_rounds_to_what_the_deepest_search_can_use():
    # A slow run, which takes few calls to simulate. At 2,000 simulations it can use 280 actors.
    cluster = cluster_of(8, Speeds(30_000, 0.04, 0.3), search__max_simulations=2000)
    sizes = autoscale(cluster, most=10_000)
    cluster.run(minutes=6.5, can_grow=True)
    assert sizes[3] > 128
    assert 200 < sizes[-1] < 340
    assert max(each.progress.simulations for each in cluster.history) <= 2000


def test_a_linear_run_has_no_simulations_and_asks_for_no_machines_once_its_actors_wait():
    cluster, asked = cluster_of(2, Speeds(30_000, 4, 0.1), "td-lambda"), []
    for second in range(60):
        cluster.at(second, lambda: asked.append(len(cluster.pending)))
    cluster.run(minutes=1, can_grow=True)
    assert {each.progress.simulations for each in cluster.history} == {None}
    assert (max(asked) > 0, asked[-1]) == (True, 0)


def test_the_search_deepens_as_the_run_grows():
    cluster = cluster_of(2, growth__steps=500, growth__times=2, growth__simulations=2)
    cluster.run(minutes=2)
    shown = [each.progress.simulations for each in cluster.history]
    assert (shown == sorted(shown), set(shown)) == (True, {64, 128, 256})
