"""The learner for games that hide something: a policy gradient with a moving magnet.

Plain self-play goes round in circles there, each policy a reply to the last. Magnetic mirror
descent (Sokota et al. 2023) damps that by pulling the policy towards a *magnet*. Here there are two
pulls. One is towards the running average of the weights, and fades as they come to rest. The other,
the barrier, is towards random play, and is lowered as the run goes on. The actors play the newest
weights, and a checkpoint plays the average.
"""

import copy
import functools

import torch
from torch import Tensor

from sparring.config.schema import Config
from sparring.equilibrium.tree import Limit
from sparring.equilibrium.walk import Walk, walk
from sparring.learner.exact import ExactTrainer
from sparring.learner.learner import Learner
from sparring.learner.losses import MASKED_LOGIT
from sparring.learner.precision import DTYPES
from sparring.learner.trainer import Trainer
from sparring.learner.window import Samples, Window
from sparring.models.networks.network import Network, in_precision

MOST_RATIO = 3.0  # of an action's chance now to its chance when it was played
LEAST_CHANCE = 1e-6  # which a stored policy's 16 bits still hold
LEAST_SPREAD = 1e-4


class GradientTrainer(Trainer):
    def __init__(self, network: Network, config: Config) -> None:
        super().__init__(network, config.learner)
        self._gradient, self._acting = config.gradient, copy.deepcopy(self.averaged)
        game = network.encoding.game
        self._turns = max(1, game.typical_length / game.players)  # of one player
        self._barrier = torch.zeros((), device=self.device)

    def acting(self) -> Network:
        self._acting.load_state_dict(self.network.state_dict())
        return self._acting

    def _prepare(self, window: Window, joined: int) -> None:
        super()._prepare(window, joined)
        self._barrier.fill_(self._gradient.barrier_at(self.steps) / self._turns)

    def _losses(self, network: Network, samples: Samples) -> Tensor:
        """The policy's has the gradient of the objective, and the value of the policy's entropy."""
        config, legal = self._gradient, samples.legal
        with in_precision(self.device, DTYPES[self.precision]):
            heads = network.for_actions(samples.planes, samples.actions)
            magnet = heads.policy.detach()
            if config.magnet:
                magnet = self.averaged.for_actions(samples.planes, samples.actions).policy
        log_policy, log_magnet = (
            each.float().masked_fill(~legal, MASKED_LOGIT).log_softmax(dim=1) * legal
            for each in (heads.policy, magnet)
        )
        targets = samples.value.reshape(len(legal), -1)
        # In standard deviations, so that no setting depends on the game's units.
        errors = (targets - heads.value.float().tanh()) / targets[:, 0].std().clamp(
            min=LEAST_SPREAD
        )
        with torch.no_grad():
            policy, played = log_policy.exp() * legal, samples.policy.clamp(min=LEAST_CHANCE)
            gain = samples.taken * errors[:, :1] * (policy / played).clamp(max=MOST_RATIO)
            pull = config.magnet * (log_magnet - log_policy)
            pull -= (policy * pull).sum(dim=1, keepdim=True)
            weights = gain + policy * pull + self._barrier / legal.sum(dim=1, keepdim=True)
            entropy = -(policy * log_policy).sum(dim=1).mean()
        objective = (weights * log_policy).sum(dim=1).mean()
        return torch.stack([entropy + objective.detach() - objective, errors.square().mean() / 2])


class GradientLearner(Learner):
    def _new_trainer(self, network: Network) -> Trainer:
        if self._config.gradient.exact:
            return ExactTrainer(network, self._config, self._walk)
        return GradientTrainer(network, self._config)

    @functools.cached_property
    def _walk(self) -> Walk:
        return walk(self._game, Limit())
