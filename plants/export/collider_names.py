"""Colliders under the names that an engine looks for in a model file."""

from collections.abc import Callable
from functools import partial

from plants.export.convex_pieces import convex_pieces, is_convex
from plants.export.model import Piece
from plants.export.options import Preset
from plants.geometry.model import Geometry

Naming = Callable[[str], str]


def named_colliders(
    piece: Piece, engine: Preset, warn: Callable[[str], None]
) -> list[tuple[Naming, Geometry]]:
    """Each with what makes its name from that of the mesh that it belongs to."""
    if not piece.collider or not len((solid := piece.collider()).faces):
        return []
    if engine.concave:
        return [((engine.convex if piece.convex and is_convex(solid) else engine.concave).format, solid)]
    hulls, rest = convex_pieces(solid, may_be_ground=not piece.convex)
    if len(rest.faces):
        warn(
            f"convex shapes cannot stand in for a ground or a large hollow, so that has none in {engine.title}. "
            "Set its mesh's Collision Complexity to Use Complex Collision As Simple."
        )
    return [(partial(_numbered, engine.convex, number), hull) for number, hull in enumerate(hulls)]


def _numbered(pattern: str, number: int, name: str) -> str:
    return pattern.format(name, number)
