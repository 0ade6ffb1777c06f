import pytest

from sparring.games.holdem.hand_names import hand_name
from sparring.games.holdem.limit import CARDS


@pytest.mark.parametrize(
    ("cards", "name"),
    [
        ("7c Jd", "jack high"),
        ("6c 6d", "a pair of sixes"),
        ("2c 2d 9h 9s Kc Kd Ah", "two pair, kings and nines"),
        ("4c 4d 4h As Kc", "three fours"),
        ("Ac 2d 3h 4s 5c Kd Kh", "a straight, five high"),
        ("Ac 2d 3h 4s 5c 6d", "a straight, six high"),
        ("2h 5h 7h 9h Qh Ac As", "a flush, queen high"),
        ("3c 3d 3h As Ac Kd Kh", "a full house, threes full of aces"),
        ("8c 8d 8h 8s Ac Ad Ah", "four eights"),
        ("5s 6s 7s 8s 9s As Td", "a straight flush, nine high"),
    ],
)
def test_a_hand_is_named_by_its_best_five_cards(cards, name):
    assert hand_name([CARDS.index(each) for each in cards.split()]) == name
