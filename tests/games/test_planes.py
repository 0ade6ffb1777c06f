import numpy as np

from sparring.games.transcripts import parse_moves, positions_after
from support import GAMES


def marked(name, moves):
    """The names of each plane's cells."""
    game = GAMES[name]
    planes = game.observe(positions_after(game, [parse_moves(game, moves)]))[0]
    return [{game.cell_names[cell] for cell in np.flatnonzero(plane)} for plane in planes]


def test_hex_shows_a_chain_of_bridges_and_ziggurats_as_a_way_that_needs_no_stone():
    joined, one_short = 5, 6  # the mover's planes
    assert marked("hex", "e3a1d5a2")[joined] == {"e3", "d5"}
    cut = marked("hex", "e3a1d5e4")
    assert not cut[joined]
    assert {"e3", "d4", "d5"} <= cut[one_short]


def test_connect_four_shows_safe_moves_and_where_a_stone_makes_a_threat():
    safe, threatening = 5, 9
    assert marked("connect4", "12121")[safe] == {"a4"}
    assert marked("connect4", "1727")[threatening] == {"c1", "d1"}
