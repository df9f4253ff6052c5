"""Builds `kits` from `scripts/kit_sources`: `python -m scripts.build_kits [--release] [KIT]...`

A released revision is never written again. Output that differs from it becomes the next revision, which shares
the meshes that are the same. That one is a draft, and each run replaces it, until `--release` records its digest.
Hero meshes are kept beside the revisions, and may be improved at any time.
"""

import argparse
import hashlib
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory

import numpy as np

from plants.base import folders
from plants.base.writing import staged
from plants.encoding.gltf import mesh_glb
from plants.geometry.normals import with_normals
from plants.geometry.tables import Array
from plants.kitbash.hero_meshes import ARCHIVE, HeroMesh, dump_heroes, hero_key, read_hero
from plants.kitbash.kit import Kit, ShapeEntry, dump_kit, read_kit
from plants.readers.model import read_model
from scripts import kit_sources
from scripts.hero_sources import make_hero
from scripts.kit_making.source import LEVELS, KitSource

RELEASED = Path(__file__).parents[1] / "tests" / "fixtures" / "released-kits.txt"
# Another machine or numpy rounds differently, and that alone is no new revision.
_ROUNDING = 1e-6
_NORMAL_ROUNDING = 1e-3  # those of tiny faces are the least certain


def kit_names() -> list[str]:
    return [module.name for module in iter_modules(kit_sources.__path__)]


def source_of(name: str) -> KitSource:
    source: KitSource = import_module(f"{kit_sources.__name__}.{name}").KIT
    return source


def build(source: KitSource, folder: Path) -> Kit:
    """Write a whole kit into an empty folder."""
    parts = {}
    for part, recipe in source.parts.items():
        (folder / part).mkdir(parents=True)
        shapes = {}
        for shape, make in recipe.makers.items():
            levels = [make(level) for level in range(LEVELS)]
            meshes = {
                f"{shape}_LOD{n}" if n else shape: with_normals(made.mesh) for n, made in enumerate(levels)
            }
            file = f"{part}/{shape}.glb"
            (folder / file).write_bytes(mesh_glb(meshes))
            shapes[shape] = ShapeEntry(file, levels[0].sockets, tuple(m.lathe for m in levels if m.lathe))
        parts[part] = replace(recipe.usage, shapes=shapes)
    kit = Kit(folder, parts, source.description, "CC0-1.0")
    kit.archive.write_bytes(dump_kit(kit))
    return read_kit(folder)


def revise(source: KitSource, folder: Path, released: int) -> int:
    """Bring a kit's folder up to date, sparing its first `released` revisions. Returns its newest revision."""
    earlier = [read_kit(folder, revision) for revision in range(1, released + 1)]
    revision, files = released + 1, {}
    with TemporaryDirectory() as scratch:
        fresh = build(source, Path(scratch))
        parts = {}
        for name, part in fresh.parts.items():
            shapes = {}
            for shape, entry in part.shapes.items():
                mesh = fresh.path_of(entry)
                olds = [old for kit in reversed(earlier) if (old := _entry(kit, name, shape))]
                file = next((old.file for old in olds if _same_mesh(mesh, folder / old.file)), None)
                if file is None:
                    file = f"{name}/{shape}.{revision}.glb" if released else entry.file
                    files[folder / file] = mesh.read_bytes()
                kept = olds[0] if olds and _same_rig(entry, olds[0]) else entry
                shapes[shape] = replace(kept, file=file)
            parts[name] = replace(part, shapes=shapes)
    kit = replace(fresh, folder=folder, parts=parts, revision=revision)
    is_new = not earlier or dump_kit(kit) != dump_kit(earlier[-1])
    if is_new:
        files[kit.archive] = dump_kit(kit)
    draft = read_kit(folder, revision).files if kit.archive.exists() else []
    with staged() as staging:
        for path, data in files.items():
            staging.write(path, data)
    for path in set(draft).difference(files, *(old.files for old in earlier)):
        path.unlink()
    return revision if is_new else released


def heroes_of(source: KitSource, folder: Path, newest: int) -> dict[str, HeroMesh]:
    """The hero meshes of the newest revision, and those that the archive has for files that only older ones use."""
    *earlier, kit = (read_kit(folder, revision) for revision in range(1, newest + 1))
    retired = {path for old in earlier for path in old.files[1:]}.difference(kit.files)
    heroes = {hero_key(path): hero for path in retired if (hero := read_hero(folder, path))}
    for name, part in source.parts.items():
        for shape, maker in part.makers.items():
            if hero := make_hero(maker):
                heroes[hero_key(kit.path_of(kit.parts[name].shapes[shape]))] = hero
    return heroes


def _entry(kit: Kit, part: str, shape: str) -> ShapeEntry | None:
    return kit.parts[part].shapes.get(shape) if part in kit.parts else None


def _same_mesh(first: Path, second: Path) -> bool:
    def arrays(path: Path) -> dict[str, Array]:
        return {
            f"{name} {key}": values
            for name, mesh in read_model(path).meshes.items()
            for key, values in {"corners": mesh.faces.indices, **mesh.points, **mesh.corner_data}.items()
        }

    return first.read_bytes() == second.read_bytes() or _same_arrays(arrays(first), arrays(second))


def _same_rig(first: ShapeEntry, second: ShapeEntry) -> bool:
    def arrays(entry: ShapeEntry) -> dict[str, Array]:
        sockets = {
            f"socket {s.name}": np.array([*s.position, *s.orientation, s.radius]) for s in entry.sockets
        }
        return sockets | {
            f"level {level} of {lathe.sides} sides, {key}": np.array(rows)
            for level, lathe in enumerate(entry.lathes)
            for key, rows in lathe.profiles.items()
        }

    return _same_arrays(arrays(first), arrays(second))


def _same_arrays(first: dict[str, Array], second: dict[str, Array]) -> bool:
    return list(first) == list(second) and all(
        values.shape == second[key].shape
        and np.allclose(values, second[key], 0, _NORMAL_ROUNDING if key.endswith(" normal") else _ROUNDING)
        for key, values in first.items()
    )


def record_of(kit: Kit) -> str:
    """A revision's line in the list of those released: its name, number, and the digest of all its files."""
    digests = b"".join(hashlib.sha256(path.read_bytes()).digest() for path in kit.files)
    return f"{kit.name} {kit.revision} {hashlib.sha256(digests).hexdigest()}"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kits", nargs="*", metavar="KIT")
    parser.add_argument("--release", action="store_true", help="record the drafts, which then never change")
    options = parser.parse_args(arguments)
    for name in options.kits or kit_names():
        if name not in kit_names():
            parser.error(f"there is no source for a kit named {name}")
        folder, records = folders.shipped("kits") / name, RELEASED.read_text("utf-8").splitlines()
        released = sum(line.startswith(f"{name} ") for line in records)
        newest = revise(source_of(name), folder, released)
        if heroes := heroes_of(source_of(name), folder, newest):
            (folder / ARCHIVE).write_bytes(dump_heroes(heroes))
        if newest > released and options.release:
            records.append(record_of(read_kit(folder, newest)))
            RELEASED.write_text("\n".join(records) + "\n", "utf-8", newline="\n")
        state = "unchanged" if newest == released else "released" if options.release else "a draft"
        print(f"{name}: revision {newest}, {state}")


if __name__ == "__main__":
    main()
