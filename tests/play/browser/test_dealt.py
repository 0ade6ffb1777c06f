"""The page of a game that is no duel."""

import json
from contextlib import closing

import pytest
from dealt_games import Alone, Count, Hunt, Poker, untrained_run
from playwright.sync_api import expect

import sparring
from sparring.errors import SparringError, UsageError
from sparring.games import named_game
from sparring.play.browser import dealer
from sparring.play.browser.host import Host

JACK, QUEEN, KING = range(3)
PASS, BET = range(2)
RANDOM = {"opponent": "random", "level": 0}


@pytest.fixture(scope="module")
def poker_run(tmp_path_factory):
    return untrained_run(tmp_path_factory.mktemp("poker"), named_game(Poker).id)


def news(view):
    return [(each["mover"], each["name"]) for frame in view["frames"] for each in frame["news"]]


def probed(call, opponent):
    """The answer to everything that could be asked about the game in progress."""
    found = [call("look"), call("write", names=["a", "b"]), call("advance", **opponent)]
    for frame in range(-1, 6):
        found += [call("following", frame=frame), call("rewind", frame=frame, seat=1)]
        found += [call("advise", frame=frame, opponent=opponent["opponent"])]
        found += [call("play", frame=frame, action=9, **opponent)]
    return found + [call(each, moves=[]) for each in ("line", "roll")]


def test_nothing_that_is_sent_depends_on_the_other_players_card(api, rig, poker_run):
    call, sent, ends = api(poker_run, Poker), [], []
    opponent = {"opponent": f"{poker_run}@1", "level": 0}
    for theirs in (JACK, KING):
        rig(deal=[QUEEN, theirs], replies=[BET])
        answers = [call("deal", seat=0, **opponent), *probed(call, opponent)]
        answers += [call("play", frame=0, action=PASS, **opponent), *probed(call, opponent)]
        sent.append(json.dumps(answers))
        assert news(call("look")) == [(-1, "queen"), (-1, None), (0, "pass"), (1, "bet")]
        assert sum(
            each["share"]
            for each in call("advise", frame=1, opponent=opponent["opponent"])["hints"]
        ) == pytest.approx(1)
        ends.append(call("play", frame=1, action=BET, **opponent))
    assert sent[0] == sent[1]
    assert [each["returns"] for each in ends] == [[2, -2], [-2, 2]]
    assert news(ends[1])[:2] == [(-1, "queen"), (-1, "king")]
    record = call("write", names=["You", "a\nb"])
    assert record == "# You against a b: scores -2 2\nqueen king pass bet bet\n"
    assert "taken back" in call("rewind", frame=0, seat=0)["error"]
    assert call("read", key="other", text=record)["frames"] == ends[1]["frames"]


def test_not_even_the_number_of_hidden_moves_is_sent(api, rig):
    call, sent = api("random", Hunt), []
    for steps in (1, 3):
        rig(replies=[Hunt.STEP] * steps + [Hunt.STAY])
        answers = [call("deal", seat=0, **RANDOM), call("play", frame=0, action=0, **RANDOM)]
        sent.append(json.dumps(answers + probed(call, RANDOM)))
    assert sent[0] == sent[1]
    assert news(call("look")) == [(0, "0")]
    assert call("look")["frames"][1]["drawing"]["board"] == [["-", ""], ["", ""]]
    assert call("play", frame=1, action=3, **RANDOM)["returns"] == [1, -1]


def test_a_games_error_reaches_the_page_without_the_deal(rig, caplog):
    class Broken(Poker):
        is_broken = False

        def after(self, state, action):
            assert not (Broken.is_broken and state[1]), f"with {state}"
            return super().after(state, action)

    with closing(Host("random", Broken)) as host:
        calls = {each.__name__: each for each in host.calls}
        rig(deal=[QUEEN, KING], replies=[BET, BET])
        calls["deal"]("k", 0, **RANDOM)
        Broken.is_broken = True
        with pytest.raises(SparringError) as raised:
            calls["play"]("k", 0, PASS, **RANDOM)
        assert str(raised.value) == dealer.SECRET_FAULT
        assert "queen king pass" in caplog.text
        Broken.is_broken = False
        assert calls["advance"]("k", **RANDOM)["is_your_turn"]


def test_three_players_move_one_at_a_time_and_each_gets_a_score(api, rig):
    call = api("random", Count)
    rig(replies=[1, 1, 0, 0, 0])
    assert call("deal", seat=2, **RANDOM)["is_waiting"]
    assert news(call("advance", **RANDOM)) == [(0, "two")]
    assert call("advance", **RANDOM)["is_your_turn"]
    assert call("play", frame=2, action=1, **RANDOM)["returns"] == [-1, -1, 2]
    record = call("write", names=["a", "b", "You"])
    assert record == "# a against b against You: scores -1 -1 2\ntwo two two\n"
    loaded = call("read", key="other", text=record)
    assert (loaded["names"], loaded["seat"]) == (["a", "b", "You"], 2)
    assert call("rewind", frame=2, seat=2)["returns"] is None
    assert call("write", names=[*"abc"]) == "# a against b against c: *\ntwo two\n"


def test_a_move_from_a_tab_that_is_behind_is_not_made(api):
    call = api("random", Alone)
    call("deal", seat=0, **RANDOM)
    assert call("play", frame=0, action=1, **RANDOM) == call("play", frame=0, action=0, **RANDOM)
    call("play", frame=1, action=1, **RANDOM)
    assert call("play", frame=2, action=1, **RANDOM)["returns"] == [3]
    assert (record := call("write", names=["Ann"])) == "# Ann: scores 3\ntwo two two\n"
    assert call("read", text=record)["names"] == ["Ann"]


def test_bad_requests_are_refused_and_the_oldest_game_makes_way(api, monkeypatch):
    call = api("random", Count)
    assert "no such seat" in call("deal", seat=3, **RANDOM)["error"]
    assert "not on offer" in call("deal", seat=0, opponent="gtp:true", level=0)["error"]
    assert "move 2, three, is illegal" in call("read", text="one three")["error"]
    assert "no moves of count" in call("read", text="")["error"]
    monkeypatch.setattr(dealer, "MOST_GAMES", 2)
    for key in "abac":
        call("deal", key=key, seat=0, **RANDOM)
    assert ["error" in call("look", key=key) for key in "abc"] == [False, True, False]
    assert "a name for each" in call("write", key="a", names=["Ann"])["error"]


def test_a_site_and_a_book_are_refused(poker_run, tmp_path):
    with pytest.raises(UsageError, match="a site is for games of two opposed players"):
        sparring.export(poker_run, tmp_path / "site", web=True, game=Poker)
    with pytest.raises(UsageError, match="a book is for games of two opposed players"):
        sparring.book(poker_run, tmp_path / "book.json", game=Poker)
    assert not [*tmp_path.iterdir()]


def test_a_person_plays_hands_of_poker_and_hunts_on_a_board(serve, visit, rig, poker_run):
    rig(deal=[QUEEN, KING, JACK, KING], replies=[BET, BET])
    page = visit(serve(poker_run, Poker), viewport={"width": 390, "height": 664})
    expect(page.locator("#diagram")).to_contain_text("<b>card: queen")
    page.click("#hints")
    expect(page.locator("#choices small").first).to_contain_text("%")
    page.click("#choices button:has-text('pass')")
    expect(page.locator("#status")).to_have_text("Player 1 played bet. Your turn.")
    page.reload()
    expect(page.locator("#status")).to_have_text("Player 1 played bet. Your turn.")
    assert "king" not in page.inner_text("main") + page.evaluate("JSON.stringify(sessionStorage)")
    page.click("#choices button:has-text('bet')")
    expect(page.locator(".count")).to_have_text(["\u22122", "+2"])
    expect(page.locator("#moves")).to_contain_text("Chance: queen, king")
    expect(page.locator("#review")).to_contain_text("finds no mistake")
    page.click("#again")
    expect(page.locator(".who")).to_have_text(["Checkpoint 1", "You"])
    page.click("#choices button:has-text('bet')")
    expect(page.locator("#total")).to_have_text("Your total: 0 in 2 games, or 0 a game.")
    assert page.evaluate("document.documentElement.scrollWidth === innerWidth")

    rig(replies=[Hunt.STEP, Hunt.STAY])
    page = visit(serve("random", Hunt))
    page.click(".cell.playable >> nth=3")
    expect(page.locator(".label")).to_have_text(["", "", "", "-"])
    page.click(".cell >> nth=1")
    expect(page.locator("#result")).to_have_text("You scored +1")


def test_among_three_a_person_takes_a_move_back_and_plays_on_in_a_loaded_game(serve, visit, rig):
    rig(replies=[1, 1, 0, 0])
    page = visit(serve("random", Count))
    page.click("#choices button:has-text('two')")
    expect(page.locator(".count")).to_have_text(["\u22121", "\u22121", "+2"])
    page.click("#undo")
    expect(page.locator("#status")).to_have_text("Your turn.")
    page.fill("#pasted", "# Ann against <i>Bob against Cy: *\ntwo two")
    page.click("#record button")
    expect(page.locator(".who")).to_have_text(["Ann", "<i>Bob", "Cy"])
    page.click("#resume")
    page.click("#choices button[aria-disabled=false]:has-text('two')")
    expect(page.locator("#result")).to_have_text("You scored +2")
