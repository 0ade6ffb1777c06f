"""Sparring: AlphaZero-style self-play training for board games.

The names in `__all__` are the whole public API. They load on first use, so that playing a match
does not wait for Ray.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

# ONNX Runtime reports usage to its makers unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from sparring.analysis import Review, analyze
    from sparring.benchmarking import Speed, bench
    from sparring.checkup import Check, Checkup, doctor
    from sparring.config.loading import load_config
    from sparring.config.schema import Config
    from sparring.distilling import Distilled, distill
    from sparring.equilibrium.report import Equilibrium, find_equilibrium
    from sparring.errors import SparringError, UsageError
    from sparring.evaluator.audit.findings import Audit
    from sparring.evaluator.audit.report import audit
    from sparring.evaluator.ladder.analysis import Ladder
    from sparring.evaluator.ladder.report import ladder
    from sparring.evaluator.match import match
    from sparring.evaluator.scores import MatchResult
    from sparring.evaluator.skipped import evaluate
    from sparring.exporting import export
    from sparring.solving import Solution, solve
    from sparring.standing import Status, status
    from sparring.training import resume, train

__all__ = [
    "Audit",
    "Check",
    "Checkup",
    "Config",
    "Distilled",
    "Equilibrium",
    "Ladder",
    "MatchResult",
    "Review",
    "Solution",
    "SparringError",
    "Speed",
    "Status",
    "UsageError",
    "analyze",
    "audit",
    "bench",
    "distill",
    "doctor",
    "evaluate",
    "export",
    "find_equilibrium",
    "ladder",
    "load_config",
    "match",
    "resume",
    "solve",
    "status",
    "train",
]

_HOMES = {
    "Audit": "evaluator.audit.findings",
    "Check": "checkup",
    "Checkup": "checkup",
    "Config": "config.schema",
    "Distilled": "distilling",
    "Equilibrium": "equilibrium.report",
    "Ladder": "evaluator.ladder.analysis",
    "MatchResult": "evaluator.scores",
    "Review": "analysis",
    "Solution": "solving",
    "SparringError": "errors",
    "Speed": "benchmarking",
    "Status": "standing",
    "UsageError": "errors",
    "analyze": "analysis",
    "audit": "evaluator.audit.report",
    "bench": "benchmarking",
    "distill": "distilling",
    "doctor": "checkup",
    "evaluate": "evaluator.skipped",
    "export": "exporting",
    "find_equilibrium": "equilibrium.report",
    "ladder": "evaluator.ladder.report",
    "load_config": "config.loading",
    "match": "evaluator.match",
    "resume": "training",
    "solve": "solving",
    "status": "standing",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("sparring")
    if name not in _HOMES:
        raise AttributeError(f"module 'sparring' has no attribute {name!r}")
    return getattr(importlib.import_module(f"sparring.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
