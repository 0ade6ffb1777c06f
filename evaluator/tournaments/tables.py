"""Where a tournament's games are played: in this process, or in one for each core."""

import os
import pickle
import selectors
import signal
import subprocess
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from typing import IO, Any

import numpy as np

from sparring.errors import EngineError, SparringError
from sparring.evaluator.arena import Arena, Seating
from sparring.games import GameSpec, named_game
from sparring.games.records.played import Played
from sparring.play.clocks import Clock
from sparring.play.players.loaded import PlayerSpec, open_any
from sparring.play.players.player import Player

END_SECONDS = 10  # for a worker to end its engines


@dataclass(frozen=True)
class Job:
    seating: Seating
    round: int
    seed: int


@dataclass(frozen=True)
class Outcome:
    job: Job
    played: Played
    failure: str | None  # of the engine that forfeited


class Table:
    """Opens each player when it first plays, and an engine again after it has failed."""

    def __init__(self, specs: Sequence[PlayerSpec], game: GameSpec, clock: Clock | None) -> None:
        self._specs, self._game, self._clock = specs, named_game(game), clock
        self._players: dict[int, Player] = {}

    def play(self, job: Job) -> Outcome:
        sides = [*dict.fromkeys(job.seating.sides)]
        for number in (each for each in sides if each not in self._players):
            self._players[number] = open_any(self._specs[number], self._game)
        arena = Arena([self._players[number] for number in sides], self._clock, forgiving=True)
        seating = replace(job.seating, sides=tuple(map(sides.index, job.seating.sides)))
        ((_, played),) = arena.play([seating], np.random.default_rng(job.seed))
        for side in arena.failures:
            self._players.pop(sides[side]).close()
        return Outcome(job, played, next(iter(arena.failures.values()), None))

    def close(self) -> None:
        for player in self._players.values():
            player.close()


def play_here(setting: tuple[Any, ...], jobs: Iterator[Job]) -> Generator[Outcome, None, None]:
    """`setting` is a Table's arguments."""
    with closing(Table(*setting)) as table:
        yield from map(table.play, jobs)


def play_in_workers(
    setting: tuple[Any, ...], jobs: Iterator[Job], count: int
) -> Generator[Outcome, None, None]:
    """Not by multiprocessing, whose workers would run the user's script again."""
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        for _, first in zip(range(count), jobs, strict=False):
            stack.callback((worker := _Worker()).close)
            worker.send(setting)
            worker.send(first)
            selector.register(worker.replies, selectors.EVENT_READ, worker)
        while selector.get_map():
            for key, _ in selector.select():
                yield key.data.receive()
                if job := next(jobs, None):
                    key.data.send(job)
                else:
                    selector.unregister(key.fileobj)


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as tables; tables._work()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the process that keeps the results
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self.replies = self._process.stdin, self._process.stdout

    def send(self, message: object) -> None:
        with suppress(BrokenPipeError):  # receive() says why
            _send(self._requests, message)

    def receive(self) -> Outcome:
        try:
            reply: Outcome | SparringError = pickle.load(self.replies)
        except (EOFError, pickle.UnpicklingError):
            status = self._process.wait()
            raise EngineError(f"a process that was playing ended with status {status}") from None
        if isinstance(reply, SparringError):
            raise reply
        return reply

    def close(self) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(END_SECONDS)
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._requests.close()
        self.replies.close()


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _work() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a user's game may print
    requests = iter(lambda: pickle.load(sys.stdin.buffer), None)
    with suppress(EOFError, BrokenPipeError), ExitStack() as stack:
        try:
            stack.callback((table := Table(*next(requests))).close)
            for job in requests:
                _send(replies, table.play(job))
        except SparringError as error:
            _send(replies, error)
