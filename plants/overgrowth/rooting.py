"""Where vines take root."""

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.overgrowth.host import sample_faces
from plants.overgrowth.supports import Supports

_CANDIDATES = 24  # for each root
_CLEARANCES = (1.0, 2.5, 6.0)  # radii from a face, at which it is asked whether that lies in the open
_CLIMBS = (0.3, 0.6)  # shares of the height, at which it is asked whether there is anything to climb
_SLIDES = 3  # steps in which a root is taken down to the ground
_EVEN = (np.sqrt(5) - 1) / 2  # of a turn between roots, which spreads any number of them round a host


def find_roots(supports: Supports, counts: Array, from_top: Array, heights: Array, seeds: Array) -> Table:
    """The `plant`, `id`, `centre` and `is_top` of each: in the open, at the foot of a steep face or on top."""
    host = supports.host
    is_prop = ~host.mesh.face_data["ground"]
    has_props = np.bincount(host.plants, is_prop, host.count) > 0
    counts = counts * (host.area > 0)
    plants = np.repeat(np.arange(host.count), counts)
    number = tables.rank_within(plants)
    ids = hashing.hashed(seeds[plants], "root", number)
    is_top = (hashing.uniform(seeds[plants], "top") + number * _EVEN) % 1 < from_top[plants]
    usable = is_prop | ~has_props[host.plants]
    corners = host.mesh.positions[host.mesh.triangles].astype(float)
    lowest = corners[np.arange(len(corners)), corners[..., 2].argmin(axis=1)]
    radii = supports.radii[host.plants]
    height = np.maximum(supports.from_ground(host.plants, lowest)[0], 0) / radii
    is_above = corners[..., 2].max(axis=1) > host.floor[host.plants]
    rise = host.normals[:, 2].astype(float)
    densities = (
        (1.001 - rise**2) * (1 + height) ** -4.0 * (is_above + 1e-6),
        (rise.clip(0) ** 4 + 1e-6) * (1 + height) ** 2,
    )
    centres = np.zeros((len(plants), 3))
    for top, density in enumerate(densities):
        if (rows := is_top == top).any():
            density = np.where(is_prop, density, 1) * usable
            found = sample_faces(host.mesh, counts * _CANDIDATES, hashing.hashed(seeds, top), density)
            bearings = (hashing.uniform(seeds[plants], "bearing") + number * _EVEN) * 2 * np.pi
            centres[rows] = _best_centres(supports, found, bearings, heights, bool(top))[rows]
    return {"plant": plants, "id": ids, "centre": centres, "is_top": is_top}


def given_roots(supports: Supports, points: Geometry, seeds: Array) -> Table:
    """The same for the artist's own points, each moved to the surface that is nearest to it."""
    known = supports.host.area[points.plants] > 0
    plants, places = points.plants[known], points.positions[known].astype(float)
    radii = supports.radii[plants]
    distance, way, contact = supports.from_props(plants, places)
    height, up = supports.from_ground(plants, places)
    on_prop = distance < height + 2 * radii
    centres = places + np.where(up[:, 2:] < 0.5, (0, 0, 1), up) * radii[:, None]
    centres -= up * np.where(on_prop, 0, height)[:, None]
    if contact is not None:
        facing = supports.prop_normals[contact.face]
        way = np.where(((vectors.dot(way, facing) < 0) | (distance < 1e-3 * radii))[:, None], facing, way)
        centres[on_prop] = (contact.position + way * radii[:, None])[on_prop]
    ids = hashing.hashed(seeds[plants], "root", tables.rank_within(plants))
    return {
        "plant": plants,
        "id": ids,
        "centre": centres,
        "is_top": on_prop & (way[:, 2] > 0.7) & (height > 3 * radii),
    }


def _best_centres(supports: Supports, found: Geometry, bearings: Array, heights: Array, top: bool) -> Array:
    host, plants, has_props = supports.host, found.plants, heights > 0
    places, normals = found.positions.astype(float), host.normals[found.points["face"]].astype(float)
    radii = supports.radii[plants]
    score = np.zeros(len(plants))
    if not top:
        places = _slid_down(supports, plants, places, normals, has_props[plants])
    for clearance in _CLEARANCES:
        distance, way, contact = supports.from_props(plants, places + normals * (clearance * radii)[:, None])
        if contact is not None:
            is_outside = vectors.dot(way, supports.prop_normals[contact.face]) > 0
            score += 3 * np.minimum(distance / (0.8 * clearance * radii), 1) * is_outside
    if not top:
        height = supports.from_ground(plants, places)[0] / radii
        score -= 0.5 * np.abs(height - 1) * has_props[plants]
        # The foot of something tall is better than that of a stone beside it.
        for share in _CLIMBS:
            above = supports.from_props(plants, places + np.outer(share * heights[plants], (0, 0, 1)))[0]
            score -= 0.7 * np.minimum(above / np.maximum(share * heights[plants], 1e-9), 1)
    low, high = (corner[plants, :2] for corner in host.bounds)
    outward = vectors.unit((places[:, :2] - (low + high) / 2) / np.maximum(high - low, 1e-9), (1, 0))
    wanted = np.repeat(np.column_stack([np.cos(bearings), np.sin(bearings)]), _CANDIDATES, axis=0)
    score += 0.6 * vectors.dot(outward, wanted) * has_props[plants]
    best = score.reshape(-1, _CANDIDATES).argmax(axis=1) + np.arange(len(bearings)) * _CANDIDATES
    return np.asarray((places + normals * radii[:, None])[best])


def _slid_down(supports: Supports, plants: Array, places: Array, normals: Array, slides: Array) -> Array:
    """A large face has most of its samples far above its foot."""
    radii = supports.radii[plants]
    for _ in range(_SLIDES):
        drop = (supports.from_ground(plants, places)[0] - radii) * slides * (np.abs(normals[:, 2]) < 0.8)
        if not (np.abs(drop) > 0.5 * radii).any():
            break
        drop = np.where(np.abs(drop) > 0.5 * radii, drop, 0).clip(-1e3, 1e3)
        contact = supports.from_props(plants, places - np.outer(drop, (0, 0, 1)))[2]
        if contact is not None:
            is_moved = (drop != 0) & np.isfinite(contact.distance)
            places = np.where(is_moved[:, None], contact.position, places)
            normals[is_moved] = supports.prop_normals[contact.face[is_moved]]
    return places
