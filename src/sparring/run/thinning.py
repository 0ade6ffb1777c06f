"""Which old checkpoints are deleted, so that their number grows with the log of a run's length."""

from collections.abc import Container, Sequence


def thinned(numbers: Sequence[int], keep: int, protected: Container[int]) -> list[int]:
    """All stay up to an age of `keep`, the even ones up to twice that, every fourth up to four
    times that, and so on. The first stays too. One that has to go would never be wanted again.
    """
    newest = max(numbers, default=0)
    return [
        number
        for number in numbers
        if number % 2 ** ((newest - number) // keep).bit_length()
        and number != 1
        and number not in protected
    ]
