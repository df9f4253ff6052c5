"""Fewer triangles for a baked mesh, with its UVs, its hard edges and its outline kept."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from plants.geometry import normals, tables, vectors
from plants.geometry.combine import compact, merge, take_faces
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.scene import thinning
from plants.scene.collapse import WeldedMesh, collapse_edges
from plants.scene.islands import find_islands
from plants.scene.scene import submesh

_BATCH = 60_000  # triangles, unless one plant has more


def decimate(mesh: Geometry, shares: Array, report: Callable[[float], None] | None = None) -> Geometry:
    """With each plant's faces cut to about the share that `shares` gives for them, one number a face."""
    chosen = np.flatnonzero(shares < 1)
    if not len(chosen):
        return mesh
    plants = mesh.plants[mesh.faces.firsts[chosen]]
    order = np.argsort(plants, kind="stable")
    chosen, plants = chosen[order], plants[order]
    starts = np.unique(np.searchsorted(plants, plants[::_BATCH]))
    pieces = [compact(take_faces(mesh, shares >= 1))]
    for start, faces in zip(starts, np.split(chosen, starts[1:]), strict=True):
        if report:
            report(start / len(chosen))
        pieces.append(_decimate_batch(submesh(mesh, faces), shares[faces]))
    return replace(merge(pieces), sockets=mesh.sockets)


def _decimate_batch(mesh: Geometry, shares: Array) -> Geometry:
    triangles = mesh.triangles.astype(np.int64)

    def on_points(values: Array) -> Array:
        column = np.zeros(len(mesh), values.dtype)
        column[triangles] = values[:, None]
        return column

    share = on_points(shares)
    found = find_islands(mesh)
    leafy = thinning.find_leaves(mesh, found)
    # Leaves are counted apart, so that a trunk does not pay for what they cannot lose.
    leaders, groups = tables.distinct_rows(mesh.plants, share, leafy[found.of_points])
    places, welded = tables.distinct_rows(groups, mesh.positions)
    painted = [mesh.points[name] for name in ("uv", "colour") if name in mesh.points]
    looks, wedges = tables.distinct_rows(welded, on_points(mesh.face_materials), *painted)
    corners = welded[triangles].astype(np.int64)
    surface = WeldedMesh(
        mesh.positions[places].astype(np.float64),
        _tile_border_points(mesh, corners, len(places)),
        found.areas[found.of_points[places]],
        groups[places],
        corners,
        looks[wedges[triangles]],
        triangles,
        np.arange(len(triangles)),
    )
    collapse_edges(surface, share[leaders])
    targets = np.bincount(found.plants[found.of_faces], shares * leafy[found.of_faces])
    result = _rebuild_mesh(mesh, surface, places)
    return thinning.thin_leaves(result, leafy[found.of_faces[surface.faces]], targets)


def _tile_border_points(mesh: Geometry, corners: Array, count: int) -> Array:
    """The points where tiles meet. They stay, so that tiles at different levels show no cracks."""
    border = np.zeros(count, bool)
    if "tile" in mesh.face_data:
        tiles, seen = mesh.face_data["tile"][:, None], np.zeros(count, np.int32)
        seen[corners] = tiles
        border[corners[seen[corners] != tiles]] = True
    return border


def _rebuild_mesh(mesh: Geometry, surface: WeldedMesh, places: Array) -> Geometry:
    faceted = _is_faceted(mesh)[surface.faces]
    facets = np.repeat(np.where(faceted, surface.faces, -1), 3)
    sources = [places[surface.triangles].reshape(-1), surface.wedges.reshape(-1), surface.normals.reshape(-1)]
    first, numbers = tables.distinct_rows(*sources, facets)
    place, paint, normal = (source[first] for source in sources)
    origins = {"uv": paint, "colour": paint, "normal": normal, "tangent": normal}
    result = replace(
        mesh,
        points={name: column[origins.get(name, place)] for name, column in mesh.points.items()},
        faces=Chains.of(numbers.reshape(-1, 3)),
        face_data=tables.take(mesh.face_data, surface.faces),
    )
    if not faceted.any():
        return result
    turned = result.points["normal"].copy()
    turned[result.triangles[faceted]] = normals.face_normals(result)[faceted, None]
    return result.with_points(normal=turned)


def _is_faceted(mesh: Geometry) -> Array:
    """The flat-shaded faces of plants that are mostly so. They need new normals once they have turned."""
    if "normal" not in mesh.points:
        return np.zeros(len(mesh.faces), bool)
    along = vectors.dot(mesh.points["normal"][mesh.triangles], normals.face_normals(mesh)[:, None])
    flat, plants = along.min(axis=1) > 0.99999, mesh.plants[mesh.faces.firsts]
    # A smooth mesh has flat stretches too, but it shares its points between more faces.
    uses = np.bincount(mesh.faces.indices)[mesh.triangles].min(axis=1)
    return np.asarray(flat & (uses <= 2) & (2 * np.bincount(plants, flat) > np.bincount(plants))[plants])
