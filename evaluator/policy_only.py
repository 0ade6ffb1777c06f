"""Games in which a network plays its policy's first choice, with no search.

A search hides most of a network's blind spots, which then show once in hundreds of games. Without
it they show in a few dozen, and those games cost almost nothing.
"""

from collections.abc import Iterable, Mapping

from sparring.evaluator.ladder.upsets import weaker_half
from sparring.play.players.network import NetworkPlayer, playing
from sparring.play.players.player import Player
from sparring.play.players.spec import is_model
from sparring.play.players.wrappers import unwrapped

RATING_SHARE = 1 / 6  # of a weak bot's games are enough against each strong one


def network_of(player: Player) -> NetworkPlayer | None:
    inner = unwrapped(player)
    return inner if isinstance(inner, NetworkPlayer) else None


def without_search(player: Player) -> Player | None:
    """None if it has no policy, or no search to leave out."""
    network = network_of(player)
    if network is None or network.model.linear or network.search.simulations == 1:
        return None
    return NetworkPlayer(network.model, playing(1), int8=network.int8)


def policy_schedule(
    league: Iterable[str], anchors: Mapping[str, float], pairs: int
) -> dict[str, int]:
    """So many pairs against each of the weaker bots. The stronger bots are there to rate it."""
    bots = [name for name in league if name in anchors and not is_model(name)]
    weak = weaker_half(bots, anchors)
    few = max(1, round(RATING_SHARE * pairs))
    return {name: pairs if name in weak else few for name in bots} if weak else {}
