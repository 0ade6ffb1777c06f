"""An outside chess engine, spoken to in the Universal Chess Interface."""

import re
from pathlib import Path

from sparring.games import States, are_same
from sparring.play.players.engines import Engine, Turns
from sparring.play.players.network import LONGEST_MOVE, SHORTEST_MOVE
from sparring.play.players.options import Options
from sparring.text import suggestion

USUAL_SECONDS = 0.1
MOST_DECLARED, LONGEST_DECLARATION = 1000, 10_000  # options, and the characters of one

_DECLARED = re.compile(r"option name (.+?) type (\w+)(.*)")
_RANGE = re.compile(r" min (-?\d{1,18}) max (-?\d{1,18})")


class UciEngine(Engine):
    """Any option that is not Sparring's own is the engine's, with _ for a space in its name."""

    one_game_at_a_time = timed = True
    protocol, scope = "uci", "UCI is for chess"

    sets_up = True

    def _read(self, options: Options) -> None:
        self._seconds = options.number("seconds", 0, SHORTEST_MOVE, LONGEST_MOVE)
        counts = {key: options.integer(key, 0, 1, 10**9) for key in ("depth", "nodes")}
        self._limits = "".join(f" {key} {count}" for key, count in counts.items() if count)
        elo = options.text("elo")
        self._settings = {} if elo is None else {"uci_limitstrength": "true", "uci_elo": elo}
        self._settings |= options.rest()
        self._error = options.error

    def files(self) -> list[Path]:
        """An option such as EvalFile names one too."""
        return self._process.files(self._settings.values())

    def _named(self, state: States, reply: str) -> int | None:
        return self.game.move_names(state).get(reply.lower())

    def _greet(self) -> None:
        self._process.send("uci")
        declared = {}
        while (line := self._process.read_line()) != "uciok":
            if found := _DECLARED.match(line[:LONGEST_DECLARATION]):
                declared[found[1].lower().replace(" ", "_")] = found.groups()
            if len(declared) > MOST_DECLARED:
                raise self._process.error(f"declared over {MOST_DECLARED:,} options")
        for key, value in self._settings.items():
            if key not in declared:
                raise self._error(f"the engine has no option {key!r}; {suggestion(key, declared)}")
            self._set(value, *declared[key])
        self._catch_up()

    def _set(self, value: str, name: str, kind: str, details: str) -> None:
        """An engine ignores a value that it cannot take, and would play on at full strength."""
        if kind == "check" and (value := value.lower()) not in ("true", "false"):
            raise self._error(f"{name} must be true or false, not {value!r}")
        choices = [each.strip().lower() for each in details.split(" var ")[1:]]
        if kind == "combo" and choices and value.lower() not in choices:
            raise self._error(f"{name} cannot be {value!r}; {suggestion(value, choices)}")
        is_whole = re.fullmatch(r"-?[0-9]{1,18}", value)
        low, high = found.groups() if (found := _RANGE.search(details)) else (None, None)
        if low and high and not (is_whole and int(low) <= int(value) <= int(high)):
            raise self._error(f"{name} must be a whole number from {low} to {high}, not {value!r}")
        self._process.send(f"setoption name {name} value {' '.join(value.split())}")

    def _catch_up(self) -> None:
        self._process.send("isready")
        self._process.read_until("readyok")

    def _set_game(self, turns: Turns) -> None:
        self._process.send("ucinewgame")
        self._catch_up()
        self._state, self._names = self._start, list[str]()
        is_usual = are_same(self.game, self._start, self.game.start(1))
        self._board = "startpos" if is_usual else f"fen {self.game.notation(self._start)}"
        for turn in turns:
            self._play(*turn)

    def _play(self, player: int, action: int) -> None:
        self._names.append(self.game.action_name(self._state, action))
        self._state = self.game.play(self._state, [action])

    def _ask(self, mover: int) -> str:
        moves = f" moves {' '.join(self._names)}" if self._names else ""
        self._process.send(f"position {self._board}{moves}")
        limits, seconds = self._limits, self._seconds
        if clock := self.conditions.clock:  # it is told only its own, so both sides get that
            left, increment = (int(1000 * each) for each in (clock.left, clock.increment))
            limits += f" wtime {left} btime {left} winc {increment} binc {increment}"
        if seconds := seconds or (0 if limits else USUAL_SECONDS):
            limits += f" movetime {round(1000 * seconds)}"
        self._process.send(f"go{limits}", clock.left if clock else seconds)
        return "".join(self._process.read_until("bestmove").split()[1:2])
