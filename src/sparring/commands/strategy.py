"""A player's strategy as the table that people learn, beside the exact one."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sparring.errors import UsageError
from sparring.games import BUILT_IN, Floats, Game, GameSpec, States, chosen_game, get_game
from sparring.games.charts import Chart, Charter
from sparring.play.players.player import Player
from sparring.play.players.spec import is_frozen, is_model, open_player


@dataclass(frozen=True)
class Difference:
    section: str
    row: str
    column: str
    played: str
    exact: str


@dataclass(frozen=True)
class Strategy:
    game: str
    exact: Chart
    player: str | None = None
    played: Chart | None = None
    gap: float | None = None  # the exact value less the player's, in the game's units
    differences: tuple[Difference, ...] = ()


def strategy(player: str | Path | None = None, *, game: GameSpec | None = None) -> Strategy:
    """With no player it has the exact table alone. The game is a model's own, or blackjack."""
    rules, spec = chosen_game(game), str(player)
    if player is None:
        charter = _charter(rules := rules or _usual_game())
        return Strategy(rules.id, charter.chart(charter.best))
    names_its_game = is_model(spec) and not is_frozen(spec)
    with open_player(spec, rules or (None if names_its_game else _usual_game())) as opened:
        charter = _charter(rules := opened.game)
        played = charter.chart(partial(_stated, spec, opened))
    exact = charter.chart(charter.best)
    differences = tuple(
        Difference(section, row, column, its, best)
        for section, rows in played.sections.items()
        for row, marks in rows.items()
        for column, its, best in zip(
            exact.columns, marks, exact.sections[section][row], strict=True
        )
        if its != best
    )
    return Strategy(rules.id, exact, spec, played, exact.value - played.value, differences)


def _usual_game() -> Game:
    return next(each for each in map(get_game, BUILT_IN) if each.charter)


def _charter(game: Game) -> Charter:
    if not game.charter:
        raise UsageError(f"{game.name} has no table of its strategy, as {_usual_game().name} has")
    return game.charter


def _stated(spec: str, player: Player, states: States) -> Floats:
    if (chances := player.chances(states)) is None:
        raise UsageError(
            f"{spec} does not say how likely each of its moves is; name a run or a model, with no "
            "option that makes it search"
        )
    return chances
