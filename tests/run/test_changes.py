import re

import pytest

import sparring
from sparring.config.loading import load_config, override
from sparring.evaluator.response import exploration
from sparring.run.changes import changes
from sparring.run.events import Started
from sparring.run.exploration import Raise, write_raises
from sparring.run.metrics import METRICS_FILE, encode_row
from sparring.run.sizing import SIZING_FILE, Sizing, write_sizing
from support import make_run, progress

SET = {
    "search.simulations": 4,
    "search.opening_temperature": 1.5,
    "learner.batch_size": 64,
    "actors.opening_moves": 2,
    "actors.lost_starts": 0.1,
}


def is_fixed(config):
    answered = exploration(config, 2, [Raise(1, "upset", exploration(config, 0))])
    return [
        not config.search.deepen and config.growth.simulations == 1,
        answered.opening_temperature == config.search.opening_temperature,
        config.learner.max_joined_steps == 1,
        answered.opening_moves == config.actors.opening_moves,
        answered.lost_starts == config.actors.lost_starts,
    ]


@pytest.mark.parametrize("preset", ["laptop", "go", "gpu-resnet", "narrow"])
def test_a_users_values_are_kept_where_a_presets_may_change(preset, tmp_path):
    assert not any(is_fixed(load_config(preset)))
    assert all(is_fixed(load_config(preset, SET)))
    assert all(is_fixed(override(load_config(preset), SET)))
    lines = [f"preset: {preset}", *(f"{key}: {value}" for key, value in SET.items())]
    (tmp_path / "mine.yaml").write_text("\n".join(lines))
    assert all(is_fixed(load_config(tmp_path / "mine.yaml")))
    assert load_config(preset, SET | {"search.max_simulations": 50}).search.deepen


def test_status_names_every_key_that_the_run_has_changed(tmp_path):
    config = load_config("laptop", {"pacing.publish_steps": 800})
    run = make_run(tmp_path, checkpoints=0)
    run.write_config(config)
    assert changes(run) == ()
    rows = [
        Started("", 2, "cpu", "fp32", 1, None, "", simulations=32),
        progress(step=10, simulations=32, batch_size=512, window_room=None),
        progress(step=100_000, simulations=219, batch_size=2048, window_room=900_000),
    ]
    run.storage.write(METRICS_FILE, b"".join(map(encode_row, rows)))
    write_raises(run.storage, [Raise(3, "cycle", exploration(config, 1))])
    write_sizing(run.storage, Sizing({"pacing.publish_steps": 200}, {"pacing.publish_steps": 800}))
    assert {c.key: (c.configured, c.reached) for c in sparring.status(tmp_path).changes} == {
        "pacing.publish_steps": (200, 800),
        "network.width": (384, 512),
        "search.simulations": (32, 219),
        "learner.batch_size": (512, 2048),
        "replay.window_positions": (5_000_000, 900_000),
        "actors.opening_moves": (12, 24),
        "search.opening_temperature": (2, 3),
    }
    run.write_config(override(config, {"search.simulations": 6, "learner.batch_size": 64}))
    rows += [
        Started("", 2, "cpu", "fp32", 1, 1, "", simulations=6),
        progress(simulations=6, batch_size=64),
    ]
    run.storage.write(METRICS_FILE, b"".join(map(encode_row, rows)))
    said = {change.key: str(change) for change in changes(run)}
    assert re.search("from 32 to 219: .* before it was set to 6$", said["search.simulations"])
    assert "learner.batch_size" not in said
    (tmp_path / SIZING_FILE).write_text('{"format": 1, "chosen": {"no.key": 1}}')
    assert "sizing.json has a bad 'no.key'" in sparring.status(tmp_path).warnings[0]
