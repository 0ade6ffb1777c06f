import re

from play.browser.test_page import load
from playwright.sync_api import expect

from sparring.play.browser.host import Host

# Réti against Tartakower, Vienna 1910. The mate is too deep for the judge to see at 9. Qd8+.
SACRIFICE = (
    "e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nf6 Qd3 e5 dxe5 Qa5+ Bd2 Qxe5 O-O-O Nxe4 Qd8+ Kxd8 Bg5+ Kc7 Bd8#"
)
STEP_THROUGH = """() => {
  const [back, forward, status, chance] = ["back", "forward", "status", "chance"]
    .map((id) => document.getElementById(id));
  while (back.ariaDisabled !== "true") back.click();
  const rows = [];
  while (forward.ariaDisabled !== "true") {
    const said = status.textContent;
    forward.click();
    rows.push([said, chance.textContent]);
  }
  return rows;
}"""


def turning_points(page, text):
    load(page, text)
    expect(page.locator("#record-note")).to_have_text("Loaded.")
    expect(page.locator("#review p")).to_contain_text("turned the game")
    return page.locator("#review button").all_inner_texts()


def test_a_move_is_worth_what_the_next_position_shows_so_a_sacrifice_is_no_mistake(visit, address):
    page = visit(address("chess"))
    found = turning_points(page, SACRIFICE)
    assert found[-1].startswith("Black played 8... Nxe4 (0%) instead of ")
    rows = page.evaluate(STEP_THROUGH)
    assert rows[16][0] == "Next: White played 9. Qd8+ (100%), as good as any."
    for ply, (said, shown) in enumerate(rows):
        own, white = (int(re.search(r"(\d+)%", each)[1]) for each in (said, shown))
        assert own == (100 - white if ply % 2 else white), said


def test_a_pass_is_judged_like_any_move(visit, serve):
    page = visit(serve("builtin", "go"))
    found = turning_points(page, "(;GM[1]SZ[9]KM[7.5]RE[W+R];B[ee];W[gc];B[];W[df])")
    assert any(each.startswith("Black played 3. pass (") for each in found), found
    expect(page.locator("#result")).to_have_text("White won by resignation")


def test_the_opening_that_a_match_gave_its_players_is_not_blamed(visit, serve):
    host, page = Host("random", "chess"), visit(serve("builtin", "chess"))
    moves = host.read("f3 e5 g4 Qh4#")["moves"]
    assert "2. g4" in turning_points(page, host.write(moves, ("a", "b"), margin=-1))[-1]
    assert turning_points(page, host.write(moves, ("a", "b"), margin=-1, opening=3)) == []


def test_backgammon_is_reviewed_in_whole_plays_with_their_dice(visit, serve):
    page = visit(serve("builtin", "backgammon"))
    (found, *_) = turning_points(page, "21: 13/11 6/5 65: 24/13 44: 6/2(4)")
    play = r"\d+/\d+\S*"
    assert re.fullmatch(
        rf"White played 2\. 44: 6/2\(4\) \(.+\) instead of {play}( {play})+ \(.+\)\.", found
    )
