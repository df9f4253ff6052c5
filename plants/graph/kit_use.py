"""Which kits a document uses, where it finds them, and at which revisions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from plants.base import folders
from plants.base.errors import SporelingError, quoted
from plants.graph.document import Document, NodeData
from plants.graph.random_range import RandomRange


def kits_of(node: NodeData, rolled: bool = True) -> set[str]:
    """The kits that a node names. With `rolled`, also those that Randomise may give it."""
    ranges = node.ranges if rolled else {}
    if node.copy is not None:  # those in its overrides
        held = [*node.values.items(), *ranges.items()]
        found = (tuple(value for name, value in held if name.endswith(key)) for key in (".kit", ".shapes"))
    elif node.declaration.uses_kit:
        found = ((node.value(key), ranges.get(key)) for key in ("kit", "shapes"))
    else:
        return set()
    kits, shapes = (set(_names(values)) for values in found)
    return (kits | {shape.rpartition("/")[0] for shape in shapes}) - {""}


def _names(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, RandomRange):
        yield from _names(value.options)
    elif isinstance(value, tuple):
        for item in value:
            yield from _names(item)


def kits_used(document: Document) -> list[str]:
    """The kits that any node names, bypassed and loose ones too."""
    return sorted({name for node in document.nodes for name in kits_of(node)})


def _places(document: Document) -> list[Path]:
    """The folders that hold kits: those beside the project, then the user's, then the built-in ones."""
    return [*folders.beside(document.folder), folders.personal("kits"), folders.shipped("kits")]


def kit_folders(document: Document) -> dict[str, Path]:
    """Every kit in reach, by name. Those that the project lists come first."""
    listed = filter(folders.is_kit, document.kits)
    found: dict[str, Path] = {}
    for folder in (*listed, *(kit for place in _places(document) for kit in folders.kits_in(place))):
        found.setdefault(folder.name, folder)
    return found


def kit_folder(document: Document, name: str) -> Path | None:
    """As `kit_folders` would find it, but without listing any folder: this runs at every edit."""
    listed = [folder for folder in document.kits if folder.name == name]
    unlisted = (place / name for place in _places(document) if folders.is_plain_name(name))
    return next(filter(folders.is_kit, (*listed, *unlisted)), None)


def relocated(document: Document, folder: Path | None) -> Document:
    """The document as kept in another folder. It lists the kits in use that it found beside the old one."""
    if folder == document.folder:
        return document
    moved, beside = replace(document, folder=folder), folders.beside(document.folder)
    found = (kit_folder(document, name) for name in kits_used(document))
    left = [kit for kit in found if kit and kit.parent in beside and kit_folder(moved, kit.name) != kit]
    return replace(moved, kits=(*document.kits, *left))


def revision_of(document: Document, folder: Path) -> int:
    """The revision that the document takes of the kit in a folder. A user's kit has only the first."""
    if not folders.is_built_in(folder):
        return 1
    return document.held_kits.get(folder.name) or folders.newest_revision(folder.name) or 1


def revisions(document: Document) -> dict[str, int]:
    """The revision of each built-in kit in use. It is kept while a user's kit hides that one."""
    found = {
        name: document.held_kits.get(name) or folders.newest_revision(name) for name in kits_used(document)
    }
    return {name: revision for name, revision in found.items() if revision}


def with_revisions(document: Document, recorded: Mapping[str, Any]) -> Document:
    """With the revisions that its file records. A built-in kit that is not among them means its first."""
    for name, revision in recorded.items():
        if type(revision) is not int or revision < 1:
            raise SporelingError(
                f"the revision of the kit {quoted(name)}, {quoted(revision)}, is not a whole number from 1 up."
            )
    held = {}
    for name in kits_used(document):
        newest = folders.newest_revision(name)
        revision = recorded.get(name, min(newest, 1))
        if revision > newest and not _is_own(document, name):
            has = f"has up to revision {newest}" if newest else "does not have that kit"
            raise SporelingError(
                f"it uses revision {revision} of the built-in kit {quoted(name)}, and this Sporeling {has}. "
                "Update Sporeling to open it."
            )
        if revision != newest:
            held[name] = revision
    return replace(document, held_kits=held)


def outdated(document: Document) -> list[str]:
    """The built-in kits in use that have a newer revision."""
    used = kits_used(document) if document.held_kits else []
    return [name for name in used if name in document.held_kits and not _is_own(document, name)]


def updated(document: Document) -> Document:
    """With the newest revision of each built-in kit that is not hidden by a user's."""
    held = {name: revision for name, revision in document.held_kits.items() if _is_own(document, name)}
    return replace(document, held_kits=held)


def with_kits_from(document: Document, source: Document) -> Document:
    """Ready for the nodes of `source`: the kits that are new to it come from the same folders and revisions."""
    used = kits_used(document)
    new = [name for name in kits_used(source) if name not in used]
    listed = [kit for kit in source.kits if kit.name in new and kit_folder(document, kit.name) != kit]
    held = {name: revision for name, revision in document.held_kits.items() if name not in new}
    held |= {name: revision for name, revision in source.held_kits.items() if name in new}
    return replace(document, kits=tuple(dict.fromkeys([*listed, *document.kits])), held_kits=held)


def _is_own(document: Document, name: str) -> bool:
    folder = kit_folder(document, name)
    return folder is not None and not folders.is_built_in(folder)
