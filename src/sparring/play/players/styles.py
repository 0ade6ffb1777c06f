"""Generated styles: bots that mix a game's heuristics at random, each made from its number."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.games import Floats, Game, States
from sparring.play.players.player import Actions

HELD_OUT = 1_000_000  # lower numbers are for audits, and self-play never meets them
MAX_NUMBER = 10**9
CONTRARY = 0.15  # the chance that a style seeks the opposite of what a heuristic advises
CELL_SHARE = (0.15, 0.6)  # never 0, or a style could be one of the league's bots


@dataclass(frozen=True)
class Styles:
    """A weight of 1 gives any heuristic about the same say in the choice of a move."""

    weights: Floats  # [N, heuristics + likings]: for a stone on each cell, or else for each action
    depths: NDArray[np.int64]  # [N], in plies

    def __len__(self) -> int:
        return len(self.depths)

    def __getitem__(self, rows: ArrayLike | slice) -> "Styles":
        index = rows if isinstance(rows, slice) else np.asarray(rows)
        return Styles(self.weights[index], self.depths[index])

    def __add__(self, more: "Styles") -> "Styles":
        weights = np.concatenate([self.weights, more.weights])
        return Styles(weights, np.concatenate([self.depths, more.depths]))

    def moves(self, game: Game, states: States, seed: int) -> Actions:
        """Style i moves in position i. A single style moves in all of them."""
        each = self[np.zeros(len(states), np.int64)] if len(self) == 1 else self
        return game.mix_moves(states, seed, each.weights / _survey(game)[0], each.depths)


def generate(game: Game, numbers: Iterable[int]) -> Styles:
    heuristics, weights, depths = len(game.styles) - 1, [], []
    images = game.liking_images
    for number in numbers:
        rng = np.random.default_rng(number)
        mix = rng.dirichlet(np.full(heuristics, 0.5)) if heuristics else np.zeros(0)
        mix *= np.where(rng.random(heuristics) < CONTRARY, -1, 1)
        cells = rng.normal(size=len(images[0]))
        if rng.random() < 0.5:  # most people think the same of all four corners
            cells = cells[images].mean(axis=0)
        cells *= rng.uniform(*CELL_SHARE) / math.sqrt(np.mean(cells**2))
        weights.append(np.concatenate([mix, cells]))
        depths.append(rng.integers(1, deepest(game) + 1))
    shape = (len(depths), heuristics + images.shape[1])
    return Styles(np.array(weights, np.float32).reshape(shape), np.array(depths, np.int64))


def deepest(game: Game) -> int:
    if not game.is_duel:
        return 1
    return game.style_depth or max(1, int(math.log(game.style_leaves, max(2, _survey(game)[1]))))


def describe(game: Game, style: Styles) -> str:
    """Such as "60% greedy, 25% anti-mobility, depth 2"."""
    if len(game.styles) <= 2:  # `random`, and one heuristic that it cannot mix with any other
        return "habits in its choice of actions" + f", depth {style.depths[0]}" * game.is_duel
    mix = style.weights[0, : len(game.styles) - 1]
    shares = np.abs(mix) / np.abs(mix).sum()
    parts = [
        f"{shares[i]:.0%} {'anti-' * int(mix[i] < 0)}{game.styles[i + 1]}"
        for i in np.argsort(-shares)[:3]
        if shares[i] >= 0.1
    ]
    return ", ".join([*parts, f"depth {style.depths[0]}"])


@functools.cache
def _survey(game: Game) -> tuple[Floats, float]:
    """How much each weight's feature differs between a position's moves, and how many those are."""
    states = game.random_positions(256, np.random.default_rng(0))
    rows, actions = np.nonzero(game.legal(states))
    after = game.play(states[rows], actions)
    siblings = rows[1:] == rows[:-1]
    heuristics = np.abs(np.diff(game.heuristics(after), axis=0)[siblings])
    # Medians, because a heuristic may give a won position a huge score.
    units = [np.median(each[each > 0]) if each.any() else 1 for each in heuristics.T]
    apart = game.liking_distances(after[1:][siblings], after[:-1][siblings])
    units += [np.median(apart) if len(apart) else 1] * game.liking_images.shape[1]
    return np.array(units, np.float32), len(rows) / len(states)
