"""JSON files that people read and edit."""

import json
from collections.abc import Mapping
from typing import Any

from plants.base.errors import SporelingError, quoted, unknown


def dump_json(value: Any, width: int = 100) -> bytes:
    """UTF-8 JSON, indented, with whatever fits in `width` kept on one line."""
    return (_layout(value, "", width) + "\n").encode(errors="backslashreplace")


def _layout(value: Any, indent: str, width: int) -> str:
    line = json.dumps(value, ensure_ascii=False)
    plain_list = isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)
    if len(line) + len(indent) <= width or plain_list or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _layout(item, inner, width) for item in value) + f"\n{indent}]"
    lines = (
        f"{inner}{_layout(key, '', width)}: {_layout(item, inner, width)}" for key, item in value.items()
    )
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def fields(data: Any, types: Mapping[str, Any], what: str, *required: str) -> dict[str, Any]:
    """`data`, if it is an object with only these keys, of these types, and has the required ones."""
    if not isinstance(data, dict):
        raise SporelingError(f"{what} must be a JSON object, not {quoted(data)}.")
    for key, value in data.items():
        if key not in types:
            raise unknown(f"key in {what}:", key, types)
        if not isinstance(value, types[key]):
            raise SporelingError(f"{key!r} in {what} cannot be {quoted(value)}.")
    for key in required:
        if key not in data:
            raise SporelingError(f"{what} has no {key!r}.")
    return data


def words(items: Any, what: str) -> tuple[str, ...]:
    items = [items] if isinstance(items, str) else items
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise SporelingError(f"{what} must be a list of names, not {quoted(items)}.")
    return tuple(dict.fromkeys(items))
