"""Starts and resumes runs. Everything that can be refused without Ray is refused first."""

import os
import secrets
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from sparring.cluster.sizing import closed_keys, open_keys
from sparring.commands.limits import check_not_reached, check_reachable, limit_of
from sparring.commands.status import Status, status
from sparring.config.growth import network_at
from sparring.config.keys import value_of
from sparring.config.loading import (
    DEFAULT_PRESET,
    Overrides,
    flatten,
    for_game,
    given_keys,
    load_config,
    override,
    resolve,
    with_network,
)
from sparring.config.schema import Config, LimitConfig
from sparring.errors import UsageError
from sparring.evaluator.evaluator import gather_league
from sparring.games import DEFAULT_GAME, GameSpec, get_game, named_game
from sparring.games.registry import examine_thoroughly
from sparring.play.players.spec import pinned
from sparring.replay.recheck import recheck
from sparring.replay.segments import Segments
from sparring.run.best import find_checkpoint
from sparring.run.checkpoints import Counters, Lineage
from sparring.run.events import Observer, warning_once
from sparring.run.folder import RunFolder, run_at
from sparring.run.game_version import write_version
from sparring.run.launching import Launch
from sparring.run.origin import Origin, write_origin
from sparring.run.rollback import roll_back
from sparring.run.sizing import Sizing, read_sizing
from sparring.text import user_path

FIXED_FOR_LIFE = ("game", "seed", "abstraction", "solver.method")
CHECK_SECONDS = 3


def train(
    config: str | Path | Config = DEFAULT_PRESET,
    *,
    run: str | Path | None = None,
    overrides: Overrides | None = None,
    minutes: float | None = None,
    games: int | None = None,
    address: str | None = None,
    on_event: Observer | None = None,
    from_weights: str | Path | None = None,
    game: GameSpec | None = None,
    replay: str | Path | Sequence[str | Path] | None = None,
) -> Status:
    """Trains a new player from a preset, a YAML file or a Config, in a folder that is not in use.

    `run` is a folder or s3://BUCKET/NAME. It returns at the limit, or after saving on
    Ctrl-C or SIGTERM. `from_weights`, a run or a model file, gives the network to start from.
    `game` is anything that load_game() takes or returns.

    `replay` names runs or files of game records to learn from, with no self-play. Without a limit,
    it goes over their games once.
    """
    sources = [replay] if isinstance(replay, str | Path) else list(replay or ())
    if replay is not None and not sources:
        raise UsageError("replay is empty; name a run or a file of games")
    if sources and address:
        raise UsageError("--replay trains in this process, so it takes no --address")
    if sources and game is None and "game" not in (overrides or {}):
        game = _game_of(sources, config)
    source, name = config, "run" if isinstance(config, Config) else Path(config).stem
    if not isinstance(config, Config):
        config = load_config(config, overrides, game=game)
    else:
        config = override(config, config.model_dump(exclude_unset=True))  # for what those imply
        if game is not None or named_game(config.game).id != config.game:
            config = for_game(config.model_dump(exclude_defaults=True), game, by_user=False)
    given = given_keys(
        config if isinstance(source, Config) else source, overrides or {}, config.game
    )
    config, inherited = override(config, overrides or {}), None
    if not (rules := get_game(config.game)).trusted:
        examine_thoroughly(rules, CHECK_SECONDS)
        name = rules.name.partition("(")[0] if name == DEFAULT_PRESET else name
    if from_weights is not None:
        from sparring.learner.inheriting import inherit  # torch is slow to load

        network, inherited = inherit(config, str(from_weights))
        if network.module and config.network.module:  # the user has named it again
            network = network.model_copy(update={"module": config.network.module})
        config = with_network(config, network, given)
        asked = override(config, overrides or {})
        if asked.network != network or network_at(asked, sys.maxsize) != network:
            raise UsageError(
                f"the network is that of {from_weights}, so its keys cannot be set; "
                "`resume` can change them afterwards"
            )
    config = resolve(config)
    folder = RunFolder(
        Path("runs", f"{name}-{time.strftime('%m%d-%H%M%S')}") if run is None else run
    )
    folder.require_unused()
    for played in filter(None, map(run_at, sources if rules.source else ())):
        if played.config().game == rules.id:  # any other is refused when it is read
            recheck(played, rules, warning_once(on_event))

    def create(stack: ExitStack) -> None:
        stack.enter_context(folder.storage.locked())
        folder.require_unused()
        if inherited or sources:
            folder.write_config(config)  # first, or a kill could leave a folder that is no run
            weights = None if from_weights is None else _absolute(from_weights)
            write_origin(folder.storage, Origin(weights, tuple(map(_absolute, sources))))
        if inherited:
            folder.checkpoints.write(1, Counters(), inherited, Lineage())

    launch = _checked_launch(folder, config, limit_of(config, minutes, games), on_event, create)
    check_reachable(config, launch.league, self_play=not sources)
    if sources:
        from sparring.commands.offline.launch import launch_offline

        launch_offline(launch, sources)
    else:
        from sparring.cluster.launch import launch_on_ray

        keys = open_keys(given, new_network=from_weights is None)
        sizing = Sizing({key: value_of(config, key) for key in keys}, is_new=True)
        launch_on_ray(launch, sizing, address)
    return status(folder.location)


def resume(
    run: str | Path,
    *,
    from_checkpoint: int | str | None = None,
    overrides: Overrides | None = None,
    minutes: float | None = None,
    games: int | None = None,
    address: str | None = None,
    on_event: Observer | None = None,
    game: GameSpec | None = None,
) -> Status:
    """Trains a run for `minutes` or `games` more. Overrides stay in force for later resumes.

    `from_checkpoint`, a number or `best`, goes back to that checkpoint and keeps the later ones.
    A run of a game from a file needs that `game` named again, and so does `network.module`.
    If the overrides change the network, the new one catches up on the stored games first.
    """
    folder = RunFolder.existing(run)
    rules, warn = folder.game(game), warning_once(on_event)
    with folder.storage.locked():
        config = resolve(override(stored := folder.config(), overrides or {}, FIXED_FOR_LIFE))
        for each in (stored, config):
            if config.network != stored.network and not each.recipe.catches_up:
                raise UsageError(
                    f"a run's network cannot change, as it is or would be a {each.network.kind} "
                    "model; start a new run with `train --replay`"
                )
        origin = None
        if from_checkpoint is not None:
            origin = find_checkpoint(folder, str(from_checkpoint).removeprefix("@"))
            folder.checkpoints.load(origin)  # refuses a damaged one before Ray starts
        if changed := recheck(folder, rules, warn):
            examine_thoroughly(rules, CHECK_SECONDS)

        def prepare(_: ExitStack) -> None:
            if changed and rules.source:
                write_version(folder.storage, rules.source.digest)
            if origin is not None:
                totals = Segments(folder.storage).totals(_ignore)
                number = roll_back(folder, origin, totals.games, totals.positions, _ignore)
                warn(f"rolled back: checkpoint {number} is a copy of {origin}")

        given = closed_keys(flatten(overrides or {}))
        sizing = read_sizing(folder.storage, warn).without(given, config)
        limit = limit_of(config, minutes, games)
        launch = _checked_launch(folder, config, limit, on_event, prepare)
        check_reachable(config, launch.league, self_play=True)
        if origin is None:
            check_not_reached(folder, limit)
        from sparring.cluster.launch import launch_on_ray

        launch_on_ray(launch, sizing, address)
    return status(folder.location)


def _game_of(sources: Sequence[str | Path], config: str | Path | Config) -> str | None:
    """That of the first run among the sources, unless the config has chosen one."""
    run = next(filter(None, map(run_at, sources)), None)
    chosen = (config if isinstance(config, Config) else load_config(config)).game
    if run is None or chosen != DEFAULT_GAME or run.config().game == chosen:
        return None
    return run.game(None).id


def _absolute(name: str | Path) -> str:
    """So that `compare` knows two spellings of one run or file for the same."""
    location, at, checkpoint = str(name).rpartition("@")
    if user_path(name).exists() or not location:
        location, at, checkpoint = str(name), "", ""
    path = user_path(location)
    return f"{path.resolve()}{at}{checkpoint}" if path.exists() else str(name)


def _checked_launch(
    run: RunFolder,
    config: Config,
    limit: LimitConfig,
    observer: Observer | None,
    prepare: Callable[[ExitStack], None],
) -> Launch:
    if config.network.module:
        from sparring.models.networks.custom import CustomNetwork  # torch is slow to load

        CustomNetwork(get_game(config.game), config.network).check()
    # An opponent that changed between launches would look like a change in this run's strength.
    named = {key: getattr(config.evaluator, key) for key in ("league", "extra_opponents")}
    try:
        pins = {key: [*map(pinned, names)] for key, names in named.items() if names}
        config = override(config, {"evaluator": pins})
        league = gather_league(config)
    except UsageError as error:
        raise UsageError(f"among the evaluator's opponents: {error}") from None
    if config.wandb.enabled and config.wandb.id is None:
        config = override(
            config, {"wandb": {"id": secrets.token_hex(6)} | _wandb_variables(config)}
        )
    return Launch(run, config, limit, league, observer, prepare)


def _wandb_variables(config: Config) -> dict[str, str]:
    """They fill the keys that the config leaves alone. The run then stays with that wandb run."""
    variables = {"project": "PROJECT", "entity": "ENTITY", "name": "NAME", "id": "RUN_ID"}
    return {
        key: value
        for key, variable in variables.items()
        if (value := os.environ.get(f"WANDB_{variable}"))
        and getattr(config.wandb, key) == getattr(Config().wandb, key)
    }


def _ignore(warning: str) -> None:
    """For damage that the coordinator is about to meet, and name, itself."""
