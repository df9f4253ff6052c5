"""A model as the mesh that a node or a kit's shape gives at one level of detail."""

from dataclasses import replace

import numpy as np

from plants.base.detail import COLLISION, HERO
from plants.geometry.combine import merge
from plants.geometry.material import PLAIN
from plants.geometry.model import Geometry
from plants.geometry.schema import COLLIDER, HAS_COLLIDER
from plants.geometry.seams import bendable
from plants.readers.model import Model

LEVELS = 3  # that are used, of however many a file has


def mesh_at(model: Model, detail: int) -> Geometry:
    """That level, or the nearest above it, ready to bend. At `COLLISION`, its collider comes too."""
    levels, with_collider = model.levels()[:LEVELS], detail == COLLISION
    # A collider is bent along with the full mesh, whose size decides how far.
    level = 0 if with_collider and model.colliders() else min(max(detail, 0), len(levels) - 1)
    level, names = (HERO, model.hero()) if detail == HERO and model.hero() else (level, levels[level])
    mesh = bendable(model.geometry(names)) if names else model.geometry([])
    if level:
        mesh = mesh.with_faces(detail=np.full(len(mesh.faces), level, np.int8))
    elif mesh.materials and model.roles is not None:
        # All levels are baked with the materials of the first.
        lower = (
            m for names in levels[1:] for name in names for m in model.meshes[name].materials or (PLAIN,)
        )
        unused = [material for material in dict.fromkeys(lower) if material not in mesh.materials]
        mesh = replace(mesh, materials=(*mesh.materials, *unused))
    if not model.colliders():
        return mesh
    mesh = _marked(mesh, HAS_COLLIDER)
    return merge([mesh, _marked(model.collider(), COLLIDER)]) if with_collider else mesh


def _marked(mesh: Geometry, value: int) -> Geometry:
    return mesh.with_faces(_collision=np.full(len(mesh.faces), value, np.int8))
