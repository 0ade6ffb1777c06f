"""Keeps the numbers of actors and servers in step with the cluster, and asks for more machines."""

from contextlib import suppress

from ray.exceptions import RayError

from sparring.clock import awake
from sparring.cluster.depth import Depth
from sparring.cluster.placement import Node, Plan, capacity
from sparring.cluster.ray.machines import live_nodes
from sparring.cluster.roles.actor import Actors
from sparring.cluster.roles.background import Background
from sparring.cluster.roles.server import Servers
from sparring.config.schema import ActorsConfig

SURVEY_SECONDS = 1.0
LAST_SURVEY_SECONDS = 5.0  # of patience, so that Ray is not shut down under a call to it
SATURATED_SECONDS = 120.0  # after actors last had to wait, in which more of them would not help
SPARES = (4, 512)  # the fewest and the most
GROWTH = 3  # spares for each actor that there is room for, once more are known to be of use


class Scaler:
    """An actor that Ray cannot place is what makes its autoscaler add a machine. Unlike an explicit
    request, that demand ends with the coordinator, so a dead run leaves no workers to pay for.
    """

    def __init__(
        self,
        config: ActorsConfig,
        plan: Plan,
        actors: Actors,
        servers: Servers,
        depth: Depth,
        background: Background,
    ) -> None:
        self._most, self._plan, self._actors, self._servers = config.count, plan, actors, servers
        self._depth, self._background = depth, background
        self._surveyed_at = awake()
        self._saturated_until = 0.0
        self.cpu_seconds = 0.0  # that the cluster has had to offer
        actors.room = plan.actors
        actors.resize(plan.actors)
        servers.resize(plan.gpus)

    def start(self) -> None:
        self._surveyed_at = awake()

    def dispatch(self, *, saturated: bool) -> None:
        """`saturated` is whether actors are waiting, and deeper search would not change that."""
        now = awake()
        if saturated:
            self._saturated_until = now + SATURATED_SECONDS
        if now - self._surveyed_at >= SURVEY_SECONDS and not self._background.busy:
            self._background.call(_survey, self._surveyed)

    def stop(self) -> None:
        self._background.flush(LAST_SURVEY_SECONDS)

    def _surveyed(self, nodes: list[Node] | None) -> None:
        now = awake()
        elapsed, self._surveyed_at = now - self._surveyed_at, now
        if nodes is None:
            return
        self.cpu_seconds += elapsed * sum(node.cpus for node in nodes)
        self._servers.resize(sum(node.gpus for node in nodes))
        count = self._actors.room = capacity(self._plan, nodes)
        if self._plan.can_grow and now >= self._saturated_until:
            count += self._spares(count)
        self._actors.resize(min(count, self._most or count))

    def _spares(self, room: int) -> int:
        """Ray never takes back a machine that has an actor, so asking for too many is costly."""
        fewest, most = SPARES
        if (useful := self._depth.useful_actors) is None:
            return fewest
        return max(0, min(max(fewest, GROWTH * room), most, useful - room))


def _survey() -> list[Node] | None:
    with suppress(RayError):  # the head is busy, or else the supervisor will find it dead
        return live_nodes()
    return None
