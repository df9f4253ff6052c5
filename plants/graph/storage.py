"""The .plant file: a document as versioned JSON with relative paths. docs/formats.md describes it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from plants.base import limits
from plants.base.errors import NodeError, SporelingError, quoted
from plants.base.jsontext import dump_json, fields, words
from plants.base.reading import local_path, read_json
from plants.base.times_of_day import DAY, checked_light
from plants.graph import edits, kit_use, links, migrations, sources, wiring
from plants.graph.document import Document, NodeData
from plants.graph.parsing import parse
from plants.graph.random_range import parse_random_range, random_range_to_json
from plants.graph.randomise import checked_seed
from plants.graph.settings import Setting
from plants.graph.source_copy import SourceCopy
from plants.graph.stored_paths import PATHS, read_path, relative, stored_path
from plants.graph.stored_sources import copies_from_json, copies_to_json, with_source
from plants.graph.values import Supplied, SuppliedHeights, to_json

FORMAT = "sporeling-project"
VERSION = migrations.NEWEST
SUFFIX = ".plant"
TRIANGLE_LIMIT = Setting("integer", limits.TRIANGLES, "", low=1, high=limits.MOST_TRIANGLES)

_NUMBER = (int, float)
_PROJECT = {
    "format": str, "version": int, "title": str, "description": str, "category": str, "seed": int,
    "output": str, "kits": list, "kit_revisions": dict, "export": dict, "triangle_limit": int, "light": str,
    "nodes": list, "copies": list, "folded": list,
}  # fmt: skip
_NODE = {
    "name": str, "kind": str, "salt": int, "inputs": dict, "controls": dict, "settings": dict,
    "links": dict, "randomise": dict, "locked": list, "bypassed": bool, "keys": list, "place": list,
    "hidden": bool, "group": str,
}  # fmt: skip
_CONTROL = {
    "type": str,
    "default": object,
    "low": _NUMBER,
    "high": _NUMBER,
    "unit": str,
    "help": str,
    "choices": list,
}


def load(path: Path) -> Document:
    data = read_json(path)
    try:
        return replace(from_json(data, path.absolute().parent), file_name=path.name)
    except SporelingError as error:
        raise SporelingError(f"{path}: {error}") from error


def dumps(document: Document, folder: Path | None) -> bytes:
    """The file's bytes, with paths relative to `folder`, or absolute where that is None."""
    return dump_json(document_to_json(kit_use.relocated(document, folder), folder))


def _filled(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value or type(value) in _NUMBER}


def document_to_json(document: Document, folder: Path | None) -> dict[str, Any]:
    document = sources.all_followed(document)
    export = {k: relative(v, folder) if k == "path" and v else v for k, v in document.export.items()}
    head = {
        "format": FORMAT,
        "version": VERSION,
        "title": document.title,
        "description": document.description,
        "category": document.category,
        "seed": document.seed,
        "output": document.output,
        "kits": [relative(kit, folder) for kit in document.kits],
        "kit_revisions": kit_use.revisions(document),
        "export": export,
        "triangle_limit": document.triangle_limit if document.triangle_limit != limits.TRIANGLES else None,
        "light": document.light if document.light != DAY else None,
        "folded": sorted(document.folded & {node.group for node in document.nodes}),
    }
    nodes = [node_to_json(node, folder) for node in document.nodes]
    return {
        **_filled(head),
        "nodes": nodes,
        **_filled({"copies": copies_to_json(document, folder, document_to_json)}),
    }


def node_to_json(node: NodeData, folder: Path | None) -> dict[str, Any]:
    values = {name: node.values[name] for name in node.settings if name in node.values}
    for name, value in values.items():
        if isinstance(value, SuppliedHeights):
            raise NodeError(
                node.name,
                f"{name}: an array handed in from code cannot be saved. Write it to a file, as "
                "`array.astype('<f4').tofile('ground.r32')` does, and use that file.",
            )
        if isinstance(value, Supplied):
            raise NodeError(
                node.name, f"{name}: a mesh handed in from code cannot be saved. Use a model file."
            )
        setting = node.setting(name)
        values[name] = stored_path(value, setting, folder) if setting.type in PATHS else to_json(value)
    controls = {
        name: {key: to_json(getattr(setting, key)) for key in _control_keys(setting)}
        for name, setting in node.controls.items()
    }
    return _filled(
        {
            "name": node.name,
            "kind": node.kind,
            "salt": node.salt,
            "inputs": {slot: list(sources) for slot, sources in node.inputs.items()},
            "keys": list(node.keys),
            "controls": controls,
            "settings": {**values, **(node.copy.waiting if node.copy else {})},
            "links": {name: node.links[name] for name in node.settings if name in node.links},
            "randomise": {
                name: random_range_to_json(node.ranges[name]) for name in node.settings if name in node.ranges
            },
            "locked": sorted(node.locked),
            "bypassed": node.bypassed,
            "hidden": node.hidden,
            "place": node.place and list(node.place),
            "group": node.group,
        }
    )


def _control_keys(setting: Setting) -> list[str]:
    unused = ("low", "high") if setting.type in ("colour", "choice") else ()
    return [
        key
        for key in _CONTROL
        if key not in unused and (key == "default" or getattr(setting, key) not in ("", ()))
    ]


def from_json(data: Any, folder: Path) -> Document:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise SporelingError(f'this is not a Sporeling project: it has no "format": "{FORMAT}".')
    version = data.get("version")
    if not isinstance(version, int) or version < 1:
        raise SporelingError(f"its format version, {quoted(version)}, is not a whole number from 1 up.")
    if version > VERSION:
        raise SporelingError(
            f"it was saved by a newer Sporeling (format version {version}; this one reads up to {VERSION}). "
            "Update Sporeling to open it."
        )
    data = fields(data, _PROJECT, "the project", "nodes")
    if len(data["nodes"]) > limits.NODES:
        raise SporelingError(f"the project is over the limit of {limits.NODES:,} nodes.")
    export = dict(data.get("export", {}))
    if "path" in export:
        # Somewhere to export to is only a suggestion, so one that is not to be trusted is dropped.
        path = export.pop("path")
        if isinstance(path, str) and path and not re.search(r"^[\\/]{2}|://|\0", path):
            export["path"] = str(local_path(path, folder))
    with edits.about("project", "triangle_limit"):
        triangle_limit = parse(TRIANGLE_LIMIT, data.get("triangle_limit", limits.TRIANGLES))
    copies = copies_from_json(data.get("copies", []), folder, from_json)
    document = Document(
        nodes=tuple(node_from_json(node, folder, copies) for node in data["nodes"]),
        seed=checked_seed(data.get("seed", 0)),
        kits=tuple(local_path(kit, folder) for kit in words(data.get("kits", []), "kits")),
        export=export,
        triangle_limit=triangle_limit,
        light=checked_light(data.get("light", DAY)),
        folded=frozenset(words(data.get("folded", []), "folded")),
        folder=folder,
        **{key: data.get(key, "") for key in ("output", "title", "description", "category")},
    )
    for name in copies:
        document.node(name)
    document = kit_use.with_revisions(wiring.checked(document), data.get("kit_revisions", {}))
    return wiring.checked(migrations.migrated(document, version))


def node_from_json(data: Any, folder: Path, copies: Mapping[str, SourceCopy]) -> NodeData:
    data = fields(data, _NODE, "a node", "name", "kind")
    name = data["name"]
    node = NodeData(
        name, data["kind"], data.get("salt", edits.salt_for(name)), bypassed=data.get("bypassed", False)
    )
    with edits.about(name, "kind"):
        node.declaration  # noqa: B018
    alone = Document((node,))
    for control, entry in data.get("controls", {}).items():
        alone = edits.set_control(alone, name, control, _control(entry, f"the control {name}.{control}"))
    node = alone.nodes[0]
    if node.declaration.has_source:
        node, data = with_source(node, data, folder, copies.get(name))
    followed = {}
    for setting, raw in data.get("links", {}).items():
        followed[setting] = links.link_in(f"={raw}".replace("==", "="), node.setting(setting), {}) or ""
        if not followed[setting]:
            raise NodeError(
                name,
                f"{setting} cannot be linked to {quoted(raw)}. Write Node.setting; numbers take formulas.",
            )
    for setting, raw in data.get("settings", {}).items():
        if node.setting(setting).type != "text" and (path := links.link_in(raw, node.setting(setting), {})):
            followed[setting] = path
            continue
        with edits.about(name, setting):
            raw = read_path(raw, node.setting(setting), folder)
        node = edits.with_value(node, setting, raw)
    ranges = {}
    for setting, raw in data.get("randomise", {}).items():
        with edits.about(name, setting):
            ranges[setting] = parse_random_range(node.setting(setting), raw)
    locked = words(data.get("locked", []), f"locked in {name}")
    for setting in locked:
        node.setting(setting)
    place = data.get("place")
    if place is not None and not (
        len(place) == 2 and all(isinstance(x, _NUMBER) and abs(x) < 1e9 for x in place)
    ):
        raise NodeError(name, "its place must be two numbers.")
    inputs = {slot: words(sources, f"{slot} in {name}") for slot, sources in data.get("inputs", {}).items()}
    return replace(
        node,
        inputs={slot: sources for slot, sources in inputs.items() if sources},
        links=followed,
        ranges=ranges,
        locked=frozenset(locked),
        keys=words(data.get("keys", []), f"keys in {name}"),
        place=place and (place[0], place[1]),
        hidden=data.get("hidden", False),
        group=data.get("group", ""),
    )


def _control(entry: Any, what: str) -> Setting:
    entry = {"type": "number", "help": "", **fields(entry, _CONTROL, what, "default")}
    return Setting(**{**entry, "choices": tuple(entry.get("choices", ()))})
