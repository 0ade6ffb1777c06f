"""What an audit says, in sentences that the page and the terminal share."""

from collections.abc import Sequence

from sparring.evaluator.audit.exploiting import EXPLOITER
from sparring.evaluator.audit.findings import Audit, Opponent
from sparring.evaluator.audit.losses import LostGame
from sparring.evaluator.ladder.humans import against_humans
from sparring.evaluator.pages.phrases import counted, named, percent


def subject(audit: Audit) -> str:
    return f"An audit of {audit.player} in {counted(audit.games, 'game')} of {audit.game}."


def headline(audit: Audit) -> str:
    """An exploiter that wins comes first: it is no upset if it is simply the stronger player."""
    trial, met, found = audit.exploiter, _exploiter(audit), []
    if trial.low > 0.5:
        found.append(f"The exploiter beat the player, winning {met.losses:,} of {_games(met)}.")
    if audit.upsets:
        found.append(_blind_spot(audit.upsets))
    elif trial.above_rating:
        who = "It" if found else f"No upset in {audit.games:,} games, but the exploiter"
        found.append(
            f"{who} scored {percent(trial.score)}, clearly more than the "
            f"{percent(trial.expected_score)} that the ratings expect."
        )
    elif found:
        found.append(
            f"That is no upset: it is rated {round(met.elo)}, and the player "
            f"{round(audit.rating.elo)}."
        )
    quiet = f"No upset in {audit.games:,} games. A rarer weakness would need a longer audit."
    return " ".join(found) or quiet


def _blind_spot(upsets: Sequence[Opponent]) -> str:
    worst, others = upsets[0], len(upsets) - 1
    more = f" It has {counted(others, 'more upset')}." * bool(others)
    what = "The player has a blind spot:"
    if worst.policy_only:
        what = "The player's network has a blind spot: with no search"
    lost = f"it lost {worst.losses:,} of {_games(worst)} to {worst.opponent}"
    return f"{what} {lost}, and {_against_expected(worst)}.{more}"


def summary(audit: Audit) -> dict[str, str]:
    rating, levels = audit.rating, audit.human_levels
    parts = {"Rating": f"{round(rating.elo)} ± {rating.high - rating.elo:.0f} league Elo."}
    searching = [each for each in audit.opponents if not each.policy_only]
    if beaten := [each.opponent for each in reversed(searching) if each.low > 0.5]:
        parts["Clearly beats"] = f"{named(beaten)}{', strongest first' * (len(beaten) > 1)}."
    if betters := [each.opponent for each in searching if each.high < 0.5]:
        parts["Clearly loses to"] = f"{named(betters)}{', weakest first' * (len(betters) > 1)}."
    if held := [each for each in searching if _is_held_to_draws(each)]:
        worst = max(held, key=lambda each: each.expected_score - each.high)
        parts["Draws"] = (
            f"The player drew {worst.draws:,} of {_games(worst)} with {worst.opponent}, and "
            f"{_against_expected(worst)}. Only losses count towards an upset."
        )
    if levels:
        parts["Human-like play"] = against_humans("The player", levels)
    wins = audit.style_games - audit.style_draws - audit.style_losses
    parts["Generated styles"] = (
        f"Against {counted(audit.styles, 'style')}, the player "
        f"{_results(wins, audit.style_draws, audit.style_losses)}. "
        "Styles that won were given more games."
    )
    return parts | {"Exploiter": _trial(audit)}


def _trial(audit: Audit) -> str:
    trial, met = audit.exploiter, _exploiter(audit)
    outcome = "Neither side clearly won."
    if trial.low > 0.5:
        outcome = "The exploiter beat the player."
    elif trial.high < 0.5:
        outcome = "The player beat the exploiter."
    return (
        f"{outcome} After training against the player for {counted(trial.training_games, 'game')}, "
        f"the exploiter {_results(met.losses, met.draws, met.wins)} "
        f"from other openings. It scored {percent(trial.score)} (95%: {percent(trial.low)} to "
        f"{percent(trial.high)}), where the ratings expect {percent(trial.expected_score)}."
    )


def _exploiter(audit: Audit) -> Opponent:
    return next(each for each in audit.opponents if each.opponent == EXPLOITER)


def _is_held_to_draws(met: Opponent) -> bool:
    """Whether the player's score is clearly short, and draws cost it more than losses did."""
    return met.high < met.expected_score and met.draws / 2 > met.losses


def _games(met: Opponent) -> str:
    return counted(met.games, "game")


def _results(wins: int, draws: int, losses: int) -> str:
    return f"won {wins:,}, drew {draws:,} and lost {counted(losses, 'game')}"


def _against_expected(met: Opponent) -> str:
    return f"scored {percent(met.score)} where the ratings expect {percent(met.expected_score)}"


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
