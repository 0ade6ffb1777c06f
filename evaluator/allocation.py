"""Whom a checkpoint plays, and how often: where the result is uncertain, and the weak too."""

import bisect
import math
from collections.abc import Callable, Sequence

import numpy as np

from sparring.config.schema import Config, EvaluatorConfig
from sparring.evaluator.ladder.results import History, name_of
from sparring.play.players.player import Player
from sparring.play.players.sampled import SampledSearchPlayer
from sparring.play.players.wrappers import unwrapped

MIN_PAIRS = 2  # against everyone
LOOK_BACK = 3  # evaluations
BEATEN_SCORE = 0.85
BEATEN_SHARE = 1 / 12  # of `league_pairs`, for each opponent so weak that a loss would be news
# Besides the two before it, a checkpoint meets one further back, which can close a longer cycle.
STEPS_BACK = (3, 5)
HALFWAY_WITHIN = 0.6  # doublings
USUAL_EFFORT = 16  # simulations of a search that guesses what is hidden


def schedule(
    config: EvaluatorConfig, league: Sequence[str], rivals: Sequence[int], history: History
) -> dict[str, int]:
    """Pairs for each opponent. `rivals` are earlier checkpoints, the predecessor first."""
    expected = recent_scores(history)
    pairs = allocate(league, expected, config.league_pairs)
    for name in league:
        if expected.get(name, 0) >= BEATEN_SCORE:
            pairs[name] = max(pairs[name], round(BEATEN_SHARE * config.league_pairs))
    for i, number in enumerate(rivals):
        pairs[name_of(number)] = -(-config.direct_pairs // (2 if i else 1))
    return pairs


def dealt_pairs(config: EvaluatorConfig, opponent: Player, pairs: int) -> int:
    """In a game that hides something, where a deal costs little but for an opponent's search."""
    if isinstance(unwrapped(opponent), SampledSearchPlayer):
        return within_effort(opponent, pairs)
    return max(pairs, config.direct_pairs // 2)


def within_effort(opponent: Player, pairs: int) -> int:
    """Fewer against a deep search of hidden states, so that it takes no longer than a usual one."""
    if isinstance(inner := unwrapped(opponent), SampledSearchPlayer):
        return min(pairs, max(MIN_PAIRS, pairs * USUAL_EFFORT // inner.simulations))
    return pairs


def halfway_pairs(config: Config) -> int:
    """Against the checkpoint with half the training. It takes more games to show a plateau."""
    evaluator = config.evaluator
    return max(evaluator.direct_pairs, evaluator.league_pairs if config.limit.plateau else 0)


def halfway_among(
    ancestors: Sequence[int], seconds_of: Callable[[int], float], seconds: float
) -> int | None:
    """The one that had trained for nearest half of `seconds`, if any is near. Oldest first."""
    at = bisect.bisect(ancestors, seconds / 2, key=seconds_of)
    around = {number: seconds_of(number) for number in ancestors[max(0, at - 1) : at + 1]}
    off = {n: abs(math.log2(2 * each / seconds)) for n, each in around.items() if each and seconds}
    return min((n for n in off if off[n] <= HALFWAY_WITHIN), key=off.__getitem__, default=None)


def rivals_among(ancestors: Sequence[int], turn: int) -> list[int]:
    """`ancestors` are the evaluated ones, nearest first. `turn` counts the evaluations."""
    back = STEPS_BACK[turn % len(STEPS_BACK)]
    return [*ancestors[:2], *ancestors[back - 1 : back]]


def recent_scores(history: History) -> dict[str, float]:
    """A guess at the next checkpoint's scores, never quite 0 or 1."""
    guesses = {}
    for name, results in history.results_by_opponent().items():
        recent = list(results.values())[-LOOK_BACK:]
        won, games = sum(p.score * p.distinct for p in recent), sum(p.distinct for p in recent)
        guesses[name] = (won + 0.5) / (games + 1)
    return guesses


def allocate(
    opponents: Sequence[str], expected: dict[str, float], pairs: int, least: int = MIN_PAIRS
) -> dict[str, int]:
    """Pairs for each opponent, in proportion to p (1 - p), which is what a game tells of Elo.

    Only earlier checkpoints' results decide it, so this checkpoint's scores stay unbiased.
    """
    p = np.array([expected.get(name, 0.5) for name in opponents])
    spare = max(0, pairs - least * len(opponents))
    shares = np.cumsum(p * (1 - p)) / (p * (1 - p)).sum()
    counts = least + np.diff(np.round(spare * shares), prepend=0).astype(int)
    return dict(zip(opponents, counts.tolist(), strict=True))
