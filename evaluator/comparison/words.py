"""A comparison in sentences, for the terminal and the page."""

from sparring.evaluator.comparison.findings import Comparison, Difference


def duration(cpu_seconds: float) -> str:
    for unit, size in (("hours", 3600), ("minutes", 60)):
        if cpu_seconds >= 2 * size:
            return f"{cpu_seconds / size:,.1f} CPU {unit}"
    return f"{cpu_seconds:.3g} CPU seconds"


def headline(result: Comparison) -> str:
    after, differences = f"After {duration(result.cpu_seconds)}", result.differences
    if not differences:
        count = len(result.curves)
        who = "the run is rated" if count == 1 else f"{count} seeds of one config average"
        return f"{after}, {who} {round(result.groups[0].elo)} Elo."
    if clear := sum(each.beyond_noise is True for each in differences):
        if len(differences) == 1:
            return f"{after}, the difference is beyond noise."
        verb = "is" if clear == 1 else "are"
        return f"{after}, {clear} of {len(differences)} differences {verb} beyond noise."
    if any(each.beyond_noise is None for each in differences):
        return f"{after}, the players differ, but one seed cannot show that the config is why."
    return f"{after}, no difference is beyond noise."


def describe_difference(difference: Difference) -> str:
    elo, low, high = (round(each) for each in (difference.elo, difference.low, difference.high))
    lead = f"{difference.group} is {elo:+} Elo ({low:+} to {high:+}) against {difference.baseline}"
    if difference.between_seeds:
        finding = "beyond" if difference.beyond_noise else "within"
        return f"{lead}, which is {finding} the noise of games and seeds."
    finding = "beyond" if difference.beyond_noise is None else "within"
    return (
        f"{lead}, which is {finding} the noise of the games alone. A group of one run cannot show "
        "how much seeds vary, so train each config at least twice."
    )


def scale(result: Comparison) -> str:
    return (
        f"Elo in {result.game} at {result.search}, with random at 0 and 95% intervals. "
        "A group's interval includes the variation between its seeds if it has two runs or more."
    )
