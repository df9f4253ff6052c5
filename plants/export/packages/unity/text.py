"""The part of YAML that Unity keeps its assets in."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
_CLASSES = {
    "GameObject": 1,
    "Transform": 4,
    "Material": 21,
    "MeshRenderer": 23,
    "MeshFilter": 33,
    "MeshCollider": 64,
    "BoxCollider": 65,
    "CapsuleCollider": 136,
    "LODGroup": 205,
    "PrefabInstance": 1001,
}
Component = tuple[str, dict[str, Any]]  # its class and its fields


class Inline(dict[str, Any]):
    """A mapping that stands on one line, as references and vectors do."""


def vector(xyz: Iterable[float]) -> Inline:
    return Inline(zip("xyz", map(float, xyz), strict=True))


def local(file_id: int | str) -> Inline:
    """A reference within the file. 0 is none."""
    return Inline(fileID=file_id)


def document(kind: str, file_id: int | str, body: Mapping[str, Any], is_stripped: bool = False) -> str:
    """One object. A stripped one stands for an object of another prefab."""
    return f"--- !u!{_CLASSES[kind]} &{file_id}{' stripped' * is_stripped}\n" + text({kind: body})


def text(mapping: Mapping[str, Any]) -> str:
    return "".join(f"{line}\n" for line in _lines(mapping))


def _lines(mapping: Mapping[str, Any]) -> Iterator[str]:
    for key, value in mapping.items():
        if _is_block(value):
            yield f"{key}:"
            yield from (f"  {line}" for line in _lines(value))
        elif value and isinstance(value, list):
            yield f"{key}:"
            for item in value:
                lines = _lines(item) if _is_block(item) else [_scalar(item)]
                yield from (("  " if number else "- ") + line for number, line in enumerate(lines))
        else:
            yield f"{key}: {_scalar(value)}"


def _is_block(value: Any) -> bool:
    return bool(value) and isinstance(value, dict) and not isinstance(value, Inline)


def _scalar(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_scalar(each)}" for key, each in value.items()) + "}"
    if isinstance(value, str):
        return (
            value
            if re.fullmatch(r"\w[\w.:]*\w|\w", value, re.ASCII)
            else json.dumps(value, ensure_ascii=False)
        )
    if isinstance(value, float):
        return f"{value + 0.0:.7f}".rstrip("0").rstrip(".")
    return str(int(value) if isinstance(value, bool) else value)
