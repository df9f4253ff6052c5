"""Between the two ways to store a seam: columns on corners, or points that are doubled."""

from dataclasses import replace

import numpy as np

from plants.geometry import normals, tables, vectors
from plants.geometry.model import Chains, Geometry


def split_seams(geometry: Geometry) -> Geometry:
    """With every corner column moved to the points, which are doubled where their corners disagree."""
    if not geometry.corner_data:
        return geometry
    indices, columns = geometry.faces.indices, geometry.corner_data
    if not len(indices):
        blank = {name: tables.filler(name, column, len(geometry)) for name, column in columns.items()}
        return replace(geometry, points={**blank, **geometry.points}, corner_data={})
    # Each point takes one corner's values. Only the corners that differ from it need sorting.
    witness = np.zeros(len(geometry), np.int32)
    witness[indices] = np.arange(len(indices), dtype=np.int32)
    differs = np.zeros(len(indices), bool)
    chosen = np.take(witness, indices)
    for column in columns.values():
        differs |= (column != np.take(column, chosen, axis=0)).reshape(len(indices), -1).any(axis=1)
    extra = np.flatnonzero(differs)
    first, number = tables.distinct_rows(indices[extra], *(column[extra] for column in columns.values()))
    renumbered = indices.copy()
    renumbered[extra] = len(geometry) + number
    sources = np.concatenate([np.arange(len(geometry)), indices[extra[first]]])
    points = {
        **tables.take(tables.without(geometry.points, *columns), sources),
        **tables.take(columns, np.concatenate([witness, extra[first]])),
    }
    return replace(geometry, points=points, faces=Chains(renumbered, geometry.faces.offsets), corner_data={})


def join_seams(geometry: Geometry) -> Geometry:
    """With points joined where they share a position and a normal, as at a UV seam in a model file.

    The surface then stays smooth across the seam when it is bent, and hard edges stay hard.
    """
    source = split_seams(geometry)
    keys = [source.positions, source.plants]
    if "normal" in source.points:
        keys.append(np.rint(source.points["normal"] * 200))
    first, number = tables.distinct_rows(*keys)
    if len(first) == len(source):
        return source
    joined = tables.take(source.points, first)
    torn = [
        n for n in ("uv", "colour") if n in joined and not np.array_equal(joined[n][number], source.points[n])
    ]
    return replace(
        source,
        points=tables.without(joined, *torn),
        faces=Chains(number[source.faces.indices], source.faces.offsets),
        lines=Chains(number[source.lines.indices], source.lines.offsets),
        corner_data={name: source.points[name][source.faces.indices] for name in torn},
    )


def bendable(mesh: Geometry) -> Geometry:
    """A model file's mesh with its seams joined, and without stored normals if they only say what the faces do.

    Stored normals must be carried through every bend, which costs three times as much as working them out once.
    """
    mesh = join_seams(mesh)
    stored = mesh.points.get("normal")
    if stored is not None and vectors.dot(stored, normals.point_normals(mesh)).min(initial=1) > 0.999:
        return replace(mesh, points=tables.without(mesh.points, "normal"))
    return mesh
