"""A player under the dealer of the Annual Computer Poker Competition, over TCP."""

import socket
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from sparring.errors import EngineError, UsageError
from sparring.games import draw_seed
from sparring.games.match_states import LETTERS, MatchState
from sparring.play.players.player import Player

ACPC = "acpc"
GREETING = "VERSION:2.0.0"
CONNECT_SECONDS = 10
MAX_LINE_BYTES = 4096


def host_and_port(address: str) -> tuple[str, int]:
    host, _, port = address.strip().rpartition(":")
    host = host.removeprefix("[").removesuffix("]")
    if not (host and port.isdecimal() and len(port) <= 5 and 0 < int(port) < 2**16):
        raise UsageError(f"give the dealer's address as HOST:PORT, and not {address!r:.80}")
    return host, int(port)


def play_hands(player: Player, address: str, rng: np.random.Generator) -> Iterator[float]:
    """What it wins in each hand, until the dealer hangs up."""
    game = player.game
    if not (read := game.read_match_state):
        raise UsageError(f"the ACPC's dealer is for poker, and this plays {game.name}; see --game")
    last, answer = None, ""
    try:
        with _connected(address) as dealer, dealer.makefile("rb") as stream:
            dealer.sendall(f"{GREETING}\r\n".encode())
            for line in _lines(stream):
                now = read(line)
                if last and answer:
                    _check_obeyed(last, answer, now, game.id)
                last, answer = now, ""
                if game.over(now.state)[0]:
                    yield float(game.returns(now.state)[0, now.seat])
                elif game.mover(now.state)[0] == now.seat:
                    answer = LETTERS[player.choose(now.state, [now.moves], draw_seed(rng))[0]]
                    dealer.sendall(f"{line}:{answer}\r\n".encode())
    except OSError as error:
        raise EngineError(f"lost the dealer at {address}: {error.strerror or error}") from None
    if last is None or not game.over(last.state)[0]:
        when = f"in the middle of hand {last.hand}" if last else "before the first hand"
        raise EngineError(f"the dealer at {address} hung up {when}; its own output may say why")


def _connected(address: str) -> socket.socket:
    try:
        dealer = socket.create_connection(host_and_port(address), CONNECT_SECONDS)
    except (OSError, UnicodeError) as error:
        why = getattr(error, "strerror", None) or error
        raise EngineError(f"cannot connect to the dealer at {address}: {why}") from None
    dealer.settimeout(None)  # it waits for the other players, however long they take
    dealer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return dealer


def _lines(stream: BinaryIO) -> Iterator[str]:
    """Without the comments."""
    while data := stream.readline(MAX_LINE_BYTES):
        if len(data) == MAX_LINE_BYTES:
            raise EngineError(f"the dealer sent a line of {MAX_LINE_BYTES:,} bytes or more")
        if (line := data.decode("latin-1").strip()) and line[0] not in "#;":
            yield line


def _check_obeyed(before: MatchState, answer: str, after: MatchState, game_id: str) -> None:
    """A dealer turns an action that its own rules forbid into a call, and tells no player."""
    if after.hand != before.hand or not after.betting.startswith(before.betting + answer):
        raise UsageError(
            f"the dealer's game is not {game_id}: in hand {before.hand} it did not take the "
            f"action {answer} after {before.betting or 'the blinds'}"
        )
