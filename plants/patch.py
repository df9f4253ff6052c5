"""A patch: what a project generates."""

from __future__ import annotations

from plants.graph.cache import Cache, Note
from plants.graph.document import Document
from plants.graph.evaluator import Evaluator, Progress
from plants.project import Project
from plants.scene.bake import bake
from plants.scene.scene import Scene


class Patch:
    """Made by `generate`."""

    def __init__(
        self, document: Document, cache: Cache | None = None, progress: Progress | None = None
    ) -> None:
        self._document = document
        self._evaluator = Evaluator(document, cache, progress)
        result = self._evaluator.evaluate()
        self._notes: tuple[Note, ...] = result.notes
        self._scene: Scene = bake(result.geometry)

    @property
    def triangles(self) -> int:
        """How many triangles are drawn."""
        return self._scene.triangle_count

    @property
    def vertices(self) -> int:
        return self._scene.vertex_count

    @property
    def warnings(self) -> list[str]:
        return [str(note) for note in self._notes]


def generate(project: Project) -> Patch:
    """Build the project. The same project gives the same patch in any process."""
    return Patch(project._document)
