"""A player's network as a torch module, for the Python API."""

from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import nn

from sparring.errors import UsageError
from sparring.games import DEFAULT_GAME, GameSpec, chosen_game, get_game
from sparring.models.inference.model import Model
from sparring.models.networks.custom import CHECKED_ROWS, TOLERANCE, CustomNetwork
from sparring.models.networks.network import Network, Observing
from sparring.models.networks.reading import read_network
from sparring.play.players.spec import bare, is_model, read_model, run_and_checkpoint, run_of
from sparring.run.best import find_checkpoint
from sparring.run.checkpoints import TENSORS_FILE


def load_network(
    player: str | Path, game: GameSpec | None = None, *, module: str | None = None
) -> nn.Module:
    """Of a run, RUN@N, a model file or `builtin`, in eval mode.

    It takes observations [N, ...] and gives the policy's logits [N, actions] and the values [N, 1].
    A network of your own needs its `module`, as FILE.py:CLASS, and only then is that code run.
    """
    if not is_model(spec := str(player).strip()) or bare(spec) != spec:
        raise UsageError(f"load_network takes a run, RUN@N, a model file or builtin, not {spec!r}")
    given = chosen_game(game)
    model = Model(read_model(spec, given or get_game(DEFAULT_GAME)), spec, given)
    if not model.spec.is_network:
        kind = "table" if model.table else "classic model"
        raise UsageError(f"{spec} is a {kind}, and has no neural network")
    if model.spec.network.architecture.needs_module != bool(module):
        raise UsageError(
            f"{spec} is a built-in network, so leave out module="
            if module
            else f"{spec} is a module of its user's own, and Sparring runs no code that a model "
            'names. If you trust it, add module="FILE.py:CLASS"'
        )
    with torch.random.fork_rng(devices=[]):  # a new network draws weights, which are then replaced
        return Observing(_custom(model, module) if module else read_network(model))


def _custom(model: Model, module: str) -> Network:
    """A run has every tensor of the module. A model file has those that its answers depend on."""
    config, prefix = model.spec.network, "network."
    tensors = {name: torch.tensor(x) for name, x in model.tensors.items()}
    if run := run_of(model.name):
        number = find_checkpoint(run, run_and_checkpoint(model.name)[1])
        tensors = safetensors.torch.load(run.checkpoints.read(number, TENSORS_FILE))
        config, prefix = run.config().network, "averaged."
    network = CustomNetwork(model.game, config.model_copy(update={"module": module})).eval()
    for name, own in network.state_dict().items():
        if (stored := tensors.get(prefix + name)) is not None and stored.shape == own.shape:
            own.copy_(stored)
    planes = model.game.observe(model.game.random_positions(CHECKED_ROWS, np.random.default_rng(0)))
    found = Observing(network)(torch.from_numpy(planes))[0].detach()
    if not np.allclose(found, model.evaluate_planes(planes)[0], TOLERANCE, TOLERANCE):
        raise UsageError(
            f"{module} does not give the answers of {model.name}: name the module that it was "
            "trained with, and its run rather than a file in int8"
        )
    return network
