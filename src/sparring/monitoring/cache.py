"""Where the tools that watch a run keep their own files, since a run may be in a bucket."""

import hashlib
import os
from pathlib import Path

import platformdirs

from sparring.run.folder import RunFolder
from sparring.storage import is_remote


def cache_folder(run: RunFolder) -> Path:
    location = run.location if is_remote(run.location) else str(Path(run.location).resolve())
    digest = hashlib.sha256(os.fsencode(location)).hexdigest()[:12]
    return platformdirs.user_cache_path("sparring") / digest
