import io
import json

import chess.pgn
import pytest
from play.browser.test_page import copied, expect_moves, load, move, read, settle, transcript
from play.browser.test_views import cell
from playwright.sync_api import expect
from sgfmill import sgf

from sparring.games import get_game

FOOLS_MATE = """[White "Ann"]
[Black "Zoë <b>"]
[Result "0-1"]
[CurrentPosition "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq -"]

1. f3 e6 2. g4 Qh4# 0-1"""
REPEATED = "1. Nc3 Nc6 2. Nb1 Nb8 3. Nc3 Nc6 4. Nb1 Nb8"


def download(page):
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download").click()
    return saved.value.suggested_filename, saved.value.path().read_text()


def resign(page):
    page.click("#resign")
    expect(page.locator("#result")).to_be_hidden()
    page.get_by_role("button", name="Sure?").click()
    expect(page.locator("#result")).to_have_text("random won by resignation")


def test_a_loaded_game_keeps_its_players_and_result_and_python_chess_reads_it(visit, address):
    page = visit(address("chess"))
    load(page, FOOLS_MATE)
    expect(page.locator("#result")).to_have_text("Black won by checkmate")
    page.reload()
    expect(page.locator(".who")).to_have_text(["Ann", "Zoë <b>"])
    name, text = download(page)
    game = chess.pgn.read_game(io.StringIO(text))
    assert (name[:8], name[-4:], game.end().board().is_checkmate()) == ("Ann-Zoë-", ".pgn", True)
    assert [game.headers[tag] for tag in ("White", "Black", "Result")] == ["Ann", "Zoë <b>", "0-1"]
    page.get_by_role("button", name="1... e6", exact=True).click()
    expect(cell(page, "g2")).to_contain_class("next")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#moves [aria-current=true]")).to_have_text("g4")


def test_a_game_that_went_on_after_a_repetition_is_reviewed_to_its_end(visit, address):
    page = visit(address("chess"))
    load(page, f"{REPEATED} 5. d4 d5 1-0")
    expect(page.locator("#review p")).to_contain_text("turned the game")
    expect(page.locator("#moves button")).to_have_count(10)
    expect(page.locator("#result")).to_have_text("White won")


@pytest.mark.parametrize(
    ("game", "suffix"),
    [
        ("othello", ".ggf"),
        ("connect4", ".txt"),
        ("hex", ".sgf"),
        ("checkers", ".pdn"),
        ("backgammon", ".mat"),
        ("go", ".sgf"),
    ],
)
def test_a_resigned_game_is_downloaded_in_its_usual_format(visit, serve, game, suffix):
    page = visit(serve("random", game))
    settle(page)
    first = "#choices button" if page.locator(".movable").count() else ".playable"
    while page.locator("#moves button").count() < 2:
        move(page, lambda: page.locator(first).first.dispatch_event("click"))
    resign(page)
    name, text = download(page)
    record, played = read(text, get_game(game)), transcript(page)
    assert (name[-4:], record.margin, text) == (suffix, -1, copied(page))
    if game == "go":
        outside = sgf.Sgf_game.from_string(text)
        assert (outside.get_winner(), outside.get_player_name("w")) == ("w", "random")
    load(page, text)
    expect(page.locator("#result")).to_contain_text(f"{get_game(game).sides[1].title()} won")
    assert (transcript(page), page.locator(".who").all_inner_texts()) == (played, ["You", "random"])


def test_neither_undo_nor_playing_on_destroys_a_finished_or_loaded_game(visit, serve):
    page = visit(serve("random"))
    load(page, '[Black "Ann"]\n[White "Bob"]\n1. f5 d6')
    expect(page.locator(".who")).to_have_text(["Ann", "Bob"])
    page.click("#resume")
    move(page, lambda: cell(page, "c3").click())
    resign(page)
    page.click("#undo")
    settle(page)
    move(page, page.locator("#undo").click)
    expect(page.locator("#recent button")).to_contain_text(
        ["4 moves: random won by resignation", "Ann against Bob, 2 moves"]
    )


def test_a_game_that_release_0_2_0_kept_still_opens(visit, serve):
    page = visit(serve("random"))
    settings = {"opponent": "random", "name": "random", "level": 4, "human": 0}
    game = {"id": "1 0.5", "time": 1, "start": None, "moves": [37], "made": 1, "resigned": True}
    game |= {"paused": False, "settings": settings, "result": "random resigned"}
    kept = json.dumps({"format": 1, "games": [game]})
    page.evaluate("kept => localStorage.setItem('/ othello', kept)", kept)
    page.reload()
    page.locator("#recent button").click()
    expect_moves(page, "f5")
    expect(page.locator("#result")).to_have_text("You won by resignation")


def test_a_draw_says_why(visit, serve):
    page = visit(serve("random", "chess"))
    for text, why in [
        (REPEATED, " by repetition"),
        ('[FEN "k7/8/8/2Q5/8/8/8/K7 w - - 0 1"] 1. Qb6', " by stalemate"),
        ('[FEN "k7/8/8/8/8/8/1r6/K1N5 w - - 0 1"] 1. Kxb2', " by insufficient material"),
        ('[FEN "k7/8/8/8/8/8/8/KR6 w - - 99 80"] 80. Rb2', " by the fifty-move rule"),
        ("1. e4 e5 1/2-1/2", ", as recorded"),
    ]:
        load(page, text)
        expect(page.locator("#result")).to_have_text(f"A draw{why}")
    page = visit(serve("random", "checkers"))
    load(page, '[FEN "B:WK32:BK1"] ' + "1-5 32-28 5-1 28-32 " * 2)
    expect(page.locator("#result")).to_have_text("A draw by repetition")


def test_the_colour_menu_agrees_with_a_loaded_game(visit, serve):
    page = visit(serve("random", "chess"))
    load(page, '[FEN "k7/7p/8/8/8/8/P7/K7 b - - 0 31"]')
    expect(page.get_by_label("You play")).to_have_value("1")
    expect(page.locator(".cell").first).to_have_attribute("data-cell", "h1")
    move(page, lambda: page.get_by_label("You play").select_option("White"))
    expect(page.locator(".who")).to_have_text(["You", "random"])
    assert page.locator("#moves button").get_attribute("aria-label").startswith("31... ")
