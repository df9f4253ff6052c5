"""Finding kits, and the shapes in them, by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from plants.base import folders
from plants.base.errors import SporelingError, unknown
from plants.base.reading import local_path
from plants.graph.document import Document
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


def _places(document: Document | None) -> list[Path]:
    """The folders that hold kits: those beside the project, then the user's, then the built-in ones."""
    beside = folders.beside(document.folder) if document else []
    return [*beside, folders.personal("kits"), folders.shipped("kits")]


def kit_folders(document: Document | None = None) -> dict[str, Path]:
    """Every kit in reach, by name. Those that the project lists come first."""
    listed = filter(folders.is_kit, document.kits if document else ())
    found: dict[str, Path] = {}
    for folder in (*listed, *(kit for place in _places(document) for kit in folders.kits_in(place))):
        found.setdefault(folder.name, folder)
    return found


def find_kit(document: Document, name: str) -> Kit:
    """As `kit_folders` would find it, but without listing any folder: this runs at every edit."""
    listed = [folder for folder in document.kits if folder.name == name]
    is_plain = name not in ("", "..") and Path(name).name == name and "\\" not in name
    for folder in (*listed, *(place / name for place in _places(document) if is_plain)):
        if folders.is_kit(folder):
            return read_kit(folder)
    raise SporelingError(
        f"{unknown('kit', name, kit_folders(document))} Put the kit's folder beside the project."
    )


def offers(kits: Mapping[str, Path], kit: str, part: str) -> dict[str, Offer]:
    """The shapes of a part: `shape` for those in `kit`, and `other/shape` for the part's in other kits."""
    found: dict[str, Offer] = {}
    for name in sorted(kits, key=lambda name: name != kit):
        try:
            found |= _offers_in(read_kit(kits[name]), part, "" if name == kit else f"{name}/")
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
            warnings.append(str(error))
        else:
            found |= available if shape == "*" else {name: available[name]}
    return found, list(dict.fromkeys(warnings))
