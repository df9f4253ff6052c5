"""Drawing a path or a clearing on a level's ground. The points tool shapes it afterwards."""

import numpy as np
from PySide6.QtCore import QObject, QPointF, Signal
from PySide6.QtGui import QMouseEvent

from plants.editing import curve_edits
from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.modelling.spline import spline

from ..project.open_project import OpenProject
from ..widgets import theme
from .draping import Drape
from .overlay import Overlay
from .tool import Tool
from .view import SceneView

_TOLERANCE = 6  # pixels that a drawn line may lose to simplifying
_CLOSING = 12  # pixels from the first point, within which a click closes an outline


class DrawTool(QObject, Tool):
    """One drag draws it all. Or else each click adds a point, until a double click or Enter."""

    finished = Signal()

    def __init__(self, project: OpenProject, view: SceneView, drape: Drape) -> None:
        super().__init__(view)
        self._project, self._view, self._drape = project, view, drape
        self.slot = "paths"  # the Level's input that it is for
        self._points: list[Array] = []  # in the project's own coordinates
        self._dragged: list[Array] = []
        self._ahead: Array | None = None  # under the pointer

    @property
    def is_drawing(self) -> bool:
        return bool(self._points)

    def forget(self) -> None:
        self._points, self._dragged, self._ahead = [], [], None
        self._view.update()

    def finish(self) -> None:
        points, title = np.array(self._points).round(2), curve_edits.TITLES[self.slot]
        self.forget()
        if len(points) and self._project.edit(
            lambda document: curve_edits.add_curve(document, self.slot, points), f"Draw {title}"
        ):
            self._project.select(self._project.document.nodes[-1].name)
            self.finished.emit()

    def hover(self, pixel: QPointF | None) -> None:
        hit = None if pixel is None else self._view.picker.ground(*self._view.ray(pixel))
        self._ahead = None if hit is None else hit.position + self._view.origin
        self._view.update()

    def press(self, event: QMouseEvent) -> bool:
        if event.modifiers():
            return False
        self._view.pause_auto_frame()
        self.drag(event.position())
        return True

    def drag(self, pixel: QPointF) -> None:
        self.hover(pixel)
        if self._ahead is not None:
            self._dragged.append(self._ahead)

    def release(self) -> None:
        stroke, self._dragged = np.array(self._dragged), []
        if not len(stroke):
            return
        is_whole = len(stroke) > 1 and not self._points
        if len(stroke) > 1:
            stroke = curve_edits.simplified(stroke, _TOLERANCE * self._pixel_at(stroke))
        self._points += list(stroke)
        first, last = self._points[0], self._points[-1]
        closes = self.slot == "clearings" and len(self._points) > curve_edits.FEWEST[self.slot]
        if closes := closes and float(np.linalg.norm(last - first)) < _CLOSING * self._pixel_at(stroke):
            self._points.pop()
        if is_whole or closes:
            self.finish()
        self._view.update()

    def abandon(self) -> None:
        self.forget()

    def double_click(self, pixel: QPointF) -> bool:
        self.finish()
        return True

    def _pixel_at(self, points: Array) -> float:
        """Metres to a pixel, as far away as most of the points are."""
        view = self._view
        away = float(np.median(vectors.lengths(points - view.origin - view.camera.eye)))
        return view.camera.pixel_size(view.extent[1]) * away / view.camera.distance

    def paint(self, overlay: Overlay) -> None:
        ahead = [] if self._ahead is None or self._dragged else [self._ahead]
        points = np.array([*self._points, *self._dragged, *ahead]).reshape(-1, 3)
        if len(points) > 1:
            closed = self.slot == "clearings" and len(points) > 2
            line = points if self._dragged else spline(points, 6, closed, 1.0)
            overlay.lines(
                self._drape.line(np.vstack([line, line[:1]]) if closed else line), theme.WARNING, 2.5
            )
        overlay.dots(self._drape.points(np.array([*self._points, *ahead]).reshape(-1, 3)), theme.ACCENT)

    def hint(self) -> str:
        if self._points:
            return "Click the next point · a double click or Enter ends it · Escape gives it up"
        what = "along the path" if self.slot == "paths" else "round the clearing"
        return f"Drag {what}, or click its points · Alt-drag orbits"
