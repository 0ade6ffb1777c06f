import queue
import threading

import pytest

from sparring.games import get_game
from sparring.play.players.spec import open_player
from sparring.play.protocols import serve


class Controller:
    """It reads the engine's lines as they come, as Sabaki does."""

    def __init__(self, game="go", player="builtin"):
        self._commands, self._replies = queue.Queue(), queue.Queue()
        opened = open_player(player, get_game(game))
        self._engine = threading.Thread(target=serve, args=(opened, "Sparring", "gtp", self, self))
        self._engine.start()

    def readline(self, _):
        return self._commands.get()

    def write(self, reply):
        for line in reply.decode().splitlines():
            self._replies.put(line)

    def flush(self):
        pass

    def send(self, command):
        self._commands.put(f"{command}\n".encode())

    def line(self):
        return self._replies.get(timeout=60)

    def answer(self, command=None):
        if command is not None:
            self.send(command)
        return list(iter(self.line, ""))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._commands.put(b"")
        self._engine.join()


def moves_in(line):
    moves = []
    for said in line.split("info ")[1:]:
        fields, _, pv = said.partition(" pv ")
        words = fields.split()
        numbers = dict(zip(words[2::2], map(int, words[3::2]), strict=True))
        moves.append({"move": words[1], "pv": pv.split()} | numbers)
    return moves


def test_it_reports_a_growing_search_until_the_next_command():
    with Controller() as engine:
        engine.send("7 lz-analyze b 1")
        assert engine.line() == "=7"
        reports = [moves_in(engine.line()) for _ in range(4)]
        assert all(line.startswith("info move") for line in engine.answer("8 name"))
        assert engine.answer() == ["=8 Sparring"]
    visits = [sum(move["visits"] for move in each) for each in reports]
    assert visits == sorted(set(visits))
    last = reports[-1]
    assert [move["order"] for move in last] == list(range(len(last))) and len(last) > 1
    assert all(move["pv"][0] == move["move"] for move in last)
    assert 0 < sum(move["prior"] for move in last) < 10_100
    assert 2000 < last[0]["winrate"] < 8000


def test_a_long_analysis_keeps_what_it_has_found():
    with Controller("connect4", "builtin:memory=200") as engine:
        engine.send("lz-analyze 1")
        assert engine.line() == "="
        visits = [0]
        while visits[-1] < 150_000:
            visits.append(sum(move["visits"] for move in moves_in(engine.line())))
            assert visits[-1] >= visits[-2]


def test_the_win_rate_is_that_of_the_side_that_is_named_and_the_board_stays_as_it_was():
    with Controller(player="builtin:sims=64") as engine:
        engine.answer("fixed_handicap 5")
        before, rates = engine.answer("showboard"), {}
        for colour in "bw":
            engine.send(f"lz-analyze {colour} interval 10")
            assert engine.line() == "="
            rates[colour] = moves_in(engine.line())[0]["winrate"]
            engine.answer("")
        assert engine.answer("showboard") == before
    assert rates["w"] < 2000 < 8000 < rates["b"]


def test_allow_and_avoid_choose_the_moves_that_are_searched():
    with Controller(player="builtin:sims=64") as engine:
        engine.send("lz-analyze 10 allow b A1,b1,c1 1 avoid b c1,resign 1 avoid w a1 2")
        assert engine.line() == "="
        assert {move["move"] for move in moves_in(engine.line())} == {"A1", "B1"}


@pytest.mark.parametrize("game", ["go", "othello", "hex"])
def test_genmove_analyze_plays_the_first_move_of_its_last_report(game):
    with Controller(game, "builtin:sims=50") as engine:
        first, *reports, played = engine.answer("lz-genmove_analyze b 10")
        assert (first, played) == ("=", f"play {moves_in(reports[-1])[0]['move']}")
        assert engine.answer("undo") == ["="]


def test_a_bad_request_is_refused_and_a_bot_offers_no_analysis():
    with Controller() as engine:
        for words in ("x", "interval", "allow b", "avoid b z99 1", "b -5"):
            assert engine.answer(f"lz-analyze {words}") == ["? syntax error"]
        assert engine.answer("lz-analyze allow b a1 1 avoid b a1 1") == [
            "? no legal move is allowed"
        ]
    with Controller(player="random") as engine:
        assert engine.answer("known_command lz-analyze") == ["= false"]
