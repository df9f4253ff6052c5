"""Box and Grid."""

import numpy as np

from plants.geometry.model import Geometry
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import for_each_plant
from plants.graph.kinds import Node, node
from plants.graph.varying import Varying
from plants.modelling import primitives


@node("Box", "Meshes")
class Box(Node):
    """A closed box, centred on the origin. Each side shows the whole of a texture."""

    gives = "mesh"
    batch = True

    size: Varying = s.vector(
        (1, 1, 1),
        "Its length along each axis.",
        low=0,
        soft=(0, 4),
        unit="m",
        varies=True,
        randomise="0.5..1.5",
    )
    divisions: tuple[float, float, float] = s.vector(
        (1, 1, 1), "How many quads it has along each axis.", low=1, high=10_000, soft=(1, 16)
    )

    def run(self, context: Context) -> Geometry:
        x, y, z = map(round, self.divisions)
        context.reserve(4 * (x * y + y * z + z * x) * len(context.scope))
        return for_each_plant(context, primitives.box((x, y, z)), self.size.per_plant())


@node("Grid", "Meshes")
class Grid(Node):
    """A flat sheet of quads that faces up, centred on the origin."""

    gives = "mesh"
    batch = True

    width: Varying = s.number(
        2, "Its length along X.", low=0, soft=(0, 20), unit="m", varies=True, randomise="1..3"
    )
    depth: Varying = s.number(
        2, "Its length along Y.", low=0, soft=(0, 20), unit="m", varies=True, randomise="1..3"
    )
    columns: int = s.integer(8, "How many quads it has along X.", low=1, soft=(1, 128))
    rows: int = s.integer(8, "How many quads it has along Y.", low=1, soft=(1, 128))

    def run(self, context: Context) -> Geometry:
        context.reserve(2 * self.columns * self.rows * len(context.scope))
        sizes = np.column_stack([self.width.per_plant(), self.depth.per_plant(), np.ones(len(context.scope))])
        return for_each_plant(context, primitives.grid(self.columns, self.rows), sizes)
