"""What a vine's tip rolls over.

A tip is a ball that touches the surface, and moves less than its radius in a step. So it cannot pass through a
face, whichever way that is wound, and it bridges cracks and rounds edges without knowing of them.
"""

from typing import NamedTuple

import numpy as np

from plants.geometry import vectors
from plants.geometry.combine import compact, take_faces
from plants.geometry.tables import Array
from plants.overgrowth.closest import Contact, SurfaceIndex
from plants.overgrowth.host import CARRIED, Host

_GRASP = 2.2  # radii, from which a tip is drawn back to what it was holding
_SLACK = 1.03  # and within which it touches
_UP = np.array([0.0, 0.0, 1.0])


class Touch(NamedTuple):
    """For each ball, once it has settled."""

    centre: Array  # (n, 3)
    normal: Array  # (n, 3) from what it touches towards its centre
    on_prop: Array  # (n,) whether it touches something other than the ground
    on_ground: Array
    ground_normal: Array
    height: Array  # (n,) metres from the ground
    carried: dict[str, Array]  # the `CARRIED` columns of the nearest prop


class Supports:
    """A host as its props, and its ground: its own, or else a level floor."""

    def __init__(self, host: Host, radii: Array) -> None:
        self.host, self.radii = host, radii
        is_ground = host.mesh.face_data["ground"]
        # Each has its own index, or a prop's close samples would hide a wide ground's sparse ones.
        self._props, self._ground = (
            SurfaceIndex(compact(take_faces(host.mesh, chosen)), radii) if chosen.any() else None
            for chosen in (~is_ground, is_ground)
        )
        self.prop_normals = host.normals[~is_ground]
        self.columns = {name: host.mesh.points[name] for name in CARRIED if name in host.mesh.points}

    def from_props(self, plants: Array, centres: Array) -> tuple[Array, Array, Contact | None]:
        """The distance, and the unit way from the closest point."""
        if self._props is None:
            return np.full(len(plants), np.inf), np.zeros_like(centres) + _UP, None
        contact = self._props.closest(plants, centres)
        return contact.distance, vectors.unit(centres - contact.position), contact

    def from_ground(self, plants: Array, centres: Array) -> tuple[Array, Array]:
        height, way = centres[:, 2] - self.host.floor[plants], np.zeros_like(centres) + _UP
        if self._ground is None:
            return height, way
        contact = self._ground.closest(plants, centres)
        is_own = np.isfinite(contact.distance)
        way[is_own] = vectors.unit(centres - contact.position)[is_own]
        return np.where(is_own, contact.distance, height), way

    def settle(self, plants: Array, centres: Array, clinging: Array, creeping: Array) -> Touch:
        """The balls pushed out of everything, and drawn back to the props or the ground that they were on."""
        radii = self.radii[plants]

        def moved(distance: Array, way: Array, holds: Array | bool) -> Array:
            is_moved = (distance < radii) | (holds & (distance < _GRASP * radii))
            return np.asarray(centres + way * np.where(is_moved, radii - distance, 0)[:, None])

        centres = moved(*self.from_props(plants, centres)[:2], clinging)
        height, up = self.from_ground(plants, centres)
        before, centres = centres, moved(height, up, creeping)
        height = height + vectors.dot(centres - before, up)
        # In a corner, moving off one side has moved it into the other.
        distance, way, contact = self.from_props(plants, centres)
        centres = moved(distance, way, False)
        on_prop = distance < np.where(clinging, 1.3, _SLACK) * radii
        on_ground = height < _SLACK * radii
        carried = {
            name: self._props.column(name, contact)
            if self._props and contact
            else np.zeros((len(plants), *column.shape[1:]))
            for name, column in self.columns.items()
        }
        return Touch(centres, np.where(on_prop[:, None], way, up), on_prop, on_ground, up, height, carried)
