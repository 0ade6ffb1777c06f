"""Connects to a Ray cluster, or to a private instance that never reaches beyond loopback."""

import logging
import os
import secrets
import shutil
import site
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import ray
from ray._private import ray_constants
from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]

from sparring.cluster.ray import start
from sparring.errors import SparringError, UsageError

START_SECONDS = 120.0
MAX_TEMP_PATH = 20  # characters; Ray's sockets lie deep inside, and a socket's path has 103 at most

LOCAL_ENVIRONMENT = {
    # On Linux too: listen on loopback, and do not find an address by connecting to a DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # or under `uv run` workers get another folder
    "RAY_AUTH_MODE": "token",  # loopback is open to the machine's other users
    "OPENBLAS_NUM_THREADS": "1",
}


@contextmanager
def connected(address: str | None, table_bytes: int = 0) -> Iterator[None]:
    """With no address, uses the Ray that the caller has initialised, or else starts one.

    That has room for the checkpoints of a table of so many bytes.
    """
    if ray.is_initialized():
        if address:
            raise UsageError("this process is already connected to Ray, so leave the address out")
        yield
        return
    with ExitStack() as stack:
        address = address or stack.enter_context(_local_instance(table_bytes))
        # Whatever log_to_driver says, Ray reports each death on standard output, where JSON goes.
        stack.enter_context(mock.patch("ray._private.worker._worker_logs_enabled", False))
        stack.callback(ray.shutdown)
        try:
            ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
        except (ConnectionError, ValueError, ray.exceptions.AuthenticationError) as error:
            raise UsageError(f"cannot connect to Ray at {address}: {error}") from None
        yield


@contextmanager
def _local_instance(table_bytes: int) -> Iterator[str]:
    with ExitStack() as stack:
        parent = None if len(tempfile.gettempdir()) <= MAX_TEMP_PATH else "/tmp"
        folder = Path(tempfile.mkdtemp(prefix="sparring", dir=parent))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        # Without this file in its HOME, Ray asks cloud metadata addresses where it is running.
        (folder / "ray_bootstrap_config.yaml").write_text("{}\n")

        token = {"RAY_AUTH_TOKEN": secrets.token_hex(32)}
        stack.enter_context(mock.patch.dict(os.environ, LOCAL_ENVIRONMENT | token))
        # Ray read two of those when it was imported, and has no way to set them for one `init`.
        for name in ("ENABLE_RAY_CLUSTER", "RAY_ENABLE_UV_RUN_RUNTIME_ENV"):
            stack.enter_context(mock.patch.object(ray_constants, name, False))
        AuthenticationTokenLoader.instance().reset_cache()
        stack.callback(AuthenticationTokenLoader.instance().reset_cache)

        # Ray's processes get a HOME of their own, and still find the user's packages.
        home = {"HOME": str(folder), "TMPDIR": str(folder), "PYTHONUSERBASE": site.getuserbase()}
        log = folder / "start.log"
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", start.__name__, str(folder), str(table_bytes)],
            stdin=subprocess.PIPE,
            stdout=stack.enter_context(log.open("wb")),
            stderr=subprocess.STDOUT,
            env=os.environ | home,
            start_new_session=True,
        )
        stack.enter_context(process)
        stack.callback(start.end_session, process.pid)

        deadline = time.monotonic() + START_SECONDS
        while not (folder / start.ADDRESS_FILE).exists():
            if process.poll() is not None or time.monotonic() > deadline:
                raise SparringError(f"Ray did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.05)
        yield (folder / start.ADDRESS_FILE).read_text()
