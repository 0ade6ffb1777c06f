"""The policy gradient in a game whose whole tree can be walked, where it need not be sampled.

A table takes exact steps of mirror descent with the network as its magnet, and the network learns
the table's policy at the positions that the actors meet. The table looks ahead to the others'
replies, so the network does not go round in circles however slowly it learns a rare position.
"""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from sparring.config.schema import Config
from sparring.equilibrium.mirror import MirrorDescent
from sparring.equilibrium.sequences import Sequences
from sparring.equilibrium.tree import Strategy
from sparring.equilibrium.walk import Walk
from sparring.learner.trainer import Trainer
from sparring.learner.window import Samples, Window
from sparring.models.networks.network import Network

TABLE_STEPS = 4  # for each look at the network
ENDS_FOR_A_SAMPLE = 4  # of the tree, which those steps go over in the time that a sample takes
FEWEST_SAMPLES = 2048  # between two looks
ROWS_AT_ONCE = 4096


class ExactTrainer(Trainer):
    def __init__(self, network: Network, config: Config, walk: Walk) -> None:
        super().__init__(network, config.learner)
        self._gradient, self._walk, self._game = config.gradient, walk, network.encoding.game
        self._sequences = Sequences(walk.tree)
        planes = torch.from_numpy(self._game.observe(walk.states)).half().to(self.device)
        self._hashing = torch.randint(
            2**62, planes.flatten(1).shape[1:], generator=torch.Generator().manual_seed(0)
        ).to(self.device)
        # Where an observation leaves out what a player has seen, several sets share one.
        self._keys, owners = self._key(planes).unique(return_inverse=True)
        self._planes = planes.new_empty(len(self._keys), *planes.shape[1:])
        self._planes[owners] = planes
        self._rows = owners.cpu().numpy()[walk.set_of_slot]  # for each slot
        self._policies = torch.zeros(len(self._keys), self._game.actions, device=self.device)
        self._values = torch.zeros(len(self._keys), device=self.device)
        cost = len(self._keys) + len(walk.tree.payoffs) // ENDS_FOR_A_SAMPLE
        self._interval = max(FEWEST_SAMPLES, cost) // config.learner.batch_size  # in steps
        game = self._game
        self._choices = max(1, game.typical_length / game.players) * game.survey.branching
        self._table: MirrorDescent | None = None
        self._looked_at = 0

    def _prepare(self, window: Window, joined: int) -> None:
        super()._prepare(window, joined)
        if self._table is None or self.steps >= self._looked_at + self._interval:
            self._looked_at = self.steps
            self._improve()

    def _improve(self) -> None:
        """The table is not saved: after a resume it starts again from the network."""
        magnet, config = self._strategy(), self._gradient
        self._table = table = self._table or MirrorDescent(self._sequences, magnet)
        for _ in range(TABLE_STEPS):
            table.step(magnet, config.magnet, config.barrier_at(self.steps) / self._choices)
        rows, actions, count = self._rows, self._walk.action_of_slot, len(self._keys)
        flows = (table.reach * self._sequences.plan(table.strategy))[1:]
        shares = flows / np.bincount(rows, flows, count)[rows]
        policies = np.bincount(rows * self._game.actions + actions, shares, self._policies.numel())
        values = np.bincount(rows, shares * table.values[1:], count) / self._game.max_return
        self._policies.copy_(torch.from_numpy(policies).view_as(self._policies))
        self._values.copy_(torch.from_numpy(values).clamp_(-1, 1))

    @torch.no_grad()
    def _strategy(self) -> Strategy:
        """The network's."""
        self.network.eval()
        parts = [self.network(each.float()).policy for each in self._planes.split(ROWS_AT_ONCE)]
        self.network.train()
        logits = torch.cat(parts).double().cpu().numpy()[self._rows, self._walk.action_of_slot]
        highest = np.full(len(self._keys), -np.inf)
        np.maximum.at(highest, self._rows, logits)
        return self._sequences.normalised(np.r_[1, np.exp(logits - highest[self._rows])])

    def _losses(self, network: Network, samples: Samples) -> Tensor:
        rows = torch.searchsorted(self._keys, self._key(samples.planes))
        rows = rows.clamp_(max=len(self._keys) - 1)
        values = samples.value.clone()
        values.view(len(rows), -1)[:, 0] = self._values[rows]
        policy = self._policies[rows].gather(1, samples.actions) * samples.legal
        return super()._losses(network, replace(samples, policy=policy, value=values))

    def _key(self, planes: Tensor) -> Tensor:
        """A hash of each observation's bits, as the replay stores them."""
        bits = (planes.flatten(1).half() + 0).view(torch.int16)
        return (bits * self._hashing).sum(dim=1)
