"""Plays poker under the dealer of the Annual Computer Poker Competition."""

from dataclasses import dataclass

import numpy as np

from sparring.games import GameSpec, chosen_game
from sparring.play.players.loaded import PlayerSpec, open_any
from sparring.play.protocols.acpc import host_and_port, play_hands
from sparring.signals import Stopped, keeping


@dataclass(frozen=True)
class AcpcResult:
    hands: int
    chips: float  # that the player won, where the big blind is 10
    mbb_per_game: float


def play_acpc(
    player: PlayerSpec, dealer: str, *, game: GameSpec | None = None, seed: int | None = None
) -> AcpcResult:
    """Until the dealer, at HOST:PORT, ends the match. With no `seed`, its play never repeats."""
    host_and_port(dealer)
    hands, chips = 0, 0.0
    with open_any(player, chosen_game(game)) as opened:

        def result() -> AcpcResult:
            return AcpcResult(hands, chips, 1000 * chips / (opened.game.big_blind * hands or 1))

        with keeping(lambda: Stopped(f"it left the table after {hands:,} hands", result())):
            for won in play_hands(opened, dealer, np.random.default_rng(seed)):
                hands, chips = hands + 1, chips + won
        return result()
