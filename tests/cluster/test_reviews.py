"""The real evaluator on Ray, with a ladder update that never comes back."""

import os
import sys
import threading

import pytest
import ray

from sparring.cluster.roles.background import Background
from sparring.cluster.roles.evaluator import NO_REVIEW, EvaluatorActor, EvaluatorRole, Evaluators
from sparring.cluster.roles.supervisor import Supervisor
from sparring.config.schema import FaultsConfig
from sparring.evaluator.evaluator import gather_league
from sparring.run.evaluations import evaluated_numbers
from sparring.run.launching import Launch
from support import make_run, small_config

pytestmark = pytest.mark.usefixtures("shared_ray")
# Any failure that counted towards a crash loop would end the run.
PATIENT = FaultsConfig(max_restarts=0, heartbeat_seconds=120)
IMPATIENT = PATIENT.model_copy(update={"heartbeat_seconds": 1})


class Dying(EvaluatorActor):
    def review(self, storage):
        os._exit(1)


class Hanging(EvaluatorActor):
    def review(self, storage):
        threading.Event().wait()


@pytest.mark.parametrize(("worker", "cause"), [(Dying, "died"), (Hanging, "hung")])
def test_a_lost_ladder_update_is_a_notice_and_evaluation_goes_on(
    tmp_path, monkeypatch, worker, cause
):
    ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])
    monkeypatch.setattr(EvaluatorRole, "worker", worker)
    run, config = make_run(tmp_path, checkpoints=2), small_config(evaluator__league=["random"])
    events, notices, reviews = [], [], []
    supervisor = Supervisor(PATIENT, events.append, lambda: None)
    supervisor.warn = notices.append
    launch = Launch(run, config, config.limit, gather_league(config))
    evaluators = Evaluators(
        supervisor, Background(supervisor), launch, lambda _, verdict: reviews.append(verdict)
    )

    def go_on_until(condition):
        """What the coordinator's loop does. A fault here is what would stop training."""
        assert supervisor.drain(lambda: evaluators.dispatch() or not condition(), 120) == []
        assert condition()

    try:
        evaluators.newest = run.checkpoints.manifest(1)
        go_on_until(lambda: evaluated_numbers(run.storage) == [1])
        supervisor.config = IMPATIENT if cause == "hung" else PATIENT
        go_on_until(lambda: events)
        supervisor.config, evaluators.live = PATIENT, False
        evaluators.newest = run.checkpoints.manifest(2)
        go_on_until(lambda: evaluated_numbers(run.storage) == [1, 2])
    finally:
        supervisor.stop()
    assert [(each.role, each.cause) for each in events] == [("evaluator", cause)]
    assert (notices, reviews) == ([f"{NO_REVIEW}: the evaluator {cause}"], [])
    evaluators.finish()
    assert reviews[0].preference in [(1, 2), (2, 1)]
