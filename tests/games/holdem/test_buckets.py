"""The card abstraction, against plain NumPy and SciPy."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.stats import wasserstein_distance

from sparring.config.schema import AbstractionConfig
from sparring.games.holdem import buckets, cache, clustering
from sparring.games.holdem.limit import Limit
from sparring.games.holdem.native import native

FLOP_GAME, FULL = Limit(2, 2), 2000
HANDS = np.array([(low, high) for high in range(52) for low in range(high)])


def strengths_on(board):
    """By hand, and NaN for one that has a card of the board."""
    free = ~np.isin(HANDS, board).any(axis=1)
    worths = native.worths(np.c_[HANDS, np.tile(board, (len(HANDS), 1))]).astype(np.int64)
    holds = np.eye(52, dtype="f")[HANDS].sum(axis=1)
    apart = (holds @ holds.T == 0) & free
    leads = (np.sign(worths[:, None] - worths) * apart).sum(axis=1) / apart.sum(axis=1)
    return np.where(free, (1 + leads) / 2, np.nan)


def test_there_are_as_many_boards_and_hands_as_are_known():
    copies = [native.boards(each)[1] for each in range(4)]
    assert [*map(len, copies)] == [1, 1755, 16_432, 134_459]
    assert [each.sum() for each in copies] == [1, 22_100, 270_725, 2_598_960]
    rows = [native.Buckets(4, each, False, buckets.LOSSLESS).rows for each in range(2)]
    assert rows == [169, 1_286_792]


def test_hands_share_a_lossless_row_exactly_if_renaming_the_suits_makes_them_the_same():
    rng, lossless, seen = (
        np.random.default_rng(0),
        native.Buckets(2, 1, False, buckets.LOSSLESS),
        {},
    )
    renamings = np.array([*itertools.permutations(range(4))])
    for _ in range(2000):
        cards = rng.choice(12, 5, replace=False)  # of three ranks, so that many are alike
        images = cards - cards % 4 + renamings[:, cards % 4]
        kind = min((*sorted(each[:2]), *sorted(each[2:])) for each in images.tolist())
        seen.setdefault(kind, set()).add(lossless.row(*cards[:2], cards[2:].tolist()))
    assert {len(rows) for rows in seen.values()} == {1}
    assert len(set.union(*seen.values())) == len(seen) < 1000


def test_features_give_the_expected_strength_and_the_earth_movers_distance():
    board = native.boards(2)[0][number := 7000]
    rivers = [card for card in range(52) if card not in board]
    spread = np.transpose([strengths_on([*board, river]) for river in rivers])
    spread = spread[~np.isnan(spread).all(axis=1)]
    means = native.features(4, 2, True, number)[:, 0] / (16 * FULL)
    assert means == pytest.approx(np.nanmean(spread, axis=1), abs=0.006)
    features = native.features(4, 2, False, number) / (16 * FULL)
    for pair in np.random.default_rng(0).integers(len(spread), size=(100, 2)):
        true = wasserstein_distance(*(each[~np.isnan(each)] for each in spread[pair]))
        assert np.abs(np.subtract(*features[pair])).sum() == pytest.approx(true, abs=0.015)


def test_k_means_finds_planted_clusters_and_nearest_is_exact():
    rng = np.random.default_rng(0)
    planted = rng.integers(50, FULL - 50, (40, 16))
    points = (planted.repeat(50, axis=0) + rng.integers(-5, 6, (2000, 16))).astype(np.int16)
    with ThreadPoolExecutor(2) as threads:
        found = clustering.k_means(points, 120, rng, threads)
    assert len(found) <= 120
    assert native.nearest(found, planted)[1].max() < 16 * 5
    others = rng.integers(FULL, size=(500, 16)) * rng.random((500, 1))
    distances = np.abs(others.astype(int)[:, None] - found).sum(axis=2)
    chosen, least = native.nearest(found, others.astype(np.int16))
    assert np.array_equal(least, distances.min(axis=1))
    assert np.array_equal(least, distances[np.arange(500), chosen])


def test_the_cache_spares_the_work_and_a_damaged_file_is_built_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    settings = AbstractionConfig(method="strength", flop=7)

    def build():
        buckets.forget()
        centres = buckets.build(FLOP_GAME, settings, 2, (shown := []).append)
        return shown, buckets.buckets_of(FLOP_GAME, settings, centres)[1].native.table().copy()

    (shown, table), (again, cached) = build(), build()
    assert "100%" in shown[-1]
    assert not again
    assert np.array_equal(cached, table)
    largest = max(tmp_path.rglob("*.npy"), key=lambda path: path.stat().st_size)
    whole = largest.read_bytes()
    for damaged in (whole[:-999] + b"\1" * 999, whole[:-999], whole.replace(b"}", b"(", 1), b""):
        largest.write_bytes(damaged)
        again, rebuilt = build()
        assert again
        assert np.array_equal(rebuilt, table)


def test_the_cache_keeps_to_its_size_and_needs_no_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    for name in "abc":
        cache.keep(name, np.ones(1000, np.uint8))
    assert sum(cache.recall(name) is not None for name in "abc") == 2
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    cache.keep("d", np.ones(1))
    assert cache.recall("d") is None
