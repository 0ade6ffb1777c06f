"""Hands each of a launch's events to everything that watches it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from sparring.config.schema import Config
from sparring.errors import SparringError
from sparring.monitoring.exporter import Exporter, serving
from sparring.monitoring.queued_log import QueuedLog
from sparring.monitoring.wandb_feed import WandbFeed
from sparring.run.events import Event, Notice, Observer
from sparring.run.folder import RunFolder
from sparring.run.metrics import METRICS_FILE, MetricsLog, read_metrics


class Watchers:
    """metrics.jsonl is the record. Trouble with Prometheus or wandb is only ever a notice."""

    def __init__(self, run: RunFolder, config: Config, observer: Observer | None) -> None:
        self._run, self._config = run, config
        self._observers = [observer] if observer else []
        self._wandb: WandbFeed | None = None
        self._exporter: Exporter | None = None
        self.endpoint: str | None = None  # Prometheus's, as host:port

    def __enter__(self) -> "Watchers":
        with ExitStack() as stack:
            log = stack.enter_context(self._run.storage.log(METRICS_FILE))
            thread = stack.enter_context(ThreadPoolExecutor(1, "metrics"))
            self._record = MetricsLog(QueuedLog(log, thread))
            self._observers.append(self._record)
            if self._config.prometheus.enabled:
                *_, evaluated = None, *read_metrics(self._run.storage, "evaluated")
                self._exporter = Exporter(evaluated)
                served = serving(self._exporter, self._config.prometheus, self._notice)
                self.endpoint = stack.enter_context(served)
                self._observers.append(self._exporter)
            if self._config.wandb.enabled:
                self._wandb = WandbFeed(self._run.location)
            self._stack = stack.pop_all()
        return self

    def __call__(self, event: Event) -> None:
        for observer in self._observers:
            observer(event)
        if self._wandb:
            self._wandb(event)
            self._relay(self._wandb)

    def flush(self) -> None:
        self._record.flush()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        excused = (OSError, SparringError) if kind else ()  # the first fault is the one to report
        with self._stack, suppress(*excused):
            if wandb := self._wandb:
                self._wandb = None
                wandb.close(succeeded=kind is None)
                self._relay(wandb)
            if self._exporter and kind is not KeyboardInterrupt:
                self._exporter.finish(self._notice)
            self.flush()

    def _relay(self, wandb: WandbFeed) -> None:
        while wandb.news:
            self._notice(wandb.news.popleft())

    def _notice(self, message: str) -> None:
        self(Notice(message))
