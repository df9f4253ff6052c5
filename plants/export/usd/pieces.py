"""Pieces and materials as prims."""

import re
from collections.abc import Iterable, Mapping, Sequence

from plants.encoding.usd.geometry import make_solid, mesh_prim
from plants.encoding.usd.layers import Prim, UsdLayer, describe, level_variants, prim
from plants.encoding.usd.materials import material_prim
from plants.export import names
from plants.export.convex_pieces import convex_pieces, is_convex
from plants.export.model import Piece
from plants.export.options import Options
from plants.geometry.material import Material

MATERIALS = "Materials"


def identifiers(typed: Iterable[str]) -> list[str]:
    """Distinct names for prims, in the ASCII that every version of USD takes."""
    words = (re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_") for name in typed)
    return names.distinct(f"n{word}" if word[:1].isdigit() else word for word in words)


def add_materials(
    layer: UsdLayer, materials: Sequence[Material], labels: Sequence[str], images: Sequence[Mapping[str, str]]
) -> list[str]:
    """Returns their paths."""
    scope, labels = prim(layer.root, MATERIALS, "Scope"), identifiers(labels)
    for material, label, own in zip(materials, labels, images, strict=True):
        material_prim(scope, label, material, own)
    return [f"{scope.path}/{label}" for label in labels]


def add_piece(
    layer: UsdLayer, parent: Prim, name: str, piece: Piece, materials: Sequence[str], options: Options
) -> Prim:
    """Its levels and its colliders, at its parent's origin."""
    spec, count, drawn = prim(parent, name, "Xform"), len(piece.levels), []
    describe(spec, **{f"lod{level}_distance": metres for level, metres in enumerate(piece.switches, 1)})
    for level, holder in enumerate(level_variants(spec, count) if count > 1 else [spec]):
        if len((mesh := piece.levels[level]()).faces):
            drawn.append(
                mesh_prim(holder, f"{name}_LOD{level}" if count > 1 else name, mesh, layer.axes, materials)
            )
    if not piece.collider or not len((solid := piece.collider()).faces):
        return spec
    if options.preset != "unreal":
        approximation = "convexHull" if piece.convex and is_convex(solid) else "none"
        make_solid(mesh_prim(spec, f"{name}_collider", solid, layer.axes), approximation)
        return spec
    # Unreal takes a hull for each guide beside a mesh, or else collides with that mesh's own triangles.
    hulls, rest = convex_pieces(solid, may_be_ground=not piece.convex)
    if len(rest.faces) and drawn:
        make_solid(drawn[0], "none", is_drawn=True)
    elif drawn:
        for number, hull in enumerate(hulls):
            label = options.engine.convex.format(drawn[0].name, number)
            make_solid(mesh_prim(spec, label, hull, layer.axes), "none")
    return spec
