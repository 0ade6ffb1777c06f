"""What a ladder says, in sentences that the page and the terminal share."""

from sparring.evaluator.ladder.analysis import Ladder


def headline(ladder: Ladder) -> str:
    line = [point for point in ladder.checkpoints if not point.abandoned]
    if line and any(alarm.until == line[-1].checkpoint for alarm in ladder.alarms):
        return f"An alarm holds at the newest checkpoint, {line[-1].checkpoint}."
    if ladder.league_outgrown:
        return (
            "League outgrown: no opponent is left to lose to, so league Elo can no longer show "
            "progress. That is no alarm. Add a stronger one with evaluator.extra_opponents."
        )
    if (trend := ladder.trend) is None:
        if ladder.players and not ladder.checkpoints:
            return f"{len(ladder.players)} players."
        return "Too few checkpoints have met fixed opponents to say whether the player improves."
    verdict = (
        "Getting stronger" if trend.low > 0 else "Weaker" if trend.high < 0 else "No clear change"
    )
    change = f"{trend.elo:+.0f} ± {trend.high - trend.elo:.0f} Elo"
    return f"{verdict}: {change} against the league since checkpoint {trend.since}."


def scale(ladder: Ladder) -> str:
    text = f"{ladder.anchor} is rated 0." if ladder.anchor else "The mean rating is 0."
    if ladder.unconnected:
        text += f" No games connect these to the rated players: {', '.join(ladder.unconnected)}."
    return text
