"""The brush that thins plants out, and brings them back."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from plants.editing import seed_edits
from plants.geometry.tables import Array
from plants.graph.document import Document
from plants.render.picking import Hit, Picker

from ..project.open_project import OpenProject
from ..widgets import theme
from .overlay import Overlay, length_text, rings
from .tool import Tool
from .view import SceneView

_SPACING = 0.35  # of the radius, between the points of a stroke


class BrushTool(Tool):
    def __init__(self, project: OpenProject, view: SceneView) -> None:
        self._project, self._view = project, view
        self.size = 40  # its radius in pixels at the camera's target, so that it suits any scale
        self.density = 0.0  # the share of plants that it leaves
        self._cursor_hit: Hit | None = None
        self._before: Document | None = None  # during a stroke
        self._picker: Picker = view.picker
        self._origin = view.origin  # of that picker's scene
        self._stroke: list[Array] = []  # in the project's own coordinates
        self._restoring = False

    @property
    def radius(self) -> float:
        """In metres."""
        return float(f"{self.size * self._view.camera.pixel_size(self._view.extent[1]):.3g}")

    @property
    def layer(self) -> str | None:
        """The Seed that is selected or holds the selected node, or None for all of them."""
        document, selected = self._project.document, self._project.selected
        seeds = seed_edits.seeds(document)
        holding = [seed for seed in seeds if any(node.name == selected for node in document.below(seed))]
        return selected if selected in seeds else holding[0] if len(holding) == 1 else None

    def hover(self, pixel: QPointF | None) -> None:
        if self._before is None or not np.array_equal(self._origin, self._view.origin):
            self._picker, self._origin = self._view.picker, self._view.origin
        self._cursor_hit = None if pixel is None else self._picker.ground(*self._view.ray(pixel))
        self._view.update()

    def press(self, event: QMouseEvent) -> bool:
        self._view.pause_auto_frame()
        self._before, self._picker, self._stroke = self._project.document, self._view.picker, []
        self._origin = self._view.origin
        self._restoring = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.drag(event.position())
        return True

    def drag(self, pixel: QPointF) -> None:
        self.hover(pixel)
        if self._cursor_hit is None or (before := self._before) is None:
            return
        place = self._cursor_hit.position + self._origin
        if not self._stroke or np.linalg.norm(place - self._stroke[-1]) > _SPACING * self.radius:
            self._stroke.append(place)
            density = 1.0 if self._restoring else self.density
            self._project.edit(
                lambda _: seed_edits.paint(before, self.layer, self._stroke, self.radius, density),
                "Paint Density",
                merge=self,
            )

    def release(self) -> None:
        self._before = None
        self._project.end_gesture()

    def paint(self, overlay: Overlay) -> None:
        if self._cursor_hit is not None:
            centre, normal = self._cursor_hit.position[None], self._cursor_hit.normal[None]
            for share, colour, width in ((1, theme.TEXT, 1.8), (2 / 3, theme.MUTED, 1.0)):
                overlay.lines(rings(centre, normal, np.array([self.radius * share]), 48), colour, width)

    def hint(self) -> str:
        return (
            f"Drag to thin {self.layer or 'every layer'} · Shift-drag brings plants back · "
            f"[ and ] size it ({length_text(self.radius)}) · Alt-drag orbits"
        )
