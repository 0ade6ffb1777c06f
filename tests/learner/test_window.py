from dataclasses import fields, replace

import numpy as np
import pytest
import torch

from sparring.actors.actor import Actor
from sparring.actors.base import Effort
from sparring.actors.timing import NoNetwork
from sparring.config.loading import load_config
from sparring.config.schema import ReplayConfig
from sparring.games import get_game, mover_sign
from sparring.learner.window import Window
from sparring.replay.rows import RowFormat, value_targets
from sparring.run.events import GpuUse
from support import DEVICES, OTHELLO, ROOT, new_learner, play_games, small_config

GAMES = ["othello", "hex", "connect4", "checkers", "backgammon", "chess", "go", "go(size=19)"]


@pytest.fixture(scope="module")
def batch():
    return play_games(300)


def window_of(batch, value_lambda=0.85, game=OTHELLO, device="cpu", most_bytes=np.inf, **config):
    config = {"window_positions": 50_000, "window_fraction": 1, "min_positions": 1} | config
    window = Window(game, ReplayConfig(**config), value_lambda, torch.device(device), most_bytes)
    window.add(batch)
    return window


def drawn(window, count):
    return window.sample(count, np.random.default_rng(0))


def rows_of(samples, actions):
    """Each sample as bytes: its planes, its legal actions, its policy and its ownership."""
    dense = torch.zeros(len(samples.value), actions, device=samples.value.device)
    legal, policy = (
        dense.scatter_add(1, samples.actions, each)
        for each in (samples.legal.float(), samples.policy)
    )
    parts = [samples.planes.flatten(1), legal, policy, samples.ownership]
    return [row.tobytes() for row in torch.cat(parts, dim=1).cpu().numpy()]


def images_of(game, batch):
    """The same for every position in every symmetry, by the game's own transform()."""
    found, sign = [], 1 - 2 * batch.mover[:, None]
    for symmetry in range(game.symmetries):
        states = game.transform(batch.state, np.full(len(batch.state), symmetry))
        actions, cells = (np.argsort(e[symmetry]) for e in (game.action_images, game.cell_images))
        owners = sign * np.repeat(batch.ownership, batch.length, axis=0)
        parts = [
            game.observations(states).astype(np.float16).reshape(len(states), -1),
            batch.legal_mask(game.actions)[:, actions],
            batch.dense_policy(game.actions)[:, actions],
            owners[:, cells] if game.has_ownership else owners,
        ]
        found.append({row.tobytes() for row in np.hstack(parts, dtype=np.float32)})
    return found


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    "name", [*GAMES, ROOT / "examples/ur.py"], ids=lambda name: str(name)[-12:]
)
def test_samples_are_exactly_the_positions_turned_however_often_the_rows_have_widened(name, device):
    config = load_config(overrides={"search.simulations": 2, "actors.lost_starts": 0}, game=name)
    game, actor = get_game(config.game), Actor(config, NoNetwork(config), np.random.SeedSequence(0))
    actor.set_effort(Effort(2, games_in_flight=1))
    games = actor.play(60, 2)[1]
    early = np.arange(len(games.state)) < 3
    kept = early | (np.arange(len(early)) % (1 + len(early) // 12) == 0)
    window = window_of(games.only(early), game=game, device=device)
    window.add(games.only(kept & ~early))
    found, images = (
        set(rows_of(drawn(window, 2000), game.actions)),
        images_of(game, games.only(kept)),
    )
    assert found == set().union(*images)


def test_a_row_of_19x19_go_or_of_chess_is_a_fraction_of_its_observation():
    sizes = [RowFormat.likely(get_game(name)).dtype.itemsize for name in ("go(size=19)", "chess")]
    assert (sizes[0] < 2500, sizes[1] < 512) == (True, True)  # of 14,440 and 2,048 bytes


def test_lambda_returns_follow_their_definition_through_passes(batch):
    assert (batch.action == OTHELLO.pass_action).any()
    signs, expected, row = mover_sign(OTHELLO, batch.state), [], len(batch.state)
    for length, margin in zip(batch.length[::-1], batch.margin[::-1], strict=True):
        for_black = np.sign(margin)
        for _ in range(length):
            row -= 1
            for_black = 0.3 * signs[row] * batch.value[row] + 0.7 * for_black
            expected.append(signs[row] * for_black)
    np.testing.assert_allclose(value_targets(batch, 0.7), expected[::-1], atol=1e-5)


def test_a_drawn_game_gives_both_sides_zero(batch):
    draws = batch.select(np.flatnonzero(batch.margin == 0))
    samples = drawn(window_of(draws, value_lambda=1), 200)
    assert set(draws.mover) == {0, 1}
    assert not samples.value.any()
    assert not samples.margin.any()
    assert not samples.ownership.sum(axis=1).any()


def test_colour_swapped_twins_give_equal_inputs_and_targets(batch):
    def swapped(states):
        return states[:, [1, 0, 2]] ^ np.array([0, 0, 1], np.uint64)

    twin = replace(
        batch,
        state=swapped(batch.state),
        final_state=swapped(batch.final_state),
        mover=1 - batch.mover,
        margin=-batch.margin,
        results=batch.results[:, ::-1],
        ownership=-batch.ownership,
    )
    one, other = (drawn(window_of(each), 500) for each in (batch, twin))
    for field in fields(one):
        assert np.array_equal(getattr(one, field.name), getattr(other, field.name)), field.name


def test_the_value_and_the_margin_are_the_movers(batch):
    game = batch.select(np.flatnonzero(batch.margin)[:1])
    for mover in (0, 1):
        samples = drawn(window_of(game.only(game.mover == mover), value_lambda=1), 20)
        lead = (1 - 2 * mover) * game.margin[0]
        assert (set(samples.margin.tolist()), set(samples.value.tolist())) == (
            {lead},
            {np.sign(lead)},
        )


def test_the_window_grows_with_the_run_up_to_its_limit(batch):
    window = window_of(batch, window_positions=20_000, window_fraction=0.5, min_positions=10_000)
    sizes = [len(window)]
    for _ in range(2):
        window.add(batch)
        sizes.append(len(window))
    assert sizes == [10_000, batch.positions, 20_000]


def test_only_the_newest_positions_are_sampled(batch):
    window = window_of(replace(batch, value=batch.value * 0), 0, window_positions=1000)
    newest = batch.select(np.arange(25))
    for game in range(25):
        one = newest.select(np.array([game]))
        window.add(replace(one, value=one.value * 0 + 0.5))
    assert (window.sample(3000, np.random.default_rng(0)).value == 0.5).all()


def test_stored_orientations_do_not_fill_the_window():
    batch = play_games(5, small_config(replay__orientations=8))
    assert len(window_of(batch)) == batch.positions == len(batch.state) / 8


def test_a_window_that_has_wrapped_round_and_then_shrinks_keeps_its_newest_rows(batch):
    numbered = replace(batch, value=np.arange(len(batch.value), dtype=np.float32))
    narrow, wide = (numbered.only(kept) for kept in (batch.legal_count < 4, batch.legal_count > 12))
    window = window_of(narrow, 0, window_positions=200, most_bytes=200 * 80)
    assert window.capacity == 200 < len(narrow.value)
    window.add(wide.only(np.arange(len(wide.value)) < 30))
    assert 50 < window.capacity < 150
    newest = [*narrow.value, *wide.value[:30]][-window.capacity :]
    assert set(drawn(window, 4000).value.tolist()) == set(newest)


def test_a_batch_too_large_to_pack_at_once_gives_the_same_rows(batch, monkeypatch):
    whole = drawn(window_of(batch), 300)
    monkeypatch.setattr("sparring.learner.window.NUMBERS_AT_ONCE", 256 * 500)
    parts = drawn(window_of(batch), 300)
    assert rows_of(whole, 65) == rows_of(parts, 65)
    assert torch.equal(whole.value, parts.value)


def test_a_learner_on_a_small_gpu_says_once_that_its_window_has_shrunk(batch, monkeypatch):
    card = GpuUse(0, "", "tiny", None, memory_bytes=10**6, total_memory_bytes=3 * 10**6)
    monkeypatch.setattr("sparring.learner.learner.read_gpu", lambda _: card)
    learner = new_learner()
    learner.window.add(batch)
    (notice,), report = learner.train(1).notices, learner.train(1)
    assert f"room for a window of {report.window:,} positions, and not the 50,000" in notice
    assert (3000 < report.window < 7000, report.notices) == (True, ())
