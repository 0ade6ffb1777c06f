"""Plays two players against each other, many games at a time.

A *pair* is the games that share an opening and its dice: two in a duel. In other games it is called
a deal, and stakes.py says who sits where.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.errors import EngineError
from sparring.evaluator.openings import Opening
from sparring.evaluator.stakes import Lineup, stakes_of
from sparring.games import Game, States, draw_seed
from sparring.games.records.played import Played
from sparring.games.transcripts import Moves, positions_after, to_record
from sparring.heartbeat import beat
from sparring.play.clocks import Clock
from sparring.play.players.passing import facing_people
from sparring.play.players.player import RESIGN, Actions, Player
from sparring.run.evaluations import Games

Fixture = tuple[Player, Sequence[Moves]]  # an opponent, and the openings to play against it


@dataclass(frozen=True)
class Seating:
    """One game to be played."""

    sides: Lineup  # among the arena's players
    opening: Moves
    dice: int = 0  # games with the same number get the same stream of rolls
    start: tuple[int, ...] = ()  # the layout before the opening, unless that is the usual one


def play_pairs(a: Player, b: Player, openings: Sequence[Moves], rng: np.random.Generator) -> Games:
    """Each opening with A in every seat. Forced moves are played without asking."""
    return play_fixtures(a, [(b, openings)], rng)[0]


def play_fixtures(
    a: Player, fixtures: Sequence[Fixture], rng: np.random.Generator, *, hosting: bool = False
) -> list[Games]:
    """Several opponents at once, so that all of A's games share its batches.

    With `hosting`, each opponent plays among copies of A. The results are still A's.
    """
    turned = hosting and not a.game.is_opposed
    tables = [
        seat_pairs(a.game, (i, 0) if turned else (0, i), [*map(Opening, lines)], rng)
        for i, (_, lines) in enumerate(fixtures, 1)
    ]
    arena = Arena([a, *(opponent for opponent, _ in fixtures)])
    played = dict(arena.play([seating for table in tables for seating in table], rng))
    in_order = (played[number] for number in sorted(played))
    results = [as_games(a.game, [next(in_order) for _ in table]) for table in tables]
    if turned:
        return [Games((), (), each.deals and each.deals.turned()) for each in results]
    return results


def seat_pairs(
    game: Game, players: tuple[int, int], openings: Sequence[Opening], rng: np.random.Generator
) -> list[Seating]:
    """All games of a pair get the same dice, so that much of the luck cancels out.

    A game's nth roll takes the nth random number, however many moves came before it.
    """
    lineups = stakes_of(game).lineups(*players)
    dice = rng.integers(2**62, size=len(openings)).tolist() if game.has_chance else None
    return [
        Seating(sides, line.moves, dice[i] if dice else 0, line.start)
        for i, line in enumerate(openings)
        for sides in lineups
    ]


def as_games(game: Game, pairs: Sequence[Played]) -> Games:
    """For the player who is player 0 in the first game of each pair."""
    if pairs and not game.is_duel:
        return Games((), (), stakes_of(game).tally(pairs))
    return Games(
        tuple(_transcript(game, each) for each in pairs),
        tuple(each.margin * (1 - 2 * (i % 2)) for i, each in enumerate(pairs)),
    )


def _transcript(game: Game, played: Played) -> str:
    """One from another start only tells its game from others."""
    return f"{played.start} {played.moves}" if played.start else to_record(game, played.moves)


class Arena:
    """On a clock, games are played one after another, and a move is timed from the outside.

    With `forgiving`, an outside engine that fails forfeits its game, and `failures` says why.
    """

    def __init__(
        self, players: Sequence[Player], clock: Clock | None = None, *, forgiving: bool = False
    ) -> None:
        self._players, self._clock, self._forgiving = players, clock, forgiving
        self._game = players[0].game
        self.moves = [0] * len(players)  # that each was asked for
        self.cpu_seconds = [0.0] * len(players)  # that those took in this process
        self.failures: dict[int, str] = {}  # by player

    def play(
        self, seatings: Sequence[Seating], rng: np.random.Generator
    ) -> Iterator[tuple[int, Played]]:
        """Each game as it ends, with its place among the seatings."""
        alone = {
            i for i, each in enumerate(self._players) if self._clock or each.one_game_at_a_time
        }
        together = [i for i, each in enumerate(seatings) if alone.isdisjoint(each.sides)]
        singly = ([i] for i in sorted({*range(len(seatings))} - {*together}))
        for group in filter(None, (together, *singly)):
            for row, played in self._play_together([seatings[i] for i in group], rng):
                yield group[row], played

    def _play_together(
        self, seatings: Sequence[Seating], rng: np.random.Generator
    ) -> Iterator[tuple[int, Played]]:
        game, boards = self._game, _Boards(self._game, seatings, self._clock)
        yield from self._finished(boards)
        while len(going := np.flatnonzero(boards.going)):
            states = boards.states[going]
            legal = game.legal(states)
            choices, actions = legal.sum(axis=1), legal.argmax(axis=1)
            if (rolling := choices == 0).any():
                actions[rolling] = boards.roll(going[rolling])
            to_move, disputed = np.full(len(going), -1), boards.disputed[going]
            if (choosing := choices > 1).any():
                to_move[choosing] = boards.sides[going[choosing], game.mover(states[choosing])]
            for player in np.unique(to_move[choosing]).tolist():
                asked = to_move == player
                for group in (asked & ~disputed, asked & disputed):
                    if len(rows := going[group]):
                        actions[group] = self._ask(player, boards, rows, draw_seed(rng))
                beat()
            boards.play(actions)
            yield from self._finished(boards)

    def _finished(self, boards: "_Boards") -> Iterator[tuple[int, Played]]:
        """The games that have just ended. One with dead stones in dispute goes on instead."""
        if not self._game.is_duel:
            yield from boards.pay_out()
            return
        scorer = self._game.scorer
        for row in boards.ended():
            claims = []
            if scorer and row not in boards.endings:
                for side, number in enumerate(boards.sides[row].tolist()):
                    with self._forfeiting(number, boards, [row], side):
                        claims.append(self._players[number].dead_stones(boards.lines[row]))
            if not scorer or row in boards.endings:
                yield row, boards.finish(row)
                continue
            margin = scorer.agreed_margin(boards.states[[row]], claims, boards.disputed[row])
            if margin is None:
                boards.dispute(row)
            else:
                yield row, boards.finish(row, margin)
            beat()

    @contextmanager
    def _forfeiting(
        self, number: int, boards: "_Boards", rows: list[int], side: int | None = None
    ) -> Iterator[None]:
        try:
            yield
        except EngineError as error:
            if not self._forgiving:
                raise
            self.failures[number] = str(error)
            boards.give_up(rows, "forfeit", side)

    def _ask(self, number: int, boards: "_Boards", rows: NDArray[np.intp], seed: int) -> Actions:
        player, lines = self._players[number], [boards.lines[row] for row in rows.tolist()]
        states = boards.states[rows]
        conditions, is_disputed = player.conditions, bool(boards.disputed[rows[0]])
        conditions.clock, conditions.is_disputed = boards.movers_clock(), is_disputed
        conditions.start = boards.starts[rows[:1]]  # for an outside engine, which has one game
        player = facing_people(player) if is_disputed else player
        cpu, started = time.process_time(), time.perf_counter()
        with self._forfeiting(number, boards, rows.tolist()):
            try:
                actions = player.choose(states, lines, seed)
            finally:
                seconds = time.perf_counter() - started
                conditions.clock, conditions.start, conditions.is_disputed = None, None, False
            self.cpu_seconds[number] += time.process_time() - cpu
            self.moves[number] += len(rows)
            boards.give_up(rows[actions == RESIGN].tolist(), "resignation")
            boards.charge(seconds)
            return actions
        return np.full(len(rows), RESIGN)


class _Boards:
    """Games in progress. With a clock there is only one."""

    def __init__(self, game: Game, seatings: Sequence[Seating], clock: Clock | None) -> None:
        self._game, self._seatings = game, seatings
        self.starts: States = game.start(len(seatings))
        for row, each in enumerate(seatings):
            if each.start:
                self.starts[[row]] = game.arranged(each.start)
        self.lines = [list(each.opening) for each in seatings]
        self.states: States = positions_after(game, self.lines, self.starts)
        self.sides = np.array([each.sides for each in seatings])
        self.going = np.ones(len(seatings), bool)
        self.disputed = np.zeros(len(seatings), bool)  # games of Go that went on after two passes
        self.endings: dict[int, tuple[str, int]] = {}  # of those given up: how, and by which side
        self._dice = np.array([each.dice for each in seatings])
        self._clocks = [clock, clock]
        self._seconds: dict[int, float] = {}  # by ply

    def roll(self, rolling: NDArray[np.intp]) -> Actions:
        self._dice[rolling] += 1
        return self._game.roll(self.states[rolling], self._dice[rolling])

    def movers_clock(self) -> Clock | None:
        return self._clocks[0] and self._clocks[self._game.mover(self.states)[0]]

    def charge(self, seconds: float) -> None:
        if (clock := self.movers_clock()) is None:
            return
        if seconds > clock.left:
            self.give_up([0], "time")
        self._clocks[self._game.mover(self.states)[0]] = clock.after(seconds)
        self._seconds[len(self.lines[0])] = seconds

    def give_up(self, rows: Iterable[int], ending: str, side: int | None = None) -> None:
        """The mover does, unless a side is named."""
        for row in rows:
            loser = int(self._game.mover(self.states[[row]])[0]) if side is None else side
            self.endings[row] = ending, loser

    def play(self, actions: Actions) -> None:
        """One action in each game that goes on."""
        rows = np.flatnonzero(self.going)
        if self.endings:
            moving = ~np.isin(rows, [*self.endings])
            rows, actions = rows[moving], actions[moving]
        self.states[rows] = self._game.play(self.states[rows], actions)
        lines = self.lines
        for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
            lines[row].append(action)

    def dispute(self, row: int) -> None:
        """Takes back the two passes, so that the moves stay a legal game."""
        del self.lines[row][-2:]
        self.states[[row]] = positions_after(self._game, [self.lines[row]], self.starts[[row]])
        self.disputed[row] = True

    def ended(self) -> list[int]:
        """The games that have yet to be finished."""
        over = self._game.over(self.states).tolist()
        going = np.flatnonzero(self.going).tolist()
        return [row for row in going if over[row] or row in self.endings]

    def pay_out(self) -> Iterator[tuple[int, Played]]:
        """Finishes all the games that have ended, each with every player's return."""
        rows = np.flatnonzero(self.going)
        rows = rows[self._game.over(self.states[rows])]
        self.going[rows], ends = False, self.states[rows]
        results = self._game.margin(ends).tolist(), self._game.returns(ends).tolist()
        for row, margin, returns in zip(rows.tolist(), *results, strict=True):
            given = len(self._seatings[row].opening), self._seatings[row].start
            yield row, Played(tuple(self.lines[row]), margin, None, (), *given, tuple(returns))

    def finish(self, row: int, margin: int | None = None) -> Played:
        """With no margin given, the rules or the side that gave up decide it."""
        game, line, ending = self._game, self.lines[row], None
        self.going[row] = False
        if row in self.endings:
            ending, loser = self.endings[row]
            margin = (game.cells if game.counted else 1) * (1 if loser else -1)
        elif margin is None:
            margin = int(game.margin(self.states[[row]])[0])
        seconds = tuple(map(self._seconds.get, range(len(line)))) if self._seconds else ()
        seating = self._seatings[row]
        return Played(tuple(line), margin, ending, seconds, len(seating.opening), seating.start)
