"""Connect Four."""

from sparring.games.core import States
from sparring.games.diagrams import Diagram, Label
from sparring.games.stones import StoneGame


class Connect4(StoneGame):
    record_format = "sparring.games.connect4.records:Columns"

    def diagram(self, state: States) -> Diagram:
        columns = [Label(name, x, -0.8) for x, name in enumerate(self.action_names)]
        return Diagram(self.squares(state), columns)
