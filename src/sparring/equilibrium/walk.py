"""Reads the whole tree of any Game, a ply at a time."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from sparring.equilibrium.names import Turn, decisions
from sparring.equilibrium.openspiel import has_own_recall
from sparring.equilibrium.tree import PROBES, Ints, Limit, Node, Tree, flatten
from sparring.games import CHANCE, Game, States
from sparring.games.transcripts import Moves
from sparring.games.views import sights
from sparring.heartbeat import beat

AT_ONCE = 2048  # states


@dataclass(frozen=True)
class Walk:
    """A tree, and for each of its information sets a place where a player can be asked."""

    tree: Tree
    states: States  # [sets]
    histories: list[Moves]
    set_of_slot: Ints  # [slots - 1], as slot 0 belongs to none
    action_of_slot: Ints


def walk(game: Game, limit: Limit, *, named: bool = False) -> Walk:
    """Sets and actions are only numbered unless it is `named`. It raises TooLargeError."""
    limit.check_probes(probes(game))
    walker = _Walker(game, limit)
    turns = walker.turns
    nodes = [Node(each) for each in decisions(game, turns, named=named)]
    tree = flatten(game.players, walker.depth_first(nodes), limit)
    met = [turns[number] for number in dict.fromkeys(walker.order)]
    return Walk(
        tree,
        np.concatenate([game.start(0), *(turn.state for turn in met)]),
        [turn.history for turn in met],
        np.repeat(np.arange(len(met)), [len(turn.actions) for turn in met]),
        np.array([action for turn in met for action in turn.actions], np.int64),
    )


def probes(game: Game) -> Iterator[float]:
    rng, states, widths = np.random.default_rng(0), game.start(PROBES), np.ones(PROBES)
    while (alive := ~game.over(states)).any():
        rows, actions = game.options(states := states[alive])
        counts = np.bincount(rows)
        yield (widths := widths[alive] * counts).sum()
        states = game.play(states, actions[np.cumsum(counts) - 1 - rng.integers(counts)])
        beat()


@dataclass(frozen=True)
class _Part:
    """Some neighbouring nodes of one ply."""

    states: States
    histories: list[Moves]
    recalled: Ints  # [N, players, 2]: each one's last turn and its action there, or -1


class _Walker:
    def __init__(self, game: Game, limit: Limit) -> None:
        self._game, self._limit, self._nodes = game, limit, 1
        self._reads_text = has_own_recall(game)
        self._numbers: dict[Hashable, int] = {}
        self.turns: list[Turn] = []  # one for each information set
        self.order: list[int] = []  # in which depth_first() has come to them
        self._plies: list[list[Node | int]] = []  # a decision is the number of its turn
        parts = [_Part(game.start(1), [()], np.full((1, game.players, 2), -1))]
        while parts:
            limit.check(self._nodes, len(self._plies))
            self._plies.append([])
            parts = [child for part in parts for child in self._expand(part)]

    def depth_first(self, decided: list[Node]) -> Iterator[Node]:
        """In that order the nodes of any one ply still come from left to right."""
        plies, waiting = [iter(each) for each in self._plies], [0]
        while waiting:
            node = next(plies[ply := waiting.pop()])
            if isinstance(node, int):
                self.order.append(node)
                waiting += [ply + 1] * len(self.turns[node].actions)
                yield decided[node]
            else:
                waiting += [ply + 1] * len(node.chances)
                yield node

    def _expand(self, part: _Part) -> Iterator[_Part]:
        beat()
        game, states = self._game, part.states
        over, movers = game.over(states), game.mover(states)
        rows, actions = game.options(states)
        self._nodes += len(rows)
        self._limit.check(self._nodes, 0)
        is_roll, chances = movers[rows] == CHANCE, np.zeros(len(rows))
        chances[is_roll] = game.chances(states[~over & (movers == CHANCE)])
        chances[is_roll] /= np.bincount(rows, chances)[rows[is_roll]]  # they come in 32 bits
        order = np.lexsort((actions, rows))  # a game may list one set's actions in any order
        actions, chances = actions[order], chances[order]
        bounds = np.searchsorted(rows, np.arange(len(states) + 1)).tolist()
        listed, turns = actions.tolist(), np.full(len(states), -1)
        deciding = np.flatnonzero(~over & (movers != CHANCE))
        for row, sight in zip(deciding.tolist(), self._sights(states[deciding]), strict=True):
            legal = tuple(listed[bounds[row] : bounds[row + 1]])
            turns[row] = self._turn(part, row, int(movers[row]), legal, sight)
        ends = iter(game.returns(states[over]).tolist())
        for row, (turn, is_over) in enumerate(zip(turns.tolist(), over.tolist(), strict=True)):
            if is_over:
                self._plies[-1].append(Node(payoffs=next(ends)))
            elif turn < 0:
                self._plies[-1].append(
                    Node(chances=chances[bounds[row] : bounds[row + 1]].tolist())
                )
            else:
                self._plies[-1].append(turn)
        recalled, moved = part.recalled[rows], np.flatnonzero(~is_roll)
        recalled[moved, movers[rows[moved]]] = np.c_[turns[rows[moved]], actions[moved]]
        for start in range(0, len(rows), AT_ONCE):
            some = slice(start, start + AT_ONCE)
            lines = zip(rows[some].tolist(), listed[some], strict=True)
            histories = [(*part.histories[row], action) for row, action in lines]
            yield _Part(game.play(states[rows[some]], actions[some]), histories, recalled[some])

    def _sights(self, states: States) -> list[Hashable]:
        """What each mover is shown. Where nothing is hidden, no two nodes look the same."""
        game = self._game
        if not game.hides:
            return [object() for _ in range(len(states))]
        hashes: list[Hashable] = [*map(hash, sights(game, states))]
        if self._reads_text:
            rows = zip(hashes, states[:, None], game.mover(states).tolist(), strict=True)
            return [(sight, game.seen_by(state, mover)[1]) for sight, state, mover in rows]
        return hashes

    def _turn(self, part: _Part, row: int, mover: int, legal: Moves, sight: Hashable) -> int:
        before, action = part.recalled[row, mover].tolist()
        number = self._numbers.setdefault((mover, before, action, legal, sight), len(self.turns))
        if number == len(self.turns):
            state, history = part.states[row : row + 1], part.histories[row]
            self.turns.append(Turn(mover, legal, state, history, before, action))
        return number
