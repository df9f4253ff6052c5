"""Cutting limbs off trees, and growing them back. A limb is known by the `_limb` number on its faces.

A cut belongs to one individual, and so to the seed which that has its looks from. Under another seed it is *idle*.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from plants.base.errors import NodeError, SporelingError, quoted
from plants.geometry import normals, pools, tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.triangulate import triangulate
from plants.graph import edits
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.scatter.grounds.surface import on_triangles
from plants.scatter.records import Record, origin_seed
from plants.scene.scene import placed_bounds
from plants.trees.cuts import is_limb_of

Plant = tuple[str, int]  # the name of its Seed, and its id
_CANDIDATES = 200  # of a species: the trees with the nearest boxes are searched


def branches(document: Document) -> list[NodeData]:
    return [node for node in document.nodes if node.declaration.is_wood]


def owner(document: Document, limb: int) -> NodeData | None:
    """The Branch that grew it."""
    return next((node for node in branches(document) if limb and is_limb_of(limb, node.salt)), None)


def is_cut(document: Document, limb: int) -> bool:
    node = owner(document, limb)
    return node is not None and any(cut["limb"] == limb for cut in node.value("cuts"))


def _pins(document: Document) -> dict[Plant, Record]:
    seeds = (node for node in document.nodes if node.declaration.scatters)
    return {(n.name, edit["plant"]): edit["pin"] for n in seeds for edit in n.value("edits") if "pin" in edit}


def _live_cuts(document: Document, node: NodeData) -> list[Record]:
    seeds = {document.seed, *map(origin_seed, _pins(document).values())}
    return [cut for cut in node.value("cuts") if cut.get("seed", document.seed) in seeds]


def idle_cuts(document: Document) -> int:
    """How many were made under another seed, which no pinned plant keeps."""
    return sum(len(node.value("cuts")) - len(_live_cuts(document, node)) for node in branches(document))


def cut(document: Document, limb: int, plant: Plant = ("", -1)) -> Document:
    """With a limb of this plant cut off, and without the idle cuts, which would otherwise pile up."""
    if (found := owner(document, limb)) is None:
        raise SporelingError(f"No Branch has a limb with the number {limb}.")
    pin = _pins(document).get(plant)
    record = {"limb": limb, "seed": origin_seed(pin) if pin else document.seed}
    for node in branches(document):
        cuts = [*_live_cuts(document, node), *[record] * (node is found)]
        document = edits.set_value(document, node.name, "cuts", cuts)
    return document


def restore(document: Document, limb: int) -> Document:
    """With one limb grown back."""
    if (node := owner(document, limb)) is None:
        return document
    return edits.set_value(document, node.name, "cuts", [c for c in node.value("cuts") if c["limb"] != limb])


def clear_cuts(document: Document, name: str | None = None) -> Document:
    """Without the cuts of one Branch, or of all."""
    for node in branches(document) if name is None else [document.node(name)]:
        if not node.declaration.is_wood:
            raise NodeError(node.name, f"it is a {node.kind}, and only a Branch has limbs.")
        document = edits.set_value(document, node.name, "cuts", [])
    return document


def cut_nearest(document: Document, point: ArrayLike) -> Document:
    """With the limb cut off whose wood or leaves are nearest to a point of the patch."""
    place = _checked_point(point)
    best, limb, plant, size = np.inf, 0, ("", -1), 0.0
    for bound, mesh, whose in _trees_by_distance(Evaluator(document).evaluate().geometry, place):
        if bound >= best:
            break
        if (found := _nearest_limb(mesh, place))[0] < best:
            (best, limb), plant, size = found, whose, float(np.ptp(mesh.positions, axis=0).max())
    if not limb:
        raise SporelingError("There is no limb to cut: that needs a tree, grown by a Branch.")
    if best > size:
        raise SporelingError(f"There is no limb near {quoted(point)}: the nearest is {best:,.1f} m away.")
    return cut(document, limb, plant)


def _checked_point(point: ArrayLike) -> Array:
    try:
        place = np.array(point.split(",") if isinstance(point, str) else point, float)
    except (TypeError, ValueError):
        place = np.zeros(0)
    if place.shape != (3,) or not np.isfinite(place).all():
        raise SporelingError(
            f"A point to cut at must be three numbers, such as 1, 0, 4, not {quoted(point)}."
        )
    return place


def _trees_by_distance(geometry: Geometry, place: Array) -> Iterator[tuple[float, Geometry, Plant]]:
    """The fixed faces, then each plant where it stands, with a distance that nothing from there on is within."""
    yield 0.0, replace(geometry, pools=()), ("", -1)
    found = []
    for pool in geometry.pools:
        if "_limb" in pool.prototypes.face_data:
            low, high = placed_bounds(pool)
            away = vectors.lengths(place - place.clip(low, high))
            found += [(float(away[row]), pool, row) for row in np.argsort(away)[:_CANDIDATES]]
    for bound, pool, row in sorted(found, key=lambda entry: entry[0]):
        one = replace(pool, placements=tables.take(pool.placements, np.array([row])))
        yield bound, pools.placed(one), (pool.source, int(one.placements["id"][0]))


def _nearest_limb(mesh: Geometry, place: Array) -> tuple[float, int]:
    if not np.any(mesh.face_data.get("_limb", 0)):
        return np.inf, 0
    mesh = triangulate(mesh)
    faces = np.flatnonzero(mesh.face_data["_limb"])
    corners = mesh.positions[mesh.triangles[faces]] - place
    away = vectors.lengths(on_triangles(np.zeros((1, 3)), corners, normals.face_normals(mesh)[faces]))
    # A face with no area has no plane to measure from.
    away = np.where(np.cross(*np.diff(corners, axis=1).transpose(1, 0, 2)).any(axis=1), away, np.inf)
    return float(away.min()), int(mesh.face_data["_limb"][faces[away.argmin()]])
