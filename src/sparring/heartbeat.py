"""Signs of life. Loops that may run for long call beat(), and a role that falls silent is hung."""

_beats = 0


def beat() -> None:
    global _beats
    _beats += 1


def beats() -> int:
    return _beats
