"""Simulated runs whose true strengths are known, for testing the ladder and its alarms."""

from dataclasses import dataclass, field

import numpy as np

from sparring.config.schema import EvaluatorConfig
from sparring.evaluator.allocation import rivals_among, schedule
from sparring.evaluator.ladder.results import History, Pairing, name_of
from sparring.evaluator.rematches import play_rematches
from sparring.games.leagues import league_ratings

CHECKPOINTS = 20
CHANGE = 15  # the checkpoint at which a fall or an upset begins
DRAWS = 0.04  # between equals; fewer as the gap grows
BOTS = {"random": 0, "weak": 400, "fair": 700, "good": 1000, "strong": 1300}


@dataclass(frozen=True)
class Truth:
    elo: np.ndarray  # by checkpoint, from 1
    # Extra Elo for the first player against the second, which no rating can express.
    edges: dict[tuple[str, str], float] = field(default_factory=dict)


def climbing(rng: np.random.Generator) -> Truth:
    """Fast at first and then slowly, as real runs are."""
    steps = np.arange(CHECKPOINTS)
    return Truth(
        rng.uniform(200, 600) + rng.uniform(200, 700) * (1 - np.exp(-steps / rng.uniform(2, 15)))
    )


def plateau(rng: np.random.Generator) -> Truth:
    return Truth(np.full(CHECKPOINTS, rng.uniform(500, 1200)))


def hollow(rng: np.random.Generator, gain: float = 50) -> Truth:
    """From checkpoint 11 each beats the one before by `gain`, and none is any stronger."""
    elo = climbing(rng).elo
    elo[10:] = elo[9]
    return Truth(elo, {(name_of(n), name_of(n - 1)): gain for n in range(11, CHECKPOINTS + 1)})


def fall(
    rng: np.random.Generator, size: float = 200, league: dict[str, float] = BOTS, near: int = 3
) -> Truth:
    """A plateau, on which from checkpoint 15 one of the nearest bots is `size` Elo harder."""
    elo = plateau(rng).elo
    bot = rng.choice(sorted(league, key=lambda name: abs(league[name] - elo[0]))[:near])
    return Truth(elo, {(name_of(n), str(bot)): -size for n in range(CHANGE, CHECKPOINTS + 1)})


def upset(rng: np.random.Generator, rate: float = 0.04, bot: str = "greedy") -> Truth:
    """A strong plateau, on which from checkpoint 15 a beginner's bot wins this share of games."""
    elo = np.full(CHECKPOINTS, rng.uniform(1200, 1600))
    edge = 400 * np.log10(1 / rate - 1) - (elo[0] - league_ratings("othello")[bot])
    return Truth(elo, {(name_of(n), bot): edge for n in range(CHANGE, CHECKPOINTS + 1)})


def cycle(rng: np.random.Generator, edge: float = 100) -> Truth:
    a, b, c = map(name_of, rng.integers(1, CHECKPOINTS - 1) + np.arange(3))
    return Truth(plateau(rng).elo, {(b, a): edge, (c, b): edge, (c, a): -edge})


def full_history(truth: Truth, rng: np.random.Generator, games: int = 400) -> History:
    """Every checkpoint meets every bot and every other checkpoint."""
    names = [name_of(n) for n in range(1, CHECKPOINTS + 1)]
    elo = BOTS | dict(zip(names, truth.elo, strict=True))
    pairings = [
        simulated_match(a, b, games, elo, truth, rng)
        for i, a in enumerate(names)
        for b in [*BOTS, *names[:i]]
    ]
    return History(pairings, list(range(1, CHECKPOINTS + 1)))


def laptop_history(truth: Truth, rng: np.random.Generator, config: EvaluatorConfig) -> History:
    """The real league, with games shared out by the evaluator's own code."""
    league = league_ratings("othello")
    elo = league | {name_of(n + 1): rating for n, rating in enumerate(truth.elo)}

    def play(a: str, b: str, pairs: int) -> Pairing:
        return simulated_match(a, b, 2 * pairs, elo, truth, rng)

    history = History([], [], league)
    for n in range(1, CHECKPOINTS + 1):
        pairs = schedule(config, list(league), rivals_among(history.line[::-1], n - 1), history)
        history.pairings.extend(play(name_of(n), b, count) for b, count in pairs.items())
        history.line.append(n)
        if n > 1:
            history.home_pairings.append(play(name_of(n), name_of(n - 1), config.direct_pairs))
        budget = round(config.rematch_factor * config.league_pairs)
        history = play_rematches(history, budget, {name_of(n), *pairs}, play)
    return history


def simulated_match(
    a: str, b: str, games: int, elo: dict[str, float], truth: Truth, rng: np.random.Generator
) -> Pairing:
    edge = truth.edges.get((a, b), 0) - truth.edges.get((b, a), 0)
    score = 1 / (1 + 10 ** ((elo[b] - elo[a] - edge) / 400))
    draws = 4 * DRAWS * score * (1 - score)
    counts = rng.multinomial(games, [score - draws / 2, draws, 1 - score - draws / 2])
    return Pairing.of_counts(a, b, *counts.tolist())
