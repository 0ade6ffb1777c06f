"""The few requests that a run makes of a bucket, with errors that name their cause."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any, ClassVar, TypeVar

from obstore.exceptions import AlreadyExistsError, BaseError, GenericError, PreconditionError
from obstore.store import GCSStore, S3Store

from sparring.clock import awake
from sparring.errors import StorageError
from sparring.heartbeat import beat

# Seconds. A run sits out an outage of some minutes. A mistyped address should not take that long.
PATIENT, HASTY = 180.0, 0.0
LONGEST_PAUSE = 4.0
PARALLEL_REQUESTS = 8
# obstore never repeats a conditional write that may have arrived, so the long wait is ours.
QUICK_RETRIES: Any = {"max_retries": 2, "retry_timeout": timedelta(seconds=10)}
_REFUSED = re.compile(r"status code:? (3\d\d|4(?!08|09|29)\d\d)|Received redirect")

Answer = TypeVar("Answer")


class Objects(ABC):
    """Those under one prefix. An object's tag changes whenever the object does."""

    scheme: ClassVar[str]
    tag_field: ClassVar[str]  # obstore's name for what this service's conditional writes compare

    def __init__(self, bucket: str, prefix: str, patience: float = PATIENT) -> None:
        self._bucket, self._patience = bucket, patience
        self._url = f"{self.scheme}://{bucket}/{prefix}"
        client = {"allow_http": self.endpoint().startswith("http:"), "timeout": "100s"}
        options = {"prefix": prefix, "client_options": client, "retry_config": QUICK_RETRIES}
        self._store = self._request("use", "", lambda: self._connect(options))

    @abstractmethod
    def endpoint(self) -> str:
        """The server's address, if the user has named one."""

    @abstractmethod
    def _connect(self, options: dict[str, Any]) -> S3Store | GCSStore: ...

    @abstractmethod
    def _advice(self, error: str) -> str | None:
        """For the errors that the user can mend, and whose own words do not say how."""

    def get(self, key: str) -> tuple[bytes, str] | None:
        """The object and its tag."""

        def read() -> tuple[bytes, str] | None:
            with suppress(FileNotFoundError):
                found = self._store.get(key)
                tag = self._tag(found.meta)
                return bytes(found.bytes()), tag
            return None

        return self._request("read", key, read)

    def exists(self, key: str) -> bool:
        def look() -> bool:
            with suppress(FileNotFoundError):
                return bool(self._store.head(key))
            return False

        return self._request("read", key, look)

    def put(self, key: str, data: bytes) -> None:
        self._request("write", key, lambda: self._store.put(key, data, use_multipart=False))

    def swap(self, key: str, data: bytes, tag: str | None) -> str | None:
        """Writes only if the object has that tag, or with None is absent. Returns the new one.

        A write whose answer was lost is repeated, and is then refused like another writer's.
        """
        mode: Any = "create" if tag is None else {self.tag_field: tag}

        def write() -> str | None:
            with suppress(AlreadyExistsError, PreconditionError):
                return self._tag(self._store.put(key, data, mode=mode))
            return None

        return self._request("write", key, write)

    def names(self, folder: str) -> list[str]:
        found = self._request(
            "list", folder, lambda: self._store.list_with_delimiter(folder or None)
        )
        paths = [*found["common_prefixes"], *(each["path"] for each in found["objects"])]
        return [path.rpartition("/")[2] for path in paths if path.strip("/") != folder]

    def keys_under(self, folder: str) -> list[str]:
        found = self._request("list", folder, lambda: self._store.list(folder).collect())
        return [each["path"] for each in found]

    def delete(self, keys: list[str]) -> None:
        if keys:
            self._request("delete", keys[0], lambda: self._store.delete(keys))

    def _tag(self, meta: Mapping[str, Any]) -> str:
        return meta[self.tag_field] or ""

    def _request(self, verb: str, key: str, send: Callable[[], Answer]) -> Answer:
        deadline, pause = awake() + self._patience, 0.25
        while True:
            beat()
            try:
                return send()
            except (BaseError, OSError, ValueError) as error:
                may_pass = isinstance(error, GenericError) and not _REFUSED.search(str(error))
                if not (verb != "use" and may_pass and awake() < deadline):
                    name = f"{self._url}/{key}".rstrip("/")
                    why = self._advice(str(error)) or _gist(str(error))
                    raise StorageError(f"cannot {verb} {name}: {why}") from None
            time.sleep(pause := min(2 * pause, LONGEST_PAUSE))


def _gist(error: str) -> str:
    """The server's own words if it answered, and otherwise the first paragraph of obstore's."""
    if said := re.search(r"(?s)<Code>([^<]*)</Code>.{0,500}?<Message>([^<]*)</Message>", error):
        return f"{said[2]} ({said[1]})"
    return " ".join(error.partition("\n\n")[0].split())[:300]
