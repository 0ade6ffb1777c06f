"""The page of a review: each player's summary, the worst moves on a board, and every move."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sparring.evaluator.pages import render
from sparring.evaluator.pages.boards import Picture, picture, picture_before
from sparring.evaluator.review import words
from sparring.evaluator.review.findings import Mistake, PlayerSummary, Review, ReviewedMove
from sparring.games import Game
from sparring.games.drawing import draw
from sparring.games.leagues import HUMAN, ships_network
from sparring.games.records.record import Record
from sparring.games.transcripts import numbered_moves

MOST_GAMES = 50  # that are shown one by one, at about 60 kB each
CHART_WIDTH, CHART_HEIGHT = 600, 100


def render_page(
    game: Game, reviews: Sequence[Review], records: Mapping[int, Record], over: PlayerSummary | None
) -> str:
    """`records` are by number. `over` is one player's summary of all the games."""

    def board(mistake: Mistake) -> Picture:
        line, move = records[mistake.game].line(game), mistake.move
        plies = numbered_moves(game, line)[move.number]
        if not game.hides:
            return picture_before(game, line, plies, move.best)
        state = line.states[[plies.start]]
        seen = draw(game, state, int(game.mover(state)[0])).diagram()
        return replace(picture(game, state), diagram=seen)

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
        is_marked=not game.hides and bool(game.diagram(game.start(1)).squares),
        has_opening=any(move.given for review in reviews for move in review.moves),
        has_human=ships_network(game.id, HUMAN),
        board=board,
        curve=lambda review: _curve(game, review),
        reach=_reach,
        chart=(CHART_WIDTH, CHART_HEIGHT),
    )


def _reach(review: Review) -> int:
    """The value at the top of the graph. An equity may be above 1."""
    return max(1, *(math.ceil(max(abs(m.value), abs(m.value - m.loss))) for m in review.moves))


def _curve(game: Game, review: Review) -> list[tuple[float, float, ReviewedMove | None]]:
    """The first player's value at the start, and after each roll and move, with a turning point."""
    first, reach = game.sides[0], _reach(review)
    points: list[tuple[float, float, ReviewedMove | None]] = []
    for i, move in enumerate(review.moves):
        if move.luck or not i:
            points.append((i and i + 0.5, move.value * (1 if move.colour == first else -1), None))
        is_turning = move.number in review.turning_points
        points.append((i + 1, move.left_for(first), move if is_turning else None))
    step = CHART_WIDTH / len(review.moves)
    return [
        (round(step * x, 1), round(CHART_HEIGHT * (1 - value / reach) / 2, 1), turn)
        for x, value, turn in points
    ]
