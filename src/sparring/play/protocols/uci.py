"""The Universal Chess Interface. A search has its own thread, so that `stop` is heard."""

import itertools
import re
import threading
import time
from importlib.metadata import version

from sparring.errors import SparringError, UsageError
from sparring.games.transcripts import Line, follow
from sparring.play.clocks import LONGEST, Clock
from sparring.play.players.player import SearchInfo, SearchListener
from sparring.play.protocols.table import Table, WordProtocol, extended

CENTIPAWNS = 400  # for a score of 1, which is a win chance of 88%
NO_MOVE = "0000"
_COUNTS = ("wtime", "btime", "winc", "binc", "movestogo", "movetime", "depth", "nodes", "mate")


class Uci(WordProtocol):
    def __init__(self, table: Table, name: str) -> None:
        self._table, self._game, self._name = table, table.game, name
        self._lost = False  # the program is in a position that was refused
        self._search: Search | None = None
        self._last: tuple[list[str], Line] | None = None  # the last position's words, and its game

    def refusal(self, why: str) -> str:
        return f"info string error: {' '.join(why.split())}\n"

    def finish(self) -> None:
        """A search that has a time runs it out. Any other might take days, and is stopped."""
        if self._search:
            if not self._search.is_timed:
                self._search.stopped.set()
            self._search.join()
        self._search = None

    def _run(self, command: str, *words: str) -> list[str]:
        match command.lower():
            case "uci":
                return [
                    f"id name {self._name} {version('sparring')}",
                    "id author Sparring",
                    "uciok",
                ]
            case "isready":
                return ["readyok"]
            case "stop" | "ponderhit" | "quit":
                self.has_quit = command.lower() == "quit"
                if self._search:
                    self._search.stopped.set()
                self.finish()
            case "ucinewgame":
                self._position("startpos")
            case "position":
                self._position(" ".join(words))
            case "go":
                self.finish()
                self._go([word.lower() for word in words])
            case "setoption":
                raise UsageError(
                    "it has no options; give them with the player, as in builtin:depth=4"
                )
            case "debug" | "register":
                pass
            case _:
                raise UsageError(f"unknown command {command[:40]!r}")
        return []

    def _position(self, text: str) -> None:
        self.finish()
        self._lost = True
        board, _, moves = text.partition("moves")
        words = [board.strip(), *moves.split()]
        line = self._continued(words) or self._followed(*words)
        self._table.line, self._last, self._lost = line, (words, line), False
        if self._table.over:  # a draw is the program's to claim
            self._table.replace(self._game.resumed(self._table.state))

    def _continued(self, words: list[str]) -> Line | None:
        """Each `position` repeats the whole game, and to replay that would be on the clock."""
        if self._last is None or words[: len(self._last[0])] != self._last[0]:
            return None
        heard, line = self._last
        longer = extended(self._game, line, words[len(heard) :])
        return None if longer.problem else longer

    def _followed(self, board: str, *moves: str) -> Line:
        start = None if board.lower() == "startpos" else self._game.position(board)
        if start is None and board.lower() != "startpos":
            raise UsageError("a position is startpos, or fen and a FEN")
        return follow(self._game, moves, start, resume=True).checked()

    def _go(self, words: list[str]) -> None:
        counts = {
            key: max(0, int(value))
            for key, value in itertools.pairwise(words)
            if key in _COUNTS and re.fullmatch(r"-?[0-9]{1,15}", value)
        }
        if self._lost:
            self.send(self.refusal("there is no position, since the last one was refused"))
            self.send(f"bestmove {NO_MOVE}\n")
        else:
            self._search = Search(self._table, counts, {"infinite", "ponder"} & {*words}, self)
            self._search.start()


def clock_of(side: str, counts: dict[str, int]) -> Clock:
    """What `go` gives "w" or "b"."""
    left, increment = (min(counts.get(side + key, 0) / 1000, LONGEST) for key in ("time", "inc"))
    return Clock(left, increment, counts.get("movestogo", 0))


class Search(threading.Thread):
    """One `go`."""

    def __init__(self, table: Table, counts: dict[str, int], endless: object, uci: Uci) -> None:
        super().__init__(daemon=True)
        self._table, self._counts, self._endless, self._uci = table, counts, bool(endless), uci
        self._depth = counts.get("depth") or 2 * counts.get("mate", 0)
        self._began, self._shown = time.perf_counter(), list[int]()
        self.stopped = threading.Event()
        self.is_timed = not endless and bool(counts.keys() & {"movetime", "wtime", "btime"})

    def run(self) -> None:
        table, counts, move = self._table, self._counts, NO_MOVE
        side, clock = "wb"[table.mover], None
        if f"{side}time" in counts and not self._endless:
            clock = clock_of(side, counts)
        seconds = min(max(1, counts["movetime"]) / 1000, LONGEST) if "movetime" in counts else None
        if seconds and clock:
            seconds = min(seconds, clock.allot(1)[1]) or None
        if self._endless or (not (seconds or clock) and (self._depth or counts.get("nodes"))):
            seconds = LONGEST
        table.player.conditions.listener = SearchListener(self._tell, seconds)
        try:
            if not table.over and (chosen := table.choose(clock)) != "resign":
                move = chosen
        except SparringError as error:
            self._uci.send(self._uci.refusal(str(error)))
        finally:
            if self._endless:
                self.stopped.wait()
            self._uci.send(f"bestmove {move}\n")

    def _tell(self, so_far: SearchInfo) -> bool:
        if so_far.line != self._shown[1:] or [so_far.depth] != self._shown[:1]:
            self._shown = [so_far.depth, *so_far.line]
            if so_far.line:
                self._uci.send(self._info(so_far))
        is_deep = (
            0 < self._depth <= so_far.depth or 0 < self._counts.get("nodes", 0) <= so_far.nodes
        )
        return not (so_far.line and (is_deep or self.stopped.is_set()))

    def _info(self, so_far: SearchInfo) -> str:
        game, state, names = self._table.game, self._table.state, []
        for action in so_far.line:
            if game.over(state)[0]:
                break
            names.append(game.action_name(state, action))
            state = game.play(state, [action])
        score = f"cp {round(CENTIPAWNS * so_far.score)}"
        if so_far.plies_left is not None:
            score = f"mate {(so_far.plies_left + 1) // 2 * (1 if so_far.score > 0 else -1)}"
        milliseconds = round(1000 * (time.perf_counter() - self._began))
        spent = f"nodes {so_far.nodes} time {milliseconds}"
        return f"info depth {so_far.depth} score {score} {spent} pv {' '.join(names)}\n"
