"""What ships for each game's league: its members' ratings, balanced openings, frozen networks.

benchmarks/league.py makes these files. They are fixed points, so that runs can be compared.
"""

import json
import math
import re
from pathlib import Path

from sparring.games.game import Game
from sparring.games.registry import name_and_parameters

# The models that may ship. The last has no file, since its weights are the game's textbook ones.
VETERAN, BUILTIN, HUMAN, DEEP_BLUE = FROZEN = ("veteran", "builtin", "human", "deep-blue")
UCT_BUDGETS = (16, 64, 256, 1024)
SEARCHES = ("uct", "ismcts")  # a game has one of them
GENERIC_BOTS = (
    *("random", "greedy", "minimax:depth=2"),
    *(f"{search}:sims={n}" for search in SEARCHES for n in UCT_BUDGETS),
)
MOST_SAMPLED, HIDDEN_COST = 256, 4  # simulations of ismcts; and how much dearer its time counts
FIRST_UCT_ALLOWANCE = 4  # times SLOWEST_GAME, so that most leagues have one
SLOWEST_GAME = 0.15  # seconds, that a bot may think in one game and be in a new game's league


def league_file(game: str, name: str) -> Path:
    """A game with parameters has a folder inside the plain game's, such as holdem/players=3."""
    return Path(__file__).parent.joinpath(*name_and_parameters(game), name)


def frozen_networks(game: str) -> list[str]:
    """Those from self-play, weakest first."""
    return [name for name in (VETERAN, BUILTIN) if ships_network(game, name)]


def ships_network(game: str, name: str) -> bool:
    return league_file(game, f"{name}.onnx").is_file()


def human_level(spec: str) -> int | None:
    """The N of a league's `human:level=N`."""
    found = re.fullmatch(rf"{HUMAN}:level=(\d+)", spec)
    return int(found[1]) if found else None


def is_shipped(game: str) -> bool:
    return league_file(game, "league.json").is_file()


def standard_league(game: Game) -> list[str]:
    """Weakest first. A game that ships none gets the bots that are quick enough on this machine."""
    if is_shipped(game.id):
        return list(league_ratings(game.id))
    if game.id.startswith(f"{game.name}(") and is_shipped(game.name):  # with other parameters
        return [each for each in league_ratings(game.name) if not each.startswith(FROZEN)]
    moves, branching, pace = game.typical_length / game.players, game.survey.branching, game.pace
    seconds = {
        "random": 0,
        "greedy": branching * pace.action,
        "minimax:depth=2": branching**2 * pace.action,
    }
    known = (*game.styles, *game.bots)
    quick = [bot for bot, each in seconds.items() if moves * each <= SLOWEST_GAME]
    quick = [bot for bot in quick if bot.partition(":")[0] in known]
    search = next(bot for bot in SEARCHES if bot in known)
    if not game.can_be_sampled:
        return quick
    # With fewer simulations than moves, UCT is no better than random.
    budgets = [budget for budget in UCT_BUDGETS if budget > branching]
    cost = moves * pace.simulation * max(1, math.comb(game.players, 2))  # copies play every seat
    if game.hides:  # where it takes many more games to rate a bot
        budgets, cost = [each for each in budgets if each <= MOST_SAMPLED], HIDDEN_COST * cost
    for budget in budgets:
        allowed = SLOWEST_GAME * (FIRST_UCT_ALLOWANCE if budget == budgets[0] else 1)
        quick += [f"{search}:sims={budget}"] * (budget * cost <= allowed)
    return quick


def unmet_bot(game: Game) -> str:
    """A good one for a first match. If it searches, it is not in the standard league."""
    if game.good_bot.partition(":")[0] in (*game.bots, *game.strategies):
        return game.good_bot
    return "ismcts:sims=1000" if game.can_be_sampled else "style:number=1"


def league_ratings(game: str) -> dict[str, float]:
    """Elo by spec, weakest first. `random` is 0, and in a new game it is all there is."""
    if not (path := league_file(game, "league.json")).is_file():
        return {"random": 0}
    ratings: dict[str, float] = json.loads(path.read_text())["elo"]
    return ratings
