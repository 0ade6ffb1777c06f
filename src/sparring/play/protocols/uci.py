"""The Universal Chess Interface. uci_search.py runs its searches."""

import re
from dataclasses import dataclass
from importlib.metadata import version

from sparring.errors import UsageError
from sparring.games.transcripts import Line, follow
from sparring.play.analysis import Analysis
from sparring.play.clocks import MOVE_OVERHEAD
from sparring.play.players.network import MAX_MEGABYTES, MAX_THREADS
from sparring.play.players.wrappers import unwrapped
from sparring.play.protocols.table import Table, WordProtocol, extended
from sparring.play.protocols.uci_search import NO_MOVE, Go, Search
from sparring.text import suggestion

MOST_LINES = 256
LONGEST_OVERHEAD = 10_000  # milliseconds
PONDER = "Ponder"  # only tells the program that it may send `go ponder`


@dataclass
class Spin:
    """An option that is a whole number."""

    value: int
    least: int
    most: int


class Uci(WordProtocol):
    def __init__(self, table: Table, name: str) -> None:
        self._table, self._game, self._name = table, table.game, name
        self._lost = False  # the program is in a position that was refused
        self._search: Search | None = None
        self._last: tuple[list[str], Line] | None = None  # the last position's words, and its game
        self._player = unwrapped(table.player)
        self._options = {
            "Threads": Spin(self._player.threads, 1, MAX_THREADS),
            "Hash": Spin(self._player.megabytes, 1, MAX_MEGABYTES),
            "MultiPV": Spin(1, 1, MOST_LINES),
            "Move Overhead": Spin(round(1000 * MOVE_OVERHEAD), 0, LONGEST_OVERHEAD),
        }

    def refusal(self, why: str) -> str:
        return f"info string error: {' '.join(why.split())}\n"

    def finish(self) -> None:
        """A search that has a time runs it out. Any other might take days, and is stopped."""
        if self._search:
            if not self._search.is_timed:
                self._search.stop()
            self._search.join()
        self._search = None

    def _run(self, command: str, *words: str) -> list[str]:
        match command.lower():
            case "uci":
                return self._introduction()
            case "isready":
                return ["readyok"]
            case "stop" | "quit":
                self.has_quit = command.lower() == "quit"
                if self._search:
                    self._search.stop()
                self.finish()
            case "ponderhit":
                if self._search:
                    self._search.hit()
            case "ucinewgame":
                self._position("startpos")
            case "position":
                self._position(" ".join(words))
            case "go":
                self.finish()
                self._go(Go.parse([word.lower() for word in words]))
            case "setoption":
                self._set_option(" ".join(words))
            case "debug" | "register":
                pass
            case _:
                raise UsageError(f"unknown command {command[:40]!r}")
        return []

    def _introduction(self) -> list[str]:
        options = [
            f"option name {name} type spin default {spin.value} min {spin.least} max {spin.most}"
            for name, spin in self._options.items()
        ]
        ponder = f"option name {PONDER} type check default false"
        name = f"id name {self._name} {version('sparring')}"
        return [name, "id author Sparring", *options, ponder, "uciok"]

    def _set_option(self, text: str) -> None:
        if not text.lower().startswith("name "):
            raise UsageError("an option is set as in: setoption name Threads value 2")
        given, value, *_ = *re.split(r"(?i) value\b ?", text[len("name ") :], maxsplit=1), ""
        names = {name.lower(): name for name in (*self._options, PONDER)}
        if (name := names.get(given.lower())) is None:
            raise UsageError(f"no option named {given[:40]!r}; {suggestion(given, names.values())}")
        if (spin := self._options.get(name)) is None:
            return
        if not (re.fullmatch("[0-9]{1,9}", value) and spin.least <= int(value) <= spin.most):
            raise UsageError(
                f"{name} must be a whole number from {spin.least} to {spin.most}, "
                f"not {value[:40]!r}"
            )
        spin.value = int(value)
        wanted = self._options["Threads"].value, self._options["Hash"].value
        if wanted != (self._player.threads, self._player.megabytes):
            self.finish()
            self._player.equip(*wanted)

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

    def _go(self, go: Go) -> None:
        try:
            if self._lost:
                raise UsageError("there is no position, since the last one was refused")
            analysis = Analysis(self._actions(go.searchmoves), self._options["MultiPV"].value)
        except UsageError as error:
            self.send(f"{self.refusal(str(error))}bestmove {NO_MOVE}\n")
            return
        overhead = self._options["Move Overhead"].value / 1000
        self._search = Search(self._table, go, analysis, overhead, self)
        self._search.start()

    def _actions(self, names: list[str]) -> tuple[int, ...]:
        legal = self._game.move_names(self._table.state) if names else {}
        for name in (name for name in names if name not in legal):
            raise UsageError(f"searchmoves names {name[:40]!r}, which is not a legal move")
        return tuple(sorted({legal[name] for name in names}))
