"""Keeping what is baked from a level's meshes, so that a build that only moves plants bakes nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

import numpy as np

from plants.geometry.hashing import digest
from plants.geometry.material import Material
from plants.geometry.model import Geometry, Pool
from plants.scene.scene import Scene

# The very same mesh is handed out while any scene holds it, since renderers know their buffers by that.
_IN_USE: WeakValueDictionary[tuple[object, ...], Geometry] = WeakValueDictionary()


@dataclass(frozen=True)
class Reuse:
    """Without a `shelf`, it keeps nothing. A `key` must change with all that `make` reads."""

    shelf: Callable[[str, Callable[[], Geometry]], Geometry] | None = None  # gives what it has, or makes it

    def mesh(self, make: Callable[[], Geometry], materials: tuple[Material, ...], *key: object) -> Geometry:
        """A baked mesh. It is kept without its materials, so it outlasts a change of the others' atlas."""
        if self.shelf is None:
            return make()
        kept = self.shelf(_name(key), lambda: replace(make(), materials=()))
        if not len(kept.faces):
            return kept
        return _IN_USE.setdefault(
            (id(kept.positions), _name(key), *map(id, materials)), replace(kept, materials=materials)
        )

    def material(self, make: Callable[[], Material], *key: object) -> Material:
        if self.shelf is None:
            return make()
        return self.shelf(_name(key), lambda: Geometry(materials=(make(),))).materials[0]

    def pictured(
        self, make: Callable[[], Scene], scene: Scene, others: Sequence[Scene], *key: object
    ) -> Scene:
        """A scene with pictures for its plants, which `make` draws from it and the `others`."""
        if self.shelf is None:
            return make()

        first = len(scene.materials)  # which changes with the ground

        def pictures() -> Geometry:
            made = make()
            pools = (Pool("", _renumbered(pool.prototypes, -first), 0, {}) for pool in made.pools)
            return Geometry(materials=made.materials[first:], pools=tuple(pools))

        shown = [pool for each in (scene, *others) for pool in each.pools]
        parts = [part for p in shown for part in (p.prototypes, p.mean_scale, looks_of(p.prototypes))]
        kept = self.shelf(_name((*key, *parts)), pictures)
        materials = (*scene.materials, *kept.materials)
        pools = (
            replace(
                pool,
                prototypes=self.mesh(
                    partial(_renumbered, own.prototypes, first), materials, own.prototypes, first
                ),
            )
            for pool, own in zip(scene.pools, kept.pools, strict=True)
        )
        return replace(scene, materials=materials, pools=tuple(pools))


AFRESH = Reuse()


def _name(key: Sequence[object]) -> str:
    return digest(*(part.fingerprint if isinstance(part, Geometry) else part for part in key))


def _renumbered(mesh: Geometry, step: int) -> Geometry:
    return replace(mesh, materials=()).with_faces(material=mesh.face_materials + step)


def looks_of(mesh: Geometry) -> int:
    """A hash of the materials that its faces use."""
    return hash(tuple(mesh.materials[number] for number in np.unique(mesh.face_materials)))
