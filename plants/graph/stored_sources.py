"""The copies of its sources that a project file holds, and the overrides that go with them."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.jsontext import fields, words
from plants.graph import edits, links, sources
from plants.graph.document import Document, NodeData
from plants.graph.parsing import parse
from plants.graph.random_range import parse_random_range
from plants.graph.source_copy import SOURCE, SourceCopy
from plants.graph.stored_paths import read_path, stored_path

_COPY = {"for": list, SOURCE: str, "project": dict}


def copies_to_json(
    document: Document, folder: Path | None, write: Callable[[Document, Path | None], Any]
) -> list[dict[str, Any]]:
    """Each source once, with the nodes that use it. A model needs no copy, and nor does what ships beside it."""
    groups: list[tuple[str, Document, list[str]]] = []
    for node in document.nodes:
        if node.copy and node.copy.document and not sources.is_model(source := node.copy.source):
            group = next((g for g in groups if g[:2] == (source, node.copy.document)), None)
            if group is None:
                groups.append(group := (source, node.copy.document, []))
            group[2].append(node.name)
    copies = []
    for source, copy, names in groups:
        if not (folder == folders.shipped("templates") and sources.is_built_in(source)):
            with ExitStack() as stack:
                try:
                    stack.enter_context(sources.inside(source))
                except SporelingError:  # generating reports a cycle, and the project can be saved to mend it
                    continue
                named = stored_path(source, document.node(names[0]).setting(SOURCE), folder)
                copies.append({"for": names, SOURCE: named, "project": write(copy, folder)})
    return copies


def copies_from_json(
    entries: list[Any], folder: Path, read: Callable[[Any, Path], Document]
) -> dict[str, SourceCopy]:
    """By the name of each node that uses one. Their `source` is as the file writes it."""
    copies: dict[str, SourceCopy] = {}
    for entry in entries:
        entry = fields(entry, _COPY, "a copy of a source", *_COPY)
        names = words(entry["for"], "for in a copy of a source")
        try:
            with sources.inside(""):
                document = replace(read(entry["project"], folder), folder=None)
        except SporelingError as error:
            raise SporelingError(f"in the copy for {', '.join(names)}: {error}") from error
        copies |= dict.fromkeys(names, SourceCopy(entry[SOURCE], document))
    return copies


def with_source(
    node: NodeData, data: dict[str, Any], folder: Path, copy: SourceCopy | None
) -> tuple[NodeData, dict[str, Any]]:
    """The node with its source as that is now, and its data less what the source has no place for."""
    settings = data.get("settings", {})
    with edits.about(node.name, SOURCE):
        raw = read_path(settings.get(SOURCE, ""), node.setting(SOURCE), folder)
    node = edits.with_value(node, SOURCE, raw)
    saved = copy.document if copy and copy.source == settings.get(SOURCE, "") else None  # unless retyped
    if not raw and saved is None:
        return node, data
    node = sources.followed(replace(node, copy=SourceCopy(node.value(SOURCE), saved)))[0]
    kept: dict[str, Any] = {"settings": {}, "links": {}, "randomise": {}}
    waiting = {}
    for key, entries in kept.items():
        for name, raw in data.get(key, {}).items():
            if name in node.declaration.settings:
                entries[name] = raw
            elif _fits(node, key, name, raw):
                entries[node.spelt(name)] = raw
            elif key == "settings":
                waiting[name] = raw
    locked = [name for name in words(data.get("locked", []), "locked") if sources.has_setting(node, name)]
    assert node.copy is not None
    return replace(node, copy=replace(node.copy, waiting=waiting)), {**data, **kept, "locked": locked}


def _fits(node: NodeData, key: str, name: str, raw: Any) -> bool:
    with suppress(SporelingError):
        setting = node.setting(node.spelt(name))
        if key == "randomise":
            parse_random_range(setting, raw)
        elif key == "settings" and not links.link_in(raw, setting, {}):
            parse(setting, raw)
        return True
    return False
