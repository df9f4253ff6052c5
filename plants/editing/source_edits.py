"""Giving a Species another source, and taking its overrides back."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from plants.base.errors import NodeError, SporelingError
from plants.base.identity import same_file
from plants.graph import edits, sources
from plants.graph.document import Document
from plants.graph.source_copy import SOURCE


def set_source(document: Document, name: str, raw: Any) -> Document:
    """With a template, a file or a `Document` as the node's source. Overrides that fit the new one stay."""
    old = document.node(name)
    node = edits.with_value(old, SOURCE, "" if isinstance(raw, Document) else raw)
    source = node.value(SOURCE)
    with edits.about(name, SOURCE):
        if isinstance(raw, Document):
            inner: Document | None = sources.as_source(raw)
        elif sources.is_model(source) and not Path(source).is_file():
            raise SporelingError(f"Cannot read {source}: there is no such file.")
        else:
            inner = _held_template(document, source) or (sources.read(source) if source else None)
    node = sources.with_copy(node, inner)
    assert node.copy is not None
    node = replace(node, copy=replace(node.copy, waiting={}) if inner else None)
    result = edits.update(document, name, **{field: getattr(node, field) for field in _FIELDS})
    own = document.folder / document.file_name if document.folder and document.file_name else None
    if own and user_of(replace(result, nodes=(node,)), own):
        raise NodeError(name, f"{SOURCE}: a project cannot be its own source, and that leads to {own.name}.")
    return result


_FIELDS = ("copy", "values", "ranges", "links", "locked")


def _held_template(document: Document, source: str) -> Document | None:
    """A project keeps one version of a built-in template, as it does of a kit."""
    copies = (node.copy for node in document.nodes if node.copy and node.copy.source == source)
    return next((copy.document for copy in copies), None) if sources.is_built_in(source) else None


def user_of(document: Document, path: Path) -> str:
    """The name of a node that follows this file, in the document or in one of its sources; or empty."""
    nodes = ((node, sources.followed_file(node)) for node in sources.reached(document))
    return next((node.name for node, file in nodes if file and (file == path or same_file(file, path))), "")


def check_target(document: Document, path: Path) -> None:
    """Refuse to save a project over one of its own sources."""
    if name := user_of(document, path):
        raise SporelingError(f"Cannot save as {path}: it is the source of {name}. Choose another name.")


def inherit(document: Document, name: str, setting: str) -> Document:
    """Without an override, so that the setting follows the source again."""
    node = document.node(name)
    waiting = {key: raw for key, raw in (node.copy.waiting if node.copy else {}).items() if key != setting}
    fields = ("values", "links") if "." not in setting else ("values", "links", "ranges")
    rest = {field: {k: v for k, v in getattr(node, field).items() if k != setting} for field in fields}
    locked = node.locked - {setting} if "." in setting else node.locked
    return edits.update(
        document, name, copy=node.copy and replace(node.copy, waiting=waiting), locked=locked, **rest
    )
