"""The reports' templates. Each makes one page, with no scripts and nothing to fetch."""

import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from sparring.errors import UsageError


def render(template: str, **values: Any) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["with_code"] = _with_code
    environment.filters["breakable"] = _breakable
    return environment.get_template(template).render(**values)


def write_page(path: Path, page: str) -> None:
    check_page_path(path)
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def check_page_path(path: Path) -> None:
    """An earlier page is replaced, but a slip of the hand must not cost a run's file."""
    try:
        if path.is_dir():
            raise UsageError(f"cannot write {path}: it is a folder")
        if path.is_file() and path.suffix.lower() not in (".html", ".htm") and path.stat().st_size:
            raise UsageError(f"the page would overwrite {path}; give --html a name ending in .html")
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def _with_code(text: str) -> Markup:
    """Shows `sparring COMMAND` as code."""
    return Markup(re.sub(r"`(sparring \w+)`", r"<code>\1</code>", str(escape(text))))


def _breakable(name: str) -> Markup:
    """On a narrow screen a player's name wraps before its options."""
    return Markup("<wbr>").join(re.split("(?<=[:,])", name))
