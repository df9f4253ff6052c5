"""Names for meshes and files, made from whatever users typed."""

import re
from collections.abc import Iterable

from plants.base.identity import fold_case
from plants.base.writing import safe_name
from plants.geometry.hashing import digest
from plants.geometry.material import Material

# Godot turns a node whose name ends like this into a collider, a wheel and so on, or drops it.
_GODOT_HINT = re.compile(
    r"[-_](col|convcol|colonly|convcolonly|noimp|occ|occonly|navmesh|rigid|vehicle|wheel|alpha|vcol)[\d_]*$",
    re.IGNORECASE,
)


def mesh_name(typed: str) -> str:
    name = safe_name(typed)
    return f"{name}_mesh" if _GODOT_HINT.search(name) else name


def distinct(typed: Iterable[str]) -> list[str]:
    """Harmless names that differ from each other, even on a disk that ignores case."""
    names: dict[str, str] = {}
    for word in map(safe_name, typed):
        name, number = word, 1
        while fold_case(name) in names:
            number += 1
            name = f"{word}_{number}"
        names[fold_case(name)] = name
    return list(names.values())


def material_names(materials: Iterable[Material], stem: str) -> list[str]:
    """With the file's name in each: Godot takes two files' materials of one name for the same material."""
    return [f"{side_stem(stem)}_{name}" for name in distinct(mesh_name(m.name) for m in materials)]


def side_stem(stem: str) -> str:
    """The start of the names of files that a model refers to. Two models never share one."""
    name = safe_name(stem)
    return name if name == stem else f"{name}_{digest(stem)[:4]}"
