"""Measures one checkpoint: against the league, against earlier checkpoints, and by itself."""

import functools
from dataclasses import replace
from typing import cast

import numpy as np

from sparring.config.schema import Config
from sparring.errors import SparringError
from sparring.evaluator.allocation import dealt_pairs, halfway_pairs, schedule, within_effort
from sparring.evaluator.arena import play_fixtures, play_pairs
from sparring.evaluator.assignment import Assignment, Rival
from sparring.evaluator.diagnostics import Endgames, needs_variety, variety
from sparring.evaluator.exploitability.gauge import Gauge
from sparring.evaluator.ladder.evaluations import from_evaluations
from sparring.evaluator.ladder.results import Pairing, name_of
from sparring.evaluator.league import PINNED, anchors_after, anchors_of, pinned_rating
from sparring.evaluator.openings import balanced_openings, draw, fold_images, unplayed
from sparring.evaluator.policy_only import policy_schedule, without_search
from sparring.evaluator.rematches import play_rematches
from sparring.evaluator.stakes import stakes_of
from sparring.games import get_game
from sparring.games.leagues import is_shipped, standard_league
from sparring.games.transcripts import Moves
from sparring.models.inference.model import Model
from sparring.models.inference.quantise import quantise
from sparring.models.inference.weights import Probe, Weights, load_checked
from sparring.play.players.network import NetworkPlayer, playing
from sparring.play.players.player import Player
from sparring.play.players.sampling import SamplingPlayer
from sparring.play.players.spec import bare, is_engine, is_model, open_player, read_model
from sparring.run.evaluations import Evaluation, Games, Halfway, Match, games_between

POLICY_SHARE = 1 / 4  # of `league_pairs`, are played with no search against each weak bot
FEWEST_OPENINGS = 64  # a game that has fewer repeats them, since bots and dice vary its games


def gather_league(config: Config) -> dict[str, bytes | None]:
    """Checks that every opponent can play, and reads the models, which stay fixed from here on."""
    game, league = get_game(config.game), {}
    names = [*(config.evaluator.league or standard_league(game)), *config.evaluator.extra_opponents]
    read = functools.cache(read_model)  # members that share a file share its bytes
    for name in names if config.evaluator.workers else ():
        league[name] = read(bare(name), game) if is_model(name) else None
    load = functools.cache(Model)
    for name, data in league.items():
        open_player(name, game, load(data, bare(name), game) if data else None).close()
    return league


class Evaluator:
    def __init__(self, config: Config, league: dict[str, bytes | None]) -> None:
        """`league` has each opponent's spec, with its model if it is a network."""
        self._config = config
        self._game = get_game(config.game)
        self._league = league
        self._openings = balanced_openings(self._game)
        self._has_luck = stakes_of(self._game).has_luck
        self._positions = self._game.random_positions(512, np.random.default_rng(0))
        self._endgames = Endgames(self._game) if self._game.solver else None
        self._gauge = Gauge(self._game) if self._game.hides else None

    def evaluate(self, job: Assignment) -> Evaluation:
        config, self_play = self._config.evaluator, self._config.search
        rng = np.random.default_rng([self._config.seed or 0, job.checkpoint])
        model = self._quickened(job.model)
        rivals = {name_of(number): self._quickened(data) for number, data in job.rivals.items()}
        player = self._player(model)

        pinned = {f"{PINNED}{n}": self._quickened(data) for n, data in job.pinned.items()}
        league, anchors = [*self._league, *pinned], self._anchors(job)

        pairs = schedule(config, league, list(job.rivals), from_evaluations(job.earlier))
        opponents = {name: self._player(each) for name, each in (rivals | pinned).items()}
        games, problems, load = {}, [], functools.cache(Model)
        for name, data in self._league.items():
            if not is_engine(name):
                opponents[name] = open_player(name, self._game, load(data) if data else None)
        if self._game.hides:
            pairs = {name: dealt_pairs(config, opponents[name], n) for name, n in pairs.items()}
        openings = {name: self._drawn(n, rng) for name, n in pairs.items()}
        for name in filter(is_engine, self._league):
            try:  # in an arena of its own, so that its failure costs no other result
                with open_player(name, self._game) as engine:
                    games[name] = play_pairs(player, engine, openings[name], rng)
            except SparringError as error:
                problems.append(f"no result against {name}: {error}")
        fixtures = [(opponent, openings[name]) for name, opponent in opponents.items()]
        games |= zip(opponents, play_fixtures(player, fixtures, rng), strict=True)

        home = {}
        for name in list(rivals)[:1] if self._game.is_duel else ():
            a, b = (NetworkPlayer(each, self_play, explore=True) for each in (model, rivals[name]))
            from_start = play_pairs(a, b, [()] * config.direct_pairs, rng)
            home[name] = fold_images(self._game, from_start, {})

        evaluation = Evaluation(
            checkpoint=job.checkpoint,
            ancestors=job.ancestors,
            simulations=config.simulations,
            anchors=anchors,
            league={name: games[name] for name in league if name in games},
            direct={name: games[name] for name in rivals},
            home=home,
            variety=variety(self._game, model.kernel or model.evaluate, rng),
            endgame_error=self._endgames.error(model.evaluate) if self._endgames else None,
            problems=tuple(problems),
            policy_only=self._policy_only(player, opponents, anchors, rng),
            seconds=job.seconds,
            halfway=self._halfway(player, job.halfway, rng) if job.halfway else None,
            exploitability=self._gauge.measure(player, rng) if self._gauge else None,
            needs_variety=needs_variety(self._game),
        )
        evaluation = replace(evaluation, pinned=pinned_rating(self._game, evaluation))
        players = {name_of(job.checkpoint): player, **opponents}
        return self._with_rematches(evaluation, job.earlier, players, rng)

    def _player(self, model: Model) -> Player:
        """Of a checkpoint. Where something is hidden, what it has learnt is its mixed strategy."""
        if self._game.hides:
            return SamplingPlayer(model)
        return NetworkPlayer(model, playing(self._config.evaluator.simulations))

    def _drawn(self, pairs: int, rng: np.random.Generator) -> list[Moves]:
        most = pairs if self._has_luck else max(len(self._openings), FEWEST_OPENINGS)
        return draw(self._openings, min(pairs, most), rng)

    def _anchors(self, job: Assignment) -> dict[str, float]:
        """A league that is the run's own is rated once, and then handed down."""
        if job.earlier and not is_shipped(self._game.id):
            return anchors_after(job.earlier[-1])
        return anchors_of(self._game, list(self._league))

    def _halfway(self, player: Player, rival: Rival, rng: np.random.Generator) -> Halfway:
        opponent = self._player(self._quickened(rival.model))
        games = play_pairs(player, opponent, self._drawn(halfway_pairs(self._config), rng), rng)
        return Halfway(rival.checkpoint, rival.seconds, games)

    def _policy_only(
        self,
        player: Player,
        opponents: dict[str, Player],
        anchors: dict[str, float],
        rng: np.random.Generator,
    ) -> dict[str, Games]:
        each = max(1, round(POLICY_SHARE * self._config.evaluator.league_pairs))
        pairs = policy_schedule(self._league, anchors, each)
        if not (pairs and (policy := without_search(player))):
            return {}
        fixtures = [(opponents[name], draw(self._openings, n, rng)) for name, n in pairs.items()]
        return dict(zip(pairs, play_fixtures(policy, fixtures, rng), strict=True))

    def _with_rematches(
        self,
        evaluation: Evaluation,
        earlier: tuple[Evaluation, ...],
        players: dict[str, Player],
        rng: np.random.Generator,
    ) -> Evaluation:
        """Outside engines are not among the `players`: their games are too slow."""

        def play(a: str, b: str, pairs: int) -> Pairing | None:
            nonlocal evaluation
            if self._game.is_duel:
                played = games_between([*earlier, evaluation], a, b)
                fresh = unplayed(self._game, self._openings, played)
                openings = draw(fresh, min(pairs, len(fresh)), rng)
            else:  # its games are not kept, so only luck can make new ones
                openings = self._drawn(self._has_luck * within_effort(players[b], pairs), rng)
            if not openings:
                return None
            games = play_pairs(players[a], players[b], openings, rng)
            rematches = (*evaluation.rematches, Match(a, b, games))
            evaluation = replace(evaluation, rematches=rematches)
            return Pairing.of_pairs(a, b, games)

        config = self._config.evaluator
        pairs = round(config.rematch_factor * config.league_pairs)
        play_rematches(from_evaluations([*earlier, evaluation]), pairs, players, play)
        return evaluation

    def _quickened(self, data: bytes) -> Model:
        """In int8, as the actors play it and on the same condition. That doubles the games."""
        config, (calibration, probe) = self._config.actors, np.split(self._positions, 2)
        model = Model(data)
        if not model.spec.is_network:
            return model
        if not config.int8 or model.kernel:
            kernel = model.kernel if config.int8 else None
            if not kernel or Probe.of(model, probe).error(kernel) > config.int8_tolerance:
                model.kernel = None  # which players would use by themselves
            return model
        weights = Weights(0, data, quantise(data, calibration), Probe.of(model, probe))
        return cast(Model, load_checked(weights, config.int8_tolerance).model)
