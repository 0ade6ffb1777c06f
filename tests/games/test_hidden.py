"""Games with hidden information, or with other than two players."""

import numpy as np
import pytest

import sparring
from games.own import variant
from games.secret import HEADER, Bluff, Inspection, Lock, Ring
from sparring.config.schema import SearchConfig
from sparring.games import named_game
from sparring.games.states import native
from sparring.play.search import Searcher
from support import new_learner

Unsampled = variant(Bluff, resample=None)


@pytest.fixture(autouse=True)
def _brief_checks(monkeypatch):
    monkeypatch.setattr("sparring.games.plugin.conformance.THOROUGH_PLIES", 1500)


def untrained(game, folder):
    config = sparring.load_config(game=game, overrides={"network.width": 16, "seed": 1})
    (path := folder / "model.onnx").write_bytes(new_learner(config).checkpoint()["model.onnx"])
    return path


@pytest.mark.parametrize("rules", [Bluff, Unsampled], ids=["resampled", "replayed"])
def test_no_player_can_tell_the_opponents_card(rules, tmp_path):
    game, model = sparring.load_game(rules), untrained(rules, tmp_path)
    states = [game.position(f"{card} 4 raise") for card in (1, 6)]
    searches = [
        "ismcts:sims=60",
        "pimc:sims=60",
        f"{model}:sims=60",
        f"{model}:search=pimc,sims=60",
    ]
    for spec in (*searches, model):
        low, high = (sparring.load_player(spec, game).evaluate(state) for state in states)
        assert low == high
        other = sparring.load_player(spec, game).evaluate(game.position("3 1 raise"))
        assert other != low
    for spec in (*searches, model, "random", "style:number=3"):
        players = [sparring.load_player(spec, game) for _ in states]
        low, high = ([p.choose(s) for _ in range(8)] for p, s in zip(players, states, strict=True))
        assert low == high


def test_a_view_holds_what_its_player_knows_and_no_more():
    game = sparring.load_game(Bluff)
    low, high = (game.position(f"{card} 4 raise") for card in (1, 6))
    assert low.view(1) == high.view(1) != game.position("1 4 call").view(1)
    assert len({low.view(1), high.view(1), low.view(0), high.view(0)}) == 3
    assert str(low.view(1)) == str(high.view(1)) == "Your card: 4\nBids: raise"
    assert (low.view(0).history, low.view(1).history) == ((2,), ())
    assert (low.view(0).moves(), low.view(1).moves()) == ([], ["fold", "call", "raise"])
    assert low.view(0).observation().argmax() == 0
    assert "Your card: 1" in str(low) and "Your card: 4" in str(low)
    assert sparring.load_player("random", game).choose(low.view(1)) in low.moves()
    with pytest.raises(sparring.UsageError, match="player 1 is to move"):
        sparring.load_player("random", game).choose(low.view(0))
    with pytest.raises(sparring.UsageError, match="no player 2"):
        low.view(2)


def test_a_text_that_takes_no_player_is_never_shown_to_one():
    state = sparring.load_game(variant(Bluff, text=lambda _, s: f"cards {s.cards}")).position("1 4")
    assert "cards" in str(state)
    assert "cards" not in str(state.view(0)) + str(state.view(1))
    sealed = sparring.load_game(Inspection).position("1")
    with pytest.raises(sparring.UsageError, match="only for the player who is to move"):
        sealed.view(0).observation()


def test_a_function_that_plays_is_given_a_view():
    given = []

    def timid(view):
        given.append(view)
        return view.moves()[0]

    sparring.match(timid, "random", game=Bluff, games=4)
    assert {type(each) for each in given} == {sparring.View}
    assert not any(hasattr(given[0], name) for name in ("raw", "play", "notation"))


def test_replayed_states_fit_what_was_seen_and_cover_what_was_not():
    game, state = native(sparring.load_game(Unsampled).position("1 4 call raise raise"))
    hands = {game.raw(each) for each in game.possible(state, 64, 0)[:, None]}
    assert {hand.cards for hand in hands} == {(card, 3) for card in (0, 1, 2, 4, 5)}
    assert {hand.bids for hand in hands} == {(1, 2, 2)}


def test_a_deal_too_large_to_replay_needs_a_resample():
    with pytest.raises(sparring.UsageError, match="needs a resample"):
        sparring.load_player("ismcts", "openspiel:spades")


def test_the_searches_over_true_states_refuse_a_game_that_hides():
    game, state = native(sparring.load_game(Bluff).position("1 4"))
    with pytest.raises(ValueError, match="hidden"):
        game.batch_search(state, [0], SearchConfig(), False, 0, 1, None)
    with pytest.raises(ValueError, match="only duels"):
        game.bot_moves(state, 0, "minimax", 2)
    for key, value in (("search.algorithm", "puct"), ("actors.opening_moves", 2)):
        with pytest.raises(sparring.UsageError, match=key):
            sparring.load_config(game=Bluff, overrides={key: value, "gradient.exact": False})


@pytest.mark.parametrize("search", ["ismcts", "pimc"])
def test_a_sampled_search_calls_with_the_best_card_and_folds_the_worst(search):
    game = sparring.load_game(Bluff)
    player = sparring.load_player(search, game)
    assert player.choose(game.position("1 5 raise")) != "fold"
    assert player.choose(game.position("3 6 raise raise raise")) == "call"
    assert player.choose(game.position("3 1 raise raise raise")) == "fold"


MISTAKES = {
    "does not decide the legal moves": {"observe": lambda _, s, player: [s.cards[player]]},
    "changed the observation": {"resample": lambda _, s, p, r: s._replace(cards=s.cards[::-1])},
    "changed whose turn it is": {"resample": lambda _, s, p, r: s._replace(cards=())},
    "never changes what the other players see": {"resample": lambda _, s, p, r: s},
    "in <lambda>: IndexError": {"resample": lambda _, s, p, r: s.cards[2]},
    "gave 3 results for 2 players": {"returns": lambda _, s: [0, 1, -1]},
    "gave 1 result for 3 players": {"players": 3},
    "players cannot be 9": {"players": 9},
}


@pytest.mark.parametrize("words", MISTAKES)
def test_check_names_each_mistake_with_players_and_secrets(words):
    [mistake] = sparring.check(variant(Bluff, **MISTAKES[words])).mistakes
    assert words in mistake.message


def test_a_third_player_has_to_be_declared():
    [mistake] = sparring.check(variant(Ring, players=2)).mistakes
    assert "set `players`" in mistake.message


def test_seats_that_look_alike_are_told_apart():
    start = sparring.load_game(Inspection).start()
    assert [each.observation().tolist() for each in (start, start.play(0))] == [
        [1, 1, 0],
        [1, 0, 1],
    ]
    assert sparring.load_game(Bluff).position("1 2").observation().shape == (11,)
    marked = variant(Inspection, observe=lambda _, state: [len(state)])
    assert sparring.load_game(marked).start().observation().shape == (1,)


def max_n(rules, state):
    """Each player's result, and the mover's best actions."""
    if not (legal := rules.legal(state)):
        return rules.returns(state), []
    ahead = {action: max_n(rules, rules.after(state, action))[0] for action in legal}
    most = max(each[state[1]] for each in ahead.values())
    best = [action for action in legal if ahead[action][state[1]] == most]
    return np.mean([ahead[action] for action in best], axis=0), best


@pytest.mark.parametrize(("algorithm", "total"), [("gumbel", 6), ("puct", 0)])
def test_the_search_gives_each_player_its_own_best(algorithm, total):
    game = named_game(Ring)
    states = game.random_positions(24, np.random.default_rng(0))
    states = states[[game.raw(state)[0] >= total for state in states[:, None]]]

    def blank(leaves):
        return np.zeros((len(leaves), 2), np.float32), np.zeros((len(leaves), 3), np.float32)

    found = Searcher(game, blank, SearchConfig(algorithm=algorithm, simulations=600)).search(states)
    for state, value, action in zip(states[:, None], found.value, found.action, strict=True):
        results, best = max_n(Ring(), raw := game.raw(state))
        assert action in best
        assert value == pytest.approx(results[raw[1]], abs=0.05)


def test_a_networks_values_begin_with_the_movers():
    """Only the third value is high, so the mover should hand the turn to the one who gets it."""
    game = named_game(variant(Ring, legal=lambda _, s: [0, 1] * (s[0] < 9), after=_skipping))

    def third_leads(leaves):
        values = np.tile(np.float32([0, 0, 0.9]), (len(leaves), 1))
        return np.zeros((len(leaves), 2), np.float32), values

    found = Searcher(game, third_leads, SearchConfig(simulations=2)).search(game.start(1))
    assert found.action.tolist() == [1]


def _skipping(_, state, action):
    """Action 0 skips a player."""
    return state[0] + 1, (state[1] + 2 - action) % 3


def test_a_solo_game_is_searched_for_its_own_best():
    game = sparring.load_game(Lock)
    state, player = game.start(), sparring.load_player("uct:sims=300", game)
    while state.mover is not None:
        state = state.play(player.choose(state))
    assert state.returns == 1


@pytest.mark.slow
def test_a_header_can_hide_and_have_three_players(tmp_path):
    (path := tmp_path / "guess.hpp").write_text(HEADER)
    assert sparring.check(path).ok
    game = sparring.load_game(path)
    heads, tails = game.position("0 1"), game.position("1 1")
    assert (str(heads.view(0)), str(heads.view(1))) == ("coin 0", "?")
    assert heads.play(0).play(1).returns == (0, 1, 0)
    player = sparring.load_player("ismcts:sims=100", game)
    assert player.evaluate(heads) == player.evaluate(tails)
    assert [player.choose(game.position(coin)) for coin in "01"] == ["0", "1"]


def test_simultaneous_moves_of_openspiel_are_hidden_turns():
    start = sparring.load_game("openspiel:matrix_rps").start()
    assert len({start.play(action).view(1) for action in range(3)}) == 1
    assert [start.play(0).play(action).returns for action in range(3)] == [0, -1, 1]
