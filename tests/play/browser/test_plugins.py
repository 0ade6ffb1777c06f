import inspect
import os
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pyspiel
import pytest
from play.browser.test_page import copied, load, move, transcript
from playwright.sync_api import expect

from sparring.config.loading import load_config, resolve
from sparring.errors import SparringError, UsageError
from sparring.play.browser.host import Host
from support import ROOT, make_run

UR = str(ROOT / "examples" / "ur.py")
PHONE = {"viewport": {"width": 390, "height": 664}}
IN_SIGHT = """() => document.documentElement.scrollWidth === innerWidth &&
  [...document.querySelectorAll("#board, #diagram, #status, #choices button:first-child")]
    .every((each) => each.getBoundingClientRect().bottom + scrollY <= innerHeight)"""


class Race:
    """A die that changes nothing, and then a step of 1 or 2. A 2 gives another turn."""

    name, actions, max_return, goal = "race", 2, 2, 6
    sides = ("<b>hare", "tortoise")

    def start(self):
        return 0, 0, False

    def mover(self, state):
        return state[1] if state[2] else "chance"

    def chances(self, state):
        return {0: 0.25, 1: 0.75}

    def legal(self, state):
        return [0, 1] if state[0] < self.goal else []

    def after(self, state, action):
        at, turn, rolled = state
        return (
            (at + action + 1, turn if action else 1 - turn, False) if rolled else (at, turn, True)
        )

    def returns(self, state):
        return -2 if state[1] else 2

    def observe(self, state):
        return [state[0] / self.goal, state[1]]

    def action_name(self, state, action):
        return f"<i>{action + 1}" if state[2] else f"die{action}"

    def text(self, state):
        return f"<img src=x> at {state[0]}"


class Pawns:
    """OpenSpiel's Breakthrough, with a board of its own."""

    name, spiel = "pawns", pyspiel.load_game("breakthrough(rows=6,columns=6)")
    actions, start = spiel.num_distinct_actions(), spiel.new_initial_state

    def mover(self, state):
        return max(state.current_player(), 0)

    def legal(self, state):
        return state.legal_actions()

    def after(self, state, action):
        return state.child(action)

    def returns(self, state):
        return state.player_return(0)

    def observe(self, state):
        return [*state.observation_tensor(0), self.mover(state)]

    def action_name(self, state, action):
        return state.action_to_string(action)

    def board(self, state):
        return [list(line[1:]) for line in str(state).splitlines()[:6]]


def press(page, control):
    move(page, control)
    return transcript(page)


def test_a_game_with_dice_and_extra_turns_is_played_by_keyboard_undone_and_loaded(visit, serve):
    page = visit(serve("builtin", Race), **PHONE)
    status = page.locator("#status")
    expect(status).to_have_text(re.compile(r"Dice: die\d\. Your turn\."))
    expect(page.locator("#diagram")).to_have_text("<img src=x> at 0")
    expect(page.locator("#no-judge")).to_contain_text("no hints or win chances")
    page.get_by_role("button", name="<i>2").focus()
    once = press(page, lambda: page.keyboard.press("Enter"))
    assert re.fullmatch(r"die\d: <i>2 die\d:", once)
    press(page, lambda: page.keyboard.press("Enter"))  # the focus is on the first move again
    assert press(page, page.locator("#undo").click) == once
    for _ in range(2):
        press(page, page.get_by_role("button", name="<i>2", exact=True).click)
    played = copied(page)
    expect(status).to_contain_text("Game over: You won, with a return of 2.")
    assert page.evaluate(IN_SIGHT)
    press(page, page.get_by_role("button", name="New game").click)
    expect(page.locator("#recent")).to_contain_text("3 moves: You won")
    for text, note in [("die0 3", "move 2, 3, is illegal; the moves there"), (played, "Loaded.")]:
        load(page, text)
        expect(page.locator("#record-note")).to_contain_text(note)
    expect(status).to_contain_text("<b>hare won")
    assert page.locator("main b, main i, pre img").count() == 0


def test_a_piece_moves_by_two_clicks_and_a_runs_network_gives_hints(visit, serve, tmp_path):
    run = make_run(tmp_path, config=resolve(load_config("smoke", game=Pawns)))
    page = visit(serve(f"{run.location}:sims=2", Pawns), **PHONE)
    page.locator("#hints").click()
    expect(page.locator("#choices button", has_text="%")).to_have_count(16)
    page.get_by_role("button", name="row 2 column 1,").click()
    expect(page.locator(".playable.hinted")).to_have_count(2)
    assert press(page, page.get_by_role("button", name="row 3 column 2,").click).startswith("a5b4 ")
    assert [page.locator(f".cell.{side}").count() for side in ("black", "white")] == [12, 12]
    assert page.evaluate(IN_SIGHT)


def test_an_exception_in_the_game_is_shown_with_its_line(visit, serve):
    class Broken(Race):
        is_armed = False

        def after(self, state, action):
            if Broken.is_armed and state[2]:
                raise KeyError("no such square")
            return super().after(state, action)

    page = visit(serve("random", Broken))
    expect(page.locator("#status")).to_contain_text("Your turn")
    Broken.is_armed = True
    page.locator("#choices button").first.click()
    expect(page.get_by_role("alert")).to_contain_text("KeyError: 'no such square'")


def test_an_openspiel_game_is_played_as_text_by_its_buttons(visit, serve):
    page = visit(serve("random", "openspiel:tic_tac_toe"), **PHONE)
    assert press(page, page.get_by_role("button", name="x(1,1)").click).startswith("x(1,1) o")
    expect(page.locator("#diagram")).to_contain_text("x")


@pytest.mark.parametrize(
    ("game", "before", "name", "cells"),
    [
        (str(ROOT / "examples" / "gomoku.hpp"), "", "b2", [10]),
        (Pawns, "a5a4 b2b3", "a4b3*", [12, 19]),
    ],
)
def test_a_moves_clicks_come_from_what_it_does_to_the_board(
    visit, serve, game, before, name, cells
):
    script = """async (text) => {
      const files = ["/backend.js", "/games/view.js"].map((name) => import(name));
      const { connect, fetchJson, Rules } = Object.assign({}, ...await Promise.all(files));
      const catalog = await fetchJson("catalog.json"), rules = new Rules(catalog, connect(catalog));
      const position = await rules.at((await rules.ask("read", { text })).moves);
      return (await rules.complete(position)) && position;
    }"""
    position = visit(serve("random", game)).evaluate(script, before)
    assert position["clicks"][position["names"].index(name)] == cells


def test_dice_follow_their_chances_and_are_nobodys_move():
    host = Host("random", Race)
    assert 1350 < Counter(host.roll([]) for _ in range(2000))[1] < 1650
    for wrong in (lambda: host.roll([0]), lambda: host.move([], "random", 0)):
        with pytest.raises(UsageError):
            wrong()


def test_a_long_game_is_not_replayed_and_one_thread_at_a_time_runs_the_games_code():
    class Long(Race):
        goal, calls, is_watched, busy = 300, 0, False, threading.Lock()

        def after(self, state, action):
            assert Long.busy.acquire(blocking=False)
            if Long.is_watched:
                Long.calls += 1
                time.sleep(0.002)
            Long.busy.release()
            return super().after(state, action)

    host = Host("random", Long)
    assert len(host.line([0] * 500)) == 501
    Long.is_watched = True
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda i: host.line([0] * 500 + [i % 2], first=501), range(8)))
    assert Long.calls <= 8


def test_a_run_starts_with_a_bot_and_once_it_has_a_checkpoint_judges_at_every_level(tmp_path):
    config = resolve(load_config("smoke", game=UR))
    host = Host(make_run(tmp_path, 0, config).location, UR)
    bot = host.catalog()["opponents"][0]["id"]
    assert (host.move([2], bot, 0), host.appraise([2], bot)) == (0, [])
    make_run(tmp_path, 1, config)
    (checkpoint,) = (each["id"] for each in host.catalog()["opponents"] if each["levels"])
    assert [host.move([2], checkpoint, level) for level in range(5)] == [0] * 5
    assert [each["action"] for each in host.appraise([2], bot)] == [0]


HELD = """
import os, pathlib, time
folder = pathlib.Path(__file__).parent

class Held(Race):
    def after(self, state, action):
        if os.getpid() != SERVER:
            print("searching")
            (folder / "searching").touch()
            while not (folder / "go on").exists():
                time.sleep(0.01)
            if (folder / "crash").exists():
                os._exit(1)
        return super().after(state, action)
"""


def test_a_search_holds_up_no_board_and_one_that_crashes_is_reported(tmp_path):
    (path := tmp_path / "held.py").write_text(
        inspect.getsource(Race) + HELD.replace("SERVER", str(os.getpid()))
    )
    with closing(Host("random", f"{path}:Held")) as host, ThreadPoolExecutor(1) as threads:
        search = threads.submit(host.move, [0], "random", 0)
        while not (tmp_path / "searching").exists() and not search.done():
            time.sleep(0.01)
        assert (len(host.line([0, 1, 0])), search.done()) == (4, False)
        (tmp_path / "crash").touch()
        (tmp_path / "go on").touch()
        with pytest.raises(SparringError, match="crashed"):
            search.result()
        (tmp_path / "crash").unlink()
        assert host.move([0], "random", 0) in (0, 1)
