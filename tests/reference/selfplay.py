"""Self-play, one game after another."""

from collections.abc import Iterator
from dataclasses import dataclass

from reference.gumbel import gumbel_search
from reference.numeric import Random, single
from reference.puct import puct_search
from reference.tree import Evaluate, Node, Position
from sparring.config.schema import SearchConfig


@dataclass(frozen=True)
class Decision:
    position: Position
    visits: dict[int, int]  # by legal action
    policy: dict[int, float]
    value: float
    action: int


def self_play(
    start: Position, evaluate: Evaluate, config: SearchConfig, max_opening_moves: int, seed: int
) -> Iterator[list[Decision]]:
    seeds = Random(seed)
    while True:
        random = Random(seeds.bits())
        position, move_number = _opening(start, max_opening_moves, random)
        game = []
        while position.legal():
            early = move_number < config.opening_plies
            temperature = config.opening_temperature if early else config.temperature
            root = Node(position, evaluate, config.prior_floor, temperature)
            root.make_root()
            if config.algorithm == "gumbel":
                policy, value, action = gumbel_search(root, evaluate, config, random, early)
            else:
                policy, value, action = puct_search(root, evaluate, config, random, move_number)
            visits = dict(zip(root.actions, root.visits, strict=True))
            target = {move: single(chance) for move, chance in policy.items()}
            value = value if (proof := root.proof()) is None else proof
            game.append(Decision(position, visits, target, single(value), action))
            position, move_number = position.after(action), move_number + 1
        yield game


def _opening(start: Position, max_moves: int, random: Random) -> tuple[Position, int]:
    """0 to `max_moves` random moves, drawn again if they end the game."""
    while True:
        position, moves = start, random.below(max_moves + 1)
        for _ in range(moves):
            if actions := position.legal():
                position = position.after(actions[random.below(len(actions))])
        if position.legal():
            return position, moves
