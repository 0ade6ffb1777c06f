"""A launch's limit, refused if the run could never meet it, or has met it already."""

from sparring.config.loading import override
from sparring.config.schema import Config, LimitConfig
from sparring.errors import UsageError
from sparring.evaluator.ladder.climbs import OUTGROWN_SCORE
from sparring.evaluator.scores import elo
from sparring.games import get_game
from sparring.games.leagues import GENERIC_BOTS, is_shipped, league_ratings
from sparring.run.folder import RunFolder
from sparring.run.launching import League
from sparring.run.verdict import read_verdict


def limit_of(config: Config, minutes: float | None, games: int | None) -> LimitConfig:
    """Either argument replaces both of the config's `minutes` and `games`, for this launch only."""
    if minutes is None and games is None:
        return config.limit
    return override(config, {"limit.minutes": minutes, "limit.games": games}).limit


def check_reachable(config: Config, league: League, *, self_play: bool) -> None:
    limit, game = config.limit, get_game(config.game)
    if limit.elo is None and limit.plateau is None:
        return
    never = f"limit.{'plateau' if limit.elo is None else 'elo'} could never end this run"
    if not self_play:
        raise UsageError(f"{never}: with --replay, only the last checkpoint is evaluated")
    if not config.evaluator.workers:
        raise UsageError(f"{never}: evaluator.workers is 0, so no checkpoint is evaluated")
    if limit.elo is None:
        return
    ratings = league_ratings(game.id)
    if not any(name in (ratings if is_shipped(game.id) else GENERIC_BOTS) for name in league):
        raise UsageError(
            f"{never}: nobody in evaluator.league has a fixed rating; add one, such as random"
        )
    # Any other member is rated by its games, and a league that is the run's own grows with it.
    if is_shipped(game.id) and league.keys() <= ratings.keys():
        top = max(league, key=ratings.__getitem__)
        if limit.elo > (most := ratings[top] + elo(OUTGROWN_SCORE, 0)):
            raise UsageError(
                f"{never}: the league measures up to {most:.0f} Elo, since its strongest member, "
                f"{top}, is rated {ratings[top]:g}; add a stronger one to evaluator.extra_opponents"
            )


def check_not_reached(run: RunFolder, limit: LimitConfig) -> None:
    if reached := read_verdict(run.storage, lambda _: None).standing.reached(limit):
        key, why = reached
        raise UsageError(
            f"{run.location} has already {why}; to train on, change it, or add --set {key}=null"
        )
