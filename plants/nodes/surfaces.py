"""Revolve, Sweep and Wire: surfaces from lines."""

import numpy as np

from plants.geometry.combine import repeat
from plants.geometry.model import Chains, Geometry
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import AXES, along_lines, round_steps
from plants.graph.kinds import Input, Node, node
from plants.graph.varying import Varying
from plants.modelling import lines
from plants.modelling.chains import edges
from plants.modelling.revolve import revolve
from plants.modelling.sweep import sweep, triangles_for


@node("Revolve", "Lines")
class Revolve(Node):
    """Turns a profile about an axis through the origin, as on a lathe. It faces outward, however it was drawn.

    U runs round the axis. V, and the attribute @along, run along the profile from 0 to 1.
    """

    inputs = (
        Input(
            "profile", "The outline. For the Z axis, X is the radius and Z the height.", ("lines",), many=True
        ),
    )
    gives = "mesh"
    batch = True

    segments: int = s.integer(
        16, "How many steps it takes round the axis.", low=3, soft=(3, 64), randomise="10..24"
    )
    angle: float = s.number(360, "How far it turns. Under 360° it is left open.", low=0, high=360, unit="°")
    axis: str = s.choice(["z", "x", "y"], "What it turns about.")
    caps: bool = s.toggle(
        False, "Shuts the ends of a profile that stops short of the axis.", when=("angle", (360.0,))
    )

    def run(self, context: Context) -> Geometry:
        profiles = lines.drop_zero_segments(context.input())
        segments = round_steps(context, self.segments, 9, 48)
        context.reserve(2 * len(profiles.lines.indices) * segments)
        return revolve(profiles, AXES.index(self.axis), segments, self.angle, self.caps)


@node("Sweep", "Lines")
class Sweep(Node):
    """Carries a section along a path, turning it no more than the path demands. Corners are mitred.

    U runs round the section. V, and the attribute @along, run along the path from 0 to 1.
    """

    inputs = (
        Input("path", "The lines to follow.", ("lines",), many=True),
        Input(
            "section",
            "Lines in the XY plane. On a level path, X is to the left and Y is up.",
            ("lines",),
            many=True,
        ),
    )
    gives = "mesh"
    batch = True

    scale: Varying = s.number(
        1, "Multiplies the section. A formula can shape it along the path: sin(@along * pi).",
        low=0, soft=(0, 2), varies=True,
    )  # fmt: skip
    taper: Varying = s.share(
        0, "How much thinner it is at the end. 1 is a point.", varies=True, randomise="0..0.6"
    )
    twist: Varying = s.number(
        0, "How far the section turns from start to end. A closed path rounds it to whole turns.",
        soft=(-720, 720), unit="°", varies=True,
    )  # fmt: skip
    upright: bool = s.toggle(False, "Never banks the section, as for a road. The path must not be vertical.")
    caps: bool = s.toggle(True, "Shuts the ends, where the section is closed.")
    uv: str = s.choice(["fit", "metres"], "UVs from 0 to 1, or in metres for a texture that tiles.")

    def run(self, context: Context) -> Geometry:
        paths, sections = (lines.drop_zero_segments(context.input(slot)) for slot in ("path", "section"))
        if len(paths.lines) and not context.sources("section"):
            context.warn("it has no section. Wire a Circle or another line into its section input.")
        if (
            len(sections.lines)
            and np.ptp(sections.positions[:, 2]) > np.ptp(sections.positions[:, :2], axis=0).min()
        ):
            context.warn("only the X and Y of a section count. Draw it in the XY plane.")
        context.reserve(triangles_for(paths, sections))
        along, turns = lines.arc_lengths(paths)[1], along_lines(self.twist, paths) / 360
        turns = np.where(lines.is_closed(paths.lines)[paths.lines.owners], np.rint(turns), turns)
        scale = along_lines(self.scale, paths) * (1 - along_lines(self.taper, paths) * along)
        twist = 2 * np.pi * turns * along
        return sweep(
            paths, sections, scale, twist, caps=self.caps, upright=self.upright, metric_uv=self.uv == "metres"
        )


@node("Wire", "Lines")
class Wire(Node):
    """Thickens lines into round tubes. Given a mesh, it makes a strut of each edge."""

    inputs = (Input("lines", "Lines, or a mesh for its edges.", ("lines", "mesh"), many=True),)
    gives = "mesh"
    remakes = True
    counts_elements = True
    batch = True

    radius: Varying = s.number(
        0.03, "Half its thickness. A formula can use @along, which runs from 0 to 1.",
        low=0, soft=(0, 0.2), unit="m", varies=True, randomise="0.015..0.05",
    )  # fmt: skip
    taper: Varying = s.share(0, "How much thinner it is at the end. 1 is a point.", varies=True)
    sides: int = s.integer(6, "How many faces it has round it.", low=3, high=1000, soft=(3, 24))
    caps: bool = s.toggle(True, "Shuts the ends.")

    def run(self, context: Context) -> Geometry:
        source, sides = context.input(), round_steps(context, self.sides, 5, 16)
        context.reserve(2 * (len(source.lines.indices) + len(source.faces.indices)) * sides)
        struts = edges(source.faces)[0]
        joined = Chains.sized(
            np.append(source.lines.indices, struts), np.append(source.lines.sizes, np.full(len(struts), 2))
        )
        paths = lines.drop_zero_segments(Geometry(source.points, lines=joined))
        radius = along_lines(self.radius, paths) * (
            1 - along_lines(self.taper, paths) * lines.arc_lengths(paths)[1]
        )
        circles = repeat(lines.arc(sides, 0, 360), np.arange(len(context.scope)))
        return sweep(paths, circles, radius, caps=self.caps)
