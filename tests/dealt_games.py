"""Small games that are no duels, for the page and for reviews."""

from sparring.config.loading import load_config, resolve
from support import make_run

CARDS = ("jack", "queen", "king")


class Poker:
    """Kuhn's. A state is the cards, and the moves: p to pass or fold, and b to bet or call."""

    name, actions, hidden, max_return = "poker", 2, True, 2

    def start(self):
        return (), ""

    def mover(self, state):
        return "chance" if len(state[0]) < 2 else len(state[1]) % 2

    def chances(self, state):
        left = [card for card in range(3) if card not in state[0]]
        return dict.fromkeys(left, 1 / len(left))

    def legal(self, state):
        return [0, 1] if state[1] in ("", "p", "b", "pb") else []

    def after(self, state, action):
        cards, moves = state
        return ((*cards, action), moves) if len(cards) < 2 else (cards, moves + "pb"[action])

    def returns(self, state):
        (first, second), moves = state
        showdown = (1 if first > second else -1) * (1 + ("b" in moves))
        return {"bp": 1, "pbp": -1}.get(moves, showdown)

    def observe(self, state, player):
        card, moves = state[0][player], state[1]
        return [card == each for each in range(3)] + [moves == m for m in ("", "p", "b", "pb")]

    def action_name(self, state, action):
        return CARDS[action] if len(state[0]) < 2 else ("pass", "bet")[action]

    def text(self, state, player):
        card = CARDS[state[0][player]] if player < len(state[0]) else "none"
        return f"<b>card: {card}\nmoves: {state[1]}"


class Hunt:
    """Player 0 has three looks for player 1, who first takes any number of steps to hide."""

    name, actions, hidden, cells = "hunt", 6, True, 4
    STEP, STAY = 4, 5

    def start(self):
        return 0, None  # the hiding place, and the looks

    def mover(self, state):
        return 1 if state[1] is None else 0

    def legal(self, state):
        place, looks = state
        if looks is None:
            return [self.STAY] + [self.STEP] * (place < self.cells - 1)
        is_over = place in looks or len(looks) == 3
        return [] if is_over else [cell for cell in range(self.cells) if cell not in looks]

    def after(self, state, action):
        place, looks = state
        if looks is None:
            return (place + 1, None) if action == self.STEP else (place, ())
        return place, (*looks, action)

    def returns(self, state):
        return 1 if state[0] in state[1] else -1

    def observe(self, state, player):
        return [cell in (state[1] or ()) for cell in range(self.cells)] + [player * (1 + state[0])]

    def board(self, state, player):
        place, looks = state
        marks = dict.fromkeys(looks or (), "-")
        if player or place in marks:
            marks[place] = "*"
        return [[marks.get(2 * row + column, "") for column in range(2)] for row in range(2)]


class Count:
    """Each adds 1 or 2 in turn, and whoever reaches 6 takes a chip from each of the others."""

    name, actions, players, max_return = "count", 2, 3, 2

    def start(self):
        return 0, 0

    def mover(self, state):
        return state[1] % self.players

    def legal(self, state):
        return [action for action in range(2) if state[0] + action < 6]

    def after(self, state, action):
        return state[0] + action + 1, state[1] + 1

    def returns(self, state):
        return [2 if p == (state[1] - 1) % self.players else -1 for p in range(self.players)]

    def observe(self, state):
        return [state[0] == total for total in range(7)]

    def action_name(self, state, action):
        return ("one", "two")[action]


class Alone(Count):
    """The fewer the moves, the better."""

    name, players, max_return = "alone", 1, 3

    def returns(self, state):
        return [6 - state[1]]


def untrained_run(folder, game):
    """Gives its location."""
    settings = {"game": game, "seed": 1, "network.width": 16}
    return make_run(folder, 1, resolve(load_config("smoke", settings))).location
