"""A kit that is being changed. Nothing is written until all of it can be."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from plants.base import folders
from plants.base.errors import SporelingError, quoted, unknown
from plants.base.identity import file_identity, fold_case, is_inside
from plants.base.locking import locked
from plants.base.reading import local_path
from plants.base.writing import safe_name, staged
from plants.geometry.model import Geometry
from plants.kitbash.kit import Kit, KitPart, ShapeEntry, dump_kit, read_kit

LARGEST = 1e6  # metres, as far as kit.json goes


class Draft:
    def __init__(self, folder: Path) -> None:
        self.kit = read_kit(folder) if folders.is_kit(folder) else Kit(folder)
        self._meshes: dict[Path, bytes] = {}

    def shapes(self, part: str) -> Mapping[str, ShapeEntry]:
        return self.kit.parts.get(part, KitPart()).shapes

    def entry(self, part: str, shape: str) -> ShapeEntry:
        if shape not in self.shapes(part):
            raise unknown(f"shape of {self.kit.name}/{part}:", shape, self.shapes(part))
        return self.shapes(part)[shape]

    def free_name(self, part: str, wanted: str) -> str:
        taken = {name.casefold() for name in self.shapes(part)}
        names = (safe_name(wanted) + (f"-{number}" if number > 1 else "") for number in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def put(self, part: str, shape: str, entry: ShapeEntry | None, like: KitPart | None = None) -> None:
        """Set a shape's entry, or with None remove it. A new part attaches as `like` does."""
        old = self.kit.parts.get(part) or (KitPart(on=like.on, socket=like.socket) if like else KitPart())
        shapes = {name: value for name, value in {**old.shapes, shape: entry}.items() if value}
        parts = {**self.kit.parts, part: replace(old, shapes=shapes)}
        self.kit = replace(self.kit, parts={n: p for n, p in parts.items() if p.shapes or n != part})

    def store(self, part: str, shape: str, levels: Sequence[Geometry], others: Mapping[str, Geometry]) -> str:
        """Keep a shape's levels of detail and its other meshes, and return their file's name within the kit."""
        from plants.encoding.gltf import mesh_glb

        if max(abs(level.positions).max() for level in levels) > LARGEST:
            raise SporelingError(
                f"The shape {quoted(shape)} would be over {LARGEST:,.0f} m. Lower its scale."
            )
        old = self.shapes(part).get(shape)
        # A file that we did not write may be the artist's only copy.
        file = old.file if old and self._is_ours(old) else self._free_file(part, shape)
        names = ["shape", *(f"shape_LOD{level}" for level in range(1, len(levels)))]
        meshes = dict(zip(names, levels, strict=True)) | {f"shape_{end}": m for end, m in others.items()}
        self._meshes[local_path(file, self.kit.folder)] = mesh_glb(meshes)
        return file

    def keep(self, file: str, data: bytes) -> None:
        """Keep a mesh file as it is, under a name that is not yet taken."""
        path = local_path(file, self.kit.folder)
        if os.path.lexists(path):
            raise SporelingError(f"Cannot write {path}: there is already such a file.")
        self._meshes[path] = data

    def remove(self, part: str, shape: str) -> Path | None:
        """Take a shape out. Returns its mesh file, if that is ours to delete once the kit is saved."""
        entry = self.entry(part, shape)
        path = self._inside(self.kit.path_of(entry)) if self._is_ours(entry) else None
        self.put(part, shape, None)
        return path

    def save(self) -> None:
        with staged() as staging:
            for path, data in {**self._meshes, self.kit.archive: dump_kit(self.kit)}.items():
                staging.write(self._inside(path), data)

    def _is_ours(self, entry: ShapeEntry) -> bool:
        mesh = file_identity(self.kit.path_of(entry))
        users = sum(file_identity(self.kit.path_of(e)) == mesh for e in self.kit.entries)
        return bool(entry.source) and entry.file.endswith(".glb") and users == 1

    def _free_file(self, part: str, shape: str) -> str:
        taken = {fold_case(str(path)) for path in self._meshes}
        taken |= {fold_case(str(self.kit.path_of(e))) for e in self.kit.entries}
        files = (f"{safe_name(part)}/{safe_name(shape)}{f'-{n}' if n > 1 else ''}.glb" for n in count(1))
        paths = ((file, self.kit.folder / file) for file in files)
        return next(f for f, path in paths if fold_case(str(path)) not in taken and not os.path.lexists(path))

    def _inside(self, path: Path) -> Path:
        if not is_inside(path, self.kit.folder):
            raise SporelingError(f"Cannot write {path}: it is a link to somewhere outside the kit.")
        return path


@contextmanager
def changing(folder: Path) -> Iterator[Draft]:
    """A draft of a kit, which nothing else may change between its being read and saved."""
    folder = Path(os.path.normpath(folder.absolute()))
    if "\0" in str(folder):
        raise SporelingError(f"{quoted(str(folder))} is not a folder's name.")
    if folders.is_built_in(folder):
        raise SporelingError(
            f"{folder} is part of Sporeling itself, and an update would replace it. "
            f"Keep your kit beside your project, or in {folders.personal('kits')}."
        )
    with locked(folder):
        yield Draft(folder)
