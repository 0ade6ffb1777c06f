"""The reports' templates. Each makes one page, with no scripts and nothing to fetch."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from sparring.errors import UsageError
from sparring.evaluator.pages import phrases
from sparring.text import room_for, write_over, writing


def render(template: str, **values: Any) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["with_code"] = _with_code
    environment.filters["breakable"] = _breakable
    environment.globals["phrases"] = phrases
    return environment.get_template(template).render(**values)


def write_page(path: Path, page: str) -> None:
    check_page_path(path)
    write_over(path, page.encode(errors="replace"))


def check_page_path(path: Path) -> None:
    check_report_path(path, "page", (".html", ".htm"))


def check_report_path(path: Path, what: str, suffixes: Sequence[str]) -> None:
    """An earlier report is replaced, but a slip of the hand must not cost a run's file."""
    with writing(path):
        if path.is_dir():
            raise UsageError(f"cannot write {path}: it is a folder")
        if path.is_file() and path.suffix.lower() not in suffixes and path.stat().st_size:
            option = f"give --{suffixes[0][1:]} a name ending in {suffixes[0]}"
            raise UsageError(f"the {what} would overwrite {path}; {option}")
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file() or not path.exists():  # and not a pipe
            with room_for(path, 1):
                pass


def _with_code(text: str) -> Markup:
    """Shows `sparring COMMAND` as code."""
    return Markup(re.sub(r"`(sparring \w+)`", r"<code>\1</code>", str(escape(text))))


def _breakable(name: str) -> Markup:
    """On a narrow screen a player's name wraps between its options and their values."""
    return Markup("<wbr>").join(re.split("(?<=[:,=])", name))
