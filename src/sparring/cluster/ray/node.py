"""A Ray node of only the control store and the raylet."""

from typing import Any
from unittest import mock

from ray._private import services
from ray._private.node import Node
from ray._private.parameter import RayParams

# The raylet must have agents, and dies with them. This one idles until the raylet closes its input.
IDLE = "sh -c cat"
# The raylet goes by a flag's last value. It waits for each port that is not -1, "not in use".
NO_AGENTS = [
    f"--dashboard_agent_command={IDLE}",
    f"--runtime_env_agent_command={IDLE}",
    "--dashboard_agent_listen_port=-1",
    "--metrics-agent-port=-1",
    "--metrics_export_port=-1",
    "--runtime_env_agent_port=-1",
]


class _BareNode(Node):
    def start_api_server(self, **_: Any) -> None:
        """`include_dashboard=False` would still start its process."""


def bare_node(*, head: bool, **settings: Any) -> Node:
    """Leaves out the Python processes that serve Ray's dashboard, logs and runtime environments.

    A run uses none of them, and they are most of the time and memory that `ray.init` takes.
    """
    start = services.start_ray_process

    def without_agents(command: list[str], kind: str, **options: Any) -> Any:
        return start(command + NO_AGENTS * (kind == "raylet"), kind, **options)

    settings |= {"include_dashboard": False, "include_log_monitor": False}
    with mock.patch.object(services, "start_ray_process", without_agents):  # it has no setting
        return _BareNode(RayParams(**settings), head=head, shutdown_at_exit=False)
