"""Where a run lives: a folder on this machine, or a prefix in a bucket of Amazon's or Google's."""

from pathlib import Path

from sparring.errors import UsageError
from sparring.storage.disk import Disk
from sparring.storage.storage import Storage
from sparring.text import user_path


def is_remote(location: str | Path) -> bool:
    """pathlib squeezes the two slashes into one, so one is enough."""
    return str(location).lower().startswith(("s3:/", "gs:/"))


def open_storage(location: str | Path) -> Storage:
    if is_remote(location):
        from sparring.storage.bucket import Bucket

        return Bucket.reach(str(location))
    if "://" in str(location):
        raise UsageError(
            f"cannot keep a run at {location}; use a folder, s3://BUCKET/NAME or gs://BUCKET/NAME"
        )
    return Disk(user_path(location))
