"""The engine under a dealer of the test's own, on loopback."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

import sparring
from sparring.cli.engine import engine
from sparring.errors import EngineError, UsageError


def caller(view):
    return "call"


def raiser(view):
    return view.moves()[-1]


@contextmanager
def dealer(script):
    """It sends each line without the answer that may follow it. Yields its address."""

    def deal(listener):
        with listener.accept()[0] as client, client.makefile("rb") as answers:
            client.settimeout(10)
            assert answers.readline() == b"VERSION:2.0.0\r\n"
            for line in script:
                state, _, answer = line.partition(" -> ")
                client.sendall(f"{state}\r\n".encode())
                if answer:
                    assert answers.readline().decode() == f"{state}:{answer}\r\n"
            with suppress(OSError):  # the player has gone already
                client.shutdown(socket.SHUT_WR)
                assert not answers.read()

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        listener.settimeout(10)
        dealt = pool.submit(deal, listener)
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        dealt.result()


def states(*lines):
    return [f"MATCHSTATE:{line}" for line in lines]


def test_it_answers_at_its_own_turns_and_counts_its_chips():
    script = states(
        "0:0::TdAs|",
        "0:0:r:TdAs| -> c",
        "0:0:rc/:TdAs|/2c8c3h -> c",
        "0:0:rc/c:TdAs|/2c8c3h",
        "0:0:rc/cc/:TdAs|/2c8c3h/9c -> c",
        "0:0:rc/cc/cr:TdAs|/2c8c3h/9c -> c",
        "0:0:rc/cc/crc/:TdAs|/2c8c3h/9c/Kh -> c",
        "0:0:rc/cc/crc/cc:TdAs|8hTc/2c8c3h/9c/Kh",
        "1:1::|Qd7c -> c",
        "1:1:cc/:|Qd7c/2h8h5c",
        "1:1:cc/r:|Qd7c/2h8h5c -> c",
        "1:1:cc/rc/c:|Qd7c/2h8h5c/Th -> c",
        "1:1:cc/rc/cc/cc:2c3d|Qd7c/2h8h5c/Th/Qs",
    )
    with dealer(["# a comment", *script, "; another"]) as address:
        result = sparring.play_acpc(caller, address, game="holdem")
    assert result == sparring.AcpcResult(hands=2, chips=-40 + 20, mbb_per_game=-1000)


@pytest.mark.parametrize(
    ("game", "script", "chips"),
    [
        ("holdem(players=3)", ["2:0::||AsAd -> r", "2:0:rf:||AsAd", "2:0:rff:||AsAd"], 15),
        (
            "flop-holdem",
            ["1:0::|2c2d -> r", "1:0:rc/rrr:|2c2d/2h5s9d -> c", "1:0:rc/rrrc:AsAd|2c2d/2h5s9d"],
            50,
        ),
    ],
)
def test_it_plays_the_other_forms(game, script, chips):
    with dealer(states(*script)) as address:
        assert sparring.play_acpc(raiser, address, game=game).chips == chips


@pytest.mark.parametrize(
    ("game", "script", "error", "cause"),
    [
        ("holdem", ["0:0::AsAd||"], UsageError, "is not holdem: it has 3 players"),
        ("holdem", ["0:0:r300:AsAd|"], UsageError, "no-limit"),
        ("holdem", ["0:0::As|"], UsageError, "two cards"),
        ("holdem", ["0:0:rrrr:AsAd|"], UsageError, "its betting differs"),
        ("holdem", ["0:0:cc/cc:AsAd|2c2d/5h6h7h"], UsageError, "fewer cards"),
        ("flop-holdem", ["0:0:cc/cc/:AsAd|/5h6h7h/8h"], UsageError, "more cards"),
        ("holdem", ["1:0::|AsAd -> r", "1:0:c:|AsAd"], UsageError, "did not take the action r"),
        ("holdem", ["0:0::AsXx|"], EngineError, "no match state: 'MATCHSTATE:0:0::AsXx"),
        ("holdem", ["0:0:cc/:AsAd|"], EngineError, "no match state"),
        ("holdem", ["5:0::AsAd|"], EngineError, "no match state"),
        ("holdem", ["0:7::AsAd|"], EngineError, "hung up in the middle of hand 7"),
        ("holdem", [], EngineError, "hung up before the first hand"),
    ],
)
def test_another_game_or_a_broken_dealer_is_named(game, script, error, cause):
    with dealer(states(*script)) as address, pytest.raises(error, match=cause):
        sparring.play_acpc(raiser, address, game=game)


def test_it_needs_the_address_of_a_dealer_that_listens():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(EngineError, match=f"cannot connect to the dealer at {address}"):
            sparring.play_acpc("random", address, game="holdem")
        with pytest.raises(UsageError, match="is for poker, and this plays hex"):
            sparring.play_acpc("random", address, game="hex")
    for address in ("", "18791", ":18791", "127.0.0.1", "127.0.0.1:70000"):
        with pytest.raises(UsageError, match="HOST:PORT"):
            sparring.play_acpc("random", address, game="holdem")


def test_the_command_plays_heads_up_unless_told_otherwise(capsys):
    with dealer(states("0:0::TdAs|", "0:0:f:TdAs|")) as address:
        engine("random", "acpc", address, as_json=True)
    assert json.loads(capsys.readouterr().out) == {"hands": 1, "chips": 5, "mbb_per_game": 500}
    with pytest.raises(UsageError, match="--dealer HOST:PORT"):
        engine("random", "acpc")
