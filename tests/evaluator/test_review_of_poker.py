"""Reviews of hold'em, by a table that plays by the strength of its hand."""

import numpy as np
from dealt_games import untrained_run

import sparring
from sparring.evaluator.review import words
from sparring.evaluator.review.page import render_page
from sparring.evaluator.review.reviewer import ViewReviewer
from sparring.games import get_game
from sparring.games.holdem.limit import CALL, FOLD, RAISE
from sparring.games.holdem.native import native
from sparring.games.records import parse_records
from sparring.games.transcripts import follow, parse_moves
from sparring.play.players.advisers import adviser_of
from sparring.play.players.beliefs import Beliefs

GAME = get_game("holdem")
TO_THE_RIVER = "c c Qs Js Ts c c 3d c c 4h"


def made(states, seats):
    """The category of each of these seats' hands: 0 for a high card, 1 for a pair."""
    cards, found = GAME.limit.cards(states), np.zeros(len(states), int)
    holes = np.take_along_axis(cards, 2 * np.c_[seats] + [0, 1], axis=1)
    for size in {*(sizes := (cards[:, 4:] >= 0).sum(axis=1))}:
        rows = sizes == size
        found[rows] = native.worths(np.c_[holes[rows], cards[rows, 4 : 4 + size]]) >> 26
    return found


class Honest:
    """Stands in for a model. On the river it bets two pairs or more, and folds a high card."""

    game = GAME

    def __init__(self):
        self.table = self

    def chances(self, states):
        category, legal = made(states, GAME.mover(states)), GAME.legal(states)
        wanted = np.select([category >= 2, category == 0], [RAISE, FOLD], CALL)
        is_possible = legal[np.arange(len(states)), wanted]
        is_river = GAME.limit.betting(states).round == 3
        return np.eye(3, dtype=np.float32)[np.where(is_possible & is_river, wanted, CALL)]

    def evaluate(self, states, skill=None):
        return np.log(self.chances(states) + 1e-9), np.zeros(len(states))


def history(line, seen_by=None):
    return GAME.recorder.write(parse_moves(GAME, line), ("Ann", "<Bob>"), seen_by)


def reviewed(text):
    [record] = parse_records(GAME, text, allow_unknown=True)
    review = ViewReviewer(adviser_of(Honest())).review(1, record)
    return review, render_page(GAME, [review], {1: record}, None)


def test_a_bet_makes_a_strong_hand_likelier():
    def strong(last):
        line = follow(GAME, f"7d 2c 8h 8d {TO_THE_RIVER} {last}".split())
        states = Beliefs(Honest()).states(line.states[-1:], line.moves)
        assert {GAME.holding(each) for each in states[:50, None]} == {"8h8d QsJsTs3d4h"}
        return np.mean(made(states, np.zeros(len(states), int)) >= 2)

    assert strong("check") < 0.02 < 0.8 < strong("bet")


def test_folding_the_nuts_and_calling_with_nothing_are_marked():
    nuts = reviewed(history(f"As Ks 7d 2c {TO_THE_RIVER} check bet fold"))[0]
    assert (nuts.moves[-1].best, nuts.moves[-1].loss >= 60) == ("raise", True)
    assert nuts.moves[-1].number in nuts.turning_points
    nothing = reviewed(history(f"As Ks 7d 2c {TO_THE_RIVER} bet call"))[0]
    [call] = [move for move in nothing.moves if move.loss]
    assert (call.move, call.best, call.value, call.is_mistake) == ("call", "fold", -10, True)
    assert 19 < call.loss <= 20


def test_a_player_whose_cards_are_unknown_is_not_judged_and_changes_no_verdict():
    line = f"As Ks 7d 7h {TO_THE_RIVER} check bet fold"
    whole, (own, page) = reviewed(history(line))[0], reviewed(history(line, seen_by=0))
    assert [*own.moves] == [move for move in whole.moves if move.colour == "big blind"]
    assert [move.move for move in own.skipped] == ["call", "check", "check", "bet"]
    assert (own.returns, own.summaries[1].choices) == ((-10, 10), 0)
    assert words.table(GAME, own)[1][0][:5] == ["1", "small blind", "????", "call", ""]
    assert ("Small blind: ?? ??" in page, "not judged" in page) == (True, True)
    assert "<Bob>" not in page


def test_no_winner_is_made_up_for_a_showdown_of_unknown_cards():
    text = history(f"As Ks 7d 7h {TO_THE_RIVER} check check").replace("7d7h", "????")
    review = reviewed(text)[0]
    assert (review.returns, review.result) == (None, None)
    assert words.outcome(GAME, review) == "the file does not show who won"


def test_a_network_reviews_three_players_and_a_bad_hand_loses_no_other(tmp_path):
    game, file = get_game("holdem(players=3)"), tmp_path / "hands.phhs"
    hand = game.recorder.write(parse_moves(game, "2c 3c 4d 5d 6h 7h r f f"), "ABC", 2)
    file.write_text(f"[1]\n{hand.replace('FT', 'NT')}[2]\n{hand}")
    bad, good = sparring.analyze(file, player=untrained_run(tmp_path / "run", game.id))
    assert bad.error.startswith("game 1: its variant is 'NT'")
    assert ([move.holding for move in good.moves], good.returns) == (["6h7h"], (-5, -10, 15))
