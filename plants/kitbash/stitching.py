"""The meshes of a Part's elements, each fitted to its parent."""

from dataclasses import replace

import numpy as np

from plants.geometry import normals, tables, vectors
from plants.geometry.blocks import BLOCK, in_blocks
from plants.geometry.combine import merge, repeat
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import deform, flip, transform_plants
from plants.geometry.wind import without_plant_sizes
from plants.kitbash.parent import Parent
from plants.kitbash.placed_part import PlacedPart
from plants.kitbash.shape import Shape
from plants.kitbash.sizing import sized


def stitch_copies(
    mesh: Geometry, shape: Shape, own: PlacedPart, rows: Array, parent: Parent | None
) -> Geometry:
    """A copy of the shape's `mesh` for each of these rows. Its `plant` column holds the row."""
    positions, wind = (np.empty((len(rows), len(mesh), *width), np.float32) for width in ((3,), ()))

    def work(block: slice) -> None:
        holder: Parent
        if parent is not None and shape.part.fit != "rigid":
            fit = _sleeve if shape.part.fit == "sleeve" else _underside
            holder, held = parent, own.elements["parent"][rows[block]]
            points = fit(shape, own, rows[block], parent)
        else:
            holder, held, points = own, rows[block], sized(own.sizes, rows[block], mesh.positions)
        positions[block], wind[block] = holder.placed(held, points), holder.wind(held, points[2])

    # Even blocks, so that no thread is left working alone.
    blocks = 2 * (1 + wind.size // (3 * BLOCK)) if wind.size > 2 * BLOCK else 1
    in_blocks(len(rows), work, max(-(-len(rows) // blocks), 1), len(rows) * (blocks == 1))
    copies = repeat(without_plant_sizes(mesh), rows).with_points(wind=wind.reshape(-1))
    if "normal" in copies.points or "normal" in copies.corner_data:
        # Stored normals turn exactly with the element, and only the rest of its change is estimated.
        copies = transform_plants(copies, own.pose.rotation, own.pose.origin)
    return deform(copies, positions.reshape(-1, 3))


def _sleeve(shape: Shape, own: PlacedPart, rows: Array, parent: Parent) -> Array:
    """Round the parent's side, whatever its outline. What lay inside the joint stays inside the parent."""
    held = own.elements["parent"][rows]
    x, y, z = shape.mesh.positions.T
    joint = shape.joint or shape.measures[1] / 2
    out = np.hypot(x, y) / joint - 1
    girth = parent.sides.sections(held, np.array([[0.5, 0.7, 0.9]]))[0].mean(axis=1, keepdims=True)
    # In proportion to the parent's girth, which already has the scale that the two share.
    width, height = (
        (own.elements[name][rows] / np.maximum(parent.elements["scale"][held], 1e-12))[:, None].astype(
            np.float32
        )
        for name in ("width", "height")
    )
    length = parent.sides.lengths(held)[:, None]
    heights = np.minimum(
        own.elements["seat"][rows, None].astype(np.float32) + z / joint * girth * height, length
    )
    skin = parent.sides.sections(held, heights / length)[0]
    radius = skin + np.where(out > 0, out * girth * width, out * skin)
    angle = np.arctan2(y, x) + own.sizes["phase"][rows, None]
    return parent.sides.points(held, heights / length, heights, radius, angle)


def _underside(shape: Shape, own: PlacedPart, rows: Array, parent: Parent) -> Array:
    """Spread over the parent's underside from joint to rim, and hanging from it."""
    held = own.elements["parent"][rows]
    x, y, z = shape.mesh.positions.T
    joint, radius = shape.measures[:2]
    scale = np.maximum(parent.elements["scale"][held], 1e-12)
    width, height = (
        (own.elements[name][rows] / scale)[:, None].astype(np.float32) for name in ("width", "height")
    )
    own_radius = np.hypot(x, y)
    t = (own_radius - joint) / max(radius - joint, 1e-9) * np.minimum(width, 1)
    points, normal = parent.surface("under", held, t, np.arctan2(y, x)[None] / (2 * np.pi))
    # The ring that is drawn into the stem follows a funnel's slope down, or the gills would dip into its flesh.
    inward = 1 - np.minimum(own_radius / np.float32(joint), 1) if joint else np.float32(0)
    points[2] -= inward * (
        (normal[0] * points[0] + normal[1] * points[1]) / np.maximum(-normal[2], 0.25)
    ).clip(0)
    # Straight down at the stem, so that gills which run down it stay on it.
    lean = (t * 1.5).clip(0, 0.85).astype(np.float32)
    normal *= lean
    normal[2] -= 1 - lean
    span = parent.spans(held)[:, None]
    points += normal * (np.maximum(-z, 0) / np.float32(max(radius - joint, 1e-9)) * span * height)
    points[:2] *= 1 - inward
    return points


def turn_normals_up(mesh: Geometry, share: float, both_sides: bool) -> Geometry:
    """With normals turned that share of the way to the sky, which lights a tuft like the ground it is on.

    An engine flips the normal on the back of a two-sided face, which would then point down. So
    `both_sides` gives the back faces of its own.
    """
    mesh = normals.with_normals(mesh)
    on_corners = "normal" in mesh.corner_data
    front = mesh.corner_data["normal"] if on_corners else mesh.points["normal"]
    # The two sides stand a hair apart, so that each hides the other's back in a two-sided atlas.
    gap = normals.point_normals(mesh) * np.float32(2e-4 * both_sides)
    sides = []
    for sign in (1, -1) if both_sides else (1,):
        turned = vectors.unit(front * np.float32(sign * (1 - share)) + np.array([0, 0, share], np.float32))
        side = mesh.with_corners(normal=turned) if on_corners else mesh.with_points(normal=turned)
        side = side.with_points(position=mesh.positions + sign * gap)
        sides.append(side if sign > 0 else flip(side))
    return merge(sides)


def tint_elements(mesh: Geometry, tints: Array) -> Geometry:
    """With each element's colours multiplied by its row of the (n, 3) tints."""
    each = np.take(tints.astype(np.float32), mesh.plants, axis=0)
    if "colour" in mesh.corner_data:
        mesh = replace(mesh, points=tables.without(mesh.points, "colour"))
        return mesh.with_corners(colour=mesh.corner_data["colour"] * each[mesh.faces.indices])
    return mesh.with_points(colour=each * mesh.points["colour"] if "colour" in mesh.points else each)
