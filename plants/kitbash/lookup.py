"""Finding kits, and the shapes in them, by name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import count, takewhile
from pathlib import Path

from plants.base import folders
from plants.base.errors import SporelingError, quoted, unknown
from plants.base.identity import file_identity, real_path
from plants.base.reading import local_path
from plants.graph import kit_use
from plants.graph.document import Document
from plants.graph.kit_use import kit_folders as kit_folders
from plants.kitbash.kit import Kit, KitPart, ShapeEntry, read_kit


@dataclass(frozen=True)
class Offer:
    """A shape that a Part can tick."""

    kit: Kit
    part: KitPart
    entry: ShapeEntry

    @property
    def path(self) -> Path:
        return _path(self.kit.folder, self.entry.file)


@lru_cache(maxsize=4096)
def _path(folder: Path, file: str) -> Path:
    return local_path(file, folder)


def kit_in(document: Document, folder: Path) -> Kit:
    """The kit in a folder, at the revision that the document takes."""
    return read_kit(folder, kit_use.revision_of(document, folder))


def find_kit(document: Document, name: str) -> Kit:
    folder = kit_use.kit_folder(document, name)
    if folder is None:
        raise SporelingError(
            f"{unknown('kit', name, kit_folders(document))} Put the kit's folder beside the project."
        )
    return kit_in(document, folder)


def is_shape_file(path: Path) -> bool:
    """Whether a kit, in reach or not, holds a shape in this file, in any of its revisions."""
    path, identity = real_path(path), file_identity(path)
    for folder in path.parents:
        for revision in takewhile(partial(folders.is_kit, folder), count(1)):
            try:
                if identity in map(file_identity, read_kit(folder, revision).files):
                    return True
            except SporelingError:
                # A kit that cannot be read may yet be mended, so spare what lies where shapes are put.
                if folder == path.parent.parent and path.suffix.lower() == ".glb":
                    return True
    return False


def offers(document: Document, kit: str, part: str) -> dict[str, Offer]:
    """The shapes of a part: `shape` for those in `kit`, and `other/shape` for the part's in other kits."""
    kits = kit_folders(document)
    found: dict[str, Offer] = {}
    for name in sorted(kits, key=lambda name: name != kit):
        try:
            found |= _offers_in(kit_in(document, kits[name]), part, "" if name == kit else f"{name}/")
        except SporelingError:
            continue  # `ticked` reports a broken kit to those who use it
    return found


def _offers_in(kit: Kit, part: str, prefix: str) -> dict[str, Offer]:
    if part not in kit.parts:
        raise unknown(f"part of the kit {kit.name}:", part, kit.parts)
    return {prefix + key: Offer(kit, kit.parts[part], entry) for key, entry in kit.parts[part].shapes.items()}


def ticked(
    document: Document, kit: str, part: str, shapes: Sequence[str]
) -> tuple[dict[str, Offer], list[str]]:
    """The shapes that a list names, where `*` is all of the part in `kit`, and a warning for each missing one."""
    listed: dict[str, dict[str, Offer]] = {}
    found: dict[str, Offer] = {}
    warnings = []
    for name in shapes:
        owner, slash, shape = name.rpartition("/")
        try:
            if owner not in listed:
                listed[owner] = _offers_in(find_kit(document, owner or kit), part, owner + slash)
            available = listed[owner]
            if shape != "*" and name not in available:
                raise unknown("shape", name, available)
        except SporelingError as error:
            is_later = (owner or kit) in document.held_kits and not ticked(
                replace(document, held_kits={}), kit, part, [name]
            )[1]
            warnings.append(
                f"{part} {quoted(name)} needs a newer revision of the kit {owner or kit}. Update the project's kits."
                if is_later
                else str(error)
            )
        else:
            found |= available if shape == "*" else {name: available[name]}
    return found, list(dict.fromkeys(warnings))
