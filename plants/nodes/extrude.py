"""Extrude and Greeble."""

import numpy as np

from plants.geometry.model import Geometry
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import MESH, at_faces
from plants.graph.kinds import Input, Node, node
from plants.graph.varying import Varying
from plants.modelling import lines
from plants.modelling.extrude import extrude_each, extrude_together


@node("Extrude", "Meshes")
class Extrude(Node):
    """Raises polygons along their normals, joined to where they were by quads. Bent and concave ones work.

    Raised faces get the attribute @top, the new walls @side, and points @lift, in metres.
    """

    inputs = (Input("mesh", "Faces, or closed lines, which become solids.", ("mesh", "lines"), many=True),)
    gives = "mesh"
    counts_elements = True
    batch = True

    length: Varying = s.number(
        0.2,
        "How far each face moves. Under 0, it sinks.",
        soft=(-1, 1),
        unit="m",
        varies=True,
        randomise="0.1..0.4",
    )
    where: Varying = s.number(
        1, "Which faces: those for which this is not 0. Try @normal.z > 0.5.", soft=(0, 1), varies=True
    )
    together: bool = s.toggle(False, "Raises neighbouring faces as one, with walls only round the outside.")
    inset: Varying = s.number(
        0, "How much of the way each face shrinks towards its centre.",
        low=-10, high=1, soft=(0, 1), varies=True, when=("together", (False,)),
    )  # fmt: skip
    base: bool = s.toggle(False, "Leaves a face behind, facing back, so that a sheet becomes a solid.")

    def run(self, context: Context) -> Geometry:
        source = context.input()
        mesh = lines.fill(source, lines.is_closed(source.lines))
        if not len(mesh.faces):
            return mesh
        chosen = at_faces(self.where, mesh) != 0
        context.reserve(mesh.triangle_count + 3 * int(mesh.faces.sizes[chosen].sum()))
        lengths = at_faces(self.length, mesh)
        based = self.base | (np.arange(len(chosen)) >= len(source.faces))
        if self.together:
            return extrude_together(mesh, chosen, lengths, based)
        return extrude_each(mesh, chosen, lengths, at_faces(self.inset, mesh)[:, None] * np.ones(3), based)


@node("Greeble", "Meshes")
class Greeble(Node):
    """Extrudes faces at random, for panels, bark, warts and spines. A closed mesh stays closed.

    Every range is drawn afresh for each face. Raised faces get the attribute @top, the new walls @side, and
    points @lift, in metres. For a second layer on the first, add another Greeble with a chance of @top / 2.
    """

    inputs = MESH
    batch = True
    counts_elements = True
    individual = True

    chance: Varying = s.share(0.6, "How likely each face is to be raised.", varies=True, randomise="0.3..0.9")
    length: Varying = s.number(
        "0.02..0.12", "How far a face rises.",
        soft=(0, 0.5), unit="m", varies=True, randomise={"between": "0.03..0.1", "spread": 0.7},
    )  # fmt: skip
    contraction: Varying = s.vector(
        ("0.1..0.5",) * 3, "How much of the way a face shrinks towards its centre, along X, Y and Z.",
        low=-10, high=1, soft=(0, 1), varies=True, randomise={"between": "0.15..0.5", "spread": 0.6},
    )  # fmt: skip
    soft: bool = s.toggle(False, "Shades the bumps smoothly, like warts, instead of with hard edges.")

    def run(self, context: Context) -> Geometry:
        mesh = context.input()
        if not len(mesh.faces):
            return mesh
        chosen = context.random("chance", {"plant": mesh.plants[mesh.faces.firsts]}) < at_faces(
            self.chance, mesh
        )
        context.reserve(mesh.triangle_count + 2 * int(mesh.faces.sizes[chosen].sum()))
        lengths, contraction = at_faces(self.length, mesh), at_faces(self.contraction, mesh)
        return extrude_each(mesh, chosen, lengths, contraction, np.zeros_like(chosen), soft=self.soft)
