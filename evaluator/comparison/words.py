"""A comparison in sentences, for the terminal and the page."""

from sparring.evaluator.comparison.findings import Comparison, Curve, Difference, Resource
from sparring.evaluator.pages.phrases import counted, elo_gap, in_unit, named


def duration(seconds: float, resource: Resource) -> str:
    figure, unit = in_unit(seconds)
    return f"{figure} {resource} {unit}"


def headline(result: Comparison) -> str:
    after, differences = f"After {duration(result.seconds, result.equal)}", result.differences
    if len(differences) == 1:
        return f"{after}, {_better_of_two(result, differences[0])}"
    if differences:
        return f"{after}, {_against_the_baseline(result)}"
    if result.lead:
        return f"{after}, {result.lead.describe('strongest run')}"
    (run,) = result.curves
    return f"{after}, {run.run} is rated {elo_gap(run.elo, run.low, run.high)}."


def summary(result: Comparison) -> dict[str, str]:
    """Sentences, by their headings."""
    if not result.differences:
        if not result.lead:
            return {}
        (group,) = result.groups
        return {
            "One config": f"These {len(group.runs)} runs are seeds of one config, so a gap between "
            f"them is luck in training. They average {elo_gap(group.elo, group.low, group.high)}."
        }
    if result.lead and len(result.curves) > 2:
        return {"Runs": f"Taken one by one, {result.lead.describe('strongest run')}"}
    return {}


def _better_of_two(result: Comparison, difference: Difference) -> str:
    ahead, behind = (_label(result, name) for name in (difference.group, difference.baseline))
    figures = difference.elo, difference.low, difference.high
    if difference.beyond_noise is False:
        return f"{behind} and {ahead} cannot be told apart."
    if difference.elo < 0:
        ahead, behind, figures = behind, ahead, (-difference.elo, -difference.high, -difference.low)
    gap = elo_gap(*figures)
    if difference.beyond_noise:
        return f"{ahead} is better than {behind}, by {gap}."
    return f"{ahead} is stronger than {behind}, by {gap}, but {_doubt(difference)}."


def _against_the_baseline(result: Comparison) -> str:
    by_finding: dict[str, list[str]] = {}
    for each in sorted(result.differences, key=lambda each: -each.elo):
        finding = "not clearly different"
        if each.beyond_noise:
            finding = "better" if each.elo > 0 else "worse"
        elif each.beyond_noise is None:
            finding = f"{'stronger' if each.elo > 0 else 'weaker'}, though {_doubt(each)}"
        by_finding.setdefault(finding, []).append(_label(result, each.group))
    findings = "; ".join(
        f"{named(names)} {'is' if len(names) == 1 else 'are'} {finding}"
        for finding, names in by_finding.items()
    )
    return f"compared with {_label(result, result.differences[0].baseline)}: {findings}."


def _doubt(difference: Difference) -> str:
    if more := difference.leader_had_more:
        return f"the stronger had more {more} time"
    return "one seed cannot show that the config is why"


def _label(result: Comparison, group: str) -> str:
    """A group of one goes by its run's name, which is the one that the user typed."""
    runs = next(each.runs for each in result.groups if each.name == group)
    return runs[0] if len(runs) == 1 else group


def describe_difference(difference: Difference) -> str:
    elo, low, high = (round(each) for each in (difference.elo, difference.low, difference.high))
    lead = f"{difference.group} is {elo:+} Elo ({low:+} to {high:+}) against {difference.baseline}"
    finding = "within" if difference.beyond_noise is False else "beyond"
    noise = "games and seeds" if difference.between_seeds else "the games alone"
    text = f"{lead}, which is {finding} the noise of {noise}."
    if more := difference.leader_had_more:
        text += f" The leader had more {more} time, so this does not show a better config."
    if not difference.between_seeds:
        text += (
            " A group of one run cannot show how much seeds vary, "
            "so train each config at least twice."
        )
    return text


def scale(result: Comparison) -> str:
    key, _, value = result.search.partition("=")
    effort = (
        f"{1000 * float(value):g} ms" if key == "seconds" else counted(int(value), "simulation")
    )
    return (
        f"Elo in {result.game} at {effort} a move, with random at 0 and 95% intervals. "
        "A run's interval is the luck of its games. A group is the runs of one config, and its "
        "interval also has the variation between their seeds."
    )


def search_of(curve: Curve) -> str:
    """For a table's cell: its simulations, unless it searched by alpha-beta."""
    key, _, value = curve.search.partition("=")
    return f"{int(value):,}" if key == "sims" else "timed"
