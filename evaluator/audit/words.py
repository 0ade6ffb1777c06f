"""What an audit says, in sentences that the page and the terminal share."""

from collections.abc import Sequence

from sparring.evaluator.audit.exploiting import EXPLOITER
from sparring.evaluator.audit.findings import Audit, Opponent
from sparring.evaluator.audit.losses import LostGame
from sparring.evaluator.ladder.humans import against_humans
from sparring.evaluator.pages.phrases import counted, named, percent

# Half-widths of a 95% interval. An equilibrium may tie with every opponent, so that each of them
# is another chance of a false verdict.
CLEARLY_BY_POINTS = 1.5


def subject(audit: Audit) -> str:
    return f"An audit of {audit.player} in {counted(audit.games, 'game')} of {audit.game}."


def headline(audit: Audit) -> str:
    """An exploiter that wins comes first: it is no upset if it is simply the stronger player."""
    trial, met, found = audit.exploiter, _exploiter(audit), []
    if _outcome(met) < 0:
        lead = met.written_lead(-1, "")
        how = f"winning {met.losses:,} of" if met.lead is None else f"by {lead} a game in"
        found.append(f"The exploiter beat the player, {how} {_games(met)}.")
    if audit.upsets:
        found.append(_blind_spot(audit.upsets))
    elif trial.above_rating and (found or not audit.by_points):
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


def _outcome(met: Opponent) -> int:
    """1 if the player clearly beat this opponent, -1 if it clearly lost, and otherwise 0."""
    wider = 0 if met.lead is None else CLEARLY_BY_POINTS - 1
    low, high = (end + wider * (end - met.score) for end in (met.low, met.high))
    return (low > 0.5) - (high < 0.5)


def _blind_spot(upsets: Sequence[Opponent]) -> str:
    worst, others = upsets[0], len(upsets) - 1
    more = f" It has {counted(others, 'more upset')}." * bool(others)
    what = "The player has a blind spot:"
    if worst.policy_only:
        what = "The player's network has a blind spot: with no search"
    lead = worst.written_lead(-1, "")
    how = f"{worst.losses:,} of" if worst.lead is None else f"{lead} a game in"
    lost = f"it lost {how} {_games(worst)} to {worst.opponent}"
    return f"{what} {lost}, and {_against_expected(worst)}.{more}"


def summary(audit: Audit) -> dict[str, str]:
    rating, levels = audit.rating, audit.human_levels
    parts = {"Rating": f"{round(rating.elo)} ± {rating.high - rating.elo:.0f} league Elo."}
    searching = [each for each in audit.opponents if not each.policy_only]
    if beaten := [each.opponent for each in reversed(searching) if _outcome(each) > 0]:
        parts["Clearly beats"] = f"{named(beaten)}{', strongest first' * (len(beaten) > 1)}."
    if betters := [each.opponent for each in searching if _outcome(each) < 0]:
        parts["Clearly loses to"] = f"{named(betters)}{', weakest first' * (len(betters) > 1)}."
    if held := [each for each in searching if _is_held_to_draws(each)]:
        worst = max(held, key=lambda each: each.expected_score - each.high)
        parts["Draws"] = (
            f"The player drew {worst.draws:,} of {_games(worst)} with {worst.opponent}, and "
            f"{_against_expected(worst)}. Only losses count towards an upset."
        )
    if levels:
        parts["Human-like play"] = against_humans("The player", levels)
    return parts | {"Generated styles": _styles(audit), "Exploiter": _trial(audit)}


def _styles(audit: Audit) -> str:
    styles = counted(audit.styles, "style")
    if audit.by_points:
        return (
            f"The player met {styles} in {counted(audit.style_games, 'game')}. "
            "The table has the best of them, each on fresh deals."
        )
    wins = audit.style_games - audit.style_draws - audit.style_losses
    return (
        f"Against {styles}, the player {_results(wins, audit.style_draws, audit.style_losses)}. "
        "Styles that won were given more games."
    )


def _trial(audit: Audit) -> str:
    trial, met = audit.exploiter, _exploiter(audit)
    result = f"{_results(met.losses, met.draws, met.wins)} from other openings"
    if met.lead is not None:
        result = f"had a lead of {met.written_lead(-1)} in {counted(met.games, 'fresh game')}"
    outcome = "Neither side clearly won."
    if _outcome(met) < 0:
        outcome = "The exploiter beat the player."
    elif _outcome(met) > 0:
        outcome = "The player beat the exploiter."
    return (
        f"{outcome} After training against the player for {counted(trial.training_games, 'game')}, "
        f"the exploiter {result}. It scored {percent(trial.score)} (95%: {percent(trial.low)} to "
        f"{percent(trial.high)}), where the ratings expect {percent(trial.expected_score)}."
    )


def _exploiter(audit: Audit) -> Opponent:
    return next(each for each in audit.opponents if each.opponent == EXPLOITER)


def _is_held_to_draws(met: Opponent) -> bool:
    """Whether the player's score is clearly short, and draws cost it more than losses did."""
    return met.lead is None and met.high < met.expected_score and met.draws / 2 > met.losses


def _games(met: Opponent) -> str:
    return counted(met.games, "game")


def _results(wins: int, draws: int, losses: int) -> str:
    return f"won {wins:,}, drew {draws:,} and lost {counted(losses, 'game')}"


def _against_expected(met: Opponent) -> str:
    return f"scored {percent(met.score)} where the ratings expect {percent(met.expected_score)}"


def about_scores(audit: Audit) -> str:
    if not audit.by_points:
        return "Its score counts a draw as half a win."
    return (
        "Its lead is what it makes in a game, less what the opponent would make in its place. "
        "Its score follows from the lead, and not from the number of games won."
    )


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
