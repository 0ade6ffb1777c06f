"""The few S3 requests that a run makes, with errors that name their cause."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from importlib.util import find_spec
from typing import Any

from obstore.exceptions import AlreadyExistsError, BaseError, PreconditionError
from obstore.store import S3Store

from sparring.errors import StorageError, UsageError
from sparring.heartbeat import beat

# A run sits out an outage of some minutes. A mistyped address should not take that long.
PATIENT: Any = {"max_retries": 100, "retry_timeout": timedelta(minutes=3)}
HASTY: Any = {"max_retries": 2, "retry_timeout": timedelta(seconds=10)}


class S3:
    """Takes its credentials, region and endpoint from the AWS_ variables."""

    def __init__(self, bucket: str, prefix: str, retries: Any = PATIENT) -> None:
        self._url = f"s3://{bucket}/{prefix}"
        endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL", "")
        options: Any = {"allow_http": endpoint.startswith("http:"), "timeout": "100s"}
        with self._explained("use"):
            self._store = S3Store(
                bucket,
                prefix=prefix,
                client_options=options,
                retry_config=retries,
                credential_provider=_credentials(),
            )

    def get(self, key: str) -> tuple[bytes, str] | None:
        """The object and its ETag."""
        with self._explained("read", key):
            try:
                found = self._store.get(key)
            except FileNotFoundError:
                return None
            tag = found.meta["e_tag"] or ""
            return bytes(found.bytes()), tag

    def exists(self, key: str) -> bool:
        with self._explained("read", key):
            try:
                self._store.head(key)
            except FileNotFoundError:
                return False
            return True

    def put(self, key: str, data: bytes) -> None:
        with self._explained("write", key):
            self._store.put(key, data)

    def swap(self, key: str, data: bytes, tag: str | None) -> str | None:
        """Writes only if the object has that ETag, or with None is absent. Returns the new one."""
        mode: Any = "create" if tag is None else {"e_tag": tag}
        with self._explained("write", key):
            try:
                return self._store.put(key, data, mode=mode)["e_tag"] or ""
            except (AlreadyExistsError, PreconditionError):
                return None

    def names(self, folder: str) -> list[str]:
        with self._explained("list", folder):
            found = self._store.list_with_delimiter(folder or None)
        paths = [*found["common_prefixes"], *(each["path"] for each in found["objects"])]
        return [path.rpartition("/")[2] for path in paths if path.strip("/") != folder]

    def keys_under(self, folder: str) -> list[str]:
        with self._explained("list", folder):
            return [each["path"] for each in self._store.list(folder).collect()]

    def delete(self, keys: list[str]) -> None:
        if keys:
            with self._explained("delete", keys[0]):
                self._store.delete(keys)

    @contextmanager
    def _explained(self, verb: str, key: str = "") -> Iterator[None]:
        beat()
        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            name = f"{self._url}/{key}".rstrip("/")
            raise StorageError(f"cannot {verb} {name}: {_gist(error)}") from None


def _credentials() -> Any:
    """None leaves it to obstore, which knows the variables and a machine's role but no profiles."""
    if os.environ.get("AWS_ACCESS_KEY_ID"):
        return None
    advice = "no S3 credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
    if find_spec("boto3"):
        from obstore.auth.boto3 import Boto3CredentialProvider

        try:
            # botocore renews temporary keys 15 minutes before they expire, so ask more often.
            return Boto3CredentialProvider(ttl=timedelta(minutes=5))
        except Exception as error:  # botocore's errors, or a ValueError if it finds none
            raise UsageError(f"{advice} ({error})") from None
    if os.environ.get("AWS_EC2_METADATA_DISABLED", "").lower() == "true":
        raise UsageError(advice)
    return None


def _gist(error: Exception) -> str:
    """The server's own words if it answered, and otherwise the first paragraph of obstore's."""
    text = str(error)
    if said := re.search(r"<Code>(.*?)</Code>.*?<Message>(.*?)</Message>", text, re.DOTALL):
        return f"{said[2]} ({said[1]})"
    return " ".join(text.partition("\n\n")[0].split())[:300]
