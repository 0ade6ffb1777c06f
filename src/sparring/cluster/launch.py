"""One launch of a run, new or resumed: from connecting to Ray to recording how it ended."""

from contextlib import ExitStack
from dataclasses import replace

from sparring.cluster.coordinator import Coordinator
from sparring.cluster.fitting import fit
from sparring.cluster.placement import prepare_here
from sparring.cluster.ray.connect import connected
from sparring.cluster.ray.head import ending_with_head
from sparring.cluster.ray.limits import allow_open_files
from sparring.cluster.ray.machines import can_grow, free_nodes, reserved_here
from sparring.monitoring.watchers import Watchers
from sparring.run.events import Notice, warning_once
from sparring.run.folder import State
from sparring.run.launching import Launch, launched
from sparring.run.sizing import Sizing, write_sizing
from sparring.signals import stopping_on_signals


def launch_on_ray(launch: Launch, sizing: Sizing, address: str | None) -> None:
    run, stop = launch.run, launch.stop
    allow_open_files()
    tables = prepare_here(launch.config, warning_once(launch.observer))
    with ExitStack() as stack:
        stack.enter_context(stopping_on_signals(stop))
        stack.enter_context(connected(address, tables))
        stack.enter_context(stopping_on_signals(stop))  # again, as Ray has taken SIGTERM
        fitted = fit(launch.config, sizing, free_nodes(), can_grow(), stop)
        launch = replace(launch, config=fitted.config)
        launch.prepare(stack)
        run.state(fitted.notices.append)
        stack.enter_context(ending_with_head(lambda cause: run.write_state(State("failed", cause))))
        stack.enter_context(reserved_here(fitted.plan.kept_cpus))
        ending = stack.enter_context(launched(launch))
        write_sizing(run.storage, fitted.sizing)
        with Watchers(run, launch.config, launch.observer) as emit:
            for notice in fitted.notices:
                emit(Notice(notice))
            run.write_state(State("running", metrics_address=emit.endpoint))
            coordinator = Coordinator(launch, fitted.plan, fitted.sizing, emit)
            coordinator.run(emit.flush)
            ending.cause = coordinator.cause
