"""The ways to learn. A config's recipe is chosen here, and other code asks only what it can do.

A recipe names its classes and does not import them, so that an actor never loads a learner's torch.
The learner brings the window that it samples, and its model brings the player.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sparring.errors import UsageError
from sparring.games import Game
from sparring.games.abstraction import Abstractor, Show

if TYPE_CHECKING:
    from sparring.config.schema import Config, NetworkConfig


@dataclass(frozen=True)
class Recipe:
    kinds: tuple[str, ...]  # the values of `network.kind` that choose it
    actor: str | None  # a BaseActor, as MODULE:CLASS. With none, the learner plays for itself
    learner: str  # a BaseLearner
    algorithms: tuple[str, ...] = ("gumbel", "puct", "none")  # the same of `search.algorithm`
    check: Callable[[Config, Game], None] = lambda config, game: None  # raises a UsageError
    # What is done once on the coordinator's machine, with so many threads, before a launch.
    prepare: Callable[[Config, Game, int, Show], None] = lambda config, game, threads, show: None
    table_bytes: Callable[[Config, Game], int] = lambda config, game: 0  # that its learner holds
    presets: tuple[str, ...] = ()  # with its usual settings: for any game, and then for their own
    simulates: bool = False  # whether self-play is the tree search of the `search` section
    uses_gpu: bool = False  # where there is one: to train, and in an inference server
    uses_threads: bool = False  # to train on a CPU
    joins_steps: bool = False  # into one update with a larger batch
    catches_up: bool = False  # whether a run can be resumed with another network
    needs_endings: bool = False  # whether a game that was not played out is of no use
    plays_quickly: bool = False  # whether a move takes one evaluation of a network
    needs_own_games: bool = False  # whether it can learn only from what it has just played

    def trains(self, network: NetworkConfig) -> bool:
        return network.kind in self.kinds


def _check_search(config: Config, game: Game) -> None:
    if game.hides:
        raise UsageError(
            f"config key search.algorithm: {game.name} hides information, and a "
            f"{config.search.algorithm} search would see it; leave the key at none"
        )


def _check_gradient(config: Config, game: Game) -> None:
    actors = config.actors
    if config.gradient.exact:
        from sparring.equilibrium.size import MOST_NODES, is_small  # a duel starts sooner without

        if not is_small(game):
            raise UsageError(
                f"config key gradient.exact: the tree of {game.name} is too large to be walked; "
                f"the limit is {MOST_NODES:,} nodes, or fewer with a large observation"
            )
        return  # and it does not matter how its games go
    if config.search.prior_floor and game.hides:
        raise UsageError(
            "config key search.prior_floor: without gradient.exact it must be 0, or the policy "
            "would learn to play against opponents who stray"
        )
    for key in ("opening_moves", "lost_starts", "level_starts") if game.hides else ():
        if getattr(actors, key):
            raise UsageError(
                f"config key actors.{key}: in {game.name} it must be 0. In games that start "
                "elsewhere, the players would learn wrong odds for what they cannot see"
            )


def _check_value(config: Config, game: Game) -> None:
    linear = config.linear
    if not game.has_features:
        raise UsageError(
            f"config key network.kind: {game.name} cannot have a {config.network.kind} model, "
            "since it has no features for one. Those are compiled into Sparring with a game"
        )
    if game.has_chance and linear.rule in ("td-root", "td-leaf", "treestrap"):
        raise UsageError(f"config key linear.rule: {linear.rule} is for games without dice")
    if linear.depth > game.deepest:
        raise UsageError(f"config key linear.depth: the most in {game.name} is {game.deepest}")


def _abstractor(game: Game) -> Abstractor:
    if game.abstractor is None:
        raise UsageError(
            f"config key network.kind: {game.name} has no abstraction for a table, as holdem has. "
            "`sparring equilibrium` solves a small game by the same methods"
        )
    return game.abstractor


def _table_bytes(config: Config, game: Game) -> int:
    return _abstractor(game).bytes_needed(config.abstraction, config.solver)


def _prepare_table(config: Config, game: Game, threads: int, show: Show) -> None:
    _abstractor(game).prepare(config.abstraction, threads, show)


def _check_table(config: Config, game: Game) -> None:
    if (needed := _table_bytes(config, game) / 1e9) > config.solver.memory_gb:
        raise UsageError(
            f"config key solver.memory_gb: the table would take {needed:,.3g} GB, and the budget "
            f"is {config.solver.memory_gb:g}; raise that, or shrink the abstraction"
        )
    if needed > MOST_TABLE_GB:
        raise UsageError(
            f"the table would take {needed:,.3g} GB, and the limit is {MOST_TABLE_GB}; lower the "
            "abstraction's buckets or recall"
        )
    if config.actors.count:
        raise UsageError("config key actors.count: a table has no actors; set learner.threads")


MOST_TABLE_GB = 8  # its model is about a tenth of that, and a model's limit is 1 GiB
NETWORKS = ("pattern", "found", "mlp", "sparse", "resnet", "custom")
RECIPES = (
    Recipe(  # search targets, as in AlphaZero
        kinds=NETWORKS,
        actor="sparring.actors.actor:Actor",
        learner="sparring.learner.learner:Learner",
        algorithms=("gumbel", "puct"),
        check=_check_search,
        simulates=True,
        uses_gpu=True,
        uses_threads=True,
        joins_steps=True,
        catches_up=True,
    ),
    Recipe(  # a policy gradient
        kinds=NETWORKS,
        actor="sparring.actors.actor:Actor",
        learner="sparring.learner.gradient:GradientLearner",
        algorithms=("none",),
        check=_check_gradient,
        uses_gpu=True,
        uses_threads=True,
        joins_steps=True,
        plays_quickly=True,
        needs_own_games=True,
    ),
    Recipe(  # a value of features, as in the classic programs
        kinds=("linear", "value"),
        actor="sparring.actors.value_actor:ValueActor",
        learner="sparring.learner.value_learner:ValueLearner",
        check=_check_value,
        presets=("td-lambda", "chinook", "td-gammon", "knightcap", "mogo"),
        needs_endings=True,
    ),
    Recipe(  # a table over an abstraction
        kinds=("table",),
        actor=None,
        learner="sparring.learner.table_learner:TableLearner",
        check=_check_table,
        prepare=_prepare_table,
        table_bytes=_table_bytes,
        presets=("polaris",),
        uses_threads=True,
    ),
)
