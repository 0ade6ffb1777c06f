"""Plays a tournament's games, and rates its players."""

import hashlib
import itertools
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sparring.cpus import usable_cpus
from sparring.errors import EngineError, UsageError
from sparring.evaluator.arena import as_games, seat_pairs
from sparring.evaluator.ladder.analysis import Ladder, analyse
from sparring.evaluator.ladder.report import draw_page
from sparring.evaluator.ladder.results import History, Pairing, pooled
from sparring.evaluator.match import (
    DEFAULT_GAMES,
    check_clock,
    check_games,
    check_seed,
    open_all,
    opening_lines,
    pairs_in,
)
from sparring.evaluator.openings import Opening, draw
from sparring.evaluator.pages import check_page_path, write_page
from sparring.evaluator.saving import SavedGames
from sparring.evaluator.stakes import stakes_of
from sparring.evaluator.tournaments import journal
from sparring.evaluator.tournaments.identity import digest, parts_of
from sparring.evaluator.tournaments.journal import Entry, Slot, Terms
from sparring.evaluator.tournaments.tables import Job, Outcome, play_here, play_in_workers
from sparring.games import Game, GameSpec
from sparring.games.records.played import Played, file_suffix
from sparring.games.registry import title
from sparring.play.clocks import Clock
from sparring.play.players.loaded import PlayerSpec, name_of_player
from sparring.play.players.player import Player
from sparring.play.players.spec import is_model, pinned, read_model
from sparring.play.players.wrappers import unwrapped
from sparring.text import user_path

FOLDER = "tournaments"
MAX_PLAYERS = 100
MAX_GAMES = 10**6  # in all
MAX_JOBS = 1024
MOST_FORFEITS = 3  # in a row, by one engine

_log = logging.getLogger("sparring")


@dataclass(frozen=True)
class Progress:
    file: Path  # of the saved games
    played: int
    games: int
    time_losses: int


def tournament(
    *players: PlayerSpec,
    game: GameSpec | None = None,
    games: int = DEFAULT_GAMES,
    openings: str | Path | None = None,
    clock: str | None = None,
    save: str | Path | None = None,
    seed: int = 0,
    jobs: int | None = None,
    html: str | Path | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Ladder:
    """Every two players meet in so many `games`.

    Called again, it finishes an unfinished tournament of the same players, or else starts anew.
    The other arguments are match()'s. `jobs` games are played at once, unless a player or the game
    is a Python object. Without `save`, the games go to a file in `tournaments`.
    """
    names = _checked(players, games, seed, jobs)
    control = None if clock is None else Clock.parse(clock)
    specs = [each if callable(each) else pinned(str(each)) for each in players]
    with ExitStack() as stack:
        opened = open_all(specs, game, stack)
        rules, threads = opened[0].game, max(each.threads for each in opened)
        check_games(games, rules)
        check_clock(rules, control)
        lines = opening_lines(rules, openings)
        terms = _terms(rules, names, specs, control, lines, seed)
        path = user_path(save or Path(FOLDER, digest(terms)[:8] + file_suffix(rules)))
        terms = _with_parts(terms, opened, games, path, user_path(html) if html else None)
    if path.is_dir():
        raise UsageError(f"{path} is a folder; give --save the name of a file")
    if html and user_path(html).resolve() in (path.resolve(), journal.path_beside(path).resolve()):
        raise UsageError(f"the page would overwrite {html}; give --html another name")
    if html:
        check_page_path(user_path(html))
    rounds = pairs_in(rules, games)
    schedule = dict(_schedule(rules, len(specs), lines, rounds, seed))

    setting = specs, game or rules.id, control
    jobs = jobs or usable_cpus() // threads
    can_travel = not any(map(callable, specs)) and isinstance(setting[1], str | Path)
    saved = SavedGames(path, rules, names, control)
    report = on_progress or (lambda _: None)
    with journal.opened(saved, terms, schedule) as kept:
        played = {(each.sides, each.round): each.played for each in kept.earlier}
        endings = Counter(played[slot].ending for slot in schedule if slot in played)
        report(Progress(path, endings.total(), len(schedule), endings["time"]))
        missing = (job for slot, job in schedule.items() if slot not in played)
        in_workers, forfeits = can_travel and jobs > 1, Counter[int]()
        outcomes = (
            play_in_workers(setting, missing, jobs) if in_workers else play_here(setting, missing)
        )
        with closing(outcomes):
            for outcome in outcomes:
                slot = outcome.job.seating.sides, outcome.job.round
                played[slot] = outcome.played
                kept.add(Entry(*slot, outcome.played))
                endings[outcome.played.ending] += 1
                report(Progress(path, endings.total(), len(schedule), endings["time"]))
                _count_forfeits(forfeits, outcome, names)

    pairings = _pairings(rules, names, rounds, played)
    result = analyse(history := History(pairings, []), game=title(rules.id))
    if html:
        write_page(user_path(html), draw_page(f"Tournament: {path.name}", history, result, None))
    return result


def _checked(players: Sequence[PlayerSpec], games: int, seed: int, jobs: int | None) -> list[str]:
    """The players' names."""
    check_seed(seed)
    names = [name_of_player(each).strip() for each in players]
    if not 2 <= len(names) <= MAX_PLAYERS:
        raise UsageError(f"a tournament takes 2 to {MAX_PLAYERS} players, not {len(names)}")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UsageError(f"{twice[0]} is named twice; each player needs a name of its own")
    if (total := games * len(names) * (len(names) - 1) // 2) > MAX_GAMES:
        raise UsageError(f"that is {total:,} games in all, and the limit is {MAX_GAMES:,}")
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise UsageError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}")
    return names


def _terms(
    game: Game,
    names: list[str],
    specs: Sequence[PlayerSpec],
    clock: Clock | None,
    lines: list[Opening],
    seed: int,
) -> Terms:
    files = (read_model(s, game) if isinstance(s, str) and is_model(s) else None for s in specs)
    models = tuple(hashlib.sha256(data).hexdigest() if data else "" for data in files)
    control = (clock.left, clock.increment) if clock else None
    openings = digest([tuple(line) if line.start else line.moves for line in lines])
    return Terms(game.id, tuple(names), models, control, openings, seed)


def _with_parts(
    terms: Terms, players: Sequence[Player], games: int, saved: Path, page: Path | None
) -> Terms:
    """An outside engine can change in ways that no file shows, so its games are not added to."""
    saved, page, folder = saved.resolve(), page and page.resolve(), Path(FOLDER).resolve()

    def is_output(path: Path) -> bool:
        return path == page or path.parent == folder or journal.is_written_for(saved, path)

    found = zip(terms.players, (parts_of(each, is_output) for each in players), strict=True)
    is_outside = any(unwrapped(each).is_outside for each in players)
    parts = {name: each for name, each in found if each}
    return replace(terms, parts=parts, games=games if is_outside else None)


def _schedule(
    game: Game, players: int, lines: list[Opening], rounds: int, seed: int
) -> Iterator[tuple[Slot, Job]]:
    """Round by round, each with one opening. More rounds leave the earlier ones as they were."""
    for number, line in enumerate(draw(lines, rounds, np.random.default_rng(seed))):
        rng = np.random.default_rng([seed, number])
        for pair, deal in _meetings(game, players, number):
            for seating in seat_pairs(game, pair, [line], rng):
                yield (seating.sides, deal), Job(seating, deal, int(rng.integers(2**62)))


def _meetings(game: Game, players: int, number: int) -> Iterator[tuple[tuple[int, int], int]]:
    """Every two players of a round, and the round that the journal gives their games.

    Unless they are simply opposed, they take turns at playing among the other's copies. A game of
    one player's copies alone then does not show whom it was for, so each meeting gets a number.
    """
    pairs = [*itertools.combinations(range(players), 2)]
    for i, (a, b) in enumerate(pairs):
        if game.is_opposed:
            yield (a, b), number
        else:
            yield (b, a) if number % 2 else (a, b), number * len(pairs) + i


def _pairings(
    game: Game, names: list[str], rounds: int, played: dict[Slot, Played]
) -> list[Pairing]:
    games = defaultdict[tuple[int, int], list[Played]](list)
    for number in range(rounds):
        for pair, deal in _meetings(game, len(names), number):
            games[pair] += [played[sides, deal] for sides in stakes_of(game).lineups(*pair)]
    met = [Pairing.of_pairs(names[a], names[b], as_games(game, games[a, b])) for a, b in games]
    return pooled(met)


def _count_forfeits(in_a_row: Counter[int], outcome: Outcome, names: list[str]) -> None:
    sides = outcome.job.seating.sides
    if not outcome.failure:
        for each in sides:
            in_a_row[each] = 0
        return
    in_a_row[loser := sides[outcome.played.margin > 0]] += 1
    if in_a_row[loser] >= MOST_FORFEITS:
        raise EngineError(
            f"{names[loser]} has forfeited {MOST_FORFEITS} games in a row: {outcome.failure}. "
            "The finished games are kept, those three too, and the same command goes on from them"
        )
    _log.warning(f"{outcome.failure}; it forfeits that game, and is started again")
