"""The learner of a network's policy and value, from the targets that a search gives."""

import math
import sys
import time
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sparring.config.growth import network_at, value_lambda_at
from sparring.config.loading import override
from sparring.config.schema import ReplayConfig
from sparring.errors import DivergedError
from sparring.games import draw_seed
from sparring.games.pieces import piece_planes
from sparring.gpu.device import read_gpu
from sparring.heartbeat import beat
from sparring.learner.base import BaseLearner
from sparring.learner.catching_up import Incumbent
from sparring.learner.finding import find_patterns, is_time_to_find, network_keys
from sparring.learner.precision import without_denormals
from sparring.learner.publishing import CALIBRATION_POSITIONS, PROBE_POSITIONS, Snapshot
from sparring.learner.reports import Hardware, LearnerReport
from sparring.learner.schedule import joined_steps, updates
from sparring.learner.trainer import Trainer
from sparring.learner.window import Window
from sparring.models.inference.model import Model
from sparring.models.inference.weights import Tensors
from sparring.models.networks import build_network
from sparring.models.networks.network import Heads, Network
from sparring.models.networks.reading import read_network
from sparring.models.networks.widening import can_widen, widen
from sparring.replay.held_out import Losses, held_out_room
from sparring.run.checkpoints import FOUND_KEY, MODEL_FILE, TENSORS_FILE
from sparring.storage.storage import Files

WINDOW_SHARE = 0.5  # of a GPU's free memory; the rest is for updates, and for the server
CATCHING_UP = "the network has changed: the old one plays until the new one has learnt as much"


class Learner(BaseLearner[Window]):
    held_out_updates = 32  # a held-out batch costs under half a step

    def _build(self) -> None:
        torch.manual_seed(int(self._rng.integers(2**32)))
        self._start_afresh(0)
        self._gpu = read_gpu(self.trainer.device)
        self._capacity = self._config.replay.window_positions  # as the user last heard of it
        self._incumbent: Incumbent | None = None
        self._found: dict[str, Any] = {}  # the network's keys that finding patterns has set
        if problem := self.trainer.why_eager:
            self.why_eager = problem
            self._notices.append(f"the learner runs the network without CUDA graphs: {problem}")

    @property
    def steps(self) -> int:
        return self.trainer.steps

    @steps.setter
    def steps(self, steps: int) -> None:
        self.trainer.steps = steps

    def hardware(self) -> Hardware:
        trainer, gpu = self.trainer, self._gpu.name if self._gpu else None
        parameters = sum(parameter.numel() for parameter in trainer.network.parameters())
        network = self.network_config.title
        return Hardware(trainer.device.type, trainer.precision, parameters, gpu, network)

    def _train(self, steps: int, seconds: float, steps_per_second: float) -> LearnerReport:
        """A new network that is catching up takes all the steps that it can, and reports one."""
        config, trainer, incumbent = self._config.learner, self.trainer, self._incumbent
        deadline, first, warm_ups = time.perf_counter() + seconds, trainer.steps, trainer.warm_ups
        count = sys.maxsize if incumbent else steps
        with without_denormals():
            for joined in updates(config, first, count, steps_per_second):
                trainer.step(self.window.training, joined, draw_seed(self._rng))
                beat()
                if (incumbent and self._takes_over(joined)) or time.perf_counter() >= deadline:
                    break
        losses = self._by_head(trainer.take_losses())
        if network_at(self._config, trainer.steps) != self.network_config:
            self._grow()
        self._follow_lambda()
        if is_time_to_find(self._config, self.steps, self.window.training):
            self._find_patterns()
        room, wanted = self.window.training.capacity, self._config.replay.window_positions
        if room < self._capacity:
            self._capacity = room
            self._notices.append(
                f"the GPU's memory has room for a window of {room:,} positions, "
                f"and not the {wanted:,} of replay.window_positions"
            )
        return LearnerReport(
            steps=1 if incumbent else trainer.steps - first,
            losses=losses,
            catching_up=incumbent is not None,
            set_up=trainer.warm_ups > warm_ups or trainer is not self.trainer,
            batch_size=joined_steps(config, trainer.steps, steps_per_second) * config.batch_size,
            window_room=room if room < wanted else None,
        )

    @property
    def catching_up(self) -> bool:
        return self._incumbent is not None

    def _measure(self, window: Window, rng: np.random.Generator) -> Losses:
        samples = window.sample(self._config.learner.batch_size, rng)
        with without_denormals():
            return self._by_head(self.trainer.measure(samples))

    def playing_network(self) -> Network | None:
        """None while an incumbent plays, of which there is only the model file."""
        if not self.trainer.is_finite():
            raise DivergedError(f"the network is NaN or infinite at step {self.trainer.steps}")
        return None if self._incumbent else self.trainer.acting()

    def tensors(self, version: int) -> Tensors:
        return Tensors(version, self.network_config, self.trainer.playing_tensors())

    def snapshot(self, seed: int, *, search_only: bool = True) -> Snapshot:
        if network := self.playing_network():
            model = (network if search_only else self.trainer.averaged).to_onnx(
                search_only=search_only
            )
        else:
            assert self._incumbent is not None
            model = self._incumbent.data
        # Its own generator, so that how often weights are asked for does not change training.
        count, rng = PROBE_POSITIONS + CALIBRATION_POSITIONS, np.random.default_rng(seed)
        is_young, game = len(self.window) < count, self._game
        if not is_young:
            states, legal = self.window.training.latest(count, rng)
        # A sparse network's kernel cannot read the observations that release 0.2.0 stored.
        if is_young or (states.ndim > 2 and game.packs_states):
            states = game.random_positions(count, rng)
            states, legal = game.stored(states), game.legal(states)
        return Snapshot(self.trainer.steps, model, states, legal, self._config.actors.int8)

    def _save(self) -> tuple[bytes, dict[str, Any]]:
        tensors, rest = self.trainer.save()
        state: dict[str, Any] = {"trainer": rest}
        if self._found:
            state[FOUND_KEY] = self._found
        if self._incumbent:
            patterns = self.trainer.network.encoding.patterns
            state["catching_up"] = {
                "steps": self._incumbent.steps,
                "patterns": patterns,
                "incumbent_steps": self._incumbent.own_steps,
            }
        return tensors, state

    def _restore(self, files: Files, state: dict[str, Any]) -> None:
        """If the checkpoint has another network than the config, that becomes the incumbent."""
        data = files[MODEL_FILE]
        if FOUND_KEY in state and self._config.network.architecture.finds_patterns:
            self._take_found(state[FOUND_KEY])
        behind, steps = state.get("catching_up"), state["trainer"]["steps"]
        model = Model(data, "the checkpoint", self._game)
        patterns = tuple(behind["patterns"]) if behind else model.encoding.patterns
        own_steps = behind["incumbent_steps"] if behind else steps
        self._size_for(steps)
        trainer = self.trainer
        if patterns == trainer.network.encoding.patterns and trainer.fits(files[TENSORS_FILE]):
            trainer.restore(files[TENSORS_FILE], state["trainer"])
            self._incumbent = Incumbent(model, data, own_steps, behind["steps"]) if behind else None
        else:
            self._incumbent = Incumbent(model, data, own_steps)
            if can_widen(model.spec.network, network_at(self._config, own_steps), self._game):
                self._widen(read_network(model), own_steps)
            else:
                self._size_for(0)
        self._notices += [CATCHING_UP] * bool(self._incumbent)
        self._follow_lambda()

    def _follow_lambda(self) -> None:
        """For the games still to come."""
        for window in (self.window.training, self.window.held_out):
            window.value_lambda = value_lambda_at(self._config, self.steps)

    def _start_afresh(self, steps: int) -> None:
        """With random weights, in the network that the run has at that step."""
        self.network_config = network_at(self._config, steps)
        self.trainer = self._new_trainer(build_network(self._game, self.network_config))

    def _new_trainer(self, network: Network) -> Trainer:
        return Trainer(network, self._config.learner)

    def _size_for(self, steps: int) -> None:
        if network_at(self._config, steps) != self.network_config:
            self._start_afresh(steps)

    def _widen(self, old: Network, steps: int) -> None:
        self._size_for(steps)
        widen(old, wider := build_network(self._game, self.network_config))
        self.trainer.start_from(wider.state_dict())
        self.trainer.steps = steps

    def _grow(self) -> None:
        """The larger network plays as the old one did, so it has nothing to catch up on."""
        self._widen(self.trainer.averaged.cpu(), self.trainer.steps)
        self._notices.append(f"the network has grown to {self.network_config.title}")

    def _find_patterns(self) -> None:
        """The network with their tables plays as the MLP did, since nothing reads them yet."""
        old, pieces = self.trainer.averaged, self._config.network.pieces or piece_planes(self._game)
        patterns = find_patterns(old, self.window.training, pieces)
        self._take_found(network_keys(patterns, pieces))
        self._widen(old.cpu(), self.trainer.steps)
        found = f"the network has found its patterns: {', '.join(patterns)}"
        self._notices.append(found if patterns else "no pattern helps the network; it stays an MLP")

    def _take_found(self, keys: dict[str, Any]) -> None:
        self._found, self._config = keys, override(self._config, {"network": keys})

    def _new_window(self, part: ReplayConfig) -> Window:
        replay, most_bytes = self._config.replay, math.inf
        if gpu := self._gpu:
            share = part.window_positions / (replay.window_positions + held_out_room(replay))
            most_bytes = share * WINDOW_SHARE * (gpu.total_memory_bytes - gpu.memory_bytes)
        value_lambda = self._config.learner.value_lambda
        return Window(self._game, part, value_lambda, self.trainer.device, most_bytes)

    def _takes_over(self, steps: int) -> bool:
        assert self._incumbent is not None
        self._incumbent.steps += steps
        batch = self._config.learner.batch_size
        if notice := self._incumbent.hands_over(self.trainer, self.window, batch):
            self._incumbent = None
            self._notices = [*(each for each in self._notices if each != CATCHING_UP), notice]
        return bool(notice)

    @staticmethod
    def _by_head(losses: Tensor) -> Losses:
        return dict(zip(Heads._fields, losses.tolist(), strict=False))
