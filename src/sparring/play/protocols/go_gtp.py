"""GTP for Go, in which either side may play at any time, and a game goes on after two passes."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from sparring.errors import UsageError
from sparring.games import get_game
from sparring.games.records import read_records
from sparring.games.transcripts import follow
from sparring.play.players.passing import WithFriendlyPass
from sparring.play.protocols.gtp import Gtp, player_named, written_lead
from sparring.play.protocols.table import Table
from sparring.text import user_path

if TYPE_CHECKING:
    from sparring.games.go import Go


def _most_handicap(size: int) -> int:
    return 0 if size < 7 else 9 if size % 2 and size > 7 else 4


class GoGtp(Gtp):
    def __init__(self, table: Table, name: str) -> None:
        super().__init__(table, name)
        self._go = cast("Go", table.game)
        self._komi = self._go.komi
        self._commands |= {
            "komi": self._set_komi,
            "fixed_handicap": self._fixed_handicap,
            "place_free_handicap": self._free_handicap,
            "set_free_handicap": self._set_handicap,
            "loadsgf": self._load,
            "final_status_list": self._status_list,
            "kgs-genmove_cleanup": self._clean_up,
            "gogui-analyze_commands": lambda: "dboard/Territory/sparring-territory",
            "sparring-territory": self._territory,
        }

    def _hand_move_to(self, side: int | None) -> None:
        """Also gives the position the komi. With no side it does only that."""
        table = self._table
        now = self._go.setup(table.state)
        wanted = replace(now, komi=self._komi)
        if side is not None and (table.over or side != now.mover):
            wanted = replace(wanted, mover=side, passes=int(side == now.mover and now.passes > 0))
        if wanted != now or (side is not None and table.over):
            table.replace(self._go.arranged(wanted.layout(), table.state))

    def _set_komi(self, komi: str) -> None:
        self._komi = self._go.read_komi(komi)

    def _point(self, name: str) -> int:
        if (action := self._go.action_named(name)) is None:
            raise UsageError(
                "illegal move" if re.fullmatch(r"[a-hj-z]\d\d?", name) else "syntax error"
            )
        return action

    def _play(self, colour: str, move: str) -> None:
        table, before, action = self._table, self._table.line, self._point(move.lower())
        self._hand_move_to(player_named(colour))
        try:
            table.play(self._go.point_name(action))
        except UsageError:
            table.line = before
            raise
        self._earlier.append(before)

    def _clean_up(self, colour: str) -> str:
        """After a dispute every stone counts as alive, so the dead ones have to be captured."""
        table, friendly = self._table, self._table.player
        table.player = friendly.inner if isinstance(friendly, WithFriendlyPass) else friendly
        try:
            return self._genmove(colour)
        finally:
            table.player = friendly

    def _fixed_handicap(self, stones: str) -> str:
        """As the protocol's section 4.1.1 places them: corners, sides, and the middle."""
        size = self._go.size
        if stones not in map(str, range(2, _most_handicap(size) + 1)):
            raise UsageError("invalid number of stones")
        low, middle, wanted = 3 if size >= 13 else 2, size // 2, int(stones)
        high = size - 1 - low
        points = [(high, low), (low, high), (low, low), (high, high)]
        points += [(middle, low), (middle, high), (high, middle), (low, middle)]
        if wanted > 4 and wanted % 2:
            points[wanted - 1 :] = [(middle, middle)]
        names = [self._go.point_name(row * size + column) for row, column in points[:wanted]]
        self._set_handicap(*names)
        return " ".join(names)

    def _free_handicap(self, stones: str) -> str:
        """An engine may place fewer than it is offered."""
        is_many = stones in map(str, range(_most_handicap(self._go.size), self._go.cells))
        return self._fixed_handicap(str(_most_handicap(self._go.size)) if is_many else stones)

    def _set_handicap(self, *names: str) -> None:
        go, cells = self._go, {self._go.action_named(name) for name in names}
        if any(go.setup(self._table.state).stones):
            raise UsageError("board not empty")
        if not 2 <= len(names) == len(cells) < go.cells or cells & {None, go.cells}:
            raise UsageError("bad vertex list")
        self._table.clear(go.with_black(cells, self._komi))
        self._earlier.clear()

    def _load(self, name: str, before_move: str = "") -> None:
        as_written = next(word for word in self._line.split() if word.lower() == name)
        if not re.fullmatch("[0-9]{0,6}", before_move):
            raise UsageError("syntax error")
        # The komi in force is for a game that names none.
        rules = get_game(f"{self._go.name}(size={self._go.size},komi={self._komi})")
        record = next(read_records(rules, user_path(as_written)), None)
        if record is None or record.problem:
            raise UsageError(f"cannot load file: {record.problem if record else 'it has no game'}")
        written = [0, *(i + 1 for i in range(len(record.moves)) if i not in record.implied)]
        moves = record.moves[: written[: max(1, int(before_move or len(written)))][-1]]
        start = rules.start(1) if record.start is None else record.start
        if (line := follow(self._go, moves, start, resume=True)).problem:
            raise UsageError(f"cannot load file: {line.problem}")
        self._clear_board()
        self._table.line, self._komi = line, self._go.setup(line.states[:1]).komi

    def _showboard(self) -> str:
        return "\n" + self._go.text(self._table.state)

    def _final_score(self) -> str:
        self._hand_move_to(None)
        return written_lead(self._go.scorer.count(self._table.state).lead)

    def _status_list(self, status: str) -> str:
        """A stone in seki is listed as alive, which under area scoring comes to the same."""
        go, state = self._go, self._table.state
        dead, stones = go.scorer.count(state).dead, go.setup(state).stones
        every = [chain.tolist() for chain in go.chains(stones)]
        chains = {"dead": dead, "alive": [each for each in every if each not in dead], "seki": []}
        if status not in chains:
            raise UsageError("syntax error")
        return "\n".join(" ".join(map(go.point_name, chain)) for chain in chains[status])

    def _territory(self) -> str:
        expected = self._go.scorer.count(self._table.state).expected
        rows = np.reshape(expected, (self._go.size, -1))
        return "\n".join(" ".join(f"{each:.2f}" for each in row) for row in rows)
