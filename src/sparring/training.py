"""Starts and resumes runs. Everything that can be refused without Ray is refused first."""

import time
from pathlib import Path

from sparring.config.loading import DEFAULT_PRESET, Overrides, load_config, override, resolve
from sparring.config.schema import Config, LimitConfig
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.players.spelling import open_player
from sparring.run.events import Observer
from sparring.run.folder import RunFolder
from sparring.standing import Status, status

FIXED_FOR_LIFE = ("game", "seed", "network")


def train(
    config: str | Path | Config = DEFAULT_PRESET,
    *,
    run: str | Path | None = None,
    overrides: Overrides | None = None,
    minutes: float | None = None,
    games: int | None = None,
    address: str | None = None,
    on_event: Observer | None = None,
) -> Status:
    """Trains a new player from a preset, a YAML file or a Config, in a folder that is not in use.

    It returns at the limit, or after saving on Ctrl-C or SIGTERM.
    """
    name = "run" if isinstance(config, Config) else Path(config).stem
    if not isinstance(config, Config):
        config = load_config(config)
    config = resolve(override(config, overrides or {}))
    folder = RunFolder(
        Path("runs", f"{name}-{time.strftime('%m%d-%H%M%S')}") if run is None else run
    )
    folder.require_unused()
    _launch(folder, config, _limit(config, minutes, games), address, on_event, new=True)
    return status(folder.path)


def resume(
    run: str | Path,
    *,
    overrides: Overrides | None = None,
    minutes: float | None = None,
    games: int | None = None,
    address: str | None = None,
    on_event: Observer | None = None,
) -> Status:
    """Trains a run for `minutes` or `games` more. Overrides stay in force for later resumes."""
    folder = RunFolder.existing(run)
    with folder.writing():
        stored = folder.config()
        config = override(stored, overrides or {})
        for key in FIXED_FOR_LIFE:
            if getattr(config, key) != getattr(stored, key):
                raise UsageError(f"a run's {key} cannot change; start a new run with `train`")
        _launch(folder, config, _limit(config, minutes, games), address, on_event, new=False)
    return status(folder.path)


def _limit(config: Config, minutes: float | None, games: int | None) -> LimitConfig:
    """Either argument replaces the config's whole limit, for this launch only."""
    if minutes is None and games is None:
        return config.limit
    return override(config, {"limit.minutes": minutes, "limit.games": games}).limit


def _launch(
    run: RunFolder,
    config: Config,
    limit: LimitConfig,
    address: str | None,
    observer: Observer | None,
    *,
    new: bool,
) -> None:
    for opponent in config.evaluator.opponents:
        open_player(opponent, get_game(config.game)).close()
    from sparring.cluster.launch import launch

    launch(run, config, limit, address, observer, new=new)
