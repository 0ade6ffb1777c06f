"""What the learners of all recipes have in common, and what a run asks of them."""

from __future__ import annotations

import json
import math
from abc import ABC, abstractmethod
from dataclasses import replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic

import numpy as np

from sparring.config.schema import Config, ReplayConfig
from sparring.errors import DivergedError
from sparring.games import get_game
from sparring.learner.publishing import Snapshot
from sparring.learner.reports import Hardware, LearnerReport
from sparring.models.inference.weights import Tensors, Weights
from sparring.replay.held_out import HeldOutLosses, Losses, SplitWindow, W
from sparring.run.checkpoints import MODEL_FILE, STATE_FILE, TENSORS_FILE
from sparring.storage.storage import Files

if TYPE_CHECKING:
    from sparring.models.networks.network import Network


class BaseLearner(ABC, Generic[W]):
    """Takes in games, trains on them, and hands out weights and checkpoints."""

    steps: int  # in the life of the run
    why_eager: str | None = None  # why it does without CUDA graphs, if it wanted them
    held_out_updates: int  # between batches of held-out positions

    def __init__(self, config: Config) -> None:
        self._config, self._game = config, get_game(config.game)
        self._rng = np.random.default_rng(config.seed)
        self._notices: list[str] = []
        self._build()
        self.window = SplitWindow(config.replay, self._new_window)
        self._held_out = HeldOutLosses(self.held_out_updates, self.measure_held_out)

    def train(
        self, steps: int, seconds: float = math.inf, steps_per_second: float = 0
    ) -> LearnerReport:
        """At least one step and at most `steps`, stopping early when the time is up.

        The batch may grow with `steps_per_second`, the rate at which games earn them.
        """
        first = self.steps
        report = self._train(max(1, steps), seconds, steps_per_second)
        if not np.isfinite(list(report.losses.values())).all():
            raise DivergedError(f"the loss is NaN or infinite at step {self.steps}")
        joined = (report.batch_size or 0) // self._config.learner.batch_size or 1
        held_out = self._held_out.after(self.steps, self.steps - first, joined)
        notices, self._notices = tuple(self._notices), []
        return replace(report, window=len(self.window), held_out_losses=held_out, notices=notices)

    def measure_held_out(self, rng: np.random.Generator) -> Losses:
        """On one batch of held-out positions, if there are any."""
        return self._measure(self.window.held_out, rng) if len(self.window.held_out) else {}

    def weights(self, version: int) -> Weights:
        return self.snapshot(version).weights(version)

    def playing_network(self) -> Network | None:
        """For an inference server. None if only actors can evaluate what plays."""
        return None

    def tensors(self, version: int) -> Tensors | None:
        """The same network, for a server in another process."""
        return None

    def checkpoint(self) -> Files:
        (snapshot := self.snapshot(0, search_only=False)).checked()
        tensors, state = self._save()
        text = json.dumps(state | {"sampler": self._rng.bit_generator.state})
        return {MODEL_FILE: snapshot.model, TENSORS_FILE: tensors, STATE_FILE: text.encode()}

    def restore(self, files: Files) -> None:
        state = json.loads(files[STATE_FILE])
        self._rng.bit_generator.state = state["sampler"]
        self._restore(files, state)

    @abstractmethod
    def hardware(self) -> Hardware: ...

    @abstractmethod
    def snapshot(self, seed: int, *, search_only: bool = True) -> Snapshot:
        """Of the model that plays: with `search_only` in self-play, and otherwise anywhere."""

    @abstractmethod
    def _build(self) -> None:
        """Makes the untrained model."""

    @abstractmethod
    def _new_window(self, part: ReplayConfig) -> W: ...

    @abstractmethod
    def _train(self, steps: int, seconds: float, steps_per_second: float) -> LearnerReport:
        """The report leaves out the window, the held-out losses and the notices."""

    @abstractmethod
    def _measure(self, window: W, rng: np.random.Generator) -> Losses:
        """With nothing learnt."""

    @abstractmethod
    def _save(self) -> tuple[bytes, dict[str, Any]]:
        """Weights as safetensors, and the rest as plain values, with the steps under `trainer`."""

    @abstractmethod
    def _restore(self, files: Files, state: dict[str, Any]) -> None: ...


def new_learner(config: Config) -> BaseLearner[Any]:
    learner: BaseLearner[Any] = resolve_name(config.recipe.learner)(config)
    return learner
