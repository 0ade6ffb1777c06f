"""Compares runs at equal CPU time, or at equal GPU time if they all held a GPU."""

import logging
import statistics
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path

import numpy as np

from sparring.config.schema import MAX_SIMULATIONS
from sparring.errors import UsageError
from sparring.evaluator.comparison.entrants import CLOSE, Entrant, read_entrants
from sparring.evaluator.comparison.findings import Comparison, Curve, CurvePoint, Resource
from sparring.evaluator.comparison.groups import Seed, rate_groups, rate_run, strongest_run
from sparring.evaluator.comparison.pool import Pool
from sparring.evaluator.comparison.table import write_table
from sparring.evaluator.comparison.thinking import equal_time
from sparring.evaluator.comparison.words import duration
from sparring.evaluator.ladder.ratings import Fit
from sparring.evaluator.pages import check_page_path, check_report_path, write_page
from sparring.games import Game, GameSpec
from sparring.games.leagues import is_shipped
from sparring.games.registry import title
from sparring.models.inference.model import Model
from sparring.play.players.network import LONGEST_MOVE
from sparring.play.players.player import Player
from sparring.play.players.spec import open_player
from sparring.run.checkpoints import MODEL_FILE
from sparring.signals import Stopped, keeping, nothing_written
from sparring.text import user_path

DEFAULT_GAMES, MOST_GAMES = 400, 100_000
CURVE_SHARE = 1 / 4  # of the games, for a checkpoint that is only drawn
STOPPED = "Ctrl-C stopped the games early, so the intervals may be wider and the curves shorter."

Place = tuple[Entrant, int]  # a checkpoint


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
    about `games` games at that time. Every checkpoint gets `seconds` for a move, by default what
    the slowest needs for 16 simulations, unless `simulations` are made equal instead.
    In a game that hides something, each plays its policy unless it is given `simulations`.
    """
    locations = [run for each in runs for run in ([each] if isinstance(each, str | Path) else each)]
    if not locations:
        raise UsageError("name the runs to compare")
    if not 2 <= games <= MOST_GAMES:
        raise UsageError(f"--games must be from 2 to {MOST_GAMES:,}, not {games}")
    if seed < 0:
        raise UsageError(f"--seed cannot be negative (got {seed})")
    _check_search(simulations, seconds)
    entrants = read_entrants(locations, logging.getLogger("sparring").warning)
    rules = _common_game(entrants, game)
    page, table = (None if path is None else user_path(path) for path in (html, csv))
    if page and table and page.resolve() == table.resolve():
        raise UsageError("--html and --csv name the same file")
    if page:
        check_page_path(page)
    if table:
        check_report_path(table, "table", (".csv",))

    say = on_progress or (lambda _: None)
    with keeping(nothing_written):
        result = _compare(entrants, rules, simulations, seconds, games, seed, say)
    if table:
        write_table(table, result)
    if page:
        from sparring.evaluator.comparison.page import render_page  # Matplotlib is slow to load

        write_page(page, render_page(result))
    if STOPPED in result.notes:
        raise Stopped("the comparison is of the games that were played", result)
    return result


def _check_search(simulations: int | None, seconds: float | None) -> None:
    if simulations is not None and seconds is not None:
        raise UsageError("give --sims or --seconds, not both")
    if simulations is not None and not 1 <= simulations <= MAX_SIMULATIONS:
        raise UsageError(f"--sims must be from 1 to {MAX_SIMULATIONS:,}, not {simulations}")
    if seconds is not None and not 0 < seconds <= LONGEST_MOVE:
        raise UsageError(f"--seconds must be above 0 and up to {LONGEST_MOVE}, not {seconds}")


def _model(game: Game, place: Place) -> Model:
    entrant, number = place
    return Model(entrant.run.checkpoints.read(number, MODEL_FILE), _name(*place), game)


def _searches(
    game: Game, places: dict[str, Place], simulations: int | None, seconds: float | None
) -> tuple[str, dict[str, str]]:
    """What is equal, and the options that each checkpoint plays with."""
    if game.hides:  # where what a run has learnt is its policy, which a search would replace
        if seconds:
            raise UsageError(
                f"{game.name} hides something, so its players take --sims, not --seconds"
            )
        simulations = simulations or 1
    if simulations:
        return (search := f"sims={simulations}"), dict.fromkeys(places, search)
    kinds, models = dict[str, Hashable](), dict[Hashable, Model]()
    for name, place in places.items():
        model = _model(game, place)
        kinds[name] = place[0].config.network, len(model.data), bool(model.kernel)
        models.setdefault(kinds[name], model)
    thinking = equal_time(game, models, seconds)
    options = {name: thinking.options[kind] for name, kind in kinds.items()}
    return f"seconds={thinking.seconds:.3g}", options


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
    simulations: int | None,
    seconds: float | None,
    games: int,
    seed: int,
    on_progress: Callable[[str], None],
) -> Comparison:
    budget = min(each.length for each in entrants)
    compared = [{_name(e, n): w for n, w in e.around(budget).items()} for e in entrants]
    numbers = [sorted({*each.around(budget), *each.along_curve(budget)}) for each in entrants]
    places = {_name(e, n): (e, n) for e, own in zip(entrants, numbers, strict=True) for n in own}
    on_progress("timing the networks")
    search, options = _searches(game, places, simulations, seconds)

    def open_checkpoint(name: str) -> Player:
        return open_player(f"a checkpoint:{options[name]}", game, _model(game, places[name]))

    pool, notes = Pool(game, open_checkpoint, seed), [*_notes(entrants, game, budget, search)]
    try:
        _play(pool, compared, list(places), games, on_progress)
    except KeyboardInterrupt:
        if not all(pool.has_rated(name) for own in compared for name in own):
            raise
        notes.append(STOPPED)
    fit, seeds = pool.fit(), []
    for entrant, weights in zip(entrants, compared, strict=True):
        vector = np.array([weights.get(name, 0.0) for name in fit.index])
        cpu, gpu = entrant.spent(budget)
        other: dict[Resource, float] = {"CPU": cpu} if entrant.equal == "GPU" else {"GPU": gpu}
        reached = {change.key: change.reached for change in entrant.changes}
        reached = {key: now for key, now in reached.items() if now != entrant.settings.get(key)}
        seeds.append(Seed(entrant.run.location, entrant.settings, vector, other, reached))
    groups, differences = rate_groups(seeds, fit)
    curves = [
        Curve(
            run=rated.run,
            group=next(group.name for group in groups if rated.run in group.runs),
            seed=each.config.seed,
            cores=round(each.cores, 2),
            points=tuple(_point(each, n, fit, options) for n in own if _name(each, n) in fit.index),
            gpus=round(each.gpus, 2),
            cpu_seconds=each.spent(budget)[0],
            gpu_seconds=each.spent(budget)[1],
            search=options[_name(each, each.nearest(budget))],
            changes=each.changes,
            **vars(rate_run(rated, fit)),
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
        notes=tuple(notes),
        lead=strongest_run(seeds, fit),
    )


def _point(entrant: Entrant, number: int, fit: Fit, options: dict[str, str]) -> CurvePoint:
    return CurvePoint(
        number,
        cpu_seconds=entrant.cpu_seconds[number],
        gpu_seconds=entrant.gpu_seconds[number],
        search=options[_name(entrant, number)],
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
    shares = {name: max(w * against_league, CURVE_SHARE * games) for name, w in weights.items()}
    for name in pool.place(shares, pool.anchors, guess):
        on_progress(f"{name} plays the league")
    on_progress("the runs play each other")
    pool.cross(compared, games - against_league)
    ladder = pool.anchors | pool.elo(list(weights))
    for name in reversed(names):
        if name not in weights:
            for _ in pool.place({name: CURVE_SHARE * games}, ladder, guess):
                on_progress(f"{name} plays for the curve")
        guess = pool.elo([name])[name]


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
    networks = {
        (each.config.network, *(c.reached for c in each.changes if c.key.startswith("network.")))
        for each in entrants
    }
    if len(networks) > 1 and search.startswith("sims") and not game.hides:
        yield "The networks differ, and --sims favours a slower one. Without it, time is equal."
    if not is_shipped(game.id):
        yield "This game's bots were rated just now, so the scale holds for this comparison only."
