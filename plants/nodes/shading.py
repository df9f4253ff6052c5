"""Smoothing Groups and UV Projection."""

import numpy as np

from plants.geometry.model import Geometry
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import AXES, MESH, at_faces, keeping_pools
from plants.graph.kinds import Node, node
from plants.graph.varying import Varying
from plants.modelling import projection, smoothing
from plants.modelling.attributes import drop_columns


@node("Smoothing Groups", "Meshes")
class SmoothingGroups(Node):
    """Chooses which edges are shaded smooth and which hard. It moves no point."""

    inputs = MESH
    batch = True
    keeps_pools = True

    method: str = s.choice(
        ["angle", "attribute"], "Judge by the angle between faces, or by a number on each."
    )
    angle: float = s.number(
        35, "Sharper edges than this are hard. 0 is all facets, and 180 all smooth.",
        low=0, high=180, unit="°", when=("method", ("angle",)),
    )  # fmt: skip
    group: Varying = s.integer(
        0, "Faces with the same number blend, and a negative one is flat. Try @top.",
        soft=(-1, 10), varies=True, when=("method", ("attribute",)),
    )  # fmt: skip

    def run(self, context: Context) -> Geometry:
        return keeping_pools(self, context, SmoothingGroups._grouped)

    def _grouped(self, mesh: Geometry) -> Geometry:
        if self.method == "angle":
            return smoothing.by_angle(mesh, self.angle)
        return smoothing.by_group(mesh, at_faces(self.group, mesh))


@node("UV Projection", "Meshes")
class UVProjection(Node):
    """Gives a mesh new UVs, by projecting a texture on it. Put it before the Material."""

    inputs = MESH
    batch = True
    keeps_pools = True

    method: str = s.choice(
        projection.METHODS, "From the nearest of six sides, from one side, or from all round."
    )
    axis: str = s.choice(
        ["z", "x", "y"], "What it looks along, or wraps round.", when=("method", projection.METHODS[1:])
    )
    fit: bool = s.toggle(True, "Stretches the texture once over the mesh. If off, it starts from the origin.")
    size: float = s.number(
        1, "How much the texture covers before it repeats. A sphere, and the way round a cylinder, ignore it.",
        low=1e-6, soft=(0.05, 10), unit="m", when=("fit", (False,)),
    )  # fmt: skip

    def run(self, context: Context) -> Geometry:
        return keeping_pools(self, context, UVProjection._projected)

    def _projected(self, mesh: Geometry) -> Geometry:
        uv = projection.project(mesh, self.method, AXES.index(self.axis), None if self.fit else self.size)
        return drop_columns(mesh, "uv").with_corners(uv=uv.astype(np.float32))
