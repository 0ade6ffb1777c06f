"""JSON files that carry a format version."""

import functools
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from sparring.errors import DamagedError
from sparring.storage.storage import Storage
from sparring.versions import RUN_FORMAT, check_format

Record = TypeVar("Record")


@dataclass(frozen=True)
class _Versioned:
    format: int


def read_json(storage: Storage, key: str, known_format: int | None = None) -> dict[str, Any]:
    name = storage.describe(key)
    try:
        value = json.loads(storage.read(key))
    except (ValueError, RecursionError) as error:
        raise DamagedError(f"{name} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise DamagedError(f"{name} does not hold a JSON object")
    if known_format is not None:
        check_format(name, value.get("format"), known_format)
    return value


def read_record(storage: Storage, key: str, kind: type[Record], known_format: int) -> Record:
    """A JSON file as a dataclass, with the types of its fields checked."""
    try:
        record: Record = _adapter(kind).validate_python(read_json(storage, key, known_format))
    except ValidationError as error:
        field = error.errors()[0]["loc"][0]
        raise DamagedError(f"{storage.describe(key)} has a bad {field!r}") from None
    return record


def read_optional(
    storage: Storage, key: str, default: Record, warn: Callable[[str], None], advice: str
) -> Record:
    """A file that a run can do without. If it is damaged, `advice` ends the warning."""
    if storage.exists(key):
        try:
            return read_record(storage, key, type(default), RUN_FORMAT)
        except DamagedError as error:
            warn(f"{error}; {advice}")
    return default


def parse_record(text: str | bytes, name: object, kind: type[Record], known_format: int) -> Record:
    """The same from text. It raises pydantic's ValidationError, for the caller to explain."""
    check_format(name, _adapter(_Versioned).validate_json(text).format, known_format)
    record: Record = _adapter(kind).validate_json(text)
    return record


def encode_record(record: Any, version: int, indent: int | None = None) -> bytes:
    """`record` is a dataclass or a dict."""
    fields = record if isinstance(record, dict) else asdict(record)
    return json.dumps({"format": version, **fields}, indent=indent).encode() + b"\n"


_adapter: Callable[[Any], TypeAdapter[Any]] = functools.cache(TypeAdapter)
