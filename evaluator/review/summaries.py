"""Sums up one player's moves, in a game or over many."""

from collections.abc import Mapping, Sequence

from sparring.evaluator.review.findings import (
    Mistake,
    PlayerSummary,
    Review,
    ReviewedMove,
)
from sparring.games import get_game
from sparring.games.people import PHASES, nobody_named, person
from sparring.play.players.judge import MISTAKE

WORST_IN_A_GAME, WORST_IN_MANY = 3, 6


def summarise(name: str, games: Mapping[int, Sequence[ReviewedMove]]) -> PlayerSummary:
    """From that player's own moves, by the number of their game."""
    # Once a game is lost no move can cost much, and counting those would flatter the loser.
    choices = [
        Mistake(number, move)
        for number, moves in games.items()
        for move in moves
        if not move.forced and (move.in_points or 1 + move.value >= MISTAKE or move.is_mistake)
    ]
    mistakes = [each for each in choices if each.move.is_mistake]
    mistakes.sort(key=lambda each: -each.move.loss)
    lost = {
        phase: round(sum((m.move.loss for m in mistakes if m.move.phase == phase), 0.0), 3)
        for phase in PHASES
    }
    shares = [each.move.human_errs for each in mistakes if each.move.human_errs is not None]
    return PlayerSummary(
        name=name,
        games=len(games),
        choices=len(choices),
        mistakes=len(mistakes),
        accuracy=1 - len(mistakes) / len(choices) if choices else None,
        common_mistakes=sum(share > 0.5 for share in shares) if shares else None,
        worst_moves=tuple(mistakes[: WORST_IN_MANY if len(games) > 1 else WORST_IN_A_GAME]),
        loss_by_phase=lost,
        worst_phase=max(lost, key=lost.__getitem__) if mistakes else None,
    )


def player_summary(reviews: Sequence[Review], name: str) -> PlayerSummary:
    """Over all the games that this person played. Case, spacing and word order do not matter."""
    games, spelt = {}, name
    for review in reviews:
        game = get_game(review.game)
        names = zip(game.sides, review.names, strict=True)
        if own := {side: each for side, each in names if each and person(each) == person(name)}:
            games[review.number] = [move for move in review.moves if move.colour in own]
            spelt = next(iter(own.values()))
    if not games or not person(name):
        raise nobody_named(name, (n for review in reviews for n in review.names))
    return summarise(spelt, games)
