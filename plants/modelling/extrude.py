"""Raising polygons along their normals, joined to where they were by quads."""

from dataclasses import replace

import numpy as np

from plants.geometry import normals, tables, vectors
from plants.geometry.combine import take_faces, take_points
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import flip
from plants.modelling.attributes import promote_to_corners
from plants.modelling.chains import edges


def extrude_each(
    geometry: Geometry, chosen: Array, lengths: Array, contraction: Array, based: Array, soft: bool = False
) -> Geometry:
    """Each chosen face (a mask) raised by itself.

    `lengths` in metres, and the (faces, 3) share by which each axis shrinks towards the face's centre,
    have a row for every face. A face contracts within its own plane, so it never tilts. Those
    in the mask `based` leave a face behind, facing back.
    """
    faces = geometry.faces
    corners = np.flatnonzero(chosen[faces.owners])
    owners, sources = faces.owners[corners], faces.indices[corners]
    normal = np.take(normals.face_normals(geometry), owners, axis=0)
    inward = np.take(normals.face_centres(geometry), owners, axis=0) - np.take(
        geometry.positions, sources, axis=0
    )
    inward -= normal * vectors.dot(inward, normal)[:, None]
    inward *= np.take(contraction.astype(np.float32), owners, axis=0)
    lift = lengths.astype(np.float32)[owners]
    moves = inward + normal * (lift - vectors.dot(inward, normal))[:, None]
    tops = faces.indices.copy()
    tops[corners] = len(geometry) + np.arange(len(corners), dtype=np.int32)
    return _add_walls(geometry, chosen, sources, moves, lift, tops, corners, based, soft)


def extrude_together(geometry: Geometry, chosen: Array, lengths: Array, based: Array) -> Geometry:
    """The chosen faces raised as whole regions, with walls only round their outlines."""
    region = take_faces(geometry, chosen)
    corners = np.flatnonzero(chosen[geometry.faces.owners])
    sources, number = np.unique(region.faces.indices, return_inverse=True)
    normal = normals.point_normals(region)[sources]
    shared = np.bincount(number)
    lift = np.bincount(number, lengths[chosen][region.faces.owners]) / shared
    # A point on a crease must travel farther than the faces that meet there.
    slant = np.bincount(
        number, vectors.dot(normal[number], normals.face_normals(region)[region.faces.owners])
    )
    moves = normal * (lift / np.maximum(slant / shared, 0.3))[:, None]
    tops = geometry.faces.indices.copy()
    tops[corners] = len(geometry) + number
    edge = edges(region.faces)[1]
    outline = corners[np.bincount(edge)[edge] == 1]
    result = _add_walls(geometry, chosen, sources, moves, lift, tops, outline, based, False)
    # Points inside a region have moved on, and left their old selves unused.
    keep = np.ones(len(result), bool)
    keep[sources] = False
    keep[result.faces.indices] = keep[result.lines.indices] = True
    return take_points(result, keep)


def _add_walls(
    geometry: Geometry,
    chosen: Array,
    sources: Array,
    moves: Array,
    lift: Array,
    tops: Array,
    walls: Array,
    based: Array,
    soft: bool,
) -> Geometry:
    """With moved copies of the `sources` points, faces on `tops`, and a quad under each corner in `walls`."""
    geometry = promote_to_corners(geometry, "normal")
    faces, count = geometry.faces, len(geometry)
    points = tables.take(tables.without(geometry.points, "id"), np.concatenate([np.arange(count), sources]))
    points["position"][count:] += moves
    points["lift"] = points.get("lift", np.zeros(count + len(sources))).astype(np.float32)
    points["lift"][count:] += lift

    ends = faces.following[walls]
    quads = np.column_stack([faces.indices[walls], faces.indices[ends], tops[ends], tops[walls]]).reshape(-1)
    under = np.flatnonzero(chosen & based)
    floors, floor_corners = faces.take(under)
    old_faces = np.concatenate([np.arange(len(faces)), faces.owners[walls], under])
    old_corners = [
        np.arange(len(tops)),
        np.column_stack([walls, ends, ends, walls]).reshape(-1),
        floor_corners,
    ]
    corner_data = tables.take(geometry.corner_data, np.concatenate(old_corners))
    smooth = corner_data.setdefault("smooth", np.zeros(sum(map(len, old_corners)), np.int32))
    smooth[len(tops) + len(quads) :] = -1
    smooth[len(tops) : len(tops) + len(quads)] = 0 if soft else -1
    if soft:
        smooth[: len(tops)][chosen[faces.owners]] = 0
    if "normal" in corner_data:
        corner_data["normal"][len(tops) :] = 0
    kinds = np.repeat([0, 1, 2], (len(faces), len(walls), len(under)))
    result = replace(
        geometry,
        points=points,
        faces=Chains.sized(
            np.concatenate([tops, quads, floors.indices]),
            np.concatenate([faces.sizes, np.full(len(walls), 4), floors.sizes]),
        ),
        face_data=tables.take(geometry.face_data, old_faces),
        corner_data=corner_data,
    ).with_faces(top=(kinds == 0) & chosen[old_faces], side=kinds == 1)
    return flip(result, kinds == 2) if len(under) else result
