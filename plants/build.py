"""One project's scenes: the way from a document to what is drawn or exported."""

from __future__ import annotations

from functools import partial

import numpy as np

from plants.base.detail import COLLISION
from plants.geometry.model import Geometry
from plants.geometry.schema import HAS_COLLIDER
from plants.geometry.tables import Array
from plants.graph.cache import Cache, Note
from plants.graph.document import Document
from plants.graph.evaluator import Evaluator, Progress
from plants.graph.hiding import without_hidden
from plants.graph.recipes import Recipes
from plants.scene.bake import bake
from plants.scene.cells import AtlasPlan
from plants.scene.material_table import MaterialTable, is_level
from plants.scene.reuse import Reuse
from plants.scene.scene import Scene


class Build:
    """A node's result, by default the output's. Lower levels of detail are made when first asked for."""

    def __init__(
        self,
        document: Document,
        cache: Cache | None = None,
        progress: Progress | None = None,
        node: str | None = None,
        recipes: Recipes | None = None,  # the document's, if they have just been worked out
        finest: int = 0,  # the level of `geometry` and `scene`: 0 or `HERO`
        plan: AtlasPlan | None = None,
    ) -> None:
        self.document, self.finest, self.plan = document, finest, plan or AtlasPlan()
        self.evaluator = Evaluator(document, cache, progress, recipes)
        self._node, self._cache, self._progress = node, cache, progress
        result = self.evaluator.evaluate(node, finest)
        self.geometry: Geometry = without_hidden(result.geometry)
        self.notes: tuple[Note, ...] = result.notes
        # All levels share their atlases, so a hero's also hold the smaller tiles of the usual levels.
        self._usual = self._shown(0) if finest else self.geometry
        shelves = (self.evaluator.cache.lasting, self.evaluator.cache)
        self._plants, self._ground = (
            Reuse(shelf.geometry if is_level(self.geometry) else None) for shelf in shelves
        )
        self._materials = MaterialTable(
            self._usual, self.plan, self.geometry if finest else None, self._plants, self._ground
        )
        self.scene: Scene = self._baked(self.geometry, None)
        self._levels = [] if finest else [self.scene]

    def edited(self, document: Document) -> Build:
        """The same node of a changed document, at the usual detail, with the same cache and listener."""
        return Build(document, self._cache, self._progress, self._node, plan=self.plan)

    def report(self, step: str, share: float) -> None:
        self.evaluator.report(step, share)

    def level(self, detail: int) -> Scene:
        """The same plants in the same places with the same materials, in less detail. `finest` is `scene`."""
        if detail <= self.finest:
            return self.scene
        if not self._levels:
            self._levels.append(self._baked(self._usual, self.scene.origin))
        while (number := len(self._levels)) <= detail:
            from plants.scene.levels import OWN_LEVELS, next_level

            own = self._shown(number) if number < OWN_LEVELS else None
            baked = (
                self._baked(own, self.scene.origin)
                if own is not None and self._materials.covers(own)
                else None
            )
            report = partial(self.report, f"Level of detail {number}")
            self._levels.append(next_level(self._levels, baked, report, self._plants, self._ground))
        return self._levels[detail]

    def _shown(self, detail: int) -> Geometry:
        return without_hidden(self.evaluator.evaluate(self._node, detail).geometry)

    def _baked(self, geometry: Geometry, origin: Array | None) -> Scene:
        return bake(geometry, self._materials, origin, self._plants, self._ground)

    def collision_meshes(self) -> Geometry:
        """The result once more, with its plants' own colliders among its faces; empty if none has one."""
        meshes = [self.geometry, *(pool.prototypes for pool in self.geometry.pools)]
        if not any(np.any(mesh.face_data.get("_collision") == HAS_COLLIDER) for mesh in meshes):
            return Geometry()
        return self._shown(COLLISION)

    def cards(self, scene: Scene | None = None, full: Scene | None = None) -> Scene:
        """One of its scenes, by default the first, with each plant replaced by crossed cards."""
        from plants.render.cards import crossed_cards

        self.report("Baking cards", 0.0)
        scene = scene or self.scene
        make = partial(crossed_cards, scene, self.plan, full)
        return self._plants.pictured(make, scene, [full] if full else [], "cards", self.plan)

    def impostors(self, scene: Scene | None = None, apart: bool = False) -> Scene:
        """One of its scenes, by default the first, with each plant replaced by an impostor."""
        from plants.render.impostors import impostors

        scene = scene or self.scene
        make = partial(impostors, scene, self.plan, partial(self.report, "Baking impostors"), apart)
        return self._plants.pictured(make, scene, [], "impostors", self.plan, apart)
