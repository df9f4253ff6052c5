"""Whether a file's vertex colours tint its meshes. Foliage often keeps wind weights in them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plants.geometry import tables
from plants.geometry.material import PLAIN, Material
from plants.geometry.model import Geometry
from plants.readers.builder import ModelBuilder

CHOICES = ("auto", "tint", "ignore")
HELP = (
    "Whether the file's vertex colours tint it. Auto leaves out those that may be data, such as wind weights."
)

_GREY = 0.05  # the most that the channels of a default material differ by


def select_tint(builder: ModelBuilder, mesh: Geometry, tinted: Sequence[bool] | None = None) -> Geometry:
    """The mesh with only the vertex colours that are wanted.

    `tinted` says, for each material, whether the format shows them on it. Where a format does not say, they are
    paint only on a material that has no colour of its own.
    """
    if builder.vertex_colours == "tint" or "colour" not in {**mesh.points, **mesh.corner_data}:
        return mesh
    if builder.vertex_colours == "ignore":
        return without_colours(mesh)
    if tinted is None:
        tinted = [material.texture is None and np.ptp(material.colour) < _GREY for material in mesh.materials]
    kept = np.array(tinted, bool)[mesh.face_materials][mesh.faces.owners]
    if kept.all() or (colours := mesh.at_corners("colour")) is None:
        return mesh
    if colours[~kept].min() < 0.99:
        builder.warn(
            "its vertex colours were left out, since a material gives the colour and they may be wind data. "
            "Set vertex colours to 'tint' to use them, or to 'ignore' to drop them without this warning."
        )
    mesh = (
        without_colours(mesh)
        if not kept.any()
        else replace(mesh, points=tables.without(mesh.points, "colour"))
    )
    return mesh.with_corners(colour=np.where(kept[:, None], colours, np.float32(1))) if kept.any() else mesh


def without_colours(mesh: Geometry) -> Geometry:
    """What had only vertex colours is left unpainted, and not white."""
    return replace(
        mesh,
        points=tables.without(mesh.points, "colour"),
        corner_data=tables.without(mesh.corner_data, "colour"),
        materials=tuple(PLAIN if material == Material() else material for material in mesh.materials),
    )
