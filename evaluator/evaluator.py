"""Measures one checkpoint: against the league, against earlier checkpoints, and by itself."""

from dataclasses import dataclass

import numpy as np

from sparring.config.schema import Config
from sparring.errors import SparringError
from sparring.evaluator.allocation import allocate
from sparring.evaluator.arena import play_pairs
from sparring.evaluator.ladder.results import name_of
from sparring.evaluator.openings import balanced_openings, draw
from sparring.evaluator.yardsticks import Endgames, variety
from sparring.games import get_game
from sparring.inference.model import Model
from sparring.leagues import league_ratings
from sparring.players.network import NetworkPlayer, playing
from sparring.players.player import Player
from sparring.players.spelling import is_model, open_player, read_model
from sparring.run.arena import Evaluation, Games


@dataclass(frozen=True)
class Assignment:
    """Models travel as bytes, since the evaluator may be on another machine."""

    checkpoint: int
    model: bytes
    ancestors: tuple[int, ...]  # the nearest evaluated ones, newest first
    rivals: dict[int, bytes]  # ancestors to play, the predecessor first
    expected: dict[str, float]  # recent scores against the league


def gather_league(config: Config) -> dict[str, bytes | None]:
    """Checks that every opponent can play, and reads the models, which stay fixed from here on."""
    game, league = get_game(config.game), {}
    names = [
        *(config.evaluator.league or league_ratings(game.name)),
        *config.evaluator.extra_opponents,
    ]
    for name in names if config.evaluator.workers else ():
        league[name] = read_model(name, game) if is_model(name) else None
        open_player(name, game, league[name]).close()
    return league


class Evaluator:
    def __init__(self, config: Config, league: dict[str, bytes | None]) -> None:
        """`league` has each opponent's spelling, with its model if it is a network."""
        self._config = config
        self._game = get_game(config.game)
        self._league = league
        self._openings = balanced_openings(self._game)
        self._endgames = Endgames(self._game)

    def evaluate(self, job: Assignment) -> Evaluation:
        config, self_play = self._config.evaluator, self._config.search
        rng = np.random.default_rng([self._config.seed or 0, job.checkpoint])
        model = Model(job.model)
        player = NetworkPlayer(model, playing(config.simulations))

        def meet(opponent: Player, pairs: int) -> Games:
            openings = draw(self._openings, min(pairs, len(self._openings)), rng)
            return play_pairs(player, opponent, openings, rng)

        league, problems = {}, []
        for name, pairs in allocate(list(self._league), job.expected, config.league_pairs).items():
            try:
                with open_player(name, self._game, model=self._league[name]) as opponent:
                    league[name] = meet(opponent, pairs)
            except SparringError as error:  # an outside engine's fault must not end the run
                problems.append(f"no result against {name}: {error}")

        direct: dict[str, Games] = {}
        home: dict[str, Games] = {}
        for number, data in job.rivals.items():
            rival = Model(data)
            direct[name_of(number)] = meet(NetworkPlayer(rival, player.search), config.direct_pairs)
            if not home:
                a, b = (NetworkPlayer(each, self_play, explore=True) for each in (model, rival))
                home[name_of(number)] = play_pairs(a, b, [()] * config.direct_pairs, rng)

        return Evaluation(
            checkpoint=job.checkpoint,
            ancestors=job.ancestors,
            simulations=config.simulations,
            league=league,
            direct=direct,
            home=home,
            variety=variety(self._game, model.evaluate, self_play, rng),
            endgame_error=self._endgames.error(model.evaluate),
            problems=tuple(problems),
        )
