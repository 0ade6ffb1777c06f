"""Reviews of games that are no duels."""

from dataclasses import replace

import numpy as np
import pytest
from dealt_games import Alone, Count, Poker, untrained_run

import sparring
from sparring.errors import UsageError
from sparring.evaluator.review import words
from sparring.evaluator.review.page import render_page
from sparring.evaluator.review.reviewer import ViewReviewer
from sparring.games import named_game
from sparring.games.records import parse_records
from sparring.play.players.advisers import adviser_of


class Equilibrium:
    """Stands in for a model of Poker."""

    table = None

    # How often it bets or calls with each card: first, after a pass, after a bet, and after both.
    BETS = np.array([[0.2, 1 / 3, 0, 0], [0, 0, 1 / 3, 8 / 15], [0.6, 1, 1, 1]]).clip(
        1e-4, 1 - 1e-4
    )

    def __init__(self):
        self.game = named_game(Poker)

    def evaluate(self, states, skill=None):
        seen = self.game.observe(states).reshape(len(states), -1)
        bets = self.BETS[seen[:, :3].argmax(axis=1), seen[:, 3:7].argmax(axis=1)]
        return np.log(np.stack([1 - bets, bets], axis=1)), seen[:, :3] @ [-0.5, -0.1, 0.6]


def reviewed(text):
    model = Equilibrium()
    [record] = parse_records(model.game, text)
    return ViewReviewer(adviser_of(model)).review(1, record)


def test_a_move_is_judged_alike_whatever_the_other_player_held():
    won, lost = (reviewed(f"{theirs} king bet pass") for theirs in ("jack", "queen"))
    assert won.moves[1] == lost.moves[1]
    assert (won.moves[1].best, won.moves[1].value, won.moves[1].loss) == ("bet", 2, 3)
    won, lost = (reviewed(f"queen {theirs} bet bet") for theirs in ("jack", "king"))
    assert (won.returns, lost.returns) == ((2, -2), (-2, 2))
    assert won.moves[0] == lost.moves[0]
    assert won.moves[0].share == 0


def test_a_bluff_that_is_part_of_the_mix_is_no_mistake_even_when_it_is_called():
    bluff = reviewed("jack king bet bet").moves[0]
    assert (bluff.share, bluff.loss, bluff.best) == (0.2, 0, "bet")


def test_beliefs_follow_what_the_others_moves_give_away():
    model = Equilibrium()
    model.BETS = model.BETS.copy()
    model.BETS[0, 0] = model.BETS[1, 2] = 1e-4  # it never bluffs, so a queen should fold to a bet
    [record] = parse_records(model.game, "king queen bet bet")
    call = ViewReviewer(adviser_of(model)).review(1, record).moves[1]
    # Against a jack as often as a king, calling would be worth 0, and better than folding.
    assert (call.best, call.value) == ("pass", -1)
    assert 0.6 < call.loss <= 1


def test_the_page_draws_a_mistake_as_its_player_saw_it():
    game, text = named_game(Poker), "# Ann against Bob: scores 1 -1\njack king bet pass"
    review = reviewed(text)
    page = render_page(game, [review], {1: next(parse_records(game, text))}, None)
    assert "Player 0 scored 1, player 1 scored -1." in page
    assert "&lt;b&gt;card: king" in page
    assert "jack" not in page
    assert words.table(game, review)[1][1] == [
        "4",
        "player 1",
        "pass",
        "bet",
        "0%",
        "+2.00",
        "3.00",
    ]


def test_each_of_three_players_is_judged_by_its_own_score(tmp_path):
    run, file = untrained_run(tmp_path / "run", named_game(Count).id), tmp_path / "games.txt"
    file.write_text("# Ann against Bob against Cy: scores 2 -1 -1\ntwo two one one\ntwo two two\n")
    slip, clean = sparring.analyze(file, player=run, game=Count, html=tmp_path / "review.html")
    assert (slip.names, slip.returns) == (("Ann", "Bob", "Cy"), (2, -1, -1))
    assert (slip.moves[2].best, slip.moves[2].value, slip.moves[2].loss) == ("two", 2, 3)
    assert clean.moves[2] == replace(slip.moves[2], move="two", loss=0)
    assert (clean.moves[1].value, clean.names) == (-1, (None,) * 3)
    [own] = sparring.analyze(file, player=run, game=Count, name="cy")
    assert sparring.player_summary([own], "cy").mistakes == 1
    with pytest.raises(UsageError, match="leave out seconds="):
        sparring.analyze(file, player=f"{run}:seconds=1", game=Count)


def test_a_solo_game_is_reviewed_in_its_own_units(tmp_path):
    run, file = untrained_run(tmp_path / "run", named_game(Alone).id), tmp_path / "games.txt"
    file.write_text("two two one one")
    [review] = sparring.analyze(file, player=run, game=Alone)
    assert review.returns == (2,)
    assert (review.moves[2].value, review.moves[2].is_mistake) == (3, True)
    assert review.moves[2].loss == pytest.approx(1, abs=0.1)
