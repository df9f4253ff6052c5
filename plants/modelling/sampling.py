"""Random points on surfaces and along lines."""

import numpy as np

from plants.geometry import hashing, normals, tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.triangulate import triangulate
from plants.modelling.attributes import blend_rows


def on_faces(geometry: Geometry, density: Array, plants: Array, seeds: Array) -> Geometry:
    """A point for each entry of `plants`, on that plant's faces, as likely as area times `density`.

    Each has its face's attributes, a mix of its corners', and the `normal` that the surface is shaded with.
    """
    mesh = triangulate(normals.with_normals(geometry).with_faces(_density=density))
    weights = vectors.lengths(normals.face_vectors(mesh)) * mesh.face_data["_density"]
    face, seeds = _weighted_draw(mesh.plants[mesh.faces.firsts], weights, plants, seeds)
    root, side = np.sqrt(hashing.uniform(seeds, "root")), hashing.uniform(seeds, "side")
    shares = np.column_stack([1 - root, root * (1 - side), root * side])
    points = {
        **tables.take(
            tables.without(mesh.face_data, "_density", "material", "tile", "detail", "backdrop"), face
        ),
        **blend_rows(tables.without(mesh.points, "tangent"), mesh.triangles[face], shares),
        **blend_rows(tables.without(mesh.corner_data, "smooth"), face[:, None] * 3 + np.arange(3), shares),
    }
    return Geometry({**points, "normal": vectors.unit(points["normal"])})


def on_lines(geometry: Geometry, density: Array, plants: Array, seeds: Array) -> Geometry:
    """Likewise along lines, with a `density` for each point."""
    lines = geometry.lines
    starts = np.delete(np.arange(len(lines.indices)), lines.offsets[1:] - 1)
    ends = lines.indices[np.column_stack([starts, starts + 1])]
    lengths = vectors.lengths(geometry.positions[ends[:, 1]] - geometry.positions[ends[:, 0]])
    segment, seeds = _weighted_draw(
        geometry.plants[ends[:, 0]], lengths * density[ends].mean(axis=1), plants, seeds
    )
    share = hashing.uniform(seeds, "along")
    return Geometry(blend_rows(geometry.points, ends[segment], np.column_stack([1 - share, share])))


def among_points(geometry: Geometry, density: Array, counts: Array, seeds: Array) -> Geometry:
    """Up to `counts[i]` of plant i's points, none twice, with a seed for each point."""
    rows = np.flatnonzero(density > 0)
    # The first to finish an exponential race are a weighted sample (Efraimidis and Spirakis, 2006).
    rows = rows[np.argsort(-np.log1p(-hashing.uniform(seeds[rows])) / density[rows], kind="stable")]
    plants = geometry.plants[rows]
    return Geometry(tables.take(geometry.points, rows[tables.rank_within(plants) < counts[plants]]))


def _weighted_draw(owners: Array, weights: Array, plants: Array, seeds: Array) -> tuple[Array, Array]:
    """A weighted draw among each plant's own elements, and the seeds of the draws that had any to choose."""
    order = np.flatnonzero(weights > 0)
    order = order[np.argsort(owners[order], kind="stable")]
    owners, weights = owners[order], weights[order].astype(float)
    start, end = (np.searchsorted(owners, plants, side) for side in ("left", "right"))
    start, end, seeds = start[end > start], end[end > start], seeds[end > start]
    total = np.concatenate([[0], np.cumsum(weights / np.bincount(owners, weights)[owners])])
    found = np.searchsorted(total, total[start] + hashing.uniform(seeds, "element"), side="right") - 1
    return order[np.clip(found, start, end - 1)], seeds
