"""What a ladder says, in sentences that the page and the terminal share."""

from sparring.evaluator.ladder.analysis import Ladder
from sparring.evaluator.ladder.humans import against_humans
from sparring.evaluator.ladder.preference import Weakness
from sparring.evaluator.ladder.trends import Trend
from sparring.run.verdict import Alarm

MOST_NAMED = 3  # opponents in a sentence


def holding(ladder: Ladder) -> list[Alarm]:
    """The alarms that still hold at the newest rated checkpoint."""
    line = [point.checkpoint for point in ladder.checkpoints if not point.abandoned]
    return [alarm for alarm in ladder.alarms if alarm.until in line[-1:]]


def headline(ladder: Ladder) -> str:
    whole, lately = _direction(ladder.overall), _direction(ladder.trend)
    if alarms := holding(ladder):
        newest = "newest rated" if max(ladder.unrated, default=0) > alarms[0].until else "newest"
        holds = f"An alarm holds at the {newest} checkpoint, {alarms[0].until}."
        return f"Getting weaker. {holds}" if lately < 0 else holds
    if ladder.league_outgrown:
        return (
            "League outgrown: no opponent is left to lose to, so league Elo can no longer show "
            "progress. That is no alarm. Add a stronger one with evaluator.extra_opponents."
        )
    if ladder.trend is None:
        if ladder.players and not ladder.checkpoints:
            return f"{len(ladder.players)} players."
        return "Too few checkpoints have met fixed opponents to say whether the player improves."
    if lately < 0:
        return "Getting weaker."
    if whole < 0:
        return "Weaker than it began" + (", but recovering." if lately else ".")
    if lately:
        return "Getting stronger."
    return "Stronger than it began." if whole else "No clear change."


def summary(ladder: Ladder) -> dict[str, str]:
    """Sentences, by their headings."""
    parts = {}
    if ladder.overall and ladder.trend:
        parts["Over the run"] = _change(ladder.overall)
        parts["Now"] = _change(ladder.trend)
    if ladder.doubling:
        parts["When to stop"] = str(ladder.doubling)
    if ladder.best is not None:
        parts["Best"] = _best(ladder)
    if ladder.human_levels:
        who = f"Checkpoint {ladder.preference[0]}"
        parts["Human-like play"] = against_humans(who, ladder.human_levels)
    if ladder.preference:
        parts["Weak against"] = _weak_against(ladder.preference[0], ladder.weaknesses)
    if ladder.unrated:
        last, count = ladder.unrated[-1], len(ladder.unrated)
        if all(point.checkpoint < last for point in ladder.checkpoints):
            more = f", like {count - 1} before it" * (count > 1)
            text = f"The last checkpoint, {last}, is unrated{more}."
        else:
            text = f"The evaluator skipped {count} of the checkpoints that are kept."
        parts["Unrated"] = f"{text} `sparring evaluate` rates what was skipped."
    return parts


def _direction(trend: Trend | None) -> int:
    return (trend.low > 0) - (trend.high < 0) if trend else 0


def _change(trend: Trend) -> str:
    change = f"{trend.elo:+.0f} ± {trend.high - trend.elo:.0f} Elo"
    where = "against the league" if trend.league else "in all games"
    meaning = ("A fall", "Within the noise", "A gain")[_direction(trend) + 1]
    return f"{meaning}: {change} {where}, from checkpoint {trend.since} to {trend.until}."


def _best(ladder: Ladder) -> str:
    rated = {point.checkpoint: point.league for point in ladder.checkpoints if point.league}
    if ladder.best is None or ladder.best not in rated:
        return f"Checkpoint {ladder.best}, only because it is the newest."
    best, newest = rated[ladder.best], max(rated)
    text = f"Checkpoint {ladder.best}, at {best.elo:.0f} ± {best.high - best.elo:.0f} league Elo."
    if newest != ladder.best:
        upset = any(a.kind == "upset" and a.until == newest for a in ladder.alarms)
        text += f" Checkpoint {newest} is at {rated[newest].elo:.0f}{', with an upset' * upset}."
    return text


def _weak_against(number: int, weaknesses: tuple[Weakness, ...]) -> str:
    """The upsets, or else the weakest opponent to win a game; then those that usually win."""
    if not weaknesses:
        return f"Checkpoint {number} lost no league game. `sparring audit` looks harder."
    upsets = [each for each in weaknesses if each.upset]
    losses = "; ".join(
        f"{each.losses} of {each.games} games to {each.opponent}"
        f"{' with no search' * each.policy_only}, where the ratings expect {each.expected:.1f}"
        for each in upsets[:MOST_NAMED] or weaknesses[:1]
    )
    text = f"Checkpoint {number} lost {losses}."
    if not upsets:
        text += " That is the weakest opponent that beat it."
    searching = [each for each in weaknesses if not each.policy_only]
    if better := [each.opponent for each in searching if 2 * each.losses > each.games]:
        more = f" and {len(better) - MOST_NAMED} more" * (len(better) > MOST_NAMED)
        text += f" It lost most of its games to {', '.join(better[:MOST_NAMED])}{more}."
    return text


def scale(ladder: Ladder) -> str:
    text = f"{ladder.anchor} is rated 0." if ladder.anchor else "The mean rating is 0."
    if ladder.unconnected:
        text += f" No games connect these to the rated players: {', '.join(ladder.unconnected)}."
    return text
