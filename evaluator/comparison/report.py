"""Compares runs at equal CPU time, or at equal GPU time if they all held a GPU."""

import logging
import statistics
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from sparring.config.schema import MAX_SIMULATIONS, EvaluatorConfig
from sparring.errors import UsageError
from sparring.evaluator.comparison.entrants import CLOSE, Entrant, read_entrants
from sparring.evaluator.comparison.findings import Comparison, Curve, CurvePoint, Resource
from sparring.evaluator.comparison.groups import Seed, rate_groups
from sparring.evaluator.comparison.pool import Pool
from sparring.evaluator.comparison.table import check_table_path, write_table
from sparring.evaluator.comparison.words import duration
from sparring.evaluator.ladder.ratings import ELO, Fit
from sparring.evaluator.pages import check_page_path, write_page
from sparring.games import Game, GameSpec
from sparring.games.leagues import is_shipped
from sparring.games.registry import title
from sparring.play.players.network import LONGEST_MOVE, SHORTEST_MOVE
from sparring.play.players.player import Player
from sparring.play.players.spec import open_player
from sparring.run.checkpoints import MODEL_FILE
from sparring.text import user_path

DEFAULT_GAMES, MOST_GAMES = 400, 100_000
CURVE_SHARE = 1 / 4  # of the games, for a checkpoint that is only drawn


def compare(
    *runs: str | Path | Sequence[str | Path],
    html: str | Path | None = None,
    csv: str | Path | None = None,
    games: int = DEFAULT_GAMES,
    simulations: int | None = None,
    seconds: float | None = None,
    game: GameSpec | None = None,
    seed: int = 0,
    on_progress: Callable[[str], None] | None = None,
) -> Comparison:
    """Rates these runs on one scale, at the time of the shortest. It changes none of them.

    That is GPU time if they all held a GPU throughout, and otherwise CPU time.
    Runs of one config form a group, and each group is compared with the first. Each run plays
    about `games` games at that time, with `simulations` a move (16) or else `seconds` a move.
    """
    locations = [run for each in runs for run in ([each] if isinstance(each, str | Path) else each)]
    if not locations:
        raise UsageError("name the runs to compare")
    if not 2 <= games <= MOST_GAMES:
        raise UsageError(f"--games must be from 2 to {MOST_GAMES:,}, not {games}")
    if seed < 0:
        raise UsageError(f"--seed cannot be negative (got {seed})")
    search = _search(simulations, seconds)
    entrants = read_entrants(locations, logging.getLogger("sparring").warning)
    rules = _common_game(entrants, game)
    page, table = (None if path is None else user_path(path) for path in (html, csv))
    if page and table and page.resolve() == table.resolve():
        raise UsageError("--html and --csv name the same file")
    if page:
        check_page_path(page)
    if table:
        check_table_path(table)

    result = _compare(entrants, rules, search, games, seed, on_progress or (lambda _: None))
    if table:
        write_table(table, result)
    if page:
        from sparring.evaluator.comparison.page import render_page  # Matplotlib is slow to load

        write_page(page, render_page(result))
    return result


def _search(simulations: int | None, seconds: float | None) -> str:
    if seconds is None:
        simulations = EvaluatorConfig().simulations if simulations is None else simulations
        if not 1 <= simulations <= MAX_SIMULATIONS:
            raise UsageError(f"--sims must be from 1 to {MAX_SIMULATIONS:,}, not {simulations}")
        return f"sims={simulations}"
    if simulations is not None:
        raise UsageError("give --sims or --seconds, not both")
    if not SHORTEST_MOVE <= seconds <= LONGEST_MOVE:
        raise UsageError(f"--seconds must be from {SHORTEST_MOVE} to {LONGEST_MOVE}, not {seconds}")
    return f"seconds={seconds:g}"


def _common_game(entrants: Sequence[Entrant], named: GameSpec | None) -> Game:
    first = entrants[0]
    for other in entrants:
        if other.config.game != first.config.game:
            one, two = title(first.config.game), title(other.config.game)
            raise UsageError(
                f"{first.run.location} plays {one} and {other.run.location} plays "
                f"{'another version of it' if one == two else two}, so no scale holds both"
            )
    return first.run.game(named)


def _compare(
    entrants: Sequence[Entrant],
    game: Game,
    search: str,
    games: int,
    seed: int,
    on_progress: Callable[[str], None],
) -> Comparison:
    budget = min(each.length for each in entrants)
    compared = [{_name(e, n): w for n, w in e.around(budget).items()} for e in entrants]
    numbers = [sorted({*each.around(budget), *each.along_curve(budget)}) for each in entrants]
    places = {_name(e, n): (e, n) for e, own in zip(entrants, numbers, strict=True) for n in own}

    def open_checkpoint(name: str) -> Player:
        entrant, number = places[name]
        model = entrant.run.checkpoints.read(number, MODEL_FILE)
        return open_player(f"checkpoint {number}:{search}", game, model)

    pool = Pool(game, open_checkpoint, seed)
    _play(pool, compared, list(places), games, on_progress)
    fit, seeds = pool.fit(), []
    for entrant, weights in zip(entrants, compared, strict=True):
        vector = np.array([weights.get(name, 0.0) for name in fit.index])
        cpu, gpu = entrant.spent(budget)
        other: dict[Resource, float] = {"CPU": cpu} if entrant.equal == "GPU" else {"GPU": gpu}
        seeds.append(Seed(entrant.run.location, entrant.settings, vector, other))
    groups, differences = rate_groups(seeds, fit)
    curves = [
        Curve(
            run=rated.run,
            group=next(group.name for group in groups if rated.run in group.runs),
            seed=each.config.seed,
            cores=round(each.cores, 2),
            elo=float(ELO * rated.weights @ fit.ratings),
            points=tuple(_point(each, number, fit) for number in own),
            gpus=round(each.gpus, 2),
            cpu_seconds=each.spent(budget)[0],
            gpu_seconds=each.spent(budget)[1],
        )
        for each, own, rated in zip(entrants, numbers, seeds, strict=True)
    ]
    return Comparison(
        tuple(groups),
        tuple(differences),
        tuple(curves),
        game=title(game.id),
        cpu_seconds=min(curve.cpu_seconds for curve in curves),
        gpu_seconds=min(curve.gpu_seconds for curve in curves),
        equal=entrants[0].equal,
        search=search,
        notes=tuple(_notes(entrants, game, budget, search)),
    )


def _point(entrant: Entrant, number: int, fit: Fit) -> CurvePoint:
    return CurvePoint(
        number,
        cpu_seconds=entrant.cpu_seconds[number],
        gpu_seconds=entrant.gpu_seconds[number],
        **vars(fit.rating(_name(entrant, number))),
    )


def _name(entrant: Entrant, number: int) -> str:
    return f"{entrant.run.location} at checkpoint {number}"


def _play(
    pool: Pool,
    compared: list[dict[str, float]],
    names: list[str],
    games: int,
    on_progress: Callable[[str], None],
) -> None:
    """Games between runs rank those that have outgrown the league, so they get half."""
    against_league = games / 2 if len(compared) > 1 else games
    guess = statistics.median(pool.anchors.values())
    weights = {name: weight for own in compared for name, weight in own.items()}
    for name, weight in weights.items():
        on_progress(f"{name} plays the league")
        guess = pool.place(
            name, max(weight * against_league, CURVE_SHARE * games), pool.anchors, guess
        )
    on_progress("the runs play each other")
    pool.cross(compared, games - against_league)
    ladder = pool.anchors | pool.elo(list(weights))
    for name in reversed(names):
        if name in weights:
            guess = ladder[name]
        else:
            on_progress(f"{name} plays for the curve")
            guess = pool.place(name, CURVE_SHARE * games, ladder, guess)


def _notes(entrants: Sequence[Entrant], game: Game, budget: float, search: str) -> Iterator[str]:
    for each in entrants:
        where, first = each.run.location, min(each.times.values())
        if first > budget * CLOSE:
            yield (
                f"{where} has no checkpoint as early as that, so it is rated after "
                f"{duration(first, each.equal)}, which favours it."
            )
        if not each.is_logged:
            yield f"{where} has no metrics, so its cores are a guess from its config."
    if gpus := [each.run.location for each in entrants if each.gpus and each.equal == "CPU"]:
        yield (
            "Not every run held a GPU throughout, so only CPU time is equal. "
            f"GPU time comes on top of it for {', '.join(gpus)}."
        )
    if len({round(each.cores) for each in entrants}) > 1:
        yield "The runs held different numbers of cores. A core counts even while it is idle."
    if len({each.config.network for each in entrants}) > 1 and search.startswith("sims"):
        yield (
            "The networks differ, and equal simulations favour a slower one. "
            "Use --seconds to give each the same time for a move."
        )
    if not is_shipped(game.id):
        yield "This game's bots were rated just now, so the scale holds for this comparison only."
