"""Handles on the point lists of the selected node."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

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


class _Drag(NamedTuple):
    setting: str
    row: int
    normal: Array  # of the plane that the point moves in
    matrix: Array
    offset: Array  # in the project's own coordinates, since the view's origin may move


class PointsTool(Tool):
    def __init__(self, project: OpenProject, view: SceneView, selected: Callable[[], int | None]) -> None:
        """`selected` gives the number of the selected plant."""
        self._project, self._view, self._selected_plant = project, view, selected
        self._dragged: _Drag | None = None

    def handles(self) -> dict[str, Array]:
        """The (n, 3) points of each list that can be dragged, as the view has them."""
        node = self._project.document.by_name.get(self._project.selected)
        lists = _point_lists(node) if node else []
        if node is None or not lists or (space := self._space(node)) is None:
            return {}
        matrix, offset = space
        return {name: self._project_to_ground(node, node.value(name) @ matrix.T + offset) for name in lists}

    def _space(self, node: NodeData) -> tuple[Array, Array] | None:
        """The matrix and the offset from a node's coordinates to the view's, if the picture has it in place.

        In a scattered plant they are those of the selected plant, or else of the first of its species.
        """
        document, index = self._project.document, self._view.scene_index
        shown = self._project.previewed or document.output
        if _shown_in_place(document, node, shown):
            return np.eye(3), -self._view.origin
        rows = [(pool, 0) for pool in index.pools]
        if (plant := self._selected_plant()) is not None and plant < len(index):
            rows.insert(0, index.locate(plant))
        for pool, row in rows:
            seed = document.by_name.get(pool.source)
            sources = seed.inputs.get(seed.declaration.inputs[0].name, ()) if seed else ()
            for species in sources:
                is_its = len(sources) == 1 or any(
                    other.name == pool.species for other in document.below(species)
                )
                if is_its and _shown_in_place(document, node, species):
                    table = pool.placements
                    return table["rotation"][row] * float(table["scale"][row]), table["position"][row]
        return None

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
            space = self._space(self._project.document.node(self._project.selected))
            if away.min() <= _REACH and space is not None:
                # A flat list, such as a profile, stays flat unless it is seen edge on.
                axes = vectors.unit(space[0].T)
                facing = np.abs(axes @ camera.axes[2])
                flat = (np.ptp(points @ axes.T, axis=0) < 1e-5 * np.ptp(points) + 1e-9) & (facing > 0.15)
                normal = axes[np.argmax(facing * flat)] if flat.any() else camera.axes[2]
                self._dragged = _Drag(
                    name, int(away.argmin()), normal, space[0], space[1] + self._view.origin
                )
                self._view.pause_auto_frame()
                return True
        return False

    def drag(self, pixel: QPointF) -> None:
        if self._dragged is None or self._dragged.setting not in self.handles():
            return
        name, row, normal, matrix, offset = self._dragged
        offset = offset - self._view.origin
        node, ray = self._project.document.node(self._project.selected), self._view.ray(pixel)
        points = np.array(node.value(name), float)
        hit = (
            self._view.picker.ground(*ray)
            if node.declaration.scatters
            else plane_hit(*ray, matrix @ points[row] + offset, normal)
        )
        if hit is not None:
            points[row] = (np.linalg.pinv(matrix) @ (hit.position - offset)).round(4)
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


def _point_lists(node: NodeData) -> list[str]:
    lists = (name for name, setting in node.settings.items() if setting.type == "points")
    return [
        name for name in lists if 0 < len(node.value(name)) <= _MOST_HANDLES and not node.overruled_by(name)
    ]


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
