"""The Prometheus endpoint. docs/monitoring.md lists its metrics."""

import errno
import ipaddress
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from prometheus_client import CollectorRegistry, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from sparring.config.schema import PrometheusConfig
from sparring.run.checkpoints import Warn
from sparring.run.events import BOTTLENECKS, CAUSES, ROLES, Evaluated, Event, Progress, Restarted
from sparring.run.verdict import ALARM_KINDS

# By the event's field, which is also the metric's name unless it needs a longer one here.
PROGRESS_GAUGES = {
    "actors": "Actors that are playing.",
    "served_actors": "Actors whose leaves an inference server evaluates.",
    "evals_per_second": "Network evaluations in self-play, over the last few seconds.",
    "samples_per_second": "Samples trained, over the last few seconds.",
    "batch_size": "Samples in one of the learner's updates.",
    "actor_idle_share": "The share of their time that actors recently spent waiting.",
    "simulations": "Simulations for each move of self-play.",
    "committed_games": "Games that are durable in the store.",
    "replay_bytes": "Size of the stored games.",
    "window_positions": "Positions that the learner samples.",
    "step": "The learner's step. A restart takes it back to a checkpoint's.",
    "learner_lag_steps": "Steps that the learner owes.",
    "sample_reuse": "Samples trained for each position played, in this launch.",
    "staleness_versions": "Mean age of the weights behind recently finished games.",
    "staleness_steps": "The same age, in the learner's steps.",
    "weights_version": "The newest weights broadcast.",
    "weights_age_seconds": "Time since they were broadcast.",
}
GPU_GAUGES = {
    "load": "The share of the last moment in which the GPU was busy.",
    "memory_bytes": "Its memory that is in use, by all processes.",
    "total_memory_bytes": "All its memory.",
}
EVALUATED_GAUGES = {
    "checkpoint": "The checkpoint evaluated last.",
    "league_elo": "Its Elo against the fixed league.",
    "variety": "The share of its games that differ at move 10.",
    "endgame_error": "The share of solved endgames that it spoils.",
    "exploitability": "What a best response gains against it, in the game's own units.",
    "exploitability_exact": "1 if that is exact, and 0 if it is a lower bound.",
    "best": "The checkpoint that the run's name stands for.",
    "best_league_elo": "Its Elo against the fixed league.",
}
LONGER_NAMES = {
    "step": "learner_step",
    "evals_per_second": "evaluations_per_second",
    "batch_size": "learner_batch_size",
    "checkpoint": "evaluated_checkpoint",
    "best": "best_checkpoint",
}
AT_REST: dict[str, Any] = {"bottleneck": None, "gpus": ()} | dict.fromkeys(
    ("actors", "served_actors", "actor_idle_share", "evals_per_second", "samples_per_second"), 0
)
USUAL_SCRAPE_SECONDS, MOST_SCRAPE_SECONDS = 5.0, 90.0  # between two
LATE = 1.5  # times its interval, after which a scraper is taken to have gone
QUIET_SECONDS, REPLY_SECONDS = 10.0, 0.2


class Exporter(Collector):
    """Scrapes come from another thread, so state is replaced whole and never changed in place."""

    def __init__(self, evaluated: Mapping[str, Any] | None) -> None:
        """`evaluated` is an earlier launch's last such row, which holds until there is another."""
        self._evaluated = evaluated
        self._progress: Progress | None = None
        self._restarts: Counter[tuple[str, str]] = Counter()
        self._scraped_at: tuple[float, ...] = ()  # the last two times
        self._scraped = threading.Event()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progress):
            self._progress = event
        elif isinstance(event, Evaluated):
            self._evaluated = asdict(event)
        elif isinstance(event, Restarted):
            self._restarts = self._restarts + Counter([(event.role, event.cause)])

    def finish(self, warn: Warn) -> None:
        """Shows that nothing plays any more, and lets whoever has been scraping see the end."""
        self._progress = self._progress and replace(self._progress, **AT_REST)
        self._scraped = scraped = threading.Event()
        if not (times := self._scraped_at):
            return
        interval = times[-1] - times[0] or USUAL_SCRAPE_SECONDS
        if (left := times[-1] + LATE * interval - time.monotonic()) > QUIET_SECONDS:
            warn("waiting for Prometheus to scrape the run's last metrics")
        if scraped.wait(min(left, MOST_SCRAPE_SECONDS)):
            time.sleep(REPLY_SECONDS)

    def collect(self) -> Iterator[Metric]:
        self._scraped_at, scraped = (*self._scraped_at[-1:], time.monotonic()), self._scraped
        # At zero from the start, or Prometheus would not see the first restart as an increase.
        restarts = {(role, why): self._restarts[role, why] for role in ROLES for why in CAUSES}
        yield _counter("restarts", "Roles restarted.", restarts, "role", "cause")
        holding = (self._evaluated or {}).get("alarms", ())
        alarms = {(kind,): kind in holding for kind in ALARM_KINDS}
        yield _gauge("alarm_active", "1 if it holds at the last evaluation.", alarms, "kind")
        if progress := self._progress:
            yield from _gauges(PROGRESS_GAUGES, vars(progress))
            yield from _training(progress)
            yield from _hardware(progress)
        if evaluated := self._evaluated:
            yield from _gauges(EVALUATED_GAUGES, evaluated)
            scores = {(name,): score for name, score in evaluated.get("scores", {}).items()}
            yield _gauge("score", "The last evaluation's score, from 0 to 1.", scores, "opponent")
        scraped.set()


def _training(progress: Progress) -> Iterator[Metric]:
    for what in ("games", "positions", "evaluations"):
        counts = {(str(each.slot), each.node): getattr(each, what) for each in progress.by_actor}
        yield _counter(f"actor_{what}", f"Self-play {what}.", counts, "actor", "node")
    yield _counter("games", "Games in this launch.", {(): sum(progress.node_games.values())})
    yield _counter("learner_steps", "Steps in this launch.", {(): progress.steps_taken})
    waited = {(): progress.learner_wait_seconds}
    yield _counter("learner_wait_seconds", "Time spent waiting for games.", waited)
    losses = {(head,): loss for head, loss in progress.losses.items()}
    yield _gauge("learner_loss", "Mean loss over the latest steps.", losses, "head")
    held_out = {(head,): loss for head, loss in progress.held_out_losses.items()}
    yield _gauge("learner_held_out_loss", "Loss on games not trained on.", held_out, "head")


def _hardware(progress: Progress) -> Iterator[Metric]:
    limiting = {(role,): role == progress.bottleneck for role in BOTTLENECKS}
    yield _gauge("bottleneck", "1 for the role that limits the games a second.", limiting, "role")
    for field, meaning in GPU_GAUGES.items():
        values = {(str(gpu.slot), gpu.node, gpu.name): getattr(gpu, field) for gpu in progress.gpus}
        known = {labels: value for labels, value in values.items() if value is not None}
        yield _gauge(f"gpu_{field}", meaning, known, "gpu", "node", "model")


def _gauges(table: dict[str, str], fields: Mapping[str, Any]) -> Iterator[Metric]:
    for field, meaning in table.items():
        if fields.get(field) is not None:
            yield _gauge(LONGER_NAMES.get(field, field), meaning, {(): fields[field]})


def _gauge(name: str, meaning: str, values: Mapping[Any, float], *labels: str) -> Metric:
    return _filled(GaugeMetricFamily(f"sparring_{name}", meaning, labels=labels), values)


def _counter(name: str, meaning: str, values: Mapping[Any, float], *labels: str) -> Metric:
    return _filled(CounterMetricFamily(f"sparring_{name}", meaning, labels=labels), values)


def _filled(family: GaugeMetricFamily | CounterMetricFamily, values: Mapping[Any, float]) -> Metric:
    for labels, value in values.items():
        family.add_metric(labels, float(value))
    return family


@contextmanager
def serving(exporter: Exporter, config: PrometheusConfig, warn: Warn) -> Iterator[str | None]:
    """Yields the host and port at which this machine can scrape it."""
    registry = CollectorRegistry()
    registry.register(exporter)
    try:
        try:
            server, _ = start_http_server(config.port, config.host, registry)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
            server, _ = start_http_server(0, config.host, registry)
            warn(f"port {config.port} is taken, so metrics are on port {server.server_port}")
    except (OSError, UnicodeError) as error:
        warn(f"no Prometheus metrics: cannot listen on prometheus.host {config.host}: {error}")
        server = None
    if server is None:
        yield None
        return
    try:
        yield f"{_reachable(str(server.server_address[0]))}:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def _reachable(host: str) -> str:
    address = ipaddress.ip_address(host)
    if address.version == 6:
        return "[::1]" if address.is_unspecified else f"[{host}]"
    return "127.0.0.1" if address.is_unspecified else host
