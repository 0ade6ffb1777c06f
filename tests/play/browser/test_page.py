import re
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from games.records.cases import FROM_BOARD
from sparring.games import DEFAULT_GAME
from sparring.games.records import parse_records
from sparring.games.transcripts import follow, parse_moves, positions_after
from sparring.run.checkpoints import Counters, Lineage
from support import GAMES, OTHELLO, ROOT, checkpoint_files, make_run, random_game

expect.set_options(timeout=60_000)
WRITTEN, MARGIN = random_game(0, with_pass=True)
RECORD_SPEECH = """window.heard = []; const spoken = document.getElementById("spoken");
    new MutationObserver(() => heard.push(spoken.textContent)).observe(spoken, {childList: true})"""

OUT_OF_SIGHT = """() => {
  scrollTo(0, 0);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const low = (each) => each.getBoundingClientRect().bottom > innerHeight;
  const clipped = (each) => {
    const { left, right, width } = each.getBoundingClientRect();
    return left < 0 || right > innerWidth || each.matches("button") && each.scrollWidth > width + 1;
  };
  return [
    ...all("#board, #status, .player").filter(low),
    ...all("main button:not(.cell), select, textarea, #board").filter(clipped),
  ].map((each) => each.id || each.outerHTML);
}"""


@pytest.fixture(params=["served", pytest.param("static", marks=pytest.mark.slow)])
def url(request, serve):
    return serve("builtin") if request.param == "served" else request.getfixturevalue("site")[1]


def transcript(page):
    return " ".join(page.locator("#moves button").all_text_contents())


def expect_moves(page, moves):
    expect(page.locator("#moves button")).to_have_text(moves.split())


def copied(page):
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#moves-note")).to_have_text("Copied.")
    return page.evaluate("navigator.clipboard.readText()")


def read(text, game=OTHELLO):
    (record,) = parse_records(game, text)
    return record


def settle(page):
    expect(page.locator("#status")).to_contain_text(re.compile("Your turn|Game over"))


def move(page, act):
    before = page.locator("#moves").text_content()
    act()
    expect(page.locator("#moves")).not_to_have_text(before)
    settle(page)


def shown_board(page, game=OTHELLO):
    labels = page.locator(".cell").evaluate_all("all => all.map(cell => cell.ariaLabel)")
    return [(game.sides[0] in label) - (game.sides[1] in label) for label in labels]


def load(page, text):
    expect(page.locator("#status")).to_contain_text(re.compile("Your turn|Game over|to move"))
    page.get_by_label("Load a game").fill(text)
    page.get_by_role("button", name="Load", exact=True).click()


def test_a_whole_game_with_a_pass_is_played_and_then_reviewed(visit, url):
    page = visit(url)
    settle(page)
    page.evaluate(RECORD_SPEECH)
    for _ in range(5):  # the opponent varies its opening; nearly every such game has a pass
        while "Game over" not in page.locator("#status").inner_text():
            move(page, page.locator(".playable").first.click)
        moves = parse_moves(OTHELLO, transcript(page))
        if OTHELLO.pass_action in moves:
            break
        move(page, page.get_by_role("button", name="New game").click)
    end = positions_after(OTHELLO, [moves])
    assert OTHELLO.pass_action in moves
    assert any("cannot move and must pass" in words for words in page.evaluate("heard"))
    assert shown_board(page) == OTHELLO.board(end)[0].tolist()
    white, black = (shown_board(page).count(stone) for stone in (-1, 1))
    expect(page.locator("#status")).to_contain_text(f"builtin won {white} to {black}.")
    expect(page.locator("#review p")).to_contain_text("turned the game")
    expect(page.locator("#chance")).to_have_text("Black 0%")


@pytest.mark.slow
def test_a_human_level_plays_on_either_page_and_hints_still_come(visit, url):
    page = visit(url)
    settle(page)
    page.get_by_label("Opponent").select_option("human:level=2")
    expect(page.get_by_label("Level")).to_be_disabled()
    while "Game over" not in page.locator("#status").inner_text():
        move(page, page.locator(".playable").first.click)
    end = positions_after(OTHELLO, [parse_moves(OTHELLO, transcript(page))])
    assert shown_board(page) == OTHELLO.board(end)[0].tolist()
    expect(page.locator("#review p")).to_contain_text("turned the game")


def test_a_pasted_game_is_checked_reviewed_copied_and_played_on(visit, url):
    page = visit(url)
    load(page, "f5 d6 z9")
    expect(page.locator("#record-note")).to_have_text(
        "Not loaded: move 3, 'z9', is not a move in othello."
    )
    load(page, "My game, table B2\n1) E6 F4 {not a1}\n2 E3/F6, G5D6 E7 F5 C5 64-0")
    expect(page.locator("#status")).to_contain_text("Black won 13 to 0")
    assert (
        OTHELLO.write(follow(OTHELLO, read(copied(page)).moves).moves) == transcript(page).split()
    )
    page.get_by_role("button", name=re.compile(r"White played 8\. f5 \(0%\)")).click()
    expect(page.locator(".next")).to_have_attribute("data-cell", "f5")
    move(page, page.get_by_role("button", name="Play from here").click)
    assert (transcript(page), page.get_by_label("You play").input_value()) == (
        "e6 f4 e3 f6 g5 d6 e7",
        "1",
    )


def test_a_game_that_starts_from_a_board_is_played_on_and_kept(visit, url):
    page = visit(url)
    load(page, f"{FROM_BOARD}\nf5d6")
    expect(page.locator("#record-note")).to_have_text("Loaded the first of 2 games.")
    move(page, page.locator(".playable").first.click)
    played = transcript(page)
    record = read(copied(page))
    assert (record.start == read(FROM_BOARD).start).all()
    end = follow(OTHELLO, record.moves, record.start).states[-1:]
    assert (len(record.moves), shown_board(page)) == (4, OTHELLO.board(end)[0].tolist())
    page.reload()
    expect_moves(page, played)


def test_hints_in_the_ending_are_the_solvers(visit, url):
    page, state = visit(url), follow(OTHELLO, WRITTEN[:48]).states[-1:]
    load(page, "".join(WRITTEN[:48]))
    expect(page.locator("#record-note")).to_have_text("Loaded.")
    page.get_by_role("button", name="Hints").click()
    expect(page.locator(".hinted")).to_have_count(int(OTHELLO.legal(state).sum()))
    best = page.locator(".best").first.inner_text().replace("\u2212", "-")
    assert int(best) == OTHELLO.solve(state)[0, 1]


@pytest.mark.smoke
def test_the_keyboard_alone_plays_asks_for_hints_and_undoes(visit, serve):
    page = visit(serve("builtin"))
    settle(page)
    for key in ["Tab", *["ArrowDown"] * 4, "End", "ArrowRight", "ArrowLeft", "ArrowLeft"]:
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="f5, empty, legal")).to_be_focused()
    move(page, lambda: page.keyboard.press("Enter"))
    assert re.fullmatch("f5 ..", transcript(page))
    assert [page.locator(kind).count() for kind in (".last", ".flipped")] == [1, 1]
    page.keyboard.press("h")
    expect(page.locator("#spoken")).to_contain_text(re.compile(r"played .*Your moves: \w\d \d+%"))
    move(page, lambda: page.keyboard.press("u"))
    assert shown_board(page) == OTHELLO.board(OTHELLO.start(1))[0].tolist()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()


def test_a_phone_plays_white_by_touch_without_scrolling_sideways(visit, serve):
    phone = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
    page = visit(serve("greedy"), **phone)
    settle(page)
    expect(page.get_by_label("Level")).to_be_disabled()
    move(page, lambda: page.get_by_label("You play").select_option("White"))
    move(page, page.locator(".playable").first.tap)
    assert len(transcript(page).split()) == 3
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert (
        np.min([page.locator(".cell").first.bounding_box()[side] for side in ("width", "height")])
        > 30
    )


@pytest.mark.parametrize("name", GAMES)
def test_on_a_phone_the_game_is_in_sight_and_no_control_is_clipped(visit, serve, name):
    game, page, state, moves = GAMES[name], visit(serve("random", name)), GAMES[name].start(1), []
    while (legal := game.legal(state)[0]).any():
        state = game.play(state, [legal.argmax()])
        moves.append(game.action_names[legal.argmax()])
    load(page, " ".join(moves))
    expect(page.locator("#status")).to_contain_text("Game over")
    for _ in range(2):  # at the end, and a move back, where Play from here shows
        for width, height in ((320, 500), (390, 664), (568, 300), (844, 340)):
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(OUT_OF_SIGHT) == [], (width, height)
        page.click("#back")


def test_a_checkpoint_saved_while_the_page_is_open_is_offered(visit, serve, tmp_path):
    run = make_run(tmp_path / "<i>mine", checkpoints=1)
    page = visit(serve(run.location))
    settle(page)
    with run.storage.locked():
        run.checkpoints.write(2, Counters(), checkpoint_files(), Lineage())
    expect(page.locator('optgroup[label="<i>mine"] option')).to_have_count(2)
    page.get_by_label("Opponent").select_option(label="Checkpoint 2")
    move(page, page.locator(".playable").first.click)
    expect(page.locator("#status")).to_contain_text("Checkpoint 2 played")


def test_a_lost_server_is_reported_and_the_game_goes_on_when_it_is_back(visit, serve):
    page = visit(serve("greedy"))
    settle(page)
    page.route("**/api/move", lambda route: route.abort(), times=1)
    page.locator(".playable").first.click()
    expect(page.get_by_role("alert")).to_contain_text("the server does not answer")
    move(page, page.get_by_role("button", name="Try again").click)
    assert len(transcript(page).split()) == 2


def test_the_menus_show_the_game_in_force(visit, serve):
    page = visit(serve("greedy"))
    settle(page)
    move(page, page.locator(".playable").first.click)
    played = transcript(page)
    page.reload()
    settle(page)
    move(page, lambda: page.get_by_label("You play").select_option("White"))
    assert re.fullmatch(f"{played} ..", transcript(page))
    expect(page.locator("#player-1 .who")).to_have_text("You")
    load(page, "e6f4e3f6g5d6e7f5")
    expect(page.locator("#record-note")).to_have_text("Loaded.")
    page.locator("[data-cell=c5]").click()
    expect(page.locator("#status")).to_contain_text("You won 13 to 0")
    page.get_by_label("Opponent").select_option("random")
    move(page, page.get_by_role("button", name="Undo").click)
    menus = [page.get_by_label(label).input_value() for label in ("Opponent", "You play")]
    assert (menus, page.locator(".who").all_inner_texts()) == (["greedy", "0"], ["You", "greedy"])


def test_a_game_that_is_replaced_or_whose_tab_is_closed_is_offered_again(visit, serve):
    page, left = visit(url := serve("greedy")), []
    settle(page)
    for replace in (
        page.get_by_role("button", name="New game").click,
        lambda: [
            load(page, "c4e3f5"),
            expect(page.locator("#record-note")).to_have_text("Loaded."),
        ],
        lambda: [page.click("#back"), page.click("#back"), page.click("#resume"), settle(page)],
    ):
        move(page, page.locator(".playable").nth(len(left)).click)
        left.append(transcript(page))
        replace()
    move(page, page.locator(".playable").last.click)
    left.append(transcript(page))
    page, closed = page.context.new_page(), page
    closed.close()
    page.goto(url)
    left.insert(2, "c4 e3 f5")  # the loaded game stays beside the one that was played on from it
    for played in left:  # the oldest each time, since opening one makes it the newest
        page.locator("#recent button").last.click()
        expect_moves(page, played)


@pytest.mark.parametrize("name", ["board.css", "view.js", "catalog.json"])
def test_a_file_that_fails_to_load_is_reported_and_tried_again(visit, url, name):
    page = visit(url)
    settle(page)
    page.route(f"**/{name}", lambda route: route.fulfill(status=503), times=1)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    page.get_by_role("button", name="Try again").click()
    settle(page)


def test_a_reply_that_comes_after_an_undo_is_dropped_and_wipes_nothing_typed(visit, serve):
    page, held = visit(serve("greedy")), []
    settle(page)
    page.route("**/api/move", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/move"):
        page.locator(".playable").first.click()
    move(page, page.get_by_role("button", name="Undo").click)
    page.get_by_label("Load a game").fill("c4e3")
    with page.expect_response("**/api/line"):
        held[0].continue_()
    page.get_by_role("button", name="Hints").click()
    expect(page.locator(".hinted")).to_have_count(4)
    expect(page.get_by_label("Load a game")).to_have_value("c4e3")
    assert np.count_nonzero(shown_board(page)) == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "said"), [("network.bin", "network.bin"), ("worker.js", "engine")]
)
def test_a_site_recovers_from_a_failed_download(visit, site, name, said):
    page = visit(site[1])
    settle(page)
    page.context.route(f"**/{name}", lambda route: route.fulfill(status=503))
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text(said)
    page.context.unroute(f"**/{name}")
    page.get_by_role("button", name="Try again").click()
    settle(page)


@pytest.mark.parametrize("name", sorted(set(GAMES) - {DEFAULT_GAME}))
def test_every_other_game_is_played_to_its_end_and_loads_again(visit, serve, name):
    game, page = GAMES[name], visit(serve("builtin:sims=8", name))
    settle(page)
    while "Game over" not in page.locator("#status").inner_text():
        move(page, page.locator(".playable").first.click)
    end = positions_after(game, [parse_moves(game, played := transcript(page))])
    status = page.locator("#status").inner_text()
    assert ("You won" in status, " to " in status) == (game.margin(end)[0] > 0, game.counted)
    expect(page.locator(".winning").first).to_have_count(int(not game.counted))
    marked = page.locator(".cell").evaluate_all("all => all.map(cell => cell.matches('.winning'))")
    alone = game.arranged([*(game.board(end)[0] * marked), game.mover(end)[0]])
    assert not any(marked) if game.counted else game.margin(alone)[0] * game.margin(end)[0] > 0
    assert name != "connect4" or sum(marked) == 4
    page.get_by_role("button", name="New game").click()
    expect_moves(page, "")
    if game.legal(game.start(1)).all():
        load(page, f"z9 {played}")
        expect(page.locator("#record-note")).to_contain_text(re.compile("move 1, 'z9?', is not"))
    load(page, f"My game\n{played}")
    expect_moves(page, played)
    assert shown_board(page, game) == game.board(end)[0].tolist()


def test_an_outside_engine_that_resigns_has_lost(visit, serve):
    engine = ROOT / "tests" / "play" / "players" / "faulty_engine.py"
    page = visit(serve(f"gtp:{sys.executable} {engine} '= resign'"))
    settle(page)
    page.locator(".playable").first.click()
    expect(page.locator("#status")).to_contain_text("Game over: You won by resignation")
    page.reload()
    expect(page.locator("#status")).to_contain_text("You won by resignation")
    move(page, page.get_by_role("button", name="Undo").click)
