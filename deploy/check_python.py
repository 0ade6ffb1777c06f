"""Exits 1 unless pyproject.toml allows the Python that runs this, which may be an old one."""

import re
import sys
from pathlib import Path

if __name__ == "__main__":
    project = (Path(__file__).parents[1] / "pyproject.toml").read_text()
    allowed = re.findall(r'requires-python = ">=3\.(\d+),<3\.(\d+)"', project)
    first, beyond = map(int, allowed[0])
    if not (3, first) <= sys.version_info < (3, beyond):
        found = sys.version.split()[0]
        sys.exit(
            f"Sparring needs Python 3.{first} to 3.{beyond - 1}, and {sys.executable} is {found}"
        )
