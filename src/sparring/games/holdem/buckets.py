"""The card abstraction. native/games/holdem/buckets.hpp finds a hand's bucket.

A model holds each round's centres, which decide every bucket. The cache holds what follows from
them. Without it, a board's buckets are worked out when that board is first met.
"""

from __future__ import annotations

import functools
import hashlib
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from sparring.games.abstraction import Show, Shrinking, Tensors
from sparring.games.holdem import cache, clustering
from sparring.games.holdem.limit import ROUNDS, Limit
from sparring.games.holdem.native import native
from sparring.heartbeat import beat

if TYPE_CHECKING:
    from sparring._holdem import Abstraction, Buckets

LOSSLESS = np.zeros((0, native.FEATURES), np.int16)
PARTS, REPORTS = 512, 4  # of a round's boards
MOST_SUM = 2**15 - 2  # of a centre's features


def centres_name(round_number: int) -> str:
    return f"{ROUNDS[round_number]}.centres"


def whole_recall_as_number(shrinking: Shrinking) -> int:
    return -1 if shrinking.recall is None else shrinking.recall


class RoundBuckets:
    def __init__(self, rounds: int, round_number: int, method: str, centres: bytes) -> None:
        self._round = ROUNDS[round_number]
        self._name = (
            f"{self._round}-of-{rounds}-{method}-{hashlib.sha256(centres).hexdigest()[:16]}"
        )
        features = np.frombuffer(centres, np.int16).reshape(-1, native.FEATURES)
        self.native: Buckets = native.Buckets(rounds, round_number, method == "strength", features)
        self._is_whole = not centres  # a lossless board takes no time
        if centres and (table := cache.recall(self._name)) is not None:
            self.native.use(table)
            self._is_whole = True

    def complete(self, threads: Executor, show: Show) -> None:
        if self._is_whole:
            return
        boards = self.native.boards
        ends = np.linspace(0, boards, PARTS + 1).astype(int).tolist()
        for part, _ in enumerate(threads.map(self.native.fill, ends[:-1], ends[1:]), start=1):
            beat()
            if not part % (PARTS // REPORTS):
                show(f"abstraction: {part / PARTS:.0%} of the {self._round}'s {boards:,} boards")
        cache.keep(self._name, self.native.table())
        self._is_whole = True


# The checkpoints of a run share theirs.
_round_buckets = functools.lru_cache(maxsize=16)(RoundBuckets)
forget = _round_buckets.cache_clear


def buckets_of(limit: Limit, shrinking: Shrinking, model: Tensors) -> list[RoundBuckets]:
    rounds = []
    for number, count in enumerate((None, *shrinking.buckets)[: limit.rounds]):
        centres = model[name := centres_name(number)] if count else LOSSLESS
        if count and not (
            centres.dtype == np.int16
            and centres.shape[1:] == LOSSLESS.shape[1:]
            and 1 <= len(centres) <= count
            and centres.min() >= 0
            and (np.diff(np.r_[centres.sum(axis=1), MOST_SUM]) >= 0).all()
        ):
            raise ValueError(f"{name} must have up to {count} centres, in the order of their sums")
        rounds.append(_round_buckets(limit.rounds, number, shrinking.method, centres.tobytes()))
    return rounds


def abstraction_of(limit: Limit, shrinking: Shrinking, model: Tensors) -> Abstraction:
    rounds = [each.native for each in buckets_of(limit, shrinking, model)]
    return native.Abstraction(limit.native, whole_recall_as_number(shrinking), rounds)


def build(
    limit: Limit, shrinking: Shrinking, threads: int, show: Show, model: Tensors | None = None
) -> Tensors:
    """The centres, which are those of the `model` if there is one. It fills the cache."""
    found, pool = {}, ThreadPoolExecutor(threads)
    try:
        for number, count in enumerate(shrinking.buckets[: limit.rounds - 1], start=1):
            if count and model:
                found[centres_name(number)] = model[centres_name(number)]
            elif count:
                name = f"{ROUNDS[number]}-of-{limit.rounds}-{shrinking.method}-{count}-centres"
                if (centres := cache.recall(name)) is None:
                    show(f"abstraction: finding {count:,} buckets for the {ROUNDS[number]}")
                    means_only = shrinking.method == "strength"
                    centres = clustering.centres(limit.rounds, number, means_only, count, pool)
                    cache.keep(name, centres)
                found[centres_name(number)] = centres
        for each in buckets_of(limit, shrinking, found):
            each.complete(pool, show)
    finally:
        pool.shutdown(cancel_futures=True)
    return found
