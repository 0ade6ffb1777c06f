"""Google Cloud Storage."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from obstore.store import GCSStore

from sparring.storage.objects import PARALLEL_REQUESTS, Objects


class GCS(Objects):
    """obstore finds the credentials: in the GOOGLE_ variables, gcloud's or the machine's own."""

    scheme, tag_field = "gs", "version"  # which Google calls the generation

    def endpoint(self) -> str:
        return os.environ.get("GOOGLE_BASE_URL", "")

    def delete(self, keys: list[str]) -> None:
        """Unlike S3, it takes one key at a time, and refuses one that has gone already."""

        def remove(key: str) -> None:
            with suppress(FileNotFoundError):
                self._store.delete(key)

        with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
            list(pool.map(lambda key: self._request("delete", key, partial(remove, key)), keys))

    def _connect(self, options: dict[str, Any]) -> GCSStore:
        return GCSStore(self._bucket, **options)

    def _advice(self, error: str) -> str | None:
        if "token request" in error:
            return (
                "Google gave no access token; check the network, and run `gcloud auth "
                "application-default login` or set GOOGLE_APPLICATION_CREDENTIALS"
            )
        if "error sending request" in error:
            return f"{self.endpoint() or 'Google Cloud Storage'} does not answer; check the network"
        return None
