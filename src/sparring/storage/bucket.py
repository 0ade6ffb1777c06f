"""A run in a bucket, laid out as in a folder. A folder counts once its manifest is there."""

import functools
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from sparring.errors import DamagedError, SparringError, StorageError, UsageError
from sparring.storage.gcs import GCS
from sparring.storage.lease import Lease, read_holder
from sparring.storage.objects import HASTY, PARALLEL_REQUESTS, Objects
from sparring.storage.s3 import S3
from sparring.storage.storage import Files, Log, Storage

SERVICES: dict[str, type[Objects]] = {service.scheme: service for service in (S3, GCS)}
LOG_SECONDS = 5.0  # at least, between uploads of a log
LOG_BYTES_PER_SECOND = 50_000  # nothing appends, so a long log is uploaded less often


class Bucket(Storage):
    def __init__(self, scheme: str, bucket: str, prefix: str) -> None:
        self.location = f"{scheme}://{bucket}/{prefix}"
        self._address = (scheme, bucket, prefix)
        self._lease: Lease | None = None

    @classmethod
    def reach(cls, url: str) -> "Bucket":
        """Refuses at once an address or credentials that do not work."""
        scheme, _, path = url.partition(":")
        scheme, (bucket, _, prefix) = scheme.lower(), path.strip("/").partition("/")
        if not prefix:
            raise UsageError(f"{url} needs a bucket and a name, as in {scheme}://my-bucket/first")
        try:
            SERVICES[scheme](bucket, prefix, HASTY).names("")
        except StorageError as error:
            raise UsageError(str(error)) from None
        return cls(scheme, bucket, prefix)

    def __reduce__(self) -> tuple[Any, ...]:
        return Bucket, self._address  # each process makes its own connection

    @functools.cached_property
    def _objects(self) -> Objects:
        scheme, bucket, prefix = self._address
        return SERVICES[scheme](bucket, prefix)

    def exists(self, key: str) -> bool:
        return self._objects.exists(key)

    def names(self, folder: str = "") -> list[str]:
        return self._objects.names(folder)

    def numbers(self, folder: str, manifest: str) -> list[int]:
        """Folders are written in order, so only the last can be unfinished."""
        names = sorted(filter(str.isdecimal, self.names(folder)), key=int)
        if names and not self.exists(f"{folder}/{names[-1]}/{manifest}"):
            names.pop()
        return [int(name) for name in names]

    def read(self, key: str) -> bytes:
        if (found := self._objects.get(key)) is None:
            raise DamagedError(f"cannot read {self.describe(key)}: no such object")
        return found[0]

    def read_folder(self, key: str) -> Files:
        keys = self._objects.keys_under(key)
        with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
            contents = list(pool.map(self.read, keys))
        return {each[len(key) + 1 :]: data for each, data in zip(keys, contents, strict=True)}

    def write(self, key: str, data: bytes) -> None:
        self.check_lock()
        self._objects.put(key, data)

    def write_folder(self, key: str, files: Files, manifest: str) -> None:
        """No object is ever replaced, so a request from a lost head that arrives late fails."""

        def create(name: str) -> None:
            if self._objects.swap(f"{key}/{name}", files[name], None) is None:
                found = self._objects.get(f"{key}/{name}")  # ours, if only the answer was lost
                if not found or found[0] != files[name]:
                    raise StorageError(f"cannot write {self.describe(key)}: it has another writer")

        self.check_lock()
        present = self._objects.keys_under(key)
        if f"{key}/{manifest}" in present:
            raise StorageError(f"cannot write {self.describe(key)}: it is not empty")
        self._objects.delete(present)  # of a writer that was killed
        with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
            list(pool.map(create, files.keys() - {manifest}))
        create(manifest)

    def remove_folder(self, key: str, manifest: str) -> None:
        self._objects.delete([f"{key}/{manifest}"])  # first, so that nobody reads half a folder
        self._objects.delete(self._objects.keys_under(key))

    @contextmanager
    def log(self, key: str) -> Iterator[Log]:
        log = _ObjectLog(self, key)
        threading.Thread(target=log.keep_uploading, name="log", daemon=True).start()
        try:
            yield log
        finally:
            log.closed.set()

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            with Lease(self._objects, self.location) as self._lease:
                yield
        finally:
            self._lease = None

    def is_locked(self) -> bool:
        return read_holder(self._objects)[0].expires > time.time()

    def check_lock(self) -> None:
        if self._lease:
            self._lease.check()

    def make_room(self) -> None:
        """A bucket does not fill."""


class _ObjectLog:
    def __init__(self, bucket: Bucket, key: str) -> None:
        self._bucket, self._key = bucket, key
        self._data = bytearray(bucket.read(key) if bucket.exists(key) else b"")
        if self._data and not self._data.endswith(b"\n"):
            self._data += b"\n"
        self._uploaded = len(self._data)
        self._turn = threading.Lock()
        self.closed = threading.Event()

    def append(self, data: bytes) -> None:
        self._data += data

    def flush(self) -> None:
        with self._turn:
            if len(self._data) > self._uploaded and not self.closed.is_set():
                self._bucket.write(self._key, data := bytes(self._data))
                self._uploaded = len(data)

    def keep_uploading(self) -> None:
        while not self.closed.wait(max(LOG_SECONDS, len(self._data) / LOG_BYTES_PER_SECOND)):
            with suppress(SparringError):  # the next upload has these rows too
                self.flush()
