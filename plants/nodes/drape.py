"""Drape."""

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array
from plants.geometry.transform import deform
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import GEOMETRY, across_surface, in_full_detail
from plants.graph.kinds import Input, Node, node
from plants.graph.varying import Varying
from plants.scatter.grounds.surface import Surface


@node("Drape", "General")
class Drape(Node):
    """Lays points, lines or faces onto another mesh: a fence over a hill, or a strap round a rock.

    Only points move, so Resample a line or Subdivide a mesh first. It sets @hit to 1 where a point met the mesh.
    """

    inputs = (
        *GEOMETRY,
        Input("onto", "The mesh to lie on. It is not shown.", ("mesh",), many=True, is_guide=True),
    )
    per_element = True
    relocates = True

    method: str = s.choice(
        ["down", "nearest"],
        "down: straight up or down to the mesh's top. nearest: to the nearest place on it, from any side.",
    )
    keep_height: bool = s.toggle(
        True,
        "Keeps each point as far above the mesh as it was above Z = 0, so a fence stays upright. Off, it lies flat.",
        when=("method", ("down",)),
    )
    offset: Varying = s.number(
        0, "Lifts each point off the mesh: upwards, or along its normal for nearest.", soft=(-0.5, 0.5), unit="m",
        varies=True, randomise="0..0.05",
    )  # fmt: skip

    def run(self, context: Context) -> Geometry:
        source, surface = context.input(), Surface.of(in_full_detail(context, "onto"))
        if len(source) and not len(surface):
            context.warn("it has nothing to lie on. Wire a mesh into its onto input.")
        if not (len(source) and len(surface)):
            return source
        points, offset = source.positions.astype(float), across_surface(self.offset, source)
        if self.method == "nearest":
            places, normals = surface.nearest(points)
            moved, hit = places + normals * offset[:, None], np.ones(len(points), bool)
        else:
            heights, hit = self._heights(surface, points, context)
            moved = np.column_stack([points[:, :2], heights + offset + points[:, 2] * self.keep_height])
        moved = stored_positions(moved)
        draped = deform(source, moved) if len(source.faces) else source.with_points(position=moved)
        return draped.with_points(hit=hit.astype(np.float32))

    @staticmethod
    def _heights(surface: Surface, points: Array, context: Context) -> tuple[Array, Array]:
        """Beyond the mesh, the height of its nearest edge, so that a fence carries on level."""
        heights = surface.tops(points[:, :2])[0]
        hit = ~np.isnan(heights)
        if not hit.any():
            context.warn("none of its points is above or below the mesh that it is to lie on.")
        if not hit.all():
            heights[~hit] = surface.nearest_height(points[~hit, :2])
        return heights, hit
