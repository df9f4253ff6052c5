"""Laying what the tools draw on a level's ground."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array

from ..project.open_project import OpenProject
from .view import SceneView

_STEP = 0.5  # metres between the points of a line that follows the ground
_MOST_STEPS = 500


class Drape:
    """The ground is that of the picture."""

    def __init__(self, project: OpenProject, view: SceneView) -> None:
        self._project, self._view = project, view

    def points(self, points: Array) -> Array:
        """(n, 3) points of the project, on the ground and as the view has them. Off it, they keep their heights."""
        points = np.array(points, float)
        if len(points) and (landscape := self._project.outcome.landscape):
            heights = landscape.ground.drop(points[:, :2].copy())[0]
            points[:, 2] = np.where(np.isnan(heights), points[:, 2], heights)
        return np.asarray(points - self._view.origin)

    def line(self, points: Array) -> Array:
        """A polyline as (n, 2, 3) short pieces, so that only those behind the eye need be left out."""
        along = np.append(0, np.cumsum(vectors.lengths(np.diff(points[:, :2], axis=0))))
        stops = np.union1d(along, np.linspace(0, along[-1], min(int(along[-1] / _STEP), _MOST_STEPS) + 2))
        laid = self.points(np.column_stack([np.interp(stops, along, axis) for axis in points.T]))
        return np.stack([laid[:-1], laid[1:]], axis=1)
