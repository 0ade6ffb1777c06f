"""What every built-in game must do. A new game is tested here with no change to this file.

tests/native/conformance.cpp takes each through the same interface under the sanitizers.
"""

import importlib

import numpy as np
import pytest

import sparring
from sparring.actors.actor import Actor
from sparring.config.loading import PRESETS, load_config
from sparring.config.schema import SearchConfig
from sparring.games import BUILT_IN, CHANCE, CORE, get_game, is_decision
from sparring.games.encoding import Encoding
from sparring.games.leagues import (
    BUILTIN,
    is_shipped,
    league_ratings,
    ships_network,
    standard_league,
)
from sparring.games.transcripts import format_moves, parse_moves, positions_along
from sparring.models.classic import Classic
from sparring.play.players.sampled import SEARCHES
from sparring.play.players.spec import open_player
from sparring.play.search import Searcher
from sparring.replay.batch import as_batch
from sparring.replay.formats import from_arrays, to_arrays
from sparring.replay.rows import value_targets
from sparring.versions import REPLAY_FORMAT
from support import new_learner, small_config


@pytest.fixture(params=BUILT_IN)
def game(request):
    return get_game(request.param)


def searching(game, **keys):
    """A game that hides something plays itself with no search."""
    return SearchConfig(algorithm="none" if game.hides else "gumbel", **keys)


def random_line(game, seed=0):
    state, moves = game.start(1), []
    while not game.over(state)[0]:
        moves.append(int(game.random_moves(state, 1000 * seed + len(moves))[0]))
        state = game.play(state, moves[-1:])
    return moves


def positions(game, count=100):
    return game.random_positions(count, np.random.default_rng(0))


def successors(game, states):
    rows, actions = game.options(states)
    return game.play(states[rows], actions)


def flat(game):
    return lambda states: (np.zeros((len(states), game.actions), "f"), np.zeros(len(states), "f"))


def test_a_game_ends_where_nothing_is_legal_and_what_one_wins_the_other_loses(game):
    for seed in range(10):
        states = positions_along(game, random_line(game, seed))
        assert np.array_equal(np.unique(game.options(states)[0]), np.arange(len(states) - 1))
        assert np.array_equal(game.legal(states).any(axis=1), is_decision(game, states))
        (first, *others), end = game.returns(states[-1:])[0], states[-1:]
        assert others == [-first] or not game.is_opposed
        assert np.sign(first) == np.sign(game.result(end)[0]) == np.sign(game.margin(end)[0])
        assert abs(game.result(end)[0]) <= 1 <= game.max_return >= abs(first)
        for state in states[game.mover(states) == CHANCE][:, None]:
            assert game.chances(state).sum() == pytest.approx(1)


def test_both_builds_play_the_same_games(game):
    played = []
    for build in ("sparring._core", CORE):
        its = importlib.import_module(build).Game(game.name, [])
        games = its.self_play(searching(game, simulations=4), its.starts(4), 1)
        games.set_games_in_flight(1)
        while not games.finished():
            seen = its.observe(games.leaves()).reshape(1, -1)
            logits = np.resize(seen, (1, game.actions)).astype("f") % 3
            games.advance(logits, np.sin(seen.sum(axis=1, dtype="f")))
        played.append(games.take(1))
    assert all(np.array_equal(played[0][name], played[1][name]) for name in played[0])


def test_the_stored_form_of_a_state_looks_and_plays_the_same(game):
    states = positions_along(game, random_line(game))
    for ask in (game.observe, game.legal, game.mover, game.over, game.margin, game.ownership):
        assert np.array_equal(ask(game.stored(states)), ask(states))


def test_a_damaged_row_is_refused_or_is_a_position_of_its_own(game):
    """Rows come from books and replays. Here each bit of one is flipped in turn."""
    encoding = Encoding(game, () if game.feature_count else game.patterns)
    model = Classic(encoding, stages=2) if game.has_features else None
    bits = np.eye(64 * game.stored_words, dtype=bool)
    for row in game.stored(positions(game, 2)):
        for damaged in row ^ np.packbits(bits, axis=1, bitorder="little").view(np.uint64)[:, None]:
            try:
                over = game.over(damaged)[0]
            except ValueError as error:
                assert f"no position of {game.name}" in str(error)
            else:
                assert over == (not len(successors(game, damaged)))
                assert not model or np.isfinite(model.native.learn(damaged, "td0", 1, 0, 0.1))


def test_nothing_is_hidden_from_either_player(game):
    if game.hides:
        pytest.skip("it says that it hides")
    states = positions(game)
    for player in range(game.players):
        assert np.array_equal(game.observe(states, player), game.observe(states))
    assert len(np.unique(game.observe(states), axis=0)) > len(states) / 2


def test_a_mover_cannot_tell_a_resampled_state_from_the_true_one(game):
    if not game.hides:
        pytest.skip("it hides nothing")
    for state in positions(game, 30)[:, None]:
        mover, samples = int(game.mover(state)[0]), game.possible(state, 20, 0)
        assert len({game.text(each) for each in samples[:, None]}) > 1
        assert {game.seen_by(each, mover) for each in samples[:, None]} == {
            game.seen_by(state, mover)
        }
        for ask in (game.observe, game.legal, game.mover):
            assert (ask(samples) == ask(state)).all()


def test_a_key_is_of_the_position_and_not_of_the_moves_to_it(game):
    states, repeats = positions(game, 4), 0
    for _ in range(4):
        states = successors(game, states[:300])
        _, first, which = np.unique(game.key(states), return_index=True, return_inverse=True)
        for ask in (game.mover, game.ownership, lambda each: game.options(each)[1]):
            assert np.array_equal(ask(states[first][which]), ask(states))
        repeats += len(states) - len(first)
    assert repeats or game.hides  # whose players may remember every move


def test_a_layout_sets_up_the_same_position(game):
    if not game.layout(game.start(1)):
        pytest.skip("it has no layout")
    states = positions(game, 30)
    for state in states[~game.mid_turn(states)][:, None]:
        again = game.arranged(game.layout(state)[: len(game.layout(game.start(1)))], state)
        assert game.layout(again) == game.layout(state)
        assert game.mover(again) == game.mover(state)


def test_every_turn_has_a_name_of_its_own_that_reads_back(game):
    for state in positions(game, 10)[:, None]:
        turns = game.written_turns(state)
        assert len({name for name, _ in turns}) == len(turns) > 0
        assert all(game.written_turns(state, name)[0][0] == name for name, _ in turns[:20])


def test_a_transcript_reads_back(game):
    moves = random_line(game)
    again = parse_moves(game, format_moves(game, moves))
    assert game.key(positions_along(game, again))[-1] == game.key(positions_along(game, moves))[-1]


def test_every_symmetry_commutes_with_the_rules_and_the_observation(game):
    states = positions(game)
    actions, planes = game.random_moves(states, 2), game.observe(states).reshape(-1, game.cells)
    assert len({tuple(images) for images in game.cell_images.tolist()}) == game.symmetries
    for symmetry, (cells, moves) in enumerate(
        zip(game.cell_images, game.action_images, strict=True)
    ):
        images, afters = (
            game.transform(each, [symmetry] * len(states))
            for each in (states, game.play(states, actions))
        )
        assert np.array_equal(game.observe(images).reshape(-1, game.cells)[:, cells], planes)
        assert np.array_equal(game.legal(images)[:, moves], game.legal(states))
        assert np.array_equal(
            game.ownership(game.play(images, moves[actions])), game.ownership(afters)
        )


def test_the_search_takes_a_win_that_is_one_move_away(game):
    if game.hides:
        pytest.skip("no search may see its true state")
    found = []
    for seed in range(60):
        before, end = positions_along(game, random_line(game, seed))[-2:, None]
        if game.result(end)[0] * (1 - 2 * game.mover(before)[0]) > 0:
            found.append(before)
    states = np.concatenate(found)
    chosen = Searcher(game, flat(game), SearchConfig(algorithm="puct", simulations=600)).search(
        states
    )
    assert (chosen.value > 0).all()


def test_its_games_are_stored_as_packed_states_with_a_result_for_each_player(game):
    games = game.self_play(searching(game, simulations=2), game.starts(), 0)
    games.set_games_in_flight(4)
    while games.finished() < 4:
        games.advance(*flat(game)(games.leaves()))
    arrays = to_arrays(as_batch(game, games.take(4)))
    batch = from_arrays(arrays, REPLAY_FORMAT)
    assert not {"observation", "policy"} & arrays.keys()
    result = game.result(batch.final_state)
    assert np.array_equal(batch.results.T, [result, -result] if game.is_opposed else [result])
    assert game.over(batch.final_state).all()
    assert np.array_equal(game.legal(batch.state), batch.legal_mask(game.actions))
    public = sparring.load_game(game.id)
    first = public.start()
    while first.mover == "chance":
        first = first.play(int(batch.moves[len(first.history)]))
    assert np.array_equal(public.observations(arrays["state"])[0], first.observation())


def test_every_stored_orientation_has_the_same_targets(game):
    small = {"network__kind": "mlp", "network__patterns": None, "search__simulations": 2}
    config = small_config(game=game.name, replay__orientations=game.symmetries, **small)
    actor = Actor(config, new_learner(config).weights(0), np.random.SeedSequence(0))
    batch = actor.play(60, 4)[1]
    first, *others = (
        value_targets(batch.select(np.flatnonzero(batch.copy == copy)), 0.9)
        for copy in range(game.symmetries)
    )
    assert np.abs(first).max() > 0
    assert all(np.array_equal(first, other) for other in others)


def test_every_bot_plays_legal_moves(game):
    states = positions(game, 4)
    for name, style in [
        *(("style", each) for each in game.styles),
        *((each, "random") for each in game.bots),
    ]:
        if name in SEARCHES:
            actions = open_player(f"{name}:sims=8", game).choose(states, [()] * len(states), 0)
        else:
            actions = game.bot_moves(states, 0, name, 1, style)
        assert game.legal(states)[range(len(states)), actions].all()


def test_it_has_defaults_and_a_league_that_can_play(game):
    assert load_config(game=game.name).game == game.name
    assert game.name not in PRESETS or load_config(game.name).game == game.name
    assert all(open_player(name, game).game is game for name in standard_league(game))


def test_its_rated_league_has_every_style(game):
    if not is_shipped(game.name):
        pytest.skip("it ships no league")
    elo = league_ratings(game.name)
    ordinary = "club" if "club" in game.bots else game.good_bot
    assert elo["random"] == 0 < elo[ordinary]
    if ships_network(game.name, BUILTIN) and game.is_duel:
        assert elo[ordinary] < max(elo[each] for each in elo if BUILTIN in each)
    assert {*game.styles, *game.strategies} <= {*elo}


def test_its_shipped_player_wins_and_is_refused_by_name_in_another_game(game, tmp_path):
    if not ships_network(game.name, BUILTIN):
        pytest.skip("it ships no player")
    path = sparring.export(BUILTIN, tmp_path / "model.onnx", game=game.name)
    if game.charter:
        assert sparring.strategy(path).gap < 0.001
    elif game.hides:
        assert sparring.match(str(path), "random", games=400).lead_low > 0
    else:
        assert sparring.match(f"{path}:sims=2", "random", games=10).score > 0.8
    other = next(name for name in BUILT_IN if name != game.name)
    with pytest.raises(sparring.UsageError, match=f"plays {game.name}, not {other}$"):
        sparring.match(str(path), "random", game=other)
