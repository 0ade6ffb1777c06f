import json
import shutil
from uuid import uuid4

import numpy as np
import pytest
import zarr

from sparring.errors import DamagedError, UsageError
from sparring.replay.batch import COLUMNS, concatenate
from sparring.replay.segments import Segments
from sparring.replay.store import ReplayStore, read_segment
from sparring.storage.disk import Disk
from support import OTHELLO, ROOT, flip_byte, play_games, small_config


@pytest.fixture(scope="module")
def batch():
    return play_games(10, small_config(replay__orientations=2))


def open_store(root, warnings=None, **config):
    warn = pytest.fail if warnings is None else warnings.append
    return ReplayStore(Disk(root), small_config(**config), warn)


def test_plain_zarr_reads_what_was_committed(tmp_path, batch):
    store = open_store(tmp_path)
    store.commit(batch, uuid4().hex)
    store.commit(batch, uuid4().hex)
    root = zarr.open(tmp_path / "replay.zarr", mode="r")
    assert dict(root.attrs) == {"format": 3, "game": "othello"}
    assert sorted(root.keys()) == ["00000001", "00000002"]
    assert root["00000002"].attrs["totals"]["games"] == 20
    for name, column in batch.columns().items():
        for found in (root["00000002"][name][:], getattr(read_segment(Disk(tmp_path), 2), name)):
            assert found.dtype == column.dtype
            assert np.array_equal(found, column)
    segment = root["00000002"]
    assert np.array_equal(segment["result"][:], batch.results[:, 0])
    shown = (ROOT / "CHANGELOG.md").read_text().partition("```python\n")[2].partition("```")[0]
    names = {"segment": segment}
    exec(shown, names)
    assert np.array_equal(names["policy"], batch.dense_policy(65))
    assert names["observation"].shape == (len(batch.state), 4, 8, 8)


def test_the_documented_schema_is_the_real_one(batch):
    page = (ROOT / "docs/formats.md").read_text()
    for name in COLUMNS:
        assert f"| `{name}` | {getattr(batch, name).dtype} " in page


def test_a_commit_that_is_cut_short_leaves_no_trace(tmp_path, batch, monkeypatch):
    store = open_store(tmp_path)
    store.commit(batch, uuid4().hex)
    syncs = iter(range(5))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr("os.fsync", lambda _: next(syncs))
        store.commit(batch, uuid4().hex)
    assert list(zarr.open(tmp_path / "replay.zarr", mode="r").keys()) == ["00000001"]
    reopened = open_store(tmp_path)
    reopened.commit(batch, uuid4().hex)
    assert (reopened.totals.games, reopened.totals.positions) == (20, 2 * batch.positions)


def test_a_commit_that_is_repeated_after_a_restart_is_stored_once(tmp_path, batch):
    open_store(tmp_path).commit(batch, "first")
    restarted = open_store(tmp_path)
    restarted.commit(batch, "first")
    assert (restarted.totals.games, Segments(Disk(tmp_path)).numbers()) == (10, [1])
    restarted.commit(batch, "second")
    assert restarted.totals.games == 20


@pytest.mark.parametrize("file", ["legal/c.0", "value/c.0", "state/zarr.json", "zarr.json"])
@pytest.mark.parametrize("damage", [flip_byte, lambda p: p.unlink(), lambda p: p.write_bytes(b"")])
def test_a_damaged_segment_is_named(tmp_path, batch, file, damage):
    store = open_store(tmp_path)
    store.commit(batch, uuid4().hex)
    damage(tmp_path / "replay.zarr/00000001" / file)
    with pytest.raises(DamagedError, match="00000001"):
        read_segment(Disk(tmp_path), 1)


def test_the_number_of_a_damaged_segment_is_not_used_again(tmp_path, batch):
    store, warnings = open_store(tmp_path), []
    store.commit(batch, uuid4().hex)
    store.commit(batch, uuid4().hex)
    (tmp_path / "replay.zarr/00000002/zarr.json").write_text("{")
    open_store(tmp_path, warnings).commit(batch, uuid4().hex)
    assert "segment 2" in warnings[0]
    assert Segments(Disk(tmp_path)).covering(10**6, warnings.append) == [1, 3]


def test_the_budget_evicts_the_oldest_segments_and_totals_stay(tmp_path, batch):
    warnings = []
    for _ in range(2):
        store = open_store(tmp_path, warnings, replay__disk_budget_gb=0.0011)
        for _ in range(4):
            store.commit(batch, uuid4().hex)
    kept = Segments(Disk(tmp_path)).numbers()
    assert 1 < len(kept) < 8
    assert kept == list(range(len(warnings) + 1, 9))
    assert "evicted replay segment 1" in warnings[0]
    assert sum(p.stat().st_size for p in (tmp_path / "replay.zarr").rglob("*")) <= 1_100_000
    assert Segments(Disk(tmp_path)).totals(pytest.fail).games == 80


def test_a_segment_from_a_later_version_is_refused_rather_than_skipped(tmp_path, batch):
    open_store(tmp_path).commit(batch, uuid4().hex)
    path = tmp_path / "replay.zarr/00000001/zarr.json"
    group = json.loads(path.read_text())
    group["attributes"]["format"] = 4
    path.write_text(json.dumps(group))
    with pytest.raises(UsageError, match="upgrade"):
        open_store(tmp_path)


def test_a_root_keeps_its_format_until_a_newer_segment_joins_it(tmp_path, batch):
    shutil.copytree(ROOT / "tests/released/0.1.0/pattern/replay.zarr", tmp_path / "replay.zarr")
    store, root = open_store(tmp_path), tmp_path / "replay.zarr/zarr.json"
    old = read_segment(Disk(tmp_path), 1)
    assert json.loads(root.read_text())["attributes"]["format"] == 1
    assert np.array_equal(old.legal_mask(65), OTHELLO.legal(old.state))
    store.commit(batch, "new")
    assert json.loads(root.read_text())["attributes"]["format"] == 3
    assert concatenate([read_segment(Disk(tmp_path), 1), batch]).games == old.games + batch.games

    root.write_text(root.read_text().replace('"format": 3', '"format": 4'))
    with pytest.raises(UsageError, match="upgrade"):
        open_store(tmp_path)
