"""Simulated runs whose true strengths are known, for testing the ladder and its alarms."""

from dataclasses import dataclass, field

import numpy as np

from sparring.evaluator.allocation import allocate
from sparring.evaluator.ladder.results import History, Pairing, name_of
from sparring.leagues import league_ratings

CHECKPOINTS = 20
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
    return Truth(elo, {(name_of(n), str(bot)): -size for n in range(15, CHECKPOINTS + 1)})


def cycle(rng: np.random.Generator, edge: float = 100) -> Truth:
    a, b, c = map(name_of, rng.integers(1, CHECKPOINTS - 1) + np.arange(3))
    return Truth(plateau(rng).elo, {(b, a): edge, (c, b): edge, (c, a): -edge})


def full_history(truth: Truth, rng: np.random.Generator, games: int = 400) -> History:
    """Every checkpoint meets every bot and every other checkpoint."""
    names = [name_of(n) for n in range(1, CHECKPOINTS + 1)]
    elo = BOTS | dict(zip(names, truth.elo, strict=True))
    pairings = [
        _play(a, b, games, elo, truth, rng)
        for i, a in enumerate(names)
        for b in [*BOTS, *names[:i]]
    ]
    return History(pairings, list(range(1, CHECKPOINTS + 1)))


def laptop_history(
    truth: Truth, rng: np.random.Generator, league_pairs: int, direct_pairs: int
) -> History:
    """The real league, with games shared out as the evaluator does."""
    league = league_ratings("othello")
    elo = league | {name_of(n + 1): rating for n, rating in enumerate(truth.elo)}
    pairings: list[Pairing] = []
    home: list[Pairing] = []
    for n in range(1, CHECKPOINTS + 1):
        recent = [p for p in pairings if p.a in map(name_of, range(n - 3, n)) and p.b in league]
        expected = {
            bot: (sum(p.score * p.games for p in met) + 0.5) / (sum(p.games for p in met) + 1)
            for bot in league
            if (met := [p for p in recent if p.b == bot])
        }
        pairs = allocate(list(league), expected, league_pairs)
        pairs |= {name_of(m): direct_pairs for m in (n - 1, n - 2) if m > 0}
        pairings += [_play(name_of(n), b, 2 * count, elo, truth, rng) for b, count in pairs.items()]
        if n > 1:
            home.append(_play(name_of(n), name_of(n - 1), 2 * direct_pairs, elo, truth, rng))
    return History(pairings, list(range(1, CHECKPOINTS + 1)), league, home)


def _play(
    a: str, b: str, games: int, elo: dict[str, float], truth: Truth, rng: np.random.Generator
) -> Pairing:
    score = 1 / (1 + 10 ** ((elo[b] - elo[a] - truth.edges.get((a, b), 0)) / 400))
    draws = 4 * DRAWS * score * (1 - score)
    counts = rng.multinomial(games, [score - draws / 2, draws, 1 - score - draws / 2])
    return Pairing.of_counts(a, b, *counts.tolist())
