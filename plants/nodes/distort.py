"""Distort."""

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.noise import KINDS
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.kinds import Input, Node, node
from plants.graph.varying import Varying
from plants.modelling.distortion import Distortion, distort


@node("Distort", "Plants")
class Distort(Node):
    """Bends each plant through a noise field of its own, so that no two match. Joints stay shut."""

    inputs = (Input("plant", "What to distort.", many=True),)
    batch = True
    individual = True
    shapes_plant = True

    amount: Varying = s.number(
        0.05, "How far the noise moves points, as a share of the plant's size.",
        low=0, high=2, soft=(0, 0.3), varies=True, randomise="0.03..0.08",
    )  # fmt: skip
    frequency: Varying = s.number(
        1.6, "How many bumps fit across the plant.",
        low=0.01, high=200, soft=(0.3, 8), varies=True, randomise="1..2.2",
    )  # fmt: skip
    octaves: int = s.integer(1, "Layers of ever finer and fainter noise.", low=1, high=8, soft=(1, 4))
    noise: str = s.choice(KINDS, "The kind of noise.")
    lean: Varying = s.number(
        0, "The angle at which it leaves the ground, before it curves back upright.",
        low=-75, high=75, soft=(0, 45), unit="°", varies=True,
    )  # fmt: skip
    bend: Varying = s.number(
        0, "How far its top arcs over.", low=-180, high=180, soft=(0, 60), unit="°", varies=True
    )
    twist: Varying = s.number(
        0,
        "How far its top turns about the vertical.",
        low=-1440,
        high=1440,
        soft=(-180, 180),
        unit="°",
        varies=True,
    )
    anchored: bool = s.toggle(
        True, "Holds still whatever is at or under the ground. Turn it off for a stone."
    )

    def run(self, context: Context) -> Geometry:
        lean, bend, twist = (np.radians(angle.per_plant()) for angle in (self.lean, self.bend, self.twist))
        how = Distortion(
            seeds=context.seeds("field"),
            amount=self.amount.per_plant(),
            frequency=self.frequency.per_plant(),
            lean=lean,
            bend=bend,
            twist=twist,
            octaves=self.octaves,
            kind=self.noise,
            anchored=self.anchored,
        )
        return distort(context.input(), how)
