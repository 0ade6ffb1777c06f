"""The league of a game that ships none: bots that rate each other, and pinned checkpoints."""

import functools
import time
from collections.abc import Sequence

import numpy as np

from sparring.evaluator.arena import play_pairs
from sparring.evaluator.ladder.ratings import ELO, fit
from sparring.evaluator.ladder.results import ANCHOR, Pairing
from sparring.evaluator.openings import balanced_openings, draw
from sparring.games import Game
from sparring.games.leagues import GENERIC_BOTS, is_shipped, league_ratings, standard_league
from sparring.play.players.spec import open_player
from sparring.run.evaluations import Evaluation

RATING_SECONDS, ROUND_PAIRS, MOST_ROUNDS = 4.0, 4, 25
NEIGHBOURS = 2  # each bot meets so many of those above it
PINNED = "pinned@"
PIN_LEAD, PINS_IN_PLAY = 150, 3  # Elo, over the strongest member so far


def anchors_of(game: Game, members: Sequence[str] | None = None) -> dict[str, float]:
    """Elo by spec, weakest first. `members` are a run's, if not the game's usual ones."""
    if is_shipped(game.id):
        return league_ratings(game.id)
    wanted = members or standard_league(game)
    return _rated(game, tuple(bot for bot in GENERIC_BOTS if bot in (ANCHOR, *wanted)))


@functools.cache
def _rated(game: Game, bots: tuple[str, ...]) -> dict[str, float]:
    rng, deadline = np.random.default_rng(0), time.process_time() + RATING_SECONDS
    players = {bot: open_player(bot, game) for bot in bots}
    meetings = [(a, b) for i, a in enumerate(bots, start=1) for b in bots[i : i + NEIGHBOURS]]
    results: dict[tuple[str, str], Pairing] = {}
    for turn in range(MOST_ROUNDS):
        if turn and time.process_time() > deadline:
            break
        pairs = ROUND_PAIRS * (1 if game.is_duel else turn + 1)  # deals are noisier, and quicker
        for a, b in meetings:
            openings = draw(balanced_openings(game), pairs, rng)
            met = Pairing.of_pairs(a, b, play_pairs(players[a], players[b], openings, rng))
            results[a, b] = results[a, b] + met if turn else met
    fitted = fit(list(results.values()), {ANCHOR: 0})
    ratings = {bot: float(round(ELO * fitted.ratings[i])) for bot, i in fitted.index.items()}
    return dict(sorted(({ANCHOR: 0.0} | ratings).items(), key=lambda entry: entry[1]))


def pinned_rating(game: Game, evaluation: Evaluation) -> float | None:
    """A checkpoint that has left the whole league behind joins it, at this rating."""
    anchors, league = evaluation.anchors, evaluation.league
    met = [Pairing.of_pairs("it", name, league[name]) for name in league if name in anchors]
    if is_shipped(game.id) or not (rating := fit(met, anchors).rating("it")):
        return None
    return float(round(rating.elo)) if rating.elo >= max(anchors.values()) + PIN_LEAD else None


def anchors_after(evaluation: Evaluation) -> dict[str, float]:
    """For the evaluation that follows this one."""
    if evaluation.pinned is None:
        return evaluation.anchors
    return evaluation.anchors | {f"{PINNED}{evaluation.checkpoint}": evaluation.pinned}


def pins_after(evaluation: Evaluation) -> list[int]:
    """The checkpoints that the next one meets as members of the league."""
    names = [name for name in anchors_after(evaluation) if name.startswith(PINNED)]
    return sorted(int(name.removeprefix(PINNED)) for name in names)[-PINS_IN_PLAY:]
