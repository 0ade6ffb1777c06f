"""catalog.json: what the page is told about the game, the opponents and the levels."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from sparring.errors import UsageError
from sparring.games import Game
from sparring.games.drawing import OTHER_PAIRS, draw
from sparring.games.leagues import (
    SEARCHES,
    UCT_BUDGETS,
    human_level,
    league_ratings,
    standard_league,
)
from sparring.models.inference.model import Model
from sparring.play.browser.cells import cells_of_actions
from sparring.play.players import judge

VARIED_MOVES = 6
VARIED_SHARE = 0.125  # of a game at most, since a short one is lost in its first moves
SLOW_SECONDS = {"Expert": 1, "Master": 2}  # for a move at most, where the search may be slow
CLASSIC_BLUNDERS = (0.7, 0.3, 0.08, 0, 0, 0)
RAVE_LEVELS = (10, 30, 100, 400, 3000, 20_000)  # simulations
BOT_SECONDS = 0.5  # for a move of the bot that stands in for `builtin`
JUDGE_SECONDS = 0.06  # after a search for hints that took longer, no deeper one is tried
MAX_PASTED = 100_000  # letters, as in web/main.js
ABOUT = (
    *("id", "name", "sides", "counted", "in_points", "rows", "columns"),
    *("pass_action", "cell_names", "cell_actions", "action_names"),  # for web/stones.js
)


@dataclass(frozen=True)
class Level:
    """Each field but the name is the player option of that name."""

    name: str
    sims: int  # 0 leaves the search to the engine, for `seconds`
    solve: int = 0
    blunders: float = 0
    vary: int = VARIED_MOVES
    seconds: float = 0
    depth: int = 0  # in place of `sims`, for alpha-beta or expectimax

    def options(self) -> str:
        given = asdict(self).items()
        return ",".join(f"{key}={value}" for key, value in given if value and key != "name")


LEVELS = (
    Level("Beginner", sims=1, blunders=0.95),
    Level("Casual", sims=1, blunders=0.5),
    Level("Club", sims=1, blunders=0.1),
    Level("Strong", sims=8),
    Level("Expert", sims=400, solve=12),
    Level("Master", sims=0, solve=16, seconds=1),
)
DEFAULT_LEVEL = 4


def levels(model: Model, *, is_slow: bool = False) -> list[Level]:
    """Only a game that is small enough for a solver is sure to be searched in good time."""
    game = model.game
    if model.linear and game.classic_uses_rave:
        return [
            Level(each.name, sims, vary=0) for each, sims in zip(LEVELS, RAVE_LEVELS, strict=True)
        ]
    if model.lookahead:
        depths = (1, 1, 1, max(1, game.usual_depth // 2), game.usual_depth, 0)
        vary = 0 if game.has_chance else VARIED_MOVES
        return [
            replace(each, sims=0, solve=0, vary=vary, depth=depth, blunders=blunders)
            for each, depth, blunders in zip(LEVELS, depths, CLASSIC_BLUNDERS, strict=True)
        ]
    empties = game.solver.most_empties if game.solver else 0
    found = [replace(each, solve=min(each.solve, empties)) for each in LEVELS]
    if game.solver and not is_slow:
        return found
    vary = min(VARIED_MOVES, int(VARIED_SHARE * game.typical_length))
    return [replace(each, vary=vary, seconds=SLOW_SECONDS.get(each.name, 0)) for each in found]


@dataclass(frozen=True)
class Opponent:
    id: str
    name: str
    group: str
    levels: bool  # whether the level changes how it plays
    note: str = ""


def human_opponents(game: Game) -> list[Opponent]:
    """The league's levels of `human`, weakest first."""
    rated = {human_level(spec): (spec, elo) for spec, elo in league_ratings(game.id).items()}
    return [
        Opponent(spec, f"Human level {level}", "Human-like", levels=False, note=f"Elo {elo:.0f}")
        for level, (spec, elo) in sorted(each for each in rated.items() if each[0])
    ]


def levels_of(model: Model, spec: str, name: str) -> list[Opponent]:
    """Of a model of people, the default one first. With no search, it has no other levels."""
    assert model.levels
    numbers = sorted(model.levels.numbers, key=model.levels.default.__ne__)
    if len(numbers) == 1:
        return [Opponent(f"{spec}:level=1", name, "", levels=False)]
    return [Opponent(f"{spec}:level={n}", f"{name}, level {n}", "", levels=False) for n in numbers]


def first_bot(game: Game) -> str:
    """The opponent where there is no network. A person can wait longer for it than a league can."""
    quick = [budget for budget in UCT_BUDGETS if budget * game.pace.simulation <= BOT_SECONDS]
    if quick and quick[-1] > game.survey.branching and game.can_be_sampled:
        return f"{next(bot for bot in SEARCHES if bot in game.bots)}:sims={quick[-1]}"
    return standard_league(game)[-1]


def check_pasted(text: str) -> None:
    if len(text) > MAX_PASTED:
        raise UsageError("that is too long to load: paste one game")


def catalog(game: Game, opponents: list[Opponent], thinks: str) -> dict[str, Any]:
    """The first opponent is the default. It `thinks` on the "server" or in the "browser"."""
    return {
        "thinks": thinks,
        "game": _about(game),
        "opponents": [asdict(opponent) for opponent in opponents],
        "levels": [{"name": level.name} for level in LEVELS],
        "default_level": DEFAULT_LEVEL,
        "turning_points": {
            "loss": judge.TURNING_LOSS,
            "most": judge.MAX_TURNING_POINTS,
            "decisive": judge.DECISIVE_LOSS,
        },
        "suffix": (game.recorder or game.format).suffix,
        "suffix_of_many": game.recorder and game.recorder.suffix_of_many,
    }


def _about(game: Game) -> dict[str, Any]:
    sides = [side.lower() for side in game.sides]
    about = {key: getattr(game, key) for key in ABOUT} | {
        "plies": game.usual_plies,
        "white_first": sides[0] == "white" or sides[1:2] == ["black"],
        "first_board": None if game.hides else draw(game, game.start(1)).board,
        "disc_pairs": OTHER_PAIRS,
    }
    if game.is_duel:
        return about
    cells = cells_of_actions(game) if game.hides else None
    return about | {"in_points": True, "hides": game.hides, "cells": cells}
