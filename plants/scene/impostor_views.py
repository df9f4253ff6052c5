"""How an impostor's views are laid out, and how they are read. The shipped shaders do the same: see docs/impostors.md.

Views are spread over the upper half of a sphere by the hemi-octahedral map. Places are measured from the centre of
that sphere, in radii.
"""

import numpy as np

from plants.geometry import vectors
from plants.geometry.hashing import uniform
from plants.geometry.model import Geometry
from plants.geometry.tables import Array

CORNER, VIEWS = "_impostor_corner", "_impostor_views"  # the point columns
IMPOSTOR_TAG = "impostor"  # by which a Panda3D game finds the nodes that take the shader
_FINE = 512


def is_impostor(mesh: Geometry) -> bool:
    return CORNER in mesh.points


def borrowers(mesh: Geometry) -> int:
    """How many of these impostors' variants show the views of another."""
    if not is_impostor(mesh):
        return 0
    firsts = mesh.faces.firsts
    runs = np.column_stack([mesh.face_materials, mesh.points[VIEWS][firsts, 0]])
    return len(np.unique(mesh.plants[firsts])) - len(np.unique(runs, axis=0))


def view_directions(count: int) -> Array:
    """(count², 3) unit vectors towards each view's camera. With an even count, none is straight up."""
    v, u = np.indices((count, count)).reshape(2, -1) * 2 / (count - 1) - 1
    x, y = (u + v) / 2, (u - v) / 2
    return vectors.unit(np.column_stack([x, y, 1 - np.abs(x) - np.abs(y)]))


def view_axes(front: Array) -> Array:
    """(3, 3) with rows right, up and front, for a camera in that direction."""
    right = vectors.unit(np.cross((0, 0, 1), front)[None], (1, 0, 0))[0]
    return np.array([right, np.cross(front, right), front])


def nearest_views(front: Array, count: int) -> tuple[Array, Array]:
    """The numbers of the three views round a direction, and their weights. From below, those on the horizon."""
    x, y = front[:2] / max(abs(front[0]) + abs(front[1]) + max(front[2], 0), 1e-6)
    place = (np.array([x + y, x - y]) + 1) / 2 * (count - 1)
    cell = np.floor(place).clip(0, count - 2)
    a, b = place - cell
    corners = cell + np.array([(0, 0), (1, 0) if a > b else (0, 1), (1, 1)])
    weights = np.array([1 - max(a, b), abs(a - b), min(a, b)]) ** 2  # squared, so that less of it is blurred
    return (corners @ (1, count)).astype(int), weights / weights.sum()


def tile_corners(numbers: Array, side: int, tile: int) -> Array:
    """(n, 2): the top and the left, in pixels, of these tiles of a square atlas."""
    return np.asarray(np.stack(np.divmod(numbers, side // tile), axis=-1) * tile)


def impostor_alpha(mesh: Geometry, places: Array, front: Array) -> Array:
    """The alpha, from 0 to 1, that one plant's impostor has on the rays through (3, n) places in metres."""
    material, point = mesh.materials[mesh.face_materials[0]], int(mesh.points[CORNER][:, 3].argmax())
    assert material.texture and material.maps.orm
    corner, (first, count, share) = mesh.points[CORNER][point], mesh.points[VIEWS][point]
    side, alpha = len(material.texture.pixels), np.zeros(places.shape[1], np.float32)
    tile, centre = round(share * side), mesh.positions[point] - corner[:3]
    places = ((places - centre[:, None]) / corner[3]).astype(np.float32)
    numbers, weights = nearest_views(front, int(count))
    for direction, weight, (top, left) in zip(
        view_directions(int(count))[numbers],
        weights,
        tile_corners(numbers + int(first), side, tile),
        strict=True,
    ):
        own, axes = np.s_[top : top + tile, left : left + tile], view_axes(direction)
        seen, ray = axes.astype(np.float32) @ places, (axes @ front).astype(np.float32)
        slope = ray[:2, None] / ray[2]
        # Where the ray crosses the view's plane, and then where it is at the depth that the view holds there.
        met = seen[:2] - seen[2] * slope
        met += (2 * _read(material.maps.orm.pixels[own][..., 2], met) - 1) * slope
        alpha += np.float32(weight) * _read(material.texture.pixels[own][..., 3], met)
    return alpha


def alpha_cuts(count: int) -> Array:
    """The alphas that so many samples must reach to show. They vary, or a haze of twigs would clot."""
    return 0.15 + 0.7 * uniform("alpha cut", np.arange(count))


def _read(tile: Array, places: Array) -> Array:
    """Filtered, from 0 to 1, at (2, n) places from -1 to 1, rightwards and upwards."""
    from PIL import Image

    # Enlarging it and taking the nearest texel is several times faster than filtering at each place.
    fine = np.asarray(Image.fromarray(tile[::-1]).resize((_FINE, _FINE), Image.Resampling.BILINEAR))
    column, row = ((places + 1) * (_FINE / 2)).clip(0, _FINE - 1).astype(np.int32)
    return np.asarray(fine.take(row * _FINE + column) / np.float32(255))
