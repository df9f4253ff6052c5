"""Laying what the tools draw on a level's ground."""

from contextlib import suppress

import numpy as np

from plants.base.errors import SporelingError
from plants.editing import level_edits
from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.graph.recipes import Recipes
from plants.levels.ground import LevelGround

from ..project.open_project import OpenProject
from .view import SceneView

_STEP = 0.5  # metres between the points of a line that follows the ground
_MOST_STEPS = 500


class Drape:
    """The ground is that of the picture, which is then in the cache."""

    def __init__(self, project: OpenProject, view: SceneView) -> None:
        self._project, self._view = project, view
        self._document: object = None
        self._key: object = None
        self._ground: LevelGround | None = None

    def points(self, points: Array) -> Array:
        """(n, 3) points of the project, on the ground and as the view has them. Off it, they keep their heights."""
        points = np.array(points, float)
        if len(points) and (ground := self._current()) is not None:
            heights = ground.drop(points[:, :2].copy())[0]
            points[:, 2] = np.where(np.isnan(heights), points[:, 2], heights)
        return np.asarray(points - self._view.origin)

    def line(self, points: Array) -> Array:
        """A polyline as (n, 2, 3) short pieces, so that only those behind the eye need be left out."""
        along = np.append(0, np.cumsum(vectors.lengths(np.diff(points[:, :2], axis=0))))
        stops = np.union1d(along, np.linspace(0, along[-1], min(int(along[-1] / _STEP), _MOST_STEPS) + 2))
        laid = self.points(np.column_stack([np.interp(stops, along, axis) for axis in points.T]))
        return np.stack([laid[:-1], laid[1:]], axis=1)

    def _current(self) -> LevelGround | None:
        if (document := self._project.outcome.document) is not self._document:
            self._document = document
            for level in level_edits.levels(document)[:1]:
                node, recipes = document.node(level), Recipes(document)
                grounds = [recipes[name].whole for name in node.inputs.get("ground", ())]
                if (key := (grounds, node.value("centre"), document.seed)) != self._key:
                    self._key, self._ground = key, None
                    with suppress(SporelingError):
                        self._ground = level_edits.ground_of(document, level, self._project.cache)
        return self._ground
