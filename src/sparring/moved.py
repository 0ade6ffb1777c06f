"""Keeps the import paths of release 0.1.0 working, for the modules that have moved since."""

import importlib
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# A package takes its modules with it, unless they are listed too.
MODULES = {
    "actors.linear": "actors.linear_actor",
    "analysis": "commands.analyze",
    "benchmarking": "commands.bench",
    "browser": "play.browser",
    "cluster.connection": "cluster.ray.connect",
    "cluster.crew": "cluster.roles.supervisor",
    "cluster.evaluating": "cluster.roles.evaluator",
    "cluster.hosting": "cluster.roles.worker",
    "cluster.learning": "cluster.roles.learner",
    "cluster.machines": "cluster.ray.machines",
    "cluster.restoring": "cluster.restore",
    "cluster.role": "cluster.roles.role",
    "cluster.saving": "cluster.save",
    "cluster.scaling": "cluster.scale",
    "cluster.selfplay": "cluster.roles.actor",
    "cluster.storing": "cluster.roles.store",
    "cluster.supervisor": "cluster.ray.start",
    "diagrams": "games.diagrams",
    "distilling": "commands.distill",
    "encoding": "games.encoding",
    "evaluator.yardsticks": "evaluator.diagnostics",
    "exporting": "commands.export",
    "inference": "models.inference",
    "leagues": "games.leagues",
    "learner.lessons": "learner.distillation",
    "learner.linear": "learner.linear_learner",
    "linear": "models.linear",
    "networks": "models.networks",
    "networks.linear": "models.networks.linear_export",
    "players": "play.players",
    "players.linear": "play.players.classic",
    "players.spelling": "play.players.spec",
    "protocols": "play.protocols",
    "records": "games.records",
    "run.arena": "run.evaluations",
    "search": "play.search",
    "solving": "commands.solve",
    "standing": "commands.status",
    "training": "commands.train",
    "transcripts": "games.transcripts",
}
NAMES = {
    "cluster.crew": {"Crew": "Supervisor"},
    "cluster.evaluating": {"Evaluating": "Evaluators", "Worker": "EvaluatorRole"},
    "cluster.hosting": {"Hosted": "Worker"},
    "cluster.learning": {"Learning": "LearnerRole"},
    "cluster.restoring": {"Restoring": "Restorer"},
    "cluster.saving": {"Saving": "Saver"},
    "cluster.scaling": {"Scaling": "Scaler"},
    "cluster.selfplay": {"SelfPlay": "Actors"},
    "cluster.storing": {"Storing": "StoreRole"},
}


class Moved(MetaPathFinder, Loader):
    """An old path gives a module with the very same objects as the new one."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if _new_path(name) else None

    def exec_module(self, module: ModuleType) -> None:
        names = vars(importlib.import_module(str(_new_path(module.__name__))))
        renamed = NAMES.get(module.__name__.removeprefix("sparring."), {})
        vars(module).update({key: names[key] for key in names if not key.startswith("__")})
        vars(module).update({old: names[new] for old, new in renamed.items()})


def _new_path(name: str) -> str | None:
    top, *parts = name.split(".")
    for length in range(len(parts), 0, -1) if top == "sparring" else ():
        if new := MODULES.get(".".join(parts[:length])):
            return ".".join([top, new, *parts[length:]])
    return None
