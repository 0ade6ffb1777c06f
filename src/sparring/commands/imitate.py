"""Fits a player to people's recorded games, and measures how well it predicts other games."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from sparring.cluster.placement import learner_threads
from sparring.config.loading import Overrides, flatten, for_game, override
from sparring.config.schema import Config
from sparring.errors import UsageError
from sparring.games import (
    DEFAULT_GAME,
    Game,
    GameSpec,
    chosen_game,
    draw_seed,
    get_game,
)
from sparring.games.leagues import BUILTIN, HUMAN, ships_network
from sparring.games.people import PHASES
from sparring.learner.bands import Bands
from sparring.learner.imitation import TRAINING_BYTES, VALIDATION_BYTES, Examples, Fit
from sparring.learner.precision import on_threads
from sparring.learner.prediction import Predictions
from sparring.models.inference.model import Model
from sparring.models.networks.pattern import PatternNetwork
from sparring.models.networks.reading import read_network
from sparring.models.networks.skilled import SkilledNetwork
from sparring.models.networks.widening import can_widen, widen
from sparring.models.skill import Levels
from sparring.play.players.spec import bare, is_model, read_model
from sparring.replay.people import PlayedGames
from sparring.replay.people_reader import PeopleReader, Skipped
from sparring.signals import Stopped, keeping, nothing_written
from sparring.text import new_path, room_for, write_new

Records = str | Path | Sequence[str | Path]

DEFAULT_MINUTES = 25
FEWEST_GAMES = 10
MANY_GAMES = 5000  # with fewer, most of what it knows of people has to come from the shipped model
SET_ASIDE, MOST_SET_ASIDE = 0.1, 2000  # games, for validation and again for the test
SAMPLED_GAMES = 500  # on which the level to start from is chosen
FOR_MANY = {
    "learner.value_weight": 0.1,
    "learner.ownership_weight": 0.1,
    "learner.margin_weight": 0.05,
    "learner.table_rate": 1.0,
    "learner.weight_decay": 0.1,
}
FOR_FEW = FOR_MANY | {
    "learner.learning_rate": 3e-4,
    "learner.batch_size": 256,
    "learner.max_joined_steps": 4,
}
MORE_BLOCKS = 2  # than a network from self-play has, which had to be quick
TESTED_ON = "it is also among the games for the test"


@dataclass(frozen=True)
class FittedLevel:
    level: int
    elo: float | None  # its band's mean among these people; None if the level is extrapolated
    people: int
    move_match: float | None  # on its own band's held-out moves; None if there are none
    losses: tuple[float, ...]  # there: the cross-entropy of each fitted level, weakest first


@dataclass(frozen=True)
class Imitation:
    path: str
    games: int  # that it was fitted to
    positions: int  # in those, where someone had a choice
    held_out_games: int
    held_out_positions: int
    move_match: float  # how often the default level's likeliest move was played in those
    move_match_by_phase: dict[str, float]
    started_from: str | None
    move_match_before: float | None  # of that model
    default_level: int
    levels: tuple[FittedLevel, ...]
    skipped: tuple[Skipped, ...]


@keeping(nothing_written)
def imitate(
    records: Records,
    out: str | Path,
    *,
    test: Records = (),
    start: str | Path | None = None,
    name: str | None = None,
    minutes: float = DEFAULT_MINUTES,
    overrides: Overrides | None = None,
    game: GameSpec | None = None,
    on_progress: Callable[[str], None] | None = None,
) -> Imitation:
    """Writes to the new file `out` a player that moves as the people in `records` do.

    It is measured on the games in `test`, or else on a share of `records` that it never sees.
    With `name` it imitates that person alone. It stops when it no longer gains, or after `minutes`.
    Ctrl-C writes the best so far.
    """
    if not 0 < minutes < math.inf:
        raise UsageError("minutes must be above 0")
    if not (sources := _listed(records)):
        raise UsageError("name at least one file of games to imitate")
    on_progress, path = on_progress or (lambda _: None), new_path(out)
    given = None if start is None else _model(str(start), chosen_game(game))
    rules = given.game if given else chosen_game(game) or get_game(DEFAULT_GAME)
    rules.require_duel("imitate")
    overrides = _checked(overrides or {}, rules)

    reader = PeopleReader(rules, name, on_progress)
    training, validation, held_out = _split(reader, sources, _listed(test))
    for use, games in {
        "the test": held_out,
        "training": training,
        "validation": validation,
    }.items():
        if not games.choice_counts.any():
            raise UsageError(f"in the games for {use}, nobody ever had a choice of moves")
    bands, is_few = Bands.of(training, reader.people), len(training) < MANY_GAMES
    origin = str(start) if given else _shipped(rules, is_few)
    source = given or (_model(origin, rules) if origin else None)
    if source and source.levels:
        source = _closest_level(source, source.levels, training)

    config = for_game({**(FOR_FEW if is_few and source else FOR_MANY), **overrides}, rules.id)
    with torch.random.fork_rng(devices=()):
        torch.manual_seed(draw_seed(np.random.default_rng(config.seed)))
        network = _network(config, overrides, source, origin, bands.levels(), deeper=not is_few)
    size, levels, fit = len(network.to_onnx()), network.levels, Fit(network, config)
    fitted = [number for number in levels.numbers if levels[number].fitted]

    def stopped() -> Stopped:
        if not fit.passes:
            return nothing_written()
        if not path.exists():
            write_new(path, fit.best_model())
        return Stopped(
            f"wrote {path}, the best of {fit.passes:.2g} passes over the games, untested"
        )

    threads = learner_threads(config, torch.get_num_threads())
    with keeping(stopped):
        with room_for(path, size), on_threads(threads):
            on_progress("preparing the positions")
            fit.run(
                Examples(rules, training, bands, config, TRAINING_BYTES),
                Examples(rules, validation, bands, config, VALIDATION_BYTES).window,
                60 * minutes,
                on_progress,
            )
        write_new(path, data := fit.best_model())
        on_progress("testing")
        models = [*map(Model(data, game=rules).at_level, fitted)]
        found = Predictions.of([*models, source] if source else models, held_out)
    matched = found.matched[fitted.index(levels.default)]
    return Imitation(
        path=str(path),
        games=len(training),
        positions=int(training.choice_counts.sum()),
        held_out_games=len(held_out),
        held_out_positions=len(matched),
        move_match=float(matched.mean()),
        move_match_by_phase={
            PHASES[phase]: float(matched[found.phase == phase].mean())
            for phase in np.unique(found.phase)
        },
        started_from=origin,
        move_match_before=float(found.matched[-1].mean()) if source else None,
        default_level=levels.default,
        levels=tuple(_described(number, fitted, bands, found) for number in levels.numbers),
        skipped=reader.skipped(),
    )


def _listed(records: Records) -> list[str | Path]:
    return [records] if isinstance(records, str | Path) else list(records)


def _checked(overrides: Overrides, game: Game) -> Overrides:
    flat = flatten(overrides)
    for_game(flat, game.id)
    for key in overrides:
        if key.lower().partition(".")[0] not in ("seed", "network", "learner"):
            raise UsageError(f"{key} has no effect on imitation; set seed, network.* or learner.*")
    return flat


def _model(spec: str, game: Game | None) -> Model:
    if not is_model(spec) or bare(spec) != spec.strip():
        raise UsageError(f"--from takes a run, a model file, human or builtin, not {spec!r}")
    return Model(read_model(spec, game or get_game(DEFAULT_GAME)), spec, game)


def _shipped(game: Game, is_few: bool) -> str | None:
    """The first of the game's own players whose weights can be trained on."""
    for name in (HUMAN, BUILTIN) if is_few else (BUILTIN,):
        if ships_network(game.id, name) and _model(name, game).spec.is_dense:
            return name
    return None


def _split(
    reader: PeopleReader, sources: list[str | Path], test: list[str | Path]
) -> tuple[PlayedGames, PlayedGames, PlayedGames]:
    """For training, validation and the test. Games with the same moves are never parted."""
    held_out, games = reader.read(test) if test else None, reader.read(sources)
    if held_out and (shared := np.isin(games.keys, held_out.keys)).any():
        reader.skip(TESTED_ON, "it has the same moves", int(shared.sum()))
        games = games.select(~shared)
    distinct, rank = np.unique(games.keys, return_inverse=True)  # hashes, so in a random order
    if len(distinct) < FEWEST_GAMES:
        why = "".join(f" ({n.records:,} skipped because {n.reason})" for n in reader.skipped()[:1])
        raise UsageError(
            f"imitation needs {FEWEST_GAMES} different games, and there are {len(distinct)}{why}"
        )
    part = rank // min(MOST_SET_ASIDE, math.ceil(SET_ASIDE * len(distinct)))
    if held_out:
        return games.select(part > 0), games.select(part == 0), held_out
    return games.select(part > 1), games.select(part == 0), games.select(part == 1)


def _closest_level(model: Model, levels: Levels, games: PlayedGames) -> Model:
    sample = games.select(np.flatnonzero(games.choice_counts)[:SAMPLED_GAMES])
    plain = [model.at_level(number) for number in levels.numbers]
    return plain[int(Predictions.of(plain, sample).loss.mean(axis=1).argmin())]


def _network(
    config: Config,
    overrides: Overrides,
    source: Model | None,
    origin: str | None,
    levels: Levels,
    *,
    deeper: bool,
) -> SkilledNetwork:
    game, shape = get_game(config.game), {k: v for k, v in overrides.items() if "network." in k}
    if source and not source.spec.is_dense:
        raise UsageError(f"imitation cannot start from {origin}: it is no pattern network or MLP")
    if found := source.spec.network if source else None:
        blocks = found.blocks + MORE_BLOCKS * (deeper and origin == BUILTIN)
        config = override(config, {"network": found.model_dump() | {"blocks": blocks}})
    elif not config.network.architecture.is_dense:
        config = override(config, {"network.kind": "mlp", "network.width": 192})
    wanted = override(config, shape).network
    if not wanted.architecture.is_dense:
        raise UsageError(
            f"imitation fits a pattern network or an mlp, not network.kind={wanted.kind}"
        )
    if found and not can_widen(found, wanted, game):
        raise UsageError(f"starting from {origin}, the network can only be made wider or deeper")
    network = SkilledNetwork(game, wanted, levels)
    if source and isinstance(old := read_network(source), PatternNetwork):
        widen(old, network)
    return network


def _described(number: int, fitted: list[int], bands: Bands, found: Predictions) -> FittedLevel:
    """The first models in `found` are the `fitted` levels."""
    if number not in fitted:
        return FittedLevel(number, None, 0, None, ())
    band = fitted.index(number)
    people, own = int((bands.of_player == band).sum()), bands.of_player[found.player] == band
    if not own.any():
        return FittedLevel(number, bands.elo[band], people, None, ())
    losses = tuple(float(loss[own].mean()) for loss in found.loss[: len(fitted)])
    matched = float(found.matched[band, own].mean())
    return FittedLevel(number, bands.elo[band], people, matched, losses)
