"""Hidden nodes. Their faces are built and marked, and taken out last of all, so that nothing else moves."""

from dataclasses import replace

import numpy as np

from plants.geometry import tables
from plants.geometry.combine import without_faces
from plants.geometry.model import Geometry

_HIDDEN = "_hidden"


def marked_hidden(geometry: Geometry, but_ground: bool = False) -> Geometry:
    """With all its faces marked, and all those of its pools."""
    pools = tuple(replace(pool, prototypes=marked_hidden(pool.prototypes)) for pool in geometry.pools)
    data, marks = geometry.face_data, np.ones(len(geometry.faces), bool)
    if but_ground and "ground" in data:
        marks = np.logical_not(data["ground"]) | data.get(_HIDDEN, False)
    return replace(geometry.with_faces(**{_HIDDEN: marks}) if len(marks) else geometry, pools=pools)


def _has_marks(geometry: Geometry) -> bool:
    return _HIDDEN in geometry.face_data or any(_has_marks(pool.prototypes) for pool in geometry.pools)


def without_hidden(geometry: Geometry) -> Geometry:
    """Without the marked faces, the materials that only they had, and the pools that they were all of."""
    if not _has_marks(geometry):
        return geometry
    pools = [(pool, without_hidden(pool.prototypes)) for pool in geometry.pools]
    kept = (replace(pool, prototypes=left) for pool, left in pools if len(left) or not len(pool.prototypes))
    rest = without_faces(geometry, _HIDDEN)
    if rest is not geometry and rest.materials:
        used, numbers = np.unique(rest.face_materials, return_inverse=True)
        rest = replace(
            rest.with_faces(material=numbers.astype(np.int32)),
            materials=tuple(rest.materials[n] for n in used),
        )
    return replace(rest, face_data=tables.without(rest.face_data, _HIDDEN), pools=tuple(kept))
