"""What a ladder says, in sentences that the page and the terminal share."""

import math
from dataclasses import replace

from sparring.evaluator.ladder.analysis import Ladder, Rung, strongest_first
from sparring.evaluator.ladder.humans import against_humans
from sparring.evaluator.ladder.trends import Trend
from sparring.evaluator.pages.phrases import MOST_NAMED, counted, elo_gap, in_unit, named
from sparring.run.evaluations import Exploitability
from sparring.run.verdict import Alarm

SAME_EXPLOITABILITY = 0.1  # as a share of the greater


def subject(ladder: Ladder) -> str:
    """The game, and how much was trained or played."""
    game = f" of {ladder.game}" if ladder.game else ""
    line = [point for point in ladder.checkpoints if not point.abandoned]
    if not ladder.players:
        return f"A run{game}, with no rated checkpoint yet."
    if not line:
        games = counted(sum(rung.games for rung in ladder.players) // 2, "game")
        return f"{games}{game} between {len(ladder.players)} players."
    return f"A run{game}, rated up to checkpoint {line[-1].checkpoint}{_after(line[-1].seconds)}."


def _after(seconds: float | None) -> str:
    return f", after {' '.join(in_unit(seconds))} of training" if seconds else ""


def holding(ladder: Ladder) -> list[Alarm]:
    """The alarms that still hold at the newest rated checkpoint."""
    line = [point.checkpoint for point in ladder.checkpoints if not point.abandoned]
    return [alarm for alarm in ladder.alarms if alarm.until in line[-1:]]


def alarm_span(ladder: Ladder, alarm: Alarm) -> str:
    """Such as `at checkpoint 8, cleared after checkpoint 10`."""
    if alarm not in holding(ladder):
        if alarm.until == alarm.checkpoint:
            return f"at checkpoint {alarm.checkpoint}, since cleared"
        return f"at checkpoint {alarm.checkpoint}, cleared after checkpoint {alarm.until}"
    lasting = f", still holding at {alarm.until}" * (alarm.until != alarm.checkpoint)
    return f"at checkpoint {alarm.checkpoint}{lasting}"


def headline(ladder: Ladder) -> str:
    if ladder.lead:
        said = ladder.lead.describe("winner")
        return said[0].upper() + said[1:]
    whole, lately = _direction(ladder.overall), _direction(ladder.trend)
    if alarms := holding(ladder):
        newest = "newest rated" if max(ladder.unrated, default=0) > alarms[0].until else "newest"
        kinds = named([*dict.fromkeys(alarm.kind.replace("_", " ") for alarm in alarms)])
        hold = "alarm holds" if len(alarms) == 1 else "alarms hold"
        holds = f"The {kinds} {hold} at the {newest} checkpoint, {alarms[0].until}."
        return f"Getting weaker. {holds}" if lately < 0 else holds
    if change := _exact_change(ladder):
        return change
    if ladder.league_outgrown:
        return (
            "League outgrown: no opponent is left to lose to, so league Elo can no longer show "
            "progress. That is no alarm. Add a stronger one with evaluator.extra_opponents."
        )
    if ladder.trend is None:
        return "Too few checkpoints have met fixed opponents to say whether the player improves."
    if lately < 0:
        return "Getting weaker."
    if whole < 0:
        return "Weaker than it began" + (", but recovering." if lately else ".")
    if lately:
        return "Getting stronger." if whole else "Gaining, but not clearly stronger than it began."
    return "Stronger than it began." if whole else "No clear change."


def _measured(ladder: Ladder) -> dict[int, Exploitability]:
    line = (point for point in ladder.checkpoints if not point.abandoned)
    return {point.checkpoint: point.exploitability for point in line if point.exploitability}


def _exact_change(ladder: Ladder) -> str | None:
    """An exact exploitability outranks Elo, which need not rise on the way to an equilibrium."""
    figures = [each.exploitability for each in _measured(ladder).values() if each.exact]
    if len(figures) < 2:
        return None
    first, last = figures[0], figures[-1]
    if math.isclose(first, last, rel_tol=SAME_EXPLOITABILITY, abs_tol=1e-9):
        return "About as exploitable as it began."
    return f"{'Less' if last < first else 'More'} exploitable than it began."


def _exploitability(figures: dict[int, Exploitability]) -> str:
    first, last = min(figures), max(figures)
    text = f"{figures[last].written()} at checkpoint {last}"
    if first != last:
        text += f", from {figures[first].written()} at checkpoint {first}"
    if figures[last].exact:
        return f"Exactly {text}."
    return f"At least {text}. An exploiter gains that, and the truth may be far higher."


def summary(ladder: Ladder) -> dict[str, str]:
    """Sentences, by their headings."""
    parts = {}
    if (lead := ladder.lead) and lead.level_with:
        gap = elo_gap(lead.elo, lead.low, lead.high)
        parts["Lead"] = f"{lead.leader} is {gap} ahead of {lead.runner_up}."
    if lead and (betters := _beaten_by(ladder, lead.leader)):
        parts["Cycle"] = f"{lead.leader} is rated highest, but clearly lost to {named(betters)}."
    if figures := _measured(ladder):
        parts["Exploitability"] = _exploitability(figures)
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
        parts |= _upsets(ladder, ladder.preference[0])
    if ladder.unrated:
        last, count = ladder.unrated[-1], len(ladder.unrated)
        if all(point.checkpoint < last for point in ladder.checkpoints):
            more = f", like {count - 1} before it" * (count > 1)
            text = f"The last checkpoint, {last}, is unrated{more}."
        else:
            text = f"The evaluator skipped {count} of the checkpoints that are kept."
        parts["Unrated"] = f"{text} `sparring evaluate` rates what was skipped."
    return parts


def _beaten_by(ladder: Ladder, name: str) -> list[str]:
    return [*dict.fromkeys(ring[ring.index(name) - 1] for ring in ladder.cycles if name in ring)]


def _direction(trend: Trend | None) -> int:
    return (trend.low > 0) - (trend.high < 0) if trend else 0


def _change(trend: Trend) -> str:
    change = f"{round(trend.elo):+d} ± {trend.high - trend.elo:.0f} Elo"
    where = "against the league" if trend.league else "in all games"
    meaning = ("A fall", "Within the noise", "A gain")[_direction(trend) + 1]
    return f"{meaning}: {change} {where}, from checkpoint {trend.since} to {trend.until}."


def _best(ladder: Ladder) -> str:
    rated = {point.checkpoint: point.league for point in ladder.checkpoints if point.league}
    if ladder.best is None or ladder.best not in rated:
        return f"Checkpoint {ladder.best}, only because it is the newest."
    best, newest = rated[ladder.best], max(rated)
    point = next(p for p in ladder.checkpoints if p.checkpoint == ladder.best)
    when = _after(point.seconds)
    if (figure := point.exploitability) and figure.exact and ladder.best == ladder.preference[0]:
        return f"Checkpoint {ladder.best}, the least exploitable at {figure.written()}{when}."
    rating = f"{round(best.elo)} ± {best.high - best.elo:.0f} league Elo"
    text = f"Checkpoint {ladder.best}, at {rating}{when}."
    if newest != ladder.best:
        upset = any(a.kind == "upset" and a.until == newest for a in ladder.alarms)
        text += f" Checkpoint {newest} is at {rated[newest].elo:.0f}{', with an upset' * upset}."
    return text


def _upsets(ladder: Ladder, number: int) -> dict[str, str]:
    """Only an upset is a weakness. Other losses are those that the ratings allow."""
    if upsets := [each for each in ladder.weaknesses if each.upset]:
        losses = "; ".join(
            f"{each.losses} of {each.games} games to {each.opponent}"
            f"{' with no search' * each.policy_only}, where the ratings expect {each.expected:.1f}"
            for each in upsets[:MOST_NAMED]
        )
        return {"Weak against": f"Checkpoint {number} lost {losses}."}
    spanning = (a for a in ladder.alarms if a.kind == "upset" and a.checkpoint <= number <= a.until)
    if inherited := [alarm.opponent for alarm in spanning]:
        text = f"Checkpoint {number} has too few games against {named(inherited)} to clear the"
        return {"Upsets": f"{text} alarm that earlier ones raised."}
    text = f"No opponent beat checkpoint {number} far more often than their ratings allow."
    return {"Upsets": f"{text} `sparring audit` looks harder."}


def standings(ladder: Ladder) -> list[Rung]:
    """The players as a table shows them: by league Elo, so that a checkpoint has one rating."""
    if not ladder.preference:
        return list(ladder.players)
    unrated = dict.fromkeys(("elo", "low", "high"))
    return strongest_first(
        [
            replace(rung, **(vars(rung.league) if rung.league else unrated))
            for rung in ladder.players
        ]
    )


def why_unrated(ladder: Ladder, rung: Rung) -> str:
    return "unconnected" if rung.name in ladder.unconnected else "no league Elo"


def scale(ladder: Ladder) -> str:
    text = "League Elo leaves out the games between checkpoints. " * bool(ladder.preference)
    text += f"{ladder.anchor} is rated 0." if ladder.anchor else "The mean rating is 0."
    if ladder.lead:
        text += " The gap between two players can be clear even where their intervals overlap."
    if ladder.unconnected:
        text += f" No games connect these to the rated players: {', '.join(ladder.unconnected)}."
    return text
