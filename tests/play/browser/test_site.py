import json
import math
import sys

import numpy as np
import pytest
from play.browser.test_page import move, settle, transcript
from play.browser.test_plugins import UR
from playwright.sync_api import expect

import sparring
from sparring.config.loading import load_config, resolve
from sparring.errors import UsageError
from sparring.games import BUILT_IN, is_decision, mover_sign, named_game
from sparring.games.transcripts import follow, positions_along
from sparring.models.inference.model import Model
from sparring.play.browser import files as files_module
from sparring.play.browser import host as host_module
from sparring.play.browser import site as site_module
from sparring.play.browser.catalog import LEVELS
from sparring.play.browser.host import Host
from sparring.play.players.spec import open_player, read_model
from support import OTHELLO, ROOT, WITH_PLAYER, new_learner, random_game

GOMOKU = str(ROOT / "examples" / "gomoku.hpp")
LINE = follow(OTHELLO, random_game(0, with_pass=True)[0])
STATES, HISTORIES = LINE.states[:-1], [LINE.moves[:ply] for ply in range(len(LINE.moves))]
EVALUATE = """const place = core.replay(request).evaluate();
    return [...new Float32Array(core.native.memory.buffer, place, request.outputs)];"""
DICE = """#include <array>
#include <string>
#include <vector>
struct Dice {
  static constexpr const char* kName = "dice";
  static constexpr int kActions = 2, kMaxReturn = 2, kPieces = 2;
  static constexpr std::array kShape = {3, 2, 5};
  std::array<int, 2> at = {};
  int turn = 0, die = 0;
  bool won() const { return at[1 - turn] == 4; }
  int mover() const { return die || won() ? turn : -1; }
  std::vector<std::pair<int, double>> chances() const { return {{1, 0.25}, {2, 0.75}}; }
  std::vector<int> legal() const { return won() ? std::vector<int>{} : std::vector{0, 1}; }
  Dice after(int action) const {
    if (!die) return {at, turn, action};
    Dice next{at, 1 - turn};
    next.at[turn] = std::min(4, at[turn] + (action ? die : 1));
    return next;
  }
  double returns() const { return (turn ? 1 : -1) * (at[turn] < 3 ? 2 : 1); }
  void observe(float* out) const {
    out[5 * turn + at[turn]] = out[15 - 5 * turn + at[1 - turn]] = 1;
    out[20] = die;
  }
  std::string action_name(int action) const { return die ? action ? "run on" : "walk" : "die"; }
  std::string text() const { return "a \\"die\\"\\nof " + std::to_string(die); }
};
"""


def in_core(page, body, requests):
    """Hints get all the time that they need, so that they do not depend on the machine."""
    script = """async (requests) => {
      const { loadCore } = await import(new URL("core.js", document.baseURI));
      const catalog = await (await fetch("catalog.json")).json();
      catalog.judge.seconds = Infinity;
      const core = await loadCore(catalog, catalog.sampled[requests[0].opponent]);
      return requests.map((request) => { BODY });
    }"""
    return page.evaluate(script.replace("BODY", body), requests)


def random_line(game):
    """Its moves, and the plies at which a player has a choice."""
    state, moves = game.start(1), []
    while not game.over(state)[0]:
        moves.append(int(game.random_moves(state, len(moves))[0]))
        state = game.play(state, moves[-1:])
    return moves, np.flatnonzero(is_decision(game, positions_along(game, moves))).tolist()


def untrained(folder, game, kind):
    config = resolve(load_config("smoke", {"network.kind": kind, "network.blocks": 2}, game=game))
    (path := folder / f"{kind}.onnx").write_bytes(new_learner(config).weights(0).float_model)
    return str(path)


@pytest.fixture
def game(request, tmp_path):
    (dice := tmp_path / "dice.hpp").write_text(DICE)
    return {"dice": str(dice), "gomoku": GOMOKU}.get(request.param, request.param)


# Each game's site takes long to compile, and othello6 has the code of othello.
@pytest.mark.parametrize(
    "game", [*sorted({*WITH_PLAYER} - {"othello6"}), "gomoku", "dice"], indirect=True
)
def test_the_site_and_the_server_agree(visit, publish, game, tmp_path, monkeypatch):
    monkeypatch.setattr(host_module, "JUDGE_SECONDS", math.inf)
    player = "builtin" if game in BUILT_IN else untrained(tmp_path, game, "mlp")
    page, host = visit(publish(player, game)[1]), Host(player, game)
    rules = host.game
    moves, choices = random_line(rules)
    (theirs,) = in_core(page, "return core.line(request);", [{"moves": moves, "first": 0}])
    for position, own in zip(theirs, host.line(moves), strict=True):
        assert position.pop("territory") == pytest.approx(own.pop("territory"), abs=0.2)
        if not own["drawing"]:  # its own view needs none
            position["drawing"] = None
        for each in (position, own):
            each["drawing"] = {
                key: value for key, value in (each["drawing"] or {}).items() if value
            }
        assert position == own
    game_over = {"moves": moves, "names": ["Zoë", "Al"], "margin": -1, "ending": "resignation"}
    (written,) = in_core(page, "return core.write(request);", [game_over])
    assert written == host.write(**game_over)
    texts = [{"text": each} for each in (written, " ".join([*rules.write(moves)[:3], "z9"]))]
    whole, wrong = in_core(page, "return core.read(request);", texts)
    assert [whole, wrong] == [host.read(**each) for each in texts]
    assert host.line(whole["moves"])[-1]["layout"] == theirs[-1]["layout"]
    assert (whole["names"], whole["margin"]) == (game_over["names"], -1)

    plies = [choices[len(choices) * part // 10] for part in (1, 6, 9)]
    asked = [{"moves": moves[: plies[1]], "level": level} for level in range(len(LEVELS))]
    assert {*in_core(page, "return core.move(request);", asked)} <= {*theirs[plies[1]]["legal"]}
    if rules.scorer:  # its ResNet is too slow for a whole search of each move
        return
    error = 0.15 if rules.name == "dice" else 1e-4  # the two tree searches roll different dice
    asked = [{"moves": moves[:ply]} for ply in plies]
    for request, judged in zip(
        asked, in_core(page, "return core.appraise(request);", asked), strict=True
    ):
        own = {each["action"]: each for each in host.appraise(request["moves"], player)}
        assert len(own) == len(judged)
        assert all(each == pytest.approx(own[each["action"]], abs=error) for each in judged)


@pytest.mark.parametrize(
    ("game", "kind"),
    [
        *((name, "builtin") for name in ("othello", "go")),
        *((name, "resnet") for name in ("othello", "chess", "gomoku")),
        *((name, "mlp") for name in ("checkers", "backgammon", "gomoku")),
        ("othello", "linear"),
    ],
    indirect=["game"],
)
def test_a_model_answers_in_the_browser_as_it_does_here(visit, publish, game, kind, tmp_path):
    """The integer kernel gives the very same bits."""
    player = kind if kind == "builtin" else untrained(tmp_path, game, kind)
    page, rules = visit(publish(player, game)[1]), named_game(game)
    model, (moves, plies) = Model(read_model(player, rules), game=rules), random_line(rules)
    states, plies = positions_along(rules, moves)[plies[:60:3]], plies[:60:3]
    logits, values = (model.kernel or model).evaluate(states)
    asked = [{"moves": moves[:ply], "outputs": 1 + rules.actions} for ply in plies]
    error = np.abs(in_core(page, EVALUATE, asked) - np.column_stack([values, logits]))
    share = 0 if model.kernel else 0.001
    assert error.mean() <= share * logits.std()
    asked = [{"moves": moves[: plies[2]], "level": level} for level in (3, 5)]
    assert rules.legal(states[[2]])[0, in_core(page, "return core.move(request);", asked)].all()


def test_a_designers_game_is_played_on_its_site_by_clicks(visit, publish, tmp_path):
    page = visit(publish(untrained(tmp_path, GOMOKU, "mlp"), GOMOKU)[1])
    settle(page)
    page.locator("#hints").click()
    expect(page.locator(".playable.hinted")).to_have_count(81)
    move(page, page.get_by_role("button", name="row 5 column 5,").click)
    assert transcript(page).startswith("e5 ")
    assert [page.locator(f".cell.{side}").count() for side in ("black", "white")] == [1, 1]


def test_a_built_in_game_with_no_view_gets_the_general_board(visit, serve, publish, monkeypatch):
    for module in (files_module, host_module):
        monkeypatch.setattr(module, "view_of", lambda game: files_module.GENERAL)
    for url in (serve("builtin", "othello"), publish("veteran", "othello")[1]):
        settle(page := visit(url))
        move(page, page.get_by_role("button", name="row 5 column 6, empty, legal").click)
        assert transcript(page).startswith("f5 ")
        assert [page.locator(f".cell.{side}").count() for side in ("black", "white")] == [3, 3]


def test_a_classic_model_plays_go_on_a_board_of_its_own_size(visit, publish):
    settle(page := visit(publish(str(ROOT / "tests/released/0.2.0/mogo.onnx"), None)[1]))
    move(page, page.locator('[data-cell="C3"]').click)
    assert (page.locator(".cell").count(), len(transcript(page).split())) == (25, 2)


def test_the_top_level_is_the_engine_on_both_pages_and_keeps_solved_results(visit, site):
    plies = np.flatnonzero(OTHELLO.solver.empties(STATES) <= 19)[:3]
    asked = [{"moves": list(HISTORIES[ply]), "level": 5} for ply in plies]
    served = [Host("builtin", None).move(opponent="builtin", **each) for each in asked]
    for moves in (served, in_core(visit(site[1]), "return core.move(request);", asked)):
        after = OTHELLO.play(STATES[plies], moves)
        results = [OTHELLO.solve(s)[:, 1] * mover_sign(OTHELLO, s) for s in (STATES[plies], after)]
        assert np.array_equal(*np.sign(results))


@pytest.mark.parametrize("spec", ["human:level=1", "human:level=7"])
def test_the_site_draws_a_human_levels_moves_with_the_same_chances(visit, site, spec):
    asked = [{"moves": list(HISTORIES[20]), "opponent": spec}] * 3000
    drawn = in_core(visit(site[1]), "return core.move(request);", asked)
    chances = open_player(spec, OTHELLO).chances(STATES[[20]])[0]
    assert np.bincount(drawn, minlength=65) / len(drawn) == pytest.approx(chances, abs=0.07)


@pytest.mark.slow
@pytest.mark.builds
def test_the_site_is_small_and_is_not_written_over(site):
    folder, _ = site
    assert sum(path.stat().st_size for path in folder.rglob("*.*")) < 20e6
    with pytest.raises(UsageError, match="exists"):
        sparring.export("builtin", folder, web=True)


def test_without_the_compiler_it_says_what_to_install_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ziglang", None)
    with pytest.raises(UsageError, match="pip install"):
        sparring.export("builtin", tmp_path / "site", web=True)
    assert not any(tmp_path.iterdir())


def test_a_game_in_python_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"not a C\+\+ header"):
        sparring.export(untrained(tmp_path, UR, "mlp"), tmp_path / "site", web=True, game=UR)
    assert not (tmp_path / "site").exists()


def test_a_network_of_ones_own_is_refused(tmp_path):
    own = {"network.module": f"{ROOT}/examples/network.py:Convolutions"}
    data = new_learner(resolve(load_config("smoke", own))).weights(0).float_model
    with pytest.raises(UsageError, match="network of your own"):
        site_module.site_files(Model(data), "mine")


def test_a_network_that_is_slow_in_a_browser_is_given_a_time_for_a_move(tmp_path, monkeypatch):
    monkeypatch.setattr(site_module, "compile_core", lambda game: b"")
    model = Model(read_model(untrained(tmp_path, "othello", "resnet"), OTHELLO))
    files = site_module.site_files(model, "mine")
    (levels,) = (json.loads(files[name])["levels"] for name in files if "catalog" in name)
    assert levels[-1]["seconds"] > levels[-2]["seconds"] > 0


def test_two_exports_share_no_address_but_the_front_page(monkeypatch):
    monkeypatch.setattr(site_module, "compile_core", lambda game: b"the same for both")
    models = (read_model(name, OTHELLO) for name in ("builtin", "veteran"))
    old, new = (site_module.site_files(Model(data), "mine") for data in models)
    assert old.keys() & new.keys() == {"index.html"}
