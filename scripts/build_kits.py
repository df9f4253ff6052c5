"""Builds the meshes and archives in `kits` from `scripts/kit_sources`: `python -m scripts.build_kits [KIT]...`"""

import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from plants.base import folders
from plants.encoding.gltf import mesh_glb
from plants.geometry.normals import with_normals
from plants.kitbash.kit import ARCHIVE, Kit, ShapeEntry, dump_kit
from scripts import kit_sources
from scripts.kit_making.source import LEVELS, KitSource


def kit_names() -> list[str]:
    return [module.name for module in iter_modules(kit_sources.__path__)]


def build(name: str, folder: Path) -> None:
    """Write one kit into `folder`, in place of the meshes that are there."""
    source: KitSource = import_module(f"{kit_sources.__name__}.{name}").KIT
    for old in folder.glob("*/*.glb"):
        old.unlink()
    parts = {}
    for part, recipe in source.parts.items():
        (folder / part).mkdir(parents=True, exist_ok=True)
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
    (folder / ARCHIVE).write_bytes(dump_kit(Kit(folder, parts, source.description, "CC0-1.0")))


if __name__ == "__main__":
    for kit in sys.argv[1:] or kit_names():
        build(kit, folders.shipped("kits") / kit)
