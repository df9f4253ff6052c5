"""One project's scenes: the way from a document to what is drawn or exported."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plants.geometry.model import Geometry
from plants.graph.cache import Cache, Note
from plants.graph.document import Document
from plants.graph.evaluator import Evaluator, Progress
from plants.scene.bake import Palette, bake
from plants.scene.scene import Scene

if TYPE_CHECKING:
    from PIL.Image import Image


class Build:
    """A node's result, by default the output's. Lower levels of detail are made when first asked for."""

    def __init__(
        self,
        document: Document,
        cache: Cache | None = None,
        progress: Progress | None = None,
        node: str | None = None,
    ) -> None:
        self.document = document
        self.evaluator = Evaluator(document, cache, progress)
        self._node = node
        result = self.evaluator.evaluate(node)
        self.geometry: Geometry = result.geometry
        self.notes: tuple[Note, ...] = result.notes
        self._palette = Palette(self.geometry)
        self.scene: Scene = bake(self.geometry, self._palette)
        self._levels = [self.scene]

    def level(self, detail: int) -> Scene:
        """The same plants in the same places with the same materials, in less detail. 0 is `scene`."""
        while len(self._levels) <= detail:
            self._levels.append(bake(self.evaluator.evaluate(self._node, len(self._levels)).geometry))
        return self._levels[detail]

    def cards(self, detail: int = 0) -> Scene:
        """A level with each plant replaced by crossed cards."""
        from plants.render.cards import crossed_cards

        return crossed_cards(self.level(detail))

    def picture(self) -> Image:
        from plants.render.pictures import picture

        return picture(self.scene)
