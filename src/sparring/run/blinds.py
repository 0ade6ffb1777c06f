"""Poker's unit: an mbb is a thousandth of the big blind."""


def mbb(chips: float | None, big_blind: int) -> float | None:
    """None in a game that has no blinds."""
    return 1000 * chips / big_blind if big_blind and chips is not None else None


def written_mbb(figure: float, sign: str = "") -> str:
    """Without the unit."""
    return f"{figure:{sign}z,.{1 if abs(figure) >= 10 else 2}f}"
