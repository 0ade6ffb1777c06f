"""A match between two players."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from sparring.errors import UsageError
from sparring.evaluator.arena import Arena, as_games, seat_pairs
from sparring.evaluator.openings import Opening, balanced_openings, draw, read_openings
from sparring.evaluator.saving import SavedGames
from sparring.evaluator.scores import (
    Effort,
    MatchResult,
    summarise,
    summarise_deals,
    with_mbb,
    with_points,
)
from sparring.evaluator.sprt import check_hypotheses
from sparring.evaluator.stakes import stakes_of
from sparring.games import Game, GameSpec, chosen_game
from sparring.play.clocks import Clock
from sparring.play.players.loaded import LoadedPlayer, PlayerSpec, name_of_player, open_any
from sparring.play.players.player import Player
from sparring.play.players.spec import is_frozen, is_model
from sparring.run.evaluations import Games
from sparring.text import new_path, user_path

DEFAULT_GAMES = 100
MAX_GAMES = 100_000
MAX_DEALT_GAMES = 2_000_000  # of a game that is no duel, of which only totals are kept
PAIRS_AT_ONCE = 64
SPRT_PAIRS_AT_ONCE = 16
MOST_DEALS_AT_ONCE = 2048


def match(
    a: PlayerSpec,
    b: PlayerSpec,
    *,
    game: GameSpec | None = None,
    games: int | None = None,
    openings: str | Path | None = None,
    sprt: tuple[float, float] | None = None,
    seed: int = 0,
    on_progress: Callable[[MatchResult], None] | None = None,
    clock: str | None = None,
    save: str | Path | None = None,
) -> MatchResult:
    """Plays each opening from both sides, and returns A's result.

    With more than two seats, A plays each deal in every seat, among copies of B. In a solo or
    cooperative game, each plays the deal by itself. `games` are A's, rounded to whole deals.

    A player is a spec, a loaded player, or any function from a state to a move.

    With `sprt`, two Elo differences, it stops once the games favour one of them. `games` is then
    the most to play, and defaults to a pair for every opening. `clock` is each side's seconds for a
    game and for each move, as in "60+0.5". `save` is a new file for the games.
    """
    check_seed(seed)
    if sprt:
        check_hypotheses(*sprt)
    rng, control = np.random.default_rng(seed), None if clock is None else Clock.parse(clock)
    path, names = None if save is None else new_path(save), [*map(name_of_player, (a, b))]
    with ExitStack() as stack:
        players = open_all((a, b), game, stack)
        rules = players[0].game
        if games is not None:
            check_games(games, rules)
        check_clock(rules, control)
        saved = SavedGames(path, rules, names, control) if path else None
        lines = opening_lines(rules, openings)
        if games is None:
            games = _most_for_a_test(rules, len(lines)) if sprt else DEFAULT_GAMES
        lines = draw(lines, pairs_in(rules, games), rng)
        singly = control or any(player.one_game_at_a_time for player in players)
        size = 1 if singly else SPRT_PAIRS_AT_ONCE if sprt else PAIRS_AT_ONCE
        arena, played, time_losses = Arena(players, control), Games((), ()), [0, 0]
        idle = [player.outside_cpu_seconds() for player in players]  # what starting up took
        distinct: set[int] = set()
        for batch in _batches(lines, size, growing=not (rules.is_duel or singly)):
            seatings, ended = seat_pairs(rules, (0, 1), batch, rng), {}
            for row, one in arena.play(seatings, rng):
                ended[row], sides = one, seatings[row].sides
                if one.ending == "time":
                    time_losses[sides[one.margin > 0]] += 1
                if saved:
                    saved.add(sides, one)
            played += as_games(rules, [ended[row] for row in sorted(ended)])
            if rules.is_duel:
                result = replace(summarise(played, sprt), time_losses=sum(time_losses))
                result = with_points(result, played) if rules.in_points else result
            else:
                own = (one for row, one in ended.items() if 0 in seatings[row].sides)
                distinct.update(hash((one.start, one.moves)) for one in own)
                result = summarise_deals(played, len(distinct), rules.max_return, sprt)
                result = with_mbb(result, rules.big_blind)
            if on_progress:
                on_progress(result)
            if result.sprt and result.sprt.accepted:
                break
        outside = [each.outside_cpu_seconds() - idle[i] for i, each in enumerate(players)]
    if not (control or any(player.timed for player in players)):
        return result  # which the same seed then repeats exactly
    cpu_seconds = np.add(arena.cpu_seconds, outside).round(3).tolist()
    return replace(result, efforts=tuple(map(Effort, arena.moves, cpu_seconds, time_losses)))


def _most_for_a_test(game: Game, openings: int) -> int:
    """Without luck, there may be no more to learn once every opening has been played."""
    if game.is_duel:
        return 2 * openings
    stakes = stakes_of(game)
    return MAX_GAMES if stakes.has_luck else max(DEFAULT_GAMES, stakes.seats * openings)


def _batches(lines: list[Opening], size: int, *, growing: bool) -> Iterator[list[Opening]]:
    """Short games need large batches to be quick. Each stays a small part of the match so far."""
    start = 0
    while start < len(lines):
        count = min(MOST_DEALS_AT_ONCE, max(size, growing * start // 8))
        yield lines[start : start + count]
        start += count


def opening_lines(game: Game, file: str | Path | None) -> list[Opening]:
    if file is None:
        return [*map(Opening, balanced_openings(game))]
    return read_openings(game, user_path(file))


def check_seed(seed: int) -> None:
    if seed < 0:
        raise UsageError(f"the seed cannot be negative: {seed}")


def check_clock(game: Game, clock: Clock | None) -> None:
    if clock and not game.is_duel:
        raise UsageError(
            f"a clock is for games of two players who see everything, and not for {game.name}; "
            "give a player its effort instead, as in sims=200"
        )


def pairs_in(game: Game, games: int) -> int:
    """The whole pairs or deals that come nearest to so many of a player's games."""
    return max(1, round(games / stakes_of(game).seats))


def check_games(games: int, game: Game | None = None) -> None:
    """With no game, it has to suit a duel."""
    if game and not game.is_duel:
        if not 1 <= games <= MAX_DEALT_GAMES:
            raise UsageError(f"games must be from 1 to {MAX_DEALT_GAMES:,}, not {games}")
    elif not 2 <= games <= MAX_GAMES or games % 2:
        raise UsageError(
            f"games must be an even number from 2 to {MAX_GAMES:,}, not {games}: "
            "each opening is played from both sides"
        )


def open_all(specs: Sequence[PlayerSpec], name: GameSpec | None, stack: ExitStack) -> list[Player]:
    """A model of one's own or a chess engine goes first, and settles the game if none is named."""
    game = chosen_game(name)
    players = {}
    for number, spec in sorted(enumerate(specs), key=lambda each: not _knows_its_game(each[1])):
        players[number] = stack.enter_context(open_any(spec, game))
        game = players[number].game
    return [players[number] for number in sorted(players)]


def _knows_its_game(spec: PlayerSpec) -> bool:
    if callable(spec):
        return isinstance(spec, LoadedPlayer)
    is_uci = str(spec).strip().lower().startswith("uci:")
    return is_uci or (is_model(str(spec)) and not is_frozen(str(spec)))
