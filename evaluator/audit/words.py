"""What an audit says, in sentences that the page and the terminal share."""

from sparring.evaluator.audit.exploiting import EXPLOITER
from sparring.evaluator.audit.findings import Audit, Opponent
from sparring.evaluator.audit.losses import LostGame
from sparring.evaluator.ladder.humans import against_humans


def headline(audit: Audit) -> str:
    if not audit.upsets:
        return f"No upset in {audit.games:,} games. A rarer weakness would need a longer audit."
    worst, others = audit.upsets[0], len(audit.upsets) - 1
    more = f" It has {others} more {'upsets' if others > 1 else 'upset'}." * bool(others)
    what = "It has a blind spot:"
    if worst.policy_only:
        what = "Its network has a blind spot: with no search"
    return (
        f"{what} it lost {worst.losses} of {worst.games:,} games to "
        f"{worst.opponent}, where the ratings expect {worst.expected:.1f}.{more}"
    )


def summary(audit: Audit) -> dict[str, str]:
    rating, trial = audit.rating, audit.exploiter
    exploiter = next(each for each in audit.opponents if each.opponent == EXPLOITER)
    levels = audit.human_levels
    return {
        "Rating": f"{rating.elo:.0f} ± {rating.high - rating.elo:.0f} league Elo.",
        **({"Human-like play": against_humans("It", levels)} if levels else {}),
        "Generated styles": (
            f"It lost {audit.style_losses:,} of {audit.style_games:,} games to {audit.styles:,} "
            f"{'style' if audit.styles == 1 else 'styles'}. Those that won were given more games."
        ),
        "Exploiter": (
            f"After {trial.training_games:,} games of training it scores {trial.score:.3f} (95%: "
            f"{trial.low:.3f} to {trial.high:.3f}) in {trial.games:,} games from other openings. "
            f"Its rating of {exploiter.elo:.0f} would give it "
            f"{exploiter.expected / exploiter.games:.3f}."
        ),
    }


def with_what(played: Opponent | LostGame) -> str:
    return ", with no search" * played.policy_only


def describe_loss(game: LostGame) -> str:
    if (move := game.losing_move) is None:
        return "No losing move was found."
    if move.in_points:
        return (
            f"Move {move.number}, {move.move}, left it an equity of {move.value:+.2f}. "
            f"{move.best} would have left {move.best_value:+.2f}."
        )
    played, best = (f"{(1 + value) / 2:.0%}" for value in (move.value, move.best_value))
    return (
        f"Move {move.number}, {move.move}, left it a win chance of {played}. "
        f"{move.best} would have left {best}."
    )
