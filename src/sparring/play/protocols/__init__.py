"""Any player as an engine for other programs, over standard input and output."""

import threading
from collections.abc import Callable, Iterator
from typing import BinaryIO

from sparring.errors import UsageError
from sparring.play.players.player import Player
from sparring.play.protocols.go_gtp import GoGtp
from sparring.play.protocols.gtp import Gtp
from sparring.play.protocols.nboard import NBoard
from sparring.play.protocols.table import Protocol, Table
from sparring.play.protocols.uci import Uci

PROTOCOLS: dict[str, Callable[[Table, str], Protocol]] = {
    "gtp": lambda table, name: (GoGtp if table.game.scorer else Gtp)(table, name),
    "nboard": NBoard,
    "uci": Uci,
}
MAX_LINE_BYTES = 2**16


def serve(
    player: Player, name: str, protocol: str | None, commands: BinaryIO, replies: BinaryIO
) -> None:
    """Until `quit` or the end of input. With no protocol named, the first line shows which."""
    game, speaker, lock = player.game, None, threading.Lock()
    if game.read_match_state:
        raise UsageError(f"{game.name} is played by --protocol acpc, with --dealer HOST:PORT")
    if not (spoken := game.protocols):
        raise UsageError(f"no engine protocol is for {game.name}")
    if protocol and protocol not in spoken:
        raise UsageError(f"{game.name} is played by {' or '.join(spoken)}, not by {protocol}")

    def send(reply: str) -> None:
        with lock:
            replies.write(reply.encode())
            replies.flush()

    for line in _lines(commands):
        if speaker is None:
            if not line.strip():
                continue
            if (first := line.lower().split()[0]) == "uci" and first not in spoken:
                raise UsageError(f"UCI is for chess, and this plays {game.name}; add --game chess")
            chosen = protocol or (first if first in spoken else spoken[0])
            speaker = PROTOCOLS[chosen](Table(player), name)
            speaker.send = send
        too_long = len(line) >= MAX_LINE_BYTES
        send(speaker.refusal("the line is too long") if too_long else speaker.answer(line))
        if speaker.has_quit:
            break
    if speaker:
        speaker.finish()


def _lines(stream: BinaryIO) -> Iterator[str]:
    while line := stream.readline(MAX_LINE_BYTES):
        if len(line) < MAX_LINE_BYTES:
            yield line.decode("utf-8-sig", errors="replace").strip()
            continue
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_LINE_BYTES)
        yield line.decode("latin-1")
