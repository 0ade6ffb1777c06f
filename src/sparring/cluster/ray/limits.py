"""The system's limit on open files, of which Ray needs several for each of its processes."""

import resource

from sparring.cpus import usable_cpus
from sparring.errors import UsageError

BASE_FILES, FILES_FOR_A_CPU = 200, 16
PLENTY = 2**16


def allow_open_files() -> int:
    """Raises this process's limit as far as it may, and returns it. Ray's processes inherit it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = max(soft, min(hard, PLENTY))
    needed = BASE_FILES + FILES_FOR_A_CPU * usable_cpus()
    if allowed < needed:
        raise UsageError(
            f"a run needs about {needed} open files, and this shell allows {allowed}; start it in "
            "a shell where `ulimit -Hn` shows more, or raise nofile in /etc/security/limits.conf"
        )
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed
