"""A user's game or network as it travels to the workers, and is kept with a run."""

import hashlib
import inspect
import linecache
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from sparring.text import read_text, user_path

MAX_FILE_BYTES = 2**20
_FILE = re.compile(r"(.*\.(?:py|hpp|hh|h|cpp|cc))(?::([\w:]+))?", re.IGNORECASE | re.DOTALL)


def cache_folder() -> Path:
    from platformdirs import user_cache_path  # a built-in game starts sooner without

    return user_cache_path("sparring")


def names_a_file(spec: str) -> bool:
    return bool(_FILE.fullmatch(spec.strip()))


@dataclass(frozen=True)
class Source:
    path: str  # as the user wrote it, for messages
    text: str
    class_name: str | None = None
    # A class or an instance that was handed over, as in a notebook. `text` is then only a record.
    made: Any = field(default=None, hash=False)
    # Where the coordinator's machine keeps compiled headers.
    cache: Path = field(default_factory=cache_folder, compare=False)

    @classmethod
    def named(cls, spec: object) -> "Source | None":
        """None if it is no game of the user's own."""
        if not isinstance(spec, str | Path):
            kind = spec if isinstance(spec, type) else type(spec)
            try:
                text = inspect.getsource(kind)
            except (OSError, TypeError):
                text = ""
            return cls(f"{kind.__name__}.py", text, kind.__name__, spec)
        if not (found := _FILE.fullmatch(str(spec).strip())):
            return None
        return cls(found[1], read_text(user_path(found[1]), MAX_FILE_BYTES), found[2])

    @property
    def is_header(self) -> bool:
        return not self.path.lower().endswith(".py")

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.class_name}\n{self.text}".encode()).hexdigest()[:12]

    def run(self) -> ModuleType:
        """From its text, since a worker has no such file."""
        module = ModuleType(f"sparring_own_{self.digest}")
        module.__file__, sys.modules[module.__name__] = self.path, module
        lines = self.text.splitlines(keepends=True)
        linecache.cache[self.path] = (len(self.text), None, lines, self.path)
        exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        return module
