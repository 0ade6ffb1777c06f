"""One launch of a run, new or resumed: from connecting to Ray to recording how it ended."""

import contextlib
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack

import ray

from sparring.cluster.connection import connected
from sparring.cluster.coordinator import Coordinator
from sparring.cluster.evaluating import League
from sparring.cluster.placement import Node, plan
from sparring.cluster.signals import stopping_on_signals
from sparring.config.schema import Config, LimitConfig
from sparring.errors import TrainingError
from sparring.run.events import Event, Observer
from sparring.run.folder import RunFolder, State
from sparring.run.metrics import MetricsLog

SETTLE_SECONDS = 5.0


def launch(
    run: RunFolder,
    config: Config,
    limit: LimitConfig,
    league: League,
    address: str | None,
    observer: Observer | None,
    prepare: Callable[[ExitStack], None],
) -> None:
    """`prepare` readies the folder, once the config is known to fit, and holds its lock."""
    stop = threading.Event()
    with ExitStack() as stack:
        stack.enter_context(stopping_on_signals(stop))
        stack.enter_context(connected(address))
        stack.enter_context(stopping_on_signals(stop))  # again, as Ray has taken SIGTERM
        placement = plan(config, _nodes())
        prepare(stack)
        try:
            run.write_config(config)
            run.write_state(State("running"))
            log = MetricsLog(run.path)

            def emit(event: Event) -> None:
                log(event)
                if observer:
                    observer(event)

            Coordinator(run, config, placement, league, emit, stop).run(limit)
            log.flush()
            run.write_state(State("stopped" if stop.is_set() else "finished"))
        except Exception as error:
            with contextlib.suppress(OSError):
                run.write_state(State("failed", str(error).partition("\n")[0]))
            if isinstance(error, OSError):
                raise TrainingError(f"cannot write to {run.path}: {error}") from error
            raise


def _nodes() -> list[Node]:
    # CPUs that a run has just given back take a moment to show as free.
    deadline = time.monotonic() + SETTLE_SECONDS
    while time.monotonic() < deadline and any(
        ray.available_resources().get(kind) != ray.cluster_resources().get(kind)
        for kind in ("CPU", "GPU")
    ):
        time.sleep(0.1)
    free = ray._private.state.available_resources_per_node().values()
    return [Node(int(f.get("CPU", 0)), int(f.get("GPU", 0)), f.get("memory", 0)) for f in free]
