import functools
import http.server
import socketserver

import pytest
from play.browser.conftest import running
from play.browser.test_page import OUT_OF_SIGHT, load, move, settle, transcript
from playwright.sync_api import expect

import sparring
from sparring.config.loading import load_config, resolve
from sparring.errors import UsageError
from support import new_learner

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


@pytest.fixture(params=["served", pytest.param("static", marks=pytest.mark.slow)])
def address(request, serve, tmp_path):
    """Of the page of any game."""
    if request.param == "served":
        yield lambda game: serve("builtin", game)
        return
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with running(socketserver.ThreadingTCPServer(("127.0.0.1", 0), files)) as url:
        yield (
            lambda game: (
                f"{url}{sparring.export('builtin', tmp_path / game, web=True, game=game).name}/"
            )
        )


def cell(page, name):
    return page.locator(f'[data-cell="{name}"]')


def play_on(page, text):
    load(page, text)
    expect(page.locator("#record-note")).to_have_text("Loaded.")
    page.get_by_role("button", name="Play from here").click()
    settle(page)


def finish(page, game):
    while "Game over" not in page.locator("#status").inner_text():
        move(page, lambda: page.locator("#choices button").first.dispatch_event("click"))
    assert sparring.load_game(game).position(transcript(page)).returns is not None
    expect(page.locator("#review p")).to_contain_text("turned the game")


@pytest.mark.slow
def test_checkers_by_mouse_and_keyboard_with_a_jump_taken_back(visit, address):
    page = visit(address("checkers"))
    settle(page)
    move(page, lambda: cell(page, 11).drag_to(cell(page, 15)))
    assert transcript(page).startswith("11-15 ")
    load(page, "1. 11-15 11-16")
    expect(page.locator("#record-note")).to_have_text("Not loaded: move 2, 11-16, is illegal.")
    opening = "11-15 23-18 9-14 18x9 5x14 22-17 12-16 24-19 16x23"
    play_on(page, f'[Event "Mine"]\n1. {opening} {{a double jump is next}} *')
    cell(page, 27).press("Enter")
    move(page, lambda: cell(page, 18).press("Enter"))
    assert transcript(page) == f"{opening} 27x18"
    move(page, page.get_by_role("button", name="Undo").click)
    expect(cell(page, 23)).to_have_attribute("aria-label", "23, black man, changed")
    finish(page, "checkers")


def test_backgammon_by_touch_with_part_of_a_turn_taken_back_and_the_same_dice(visit, address):
    page = visit(address("backgammon"), **PHONE)
    play_on(page, "31:")
    page.get_by_text("Moves", exact=True).tap()
    assert page.evaluate(OUT_OF_SIGHT) == []
    cell(page, 8).tap()
    move(page, cell(page, 5).tap)
    expect(page.locator("#dice")).to_have_attribute("aria-label", "Dice to play: 1")
    move(page, page.get_by_role("button", name="Undo").tap)
    expect(cell(page, 5)).to_have_attribute("aria-label", "5, empty")
    for point in (8, 6):
        cell(page, point).tap()
        move(page, cell(page, point).tap)
    first = transcript(page)
    assert first.startswith("31: 8/5 6/5 ")
    move(page, page.get_by_role("button", name="Undo").tap)
    cell(page, 6).tap()
    move(page, cell(page, 5).tap)
    assert transcript(page) == first
    page.get_by_role("button", name="Hints").tap()
    expect(page.locator(".cell.best").first).to_contain_text(".")
    finish(page, "backgammon")


def test_a_site_needs_a_classic_model(tmp_path):
    config = resolve(load_config("smoke", game="checkers"))
    (tmp_path / "net.onnx").write_bytes(new_learner(config).weights(0).float_model)
    with pytest.raises(UsageError, match="needs a classic model"):
        sparring.export(tmp_path / "net.onnx", tmp_path / "site", web=True)
