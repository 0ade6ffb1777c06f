"""Searches a user's game, or OpenSpiel's, in a process of its own.

Such a search holds the GIL, or runs code that need not be thread-safe. In the server's process it
would hold up the board of every tab.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from sparring.errors import SparringError
from sparring.games import Game, States, get_game
from sparring.games.registry import install
from sparring.games.transcripts import positions_after
from sparring.play.browser.thinker import Thinker
from sparring.play.players.advisers import Advice
from sparring.play.players.judge import Appraisal


def thinks_apart(game: Game) -> bool:
    """A class that was handed over, as in a notebook, has no file for another process to load."""
    return not game.packs_states and (game.source is None or game.source.made is None)


class ThinkerApart(Thinker):
    """The first search starts the process, and so does the next after a crash. Thread-safe."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def move(self, state: States, moves: list[int], spec: str, level: int | None) -> int:
        return int(self._ask("move", moves, spec, level))

    def appraise(
        self, state: States, moves: list[int], spec: str, seconds: float
    ) -> list[Appraisal]:
        return list(self._ask("appraise", moves, spec, seconds))

    def advise(self, state: States, moves: list[int], spec: str, played: int | None) -> Advice:
        advice: Advice = self._ask("advise", moves, spec, played)
        return advice

    def close(self) -> None:
        super().close()
        process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()

    def _ask(self, *request: object) -> Any:
        with self._lock:
            # In a session of its own, so that Ctrl-C reaches only the server, which then ends it.
            process = self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
            assert process.stdin
            assert process.stdout
            try:
                pickle.dump((self.game.source, self.game.id, *request), process.stdin)
                process.stdin.flush()
                answer = pickle.load(process.stdout)
            except (EOFError, OSError):
                self.close()
                raise SparringError(f"the search of {self.game.name} has crashed") from None
        if isinstance(answer, SparringError):
            raise answer
        return answer


def _serve() -> None:
    """Until the server has gone. What a game prints goes to stderr, and not among the answers."""
    answers, thinker = os.fdopen(os.dup(1), "wb", buffering=0), None
    os.dup2(2, 1)
    with suppress(EOFError, BrokenPipeError):
        while True:
            source, game_id, method, moves, *more = pickle.load(sys.stdin.buffer)
            try:
                if source and not thinker:
                    install(source, game_id)
                thinker = thinker or Thinker(get_game(game_id))
                answer = getattr(thinker, method)(
                    positions_after(thinker.game, [moves]), moves, *more
                )
            except SparringError as error:
                answer = SparringError(str(error))
            answers.write(pickle.dumps(answer))


if __name__ == "__main__":
    _serve()
