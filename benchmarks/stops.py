"""How often `limit.plateau` and `limit.elo` stop a simulated run wrongly, or fail to stop it.

python benchmarks/stops.py [--runs 100]
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import typer
from histories import Truth, simulated_match

from sparring.config.loading import load_config, override
from sparring.config.schema import Config
from sparring.evaluator.allocation import LOOK_BACK, halfway_among, halfway_pairs, schedule
from sparring.evaluator.ladder.doubling import last_doubling
from sparring.evaluator.ladder.ratings import fit
from sparring.evaluator.ladder.results import History, name_of
from sparring.games.leagues import league_ratings
from sparring.run.stopping import Doubling, Standing

HOURS = 4
PLATEAU, ELO = {"limit.plateau": 30}, {"limit.elo": 1500}
FEW_GAMES = {"evaluator.league_pairs": 32, "evaluator.direct_pairs": 8}  # as in slow games' presets
WOBBLE = 10  # Elo, by which a checkpoint really differs from its run's trend


@dataclass(frozen=True)
class Run:
    curve: Callable[[float], float]  # Elo, by the doublings since ten minutes of training
    ceiling: float = math.inf  # the most Elo that the league sees, as if openings were lost
    lucky: float = 0  # extra Elo for one checkpoint


def rising(gain: float, start: float = 1200) -> Callable[[float], float]:
    return lambda doublings: start + gain * doublings


def levelling(top: float) -> Callable[[float], float]:
    """It gains 100 Elo a doubling for 20 minutes, and then nothing."""
    return lambda doublings: top + 100 * min(0, doublings - 1)


def looks(
    run: Run, config: Config, rng: np.random.Generator, hours: float = HOURS
) -> Iterator[tuple[float, Doubling | None, Standing]]:
    """At each checkpoint, the seconds trained and what the ladder then says."""
    times = [config.checkpoints.seconds]
    while (later := times[-1] + config.checkpoints.interval(times[-1])) <= 3600 * hours:
        times.append(later)
    seconds, league = dict(enumerate(times, start=1)), league_ratings("othello")
    truth = Truth(rng.normal([run.curve(math.log2(each / 600)) for each in times], WOBBLE))
    truth.elo[rng.integers(len(times))] += run.lucky
    elo = {name_of(number): truth.elo[number - 1] for number in seconds}
    results, halfway = {}, {}
    for number, name in zip(seconds, elo, strict=True):
        before = [*results][-LOOK_BACK:]
        earlier = History([pairing for n in before for pairing in results[n]], before)
        seen = league | {name: min(elo[name], run.ceiling)}
        pairs = schedule(config.evaluator, list(league), [], earlier)
        if half := halfway_among([*results], seconds.__getitem__, seconds[number]):
            met = simulated_match(name, name_of(half), 2 * halfway_pairs(config), elo, truth, rng)
            halfway[number] = met, math.log2(seconds[number] / seconds[half])
        results[number] = [
            simulated_match(name, b, 2 * n, seen, truth, rng) for b, n in pairs.items()
        ]
    # With every opponent's rating fixed, later games do not change a checkpoint's.
    ratings = fit([pairing for each in results.values() for pairing in each], league)
    history = History([], [], league, seconds=seconds, halfway=halfway)
    for number in seconds:
        # Only the newest results are passed on, for speed. Older ones can show no saturation.
        newest = [n for n in range(1, number + 1) if seconds[n] ** 2 >= seconds[number] ** 2 / 2]
        pairings = [pairing for n in newest for pairing in results[n]]
        so_far = replace(history, pairings=pairings, line=[*range(1, number + 1)])
        yield seconds[number], *last_doubling(so_far, ratings)


def stops(run: Run, settings: dict[str, int], runs: int, hours: float = HOURS) -> list[float]:
    """The minutes after which each run stopped, if it did."""
    config, rng = override(load_config(), settings), np.random.default_rng(0)
    found = []
    for _ in range(runs):
        seen = looks(run, config, rng, hours)
        met = (seconds / 60 for seconds, _, standing in seen if standing.reached(config.limit))
        found += filter(None, [next(met, None)])
    return found


def coverage(gain: float, runs: int) -> list[float]:
    """The share of the direct and the league intervals that hold the true gain."""
    config, rng = load_config(), np.random.default_rng(0)
    said = [each for _ in range(runs) for _, each, _ in looks(Run(rising(gain)), config, rng)]
    measures = zip(*((each.direct, each.league) for each in said if each), strict=True)
    return [float(np.mean([g.low <= gain <= g.high for g in gains if g])) for gains in measures]


CASES = {
    "gains 60 a doubling": (Run(rising(60)), PLATEAU),
    "gains 40 a doubling": (Run(rising(40)), PLATEAU),
    "gains 40, with a sixth of the games": (Run(rising(40)), PLATEAU | FEW_GAMES),
    "gains 60, and wins every league game": (Run(rising(60, 4000)), PLATEAU),
    "gains 60, while its league Elo is flat": (Run(rising(60, 2000), ceiling=1500), PLATEAU),
    "learns nothing for 5 minutes, then gains 100": (Run(lambda x: 100 * max(0, x + 1)), PLATEAU),
    "level from 20 minutes": (Run(levelling(1400)), PLATEAU),
    "level, with a sixth of the games": (Run(levelling(1400)), PLATEAU | FEW_GAMES),
    "level, and wins every league game": (Run(levelling(4000)), PLATEAU),
    "level at 1,480": (Run(levelling(1480)), ELO),
    "level at 1,450, with one checkpoint at 1,750": (Run(levelling(1450), lucky=300), ELO),
    "gains 60, and passes 1,500 at 40 minutes": (Run(rising(60, 1380)), ELO),
}


def main(runs: int = 100) -> None:
    for name, (run, settings) in CASES.items():
        found = stops(run, settings, runs)
        when = f", after {np.percentile(found, [0, 50, 100]).round()} minutes" if found else ""
        print(f"{name}, with {next(iter(settings))}: {len(found)} of {runs} stop{when}", flush=True)
    direct, league = coverage(40, runs)
    print(f"intervals that hold the true gain: direct {direct:.1%}, league {league:.1%}")


if __name__ == "__main__":
    typer.run(main)
