import ast
import subprocess
import sys
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import sparring
from sparring.actors.base import Effort, new_actor
from sparring.config.architectures import ARCHITECTURES
from sparring.config.loading import given_keys, load_config, with_network
from sparring.config.recipes import RECIPES
from sparring.config.schema import NetworkConfig
from sparring.errors import DivergedError
from sparring.learner.dry_run import dry_run
from support import ROOT, new_learner, small_config

KINDS = get_args(NetworkConfig.model_fields["kind"].annotation)
ROLES = [name for each in RECIPES for name in (each.actor, each.learner) if name]
CLASSES = {name.partition(":")[2] for name in ROLES}
# These choose a recipe or an architecture, or build and read the models themselves.
MAY_ASK = ("config/recipes.py", "config/architectures.py", "models/", "migrations/")
each_recipe = pytest.mark.parametrize(
    "kind", [recipe.kinds[0] for recipe in RECIPES if recipe.actor]
)


def questions(source):
    """The lines that ask which recipe or architecture it is, instead of what that can do."""

    def is_a_choice(node):
        name = getattr(node, "attr", None) or getattr(node, "id", None)
        owner = ast.unparse(getattr(node, "value", None) or node) if name else ""
        return (
            name in {"recipe", "architecture", "RECIPES", "ARCHITECTURES", *CLASSES}
            or (name in ("kinds", "actor", "learner") and owner.endswith("recipe"))
            or (name == "kind" and owner.endswith("network"))
        )

    for node in ast.walk(ast.parse(source)):
        if getattr(node, "attr", "") == "is_classic":
            yield node.lineno
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            named = {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}
            if named & {*KINDS} and any(getattr(each, "attr", "") == "kind" for each in sides):
                yield node.lineno
                continue
        elif isinstance(node, ast.Match):
            sides = [node.subject]
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("isinstance", "type"):
            sides = [*node.args, *(each for arg in node.args[1:] for each in ast.walk(arg))]
        else:
            continue
        if any(map(is_a_choice, sides)):
            yield node.lineno


def test_no_code_asks_which_recipe_or_architecture_it_has():
    package, roles = ROOT / "src/sparring", ("actors", "learner", "evaluator")
    files = {path: path.relative_to(package) for path in package.rglob("*.py")}
    files |= {
        path: path.relative_to(ROOT) for role in roles for path in (ROOT / role).rglob("*.py")
    }
    assert Path("learner/base.py") in files.values()
    assert not [
        f"{name}:{line}"
        for path, name in files.items()
        if not name.as_posix().startswith(MAY_ASK)
        for line in questions(path.read_text())
    ]


@pytest.mark.parametrize(
    "line",
    [
        "config.network.kind == 'linear'",
        "wanted.kind not in ('pattern', 'mlp')",
        "model.spec.is_classic",
        "config.recipe is RECIPES[1]",
        "'Value' in config.recipe.actor",
        "isinstance(learner, ValueLearner | None)",
        "isinstance(network.architecture, Mlp)",
        "match config.network.kind:\n case _: pass",
    ],
)
def test_each_way_of_asking_is_noticed(line):
    assert list(questions(line)) == [1]


def test_every_kind_has_an_architecture_and_one_recipe_for_each_algorithm():
    pairs = [(kind, each) for r in RECIPES for kind in r.kinds for each in r.algorithms]
    assert {*KINDS} == {*ARCHITECTURES} == {kind for kind, _ in pairs}
    assert len(pairs) == len({*pairs})


def test_no_recipes_actor_loads_torch_or_ray():
    code = (
        "import pkgutil, sys; from sparring.config.recipes import RECIPES;"
        "[pkgutil.resolve_name(recipe.actor) for recipe in RECIPES if recipe.actor];"
        "print({'torch', 'ray'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@each_recipe
def test_its_roles_play_train_publish_and_restore_alike(kind):
    config = small_config(network__kind=kind, replay__orientations=2, learner__device="cpu")
    learner, restored = new_learner(config), new_learner(config)
    actor = new_actor(config, learner.weights(7), np.random.SeedSequence(0))
    actor.set_effort(Effort(simulations=4, games_in_flight=4))
    played, games = actor.play(60, 4)
    assert (played.games, len(games.length), played.version_sum) == (4, 8, 7 * played.positions)
    learner.window.add(games)
    report = learner.train(2)
    assert (report.steps, learner.steps, report.window) == (2, 2, len(learner.window))
    restored.restore(learner.checkpoint())
    assert (restored.steps, restored.checkpoint()) == (2, learner.checkpoint())


@each_recipe
def test_a_learner_that_diverges_says_so_and_saves_nothing(kind):
    config = small_config(network__kind=kind, learner__learning_rate=1e38, learner__device="cpu")
    learner = new_learner(config)
    actor = new_actor(config, learner.weights(0), np.random.SeedSequence(0))
    learner.window.add(actor.play(60, 4)[1])
    with np.errstate(all="ignore"), pytest.raises(DivergedError):
        learner.train(3)
        learner.checkpoint()


@pytest.mark.parametrize(("game", "preset"), [("backgammon", "td-gammon"), ("hex", "td-lambda")])
def test_going_on_from_a_classic_model_takes_its_recipes_settings_and_keeps_the_users(game, preset):
    own, usual = {"learner.averaging": 0.5}, load_config(preset, game=game)
    config = load_config(overrides=own, game=game)
    config = with_network(config, usual.network, given_keys("laptop", own, game))
    assert config == load_config(preset, own, game=game).model_copy(
        update={"growth": config.growth}
    )


def test_a_classic_preset_refuses_to_go_on_from_a_network(tmp_path):
    with pytest.raises(sparring.UsageError, match="cannot train a pattern network"):
        sparring.train("td0", run=tmp_path / "run", from_weights="builtin")


def test_a_dry_run_has_games_for_a_whole_step():
    config = load_config("td0", {"learner.batch_size": 3000})
    assert len(dry_run(config).window) >= 3000


def test_bench_times_a_classic_presets_games_and_learner():
    speed = sparring.bench("td0", overrides={"learner.batch_size": 256}, seconds=0.1)
    assert speed.games_per_second > 0 < speed.learner_samples_per_second
    assert speed.search_leaves_per_second is speed.network_evals_per_second is None
