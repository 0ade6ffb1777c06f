"""The games of an audit, by opponent, and how long they are taking."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from sparring.evaluator.arena import play_fixtures
from sparring.evaluator.ladder.results import Pairing
from sparring.evaluator.openings import fold_images
from sparring.evaluator.policy_only import network_of
from sparring.games.transcripts import Moves
from sparring.play.players.player import Player
from sparring.run.evaluations import Games

PLAYER = "the player"  # its name in pairings, which no opponent has
ROUND_SECONDS = 3.0
FEWEST_PAIRS, MOST_PAIRS = 4, 256  # in a round
BATCHED_PAIRS, BATCHED_SIMULATIONS = 16, 1000  # a network plays so many almost as soon as a few

Progress = Callable[[str], None]


class Table:
    """Games are played in rounds of a few seconds, so that a slow engine keeps to the time too."""

    def __init__(self, player: Player, rng: np.random.Generator) -> None:
        self.player, self.rng = player, rng
        self.games: dict[str, Games] = {}
        self.openings: dict[str, list[Moves]] = {}  # one for each pair
        self.pairs_a_round = self._fewest = fewest_pairs(player)
        self.stop = threading.Event()  # once it is set, each stage ends as if its time were up
        self._seen: dict[str, dict[Moves, str]] = {}

    @property
    def played(self) -> int:
        return sum(games.count for games in self.games.values())

    def play(
        self, fixtures: Mapping[str, tuple[Player, Sequence[Moves]]], *, hosting: bool = False
    ) -> dict[str, Games]:
        """With `hosting`, each opponent plays among copies of the player."""
        started = time.monotonic()
        played = play_fixtures(self.player, list(fixtures.values()), self.rng, hosting=hosting)
        pairs = sum(len(openings) for _, openings in fixtures.values())
        self.pairs_a_round = max(self._fewest, round_size(pairs, time.monotonic() - started))
        for (name, (_, openings)), games in zip(fixtures.items(), played, strict=True):
            if not all(openings):  # no two of the balanced ones are images of each other
                games = fold_images(self.player.game, games, self._seen.setdefault(name, {}))
            self.games[name] = self.games.get(name, Games((), ())) + games
            self.openings.setdefault(name, []).extend(openings)
        return dict(zip(fixtures, played, strict=True))

    def pairing(self, opponent: str) -> Pairing:
        return Pairing.of_pairs(PLAYER, opponent, self.games[opponent])


def fewest_pairs(player: Player) -> int:
    network = network_of(player)
    batched = network and not network.seconds and network.search.simulations <= BATCHED_SIMULATIONS
    return BATCHED_PAIRS if batched else FEWEST_PAIRS


def round_size(pairs: int, seconds: float) -> int:
    """Pairs for the next round, after the last took so long."""
    return int(np.clip(pairs * ROUND_SECONDS / seconds, FEWEST_PAIRS, min(MOST_PAIRS, 4 * pairs)))
