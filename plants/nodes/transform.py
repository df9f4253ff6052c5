"""Transform."""

from collections.abc import Sequence

import numpy as np

from plants.geometry import vectors
from plants.geometry.heightfield import Heightfield
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import transform_plants
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import GEOMETRY
from plants.graph.kinds import Node, node
from plants.graph.varying import Varying
from plants.modelling.placements import move_placements


@node("Transform", "General")
class Transform(Node):
    """Scales, then turns, then moves its input. A negative scale mirrors it, with its faces still outward.

    Scattered plants stay separate plants, unless the scale is uneven or mirrors them.
    """

    inputs = GEOMETRY
    batch = True
    keeps_pools = True
    relocates = True

    translate: Varying = s.place("How far it moves.", soft=(-2, 2), varies=True)
    rotate: Varying = s.vector(
        (0, 0, 0), "How far it turns about X, then Y, then Z.", soft=(-180, 180), unit="°", varies=True
    )
    scale: Varying = s.vector((1, 1, 1), "Multiplies its size along each axis.", soft=(0, 3), varies=True)
    size: Varying = s.number(
        1, "Multiplies its size along all three.", low=0, soft=(0, 3), varies=True, randomise="0.8..1.25"
    )
    pivot: Varying = s.place("The point that it scales and turns about.", soft=(-2, 2), varies=True)

    def run(self, context: Context) -> Geometry:
        source, (rotations, scales, matrices, offsets) = context.input(), self._moves()
        if source.pools:
            if np.ptp(scales[0]) or scales[0, 0] <= 0:
                source = context.realise(source)
            source = move_placements(source, rotations[0], scales[0], offsets[0])
        return transform_plants(source, matrices, offsets)

    def heightfields(self, below: Sequence[Heightfield]) -> Sequence[Heightfield]:
        *_, matrices, offsets = self._moves()
        return [moved for field in below if (moved := field.moved(matrices[0], offsets[0]))]

    def _moves(self) -> tuple[Array, Array, Array, Array]:
        """For each plant: its rotation, its scales, the matrix that does both, and its offset."""
        rotations, pivots = vectors.from_euler(self.rotate.per_plant()), self.pivot.per_plant()
        scales = self.scale.per_plant() * self.size.per_plant()[:, None]
        matrices = rotations * scales[:, None]
        return (
            rotations,
            scales,
            matrices,
            self.translate.per_plant() + pivots - vectors.apply(matrices, pivots),
        )
