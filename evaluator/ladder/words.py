"""What a ladder says, in sentences that the page and the terminal share."""

import math

from sparring.evaluator.ladder.analysis import Ladder

RECENT_SHARE = 0.5  # of the checkpoints, over which the trend is judged


def headline(ladder: Ladder) -> str:
    line = [point for point in ladder.checkpoints if not point.abandoned]
    rated = [(point.checkpoint, point.league) for point in line if point.league]
    if line and any(alarm.until == line[-1].checkpoint for alarm in ladder.alarms):
        return f"An alarm holds at the newest checkpoint, {line[-1].checkpoint}."
    if ladder.league_outgrown:
        return (
            "League outgrown: no opponent is left to lose to, so league Elo can no longer show "
            "progress. That is no alarm. Add a stronger one with evaluator.extra_opponents."
        )
    if len(rated) < 2:
        if ladder.players and not ladder.checkpoints:
            return f"{len(ladder.players)} players."
        return "Too few checkpoints have met fixed opponents to say whether the player improves."
    (then, before), (_, now) = rated[int((1 - RECENT_SHARE) * (len(rated) - 1))], rated[-1]
    change, half = now.elo - before.elo, math.hypot(now.high - now.elo, before.high - before.elo)
    verdict = (
        "Getting stronger" if change > half else "Weaker" if change < -half else "No clear change"
    )
    return f"{verdict}: {change:+.0f} ± {half:.0f} Elo against the league since checkpoint {then}."


def scale(ladder: Ladder) -> str:
    text = f"{ladder.anchor} is rated 0." if ladder.anchor else "The mean rating is 0."
    if ladder.unconnected:
        text += f" No games connect these to the rated players: {', '.join(ladder.unconnected)}."
    return text
