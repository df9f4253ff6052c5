"""Standing a model the right way up, and finding its ends."""

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import transform
from plants.geometry.triangulate import triangulate
from plants.readers.builder import Y_UP_TO_Z_UP

_END_SHARE = 0.02  # of the height
_NEAR = 0.02  # of a model's size: within this, two places are one
_BURIED = 0.23  # of the height: roots may reach this far under an origin; a cone's centre of mass is higher
_STALK = 0.1  # of a model's size: the widest that a stalk is from its middle
_CORE = 0.25  # of the width round a plant's axis, and of the height from its bottom: where its foot may be


def up_axis_correction(taken: str, wanted: str, scale: float) -> Array:
    """The (3, 3) matrix for a model whose file was `taken` to be "y" or "z" up, but is `wanted` up."""
    turns = {("z", "y"): Y_UP_TO_Z_UP[:3, :3], ("y", "z"): Y_UP_TO_Z_UP[:3, :3].T}
    return np.asarray(turns.get((taken, wanted), np.eye(3)) * scale)


def end_centre(mesh: Geometry, top: bool) -> tuple[Array, float]:
    """The middle of a mesh's lowest or highest points, and how far round it they reach."""
    positions = mesh.positions.astype(float)
    heights = positions[:, 2]
    level = heights.max() if top else heights.min()
    near = positions[np.abs(heights - level) <= _END_SHARE * np.ptp(heights), :2]
    middle = (near.min(axis=0) + near.max(axis=0)) / 2
    return np.array([*middle, level]), float(np.linalg.norm(near - middle, axis=1).max())


def stand(mesh: Geometry, full: Geometry, origin: str, flex: float) -> Geometry:
    """A level of a model on its "base" or its "lowest" point, or as in its "file", with `flex` at its top.

    All levels take their base from the `full` one, so that they agree.
    """
    if origin != "file":
        foot = find_foot(full) if origin == "base" else end_centre(mesh, top=False)[0]
        mesh = transform(mesh, np.eye(3), -foot)
    if not flex:
        return mesh
    heights = mesh.positions[:, 2]
    heights = heights.clip(0) if origin == "base" else heights - heights.min()
    return mesh.with_points(wind=np.float32(flex) * (heights / (heights.max() or 1)) ** 2)


def find_foot(mesh: Geometry) -> Array:
    """Where a plant meets the ground: its socket `base`, its origin if that is meant, or its stem's bottom."""
    named = np.char.lower(mesh.sockets["name"]) == "base" if mesh.sockets else np.zeros(0, bool)
    if named.any():
        return np.asarray(mesh.sockets["position"][named.argmax()], float)
    if not len(mesh.faces):
        return end_centre(mesh, top=False)[0]
    if stands_on_origin(mesh):
        return np.array([0, 0, max(float(mesh.positions[:, 2].min()), 0)])
    return _stem_bottom(mesh)


def stands_on_origin(mesh: Geometry) -> bool:
    """Whether the origin is where an artist would put a foot, and not in the middle, on a corner or astray."""
    positions = mesh.positions.astype(float)
    low, high = positions.min(axis=0), positions.max(axis=0)
    size = (high - low).max()
    near = _NEAR * size
    height = max(high[2] - low[2], near)  # a flat leaf's is only rounding
    if low[2] > near or high[2] < -near:
        return False
    if -low[2] > _BURIED * height:
        centred = np.abs(low + high).max() < 2 * near or np.abs(_centroid(mesh)).max() < _STALK * size
        return not centred and _stalk_ends_at_origin(mesh, size)
    bottom = positions[positions[:, 2] <= max(low[2], 0) + _STALK * height, :2]
    # How far inside the outline of the bottom the origin is, along X and along Y.
    inside = np.minimum(-bottom.min(axis=0), bottom.max(axis=0))
    on_corner = (np.abs(inside) < 0.05 * np.ptp(bottom, axis=0) + 1e-6 * size).all()
    return bool(inside.min() > -near and not on_corner)


def _stalk_ends_at_origin(mesh: Geometry, size: float) -> bool:
    radius = float(vectors.lengths(mesh.positions).min())
    if radius > _STALK * size:
        return False
    start = mesh.positions[mesh.faces.indices].astype(float)
    end, depth = start[mesh.faces.following], -min(_STALK * size, -start[:, 2].min() / 2)
    crosses = (start[:, 2] > depth) != (end[:, 2] > depth)
    start, step = start[crosses], (end - start)[crosses]
    places = start + step * ((depth - start[:, 2]) / step[:, 2])[:, None]
    return not (np.hypot(*places.T[:2]) < max(2 * radius, _STALK * size / 2)).any()


def _stem_bottom(mesh: Geometry) -> Array:
    """The middle of the lowest points, unless those only hang down at the side of something that stands."""
    positions, lowest = mesh.positions.astype(float), end_centre(mesh, top=False)[0]
    extent, axis = np.ptp(positions, axis=0), _centroid(mesh)[:2]
    reach, rise = _CORE * extent[:2].max(), positions[:, 2] - lowest[2]
    if np.hypot(*(lowest[:2] - axis)) > reach:  # as a tilted rock's are
        underside = point_above(mesh, np.array([*axis, lowest[2] - extent.max()]))
        if 0 <= underside[2] - lowest[2] < _CORE * extent[2]:
            return underside
    core = (np.hypot(*(positions[:, :2] - axis).T) < reach) & (rise < _CORE * extent[2])
    if not core.any() or rise[core].min() <= _END_SHARE * extent[2]:
        return lowest
    stem = positions[core & (rise <= rise[core].min() + _END_SHARE * extent[2])]
    return np.array([*(stem.min(axis=0) + stem.max(axis=0))[:2] / 2, stem[:, 2].min()])


def _centroid(mesh: Geometry) -> Array:
    """The middle of its surface."""
    sizes, corners = mesh.faces.sizes, mesh.positions[mesh.faces.indices].astype(float)
    areas = np.repeat(vectors.lengths(normals.face_vectors(mesh)) / sizes, sizes)
    return np.asarray(np.average(corners, axis=0, weights=areas if areas.sum() > 0 else None))


def point_above(mesh: Geometry, below: Array) -> Array:
    """Where a line straight up from a point first meets the mesh; the point itself if it never does."""
    a, b, c = np.moveaxis(mesh.positions[triangulate(mesh).triangles] - below, 1, 0)
    weights = np.column_stack([np.cross(b, c)[:, 2], np.cross(c, a)[:, 2], np.cross(a, b)[:, 2]])
    total = weights.sum(axis=1)
    hit = (total != 0) & (weights * total[:, None] >= -1e-6 * total[:, None] ** 2).all(axis=1)
    heights = (weights * np.column_stack([a[:, 2], b[:, 2], c[:, 2]])).sum(axis=1)[hit] / total[hit]
    return np.add(below, (0, 0, heights.min() if hit.any() else 0))
