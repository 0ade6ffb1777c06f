"""The defaults of a game that has no preset, from what a few random games show of it."""

from typing import Any

from sparring.config.schema import GrowthConfig
from sparring.games import Game
from sparring.games.leagues import UCT_BUDGETS, standard_league
from sparring.games.pieces import piece_planes

WINDOW_BYTES = 500e6
FIRST_GAMES_SECONDS = 10  # that the rules may take, for all of an actor's games in flight
EVALUATION_SECONDS = 4  # that they may take in a checkpoint's league games
ARENA_MOVE_SECONDS = 20e-6  # that the arena and a small network add to a move with no search
MOST_DEALS = 4096
FEW_NUMBERS = 64  # in an observation
RESNET_CELLS = 64  # on a smaller board an MLP gets much further in the same time
# Found patterns have been shown to beat an MLP only where a table learns from so many images.
FOUND_SYMMETRIES, FOUND_PIECES = 8, 2


def fitted(game: Game) -> dict[str, Any]:
    length, branching = game.typical_length, game.survey.branching
    simulations = _power_of_two(5 * branching, 8, 32) if game.has_chance else 32
    seconds = length * (game.pace.action + game.pace.observation)  # of one simulation at each move
    in_flight = _power_of_two(FIRST_GAMES_SECONDS / (simulations * seconds), 4, 128)
    league_pairs, direct_pairs = _pairs(game, seconds)
    row_bytes = 2 * game.planes * game.cells + 12 * branching
    values = _network(game) | {
        "search.simulations": simulations,
        "growth.width": GrowthConfig().width,
        "growth.simulations": GrowthConfig().simulations,
        "search.root_moves": 16 if branching > 20 else 8,
        "search.opening_plies": min(12, length // 3),
        "search.opening_value_scale": 0.06,
        "actors.opening_moves": min(12, game.survey.plies // 2),
        "actors.lost_starts": 0,
        "actors.max_games_in_flight": in_flight,
        "replay.window_positions": int(round(min(1e6, max(1e4, WINDOW_BYTES / row_bytes)), -3)),
        "replay.min_positions": 2000,
        "learner.batch_size": 256,
        # In a long game the result has further to travel back to the first moves.
        "learner.value_lambda": round(min(0.95, max(0.85, 1 - 9 / length)), 2),
        "evaluator.league": standard_league(game),
        "evaluator.league_pairs": league_pairs,
        "evaluator.direct_pairs": direct_pairs,
    }
    if game.has_chance:  # dice vary the openings by themselves, and make every target noisy
        values |= {
            "search.opening_plies": 0,
            "actors.max_games_in_flight": min(64, in_flight),
            "learner.averaging": 0.15,
            "pacing.reuse": 2,
        }
    return values


def _pairs(game: Game, seconds: float) -> tuple[int, int]:
    """Against the league, and against the checkpoint before. `seconds` are as in fitted()."""
    seats, length = max(2, game.players), game.typical_length
    if not game.hides:
        pairs = _power_of_two(EVALUATION_SECONDS / (8 * seats * seconds), 8, 128)
        return pairs, pairs // 4
    # The checkpoint does not search, so the league's games take as long as its bots do.
    searching = (seats - 1) * length * UCT_BUDGETS[0] * game.pace.simulation
    sampling = seats * (seconds + length * ARENA_MOVE_SECONDS)
    league = EVALUATION_SECONDS / max(sampling, searching * game.can_be_sampled)
    direct = EVALUATION_SECONDS / 8 / sampling
    return _power_of_two(league, 8, MOST_DEALS), _power_of_two(direct, 8, MOST_DEALS)


def _network(game: Game) -> dict[str, Any]:
    width = 96 if game.actions < 10 and game.has_chance else 192
    width = 96 if game.hides and game.planes * game.cells <= FEW_NUMBERS else width
    width -= width % game.symmetries
    if game.patterns:
        return {"network.kind": "pattern", "network.width": width}
    if game.has_grid and game.cells >= RESNET_CELLS:
        return {"network.kind": "resnet", "network.width": 32, "network.blocks": 2}
    pays = game.has_grid and game.symmetries >= FOUND_SYMMETRIES
    finds = pays and piece_planes(game) == FOUND_PIECES
    return {"network.kind": "found" if finds else "mlp", "network.width": width}


def _power_of_two(wanted: float, least: int, most: int) -> int:
    return min(most, max(least, 1 << max(0, int(wanted).bit_length() - 1)))
