"""The first checkpoint of a run that starts from another player's weights."""

import json

import safetensors.numpy

from sparring.config.loading import override
from sparring.config.schema import Config, NetworkConfig
from sparring.errors import UsageError
from sparring.games import get_game
from sparring.learner.learner import Learner
from sparring.learner.value_learner import ValueLearner
from sparring.models.inference.model import Model
from sparring.models.networks.reading import read_network
from sparring.models.resizing import resized
from sparring.play.players.spec import bare, is_model, read_model, run_and_checkpoint, run_of
from sparring.run.best import find_checkpoint
from sparring.run.checkpoints import MODEL_FILE, STATE_FILE, TENSORS_FILE
from sparring.storage.storage import Files

# A model file does not say how long it was trained. A new run's high learning rate would undo it,
# so its schedule starts so many `learner.decay_steps` in, at a fifth of the rate.
MATURITY = 24


def inherit(config: Config, spec: str) -> tuple[NetworkConfig, Files]:
    """The network of a run, a checkpoint or a model file, and a checkpoint with its weights."""
    game = get_game(config.game)
    if not is_model(spec) or bare(spec) != spec.strip():
        raise UsageError(f"--from takes a run, RUN@N, a model file or builtin, not {spec!r}")
    data = read_model(spec, get_game(game.name) if game.has_sizes else game)
    model = Model(data, spec, None if game.has_sizes else game)  # refuses another game's
    if model.table:
        raise UsageError(f"{spec} is a table, which only `resume` can train further")
    if model.game.id != game.id:
        return from_model(config, resized(model, game), spec)
    if run := run_of(spec):
        number = find_checkpoint(run, run_and_checkpoint(spec.strip())[1])
        stored, files = run.config(), run.checkpoints.load(number)[1]
        if network := _network_in(stored, files):
            return network, files
    return from_model(config, data, spec)


def _network_in(stored: Config, files: Files) -> NetworkConfig | None:
    """None if the checkpoint is from before the run's network was changed."""
    if not stored.recipe.catches_up:
        return stored.network
    if stored.network.module:  # which must not be run here
        tensors = safetensors.numpy.load(files[TENSORS_FILE])
        is_custom = any(key.startswith("network.module.") for key in tensors)
        is_whole = is_custom and "catching_up" not in json.loads(files[STATE_FILE])
        return stored.network if is_whole else None
    learner = Learner(override(stored, {"learner.device": "cpu"}))
    learner.restore(files)
    return None if learner.catching_up else learner.network_config


def from_model(config: Config, data: bytes, name: str) -> tuple[NetworkConfig, Files]:
    model = Model(data, name)
    if model.spec.network.architecture.needs_module:
        raise UsageError(
            f"training cannot go on from {name}, whose network is a module of its user's own. "
            "Name the run that it came from"
        )
    config = override(config, {"network": model.spec.network.model_dump(), "learner.device": "cpu"})
    if model.linear:
        weights = dict.fromkeys(("network", "averaged"), model.linear.weights)
        own = {TENSORS_FILE: safetensors.numpy.save(weights), MODEL_FILE: model.data}
        return config.network, _matured(config, {**ValueLearner(config).checkpoint(), **own})
    learner = Learner(config)
    learner.trainer.start_from(read_network(model).state_dict())
    return config.network, _matured(config, learner.checkpoint())


def _matured(config: Config, files: Files) -> Files:
    state = json.loads(files[STATE_FILE])
    state["trainer"]["steps"] = MATURITY * config.learner.decay_steps
    return {**files, STATE_FILE: json.dumps(state).encode()}
