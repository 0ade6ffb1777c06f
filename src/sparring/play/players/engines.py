"""Outside engines as players. Sparring is the referee: an engine is only ever asked for a move."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sparring.errors import EngineError, UsageError
from sparring.games import Game, States, are_same
from sparring.games.records import ggf
from sparring.games.transcripts import format_moves
from sparring.play.clocks import Clock
from sparring.play.players.options import Options
from sparring.play.players.player import RESIGN, Actions, Player
from sparring.play.players.process import MAX_LINE_BYTES, EngineProcess

Turns = list[tuple[int, int]]  # (player, action) from the start position


class Engine(Player):
    is_outside = True

    def __init__(self, game: Game, command: str, options: Options) -> None:
        super().__init__(game)
        timeout, folder = options.number("timeout", 60, 0.1, 86_400), options.text("cwd")
        self._read(options)
        options.finish()
        self._told: Turns | None = None  # the game on the engine's own board
        self._replayed: tuple[Turns, States] = [], game.start(1)  # the last game, and where it led
        self._process = EngineProcess(command, timeout, folder)
        try:
            self._greet()
        except EngineError as error:
            self.close()
            raise EngineError(
                f"{error}; check that this command starts it in that protocol"
            ) from None
        except BaseException:
            self.close()
            raise

    @abstractmethod
    def _read(self, options: Options) -> None:
        """Also refuses a game that the protocol is not for."""

    @abstractmethod
    def _named(self, state: States, reply: str) -> int | None: ...

    @abstractmethod
    def _greet(self) -> None: ...

    @abstractmethod
    def _set_game(self, turns: Turns) -> None: ...

    @abstractmethod
    def _play(self, player: int, action: int) -> None: ...

    @abstractmethod
    def _ask(self, mover: int) -> str: ...

    def _go_to(self, turns: Turns) -> None:
        """An engine that is in this game hears only the new moves, and so keeps its tables."""
        told, self._told = self._told, None
        if told is None or turns[: len(told)] != told:
            self._set_game(turns)
        else:
            for turn in turns[len(told) :]:
                self._play(*turn)
        self._told = turns

    def _turns(self, history: Sequence[int], state: States) -> Turns:
        """Only the new moves are replayed, since this happens on the engine's clock."""
        game, (turns, reached) = self.game, self._replayed
        known = [action for _, action in turns] == [*history[: len(turns)]]
        turns, reached = ([*turns], reached) if known else ([], game.start(1))
        for action in history[len(turns) :]:
            turns.append((int(game.mover(reached)[0]), action))
            reached = game.play(reached, [action])
        if not are_same(game, reached, state):
            raise UsageError("an outside engine can only play games from the usual start")
        self._replayed = turns, reached
        return turns

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        game, actions = self.game, []
        for history, state in zip(histories, states[:, None], strict=True):
            self._go_to(self._turns(history, state))
            reply = self._ask(int(game.mover(state)[0]))
            action = RESIGN if reply.lower() == "resign" else self._named(state, reply)
            if action is None or not (action == RESIGN or game.legal(state)[0, action]):
                line = format_moves(game, history) or "the start"
                raise self._process.error(f"played {reply[:20]!r}, which is illegal at {line}")
            actions.append(action)
        return np.array(actions, np.int64)

    def files(self) -> list[Path]:
        return self._process.files()

    def outside_cpu_seconds(self) -> float:
        return self._process.cpu_seconds()

    def close(self) -> None:
        self._process.close()


class GtpEngine(Engine):
    """Keeps to what gtp-rhino and Edax both accept: lower case, no ids, and no forced pass sent."""

    COLOURS = ("black", "white")
    one_game_at_a_time = True  # `clear_board` throws away all that it has worked out
    _genmove = "genmove"

    def _read(self, options: Options) -> None:
        if "gtp" not in self.game.protocols:
            name = self.game.name
            raise options.error(f"GTP is for Go, Othello, Connect Four and Hex, not for {name}")

    def _named(self, state: States | None, reply: str) -> int | None:
        return self.game.action_named(reply)

    def _greet(self) -> None:
        self._command(f"boardsize {self.game.rows}")
        if self.game.scorer:
            self._command(f"komi {self.game.scorer.komi:g}")

    def _set_game(self, turns: Turns) -> None:
        self._command("clear_board")
        if self.clock:
            self._command(f"time_settings {max(1, int(self.clock.left))} 0 0", optional=True)
        for turn in turns:
            self._play(*turn)

    def _play(self, player: int, action: int) -> None:
        if action != self.game.pass_action:
            self._command(f"play {self.COLOURS[player]} {self.game.action_names[action].lower()}")

    def _ask(self, mover: int) -> str:
        told, self._told = self._told or [], None
        if self.clock:
            self._tell_time(mover, self.clock)
        reply = self._command(
            f"{self._genmove} {self.COLOURS[mover]}", self.clock.left if self.clock else 0
        )
        if (action := self._named(None, reply)) is not None:
            self._told = [*told, (mover, action)]  # `genmove` also plays it
        return reply

    def dead_stones(self, history: Sequence[int]) -> frozenset[int] | None:
        if not self._knows("final_status_list"):
            return None
        self._go_to([(ply % 2, action) for ply, action in enumerate(history)])
        cells = (
            self._named(None, name) for name in self._command("final_status_list dead").split()
        )
        return frozenset(cell for cell in cells if cell is not None)

    def set_dispute(self, is_on: bool) -> None:
        cleanup = "kgs-genmove_cleanup"
        self._genmove = cleanup if is_on and self._knows(cleanup) else "genmove"

    def _knows(self, command: str) -> bool:
        return self._command(f"known_command {command}", optional=True).lower() == "true"

    def _tell_time(self, mover: int, clock: Clock) -> None:
        """GTP has whole seconds, and no increment."""
        self._command(f"time_left {self.COLOURS[mover]} {int(clock.left)} 0", optional=True)

    def _command(self, line: str, thinking: float = 0, *, optional: bool = False) -> str:
        self._process.send(line, thinking)
        while not (reply := self._process.read_line()).startswith(("=", "?")):
            pass  # a banner
        while more := self._process.read_line():  # a reply ends with an empty line
            reply = f"{reply} {more}"[:MAX_LINE_BYTES]
        if reply.startswith("?") and not optional:
            raise self._process.error(f"refused a command: {reply[1:80].strip()!r}")
        return reply[1:].strip()


class NBoardEngine(Engine):
    def _read(self, options: Options) -> None:
        if "nboard" not in self.game.protocols:
            raise options.error(f"the NBoard protocol is for Othello, not for {self.game.name}")
        self._depth = options.integer("depth", 4, 1, 60)

    def _named(self, state: States, reply: str) -> int | None:
        return self.game.action_named(reply)

    def _greet(self) -> None:
        for line in ("nboard 2", f"set depth {self._depth}", "ping 1"):
            self._process.send(line)
        self._await("pong")

    def _set_game(self, turns: Turns) -> None:
        """The clock goes as the game's time control, and the moves without their times."""
        tags = {"TI": ggf.write_clock(self.clock.left, self.clock.increment)} if self.clock else {}
        moves = [(player, ggf.spell(self.game, action)) for player, action in turns]
        self._process.send(f"set game {ggf.write(self.game, tags, moves)}")

    def _play(self, player: int, action: int) -> None:
        self._process.send(f"move {ggf.spell(self.game, action)}")

    def set_clock(self, clock: Clock | None) -> None:
        if clock:
            self._told = None  # only `set game` can carry it
        super().set_clock(clock)

    def _ask(self, mover: int) -> str:
        self._process.send("go", self.clock.left if self.clock else 0)
        reply = self._await("===")  # an evaluation may follow, after a slash or a space
        return "resign" if reply.lower().startswith("resign") else reply[:2]

    def _await(self, word: str) -> str:
        while not (line := self._process.read_line()).startswith(word):
            pass  # status lines and free text
        return line.removeprefix(word).strip()
