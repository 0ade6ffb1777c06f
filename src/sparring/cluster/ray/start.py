"""The process that owns a local Ray instance: `python -m sparring.cluster.ray.start DIR BYTES`.

It leads a session of its own, so a terminal's Ctrl-C reaches the coordinator and not Ray. When its
standard input closes, which happens however the coordinator ends, it ends the whole session.
"""

import contextlib
import os
import shutil
import sys
import threading
import time
from pathlib import Path

import psutil

from sparring.cpus import usable_cpus

ADDRESS_FILE = "address"
PRIVATE = "sparring-private"  # a resource that marks the instance
OBJECT_STORE_BYTES = 2**29  # only games in transit, weights and one checkpoint live there


def end_session(session: int) -> None:
    """Kills every process of that session but the caller, until none is left to start others."""
    while members := [process for process in psutil.process_iter() if _within(process, session)]:
        for process in members.copy():
            with contextlib.suppress(psutil.NoSuchProcess):
                members += process.children(recursive=True)  # engines lead sessions of their own
        for process in members:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        time.sleep(0.02)


def _within(process: psutil.Process, session: int) -> bool:
    try:
        member = process.pid != os.getpid() and os.getsid(process.pid) == session
        return member and process.status() != psutil.STATUS_ZOMBIE
    except (OSError, psutil.Error):
        return False


def _end_with_coordinator(folder: Path) -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    end_session(os.getpid())
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def main(folder: Path, table_bytes: int) -> None:
    watcher = threading.Thread(target=_end_with_coordinator, args=(folder,), daemon=True)
    watcher.start()
    from sparring.cluster.ray.node import bare_node

    node = bare_node(
        head=True,
        no_monitor=True,  # the autoscaler
        num_cpus=usable_cpus(),  # Ray's own count ignores affinity and Slurm
        object_store_memory=OBJECT_STORE_BYTES + 2 * table_bytes,
        resources={PRIVATE: 1},
        temp_dir=str(folder),
    )
    (folder / "starting").write_text(node.gcs_address)
    (folder / "starting").rename(folder / ADDRESS_FILE)
    watcher.join()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
