"""Recorded games together with who played them, for imitation.

A game is kept as its moves. Its positions take far more memory, so they are made a few
games at a time, whenever they are needed.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sparring.games import Game, is_decision
from sparring.games.records.record import Record
from sparring.games.transcripts import follow
from sparring.replay.batch import GameBatch, concatenate

GAMES_AT_ONCE = 1000
NUMBERS_AT_ONCE = 2**24  # of positions' planes and actions
LEFT_OUT = -1  # in place of a player whose moves are not imitated
NAMELESS = 0


@dataclass(frozen=True)
class Choices:
    """The positions in which someone who is imitated had more than one move."""

    batch: GameBatch
    player: NDArray[np.int64]  # [rows]
    number: NDArray[np.int64]  # [rows]: how many moves of its game came before


@dataclass(frozen=True)
class PlayedGames:
    batch: GameBatch  # with no rows: only each game's moves, and how it ended
    starts: NDArray[np.object_]  # [games]: a Record's start
    players: NDArray[np.int64]  # [games, 2]: each side's number, NAMELESS or LEFT_OUT
    keys: NDArray[np.uint64]  # [games]: the same for games with the same moves
    position_counts: NDArray[np.int64]  # [games]
    choice_counts: NDArray[np.int64]  # [games]

    @classmethod
    def one(cls, game: Game, record: Record, batch: GameBatch, players: list[int]) -> "PlayedGames":
        """`batch` is the record as training data."""
        moves, starts = batch.moves, np.empty(1, object)
        starts[0] = record.start
        if not len(moves):  # a batch has them only if they can be played from the usual start
            moves = np.array(follow(game, record.moves, record.start, resume=True).moves, np.int16)
        bare = batch.only(np.zeros(len(batch.state), bool))
        key = hashlib.blake2b(batch.state[0].tobytes() + batch.action.tobytes(), digest_size=8)
        return cls(
            batch=replace(bare, moves=moves, move_count=np.array([len(moves)], np.int32)),
            starts=starts,
            players=np.array([players]),
            keys=np.frombuffer(key.digest(), np.uint64),
            position_counts=np.array([len(batch.state)]),
            choice_counts=np.array([_is_choice(batch, np.array(players)[batch.mover]).sum()]),
        )

    @classmethod
    def joined(cls, parts: Sequence["PlayedGames"]) -> "PlayedGames":
        batches, *columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(concatenate(batches), *map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.keys)

    def select(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "PlayedGames":
        games = np.arange(len(self))[chosen]
        batch, *columns = vars(self).values()
        return PlayedGames(batch.select(games), *(column[games] for column in columns))

    def choices(self, game: Game, rng: np.random.Generator | None = None) -> Iterator[Choices]:
        """All of them, in small parts. With `rng` the games come in a random order."""
        order = np.flatnonzero(self.choice_counts)
        order = order if rng is None else rng.permutation(order)
        most = max(1, NUMBERS_AT_ONCE // (game.planes * game.cells + game.actions))
        part = np.cumsum(self.position_counts[order]) // most
        for games in np.split(order, np.flatnonzero(np.diff(part)) + 1) if len(order) else ():
            yield self.select(games)._played_again(game)

    def _played_again(self, game: Game) -> Choices:
        """All the games side by side, a ply at a time."""
        moves, counts = self.batch.moves, self.batch.move_count
        now, firsts = game.start(len(self)), np.cumsum(counts) - counts
        for row, start in enumerate(self.starts):
            if start is not None:
                now[row : row + 1] = start
        states = np.empty((len(moves), *now.shape[1:]), now.dtype)
        for ply in range(counts.max()):
            going = np.flatnonzero(counts > ply)
            places, before = firsts[going] + ply, now[going]
            # People play on after an end that they did not claim.
            for row in np.flatnonzero(game.over(before)).tolist():
                before[row : row + 1] = game.resumed(before[row : row + 1])
            states[places] = before
            now[going] = game.play(before, moves[places])

        deciding, lengths = is_decision(game, states), self.position_counts
        states, played = states[deciding], moves[deciding]
        owner, mover = np.repeat(np.arange(len(self)), lengths), game.mover(states)
        rows, legal = np.divmod(np.flatnonzero(game.legal(states)), game.actions)
        batch = replace(
            self.batch,
            state=game.stored(states),
            mover=mover,
            value=(self.batch.result[owner] * (1 - 2 * mover)).astype(np.float32),
            action=played,
            version=np.zeros(len(states), np.int32),
            legal_count=np.bincount(rows, minlength=len(states)).astype(np.int16),
            legal=legal.astype(np.int16),
            probability=(legal == played[rows]).astype(np.float16),
            length=lengths.astype(np.int32),
        )
        player = self.players[owner, mover]
        number = np.arange(len(owner)) - (np.cumsum(lengths) - lengths)[owner]
        kept = _is_choice(batch, player)
        return Choices(batch.only(kept), player[kept], number[kept])


def _is_choice(batch: GameBatch, player: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.asarray((player != LEFT_OUT) & (batch.legal_count > 1))
