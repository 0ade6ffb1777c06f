"""One launch of a run, new or resumed: from connecting to Ray to recording how it ended."""

import threading
from collections.abc import Callable
from contextlib import ExitStack

from sparring.cluster.coordinator import Coordinator
from sparring.cluster.fitting import fit
from sparring.cluster.ray.connect import connected
from sparring.cluster.ray.head import ending_with_head
from sparring.cluster.ray.limits import allow_open_files
from sparring.cluster.ray.machines import can_grow, free_nodes, reserved_here
from sparring.cluster.roles.evaluator import League
from sparring.config.schema import Config, LimitConfig
from sparring.monitoring.watchers import Watchers
from sparring.run.events import Notice, Observer
from sparring.run.folder import RunFolder, State
from sparring.run.launching import launched
from sparring.run.sizing import Sizing, write_sizing
from sparring.signals import stopping_on_signals


def launch(
    run: RunFolder,
    config: Config,
    sizing: Sizing,
    limit: LimitConfig,
    league: League,
    address: str | None,
    observer: Observer | None,
    prepare: Callable[[ExitStack], None],
) -> None:
    """`prepare` readies the folder, once the config is known to fit, and holds its lock."""
    stop = threading.Event()
    allow_open_files()
    with ExitStack() as stack:
        stack.enter_context(stopping_on_signals(stop))
        stack.enter_context(connected(address))
        stack.enter_context(stopping_on_signals(stop))  # again, as Ray has taken SIGTERM
        fitted = fit(config, sizing, free_nodes(), can_grow(), stop)
        config, plan, sizing, notices = fitted.config, fitted.plan, fitted.sizing, fitted.notices
        prepare(stack)
        run.state(notices.append)
        stack.enter_context(ending_with_head(lambda cause: run.write_state(State("failed", cause))))
        stack.enter_context(reserved_here(plan.kept_cpus))
        with launched(run, config):
            write_sizing(run.storage, sizing)
            with Watchers(run, config, observer) as emit:
                for notice in notices:
                    emit(Notice(notice))
                run.write_state(State("running", metrics_address=emit.endpoint))
                Coordinator(run, config, limit, plan, sizing, league, emit, stop).run(emit.flush)
            run.write_state(State("stopped" if stop.is_set() else "finished"))
