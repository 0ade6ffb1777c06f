"""Amazon S3, and servers like it."""

import os
import re
import urllib.request
from contextlib import suppress
from datetime import timedelta
from importlib.util import find_spec
from typing import Any
from urllib.error import HTTPError

from obstore.store import S3Store

from sparring.errors import UsageError
from sparring.storage.objects import Objects

_WRONG_REGION = re.compile(
    "Received redirect|AuthorizationHeaderMalformed|IllegalLocationConstraint"
)


class S3(Objects):
    """Takes its credentials, region and endpoint from the AWS_ variables."""

    scheme, tag_field = "s3", "e_tag"

    def endpoint(self) -> str:
        return os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL", "")

    def _connect(self, options: dict[str, Any]) -> S3Store:
        return S3Store(self._bucket, credential_provider=_credentials(), **options)

    def _advice(self, error: str) -> str | None:
        if _WRONG_REGION.search(error):
            return _region_advice(self.endpoint(), self._bucket)
        if "error sending request" in error:
            server = self.endpoint() or "S3"
            return f"{server} does not answer; check the network and AWS_ENDPOINT_URL"
        return None


def _region_advice(endpoint: str, bucket: str) -> str:
    """S3 tells anyone a bucket's region, even as it refuses them."""
    url, region = f"{endpoint.rstrip('/') or 'https://s3.amazonaws.com'}/{bucket}", None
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
