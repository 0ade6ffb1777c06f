"""Hold'em against outside referees, and against RLCard's rule bot.

python benchmarks/poker.py rules [--hands 100000]   # OpenSpiel's universal_poker, in each game
python benchmarks/poker.py cards                    # all seven-card hands, and phevaluator
python benchmarks/poker.py rlcard PLAYER [--hands 100000]  # needs `pip install rlcard`
"""

import math
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from unittest.mock import Mock

import numpy as np
import pyspiel
import typer

from sparring.cli.match import describe_match
from sparring.evaluator.arena import play_pairs
from sparring.evaluator.scores import summarise_deals, with_mbb
from sparring.games import CHANCE, Game, States, get_game
from sparring.games.holdem.limit import CALL, CARDS, FOLD, RAISE
from sparring.games.holdem.native import native
from sparring.play.players.loaded import open_any
from sparring.play.players.player import Actions, Player
from sparring.run.evaluations import Games

FOUR_ROUNDS = "numRounds=4,raiseSize=10 10 20 20,maxRaises=3 4 4 4,numBoardCards=0 3 1 1"
REFEREES = {
    "holdem": f"numPlayers=2,blind=10 5,firstPlayer=2 1 1 1,{FOUR_ROUNDS}",
    "holdem(players=3)": f"numPlayers=3,blind=5 10 0,firstPlayer=3 1 1 1,{FOUR_ROUNDS}",
    "flop-holdem": "numPlayers=2,blind=10 5,firstPlayer=2 1,numRounds=2,raiseSize=10 10,"
    "maxRaises=3 3,numBoardCards=0 3",
}
# The weights of a fold, a call and a raise. Each hand is played by one row.
TEMPERS = np.array([[1, 1, 1], [0.02, 1, 0.3], [0.02, 1, 5], [0.3, 1, 3]])
FEW_RANKS = 4  # a third of the hands are dealt from so many, so that pots are split
# From a high card to a straight flush.
SEVEN_CARD_COUNTS = (
    *(23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020),
    *(4_047_644, 3_473_184, 224_848, 41_584),
)
CATEGORY_SHIFT = 26
AT_ONCE = 2000

app = typer.Typer(add_completion=False, help=__doc__)


def refereed(name: str, hands: int, rng: np.random.Generator) -> Counter[str]:
    """Asserts that the two agree at every step of random hands. Counts what those held."""
    game, deck = get_game(name), "numSuits=4,numRanks=13,numHoleCards=2"
    referee = pyspiel.load_game(f"universal_poker(betting=limit,{deck},{REFEREES[name]})")
    weights = np.ones((hands, len(CARDS)))
    weights[::3] += 1000 * (np.arange(len(CARDS)) // 4 < FEW_RANKS)
    tempers = TEMPERS[rng.integers(len(TEMPERS), size=hands)]
    states, theirs = game.start(hands), [referee.new_initial_state() for _ in range(hands)]
    rows, met, capped = np.arange(hands), Counter[str](), np.zeros(hands, bool)
    while len(rows):
        now, movers = states[rows], game.mover(states[rows])
        allowed = np.zeros((len(rows), len(CARDS)), bool)
        allowed[game.options(now)] = True
        for row, mover, legal in zip(rows, movers, allowed, strict=True):
            its = pyspiel.PlayerId.CHANCE if mover == CHANCE else mover
            assert theirs[row].current_player() == its, theirs[row]
            assert theirs[row].legal_actions() == np.flatnonzero(legal).tolist(), theirs[row]
        odds, moves = weights[rows], movers != CHANCE
        odds[moves, : game.actions] = tempers[rows[moves]]
        capped[rows] |= moves & ~allowed[:, RAISE]
        actions = (allowed * odds / rng.standard_exponential(odds.shape)).argmax(axis=1)
        for row, action in zip(rows, actions.tolist(), strict=True):
            theirs[row].apply_action(action)
        states[rows] = game.play(now, actions)
        rows = rows[~game.over(states[rows])]
    assert all(each.is_terminal() for each in theirs)
    returns, betting = game.returns(states), game.limit.betting(states)
    np.testing.assert_allclose(returns, [each.returns() for each in theirs], atol=1e-4)
    met["hands"], met["with a capped round"] = hands, int(capped.sum())
    met["showdowns"] = int((betting.round == game.limit.rounds).sum())
    met["split pots"] = int(((returns > -betting.spent).sum(axis=1) > 1).sum())
    return met


@app.command()
def rules(hands: int = 100_000) -> None:
    rng = np.random.default_rng(0)
    for name in REFEREES:
        sizes = np.diff([*range(0, hands, AT_ONCE), hands])
        met = sum((refereed(name, size, rng) for size in sizes.tolist()), Counter())
        print(f"{name} agrees in", ", ".join(f"{count:,} {what}" for what, count in met.items()))


def all_hands(size: int) -> Iterator[np.ndarray]:
    """In parts, each of which the next overwrites. `size` is 5 or 7."""
    deck, low = len(CARDS), np.zeros((1, 0), np.uint8)
    for held in range(size - 2):  # in an order in which those below any card come first
        parts = (low[: math.comb(top, held)] for top in range(deck))
        low = np.concatenate([np.insert(part, held, top, axis=1) for top, part in enumerate(parts)])
    hands = np.pad(low, ((0, 0), (0, 2)))
    for second in range(size - 2, deck):
        part = hands[: math.comb(second, size - 2)]
        for top in range(second + 1, deck):
            part[:, -2], part[:, -1] = second, top
            yield part


def census(size: int) -> tuple[tuple[int, ...], int]:
    """Of all hands of so many cards: the count in each category, and of distinct values."""
    counts, categories = 0, len(SEVEN_CARD_COUNTS)
    seen = np.zeros(categories << CATEGORY_SHIFT, bool)  # of which few pages are ever written
    for part in all_hands(size):
        worths = native.worths(part)
        counts += np.bincount(worths >> CATEGORY_SHIFT, minlength=categories)
        seen[worths] = True
    return tuple(counts.tolist()), int(np.count_nonzero(seen))


def beside_phevaluator(count: int, rng: np.random.Generator) -> tuple[float, float]:
    """Asserts that both put random hands in one order. Returns each one's hands a second."""
    from phevaluator._pheval import evaluate_7cards  # its C function, with no Python around it

    hands = rng.permuted(np.tile(np.arange(len(CARDS), dtype=np.uint8), (count, 1)), axis=1)
    hands = np.ascontiguousarray(hands[:, :7])
    columns, started = hands.T.tolist(), time.process_time()
    ours = native.worths(hands)
    between = time.process_time()
    theirs = list(map(evaluate_7cards, *columns))  # the lower, the better
    ended = time.process_time()
    places = (np.unique(each, return_inverse=True)[1] for each in (ours, np.negative(theirs)))
    assert np.array_equal(*places)
    return count / (between - started), count / (ended - between)


@app.command()
def cards(hands: int = 1_000_000) -> None:
    counts, distinct = census(7)
    print(f"{sum(counts):,} hands, with {distinct:,} distinct values; by category {counts}")
    assert (counts, distinct) == (SEVEN_CARD_COUNTS, 4824)
    ours, theirs = beside_phevaluator(hands, np.random.default_rng(0))
    print(f"phevaluator puts {hands:,} random hands in the same order")
    print(
        f"million hands a second: {ours / 1e6:.1f} in one call, and its {theirs / 1e6:.1f} singly"
    )


class RuleAgent(Player):
    """RLCard's `limit-holdem-rule-v1`, under Sparring's rules.

    In RLCard's own, a fourth raise is allowed before the flop, the order of play after it follows
    on from the round before, and a player may fold when it could check. The agent often does that,
    and here it checks instead, which can only help it. It reads none of the betting.
    """

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        sys.modules["rlcard.agents"] = Mock()  # unused, and it needs distutils and runs pip
        import rlcard.models

        self._agent = rlcard.models.load("limit-holdem-rule-v1").agents[0]

    def choose(self, states: States, histories: Sequence[Sequence[int]], seed: int) -> Actions:
        game, names = self.game, [card[::-1].upper() for card in CARDS]
        columns = game.limit.cards(states), game.mover(states), game.legal(states)
        actions = []
        for dealt, seat, legal in zip(*(each.tolist() for each in columns), strict=True):
            words = ["call"] * legal[FOLD] + ["raise"] * legal[RAISE] + ["fold"]
            words += ["check"] * (not legal[FOLD])
            seen = {
                "hand": [names[card] for card in dealt[2 * seat : 2 * seat + 2]],
                "public_cards": [names[card] for card in dealt[2 * game.players :] if card >= 0],
                "legal_actions": words,
            }
            word = self._agent.step({"raw_obs": seen, "raw_legal_actions": words})
            action = {"fold": FOLD, "raise": RAISE}.get(word, CALL)
            actions.append(action if legal[action] else CALL)
        return np.array(actions)


@app.command()
def rlcard(player: str, hands: int = 100_000, seed: int = 0) -> None:
    game, rng, played = get_game("holdem"), np.random.default_rng(seed), Games((), ())
    with open_any(player, game) as own, RuleAgent(game) as theirs:
        while (left := hands - played.count) > 0:
            played += play_pairs(own, theirs, [()] * min(AT_ONCE, -(-left // 2)), rng)
    result = with_mbb(summarise_deals(played, played.count, game.max_return), game.big_blind)
    print(f"{player} against limit-holdem-rule-v1, in {result.games:,} hands")
    print(*describe_match(result).splitlines()[1:], sep="\n")


if __name__ == "__main__":
    app()
