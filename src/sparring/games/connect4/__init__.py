"""Connect Four."""

import re

from sparring.errors import UsageError
from sparring.games.core import States
from sparring.games.diagrams import Diagram, Label
from sparring.games.stones import StoneGame
from sparring.games.transcripts import follow


class Connect4(StoneGame):
    def diagram(self, state: States) -> Diagram:
        columns = [Label(name, x, -0.8) for x, name in enumerate(self.action_names)]
        return Diagram(self.squares(state), columns)

    def to_solve(self, text: str) -> States:
        """As in Pons's test sets: the moves so far, and perhaps a score that is not read."""
        moves, *rest = text.lower().split()
        if not re.fullmatch(r"([+-]?\d+)?", " ".join(rest)):
            raise UsageError("write the moves with no spaces, as in 4453; only a score may follow")
        return follow(self, moves).checked().states[-1:]
