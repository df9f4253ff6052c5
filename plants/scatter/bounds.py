"""How much room plants take. Each function measures a whole batch, built at the origin."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds

_SLICES = 8  # cylinders up each plant: enough to follow a lean


def _group_maxima(groups: Array, values: Array, count: int) -> Array:
    """The largest value in each of `count` groups; minus infinity for an empty one."""
    result = np.full(count, -np.inf, values.dtype)
    np.maximum.at(result, groups, values)
    return result


def compass_directions(sides: int) -> Array:
    """(sides, 2) directions evenly round a circle."""
    angles = np.arange(sides) * 2 * np.pi / sides
    return np.column_stack([np.cos(angles), np.sin(angles)])


def plant_outlines(positions: Array, plants: Array, count: int, sides: int) -> Array:
    """(count, sides): how far each plant reaches in each of the `compass_directions`."""
    x, y = np.ascontiguousarray(positions[:, :2].T)
    reach = [
        _group_maxima(plants, x * east + y * north, count)
        for east, north in compass_directions(sides).tolist()
    ]
    return np.asarray(np.nan_to_num(np.column_stack(reach), neginf=0), float)


def base_corners(geometry: Geometry, count: int) -> Array:
    """(count, 8, 3) corners of an octagon round the part of each plant that meets the ground."""
    low, high = plant_bounds(geometry, count)
    level = np.maximum(low[:, 2], 0) + 0.005 * (high[:, 2] - low[:, 2])
    rows = np.flatnonzero(geometry.positions[:, 2] <= np.take(level, geometry.plants))
    reach = plant_outlines(geometry.positions[rows], geometry.plants[rows], count, 8)
    sides = np.stack([compass_directions(8), np.roll(compass_directions(8), -1, axis=0)], axis=1)
    corners = vectors.apply(np.linalg.inv(sides), np.stack([reach, np.roll(reach, -1, axis=1)], axis=2))
    return np.dstack([corners, np.zeros((count, 8))])


def bounding_cylinders(geometry: Geometry, count: int) -> Array:
    """(count, slices, 5) a stack round each plant: the x, y and z of a centre, a radius, half a height."""
    low, high = (corner[:, 2] for corner in plant_bounds(geometry, count))
    plants, axes = geometry.plants, np.ascontiguousarray(geometry.positions.T)
    layer = (axes[2] - low[plants]) * (_SLICES / np.maximum(high - low, 1e-12))[plants]
    groups, total = plants * _SLICES + np.minimum(layer.astype(np.intp), _SLICES - 1), count * _SLICES
    ends = np.nan_to_num(
        [[_group_maxima(groups, way * axis, total) for axis in axes] for way in (1, -1)], neginf=0
    )
    centres = (ends[0] - ends[1]) / 2
    spread = _group_maxima(
        groups, np.hypot(axes[0] - centres[0][groups], axes[1] - centres[1][groups]), total
    )
    cylinders = np.column_stack([*centres, np.maximum(spread, 0), (ends[0, 2] + ends[1, 2]) / 2])
    return cylinders.reshape(count, _SLICES, 5).astype(float)


def bounding_circles(cylinders: Array, rotations: Array, scales: Array) -> tuple[Array, Array]:
    """A circle round each turned and scaled plant, seen from above: (n, 3) level offsets, and radii."""
    centres = cylinders[..., :3] @ rotations[:, :2].transpose(0, 2, 1)
    radii = cylinders[..., 3] + cylinders[..., 4] * vectors.lengths(rotations[:, :2, 2])[:, None]
    middle = ((centres + radii[..., None]).max(axis=1) + (centres - radii[..., None]).min(axis=1)) / 2
    reach = (vectors.lengths(centres - middle[:, None]) + radii).max(axis=1)
    return np.column_stack([middle, np.zeros(len(middle))]) * scales[:, None], reach * scales
