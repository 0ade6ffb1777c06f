"""The league's styles, and matches between them."""

import numpy as np
import pytest

import sparring
from sparring.cli.match import describe_match
from sparring.evaluator.arena import Arena, seat_pairs
from sparring.evaluator.openings import Opening
from sparring.games import get_game
from sparring.games.holdem.limit import CALL, FOLD, RAISE
from sparring.games.leagues import league_ratings, standard_league
from sparring.games.transcripts import positions_after
from sparring.play.players.spec import open_player


@pytest.fixture(params=["holdem", "holdem(players=3)", "flop-holdem"])
def game(request):
    return get_game(request.param)


def test_a_style_plays_legally_by_its_own_view_whatever_the_suits_are_called(game):
    states = game.random_positions(300, np.random.default_rng(0))
    others = np.concatenate([game.possible(state, 1, 0) for state in states[:, None]])
    cards = game.limit.cards(others)
    renamed = cards - cards % 4 + np.array([2, 0, 3, 1])[cards % 4]
    others.view(np.uint8)[:, : cards.shape[1]] = np.where(cards < 0, 0, renamed + 1)
    for style in game.strategies.values():
        assert ((style(states) * game.legal(states)).sum(axis=1) == 1).all()
        assert np.array_equal(style(others), style(states))


def test_each_style_is_what_its_name_says(game):
    states = game.random_positions(3000, np.random.default_rng(0))
    legal, is_first = game.legal(states), game.limit.betting(states).round == 0
    moves = {name: style(states).argmax(axis=1) for name, style in game.strategies.items()}
    assert (moves["caller"] == CALL).all()
    assert np.array_equal(moves["maniac"], np.where(legal[:, RAISE], RAISE, CALL))
    assert 0.8 < (moves["rock"][is_first & legal[:, FOLD]] == FOLD).mean() < 0.87
    strengths = [game.limit.strengths(states[moves["strength"] == m]).mean() for m in range(3)]
    assert strengths == sorted(strengths)


def test_the_league_is_the_styles_and_playing_by_strength_beats_the_rest(game):
    *rest, best = standard_league(game)
    assert (best, {*rest}) == ("strength", {"random", "caller", "maniac", "rock"})
    assert league_ratings(game.id)["random"] == 0
    for other in rest:
        assert sparring.match(best, other, game=game.id, games=3000).mbb_low > 0


def test_each_seat_gets_the_same_cards_in_every_game_of_a_deal(game):
    rng, players = np.random.default_rng(0), [open_player(s, game) for s in ("maniac", "random")]
    played = dict(Arena(players).play(seat_pairs(game, (0, 1), [Opening(())] * 200, rng), rng))
    ends = positions_after(game, [played[row].moves for row in sorted(played)])
    cards = game.limit.cards(ends).reshape(200, game.players, -1)
    assert ((cards == cards.max(axis=1, keepdims=True)) | (cards < 0)).all()
    assert (cards[:, :, -1] >= 0).all(axis=1).any()
    assert len(np.unique(cards[:, 0], axis=0)) == 200


def test_a_match_reports_mbb_only_where_there_are_blinds():
    result = sparring.match("maniac", "rock", game="holdem", games=400)
    assert (result.mbb_low, result.mbb_per_game, result.mbb_high) == pytest.approx(
        (100 * result.points_low, 100 * result.points, 100 * result.points_high)
    )
    assert f"{result.mbb_per_game:+.1f} mbb a game (95%: " in describe_match(result)
    other = sparring.match("basic", "random", game="blackjack", games=10)
    assert (other.mbb_per_game, other.mbb_low, other.mbb_high) == (None, None, None)
    assert "mbb" not in describe_match(other)
