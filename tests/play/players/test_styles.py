import numpy as np
import pytest

import sparring
from sparring.evaluator.arena import play_fixtures, play_pairs
from sparring.evaluator.openings import balanced_openings, draw
from sparring.games import get_game
from sparring.play.players.bots import style_bot
from sparring.play.players.exploiter import Exploiter
from sparring.play.players.spec import open_player
from sparring.play.players.styles import generate
from support import GAMES, OTHELLO


@pytest.mark.parametrize("name", GAMES)
def test_styles_play_legally_and_none_is_a_league_bot_or_another_style(name):
    game = get_game(name)
    states = game.random_positions(60, np.random.default_rng(0))
    moves = [generate(game, [number]).moves(game, states, 0) for number in range(12)]
    assert all(game.legal(states)[np.arange(60), each].all() for each in moves)
    moves += [game.bot_moves(states, 0, "style", style=style) for style in game.styles]
    assert len({tuple(each.tolist()) for each in moves}) == len(moves)


def test_a_style_is_a_player_by_its_number():
    assert sparring.match("style:number=7", "random", games=100).score > 0.6
    with pytest.raises(sparring.UsageError, match="number"):
        open_player("style:number=-1", OTHELLO)


def test_the_exploiter_learns_to_beat_its_victim():
    rng, victim = np.random.default_rng(0), open_player("corners", OTHELLO)
    exploiter, openings = Exploiter(OTHELLO, rng), balanced_openings(OTHELLO)

    def victims_games(styles, pairs):
        bots = [style_bot(OTHELLO, styles[[i]]) for i in range(len(styles))]
        return play_fixtures(victim, [(bot, draw(openings, pairs, rng)) for bot in bots], rng)

    before = np.mean([games.pair_scores() for games in victims_games(exploiter.candidates(40), 1)])
    for _ in range(6):
        styles = exploiter.candidates(40)
        wins = [sum(margin < 0 for margin in games.margins) for games in victims_games(styles, 1)]
        exploiter.keep(styles[np.repeat(np.arange(40), wins)])
    champion = style_bot(OTHELLO, exploiter.champion())
    assert play_pairs(victim, champion, openings[:60], rng).pair_scores().mean() < before - 0.2
