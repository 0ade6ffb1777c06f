"""A player's strategy as the table that people learn, beside the exact one."""

from dataclasses import dataclass
from pathlib import Path

from sparring.errors import UsageError
from sparring.games import BUILT_IN, GameSpec, chosen_game, get_game
from sparring.games.charts import Chart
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
    usual = next(each for each in map(get_game, BUILT_IN) if each.charter)
    rules, chances, spec = chosen_game(game), None, str(player)
    if player is not None:
        names_its_game = is_model(spec) and not is_frozen(spec)
        with open_player(spec, rules or (None if names_its_game else usual)) as opened:
            rules, chances = opened.game, getattr(opened, "chances", None)
    rules = rules or usual
    if not (charter := rules.charter):
        raise UsageError(f"{rules.name} has no table of its strategy, as {usual.name} has")
    if player is not None and chances is None:
        raise UsageError(
            f"{spec} does not say how likely each of its moves is; name a run or a model, with no "
            "option that searches or changes its moves"
        )
    exact = charter.chart(charter.best)
    if chances is None:
        return Strategy(rules.id, exact)
    played = charter.chart(chances)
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
