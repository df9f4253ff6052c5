"""Following the project or model that a node names as its source."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from plants.base import folders, limits
from plants.base.errors import SporelingError, unknown
from plants.base.reading import stamp
from plants.graph import edits, kit_use
from plants.graph.document import Document, NodeData
from plants.graph.random_range import parse_random_range
from plants.graph.settings import Setting
from plants.graph.source_copy import SOURCE, SourceCopy
from plants.graph.values import to_json
from plants.readers.model import model_name, model_suffix

_being_read: ContextVar[tuple[str, ...]] = ContextVar("being_read", default=())


def is_built_in(source: str) -> bool:
    return folders.is_plain_name(source) and os.path.isfile(folders.template(source, built_in=True))  # noqa: PTH113


def is_model(source: str) -> bool:
    return bool(model_suffix(Path(source)))


def followed_file(node: NodeData) -> Path | None:
    """The user's project file that a node follows, which may be missing."""
    source = node.value(SOURCE) if node.declaration.has_source else ""
    if not source or is_built_in(source) or is_model(source):
        return None
    return Path(source) if Path(source).is_absolute() else folders.template(source, built_in=False)


def label(node: NodeData) -> str:
    """What messages call its source."""
    title = node.copy.document.title if node.copy and node.copy.document else ""
    return Path(node.value(SOURCE)).name or title or "its source"


def deeper(trail: tuple[str, ...], source: str) -> tuple[str, ...]:
    """The sources that lead to one, and then that one. It refuses a cycle, and too long a chain."""
    if source and source in trail:
        names = [Path(name).name for name in (*trail[trail.index(source) :], source)]
        raise SporelingError(f"a project cannot be its own source: {' > '.join(filter(None, names))}.")
    if len(trail) >= limits.SOURCE_DEPTH:
        raise SporelingError(f"sources are nested over the limit of {limits.SOURCE_DEPTH} deep.")
    return (*trail, source)


@contextmanager
def inside(source: str) -> Iterator[None]:
    """For reading or writing the document of a source, whose own sources must not lead back to it."""
    token = _being_read.set(deeper(_being_read.get(), source))
    try:
        yield
    finally:
        _being_read.reset(token)


def read(source: str) -> Document:
    """A template, a project file or a model, as it is now."""
    path = Path(source)
    if is_model(source):
        return _model_document(path)
    if not path.is_absolute():
        path = folders.template(source, is_built_in(source))
        if not os.path.isfile(path):  # noqa: PTH113  (never raises)
            raise unknown("template", source, folders.template_files())
    elif not os.path.exists(path):  # noqa: PTH110
        raise SporelingError(f"Cannot read {path}: there is no such file.")
    with inside(source):
        return _project_document(path, stamp(path))


@lru_cache(maxsize=128)
def _project_document(path: Path, _stamp: object) -> Document:
    from plants.graph.storage import load  # which reads the sources of what it loads

    return as_source(load(path))


def as_source(document: Document) -> Document:
    """Without what ties it to its own folder, so that a copy of it gives the same plants anywhere."""
    return replace(kit_use.relocated(document, None), export={}, file_name="")


@lru_cache(maxsize=128)
def _model_document(path: Path) -> Document:
    document = edits.add(edits.add(Document(title=model_name(path)), "Controls"), "Import Model", "Model")
    for name, setting, target in (
        ("size", Setting("number", 1, "Multiplies its size.", 1e-6, soft=(0.01, 10)), "scale"),
        ("flex", Setting("number", 0, "How much its top bends in the wind.", 0, 1), "flex"),
    ):
        document = edits.set_control(document, "Controls", name, setting)
        document = edits.set_value(document, "Model", target, f"Controls.{name}")
    return edits.set_value(edits.set_value(document, "Model", "file", path), "Model", "origin", "base")


def followed(node: NodeData) -> tuple[NodeData, str]:
    """The node with its source as that is now, and why not if it cannot be read. A built-in template stays."""
    source = node.value(SOURCE)
    held = node.copy if node.copy and node.copy.source == source else None
    if not (source or node.copy) or (held and held.document and (not source or is_built_in(source))):
        return node, ""
    try:
        document = read(source) if source else None
    except SporelingError as error:
        return node if held else with_copy(node, None), str(error)
    is_same = held is not None and (held.document is document or held.document == document)
    return node if is_same else with_copy(node, document), ""


def with_copy(
    node: NodeData, document: Document | None, waiting: Mapping[str, Any] | None = None
) -> NodeData:
    """With another document as its source's. Overrides that do not fit it wait, with those in `waiting`."""
    own = node.declaration.settings
    raws = {
        **(node.copy.waiting if node.copy else {}),
        **{name: to_json(value) for name, value in node.values.items() if name not in own},
        **(waiting or {}),
    }
    result = replace(
        node,
        copy=SourceCopy(node.value(SOURCE), document),
        values={name: value for name, value in node.values.items() if name in own},
        ranges={},
        links={},
        locked=frozenset(),
    )
    left = {}
    for name, raw in raws.items():
        try:
            result = edits.with_value(result, result.spelt(name), raw)
        except SporelingError:
            left[name] = raw
    ranges = {}
    for name, vary in node.ranges.items():
        with suppress(SporelingError):
            ranges[name] = parse_random_range(result.setting(name), vary)
    return replace(
        result,
        copy=SourceCopy(node.value(SOURCE), document, left),
        ranges=ranges,
        links={name: path for name, path in node.links.items() if has_setting(result, name)},
        locked=frozenset(name for name in node.locked if has_setting(result, name)),
    )


def has_setting(node: NodeData, name: str) -> bool:
    try:
        return node.spelt(name) == name
    except SporelingError:
        return False


def all_followed(document: Document) -> Document:
    """With every source as it is now. It is the same object if none has changed."""
    nodes = tuple(followed(node)[0] if node.declaration.has_source else node for node in document.nodes)
    is_same = all(new is old for new, old in zip(nodes, document.nodes, strict=True))
    return document if is_same else replace(document, nodes=nodes)


def reached(document: Document) -> Iterator[NodeData]:
    """Its nodes that have a source, and those of their sources, each as it is now. No source is entered twice."""
    seen: set[object] = set()
    pending = [document]
    while pending:
        for node in (followed(node)[0] for node in pending.pop().nodes if node.declaration.has_source):
            yield node
            if node.copy and node.copy.document and (key := followed_file(node) or id(node.copy)) not in seen:
                seen.add(key)
                pending.append(node.copy.document)


def outdated(document: Document) -> list[str]:
    """The nodes whose copy of a built-in template makes other plants than that template now does."""
    return [node.name for node in document.nodes if _newer(node)]


def updated(document: Document) -> Document:
    """With each built-in template as it is now."""
    return replace(
        document, nodes=tuple(with_copy(n, newer) if (newer := _newer(n)) else n for n in document.nodes)
    )


def _newer(node: NodeData) -> Document | None:
    held = node.copy and node.copy.document
    if not (node.copy and held and is_built_in(node.copy.source)):
        return None
    now = read(node.copy.source)
    return None if now is held or _makings(now) == _makings(held) else now


def _makings(document: Document) -> object:
    return [replace(node, place=None) for node in document.nodes], document.output, document.held_kits
