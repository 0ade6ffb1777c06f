"""Notices that Ray itself has died, before Ray ends this process without a word of its own."""

import socket

import ray

from sparring.errors import TrainingError

PROBE_SECONDS = 1.0


class Head:
    """The head's control store, and the raylet of this machine. Calls into a dead Ray hang."""

    def __init__(self) -> None:
        context = ray.get_runtime_context()
        node = next(each for each in ray.nodes() if each["NodeID"] == context.get_node_id())
        host, _, port = context.gcs_address.rpartition(":")
        self._parts = {
            "gcs_server": (host.strip("[]"), int(port)),
            "raylet": (node["NodeManagerAddress"], node["NodeManagerPort"]),
        }
        self.dead: str | None = None  # the part that is

    def probe(self) -> None:
        for name, address in self._parts.items():
            try:
                socket.create_connection(address, PROBE_SECONDS).close()
            except ConnectionRefusedError:
                self.dead = name
            except OSError:
                continue  # it may only be busy
        self.check()

    def check(self) -> None:
        if self.dead:
            raise TrainingError(
                f"Ray's head has died: its {self.dead} was killed, or ran out of memory. "
                "`sparring resume` goes on from the last checkpoint; on a cluster, `ray up` first"
            )
