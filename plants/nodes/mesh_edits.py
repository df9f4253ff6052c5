"""Flip, Subdivide, Displace and Hull."""

import numpy as np

from plants.base.detail import HERO
from plants.geometry import normals, vectors
from plants.geometry.model import Geometry
from plants.geometry.transform import deform, flip
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import GEOMETRY, MESH, across_surface, at_faces, has_hero_faces, keeping_pools
from plants.graph.kinds import Node, node
from plants.graph.varying import Varying
from plants.modelling.attributes import promote_to_corners
from plants.modelling.chipping import chip_corners
from plants.modelling.hull import convex_hull
from plants.modelling.subdivide import subdivide

_SOFTENING = 0.4  # of a worn edge at hero detail: any more, and a stone loses its facets


@node("Flip", "Meshes")
class Flip(Node):
    """Turns faces round, so that their backs become their fronts."""

    inputs = MESH
    batch = True
    per_element = True
    keeps_pools = True

    where: Varying = s.number(1, "Which faces: those for which this is not 0.", soft=(0, 1), varies=True)

    def run(self, context: Context) -> Geometry:
        return keeping_pools(self, context, Flip._flipped)

    def _flipped(self, mesh: Geometry) -> Geometry:
        chosen = at_faces(self.where, mesh) != 0
        if not chosen.any():
            return mesh
        mesh = promote_to_corners(mesh, "normal")
        if "normal" in mesh.corner_data:
            stored = mesh.corner_data["normal"]
            mesh = mesh.with_corners(normal=np.where(chosen[mesh.faces.owners, None], -stored, stored))
        return flip(mesh, chosen)


@node("Subdivide", "Meshes")
class Subdivide(Node):
    """Splits every polygon into quads, one for each corner, and rounds the shape."""

    inputs = MESH
    batch = True
    keeps_pools = True

    levels: int = s.integer(
        1, "How many times. Each makes four times the faces.", low=0, high=10, soft=(0, 4)
    )
    smoothness: float = s.share(
        1,
        "0 keeps the shape and its hard edges, 1 is Catmull-Clark rounding, and between is a worn edge.",
        randomise="0.5..1",
    )
    hero_levels: int = s.integer(
        2,
        "How many times more at hero detail, unless smoothness is 0. Worn edges are then chipped too.",
        low=0, high=4,
    )  # fmt: skip

    def run(self, context: Context) -> Geometry:
        def divided(own: Subdivide, mesh: Geometry) -> Geometry:
            refines = context.scope.detail == HERO and own.smoothness and not has_hero_faces(mesh)
            more = own.hero_levels if refines else 0
            context.reserve(len(mesh.faces.indices) * 4 ** (own.levels + more) / 2)
            for level in range(own.levels):
                context.progress(level / own.levels)
                mesh = subdivide(mesh, own.smoothness)
            return _refined(mesh, more, is_worn=own.smoothness < 1) if more and len(mesh.faces) else mesh

        return keeping_pools(self, context, divided)


def _refined(mesh: Geometry, levels: int, is_worn: bool) -> Geometry:
    fine = mesh
    for level in range(levels):
        # Worn faces stay flat, and only the last level softens the edges between them.
        fine = subdivide(fine, (0 if level < levels - 1 else _SOFTENING) if is_worn else 1)
    fine = chip_corners(fine) if is_worn else fine
    return fine.with_faces(detail=np.full(len(fine.faces), HERO, np.int8))


@node("Displace", "Meshes")
class Displace(Node):
    """Moves each point along its normal by a formula, for hills, dents and ribs. It sets @lift to the distance.

    Points that lie together but are not joined move apart: Fuse them first.
    """

    inputs = GEOMETRY
    batch = True
    per_element = True

    distance: Varying = s.number(
        "0.1 * noise(@x * 3, @y * 3, @z * 3)",
        "How far each point moves.",
        soft=(-1, 1),
        unit="m",
        varies=True,
    )

    def run(self, context: Context) -> Geometry:
        source = context.input()
        direction = normals.point_normals(source)
        if "normal" in source.points:
            direction = vectors.unit(source.points["normal"], direction)
        lift = across_surface(self.distance, source).astype(np.float32)
        moved = source.positions + direction * lift[:, None]
        return (
            deform(source, moved) if len(source.faces) else source.with_points(position=moved)
        ).with_points(lift=lift)


@node("Hull", "Meshes")
class Hull(Node):
    """Wraps points in the smallest convex mesh. A few scattered points give a chiselled stone or a crystal."""

    inputs = GEOMETRY
    gives = "mesh"
    remakes = True

    def run(self, context: Context) -> Geometry:
        source = context.input()
        wrapped = convex_hull(source)
        if len(source) and not len(wrapped):
            context.warn("its points enclose nothing. It needs four or more that are not in one plane.")
        return wrapped
