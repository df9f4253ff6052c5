"""Cube Sphere."""

import numpy as np

from plants.geometry.model import Geometry
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import for_each_plant, round_steps
from plants.graph.kinds import Node, node
from plants.graph.varying import Varying
from plants.modelling.primitives import cube_sphere


@node("Cube Sphere", "Meshes")
class CubeSphere(Node):
    """A cube's sides projected on a sphere: even quads and no poles, for berries, stones and planets.

    It has UVs, with the six sides laid three by two, and tangents. Tiles share their border points until
    export, so no noise can open a crack between them.
    """

    gives = "mesh"
    batch = True

    radius: Varying = s.number(
        0.5,
        "From its centre to its surface.",
        low=0,
        soft=(0.01, 5),
        unit="m",
        varies=True,
        randomise="0.3..0.7",
    )
    resolution: int = s.integer(
        8, "Quads along each edge of the cube. It is never less than tiles.", low=1, high=10_000, soft=(1, 64)
    )
    tiles: int = s.integer(
        1,
        "Splits each side into this many tiles each way: 2 gives 24. Each is exported as a mesh of its own, "
        "for an engine to cull. 1 leaves the sphere whole.",
        low=1, high=32, soft=(1, 8),
    )  # fmt: skip

    def run(self, context: Context) -> Geometry:
        resolution = max(round_steps(context, self.resolution, 3, 16), self.tiles)
        context.reserve(12 * resolution**2 * len(context.scope))
        sizes = self.radius.per_plant()[:, None] * np.full(3, 2)
        return for_each_plant(context, cube_sphere(resolution, self.tiles), sizes)
