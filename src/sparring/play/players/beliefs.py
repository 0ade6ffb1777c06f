"""What a player should believe of what is hidden, if the others play as a model does."""

import numpy as np
from numpy.typing import NDArray

from sparring.games import CHANCE, States, draw_seed
from sparring.games.transcripts import Moves
from sparring.games.views import Recall, recall, sight, sights
from sparring.models.inference.model import Model
from sparring.play.players.player import Player, even_chances
from sparring.play.players.sampling import SamplingPlayer
from sparring.play.players.wrappers import WithBlunders

ENOUGH, FEWEST = 256, 32  # states that fit
LINES_AT_ONCE, MOST_TRIES = 1024, 8  # for each of the player's turns
STRAY_SHARE = 0.05  # of the others' moves are random, so that no move of a person's is impossible
CANDIDATES, DRAWN = 4096, 1024  # states that are weighed, and those drawn by their weights
MOST_KEPT = 256  # sets of states
NOBODY = -100  # in place of a seat


def until_turn_of(seat: int, states: States, others: Player, rng: np.random.Generator) -> States:
    """Plays on until that player is to move, or the game is over."""
    game, states = others.game, states.copy()
    while len(rows := np.flatnonzero(~game.over(states) & (game.mover(states) != seat))):
        going = states[rows]
        actions = game.random_moves(going, draw_seed(rng))
        if (chooses := game.mover(going) != CHANCE).any():
            actions[chooses] = others.choose(going[chooses], [()] * chooses.sum(), draw_seed(rng))
        states[rows] = game.play(going, actions)
    return states


class Beliefs:
    """They follow only from what the mover has seen and done.

    The game's own samples ignore what the others' moves give away: after a bet, they take a strong
    hand for no likelier than before. So where the game knows the line to each, they are weighed by
    Bayes' rule. Elsewhere a particle filter plays whole lines, and keeps those that fit. The
    samples serve as they are only where too few fit, as after a long deal.
    """

    def __init__(self, model: Model) -> None:
        self._game = model.game
        self._model = SamplingPlayer(model)
        self._others = WithBlunders(self._model, STRAY_SHARE)
        self._kept: dict[tuple[int, Recall, bytes], States] = {}

    def states(self, state: States, moves: Moves) -> States:
        """That the mover cannot tell from `state`, to which `moves` led. There may be none."""
        game = self._game
        if game.lines_to(state, moves) is not None:
            return self._weighed(state, moves)
        if game.players > 1 and len(found := self._filtered(state, moves)):
            return found
        return game.possible(state, ENOUGH, 0)

    def _weighed(self, state: States, moves: Moves) -> States:
        states = self._game.possible(state, CANDIDATES, 0)
        lines = np.asarray(self._game.lines_to(states, moves))
        totals = self._likelihoods(lines, int(self._game.mover(state)[0])).cumsum()
        # Evenly spaced draws add less noise than random ones.
        drawn = totals.searchsorted((np.arange(DRAWN) + 0.5) / DRAWN * totals[-1])
        return np.asarray(states[drawn])

    def _likelihoods(self, lines: NDArray[np.int64], seat: int) -> NDArray[np.float64]:
        """Of the others' moves in each line."""
        game, rows = self._game, np.arange(len(lines))
        states, likelihoods = game.start(len(lines)), np.ones(len(lines))
        for actions in lines.T:
            if game.mover(states[:1])[0] not in (seat, CHANCE):
                own, stray = self._model.chances(states), even_chances(game, states)
                likelihoods *= (own + STRAY_SHARE * (stray - own))[rows, actions]
            states = game.play(states, actions)
        return likelihoods

    def _filtered(self, state: States, moves: Moves) -> States:
        game = self._game
        seat, found = int(game.mover(state)[0]), game.start(1)
        turns = recall(game, moves, seat)
        if len(self._kept) > MOST_KEPT:
            self._kept.clear()
        for turn, seen in enumerate([*(each for each, _ in turns), sight(game, state)]):
            if (key := (seat, turns[:turn], seen)) not in self._kept:
                if turn:
                    found = found[game.legal(found)[:, action := turns[turn - 1][1]]]
                    found = game.play(found, np.full(len(found), action))
                self._kept[key] = self._fitting(found, seat, seen)
            if not len(found := self._kept[key]):
                break
        return found

    def _fitting(self, before: States, seat: int, seen: bytes) -> States:
        game, rng, found = self._game, np.random.default_rng(0), before[:0]
        for tries in range(1, MOST_TRIES + 1 if len(before) else 0):
            starts = before[rng.integers(len(before), size=LINES_AT_ONCE)]
            reached = until_turn_of(seat, starts, self._others, rng)
            reached = reached[~game.over(reached)]
            fits = [each == seen for each in sights(game, reached)]
            found = np.concatenate([found, reached[np.array(fits, bool)]])
            if len(found) >= ENOUGH or len(found) * MOST_TRIES < FEWEST * tries / 4:
                break
        return found[:ENOUGH] if len(found) >= FEWEST else found[:0]
