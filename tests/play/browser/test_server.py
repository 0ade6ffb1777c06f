import http.client
import itertools
import json
import re
import signal
import socket
import time
from urllib.parse import urlsplit

import pytest

import sparring
from sparring.errors import UsageError
from sparring.play.browser.catalog import LEVELS
from sparring.play.browser.host import Host
from sparring.play.browser.server import open_server
from support import Background, fetch, make_run


def ask(url, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)
    headers = {"Content-Type": "application/json"} | headers
    connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
    reply = connection.getresponse()
    return reply.status, json.loads(reply.read())


def test_the_command_serves_the_page_until_ctrl_c(tmp_path):
    with Background(tmp_path / "log", "play", "--no-browser", "--port", 0) as play:
        play.wait_for("Ctrl-C stops")
        assert "<title>Sparring" in fetch(re.search(r"http://127\.0\.0\.1:\d+/", play.output)[0])
        play.signal_group(signal.SIGINT)
        assert play.process.wait(30) == 0


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/catalog.json", None, {"Host": "elsewhere.example"}, 403),
        ("/../host.py", None, {}, 404),
        ("/api/line", {"moves": []}, {"Content-Type": "text/plain"}, 400),
        ("/api/line", {"moves": [0]}, {}, 400),
        ("/api/line", {"moves": [2**70]}, {}, 400),
        ("/api/line", {"moves": "f5"}, {}, 400),
        ("/api/line", {"moves": [], "first": -1}, {}, 400),
        ("/api/line", {"moves": [], "start": "XO"}, {}, 400),
        ("/api/line", [1], {}, 400),
        ("/api/move", {"moves": [], "opponent": "builtin", "level": 99}, {}, 400),
    ],
)
def test_a_bad_request_gets_an_error_and_the_server_lives_on(serve, path, body, headers, status):
    url = serve("builtin")
    found, reply = ask(url, path, body, **headers)
    assert (found, list(reply)) == (status, ["error"])
    assert ask(url, "/api/line", {"moves": []})[1][0]["legal"] == [19, 26, 37, 44]


def test_the_page_cannot_name_a_program_to_run(serve, tmp_path):
    request = {"moves": [], "opponent": f"gtp:touch {tmp_path}/ran", "level": 0}
    assert "not on offer" in ask(serve("builtin"), "/api/move", request)[1]["error"]
    assert not (tmp_path / "ran").exists()


def test_everyone_on_offer_can_move_and_be_judged(tmp_path):
    host = Host(make_run(tmp_path, checkpoints=2).location, None)
    offered = host.catalog()["opponents"]
    assert [each["name"] for each in offered[:2]] == ["Checkpoint 2", "Checkpoint 1"]
    assert {"builtin", "greedy", "club"} <= {each["id"] for each in offered}
    for each in offered:
        assert host.move([37], each["id"], 3) in host.line([37])[1]["legal"]
        assert len(host.appraise([37], each["id"])) == 3


def test_a_run_with_no_checkpoint_yet_starts_with_the_builtin(tmp_path):
    host = Host(make_run(tmp_path, checkpoints=0).location, None)
    assert host.catalog()["opponents"][0]["id"] == "builtin"


def test_a_busy_port_is_an_error_only_if_it_was_asked_for(monkeypatch):
    host = Host("greedy", None)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        monkeypatch.setattr(
            "sparring.play.browser.server.DEFAULT_PORT", port := busy.getsockname()[1]
        )
        with open_server(host, None) as server:
            assert str(port) not in server.url
        with pytest.raises(UsageError, match=f"port {port}"):
            open_server(host, port)


def test_a_beginner_can_beat_the_lowest_level_and_each_level_beats_the_one_below():
    players = [f"builtin:{level.options()}" for level in LEVELS[:-1]]
    assert sparring.match("corners", players[0]).score > 0.6
    for lower, higher in itertools.pairwise(players):
        assert sparring.match(higher, lower, games=30).score > 0.6


@pytest.mark.parametrize("game", ["chess", "checkers", "backgammon", "go"])
def test_a_page_of_spaces_is_answered_at_once(game):
    host, began = Host("random", game), time.thread_time()
    assert not host.read(" " * 99_999 + "\0").get("start")
    with pytest.raises(UsageError, match="no position"):
        host.line([], " " * 99_999 + "\0")
    assert time.thread_time() - began < 5  # hours, if a pattern backtracks
    with pytest.raises(UsageError, match="too long"):
        host.read(" " * 100_001)
