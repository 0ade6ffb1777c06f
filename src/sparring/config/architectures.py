"""What each `network.kind` needs of a game, and how large it is, without building it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from sparring.errors import UsageError
from sparring.games import Game
from sparring.games.encoding import Encoding
from sparring.games.pieces import piece_planes

if TYPE_CHECKING:
    from sparring.config.schema import Config, NetworkConfig

HIDDEN_BLOCK, MOST_HIDDEN = 32, 1024  # as in native/models/classic/value.hpp
# Larger than these, a network is too slow on a CPU to be evaluated, or played in a browser.
RESNETS = ((8, 128), (6, 96), (6, 64))
DENSE = ((8 / 3, 1, 2), (2, 0, 2), (4 / 3, 0, 1))  # times the width, more blocks, times embedding
GROWTHS_LEFT = 2  # for a network that starts larger


class Architecture:
    size_keys: tuple[str, ...] = ("network.width", "network.blocks")
    needs_module = has_blocks = False
    is_dense = False  # whether it is the pattern network, with or without patterns
    widens = False  # whether its weights fit into a wider one, which then plays as it did
    finds_patterns = False  # whether it has yet to, from a run's games
    quantises = True  # whether its file can be stored in int8
    keeps_up = 0.8  # the least share of its speed that a GPU's larger network may have
    hidden = 0  # the units between a value's features and its output

    def __init__(self, network: NetworkConfig) -> None:
        self.network = network

    def check(self, game: Game) -> None:
        """Raises a UsageError if it does not suit the game."""

    def size(self, game: Game) -> tuple[int, int]:
        """About how many parameters it has, and activations for one position."""
        return 0, 0

    def larger(self, config: Config, game: Game) -> Iterator[dict[str, Any]]:
        """The config keys of those that a GPU may be given instead, largest first."""
        return iter(())

    def patterns(self, game: Game) -> tuple[str, ...]:
        """The groups of cells that it looks up in tables."""
        return ()


class Custom(Architecture):
    """A user's module, whose size is not known until it is built."""

    needs_module = True


class Mlp(Architecture):
    has_blocks = is_dense = widens = True

    def check(self, game: Game) -> None:
        if self.network.symmetric and self.network.width % game.symmetries:
            raise UsageError(
                f"config key network.width: a symmetric network for {game.name} needs a multiple "
                f"of {game.symmetries} (got {self.network.width})"
            )

    def size(self, game: Game) -> tuple[int, int]:
        units = self.network.blocks * self.network.width
        rows = Encoding(game, self.patterns(game), self.network.pieces).table_size
        inputs = units + game.planes * game.cells + game.actions
        return rows * self.network.embedding + inputs * self.network.width, 3 * units

    def larger(self, config: Config, game: Game) -> Iterator[dict[str, Any]]:
        network, unit = self.network, math.lcm(16, game.symmetries)
        for wider, deeper, richer in DENSE:
            yield {
                "network.width": unit * round(wider * network.width / unit),
                "network.blocks": network.blocks + deeper,
                "network.embedding": network.embedding * (richer if self.patterns(game) else 1),
                "growth.times": min(config.growth.times, GROWTHS_LEFT),
            }


class Pattern(Mlp):
    def patterns(self, game: Game) -> tuple[str, ...]:
        return self.network.patterns or game.patterns


class Found(Mlp):
    """An MLP, until learner/finding.py makes a pattern network of it."""

    def __init__(self, network: NetworkConfig) -> None:
        self.network, self.finds_patterns = network, not network.patterns

    def check(self, game: Game) -> None:
        super().check(game)
        if self.finds_patterns and not (game.has_grid and piece_planes(game)):
            raise UsageError(
                f"config key network.kind: patterns are found on a board, and {game.name}'s "
                "observation does not begin with planes of pieces; set network.kind=mlp"
            )

    def patterns(self, game: Game) -> tuple[str, ...]:
        return self.network.patterns or ()


class Sparse(Architecture):
    size_keys = ("network.width",)
    quantises = False

    def check(self, game: Game) -> None:
        if not game.action_cells:
            raise UsageError(
                "config key network.kind: a sparse network needs a built-in game whose moves take "
                f"a piece from one square to another, and {game.name} is not one"
            )

    def size(self, game: Game) -> tuple[int, int]:
        rows = ((game.pieces + 1) << game.marks) + 2 * game.pieces
        return rows * game.cells * self.network.width, 4 * self.network.width + game.actions

    def larger(self, config: Config, game: Game) -> Iterator[dict[str, Any]]:
        return ({"network.width": min(MOST_HIDDEN, n * self.network.width)} for n in (4, 2))


class Convolutional(Architecture):
    has_blocks = widens = True
    keeps_up = 1 / 3  # any size fills a GPU, and a small one could not use all its games

    def check(self, game: Game) -> None:
        if not game.has_grid:
            raise UsageError(
                f"config key network.kind: a resnet needs planes of a board, and {game.name}'s "
                "observation is flat; set network.kind=mlp"
            )

    def size(self, game: Game) -> tuple[int, int]:
        channels = self.network.blocks * self.network.width
        return 18 * channels * self.network.width, 6 * channels * game.cells

    def larger(self, config: Config, game: Game) -> Iterator[dict[str, Any]]:
        for blocks, width in RESNETS:
            if width > self.network.width and blocks >= self.network.blocks:
                # Adam moves every weight as far, so a wider layer's output would change more.
                rate = config.learner.learning_rate * self.network.width / width
                yield {
                    "network.blocks": blocks,
                    "network.width": width,
                    "learner.learning_rate": rate,
                    "growth.times": min(config.growth.times, GROWTHS_LEFT),
                }


class Linear(Architecture):
    size_keys = ("network.stages", "network.patterns")

    def patterns(self, game: Game) -> tuple[str, ...]:
        return () if game.feature_count else self.network.patterns or game.patterns

    def size(self, game: Game) -> tuple[int, int]:
        table = Encoding(game, self.patterns(game)).table_size
        features = game.feature_count or 2 * table
        return self.network.stages * features * max(1, self.hidden), game.cells


class Value(Linear):
    size_keys = ("network.width", "network.stages")

    def __init__(self, network: NetworkConfig) -> None:
        self.network, self.hidden = network, network.width

    def check(self, game: Game) -> None:
        if self.hidden % HIDDEN_BLOCK or self.hidden > MOST_HIDDEN:
            raise UsageError(
                f"config key network.width: a value network needs a multiple of {HIDDEN_BLOCK}, "
                f"up to {MOST_HIDDEN} (got {self.hidden})"
            )


class Lookup(Architecture):
    """A table over an abstraction, whose size the recipe checks."""

    quantises = False


ARCHITECTURES = {
    "pattern": Pattern,
    "found": Found,
    "mlp": Mlp,
    "sparse": Sparse,
    "resnet": Convolutional,
    "linear": Linear,
    "value": Value,
    "table": Lookup,
    "custom": Custom,
}
