"""The poker table, where some cards stay secret after the hand."""

import json
import tomllib

import pytest
from dealt_games import untrained_run
from playwright.sync_api import expect

from sparring.games.holdem.limit import CALL, CARDS, FOLD, RAISE

THREE = "holdem(players=3)"
RANDOM = {"opponent": "random", "level": 0}
BOARD = "Kh 7h 2c 9h 3s"


def cards(text):
    return [CARDS.index(each) for each in text.split()]


def probed(call, opponent, players):
    """The answer to everything that could be asked, and that does not play on."""
    found = [view := call("look"), call("write", names=[*"abc"[:players]])]
    for frame in range(-1, len(view["frames"]) + 1):
        found += [call("following", frame=frame), call("rewind", frame=frame, seat=1)]
        found += [call("advise", frame=frame, opponent=opponent["opponent"])]
        found += [call("play", frame=frame, action=9, **opponent)]
    return found


def played(call, opponent, own):
    """Each view of a hand from seat 0."""
    views, own = [call("deal", seat=0, **opponent)], iter(own)
    while not views[-1]["returns"]:
        yield views[-1]
        if views[-1]["is_waiting"]:
            views.append(call("advance", **opponent))
        else:
            frame = len(views[-1]["frames"]) - 1
            views.append(call("play", frame=frame, action=next(own), **opponent))
    yield views[-1]


@pytest.mark.parametrize(
    ("game", "deals", "own", "replies", "seen"),
    [
        ("holdem", ("Ks Kd", "4c 5d"), [CALL, CALL, FOLD], [CALL, RAISE], []),
        ("flop-holdem", ("Ks Kd", "4c 5d"), [CALL, RAISE], [CALL, FOLD], []),
        (THREE, ("Tc Td Ks Kd", "Tc Td 4c 5d"), [CALL] * 4, [FOLD] + [CALL] * 4, ["Tc", "Td"]),
    ],
    ids=["a winner who does not show", "a player who folds", "a fold before a showdown"],
)
def test_nothing_sent_depends_on_cards_that_are_never_shown(
    api, rig, tmp_path, game, deals, own, replies, seen
):
    run, players = untrained_run(tmp_path, game), 1 + len(deals[0].split()) // 2
    call, opponent, sent = api(run, game), {"opponent": f"{run}@1", "level": 0}, []
    for theirs in deals:
        rig(deal=cards(f"Ah Qh {theirs} {BOARD}"), replies=replies)
        answers = []
        for number, view in enumerate(played(call, opponent, own)):
            is_probed = number == 1 or view["returns"]
            answers += [view, *(probed(call, opponent, players) if is_probed else [])]
        sent.append(json.dumps(answers))
    assert sent[0] == sent[1]
    assert '"share"' in sent[0]
    record = call("write", names=["You", "a", "b"][:players])
    assert (record.count("????"), "p1 AhQh" in record) == (1, True)
    loaded = call("read", key="other", text=record)
    assert loaded["returns"] == view["returns"]
    assert loaded["frames"][-1] == view["frames"][-1]
    seats = view["frames"][-1]["drawing"]["seats"]
    assert [card for each in seats for card in each["cards"] if card] == ["Ah", "Qh", *seen]


def test_nothing_sent_before_a_showdown_depends_on_the_cards_shown_there(api, rig):
    call, hands = api("random", "holdem"), []
    for theirs in ("Kd Ks", "Ad Qd"):
        rig(deal=cards(f"Ac Qc {theirs} {BOARD}"), replies=[RAISE] + [CALL] * 3)
        hands.append([*played(call, RANDOM, [CALL, CALL, RAISE, CALL])])
    assert hands[0][:-1] == hands[1][:-1]
    lost, split = (each[-1]["frames"] for each in hands)
    assert [each["names"] for each in lost[:5:2]] == [
        ["fold", "call 5", "raise to 20"],
        ["check", "bet 10"],
        ["check", "bet 20"],
    ]
    assert lost[5]["names"] == ["fold", "call 20", "raise to 40"]
    bets = [[seat["bet"] for seat in each["drawing"]["seats"]] for each in lost[:6]]
    assert bets == [[10, 5], [10, 20], [0, 0], [0, 0], [0, 0], [20, 0]]
    assert [(each["hand"], each["prize"]) for each in lost[-1]["drawing"]["seats"]] == [
        ("ace high", 0),
        ("three kings", 80),
    ]
    assert [each["prize"] for each in split[-1]["drawing"]["seats"]] == [40, 40]


def test_cards_that_a_loaded_hand_leaves_out_are_not_made_up(api, rig):
    call = api("random", "holdem")
    rig(deal=cards(f"Ac Qc Kd Ks {BOARD}"), replies=[CALL] * 4)
    [*played(call, RANDOM, [CALL] * 4)]
    loaded = call("read", text=call("write", names=["a", "b"]).replace("AcQc", "????"))
    assert (loaded["seat"], loaded["returns"]) == (1, None)
    unknown = loaded["frames"][-1]["drawing"]["seats"][0]
    assert (unknown["cards"], unknown["hand"], unknown["prize"]) == ([None, None], None, 0)
    assert "another player" in call("advise", frame=1, opponent="random")["error"]
    assert "leaves cards out" in call("write", names=["a", "b"])["error"]


def test_a_loaded_hand_whose_better_cards_were_mucked_is_not_written_with_another_winner(api, rig):
    call = api("random", "holdem")
    rig(deal=cards(f"Kd Ks Ac Qc {BOARD}"), replies=[CALL] * 4)
    [*played(call, RANDOM, [CALL] * 4)]
    record = call("write", names=["a", "b"]).replace("p1 sm KdKs", "p1 sm")
    loaded = call("read", text=record.partition("finishing_stacks")[0])
    assert loaded["returns"] == [-10, 10]
    assert "keep that one" in call("write", names=["a", "b"])["error"]


def test_a_person_plays_two_hands_at_a_table_for_three_on_a_phone(serve, visit, rig):
    deal = cards(f"Ah Qh Kd Ks 4c 5d {BOARD} Jc Jd 8c 8d 6c 6d")
    rig(deal=deal, replies=[FOLD, CALL, RAISE, CALL, CALL, CALL, FOLD, FOLD])
    page = visit(serve("random", THREE), viewport={"width": 375, "height": 667})
    status, buttons = page.locator("#status"), page.locator("#choices button:visible span")

    def press(key, after):
        expect(status).to_contain_text(f"{after} Your turn.")
        page.keyboard.press(key)

    expect(buttons).to_have_text(["Fold", "Call 5", "Raise to 20"])
    expect(page.locator("#spoken")).to_contain_text("You hold ace of hearts and queen of hearts.")
    expect(page.get_by_role("img", name="face-down card")).to_have_count(4)
    expect(page.get_by_role("group", name="random B").locator(".dealer")).to_be_visible()
    press("c", "random B folds.")
    press("c", "Flop: K♥\ufe0e 7♥\ufe0e 2♣\ufe0e.")
    press("r", "random A bets 10.")
    press("f", "Turn: 9♥\ufe0e.")  # there is nothing to fold to
    page.get_by_role("button", name="Bet 20").click()
    press("c", "River: 3♠\ufe0e.")
    expect(status).to_contain_text("You win the pot of 100 with a flush, ace high.")
    expect(page.get_by_role("img", name="king of spades")).to_be_visible()
    expect(page.get_by_role("img", name="face-down card")).to_have_count(2)
    expect(page.locator(".raised")).to_have_count(5)
    expect(page.locator("#again")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth === innerWidth")

    page.keyboard.press("n")
    expect(page.locator(".place-0 .dealer")).to_be_visible()
    press("r", "6♦\ufe0e.")
    expect(status).to_contain_text("You win the pot of 35 without a showdown.")
    expect(page.locator("#total")).to_have_text("Your total: +65 chips in 2 hands.")
    page.wait_for_function("() => JSON.stringify(sessionStorage).includes('[2]')")
    page.reload()
    with page.expect_download() as saved:
        page.click("#download-all")
    assert saved.value.suggested_filename.endswith(".phhs")
    hands = tomllib.loads(saved.value.path().read_text()).values()
    assert [each["actions"][:3] for each in hands] == [
        ["d dh p1 AhQh", "d dh p2 KdKs", "d dh p3 ????"],
        ["d dh p1 ????", "d dh p2 ????", "d dh p3 6c6d"],
    ]
