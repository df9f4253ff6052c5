"""Handles on the point lists of the selected node."""

from contextlib import suppress

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent

from plants.base.errors import SporelingError
from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.graph import edits, links
from plants.graph.document import Document, NodeData
from plants.render.picking import plane_hit

from ..project.open_project import OpenProject
from ..widgets import theme
from .overlay import Overlay
from .tool import Tool
from .view import SceneView

_REACH = 9  # pixels
_MOST_HANDLES = 200


class PointsTool(Tool):
    def __init__(self, project: OpenProject, view: SceneView) -> None:
        self._project, self._view = project, view
        self._dragged: tuple[str, int, Array] | None = (
            None  # a setting, a row, and the normal of the drag's plane
        )

    def handles(self) -> dict[str, Array]:
        """The (n, 3) points of each list that can be dragged, as the view has them."""
        document = self._project.document
        node = document.by_name.get(self._project.selected)
        if node is None or not _shown_in_place(document, node, self._project.previewed or document.output):
            return {}
        return {
            name: self._project_to_ground(node, node.value(name) - self._view.origin)
            for name, setting in node.settings.items()
            if setting.type == "points"
            and 0 < len(node.value(name)) <= _MOST_HANDLES
            and (setting.when is None or node.value(setting.when[0]) in setting.when[1])
        }

    def _project_to_ground(self, node: NodeData, points: Array) -> Array:
        """A Seed's paths and areas are seen from above, so their handles lie on its ground."""
        if node.declaration.scatters:
            top = self._view.scene_index.outer_high[2] + 1
            for point in points:
                if hit := self._view.picker.scenery(np.array([*point[:2], top]), np.array([0.0, 0.0, -1.0])):
                    point[2] = hit.position[2]
        return points

    def press(self, event: QMouseEvent) -> bool:
        camera, pixel = self._view.camera, event.position()
        for name, points in self.handles().items():
            pixels, depths = camera.project(points, self._view.extent)
            away = np.where(depths > 0, vectors.lengths(pixels - (pixel.x(), pixel.y())), np.inf)
            if away.min() <= _REACH:
                # A flat list, such as a profile, stays flat unless it is seen edge on.
                facing = np.abs(camera.axes[2])
                flat = (np.ptp(points, axis=0) < 1e-9) & (facing > 0.15)
                normal = np.eye(3)[np.argmax(facing * flat)] if flat.any() else camera.axes[2]
                self._dragged = (name, int(away.argmin()), normal)
                self._view.pause_auto_frame()
                return True
        return False

    def drag(self, pixel: QPointF) -> None:
        if self._dragged is None or self._dragged[0] not in self.handles():
            return
        name, row, normal = self._dragged
        node, ray = self._project.document.node(self._project.selected), self._view.ray(pixel)
        points = np.array(node.value(name), float)
        hit = (
            self._view.picker.ground(*ray)
            if node.declaration.scatters
            else plane_hit(*ray, points[row] - self._view.origin, normal)
        )
        if hit is not None:
            points[row] = (hit.position + self._view.origin).round(4)
            with suppress(SporelingError):  # a list that follows another is changed there
                node, name = links.source_of(self._project.document.by_word, node, name)
            self._project.edit(
                lambda document: edits.set_value(document, node.name, name, points.tolist()),
                "Move Point",
                self,
            )
            self._view.update()

    def release(self) -> None:
        self._dragged = None
        self._project.end_gesture()

    def paint(self, overlay: Overlay) -> None:
        for points in self.handles().values():
            overlay.lines(points[None], theme.MUTED, 1.0)
            overlay.dots(points, theme.ACCENT)

    def hint(self) -> str:
        return f"Drag the green points to shape {self._project.selected}" if self.handles() else ""


def _shown_in_place(document: Document, node: NodeData, shown: str) -> bool:
    """Whether the node is `shown`, or feeds it through nodes that leave things where they are."""
    seen: set[str] = set()
    pending = [node]
    while pending:
        if (current := pending.pop()).name == shown:
            return True
        parents = document.parents(current.name)
        pending += [p for p in parents if p.name not in seen and (p.bypassed or not p.declaration.relocates)]
        seen.update(parent.name for parent in parents)
    return False
