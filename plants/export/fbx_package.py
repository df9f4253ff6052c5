"""What the packages for Unity and Unreal share: textures, an .fbx for each piece, and tables of placements."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from plants.encoding.axes import Axes
from plants.encoding.fbx.file import Look
from plants.export import names
from plants.export.fbx_pieces import write_fbx
from plants.export.model import Piece
from plants.export.package import Group, Package
from plants.export.squares import Square
from plants.export.text import write_rows
from plants.geometry.material import Material, Texture
from plants.geometry.tables import Array

_ENDINGS = {"colour": "BC", "normal": "N", "orm": "ORM", "mask": "Mask", "emission": "E"}
_HEADER = b"id,node,species,mesh,x,y,z,qx,qy,qz,qw,scale\n"


def material_labels(package: Package) -> list[str]:
    return [f"M_{name}" for name in names.material_names(package.materials, package.name)]


def write_images(package: Package, label: str, images: Mapping[str, Texture]) -> dict[str, str]:
    """Those of the material with this label. Returns their paths, by role."""
    stem = label.removeprefix("M_")
    return {role: package.texture(image, f"T_{stem}_{_ENDINGS[role]}") for role, image in images.items()}


def look(material: Material, label: str, paths: Mapping[str, str]) -> Look:
    """FBX has no place for a packed map."""
    linked = {role: f"../{paths[role]}" for role in ("colour", "normal", "emission") if role in paths}
    return Look(material, label, linked | {"opacity": linked["colour"]} if material.uses_alpha else linked)


def write_mesh(package: Package, piece: Piece, looks: list[Look], warn: Callable[[str], None]) -> str:
    """At its own origin, and without its draw distance, which follows its layer's density. Returns its path."""
    piece = replace(piece.unplaced(), draw_distance=0.0)
    with package.open(path := f"meshes/{piece.name}.fbx") as stream:
        write_fbx(stream, piece.name, [piece], looks, package.options, warn)
    return path


def write_table(package: Package, group: Group, block: Square, axes: Axes) -> None:
    # A spreadsheet would run a name that starts like a formula.
    node = "'" * group.node.startswith(("=", "+", "-", "@")) + group.node.replace('"', '""')
    numbers = ",".join(f"{{{column}:.{4 if column < 4 else 6}f}}" for column in range(1, 9))
    with package.open(f"placements/{group.name}_{block.label}.csv") as stream:
        stream.write(_HEADER)
        for number, plants in block.by_variant():
            variant = group.variants[number]
            about = literal(f'"{node}",{variant.species},{variant.piece.name}')
            write_rows(stream, f"{{0}},{about},{numbers}\n", [plants["id"], *poses(plants, axes).T])


def poses(plants: Array, axes: Axes) -> Array:
    """(n, 8) rows of x, y, z, qx, qy, qz, qw and scale."""
    return np.column_stack(
        [axes.places(plants["position"]), axes.quaternions(plants["rotation"]), plants["scale"]]
    )


def literal(text: str) -> str:
    """As it must stand in a template of `write_rows`."""
    return text.replace("{", "{{").replace("}", "}}")


def origin_note(package: Package, axes: Axes) -> str:
    """For a README."""
    if not any(package.origin):
        return ""
    place = ", ".join(f"{at:.0f}" for at in axes.places(np.array(package.origin)))
    return f"\nThe project lies far from zero, so all is measured from ({place}), in these axes and units.\n"
