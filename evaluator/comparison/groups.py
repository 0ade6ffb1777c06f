"""Sorts runs into groups of one config, and rates the groups and their differences."""

import json
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import special

from sparring.evaluator.comparison.findings import Difference, Group, Resource
from sparring.evaluator.ladder.leads import Lead, find_lead
from sparring.evaluator.ladder.ratings import ELO, Fit, Rating, Vector
from sparring.evaluator.scores import Z95

LONGEST_NAME = 60
UNEQUAL = 1.1  # times as much time, which may explain a lead


@dataclass(frozen=True)
class Seed:
    run: str
    settings: dict[str, Any]
    weights: Vector  # of the fit's players, whose weighted sum is its rating at the compared time
    other_seconds: dict[Resource, float] = field(default_factory=dict)  # that are not held equal
    reached: dict[str, Any] = field(default_factory=dict)  # the settings that the run changed


def rate_groups(seeds: Sequence[Seed], fit: Fit) -> tuple[list[Group], list[Difference]]:
    first = seeds[0].settings
    varying = [
        key
        for key in first
        if any(seed.settings[key] != first[key] for seed in seeds)
        or any(_value(seed, key) != _value(seeds[0], key) for seed in seeds)
    ]
    by_config: dict[str, list[Seed]] = {}
    for seed in seeds:
        by_config.setdefault(json.dumps(seed.settings), []).append(seed)
    members, groups = list(by_config.values()), list[Group]()
    for own in members:
        keys = {key: own[0].settings[key] for key in varying}
        changed = (key for key in varying if any(key in seed.reached for seed in own))
        reached = {key: tuple(_value(seed, key) for seed in own) for key in changed}
        name = ", ".join(f"{key}={_span(reached.get(key, [keys[key]]))}" for key in keys)
        if len(members) == 1 or any(name == group.name for group in groups):
            name = ""
        if not 0 < len(name) <= LONGEST_NAME:
            name = own[0].run + f" and {len(own) - 1} more" * (len(own) > 1)
        elo, half = _estimate(fit, [own], [1])
        runs = tuple(seed.run for seed in own)
        groups.append(Group(name, runs, elo, elo - half, elo + half, keys, reached))

    differences = []
    for group, own in zip(groups[1:], members[1:], strict=True):
        elo, half = _estimate(fit, [own, members[0]], [1, -1])
        seeded, clear = min(len(own), len(members[0])) > 1, abs(elo) > half
        more = _had_more(own, members[0]) if elo > 0 else _had_more(members[0], own)
        differences.append(
            Difference(
                group=group.name,
                baseline=groups[0].name,
                keys=tuple(
                    key for key in varying if ran_with(group, key) != ran_with(groups[0], key)
                ),
                elo=elo,
                low=elo - half,
                high=elo + half,
                between_seeds=seeded,
                beyond_noise=None if clear and (more or not seeded) else clear,
                leader_had_more=more,
            )
        )
    return groups, differences


def rate_run(seed: Seed, fit: Fit) -> Rating:
    elo, half = _estimate(fit, [[seed]], [1])
    return Rating(elo, elo - half, elo + half)


def strongest_run(seeds: Sequence[Seed], fit: Fit) -> Lead | None:
    by_run = {seed.run: seed for seed in seeds}

    def gap(a: str, b: str) -> tuple[float, float]:
        elo, half = _estimate(fit, [[by_run[a]], [by_run[b]]], [1, -1])
        return elo, half / Z95

    return find_lead(sorted(by_run, key=lambda run: -by_run[run].weights @ fit.ratings), gap)


def written(value: Any) -> str:
    """As in a config."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def ran_with(group: Group, key: str) -> str:
    """Such as `210 to 219 (configured as 64)`."""
    configured = written(group.keys[key])
    if key not in group.reached:
        return configured
    return f"{_span(group.reached[key])} (configured as {configured})"


def _value(seed: Seed, key: str) -> Any:
    return seed.reached.get(key, seed.settings[key])


def _span(values: Sequence[Any]) -> str:
    if all(each == values[0] for each in values):
        return written(values[0])
    lowest, *_, highest = sorted(values, key=lambda each: each or 0)
    return f"{written(lowest)} to {written(highest)}"


def _had_more(leader: list[Seed], other: list[Seed]) -> Resource | None:
    for resource in leader[0].other_seconds:
        own, rival = (
            statistics.mean(seed.other_seconds[resource] for seed in group)
            for group in (leader, other)
        )
        if own > UNEQUAL * rival:
            return resource
    return None


def _estimate(fit: Fit, groups: list[list[Seed]], signs: list[int]) -> tuple[float, float]:
    """A signed sum of the groups' mean ratings, and half the width of its interval.

    That is Student's, from the runs' spread about their groups' means, which includes the luck of
    the games. A few runs may agree by chance, so it is never narrower than that luck alone.
    """
    rows = [np.array([seed.weights for seed in group]) for group in groups]
    weights = np.array(signs) @ np.array([each.mean(axis=0) for each in rows])
    assert fit.covariance
    half = Z95 * math.sqrt(max(0, weights @ fit.covariance.times(weights)))
    if min(map(len, groups)) > 1:
        freedom = sum(len(group) - 1 for group in groups)
        variance = sum(len(each) * (each @ fit.ratings).var() for each in rows) / freedom
        error = math.sqrt(variance * sum(1 / len(group) for group in groups))
        half = max(half, special.stdtrit(freedom, 0.975) * error)
    return float(ELO * weights @ fit.ratings), float(ELO * half)
