"""The brush that thins plants out and brings them back, and on a level adds them."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from plants.base.errors import SporelingError
from plants.editing import level_edits, seed_edits
from plants.geometry.tables import Array
from plants.graph.document import Document
from plants.render.picking import Hit, Picker

from ..project.open_project import OpenProject
from ..widgets import theme
from .draping import Drape
from .overlay import Overlay, length_text, rings
from .tool import Tool
from .view import SceneView

_SPACING = 0.35  # of the radius, between the points of a stroke
_THICKEST = 2.0  # times a layer's density, at the full amount


class BrushTool(Tool):
    def __init__(self, project: OpenProject, view: SceneView, drape: Drape) -> None:
        self._project, self._view, self._drape = project, view, drape
        self.size = 40  # its radius in pixels at the camera's target, so that it suits any scale
        self.density = 0.0  # the share of a Seed's plants that it leaves
        self.mode, self.amount, self.all_layers = (
            "add",
            0.5,
            False,
        )  # on a level, where it may "thin" or "erase"
        self._cursor_hit: Hit | None = None
        self._before: Document | None = None  # during a stroke
        self._picker: Picker = view.picker
        self._origin = view.origin  # of that picker's scene
        self._stroke: list[Array] = []  # in the project's own coordinates
        self._reversed = False  # by Shift

    @property
    def radius(self) -> float:
        """In metres. On a level it does not follow the camera, which may be walking."""
        if self._is_on_level:
            return float(f"{(self.size / 20) ** 2:.2g}")
        return float(f"{self.size * self._view.camera.pixel_size(self._view.extent[1]):.3g}")

    @property
    def width_text(self) -> str:
        """What the artist sees as its size: the whole width of its ring."""
        return f"{length_text(2 * self.radius)} across"

    @property
    def _is_on_level(self) -> bool:
        return bool(level_edits.levels(self._project.document))

    @property
    def layer(self) -> str | None:
        """The Seed or Layer that is selected or holds the selected node, or None for all of them."""
        document, selected = self._project.document, self._project.selected
        if self.all_layers and self.mode != "add" and self._is_on_level:
            return None
        seeds = seed_edits.seeds(document)
        holding = [seed for seed in seeds if any(node.name == selected for node in document.below(seed))]
        return selected if selected in seeds else holding[0] if len(holding) == 1 else None

    def redraw(self) -> None:
        self._view.update()

    def _paint(self, document: Document) -> Document:
        density, strength = 1.0 if self._reversed else self.density, 1.0
        if self._is_on_level:
            mode = ("erase" if self.mode == "add" else "add") if self._reversed else self.mode
            if mode == "add" and self.layer is None:
                raise SporelingError("Select one layer to add its plants.")
            is_seed = mode == "add" and not document.node(self.layer or "").declaration.is_layer
            added = 1.0 if self._reversed or is_seed else _THICKEST * self.amount
            density, strength = added if mode == "add" else 0.0, self.amount if mode == "thin" else 1.0
        return seed_edits.paint(document, self.layer, self._stroke, self.radius, density, strength)

    def hover(self, pixel: QPointF | None) -> None:
        if self._before is None or not np.array_equal(self._origin, self._view.origin):
            self._picker, self._origin = self._view.picker, self._view.origin
        self._cursor_hit = None if pixel is None else self._picker.ground(*self._view.ray(pixel))
        self._view.update()

    def press(self, event: QMouseEvent) -> bool:
        self._view.pause_auto_frame()
        self._before, self._picker, self._stroke = self._project.document, self._view.picker, []
        self._origin = self._view.origin
        self._reversed = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.drag(event.position())
        return True

    def drag(self, pixel: QPointF) -> None:
        self.hover(pixel)
        if self._cursor_hit is None or (before := self._before) is None:
            return
        place = self._cursor_hit.position + self._origin
        if not self._stroke or np.linalg.norm(place - self._stroke[-1]) > _SPACING * self.radius:
            self._stroke.append(place)
            self._project.edit(lambda _: self._paint(before), "Paint Density", merge=self)

    def release(self) -> None:
        self._before = None
        self._project.end_gesture()

    def paint(self, overlay: Overlay) -> None:
        if self._cursor_hit is not None:
            centre, normal = self._cursor_hit.position[None], self._cursor_hit.normal[None]
            for share, colour, width in ((1, theme.TEXT, 1.8), (2 / 3, theme.MUTED, 1.0)):
                radius = np.array([self.radius * share])
                if self._is_on_level:
                    ring = self._drape.line(rings(centre + self._origin, np.eye(3)[2:], radius, 48)[0])
                else:
                    ring = rings(centre, normal, radius, 48)
                overlay.lines(ring, colour, width)

    def hint(self) -> str:
        if self._is_on_level and self.mode == "add" and self.layer is None:
            return "Select a layer to add its plants, or choose Thin or Erase"
        if self._is_on_level:
            other = " · Shift-drag erases" if self.mode == "add" else " · Shift-drag adds" * bool(self.layer)
            return (
                f"Drag to {self.mode} {self.layer or 'every layer'}{other} · "
                f"[ and ] size it ({self.width_text}) · Alt-drag orbits"
            )
        return (
            f"Drag to thin {self.layer or 'every layer'} · Shift-drag brings plants back · "
            f"[ and ] size it ({self.width_text}) · Alt-drag orbits"
        )
