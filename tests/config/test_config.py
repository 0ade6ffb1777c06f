import codecs

import pytest

from sparring.config.keys import KEYS
from sparring.config.loading import PRESETS, load_config, parse_assignments, resolve
from sparring.config.manual import commented_yaml, markdown_tables
from sparring.errors import UsageError
from support import PRESET_GAMES, ROOT

CLEAN = "preset: smoke\nsearch:\n  algorithm: puct\nlearner.learning_rate: 1e-3\n"


def test_the_presets_are_what_they_say():
    classic, gpu = load_config("t4-classic"), load_config("gpu-resnet")
    assert (classic.search.algorithm, classic.replay.orientations) == ("puct", 8)
    assert (gpu.network.kind, load_config().network.kind) == ("resnet", "pattern")


@pytest.mark.parametrize("preset", PRESETS)
def test_a_printed_config_reads_back_the_same(tmp_path, preset):
    config = resolve(load_config(preset, game=PRESET_GAMES.get(preset)))
    (tmp_path / "mine.yaml").write_text(commented_yaml(config))
    assert load_config(tmp_path / "mine.yaml") == config


def test_every_key_is_documented_and_the_page_is_current():
    assert all(field.description for field in KEYS.values())
    assert markdown_tables() in (ROOT / "docs/config.md").read_text(), "run `make format`"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.upper().encode(),
        ("# réglages\n" + CLEAN).encode("latin-1"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "mine.yaml").write_bytes(data)
    expected = load_config("smoke", {"search.algorithm": "puct", "learner.learning_rate": 0.001})
    assert load_config(tmp_path / "mine.yaml") == expected


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("search.simulatons=4", "did you mean search.simulations"),
        ("serach.simulations=4", "did you mean search.simulations"),
        ("batch_size=4", "did you mean learner.batch_size"),
        ("search=4", "is a section"),
        ("search.simulations", "key=value"),
        ("search.simulations=many", "search.simulations: .*integer.*'many'"),
        ("search.simulations=yes", "search.simulations"),
        ("replay.orientations=9", "replay.orientations: .*8"),
        ("learner.learning_rate=.nan", "learner.learning_rate"),
        ("replay.window_positions=10", "min_positions"),
        ("network.patterns=[a1 q7]", "no cell 'q7'"),
        ("game=shogi", "unknown game"),
    ],
)
def test_a_mistake_is_refused_by_name(assignment, message):
    with pytest.raises(UsageError, match=message):
        load_config("laptop", parse_assignments([assignment]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("serch:\n  simulations: 4", "did you mean search.simulations"),
        ("search: {}\nseed: 1\nsearch: {}", "line 3: search appears twice"),
        ("search:\n\tsimulations: 4", "line 2"),
        ("- a list", "key: value"),
        ("preset: smok", "did you mean smoke"),
        ("seed: !!python/object/apply:os.getpid []", "line 1"),
        ("#" * 2**19, "larger than the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(UsageError, match=message):
        load_config(tmp_path / "mine.yaml")


def test_a_whole_number_may_be_written_with_an_exponent_and_text_stays_text():
    written = parse_assignments(
        ["replay.window_positions=2e6", "limit.games=1.5E3", "wandb.id=1e5"]
    )
    config = load_config(overrides=written)
    found = config.replay.window_positions, config.limit.games, config.wandb.id
    assert found == (2_000_000, 1500, "1e5")


def test_a_game_given_as_the_config_points_to_its_option(tmp_path):
    (path := tmp_path / "race.py").write_text("class Race:\n    name = 'race'\n")
    with pytest.raises(UsageError, match="for a game, use --game"):
        load_config(path)
