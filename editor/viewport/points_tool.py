"""Handles on the point lists of the selected node, and the outlines of a level's paths and clearings."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent

from plants.base.errors import SporelingError
from plants.editing import curve_edits, level_edits
from plants.editing.rolling import set_by_hand
from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.graph import links
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.render.picking import plane_hit
from plants.scatter.grounds.surface import on_segments

from ..project.open_project import OpenProject
from ..widgets import theme
from .draping import Drape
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
    def __init__(
        self, project: OpenProject, view: SceneView, drape: Drape, selected: Callable[[], int | None]
    ) -> None:
        """`selected` gives the number of the selected plant."""
        self._project, self._view, self._selected_plant = project, view, selected
        self._drape = drape
        self._dragged: _Drag | None = None
        self._lines: tuple[Document | None, dict[str, list[Array]]] = (None, {})

    def _curves(self) -> dict[str, str]:
        """The paths and clearings, while one of them or their Level is selected. For a walker, only one of them."""
        document, selected = self._project.document, self._project.selected
        level = level_edits.level_of(document, selected)
        found = curve_edits.curves(document, level) if level in level_edits.levels(document) else {}
        is_overview = selected == level and not self._view.camera.walking
        return found if is_overview or selected in found else {}

    def outlines(self) -> dict[str, Array]:
        """Each of those curves as (n, 2, 3) pieces on the ground, as the view has them."""
        document, names = self._project.document, self._curves()
        if names and self._lines[0] is not document:
            self._lines = (document, {name: _polylines(document, name, names[name]) for name in names})
        drawn = {name: self._lines[1][name] for name in names if self._lines[1].get(name)}
        return {name: np.concatenate([self._drape.line(line) for line in drawn[name]]) for name in drawn}

    def _outline_at(self, pixel: QPointF) -> str:
        for name, pieces in self.outlines().items():
            pixels, depths = self._view.camera.project(pieces.reshape(-1, 3), self._view.extent)
            here = np.array([pixel.x(), pixel.y()])
            away = vectors.lengths(on_segments(here, pixels[::2], pixels[1::2]) - here)
            if (away[(depths.reshape(-1, 2) > 0).all(axis=1)] <= _REACH).any():
                return name
        return ""

    def handles(self) -> dict[str, Array]:
        """The (n, 3) points of each list that can be dragged, as the view has them."""
        node = self._project.document.by_name.get(self._project.selected)
        lists = _point_lists(node) if node else []
        if node is None or not lists or (space := self._space(node)) is None:
            return {}
        if node.name in self._curves():
            return {name: self._drape.points(node.value(name)) for name in lists}
        matrix, offset = space
        return {name: self._project_to_ground(node, node.value(name) @ matrix.T + offset) for name in lists}

    def _space(self, node: NodeData) -> tuple[Array, Array] | None:
        """The matrix and the offset from a node's coordinates to the view's, if the picture has it in place.

        In a scattered plant they are those of the selected plant, or else of the first of its species.
        """
        document, index = self._project.document, self._view.scene_index
        shown = self._project.previewed or document.output
        shown = level_edits.level_of(document, shown) if document.node(shown).declaration.is_layer else shown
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
        if name := self._outline_at(pixel):
            self._project.select(name)
        return bool(name)

    def double_click(self, pixel: QPointF) -> bool:
        """On a path or a clearing, it removes the point that it is on, or else adds one."""
        project, view = self._project, self._view
        if project.selected not in (curves := self._curves()) or len(handles := self.handles()) != 1:
            return False
        ((setting, shown),) = handles.items()
        name, slot = project.selected, curves[project.selected]
        points = np.array(project.document.node(name).value(setting))
        away = vectors.lengths(view.camera.project(shown, view.extent)[0] - (pixel.x(), pixel.y()))
        if away.min() <= _REACH:
            if len(points) <= curve_edits.FEWEST[slot]:
                return True
            points, label = np.delete(points, away.argmin(), axis=0), "Remove Point"
        elif self._outline_at(pixel) == name and (hit := view.picker.ground(*view.ray(pixel))):
            place = (hit.position + view.origin).round(2)
            points, label = curve_edits.with_point(points, place, slot == "clearings"), "Add Point"
        else:
            return False
        project.edit(lambda document: set_by_hand(document, name, setting, points.tolist()), label)
        return True

    def drag(self, pixel: QPointF) -> None:
        if self._dragged is None or self._dragged.setting not in self.handles():
            return
        name, row, normal, matrix, offset = self._dragged
        offset = offset - self._view.origin
        node, ray = self._project.document.node(self._project.selected), self._view.ray(pixel)
        points = np.array(node.value(name), float)
        hit = (
            self._view.picker.ground(*ray)
            if node.declaration.scatters or node.name in self._curves()
            else plane_hit(*ray, matrix @ points[row] + offset, normal)
        )
        if hit is not None:
            points[row] = (np.linalg.pinv(matrix) @ (hit.position - offset)).round(4)
            with suppress(SporelingError):  # a list that follows another is changed there
                node, name = links.source_of(self._project.document.by_word, node, name)
            self._project.edit(
                lambda document: set_by_hand(document, node.name, name, points.tolist()),
                "Move Point",
                self,
            )
            self._view.update()

    def release(self) -> None:
        self._dragged = None
        self._project.end_gesture()

    def paint(self, overlay: Overlay) -> None:
        outlines, selected = self.outlines(), self._project.selected
        for name, pieces in outlines.items():
            overlay.lines(pieces, *((theme.WARNING, 2.5) if name == selected else (theme.TEXT, 1.2)))
        for points in self.handles().values():
            if selected not in outlines:
                overlay.lines(points[None], theme.MUTED, 1.0)
            overlay.dots(points, theme.ACCENT)

    def hint(self) -> str:
        selected = self._project.selected
        more = " · a double click adds or removes one" if selected in self._curves() else ""
        return f"Drag the green points to shape {selected}{more}" if self.handles() else ""


def _polylines(document: Document, name: str, slot: str) -> list[Array]:
    """Those of a plain curve. One that is made from other nodes could take too long."""
    with suppress(SporelingError):
        if not document.node(name).children:
            drawn = Evaluator(document).evaluate(name).geometry
            chains = np.split(drawn.lines.indices, drawn.lines.offsets[1:-1])
            rows = [
                np.append(chain, chain[0]) if slot == "clearings" else chain for chain in chains if len(chain)
            ]
            return [drawn.positions[chain].astype(float) for chain in rows]
    return []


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
