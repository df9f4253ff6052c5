"""The dense skin that clipping gives a hedge: more sprays, spread evenly just under the mesh that shapes its crown."""

import numpy as np

from plants.geometry import hashing, normals, tables, vectors
from plants.geometry.combine import plant_places
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.graph.context import Context
from plants.modelling.sampling import on_faces
from plants.trees.envelope import Room

_LAYERS = 2.6  # of leaves over the surface, at a `fill` of 1


def skin_sprays(sprays: Table, fills: Array, room: Room, context: Context) -> dict[str, Array]:
    """Each is a copy of the nearest of the `sprays`, and so shares its stem. `fills` has a share for each tree."""
    from scipy.spatial import KDTree

    assert room.mesh is not None
    assert room.outside is not None
    mesh, count = Geometry(tables.without(room.mesh.points, "id"), room.mesh.faces), len(fills)
    areas = np.bincount(mesh.plants[mesh.faces.firsts], vectors.lengths(normals.face_vectors(mesh)), count)
    each = np.bincount(sprays["plant"], sprays["area"], count) / np.bincount(
        sprays["plant"], None, count
    ).clip(1)
    counts = np.where(each > 0, _LAYERS * fills * areas / each.clip(1e-12), 0)
    context.reserve(float(counts.sum()) * 4)
    counts = counts.astype(np.intp)
    plants = np.repeat(np.arange(count), counts)
    ids = hashing.hashed(
        "skin", context.node.salt, context.scope.ids[plants], tables.runs(counts * 0, counts)
    )
    found = on_faces(normals.flat(mesh), np.ones(len(mesh.faces)), plants, ids)
    points, out = found.positions, found.points["normal"]
    nearest = KDTree(plant_places(sprays["plant"], sprays["middle"])).query(plant_places(plants, points))[1]
    skin = tables.take(sprays, np.asarray(nearest, np.intp))
    length = skin["length"][:, None]
    before, behind = (room.outside(points + out * length * side, plants) for side in (0.5, -0.5))
    out = out * np.where(before < behind, -1, 1)[:, None]
    stray = hashing.signed("stray", ids[:, None], np.arange(4))
    along = stray[:, :3] + (0, 0, 0.6)
    direction = vectors.unit(vectors.unit(along - out * vectors.dot(along, out)[:, None]) + 0.35 * out)
    middle = points + out * (stray[:, 3:] * (0.3 * room.slack[plants, None] + 0.08 * length) - 0.15 * length)
    moved = {
        "direction": direction,
        "middle": middle,
        "position": middle - direction * 0.55 * length,
        "skin": out,
    }
    skin |= {"id": ids, **{name: column.astype(np.float32) for name, column in moved.items()}}
    # None where the mesh's pieces overlap, or where it stands on the ground.
    return tables.take(skin, (np.maximum(before, behind) > 0) & (points[:, 2] > 0.2 * length[:, 0]))
