"""Box."""

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.normals import flat
from plants.graph import settings
from plants.graph.context import Context
from plants.graph.kinds import Node, node

_CORNERS = np.array([[x, y, z] for z in (-0.5, 0.5) for y in (-0.5, 0.5) for x in (-0.5, 0.5)])
_SIDES = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [1, 3, 7, 5], [3, 2, 6, 7], [2, 0, 4, 6]]


@node("Box", "Meshes")
class Box(Node):
    """A closed box, centred on the origin."""

    gives = "mesh"

    size: tuple[float, float, float] = settings.vector(
        (1, 1, 1), "Its length along each axis.", low=0, unit="m"
    )

    def run(self, context: Context) -> Geometry:
        return flat(Geometry.of(_CORNERS * self.size, _SIDES))
