"""Godot's own files: scenes and resources as text, and one resource of bulk data as binary.

Godot loads these with no import step. They name each other by relative paths and have no UIDs, so a folder of them
can be moved or copied.
"""

from __future__ import annotations

import base64
import posixpath
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

Properties = Mapping[str, Any]


class Link(NamedTuple):
    """Another file, by its path in the package."""

    kind: str
    path: str


class Numbers(NamedTuple):
    """A Vector3, an AABB, a PackedVector3Array or the like."""

    kind: str
    values: Any


@dataclass(frozen=True, eq=False)
class Resource:
    kind: str
    properties: Properties = field(default_factory=dict)


@dataclass(frozen=True)
class Node:
    name: str
    kind: str | Link  # a class, or a scene that it is an instance of
    properties: Properties = field(default_factory=dict)
    children: list[Node] = field(default_factory=list)


def metadata(**values: Any) -> dict[str, Any]:
    return {f"metadata/{name}": value for name, value in values.items()}


def scene_text(path: str, root: Node) -> str:
    file = _TextFile(path)
    return file.whole("[gd_scene format=3]", file.nodes(root, None))


def resource_text(path: str, resource: Resource) -> str:
    file = _TextFile(path)
    # Format 4 has bytes as base64.
    return file.whole(
        f'[gd_resource type="{resource.kind}" format=4]', [file.section("[resource]", resource.properties)]
    )


class _TextFile:
    def __init__(self, path: str) -> None:
        self._folder = posixpath.dirname(path) or "."
        self._links: dict[Link, int] = {}
        self._inner: dict[Resource, str] = {}

    def whole(self, heading: str, sections: list[str]) -> str:
        links = [
            f'[ext_resource type="{kind}" path={_quoted(posixpath.relpath(path, self._folder))} id="{number}"]'
            for (kind, path), number in self._links.items()
        ]
        inner = [
            f'[sub_resource type="{resource.kind}" id="{number}"]{body}'
            for number, (resource, body) in enumerate(self._inner.items(), 1)
        ]
        return "\n\n".join(filter(None, [heading, "\n".join(links), *inner, *sections])) + "\n"

    def nodes(self, node: Node, parent: str | None) -> list[str]:
        kind = f'type="{node.kind}"' if isinstance(node.kind, str) else f"instance={self._value(node.kind)}"
        place = f" parent={_quoted(parent)}" if parent else ""
        own = "." if parent is None else posixpath.normpath(f"{parent}/{node.name}")
        first = self.section(f"[node name={_quoted(node.name)}{place} {kind}]", node.properties)
        return [first, *(text for child in node.children for text in self.nodes(child, own))]

    def section(self, heading: str, properties: Properties) -> str:
        return "\n".join([heading, *(f"{name} = {self._value(v)}" for name, v in properties.items())])

    def _value(self, value: Any) -> str:
        match value:
            case Link():
                return f'ExtResource("{self._links.setdefault(value, len(self._links) + 1)}")'
            case Resource():
                if value not in self._inner:
                    self._inner[value] = self.section("", value.properties)
                return f'SubResource("{list(self._inner).index(value) + 1}")'
            case Numbers("PackedInt64Array", values):
                return f"PackedInt64Array({', '.join(map(str, values.tolist()))})"
            case Numbers(kind, values):
                # The shortest digits that give the same float32.
                words = (np.ravel(values).astype(np.float32) + 0).astype(str).tolist()
                return f"{kind}({', '.join(word.removesuffix('.0') for word in words)})"
            case bytes():
                return f'PackedByteArray("{base64.b64encode(value).decode()}")'
            case str():
                return _quoted(value)
            case dict():
                return "{\n" + ",\n".join(f'"{key}": {self._value(v)}' for key, v in value.items()) + "\n}"
            case list():
                return f"[{', '.join(map(self._value, value))}]"
        return str(value).lower()


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


# For each kind of `Numbers`: its tag in a binary file, its type, and how many make an item if it is an array.
_PACKED = {
    "AABB": (15, "<f4", 0),
    "PackedFloat32Array": (33, "<f4", 1),
    "PackedVector3Array": (35, "<f4", 3),
    "PackedInt64Array": (48, "<i8", 1),
}
_BOOL, _STRING, _DICTIONARY, _ARRAY, _BYTES, _INT64, _DOUBLE = 2, 5, 26, 30, 31, 40, 41


def resource_bytes(resource: Resource) -> bytes:
    """A `.res` file, of a resource that refers to no other."""
    names, kind = list(resource.properties), _string(resource.kind)
    # Little-endian with 32-bit reals, from Godot 4.3 in format 5; then no import data, flags or UID, and spare room.
    head = b"RSRC" + _words(0, 0, 4, 3, 5) + kind + bytes(8 + 4 + 8 + 11 * 4)
    head += _words(len(names)) + b"".join(map(_string, names)) + _words(0, 1) + _string("local://1")
    values = (_words(number) + _binary(resource.properties[name]) for number, name in enumerate(names))
    return b"".join([head, struct.pack("<Q", len(head) + 8), kind, _words(len(names)), *values, b"RSRC"])


def _binary(value: Any) -> bytes:
    match value:
        case Numbers(kind, values):
            tag, dtype, width = _PACKED[kind]
            flat = np.asarray(values, dtype).ravel()
            return (_words(tag, len(flat) // width) if width else _words(tag)) + flat.tobytes()
        case bytes():
            return _words(_BYTES, len(value)) + value + bytes(-len(value) % 4)
        case str():
            return _words(_STRING) + _string(value)
        case dict():
            return _words(_DICTIONARY, len(value)) + b"".join(
                _binary(v) for pair in value.items() for v in pair
            )
        case list():
            return _words(_ARRAY, len(value)) + b"".join(map(_binary, value))
        case bool():
            return _words(_BOOL, value)
        case int():
            return struct.pack("<Iq", _INT64, value)
    return struct.pack("<Id", _DOUBLE, value)


def _words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _string(text: str) -> bytes:
    return _words(len(text.encode()) + 1) + text.encode() + b"\0"
