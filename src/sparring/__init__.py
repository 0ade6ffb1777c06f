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
    from sparring.commands.analyze import analyze
    from sparring.commands.bench import Speed, bench
    from sparring.commands.book import BuiltBook, book
    from sparring.commands.check import GameCheck, check
    from sparring.commands.distill import Distilled, distill
    from sparring.commands.doctor import Check, Checkup, doctor
    from sparring.commands.export import export
    from sparring.commands.imitate import Imitation, imitate
    from sparring.commands.solve import Solution, solve
    from sparring.commands.status import Status, status
    from sparring.commands.tables import BuiltTables, tables
    from sparring.commands.train import resume, train
    from sparring.config.loading import load_config
    from sparring.config.schema import Config
    from sparring.equilibrium.report import Equilibrium, find_equilibrium
    from sparring.errors import GameError, SparringError, UsageError
    from sparring.evaluator.audit.findings import Audit
    from sparring.evaluator.audit.report import audit
    from sparring.evaluator.comparison.findings import Comparison
    from sparring.evaluator.comparison.report import compare
    from sparring.evaluator.ladder.analysis import Ladder
    from sparring.evaluator.ladder.report import ladder
    from sparring.evaluator.match import match
    from sparring.evaluator.review.findings import PlayerSummary, Review
    from sparring.evaluator.review.summaries import player_summary
    from sparring.evaluator.scores import MatchResult
    from sparring.evaluator.skipped import evaluate
    from sparring.evaluator.tournaments.report import tournament
    from sparring.games.states import LoadedGame, State, load_game
    from sparring.play.players.loaded import LoadedPlayer, PositionEvaluation, load_player

__all__ = [
    "Audit",
    "BuiltBook",
    "BuiltTables",
    "Check",
    "Checkup",
    "Comparison",
    "Config",
    "Distilled",
    "Equilibrium",
    "GameCheck",
    "GameError",
    "Imitation",
    "Ladder",
    "LoadedGame",
    "LoadedPlayer",
    "MatchResult",
    "PlayerSummary",
    "PositionEvaluation",
    "Review",
    "Solution",
    "SparringError",
    "Speed",
    "State",
    "Status",
    "UsageError",
    "analyze",
    "audit",
    "bench",
    "book",
    "check",
    "compare",
    "distill",
    "doctor",
    "evaluate",
    "export",
    "find_equilibrium",
    "imitate",
    "ladder",
    "load_config",
    "load_game",
    "load_player",
    "match",
    "player_summary",
    "resume",
    "solve",
    "status",
    "tables",
    "tournament",
    "train",
]

_HOMES = {
    "Audit": "evaluator.audit.findings",
    "BuiltBook": "commands.book",
    "BuiltTables": "commands.tables",
    "Check": "commands.doctor",
    "Checkup": "commands.doctor",
    "Comparison": "evaluator.comparison.findings",
    "Config": "config.schema",
    "Distilled": "commands.distill",
    "Equilibrium": "equilibrium.report",
    "GameCheck": "commands.check",
    "GameError": "errors",
    "Imitation": "commands.imitate",
    "Ladder": "evaluator.ladder.analysis",
    "LoadedGame": "games.states",
    "LoadedPlayer": "play.players.loaded",
    "MatchResult": "evaluator.scores",
    "PositionEvaluation": "play.players.loaded",
    "PlayerSummary": "evaluator.review.findings",
    "Review": "evaluator.review.findings",
    "Solution": "commands.solve",
    "SparringError": "errors",
    "Speed": "commands.bench",
    "State": "games.states",
    "Status": "commands.status",
    "UsageError": "errors",
    "analyze": "commands.analyze",
    "audit": "evaluator.audit.report",
    "bench": "commands.bench",
    "book": "commands.book",
    "check": "commands.check",
    "compare": "evaluator.comparison.report",
    "distill": "commands.distill",
    "doctor": "commands.doctor",
    "evaluate": "evaluator.skipped",
    "export": "commands.export",
    "find_equilibrium": "equilibrium.report",
    "imitate": "commands.imitate",
    "ladder": "evaluator.ladder.report",
    "load_config": "config.loading",
    "load_game": "games.states",
    "load_player": "play.players.loaded",
    "match": "evaluator.match",
    "player_summary": "evaluator.review.summaries",
    "resume": "commands.train",
    "solve": "commands.solve",
    "status": "commands.status",
    "tables": "commands.tables",
    "tournament": "evaluator.tournaments.report",
    "train": "commands.train",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("sparring")
    if name not in _HOMES:
        raise AttributeError(f"module 'sparring' has no attribute {name!r}")
    return getattr(importlib.import_module(f"sparring.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
