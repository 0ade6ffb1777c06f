"""Games of Hex are saved in SGF."""

from sgfmill import sgf_grammar

from sparring.games.records.formats import Heading, Played
from sparring.games.records.sgf import ENDINGS
from sparring.games.records.stones import StoneRecords


class Sgf(StoneRecords):
    suffix = ".sgf"

    def write(self, played: Played, heading: Heading) -> str:
        game, result = self.game, f"{'BW'[played.margin < 0]}+{ENDINGS[played.ending]}"
        root = {"FF": "4", "GM": "11", "CA": "UTF-8", "SZ": str(game.rows), "AP": "Sparring"}
        nodes = [root | {"PB": heading.names[0], "PW": heading.names[1], "RE": result}]
        turns = zip(played.movers(game), played.moves, strict=True)
        nodes += [{"BW"[mover]: game.action_names[action]} for mover, action in turns]
        tree = sgf_grammar.Coarse_game_tree()
        tree.sequence = [
            {
                k: [sgf_grammar.escape_text(text.encode(errors="replace"))]
                for k, text in node.items()
            }
            for node in nodes
        ]
        return str(sgf_grammar.serialise_game_tree(tree, wrap=None).decode().strip()) + "\n"
