"""OpenSpiel's games by their bare names, as OpenSpiel itself describes them.

`openspiel:NAME` is a Game, which walk.py reads. This also takes those that cannot be one, for want
of an observation or for too many players, and it keeps OpenSpiel's own payoffs and action names.
"""

import random
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from sparring.equilibrium.tree import PROBES, Decision, Limit, Node, Tree, flatten
from sparring.errors import UsageError
from sparring.games import Game
from sparring.games.spiel import explained, load_spiel


def has_own_recall(game: Game) -> bool:
    """Whether a player's text is OpenSpiel's information state. Its tensor may say less."""
    state = game.raw(game.start(1)) if game.hides else None
    if state is None or not hasattr(state, "information_state_string"):
        return False
    return bool(state.get_game().get_type().provides_information_state_string)


def load_game(name: str, limit: Limit, other_names: Iterable[str] = ()) -> Tree:
    """`name` may have parameters, as in `kuhn_poker(players=3)`."""
    try:
        import pyspiel
    except ImportError:
        raise UsageError(
            f"{name} is not a file or an example ({', '.join(other_names)}), and games by name "
            "need OpenSpiel: pip install open_spiel"
        ) from None
    game = load_spiel(name, "try leduc_poker", other_names)
    with explained(name):
        kind, types = game.get_type(), pyspiel.GameType
        if kind.dynamics == types.Dynamics.MEAN_FIELD:
            raise UsageError("a mean-field game has no tree")
        if kind.chance_mode == types.ChanceMode.SAMPLED_STOCHASTIC:
            raise UsageError("OpenSpiel does not list its chances")
        is_open = kind.information == types.Information.PERFECT_INFORMATION
        if kind.dynamics == types.Dynamics.SIMULTANEOUS:
            game, is_open = pyspiel.convert_to_turn_based(game), False
        limit.check_probes(_probes(game))
        if not is_open and not kind.provides_information_state_string:
            raise UsageError("OpenSpiel does not say what its players know")
        return flatten(game.num_players(), _nodes(game, is_open), limit)


def _probes(game: Any) -> Iterator[float]:
    rng, lines = random.Random(0), [(game.new_initial_state(), 1) for _ in range(PROBES)]
    while lines := [(s, n * len(s.legal_actions())) for s, n in lines if not s.is_terminal()]:
        yield sum(width for _, width in lines)
        for state, _ in lines:
            state.apply_action(rng.choice(state.legal_actions()))


def _nodes(game: Any, is_open: bool) -> Iterator[Node]:
    """Where nothing is hidden, a node is named by the moves that lead to it."""
    waiting = [(game.new_initial_state(), "")]
    while waiting:
        state, path = waiting.pop()
        if state.is_terminal():
            yield Node(payoffs=state.returns())
            continue
        player, actions = state.current_player(), state.legal_actions()
        if state.is_chance_node():
            actions, chances = zip(*state.chance_outcomes(), strict=True)
        names = tuple(sys.intern(state.action_to_string(player, action)) for action in actions)
        if state.is_chance_node():
            yield Node(chances=chances)
        elif is_open:
            yield Node(Decision(player, object(), path.lstrip() or "start", names))
        else:
            seen = state.information_state_string()
            yield Node(Decision(player, seen, " ".join(seen.split()), names))
        for action, name in zip(actions[::-1], names[::-1], strict=True):
            waiting.append((state.child(action), f"{path} {name}" if is_open else ""))
