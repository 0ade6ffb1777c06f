"""The page of a review: each player's summary, the worst moves on a board, and every move."""

from collections.abc import Mapping, Sequence

from sparring.evaluator.pages import render
from sparring.evaluator.pages.boards import Picture, picture_before
from sparring.evaluator.review import words
from sparring.evaluator.review.findings import Mistake, PlayerSummary, Review
from sparring.evaluator.review.reviewer import played_out
from sparring.games import Game
from sparring.games.leagues import HUMAN, ships_network
from sparring.games.records.record import Record

MOST_GAMES = 50  # that are shown one by one, at about 60 kB each
CHART_WIDTH, CHART_HEIGHT = 600, 100


def render_page(
    game: Game, reviews: Sequence[Review], records: Mapping[int, Record], over: PlayerSummary | None
) -> str:
    """`records` are by number. `over` is one player's summary of all the games."""

    def board(mistake: Mistake) -> Picture:
        line, plies = played_out(game, records[mistake.game])
        return picture_before(game, line, plies[mistake.move.number], mistake.move.best)

    only = reviews[0] if len(reviews) == 1 else None
    if only:
        outcome = words.outcome(game, only)
        title, headline = words.title(only), f"{outcome[0].upper()}{outcome[1:]}."
    else:
        title = over.name if over else f"{len(reviews):,} games of {game.name}"
        headline = f"{len(reviews):,} games. {words.describe_player(over)}" if over else ""
    return render(
        "review.html",
        title=title,
        headline=headline,
        summary={},
        game=game,
        over=None if only else over,
        only=only,
        reviews=reviews[:MOST_GAMES],
        left_out=len(reviews[MOST_GAMES:]),
        words=words,
        in_points=game.in_points,
        is_marked=bool(game.diagram(game.start(1)).squares),
        has_human=ships_network(game.id, HUMAN),
        board=board,
        curve=lambda review: _curve(game, review),
        chart=(CHART_WIDTH, CHART_HEIGHT),
    )


def _curve(game: Game, review: Review) -> list[tuple[float, float, int | None]]:
    """The first player's chance before each move and after the last, with any turning point."""
    signs = [1 if move.colour == game.sides[0] else -1 for move in review.moves]
    values = [signs[0] * review.moves[0].value]
    values += [sign * (m.value - m.loss) for sign, m in zip(signs, review.moves, strict=True)]
    values = [max(-1, min(1, value)) for value in values]
    turns = [None, *(m.number if m.number in review.turning_points else None for m in review.moves)]
    return [
        (round(CHART_WIDTH * i / len(signs), 1), round(CHART_HEIGHT * (1 - value) / 2, 1), turn)
        for i, (value, turn) in enumerate(zip(values, turns, strict=True))
    ]
