"""A bucket's lock: an object that its holder keeps rewriting, and that lapses if it stops."""

import json
import logging
import os
import socket
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass

from sparring.errors import LockLostError, StorageError, UsageError
from sparring.storage.objects import Objects
from sparring.storage.records import encode_record
from sparring.storage.storage import LOCK_FILE
from sparring.versions import RUN_FORMAT

LEASE_SECONDS = 20.0
RENEW_SECONDS = 4.0
SAFE_SECONDS = 12.0  # after a renewal, in which no other coordinator can have taken over


@dataclass(frozen=True)
class Holder:
    name: str
    token: str
    expires: float  # Unix seconds


def read_holder(objects: Objects) -> tuple[Holder, str | None]:
    """With the lock's tag. A lock that is absent or unreadable has lapsed."""
    data, tag = objects.get(LOCK_FILE) or (b"", None)
    try:
        stored = json.loads(data)
        return Holder(str(stored["name"]), str(stored["token"]), float(stored["expires"])), tag
    except (ValueError, KeyError, TypeError):
        return Holder("", "", 0.0), tag


class Lease:
    """Every write is conditional on the last, so two coordinators cannot both hold it."""

    def __init__(self, objects: Objects, run: str) -> None:
        self._objects, self._run = objects, run
        self._token = uuid.uuid4().hex
        self._tag: str | None = None
        self._safe_until = 0.0
        self._lost = False
        self._outage: str | None = None  # why the last renewal failed
        self._turn = threading.Lock()
        self._released = threading.Event()

    def __enter__(self) -> "Lease":
        holder, self._tag = read_holder(self._objects)
        if (left := min(holder.expires - time.time(), LEASE_SECONDS)) > 0:
            logging.getLogger("sparring").warning(
                "%s is locked by %s; waiting up to %.0f s to see if it is alive",
                *(self._run, holder.name, left),
            )
        deadline = time.monotonic() + left
        while time.monotonic() < deadline and holder.expires:
            time.sleep(0.5)
            holder, tag = read_holder(self._objects)
            if tag != self._tag and holder.expires:
                raise UsageError(f"{self._run} is in use by another coordinator ({holder.name})")
            self._tag = tag
        self._renew()
        if self._outage:
            raise UsageError(self._outage)
        if self._lost:
            raise UsageError(f"{self._run} has just been taken by another coordinator")
        threading.Thread(target=self._keep, name="lease", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._released.set()
        if not self._in_doubt():  # or else it lapses about now, with no need to wait
            with self._turn, suppress(StorageError):
                self._write(0.0)

    def check(self) -> None:
        """Waits while the lease is in doubt. Once an outage has outlasted the retries, raises."""
        if self._in_doubt() and not self._outage:
            with self._turn:
                if self._in_doubt() and not self._outage:
                    self._renew()
        if self._lost:
            raise LockLostError(f"another coordinator has taken over {self._run}")
        if (outage := self._outage) and self._in_doubt():
            raise StorageError(outage)

    def _in_doubt(self) -> bool:
        return time.time() >= self._safe_until  # not the monotonic clock, which stops during sleep

    def _keep(self) -> None:
        while not (self._released.wait(RENEW_SECONDS) or self._lost):
            with self._turn:
                self._renew()

    def _renew(self) -> None:
        try:
            while not (self._lost or self._released.is_set()):
                now = time.time()
                self._lost = not self._write(now + LEASE_SECONDS)
                self._safe_until, self._outage = 0.0 if self._lost else now + SAFE_SECONDS, None
                if not self._in_doubt():  # or else that write sat out an outage, and is old already
                    return
        except StorageError as error:
            self._outage = str(error)

    def _write(self, expires: float) -> bool:
        me = Holder(f"pid {os.getpid()} on {socket.gethostname()}", self._token, expires)
        tag = self._objects.swap(LOCK_FILE, encode_record(me, RUN_FORMAT), self._tag)
        if tag is None:  # it may be our own write that won, with its answer lost on the way
            holder, tag = read_holder(self._objects)
            if holder.token != self._token:
                return False
            self._tag = tag
            return holder.expires == expires or self._write(expires)
        self._tag = tag
        return True
