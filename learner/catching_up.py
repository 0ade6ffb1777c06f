"""A run's earlier network, which goes on playing until a new one has learnt as much."""

import numpy as np
import torch

from sparring.learner.losses import head_losses
from sparring.learner.trainer import Trainer
from sparring.learner.window import Samples, Window
from sparring.models.inference.model import Model
from sparring.models.networks.network import Heads
from sparring.replay.held_out import SplitWindow

EXAM_STEPS = 100  # between comparisons of the two networks
EXAM_BATCHES, EXAM_BATCH = 8, 256
FEWEST_HELD_OUT = 1000  # positions; with fewer, they are compared on the training games
CLOSE_ENOUGH = 1.005  # times the incumbent's loss
MOST_PASSES = 10  # over the window; a network that is too small never catches up
SURE = 1 - 1e-6


class Incumbent:
    """`steps` counts those that its successor has taken."""

    def __init__(self, model: Model, data: bytes, own_steps: int, steps: int = 0) -> None:
        self.model, self.data, self.steps = model, data, steps
        self.own_steps = own_steps
        self._examined_at = -EXAM_STEPS

    def hands_over(self, trainer: Trainer, window: SplitWindow[Window], batch: int) -> str | None:
        """If the successor takes over now, what to tell the user."""
        if self.steps < self._examined_at + EXAM_STEPS:
            return None
        self._examined_at, rng = self.steps, np.random.default_rng(0)
        games = window.held_out if len(window.held_out) >= FEWEST_HELD_OUT else window.training
        exams = [games.sample(EXAM_BATCH, rng) for _ in range(EXAM_BATCHES)]
        old = np.mean([self._loss(exam) for exam in exams])
        new = np.mean([float(trainer.measure(exam, averaged=True)[:2].sum()) for exam in exams])
        losses = f"its policy and value loss is {new:.3f}, and the old one's {old:.3f}"
        if new <= CLOSE_ENOUGH * old:
            steps = f"{self.steps:,} step{'s' * (self.steps > 1)}"
            return f"the new network has caught up after {steps}, and plays: {losses}"
        if self.steps * batch >= MOST_PASSES * len(window):
            return (
                f"the new network takes over, though {MOST_PASSES} passes over the stored games "
                f"have not brought it level: {losses}"
            )
        return None

    def _loss(self, samples: Samples) -> float:
        answers = self.model.evaluate_planes(samples.planes.cpu().numpy())
        logits, values = (torch.from_numpy(each).to(samples.planes.device) for each in answers)
        logits = logits.gather(1, samples.actions)
        losses = head_losses(Heads(logits, values.clamp(-SURE, SURE).atanh()[:, None]), samples)
        return float(losses.policy + losses.value)
