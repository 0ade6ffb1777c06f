"""The NBoard protocol, version 2. It has no error reply, so a refusal is a status line."""

import math
import re
import time

from sparring.errors import UsageError
from sparring.games.records import ggf, parse_records
from sparring.games.transcripts import follow
from sparring.play.clocks import Clock
from sparring.play.players.judge import Appraisal, Judge
from sparring.play.protocols.table import Table, WordProtocol

DISCS_PER_LOGIT = 4.0  # a rule of thumb: a 73% chance is shown as four discs
SURE = 0.9999


class NBoard(WordProtocol):
    def __init__(self, table: Table, name: str) -> None:
        self._table, self._name = table, name
        self._game = table.game
        self._judge = Judge.within(table.player)
        self._lost = False  # the program is in a game that this engine could not follow
        self._clocks: list[Clock | None] = [None, None]
        self._thought: float | None = None  # seconds, about the move that comes next

    def refusal(self, why: str) -> str:
        return f"status error: {' '.join(why.split())}\n"

    def _run(self, command: str, *words: str) -> list[str]:
        match [command.lower(), *words]:
            case ["nboard", *_] | ["set", "contempt", _]:
                pass
            case ["set", "depth", depth]:
                if re.fullmatch("[0-9]{1,3}", depth):
                    self._table.player.conditions.depth = int(depth)
                return [f"set myname {self._name}"]
            case ["set", "game", *text]:
                self._set_game(" ".join(text))
            case ["move" | "go" | "hint" | "analyze", *_] if self._lost:
                raise UsageError("there is no game, since the last one was refused")
            case ["move", move, *_]:
                self._play(move)
            case ["go"]:
                started = time.perf_counter()
                move = _spelled(self._table.choose(self._clocks[self._table.mover]))
                self._thought = time.perf_counter() - started
                return [f"=== {move}//{self._thought:.2f}"]
            case ["hint", count] if count.isdecimal() and len(count) < 10:
                return self._hints(int(count))
            case ["analyze"]:
                return self._analysis()
            case ["ping", *number]:
                return [" ".join(["pong", *number])]
            case ["learn"]:
                return ["learned"]
            case ["quit"]:
                self.has_quit = True
            case _:
                raise UsageError(f"cannot understand {' '.join([command, *words])[:40]!r}")
        return []

    def _set_game(self, text: str) -> None:
        game, self._lost = self._game, True
        record = next(parse_records(game, text), None)
        if record is None:
            raise UsageError("`set game` takes a game in GGF")
        line = follow(game, record.moves, record.start)
        if problem := record.problem or line.problem:
            raise UsageError(problem)
        self._table.line, self._lost = line, False
        self._clocks = [Clock(*each) if each else None for each in ggf.read_clocks(text)]
        self._thought = None

    def _play(self, move: str) -> None:
        table, written = self._table, ggf.move_seconds(move)
        table.play(move.partition("/")[0])
        side = int(table.game.mover(table.line.states[-2:-1])[0])
        seconds, self._thought = written or self._thought, None
        if (clock := self._clocks[side]) and seconds is not None:
            self._clocks[side] = clock.after(seconds)

    def _hints(self, count: int) -> list[str]:
        lines = []
        for move, line in self._require_judge().hints(self._table.state, count):
            written = "".join(ggf.spell(self._game, action) for action in line)
            depth = len(line) if move.margin is None else "100%"
            lines.append(f"search {written} {_discs(move):.2f} 0 {depth}")
        return [*lines, "status"]

    def _analysis(self) -> list[str]:
        found = self._require_judge().appraise(self._table.line.states)
        lines = [f"analysis {i} {_discs(moves[0]):.2f}" for i, moves in enumerate(found) if moves]
        if self._table.over:
            _, margin = self._game.solve(self._table.state)[0]
            lines.append(f"analysis {len(lines)} {margin:.2f}")
        return lines

    def _require_judge(self) -> Judge:
        if self._judge is None:
            raise UsageError("only a network puts a value on moves")
        return self._judge


def _spelled(move: str) -> str:
    return move if move == "resign" else move[:2].upper()


def _discs(move: Appraisal) -> float:
    if move.margin is not None:
        return move.margin
    return DISCS_PER_LOGIT * 2 * math.atanh(SURE * move.value)
