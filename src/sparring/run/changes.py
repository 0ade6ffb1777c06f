"""The config keys that a run has changed by itself, from what it has stored."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sparring.config.growth import blocks_at, growths, network_at, simulations_at
from sparring.config.keys import value_of
from sparring.config.schema import Config
from sparring.games.registry import is_at_hand
from sparring.migrations.runs import first_simulations
from sparring.run.checkpoints import Warn
from sparring.run.exploration import as_configured, read_raises
from sparring.run.folder import RunFolder
from sparring.run.metrics import read_metrics
from sparring.run.sizing import read_sizing

EXPLORATION_KEYS = {
    "opening_moves": "actors.opening_moves",
    "opening_temperature": "search.opening_temperature",
    "lost_starts": "actors.lost_starts",
}


@dataclass(frozen=True)
class Change:
    key: str
    configured: float
    reached: float
    why: str

    def __str__(self) -> str:
        return f"{self.key} went from {self.configured:,.10g} to {self.reached:,.10g}: {self.why}"


def changes(run: RunFolder, warn: Warn = lambda _: None) -> tuple[Change, ...]:
    config, sizing = run.config(), read_sizing(run.storage, warn)
    found = [
        Change(key, sizing.unsized[key], value, "sized for the machine")
        for key, value in sizing.chosen.items()
        if key in sizing.unsized and value == value_of(config, key)
    ]
    found += _in_training(config, list(read_metrics(run.storage, "started", "progress")))
    if config.response.enabled and (raises := read_raises(run.storage, warn)):
        before, last = vars(as_configured(config)), raises[-1]
        for name, key in EXPLORATION_KEYS.items():
            if (raised := getattr(last.to, name) or 0) > (before[name] or 0):
                found.append(Change(key, before[name], raised, "in answer to an alarm"))
    return tuple(change for change in found if change.reached != change.configured)


def _in_training(config: Config, rows: list[dict[str, Any]]) -> Iterator[Change]:
    launches: list[list[dict[str, Any]]] = [[{"simulations": config.search.simulations}]]
    for row in rows:
        if row["event"] == "started":
            launches.append([{"simulations": first_simulations(config, row)}])
        else:
            launches[-1].append(row)
    latest = next((each for each in reversed(launches) if len(each) > 1), launches[0])

    def logged(key: str, launch: list[dict[str, Any]] = latest) -> list[int]:
        return [row[key] for row in launch if isinstance(row.get(key), int)]

    step, simulations = (logged("step") or [0])[-1], config.search.simulations
    if growths(config, step) and is_at_hand(config.game):
        yield Change(
            "network.width", config.network.width, network_at(config, step).width, "growth"
        )
    elif growths(config, step) and config.network.architecture.widens:
        grown = round(config.network.width * config.growth.width ** growths(config, step))
        yield Change("network.width", config.network.width, grown, "growth, to about that")
    yield Change("network.blocks", config.network.blocks, blocks_at(config, step), "growth")
    # A launch's first row has the simulations that it started from, which the user may have reset.
    grown, by_launch = simulations_at(config, step), (logged("simulations", e) for e in launches)
    deepened = [each for each in by_launch if each and max(each) > max(each[0], grown)]
    if searched := max(deepened, key=max, default=None):
        why = f"the actors outplayed the learner (on average {statistics.fmean(searched[1:]):,.0f})"
        if not config.search.deepen:
            why, simulations = f"{why}, before it was set to {simulations:,}", searched[0]
        yield Change("search.simulations", simulations, max(searched), why)
    elif config.recipe.simulates:
        yield Change("search.simulations", simulations, grown, "growth")
    if batches := logged("batch_size"):
        why = "steps were joined into larger updates"
        yield Change("learner.batch_size", config.learner.batch_size, max(batches), why)
    if room := min(logged("window_room"), default=0):
        wanted = config.replay.window_positions
        yield Change(
            "replay.window_positions", wanted, min(room, wanted), "the GPU's memory is full"
        )
