"""Measures what the last doubling of training time bought, and how strong that left the run.

One checkpoint's games are too few to say either, so the recent checkpoints are taken together.
"""

import math
from collections.abc import Callable

import numpy as np

from sparring.evaluator.ladder.climbs import has_outgrown
from sparring.evaluator.ladder.ratings import ELO, Fit, Vector
from sparring.evaluator.ladder.results import History, name_of
from sparring.evaluator.scores import Z95
from sparring.run.stopping import Doubling, Estimate, Standing

FEWEST = 3  # checkpoints, in any estimate
SHORTEST_SPAN = 0.7  # doublings, that the league's curve has to cover
FEWEST_FOR_A_PLATEAU = 16  # rated checkpoints; a young run may not have begun to learn
SURELY = 2.6  # standard errors; more than an interval's, since every checkpoint is another try


def last_doubling(history: History, league: Fit) -> tuple[Doubling | None, Standing]:
    """There is no doubling in a history without times, such as a results file's."""
    timed = [number for number in history.line if history.seconds.get(number)]
    if not timed:
        return None, Standing()
    now = history.seconds[timed[-1]]
    ago = {number: math.log2(now / history.seconds[number]) for number in timed}  # in doublings
    window = [number for number in timed if ago[number] < 1]
    recent = [number for number in window if ago[number] <= 0.5 or number in window[-FEWEST:]]
    scores = history.league_scores()
    saturated = any(has_outgrown(scores.get(number, {}).values()) for number in recent)
    # With the checkpoint before the window, if it is near, the curve covers a whole doubling.
    curve = {n: ago[n] for n in timed[-len(window) - 1 :] if ago[n] <= 2 - SHORTEST_SPAN}
    slope = None if saturated else _slope(league, curve)
    direct, most_gain = _direct_gain(history, recent), None
    # A league can go flat while the run still gains, so it may only object to a plateau.
    if direct and len(timed) >= FEWEST_FOR_A_PLATEAU:
        most_gain = direct.elo + SURELY / Z95 * (direct.high - direct.elo)
        most_gain = max(most_gain, slope.elo) if slope else most_gain
    standing = Standing(_league_fit(league, dict.fromkeys(recent, (1.0,))), most_gain)
    return Doubling(timed[-1], direct, slope, saturated), standing


def _direct_gain(history: History, recent: list[int]) -> Estimate | None:
    matches = [history.halfway[number] for number in recent if number in history.halfway]
    if len(matches) < FEWEST:
        return None
    gaps, variances = np.array([pairing.gap() for pairing, _ in matches]).T
    doublings = np.array([[span] for _, span in matches])
    return _regress(doublings, gaps, variances, lambda weights: float(weights**2 @ variances))


def _slope(league: Fit, ago: dict[int, float]) -> Estimate | None:
    spans = [span for number, span in ago.items() if name_of(number) in league.index]
    if not spans or max(spans) - min(spans) < SHORTEST_SPAN:
        return None
    return _league_fit(league, {number: (-span, 1.0) for number, span in ago.items()})


def _league_fit(league: Fit, terms: dict[int, tuple[float, ...]]) -> Estimate | None:
    """Of these checkpoints' ratings, on these terms."""
    rated = {
        league.index[name_of(n)]: row for n, row in terms.items() if name_of(n) in league.index
    }
    if len(rated) < FEWEST or not (covariance := league.covariance):
        return None
    rows = np.array([*rated])
    return _regress(
        np.array([*rated.values()]),
        league.ratings[rows],
        league.variances[rows],
        lambda weights: covariance.of_sum(rows, weights),
    )


def _regress(
    terms: Vector, values: Vector, variances: Vector, variance_of: Callable[[Vector], float]
) -> Estimate:
    """The first coefficient of a weighted least-squares fit. `terms` is [values, coefficients].

    Checkpoints really do vary about their trend. So where the values scatter more than their games
    explain, as around one lucky checkpoint, the interval widens to match.
    """
    weighted = terms.T / variances
    weights = np.linalg.solve(weighted @ terms, weighted)
    coefficients = weights @ values
    scatter = ((values - terms @ coefficients) ** 2 / variances).sum() / np.subtract(*terms.shape)
    half = Z95 * ELO * math.sqrt(variance_of(weights[0]) * max(1, scatter))
    elo = ELO * float(coefficients[0])
    return Estimate(elo, elo - half, elo + half)
