"""Outside engines as players. Sparring is the referee: an engine is only ever asked for a move."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sparring.errors import EngineError, UsageError
from sparring.games import Game, States, are_same
from sparring.games.records import ggf
from sparring.games.records.played import Heading, Played, write_record
from sparring.play.players.options import Options
from sparring.play.players.player import RESIGN, Actions, Player
from sparring.play.players.process import MAX_LINE_BYTES, EngineProcess

Turns = list[tuple[int, int]]  # (player, action) from the start position
CLEANUP = "kgs-genmove_cleanup"


class Engine(Player):
    is_outside = True
    protocol: str  # as a game's `protocols` have it
    scope: str  # which games that is for, to begin an error

    sets_up = False  # whether it can be told of a game that began from another position

    def __init__(self, game: Game, command: str, options: Options) -> None:
        super().__init__(game)
        timeout, folder = options.number("timeout", 60, 0.1, 86_400), options.text("cwd")
        if self.protocol not in game.protocols:
            raise options.error(f"{self.scope}, not for {game.name}")
        self._read(options)
        options.finish()
        self._told: Turns | None = None  # the game on the engine's own board
        self._start = game.start(1)  # of that game
        self._replayed: tuple[Turns, States] = [], self._start  # the last game, and where it led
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

    def _read(self, options: Options) -> None:
        """Takes those that are its protocol's own."""

    def _named(self, state: States, reply: str) -> int | None:
        return self.game.action_named(reply)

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
        game, start = self.game, self.conditions.start if self.sets_up else None
        if not are_same(game, start := game.start(1) if start is None else start, self._start):
            self._start, self._replayed, self._told = start, ([], start), None
        turns, reached = self._replayed
        known = [action for _, action in turns] == [*history[: len(turns)]]
        turns, reached = ([*turns], reached) if known else ([], start)
        for action in history[len(turns) :]:
            turns.append((int(game.mover(reached)[0]), action))
            reached = game.play(reached, [action])
        if not are_same(game, reached, state):
            raise UsageError("that outside engine can only play games from the usual start")
        self._replayed = turns, reached
        return turns

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        game, actions = self.game, []
        for history, state in zip(histories, states[:, None], strict=True):
            self._go_to(self._turns(history, state))
            reply = self._ask(int(game.mover(state)[0]))
            action = RESIGN if reply.lower() == "resign" else self._named(state, reply)
            if action is None or not (action == RESIGN or game.legal(state)[0, action]):
                line = game.join(game.write(history, self._start)) or "the start"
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
    protocol, scope = "gtp", "GTP is for Go, Othello, Connect Four and Hex"

    def _greet(self) -> None:
        self._command(f"boardsize {self.game.rows}")
        if self.game.scorer:
            self._command(f"komi {self.game.scorer.komi:g}")

    def _set_game(self, turns: Turns) -> None:
        self._command("clear_board")
        if clock := self.conditions.clock:
            self._command(f"time_settings {max(1, int(clock.left))} 0 0", optional=True)
        for turn in turns:
            self._play(*turn)

    def _play(self, player: int, action: int) -> None:
        if action != self.game.pass_action:
            self._command(f"play {self.COLOURS[player]} {self.game.action_names[action].lower()}")

    def _ask(self, mover: int) -> str:
        told, self._told = self._told or [], None
        colour, clock = self.COLOURS[mover], self.conditions.clock
        command = CLEANUP if self.conditions.is_disputed and self._knows(CLEANUP) else "genmove"
        if clock:  # GTP has whole seconds, and no increment
            self._command(f"time_left {colour} {int(clock.left)} 0", optional=True)
        reply = self._command(f"{command} {colour}", clock.left if clock else 0)
        if (action := self.game.action_named(reply)) is not None:
            self._told = [*told, (mover, action)]  # `genmove` also plays it
        return reply

    def dead_stones(self, history: Sequence[int]) -> frozenset[int] | None:
        if not self._knows("final_status_list"):
            return None
        self._go_to([(ply % 2, action) for ply, action in enumerate(history)])
        cells = map(self.game.action_named, self._command("final_status_list dead").split())
        return frozenset(cell for cell in cells if cell is not None)

    def _knows(self, command: str) -> bool:
        return self._command(f"known_command {command}", optional=True).lower() == "true"

    def _command(self, line: str, thinking: float = 0, *, optional: bool = False) -> str:
        self._process.send(line, thinking)
        reply = self._process.read_until("=", "?")
        while more := self._process.read_line():  # a reply ends with an empty line
            reply = f"{reply} {more}"[:MAX_LINE_BYTES]
        if reply.startswith("?") and not optional:
            raise self._process.error(f"refused a command: {reply[1:80].strip()!r}")
        return reply[1:].strip()


class NBoardEngine(Engine):
    protocol, scope = "nboard", "the NBoard protocol is for Othello"

    def _read(self, options: Options) -> None:
        self._depth = options.integer("depth", 4, 1, 60)

    def _greet(self) -> None:
        for line in ("nboard 2", f"set depth {self._depth}", "ping 1"):
            self._process.send(line)
        self._process.read_until("pong")

    def _set_game(self, turns: Turns) -> None:
        """The clock goes as the game's time control, and the moves without their times."""
        clock = self.conditions.clock
        heading = Heading(("", ""), (clock.left, clock.increment) if clock else None)
        so_far = Played(tuple(action for _, action in turns), 0)
        record = write_record(self.game, so_far, heading, is_over=False)
        self._process.send(f"set game {record.strip()}")

    def _play(self, player: int, action: int) -> None:
        self._process.send(f"move {ggf.spell(self.game, action)}")

    def _go_to(self, turns: Turns) -> None:
        if self.conditions.clock:
            self._told = None  # only `set game` can carry it
        super()._go_to(turns)

    def _ask(self, mover: int) -> str:
        self._process.send("go", clock.left if (clock := self.conditions.clock) else 0)
        # An evaluation may follow, after a slash or a space.
        reply = self._process.read_until("===").removeprefix("===").strip()
        return "resign" if reply.lower().startswith("resign") else reply[:2]
