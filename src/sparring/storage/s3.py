"""The few S3 requests that a run makes, with errors that name their cause."""

import os
import re
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from importlib.util import find_spec
from typing import Any, TypeVar
from urllib.error import HTTPError

from obstore.exceptions import AlreadyExistsError, BaseError, GenericError, PreconditionError
from obstore.store import S3Store

from sparring.clock import awake
from sparring.errors import StorageError, UsageError
from sparring.heartbeat import beat

# Seconds. A run sits out an outage of some minutes. A mistyped address should not take that long.
PATIENT, HASTY = 180.0, 0.0
LONGEST_PAUSE = 4.0
# obstore never repeats a conditional write that may have arrived, so the long wait is ours.
QUICK_RETRIES: Any = {"max_retries": 2, "retry_timeout": timedelta(seconds=10)}
_REFUSED = re.compile(r"status code:? (3\d\d|4(?!08|09|29)\d\d)|Received redirect")
_WRONG_REGION = re.compile(
    "Received redirect|AuthorizationHeaderMalformed|IllegalLocationConstraint"
)

Answer = TypeVar("Answer")


class S3:
    """Takes its credentials, region and endpoint from the AWS_ variables."""

    def __init__(self, bucket: str, prefix: str, patience: float = PATIENT) -> None:
        self._bucket, self._url, self._patience = bucket, f"s3://{bucket}/{prefix}", patience
        options: Any = {"allow_http": _endpoint().startswith("http:"), "timeout": "100s"}
        self._store = self._request(
            "use",
            "",
            lambda: S3Store(
                bucket,
                prefix=prefix,
                client_options=options,
                retry_config=QUICK_RETRIES,
                credential_provider=_credentials(),
            ),
        )

    def get(self, key: str) -> tuple[bytes, str] | None:
        """The object and its ETag."""

        def read() -> tuple[bytes, str] | None:
            with suppress(FileNotFoundError):
                found = self._store.get(key)
                tag = found.meta["e_tag"] or ""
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
        self._request("write", key, lambda: self._store.put(key, data))

    def swap(self, key: str, data: bytes, tag: str | None) -> str | None:
        """Writes only if the object has that ETag, or with None is absent. Returns the new one.

        A write whose answer was lost is repeated, and is then refused like another writer's.
        """
        mode: Any = "create" if tag is None else {"e_tag": tag}

        def write() -> str | None:
            with suppress(AlreadyExistsError, PreconditionError):
                return self._store.put(key, data, mode=mode)["e_tag"] or ""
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
                    why = _region_advice(self._bucket) if _WRONG_REGION.search(str(error)) else ""
                    raise StorageError(f"cannot {verb} {name}: {why or _gist(error)}") from None
            time.sleep(pause := min(2 * pause, LONGEST_PAUSE))


def _endpoint() -> str:
    return os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL", "")


def _region_advice(bucket: str) -> str:
    """S3 tells anyone a bucket's region, even as it refuses them."""
    url, region = f"{_endpoint().rstrip('/') or 'https://s3.amazonaws.com'}/{bucket}", None
    with suppress(OSError):
        try:
            reply = urllib.request.urlopen(urllib.request.Request(url, method="HEAD"), timeout=10)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            region = reply.headers["x-amz-bucket-region"]
    return f"the bucket is in another region; set AWS_REGION={region or 'ITS-REGION'}"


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
    if said := re.search(r"(?s)<Code>([^<]*)</Code>.{0,500}?<Message>([^<]*)</Message>", text):
        return f"{said[2]} ({said[1]})"
    if "error sending request" in text:
        return f"{_endpoint() or 'S3'} does not answer; check the network and AWS_ENDPOINT_URL"
    return " ".join(text.partition("\n\n")[0].split())[:300]
