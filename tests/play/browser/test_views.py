import re

import pytest
from play.browser.test_page import OUT_OF_SIGHT, copied, load, move, settle, transcript
from playwright.sync_api import expect

import sparring
from support import GO_WITH_DEAD_STONES

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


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
    expect(page.locator("#record-note")).to_contain_text("move 2, 11-16, is illegal; the moves")
    opening = "11-15 23-18 9-14 18x9 5x14 22-17 12-16 24-19 16x23"
    play_on(page, f'[Event "Mine"]\n1. {opening} {{a double jump is next}} *')
    cell(page, 27).press("Enter")
    move(page, lambda: cell(page, 18).press("Enter"))
    assert transcript(page) == f"{opening} 27x18"
    move(page, page.get_by_role("button", name="Undo").click)
    expect(cell(page, 23)).to_have_attribute("aria-label", "23, black man, changed")
    finish(page, "checkers")


@pytest.mark.slow
def test_backgammon_by_touch_with_part_of_a_turn_taken_back_and_the_same_dice(visit, address):
    page = visit(address("backgammon"), **PHONE)
    play_on(page, "31:")
    page.get_by_text("Legal moves", exact=True).tap()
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


def test_chess_with_castling_and_a_choice_of_promotion(visit, address):
    page = visit(address("chess"))
    play_on(page, "1. e4 e5 2. Nf3 Nc6 3. Bc4 {Italian} (3. Bb5 (3. d4)) Bc5 *")
    move(page, lambda: cell(page, "e1").drag_to(cell(page, "g1")))
    assert transcript(page).startswith("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O ")
    expect(cell(page, "f1")).to_have_attribute("aria-label", re.compile("f1, white rook"))
    play_on(page, "a4 b5 axb5 a6 bxa6 Bb7 axb7 Nc6")
    cell(page, "b7").click()
    cell(page, "a8").click()
    expect(page.locator("#board .options button")).to_have_count(4)
    page.keyboard.press("Escape")
    expect(cell(page, "a8")).to_be_focused()
    cell(page, "b7").drag_to(cell(page, "a8"))
    expect(page.get_by_role("button", name="Promote to queen")).to_be_focused()
    move(page, page.get_by_role("button", name="Promote to knight").click)
    assert transcript(page).split()[8] == "bxa8=N"


def test_a_game_starts_from_a_fen(visit, address):
    page = visit(address("chess"), **PHONE)
    play_on(page, fen := "7k/8/6K1/8/8/8/8/R7 w - - 0 1")
    cell(page, "a1").tap()
    move(page, cell(page, "a8").tap)
    expect(page.locator("#status")).to_contain_text("You won by checkmate")
    text = copied(page)
    assert f'[FEN "{fen}"]\n\n1. Ra8# 1-0' in text
    load(page, text)
    expect(page.locator("#record-note")).to_have_text("Loaded.")
    assert page.evaluate(OUT_OF_SIGHT) == []


def test_go_shows_territory_and_counts_without_the_dead_stones(visit, address):
    page = visit(address("go"), **PHONE)
    settle(page)
    move(page, cell(page, "E5").tap)
    assert transcript(page).startswith("E5 ")
    marks = GO_WITH_DEAD_STONES.replace("/", "")
    names = [f"{column}{row}" for row in range(9, 0, -1) for column in "ABCDEFGHJ"]
    sides = ([name for name, at in zip(names, marks, strict=False) if at == own] for own in "XO")
    play_on(page, " ".join(map(" ".join, zip(*sides, strict=True))))
    expect(cell(page, "A9")).to_have_attribute("aria-label", "A9, empty, Black's territory")
    page.get_by_role("button", name="Territory", exact=True).tap()
    expect(cell(page, "A9")).to_have_attribute("aria-label", "A9, empty")
    move(page, page.get_by_role("button", name="Pass", exact=True).tap)
    expect(page.locator("#status")).to_contain_text("Game over: You won by 1.5")
    expect(cell(page, "B5")).to_have_attribute("aria-label", "B5, white, dead")
    assert page.evaluate(OUT_OF_SIGHT) == []
    cell(page, "B5").tap()
    expect(page.locator("#result")).to_contain_text("builtin won by")
    page.reload()
    expect(cell(page, "B5")).to_have_attribute("aria-label", "B5, white")
    lead = page.locator("#result").inner_text().split()[-1]
    assert f"RE[W+{lead}]" in copied(page)
    cell(page, "B5").tap()
    expect(page.locator("#result")).to_have_text("You won by 1.5")


def test_a_served_page_takes_the_result_of_a_game_of_go_from_its_record(visit, serve):
    page = visit(serve("builtin", "go"))
    load(page, "(;GM[1]SZ[9]KM[7.5]RE[W+4.5];B[ee];W[];B[])")
    expect(page.locator("#status")).to_contain_text("White won by 4.5")
