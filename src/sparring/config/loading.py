"""Builds a Config from a preset or a YAML file, and overrides."""

import secrets
from collections.abc import Container, Hashable, Iterable, Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from sparring.config.defaults import fitted
from sparring.config.keys import KEYS, SECTIONS, explain_unknown, value_of
from sparring.config.schema import Config, NetworkConfig
from sparring.errors import UsageError
from sparring.games import DEFAULT_GAME, GameSpec, get_game, named_game
from sparring.games.encoding import Encoding
from sparring.games.registry import is_at_hand
from sparring.games.tables import open_tables
from sparring.text import read_text, suggestion, user_path

DEFAULT_PRESET = "laptop"
MAX_FILE_BYTES = 2**18
PRESETS = {
    path.stem: path for path in sorted((Path(__file__).parents[1] / "configs").glob("*.yaml"))
}
# A value that is set does not grow, unless the same source says how.
GROWN_BY = {
    "network.width": "growth.width",
    "network.blocks": "growth.blocks",
    "search.simulations": "growth.simulations",
    "learner.value_lambda": "growth.bootstrap",
}
# A preset's values are where a run starts. A user's are kept: each turns off what would change it.
KEPT_BY: dict[str, dict[str, Any]] = {
    "search.simulations": {"search.deepen": False},
    "search.max_simulations": {"search.deepen": True},
    "learner.batch_size": {"learner.max_joined_steps": 1},
    "actors.opening_moves": {"response.extra_opening_moves": 0},
    "actors.lost_starts": {"response.extra_lost_starts": 0},
    "search.opening_temperature": {"response.extra_opening_temperature": 0},
}

Overrides = Mapping[str, Any]  # by dotted key, or nested as in a file


def load_config(
    source: str | Path = DEFAULT_PRESET,
    overrides: Overrides | None = None,
    *,
    game: GameSpec | None = None,
) -> Config:
    """The config of a preset or a YAML file. A file may build on a preset with `preset: NAME`.

    `game` brings its own defaults, which the source and the overrides then change.
    """
    return _for_game(_read(source) | flatten(overrides or {}), game)


def given_keys(source: str | Path | Config, overrides: Overrides, game: str) -> set[str]:
    """Those that the user has set. A game's own preset holds its defaults, and sets none."""
    if isinstance(source, Config):
        usual = for_game({}, game)
        named = {key for key in KEYS if value_of(source, key) != value_of(usual, key)}
    else:
        is_own = isinstance(source, str) and source.lower() == get_game(game).preset
        named = set() if is_own else set(_read(source))
    return named | set(flatten(overrides))


def for_game(overrides: Overrides, game: GameSpec | None, *, by_user: bool = True) -> Config:
    return _for_game(flatten(overrides, by_user=by_user), game)


def _for_game(values: dict[str, Any], game: GameSpec | None) -> Config:
    named = values.get("game", DEFAULT_GAME) if game is None else game
    if game is None and not isinstance(named, str | Path):
        return adjusted(Config(), values)  # which says what is wrong with it
    rules = named_game(named)
    has_preset = rules.preset in PRESETS
    defaults = _read(str(rules.preset)) if has_preset else flatten(fitted(rules), by_user=False)
    if rules.hides and not has_preset:
        from sparring.equilibrium.size import is_small  # a duel starts sooner without

        is_exact = values["gradient.exact"] if "gradient.exact" in values else is_small(rules)
        defaults |= _read("exact-gradient" if is_exact else "policy-gradient")
    return adjusted(Config(), defaults | values | {"game": rules.id})


def with_network(config: Config, network: NetworkConfig, given: Container[str]) -> Config:
    """If it takes another recipe, the keys that were not `given` get that one's usual values."""
    changed, usual = override(config, {"network": network.model_dump()}), {}
    if config.recipe.trains(network):
        return changed
    if "network.kind" in given and config.recipe.presets:
        raise UsageError(
            f"this config is for a {config.network.kind} model, and cannot train a "
            f"{network.kind} network; leave the preset out, or learn from its games with --replay"
        )
    for values in map(_read, changed.recipe.presets):
        if values.pop("game", None) in (None, get_game(config.game).preset):
            usual = values
    free = {k: v for k, v in usual.items() if k not in given and not k.startswith("network.")}
    return adjusted(changed, free)


def override(config: Config, overrides: Overrides, fixed: Iterable[str] = ()) -> Config:
    """`fixed` names the keys and sections that a run cannot change."""
    return adjusted(config, flatten(overrides), fixed)


def adjusted(config: Config, flat: Mapping[str, Any], fixed: Iterable[str] = ()) -> Config:
    """With just these dotted keys changed, and none that they would imply."""
    values = config.model_dump()
    for key, value in flat.items():
        section, _, name = key.rpartition(".")
        (values[section] if section else values)[name] = value
    if isinstance(values["game"], str | Path) and values["game"] != config.game:
        values["game"] = named_game(values["game"]).id
    changed = _typed(values)
    for key in fixed:
        if attrgetter(key)(changed) != attrgetter(key)(config):
            raise UsageError(f"a run's {key} cannot change; start a new run with `train`")
    return _fitting(changed)


def validate(values: Any) -> Config:
    return _fitting(_typed(values))


def _typed(values: Any) -> Config:
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"][:2]))
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "tuple_type":
            message = "input should be a list, as in [a, b]"
        elif problem["type"] == "int_parsing":
            message = "write an integer without separators, such as 1000000 or 1e6"
        given = problem["input"]
        shown = "" if isinstance(given, dict | list) else f" (got {given!r:.60})"
        raise UsageError(f"config key {key}: {message[0].lower()}{message[1:]}{shown}") from None


def _fitting(config: Config) -> Config:
    """Checks the keys against each other, and against the game if it has been loaded."""
    if config.network.architecture.needs_module != bool(config.network.module):
        raise UsageError("config key network.module: it goes with network.kind=custom, and only so")
    if not is_at_hand(config.game):
        return config
    game = get_game(config.game)
    Encoding(game, config.network.patterns or (), config.network.pieces)
    config.recipe.check(config, game)
    config.network.architecture.check(game)
    if not config.recipe.uses_gpu:
        model = f"a {config.network.kind} model"
        if "cuda" in (config.learner.device, config.actors.device):
            raise UsageError(f"config key network.kind: {model} runs on the CPU, not on cuda")
        if config.actors.wants_server:
            raise UsageError(f"config key actors.inference: {model} needs no server")
    if config.replay.orientations > game.symmetries:
        raise UsageError(
            f"config key replay.orientations: {game.name} has only {game.symmetries} symmetries"
        )
    return config


def resolve(config: Config) -> Config:
    """Fills in the defaults that must stay as they are for the life of a run."""
    chosen: dict[str, Any] = {}
    if config.seed is None:
        chosen["seed"] = secrets.randbits(32)
    if patterns := config.network.architecture.patterns(get_game(config.game)):
        chosen["network.patterns"] = patterns
    if config.tables is not None:
        open_tables(get_game(config.game), config.tables)
        chosen["tables"] = str(user_path(config.tables).resolve())
    return override(config, chosen)


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Reads `key=value` strings, whose values are YAML."""
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not value.strip():
            raise UsageError(f"--set takes key=value, as in search.simulations=64: {assignment!r}")
        overrides[key.strip()] = _parse_yaml(value, f"--set {key}")
    return overrides


def _read(source: str | Path) -> dict[str, Any]:
    path = PRESETS.get(source.lower(), user_path(source)) if isinstance(source, str) else source
    if not path.exists():
        raise UsageError(f"no preset or file named {source}; {suggestion(path.stem, PRESETS)}")
    if path.is_dir():
        hint = "to go on with a run, use `resume`, and to name a new one, --run"
        raise UsageError(f"{source} is a folder, not a preset or a YAML file; {hint}")
    if path.suffix.lower() in (".py", ".hpp"):
        raise UsageError(
            f"{source} is not a preset or a YAML file; for a game, use --game {source}"
        )
    values = _parse_yaml(read_text(path, MAX_FILE_BYTES), str(path))
    if not isinstance(values, dict | None):
        raise UsageError(f"{path} must hold `key: value` lines")
    values = {str(key).lower(): value for key, value in (values or {}).items()}
    by_user = path not in PRESETS.values()
    if "preset" not in values:
        return flatten(values, by_user=by_user)
    base = str(values.pop("preset")).lower()
    if base not in PRESETS:
        raise UsageError(f"{path}: no preset named {base}; {suggestion(base, PRESETS)}")
    return _read(base) | flatten(values, by_user=by_user)


def flatten(values: Mapping[Any, Any], *, by_user: bool = True) -> dict[str, Any]:
    """By dotted key, with what those keys imply."""
    flat = _dotted(values, "")
    kept = [implied for key, implied in KEPT_BY.items() if by_user and key in flat]
    return {k: v for implied in kept for k, v in implied.items()} | _implied(flat) | flat


def _dotted(values: Mapping[Any, Any], prefix: str) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in values.items():
        key = prefix + str(name).lower()
        if key in KEYS:
            flat[key] = value
        elif key in SECTIONS and isinstance(value, Mapping | None):
            flat |= _dotted(value or {}, f"{key}.")
        elif isinstance(value, Mapping) and value:
            raise UsageError(explain_unknown(f"{key}.{next(iter(value))}"))
        else:
            raise UsageError(explain_unknown(key))
    return flat


def _implied(flat: dict[str, Any]) -> dict[str, Any]:
    """What these keys say of others, in place of what an earlier source said."""
    implied: dict[str, Any] = {factor: 1 for key, factor in GROWN_BY.items() if key in flat}
    if flat.get("network.module"):
        implied["network.kind"] = "custom"
    elif str(flat.get("network.kind", "custom")).lower() != "custom":
        implied["network.module"] = None
    return implied


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, which would silently drop a whole section."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value.lower() in seen:
                    problem = f"{key.value} appears twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value.lower())
        return super().construct_mapping(node, deep)


def _parse_yaml(text: str, where: str) -> Any:
    try:
        return yaml.load(text, _UniqueKeyLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        tab = "'\\t'" in str(error.problem)
        problem = "it has a tab, and YAML is indented with spaces" if tab else error.problem
        raise UsageError(f"{where}, line {line}: {problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UsageError(f"{where} is not YAML: {str(error).splitlines()[0]}") from None
