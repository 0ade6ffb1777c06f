"""The Go Text Protocol, version 2, as Othello programs use it. go_gtp.py adds what Go needs."""

import copy
import inspect
import re
import time
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version

from sparring.errors import SparringError, UsageError
from sparring.games.transcripts import Line
from sparring.play.analysis import SearchListener
from sparring.play.players.wrappers import unwrapped
from sparring.play.protocols.gtp_analysis import COLOURS, Analyser, Reports, Request, spelled
from sparring.play.protocols.gtp_clock import GtpClock
from sparring.play.protocols.table import Protocol, Table


class Gtp(Protocol):
    def __init__(self, table: Table, name: str) -> None:
        self._table = table
        self._earlier: list[Line] = []  # for `undo`
        self._control: GtpClock | None = None  # as each game begins
        self._clocks: list[GtpClock | None] = [None, None]
        self._commands: dict[str, Callable[..., str | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: name,
            "version": lambda: version("sparring"),
            "known_command": lambda command: str(command in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "list_games": table.game.name.capitalize,
            "set_game": self._set_game,
            "boardsize": self._boardsize,
            "clear_board": self._clear_board,
            "play": self._play,
            "genmove": self._genmove,
            "reg_genmove": self._reg_genmove,
            "undo": self._undo,
            "showboard": self._showboard,
            "final_score": self._final_score,
            "quit": self._quit,
            "komi": lambda *_: None,  # which controllers send as a matter of course
            "time_settings": self._time_settings,
            "time_left": self._time_left,
        }
        self._analyser: Analyser | None = None
        if unwrapped(table.player).counts_visits:
            self._commands |= {
                "lz-analyze": self._analyze,
                "lz-genmove_analyze": self._genmove_analyze,
            }

    def finish(self) -> None:
        """Any line ends an analysis."""
        if self._analyser:
            self._analyser.finish()
        self._analyser = None

    def answer(self, line: str) -> str:
        self.finish()
        self._line = line.partition("#")[0]
        words = self._line.lower().split()
        if not words:
            return ""
        number = words.pop(0) if words[0].isdecimal() else ""
        self._unsent = f"={number} "
        try:
            said = self._run(*words) or ""
        except SparringError as error:
            return self.refusal(str(error), number)
        return "" if self._analyser else (self._unsent + said).rstrip() + "\n\n"

    def _begin_answer(self) -> None:
        """For one that is sent line by line."""
        self.send(self._unsent.rstrip() + "\n")
        self._unsent = ""

    def refusal(self, why: str, number: str = "") -> str:
        self.finish()
        return f"?{number} {' '.join(why.split())}\n\n"

    def _run(self, name: str = "", *arguments: str) -> str | None:
        if name not in self._commands:
            raise UsageError("unknown command")
        try:
            inspect.signature(self._commands[name]).bind(*arguments)
        except TypeError:
            raise UsageError("syntax error") from None
        return self._commands[name](*arguments)

    def _set_game(self, name: str) -> None:
        name = name.replace("reversi", "othello")
        if name != self._table.game.name:
            raise UsageError("unsupported game")

    def _boardsize(self, size: str) -> None:
        if size != str(self._table.game.rows):
            raise UsageError("unacceptable size")
        self._clear_board()

    def _clear_board(self) -> None:
        self._table.clear()
        self._earlier.clear()
        self._clocks = [self._control] * 2

    def _time_settings(self, main: str, period: str = "0", moves: str = "0") -> None:
        control = GtpClock(_number(main), _number(period), int(_number(moves)))
        if not control.period:
            self._control = GtpClock(control.left) if control.left else None
        else:  # overtime for no moves is GTP's way to say that there is no limit
            self._control = control if control.moves_in_period else None
        self._clocks = [self._control] * 2

    def _time_left(self, colour: str, seconds: str, moves: str = "0") -> None:
        clock = self._clocks[side := player_named(colour)] or GtpClock(0)
        self._clocks[side] = replace(clock, left=_number(seconds), moves=int(_number(moves)))

    def _play(self, colour: str, move: str) -> None:
        table, before = self._table, self._table.line
        action = table.game.action_named(move)
        if action is None:
            raise UsageError("syntax error")
        passes, in_turn = action == table.game.pass_action, player_named(colour) == table.mover
        if not (passes and table.over):  # some controllers end a game with passes, as in Go
            if in_turn == (table.must_pass and not passes):
                raise UsageError("illegal move")
            table.play(move)
        self._earlier.append(before)

    def _genmove(self, colour: str) -> str:
        return self._move_for(player_named(colour))

    def _reg_genmove(self, colour: str) -> str:
        return self._choice_for(player_named(colour))

    def _move_for(self, side: int, listener: SearchListener | None = None) -> str:
        started = time.perf_counter()
        if (move := self._choice_for(side, listener)) != "resign":
            self._play("bw"[side], move)
        if clock := self._clocks[side]:
            self._clocks[side] = clock.after(time.perf_counter() - started)
        return move

    def _choice_for(self, side: int, listener: SearchListener | None = None) -> str:
        clock = self._clocks[side]
        return spelled(self._table_for(side).choose(clock.as_clock() if clock else None, listener))

    def _analyze(self, *words: str) -> None:
        request = Request.parse(self._table, words)
        table = self._table_for(request.side)
        table.player = unwrapped(table.player)
        self._analyser = Analyser(table, request, self.send)
        self._begin_answer()
        self._analyser.start()

    def _genmove_analyze(self, *words: str) -> str:
        request = Request.parse(self._table, words)
        reports = Reports(self._table_for(request.side), request, self.send)
        self._begin_answer()
        move = self._move_for(request.side, reports.listener())
        reports.flush()
        return f"play {move}"

    def _table_for(self, side: int) -> Table:
        """A copy in which that side is to move."""
        table, before = self._table, self._table.line
        try:
            self._hand_move_to(side)
            return copy.copy(table)
        finally:
            table.line = before

    def _hand_move_to(self, side: int) -> None:
        if side != self._table.mover and not self._table.over:
            if not self._table.must_pass:
                raise UsageError("it is the other side's turn")
            self._table.play("pass")

    def _undo(self) -> None:
        if not self._earlier:
            raise UsageError("cannot undo")
        self._table.line = self._earlier.pop()

    def _showboard(self) -> str:
        table, game = self._table, self._table.game
        rows = game.ownership(table.state).reshape(game.rows, game.columns)
        lines = [f"{i} {' '.join('.XO'[stone] for stone in row)}" for i, row in enumerate(rows, 1)]
        files = " ".join(name[0].upper() for name in game.cell_names[: game.columns])
        turn = "the game is over" if table.over else f"{'XO'[table.mover]} to move"
        return "\n".join(["", f"  {files}", *lines, turn])

    def _final_score(self) -> str:
        if not self._table.over:
            raise UsageError("cannot score")
        return written_lead(int(self._table.game.margin(self._table.state)[0]))

    def _quit(self) -> None:
        self.has_quit = True


def _number(text: str) -> float:
    """A clock that has run out has none left."""
    if not re.fullmatch(r"-?[0-9]{1,10}(\.[0-9]*)?", text):
        raise UsageError("syntax error")
    return max(0.0, float(text))


def written_lead(lead: float) -> str:
    """Black's."""
    return f"{'B' if lead > 0 else 'W'}+{abs(lead):g}" if lead else "0"


def player_named(colour: str) -> int:
    if colour not in COLOURS:
        raise UsageError("syntax error")
    return COLOURS[colour]
