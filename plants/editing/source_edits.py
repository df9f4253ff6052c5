"""Giving a Species another source, and making and taking back its overrides."""

import re
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from plants.base.errors import NodeError, SporelingError
from plants.base.identity import same_file
from plants.graph import edits, expressions, sources
from plants.graph.document import Document, NodeData
from plants.graph.source_copy import SOURCE
from plants.graph.values import references
from plants.species.isolation import scatterers
from plants.species.specimen import LOOKS


def set_source(document: Document, name: str, raw: Any) -> Document:
    """With a template, a file or a `Document` as the node's source. Overrides that fit the new one stay."""
    node = edits.with_value(document.node(name), SOURCE, "" if isinstance(raw, Document) else raw)
    source = node.value(SOURCE)
    with edits.about(name, SOURCE):
        if isinstance(raw, Document):
            inner: Document | None = sources.as_source(raw)
        elif sources.is_model(source) and not Path(source).is_file():
            raise SporelingError(f"Cannot read {source}: there is no such file.")
        else:
            inner = _held_template(document, source) or (sources.read(source) if source else None)
    node = sources.with_copy(node, inner)
    node = replace(node, copy=replace(node.copy, waiting={}) if node.copy and inner else None)
    return _with_node(document, node)


def _with_node(document: Document, node: NodeData) -> Document:
    return edits.update(document, node.name, **{f.name: getattr(node, f.name) for f in fields(node)})


def _held_template(document: Document, source: str) -> Document | None:
    """A project keeps one version of a built-in template, as it does of a kit."""
    copies = (node.copy for node in document.nodes if node.copy and node.copy.source == source)
    return next((copy.document for copy in copies), None) if sources.is_built_in(source) else None


def replaced(document: Document, name: str, raw: Any, own_file: Path | None = None) -> Document:
    """`set_source`, and a node that was named after its kind or its old source is named after the new one."""
    old, result = document.node(name), set_source(document, name, raw)
    if own_file and user_of(Document((result.node(name),)), own_file):
        raise NodeError(name, f"a project cannot be its own source, and that leads to {own_file.name}.")
    title = _title(result.node(name))
    if not title or re.sub(r" \d+$", "", name) not in (old.kind, _title(old)) or title == _title(old):
        return result
    return edits.rename(result, name, edits.free_name(result.by_name.keys() - {name}, title))


def _title(node: NodeData) -> str:
    source = node.value(SOURCE)
    if sources.followed_file(node):  # whose title may still be that of the template that it began as
        return Path(source).stem[:1].upper() + Path(source).stem[1:]
    return node.copy.document.title.strip() if node.copy and node.copy.document else ""


def moved_to(document: Document, name: str, path: Path) -> Document:
    """With this file as the source of the node, and of every other that has the same source."""
    copy = document.node(name).copy
    for node in document.nodes:
        if copy and node.copy and node.copy.source == copy.source and (copy.source or node.name == name):
            document = set_source(document, node.name, path)
    return document


def user_of(document: Document, path: Path) -> str:
    """The name of a node that follows this file, in the document or in one of its sources; or empty."""
    nodes = ((node, sources.followed_file(node)) for node in sources.reached(document))
    return next((node.name for node, file in nodes if file and (file == path or same_file(file, path))), "")


def check_target(document: Document, path: Path) -> None:
    """Refuse to save a project over one of its own sources."""
    if name := user_of(document, path):
        raise SporelingError(f"Cannot save as {path}: it is the source of {name}. Choose another name.")


def overridable(node: NodeData) -> dict[str, dict[str, list[str]]]:
    """The names of the overrides that the node could be given, by the source's node and then by heading."""
    found: dict[str, dict[str, list[str]]] = {}
    if node.copy is None or (source := node.copy.document) is None:
        return found
    tops = {top.name for top in scatterers(source)}
    for inner in source.nodes:
        for key, setting in inner.settings.items():
            path = node.spelt(f"{expressions.word_for(inner.name)}.{key}")
            is_idle = inner.overruled_by(key) or (inner.name in tops and key not in LOOKS)
            if not (path in node.settings or setting.hidden or setting.type == "source" or is_idle):
                found.setdefault(inner.name, {}).setdefault(setting.group, []).append(path)
    return found


def begin_override(document: Document, name: str, setting: str) -> Document:
    """With an override that starts at the source's value, unless that is a formula about the source's nodes."""
    node = document.node(name)
    assert node.copy is not None
    inner, key = node.copy.locate(setting)
    value = next((v for v in (inner.value(key), inner.setting(key).default) if not any(references(v))), None)
    value = inner.setting(key).slider[0] if value is None else value
    return _with_node(document, edits.with_value(node, setting, value))


def inherit(document: Document, name: str, setting: str) -> Document:
    """Without an override, so that the setting follows the source again."""
    node = document.node(name)
    gone = ("values", "links", "ranges") if "." in setting else ("values", "links")
    rest = {field: {k: v for k, v in getattr(node, field).items() if k != setting} for field in gone}
    locked = node.locked - {setting} if "." in setting else node.locked
    return edits.update(document, name, copy=node.copy and node.copy.without(setting), locked=locked, **rest)


def without_waiting(document: Document, name: str) -> Document:
    """Without the overrides that the source has no place for."""
    copy = document.node(name).copy
    return edits.update(document, name, copy=copy and replace(copy, waiting={}))
