"""The audit's page, with each lost game on a board."""

from sparring.evaluator.audit.findings import Audit
from sparring.evaluator.audit.losses import LostGame
from sparring.evaluator.audit.words import describe_loss, headline, summary, with_what
from sparring.evaluator.pages import render
from sparring.evaluator.pages.boards import Picture, picture
from sparring.games import Game
from sparring.games.transcripts import follow, numbered_moves, split_moves


def render_page(game: Game, audit: Audit) -> str:
    return render(
        "audit.html",
        title=audit.player,
        headline=headline(audit),
        summary=summary(audit),
        audit=audit,
        with_what=with_what,
        game=game,
        lost=[(each, describe_loss(each), _picture(game, each)) for each in audit.lost_games],
    )


def _picture(game: Game, lost: LostGame) -> Picture:
    """Just before the losing move, or else at the end."""
    names, move = split_moves(game, lost.moves), lost.losing_move
    if move is None or not game.has_stones:
        line = follow(game, names)
        ply = numbered_moves(game, line)[move.number].start if move else -1
        return picture(game, line.states[[ply]])
    played, best = (follow(game, [*names[: move.number - 1], n]) for n in (move.move, move.best))
    return picture(game, played.states[[-2]], played.moves[-1], best.moves[-1])
