"""What a plant collides by: the setting that Part, Import Model, Branch and Collider share."""

import numpy as np

from plants.base.detail import COLLISION
from plants.geometry.combine import compact, merge, take_faces
from plants.geometry.model import Geometry
from plants.geometry.schema import COLLIDER, HAS_COLLIDER, NO_COLLIDER
from plants.graph import settings as s
from plants.graph.kinds import setting_group
from plants.modelling.hull import plant_hulls


@setting_group
class ColliderSettings:
    collider: str = s.choice(
        ("auto", "none", "hull"),
        "What an export with colliders gives it, with all that grows on it. Auto: its own, such as a tree's "
        "trunk, or else a hull if it is large and not soft. Hull: one round the leaves too, at any size.",
        group="Export",
    )

    def with_collider(self, mesh: Geometry, detail: int) -> Geometry:
        """The node's result with its faces marked, and at `COLLISION` with the hulls that were asked for."""
        if self.collider == "auto" or not len(mesh.faces):
            return mesh
        marks = mesh.face_data.get("_collision", np.zeros(len(mesh.faces), np.int8))
        if (marks == COLLIDER).any():
            mesh, marks = compact(take_faces(mesh, marks != COLLIDER)), marks[marks != COLLIDER]
        solid = (marks != NO_COLLIDER) & (self.collider == "hull")
        mesh = mesh.with_faces(_collision=np.where(solid, HAS_COLLIDER, NO_COLLIDER).astype(np.int8))
        if detail != COLLISION or not solid.any():
            return mesh
        held = compact(take_faces(mesh, solid))
        hulls = plant_hulls(held, np.unique(held.plants))
        return merge([mesh, hulls.with_faces(_collision=np.full(len(hulls.faces), COLLIDER, np.int8))])
