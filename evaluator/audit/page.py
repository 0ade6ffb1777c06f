"""The audit's page, with each lost game on a board."""

from sparring.evaluator.audit.findings import Audit
from sparring.evaluator.audit.losses import LostGame
from sparring.evaluator.audit.words import (
    about_scores,
    describe_loss,
    headline,
    subject,
    summary,
    with_what,
)
from sparring.evaluator.pages import render
from sparring.evaluator.pages.boards import Picture, picture, picture_before
from sparring.games import Game
from sparring.games.leagues import frozen_networks
from sparring.games.transcripts import follow, numbered_moves


def render_page(game: Game, audit: Audit) -> str:
    return render(
        "audit.html",
        title=audit.player,
        subject=subject(audit),
        headline=headline(audit),
        summary=summary(audit),
        audit=audit,
        about_scores=about_scores(audit),
        with_what=with_what,
        game=game,
        is_shipped=bool(frozen_networks(game.id)),
        lost=[(each, describe_loss(each), lost_picture(game, each)) for each in audit.lost_games],
    )


def lost_picture(game: Game, lost: LostGame) -> Picture:
    """Just before the losing move, or else at the end."""
    line, move = follow(game, game.split(lost.moves)), lost.losing_move
    if move is None:
        return picture(game, line.states[-1:])
    return picture_before(game, line, numbered_moves(game, line)[move.number], move.best)
