import pytest
from play.browser.test_page import load, move, settle, transcript
from play.browser.test_plugins import Pawns
from play.browser.test_views import PHONE, cell, play_on
from playwright.sync_api import expect

BROKEN_WORDS = """() => [...document.querySelectorAll(".who")].flatMap(({ firstChild: name }) =>
  [...name.data.matchAll(/\\S+/g)].filter(({ 0: word, index }) => {
    const range = new Range();
    range.setStart(name, index);
    range.setEnd(name, index + word.length);
    return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
  }).map(([word]) => word))"""


def middle(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


@pytest.mark.parametrize(
    ("game", "text", "stray"),
    [
        ("chess", "e4 e5", ["a4", "b4"]),
        ("chess", "k7/8/8/8/8/8/7r/K7 w - - 0 1", ["b1"]),
        ("checkers", "11-15 22-18", ["22"]),
        ("backgammon", "21: 13/11 6/5 43: 24/20* 13/10 42:", ["21", "bar"]),
    ],
)
def test_one_tap_plays_no_move(visit, serve, game, text, stray):
    page, asked = visit(serve("random", game), **PHONE), []
    play_on(page, text)
    page.route("**/api/line", lambda route: asked.append(route))
    for name in stray:
        cell(page, name).tap(force=True)
    expect(page.locator(".picked")).to_have_count(int(stray[-1] == "bar"))
    assert not asked


def test_a_piece_follows_a_finger(visit, serve):
    page = visit(serve("random", "chess"), **PHONE)
    settle(page)
    screen, goal = page.context.new_cdp_session(page), middle(cell(page, "f3"))

    def touch(kind, *points):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", middle(cell(page, "g1")))
    touch("touchMove", goal)
    expect(page.locator(".legal")).to_have_count(2)
    assert middle(cell(page, "g1").locator(".disc")) == pytest.approx(goal, abs=2)
    move(page, lambda: touch("touchEnd"))
    assert transcript(page).startswith("Nf3 ")


def test_the_keyboard_keeps_its_square_when_the_board_turns(visit, serve):
    page = visit(serve("random", "chess"))
    settle(page)
    cell(page, "e2").press("f")
    expect(page.locator(".cell").first).to_have_attribute("data-cell", "h1")
    page.keyboard.press("ArrowDown")
    expect(cell(page, "e3")).to_be_focused()


def test_a_users_board_is_flipped_and_its_pieces_are_dragged(visit, serve):
    page = visit(serve("random", Pawns))
    source, goal = (page.get_by_role("button", name=f"row {n} column 1,") for n in (2, 3))
    expect(page.locator(".movable")).to_have_count(6)
    source.press("f")
    page.keyboard.press("ArrowUp")
    expect(goal).to_be_focused()
    move(page, lambda: source.drag_to(goal))
    assert transcript(page).startswith("a5a4 ")


def test_undo_after_a_reload_brings_the_same_dice(visit, serve):
    page, rolls = visit(serve("random", "backgammon")), []
    play_on(page, "31: 8/5")
    move(page, lambda: cell(page, 6).drag_to(cell(page, 5)))
    dice = [turn[:2] for turn in page.locator("#moves button").all_text_contents()]
    page.on("request", lambda request: request.url.endswith("/roll") and rolls.append(request))
    page.reload()
    settle(page)
    move(page, page.locator("#undo").click)
    page.reload()
    settle(page)
    move(page, lambda: cell(page, 6).drag_to(cell(page, 5)))
    assert [turn[:2] for turn in page.locator("#moves button").all_text_contents()] == dice
    assert not rolls


def test_names_do_not_break_on_a_narrow_phone(visit, serve):
    page = visit(serve("random", "backgammon"), viewport={"width": 320, "height": 640})
    load(page, " Game 1\n Nepomniachtchi : 0    Ann Featherstonehaugh : 0\n  1) 31: 8/5 6/5  42:")
    expect(page.locator(".who").first).to_have_text("Nepomniachtchi")
    assert page.evaluate(BROKEN_WORDS) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 320
