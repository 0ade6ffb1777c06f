import json
import sys

import numpy as np
import onnx
import pytest

import sparring
from sparring.errors import UsageError
from sparring.games import mover_sign
from sparring.games.transcripts import follow
from sparring.models.inference.model import Model
from sparring.play.browser import site as site_module
from sparring.play.browser.host import Host
from sparring.play.browser.program import flatten, in_integers
from sparring.play.players.network import playing
from sparring.play.players.spec import open_player, read_model
from sparring.play.search import Searcher
from support import OTHELLO, new_learner, play_games, random_game, small_config

LINE = follow(OTHELLO, random_game(0, with_pass=True)[0])
STATES, HISTORIES = LINE.states[:-1], [LINE.moves[:ply] for ply in range(len(LINE.moves))]
MIX = np.arange(66, dtype=np.uint64) * np.uint64(2) + np.uint64(0x9E3779B97F4A7C15)


def mixed(states):
    """Arbitrary evaluations that JavaScript can reproduce to the bit."""
    noise = ((states[:, :1] * np.uint64(3) + states[:, 1:2]) * MIX * MIX >> np.uint64(48)) / 2**15
    return (3 * noise[:, :65]).astype(np.float32), (noise[:, 65] - 1).astype(np.float32)


SEARCH = """
    const evaluate = () => {
      const floats = new Float32Array(native.memory.buffer);
      const key = native.leaf(0) * 3n + native.leaf(1);
      for (let i = 0; i < 66; i++) {
        const mix = BigInt(2 * i) + 0x9E3779B97F4A7C15n;
        const noise = Number(BigInt.asUintN(64, key * mix * mix) >> 48n) / 2 ** 15;
        if (i < 65) floats[native.logits() / 4 + i] = 3 * noise;
        else floats[native.value() / 4] = noise - 1;
      }
    };
    const action = core.search({ sims: 300, evaluate });
    const visits = Array.from({ length: 65 }, (_, a) => native.decided_visits(a));
    return [action, native.decided_value(), ...visits];
"""
EVALUATE = """
    native.begin(1, 1, 0, 0, 0, 0, 0n);
    native.evaluate();
    const floats = new Float32Array(native.memory.buffer);
    return [floats[native.value() / 4], ...floats.subarray(native.logits() / 4).slice(0, 65)];
"""


def at_every_position(page, body, histories=HISTORIES):
    script = """async (histories) => {
      const { loadCore } = await import(new URL("core.js", document.baseURI));
      const core = await loadCore(await (await fetch("catalog.json")).json()), { native } = core;
      return histories.map((moves) => { core.position({ moves }); BODY });
    }"""
    return page.evaluate(script.replace("BODY", body), [list(moves) for moves in histories])


@pytest.mark.slow
def test_webassembly_searches_exactly_as_the_native_core(visit, site):
    native = Searcher(OTHELLO, mixed, playing(300)).search(STATES)
    found = at_every_position(visit(site[1]), SEARCH)
    assert np.array_equal(found, np.column_stack([native.action, native.value, native.visits]))
    assert len(set(native.visits.max(axis=1))) > 20


@pytest.mark.slow
def test_the_site_judges_moves_as_the_server_does(visit, site):
    host, histories = Host("builtin", None), HISTORIES[::4]
    found = at_every_position(visit(site[1]), "return core.appraise({ moves });", histories)
    for moves, theirs in zip(histories, found, strict=True):
        ours = {each["action"]: each for each in host.appraise(list(moves), "builtin")}
        assert len(ours) == len(theirs)
        assert all(each == pytest.approx(ours[each["action"]], abs=0.03) for each in theirs)


@pytest.mark.slow
def test_the_top_level_is_the_engine_on_both_pages_and_keeps_solved_results(visit, site):
    plies = [ply for ply in range(len(STATES)) if OTHELLO.solver.empties(STATES[[ply]])[0] <= 19][
        :3
    ]
    host, histories = Host("builtin", None), [HISTORIES[ply] for ply in plies]
    in_browser = "core.search = null; return core.move({ moves, level: 5 });"
    served = [host.move(list(moves), "builtin", 5) for moves in histories]
    for moves in (served, at_every_position(visit(site[1]), in_browser, histories)):
        after = OTHELLO.play(STATES[plies], moves)
        results = [OTHELLO.solve(s)[:, 1] * mover_sign(OTHELLO, s) for s in (STATES[plies], after)]
        assert np.array_equal(*np.sign(results))
    first = at_every_position(visit(site[1]), in_browser, [(), HISTORIES[20]])
    assert OTHELLO.legal(STATES[[0, 20]])[[0, 1], first].all()


@pytest.mark.slow
def test_every_kind_of_model_evaluates_in_the_browser_as_on_onnx_runtime(visit, site):
    models = [(read_model("builtin", OTHELLO), 1e-4), (read_model("veteran", OTHELLO), 0.1)]
    config = small_config(
        network__kind="resnet", network__width=40, network__blocks=2, learner__batch_size=32
    )
    learner = new_learner(config)
    learner.window.add(play_games(20))
    learner.train(60)
    weights = learner.weights(0)
    for data, tolerance in [*models, (weights.float_model, 1e-4), (weights.int8_model, 0.03)]:
        page, model = visit(site[1]), Model(data)
        body = flatten(data, model.encoding)
        page.route("**/network.bin", lambda route, _, body=body: route.fulfill(body=body))
        logits, values = model.evaluate(STATES)
        error = np.abs(at_every_position(page, EVALUATE) - np.column_stack([values, logits]))
        assert max(error[:, 0].mean(), error[:, 1:].mean()) < tolerance < logits.std() / 3


@pytest.mark.slow
@pytest.mark.parametrize("name", ["builtin", "veteran"])
def test_the_integer_kernel_gives_the_same_bits_in_the_browser(visit, site, name):
    page, model = visit(site[1]), Model(read_model(name, OTHELLO))
    body = in_integers(model.kernel.packed, model.encoding)
    page.route("**/network.bin", lambda route, _: route.fulfill(body=body))
    logits, values = model.kernel.evaluate(STATES)
    assert np.array_equal(at_every_position(page, EVALUATE), np.column_stack([values, logits]))


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["human:level=1", "human:level=7"])
def test_the_site_draws_a_human_levels_moves_with_the_same_chances(visit, site, spec):
    script = """async ([moves, opponent]) => {
      const { loadCore } = await import(new URL("core.js", document.baseURI));
      const catalog = await (await fetch("catalog.json")).json();
      const core = await loadCore(catalog, catalog.sampled[opponent]);
      return Array.from({ length: 3000 }, () => core.move({ moves, opponent }));
    }"""
    drawn = visit(site[1]).evaluate(script, [list(HISTORIES[20]), spec])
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


def test_a_layer_that_the_browser_lacks_is_named():
    data = read_model("builtin", OTHELLO)
    model = onnx.load_from_string(data)
    next(node for node in model.graph.node if node.op_type == "Relu").op_type = "Elu"
    with pytest.raises(UsageError, match="Elu"):
        flatten(model.SerializeToString(), Model(data).encoding)


def test_a_network_that_is_slow_in_a_browser_keeps_a_top_level_above_the_others(monkeypatch):
    monkeypatch.setattr(site_module, "compile_core", lambda game: b"")
    data = new_learner(small_config(network__kind="resnet")).weights(0).float_model
    files = site_module.site_files(Model(data), "mine")
    (levels,) = (json.loads(files[name])["levels"] for name in files if "catalog" in name)
    assert levels[-1]["sims"] > levels[-2]["sims"]


def test_two_exports_share_no_address_but_the_front_page(monkeypatch):
    monkeypatch.setattr(site_module, "compile_core", lambda game: b"the same for both")
    models = (read_model(name, OTHELLO) for name in ("builtin", "veteran"))
    old, new = (site_module.site_files(Model(data), "mine") for data in models)
    assert old.keys() & new.keys() == {"index.html"}
