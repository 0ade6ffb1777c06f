"""Writes the config out with its documentation. As a module, prints docs/config.md's tables."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any

from sparring.config.schema import Config, Section


def commented_yaml(config: Config) -> str:
    lines = []
    for name, section in _sections(config):
        indent = "  " if name else ""
        if name:
            lines += ["", *_comment(section.__doc__, ""), f"{name}:"]
        for key, value, description in _entries(section):
            lines += [*_comment(description, indent), f"{indent}{key}: {json.dumps(value)}"]
    return "\n".join(lines)


def markdown_tables() -> str:
    lines = []
    for name, section in _sections(Config()):
        lines += [f"### {name or 'Top level'}", "", _one_line(section.__doc__), ""]
        lines += ["| key | default | meaning |", "|---|---|---|"]
        for key, value, description in _entries(section):
            lines.append(f"| `{key}` | `{json.dumps(value)}` | {_one_line(description)} |")
        lines.append("")
    return "\n".join(lines)


def _sections(config: Config) -> list[tuple[str, Section]]:
    return [("", config), *((name, part) for name, part in config if isinstance(part, Section))]


def _entries(section: Section) -> Iterator[tuple[str, Any, str | None]]:
    for key, value in section:
        if not isinstance(value, Section):
            yield key, value, type(section).model_fields[key].description


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def _comment(text: str | None, indent: str) -> list[str]:
    prefix = f"{indent}# "
    return textwrap.wrap(_one_line(text), 100, initial_indent=prefix, subsequent_indent=prefix)


if __name__ == "__main__":
    print(markdown_tables(), end="")
