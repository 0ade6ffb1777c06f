"""The config as a flat set of dotted keys, such as `search.simulations`."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from pydantic.fields import FieldInfo

from sparring.config.schema import Config, Section
from sparring.text import suggestion


def _walk(section: type[Section], prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    for name, field in section.model_fields.items():
        if isinstance(field.default, Section):
            yield from _walk(type(field.default), f"{prefix}{name}.")
        else:
            yield prefix + name, field


KEYS = dict(_walk(Config))
SECTIONS = {key.rpartition(".")[0] for key in KEYS} - {""}


def value_of(config: Config, key: str) -> Any:
    return attrgetter(key)(config)


def explain_unknown(key: str) -> str:
    if key in SECTIONS:
        inside = [known for known in KEYS if known.startswith(f"{key}.")]
        return f"{key} is a section, not a value; its keys are: {', '.join(inside)}"
    # The right name in the wrong section is as common a slip as a misspelling.
    name = key.rpartition(".")[2]
    namesakes = [known for known in KEYS if known.rpartition(".")[2] == name]
    hint = f"did you mean {' or '.join(namesakes)}?" if namesakes else suggestion(key, KEYS)
    if not hint.startswith("did"):
        hint = "`sparring config` lists the keys"
    return f"unknown config key {key!r}; {hint}"
