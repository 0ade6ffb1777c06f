"""What a run's last doubling of training bought, and whether its strength has met its limit."""

from dataclasses import dataclass

from sparring.config.schema import LimitConfig

TOO_LITTLE = "Too few checkpoints are rated to say what the last doubling of training bought."


@dataclass(frozen=True)
class Estimate:
    """In Elo, with a 95% interval."""

    elo: float
    low: float
    high: float

    def __format__(self, sign: str) -> str:
        return f"{round(self.elo):{sign}d} ± {self.high - self.elo:.0f}"


@dataclass(frozen=True)
class Doubling:
    """The gains from twice the training time. One with too little evidence is None."""

    until: int  # the newest rated checkpoint
    direct: Estimate | None = None  # by recent checkpoints, over those with half their training
    league: Estimate | None = None  # None also if the league is saturated
    saturated: bool = False  # whether a recent checkpoint has outgrown the league

    def __str__(self) -> str:
        measures = {"in direct matches": self.direct, "against the league": self.league}
        gains = {how: gain for how, gain in measures.items() if gain}
        text = TOO_LITTLE
        if gains:
            bought = " and ".join(f"{gain:+} Elo {how}" for how, gain in gains.items())
            text = f"The last doubling of training bought {bought}."
            if all(gain.low <= 0 <= gain.high for gain in gains.values()):
                text += " That is too little evidence of any gain."
        return text + " The league is saturated, so it cannot show a gain." * self.saturated


@dataclass(frozen=True)
class Standing:
    """What the limits on strength are judged by."""

    level: Estimate | None = None  # the recent checkpoints' league Elo, taken together
    most_gain: float | None = None  # that the last doubling can have bought

    def reached(self, limit: LimitConfig) -> tuple[str, str] | None:
        """The key whose limit is met, and a sentence that says so."""
        if limit.elo is not None and self.level and self.level.low >= limit.elo:
            why = f"the recent checkpoints are at {self.level} league Elo"
            return "limit.elo", f"reached limit.elo={limit.elo:g}: {why}"
        if limit.plateau and self.most_gain is not None and self.most_gain < limit.plateau:
            why = f"the last doubling of training clearly bought under {limit.plateau:g} Elo"
            return "limit.plateau", f"reached limit.plateau={limit.plateau:g}: {why}"
        return None
