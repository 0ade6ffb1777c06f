"""A comparison in sentences, for the terminal and the page."""

from sparring.evaluator.comparison.findings import Comparison, Curve, Difference, Resource

SHORT_UNITS = {"hours": "h", "minutes": "min", "seconds": "s"}


def duration(seconds: float, resource: Resource) -> str:
    figure, unit = _in_unit(seconds)
    return f"{figure} {resource} {unit}"


def short_duration(seconds: float) -> str:
    """For a table's cell."""
    figure, unit = _in_unit(seconds)
    return f"{figure} {SHORT_UNITS[unit]}" if seconds else "0"


def _in_unit(seconds: float) -> tuple[str, str]:
    for unit, size in (("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.1f}", unit
    return f"{seconds:.3g}", "seconds"


def headline(result: Comparison) -> str:
    after, differences = f"After {duration(result.seconds, result.equal)}", result.differences
    if not differences:
        count = len(result.curves)
        who = "the run is rated" if count == 1 else f"{count} seeds of one config average"
        return f"{after}, {who} {round(result.groups[0].elo)} Elo."
    if clear := sum(each.beyond_noise is True for each in differences):
        if len(differences) == 1:
            return f"{after}, the difference is beyond noise."
        verb = "is" if clear == 1 else "are"
        return f"{after}, {clear} of {len(differences)} differences {verb} beyond noise."
    unexplained = [each for each in differences if each.beyond_noise is None]
    if more := next((each.leader_had_more for each in unexplained if each.leader_had_more), None):
        return f"{after}, the players differ, but the stronger had more {more} time."
    if unexplained:
        return f"{after}, the players differ, but one seed cannot show that the config is why."
    return f"{after}, no difference is beyond noise."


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
    effort = f"{1000 * float(value):g} ms" if key == "seconds" else f"{value} simulations"
    return (
        f"Elo in {result.game} at {effort} a move, with random at 0 and 95% intervals. "
        "A group's interval includes the variation between its seeds if it has two runs or more."
    )


def search_of(curve: Curve) -> str:
    """For a table's cell: its simulations, unless it searched by alpha-beta."""
    key, _, value = curve.search.partition("=")
    return f"{int(value):,}" if key == "sims" else "timed"
