"""A linear model under alpha-beta."""

from collections.abc import Sequence

from sparring.games import States
from sparring.models.inference.model import Model
from sparring.play.players.bots import MAX_DEPTH
from sparring.play.players.network import NetworkPlayer
from sparring.play.players.options import Options
from sparring.play.players.player import Actions, Player
from sparring.play.players.sampling import SamplingPlayer

DEFAULT_DEPTH = 4


class LinearPlayer(Player):
    """At depth 1 it takes the move whose afterstate it values most."""

    def __init__(self, model: Model, depth: int) -> None:
        super().__init__(model.game)
        assert model.linear is not None
        self.model, self._linear, self._depth = model, model.linear.native, depth

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        return self._linear.moves(states, seed, self._depth)


def model_player(model: Model, options: Options) -> Player:
    """A linear model, or one of people, gets the tree search only with `sims` or `seconds`."""
    searches = "sims" in options or "seconds" in options
    if levels := model.levels:
        level = options.integer("level", levels.default, 1, len(levels.levels))
        if not searches:
            return SamplingPlayer(model, levels[level])
        model = model.at_level(level)
    elif "level" in options:
        raise options.error("level is for human, and for the models of `sparring imitate`")
    if model.linear is None or searches:
        if "depth" in options:
            raise options.error("depth is for a linear model's alpha-beta, without sims or seconds")
        return NetworkPlayer.from_options(model, options)
    return LinearPlayer(model, options.integer("depth", DEFAULT_DEPTH, 1, MAX_DEPTH))
