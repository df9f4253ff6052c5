"""Levels of detail: a node's own where it has them, and decimated where it has not."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array
from plants.scene.decimate import decimate
from plants.scene.reuse import AFRESH, Reuse
from plants.scene.scene import Scene

OWN_LEVELS = 3  # nodes make levels 0, 1 and 2
# Of the full triangles. The last two serve where a budget has already used up the first two.
SHARES = np.array([1, 0.4, 0.15, 0.06, 0.025])


def next_level(
    finer: Sequence[Scene],
    own: Scene | None,
    report: Callable[[float], None],
    plants: Reuse = AFRESH,
    ground: Reuse = AFRESH,
) -> Scene:
    """The level after those in `finer`. `own` is what the nodes gave for it, baked with the same material table."""
    level, last = len(finer), finer[-1]
    if own is None or not same_plants(own.pools, last.pools):
        own = last

    def reduced(mesh: Geometry, before: Geometry, reuse: Reuse) -> Geometry:
        mesh = mesh if (_face_levels(mesh) == level).any() else before
        return reuse.mesh(lambda: decimated(mesh), last.materials, "level", level, mesh)

    def decimated(mesh: Geometry) -> Geometry:
        mesh = decimate(mesh, SHARES[level] / SHARES[_face_levels(mesh).clip(0, level)], report)
        return mesh.with_faces(detail=np.full(len(mesh.faces), level, np.int8))

    pools = (
        replace(before, prototypes=reduced(pool.prototypes, before.prototypes, plants))
        for pool, before in zip(own.pools, last.pools, strict=True)
    )
    return replace(last, fixed=reduced(own.fixed, last.fixed, ground), pools=tuple(pools))


def made_for(mesh: Geometry, detail: int) -> Geometry:
    """Marked as remeshed for its level, so that it is not decimated as well."""
    if detail <= 0 or not len(mesh.faces):
        return mesh
    return mesh.with_faces(detail=np.full(len(mesh.faces), min(detail, OWN_LEVELS - 1), np.int8))


def _face_levels(mesh: Geometry) -> Array:
    return mesh.face_data.get("detail", np.zeros(len(mesh.faces), np.int8)).astype(np.intp)


def same_plants(these: Sequence[Pool], those: Sequence[Pool]) -> bool:
    return len(these) == len(those) and all(
        a.variants == b.variants and np.array_equal(a.placements["variant"], b.placements["variant"])
        for a, b in zip(these, those, strict=True)
    )
