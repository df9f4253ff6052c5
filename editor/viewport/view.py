"""A widget that shows a scene, and lets the user look round it."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QImage,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from plants.geometry.tables import Array, Table
from plants.render.camera import Camera
from plants.render.picking import Hit, Picker, plane_hit
from plants.render.scene_index import SceneIndex
from plants.render.shot import Shot
from plants.scene.scene import Scene

from ..widgets import theme
from . import overlay
from .frames import Frame, FrameScheduler
from .tool import Tool

_ORBIT, _LOOK = 0.35, 0.2  # degrees a pixel
_WHEEL = 1.18  # times nearer a notch
_WIND_FRAME = 33  # milliseconds, at the least
_PINCH = Qt.NativeGestureType.ZoomNativeGesture
_Button, _Modifier = Qt.MouseButton, Qt.KeyboardModifier


class SceneView(QWidget):
    """It draws only when it is showing and something has changed."""

    drawn = Signal()  # there is a new picture of the present scene
    moved = Signal()  # the camera has changed
    menu_wanted = Signal(QPoint)  # a right click, in the widget's pixels

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.scene_index = SceneIndex(Scene())
        self.picker = Picker(self.scene_index)
        self.frame: Frame | None = None  # the picture on show
        self.frames = FrameScheduler(self)
        self.tools: list[Tool] = []  # offered each press in turn, before the camera
        self.auto_frame = True  # frames each new scene, until the user moves in or aside
        self._paused = False  # whether it stopped following only for an edit in the view
        self._shot = Shot(Camera(), (1, 1))
        self._grid, self._sockets_shown, self._problem = True, False, ""
        self._sockets: tuple[Frame | None, Table] = (None, {})
        self._pressed: QPointF | None = None  # where the button went down, until it is dragged
        self._last = QPointF()
        self._showing = False  # unlike isVisible, also while the window is minimised
        self._drag_tool: Tool | None = None
        self._tool_is_editing = False  # whether the held tool is at work, so that a change is its own
        self._wind_start: float | None = None
        self._wind_timer = QTimer(self, singleShot=True, interval=_WIND_FRAME)
        self._wind_timer.timeout.connect(self._redraw)
        self.frames.ready.connect(self._show)
        self.frames.failed.connect(self._fail)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMouseTracking(True)
        self.setMinimumSize(160, 120)
        self.setAccessibleName("3D view")

    @property
    def camera(self) -> Camera:
        return self._shot.camera

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self.auto_frame = self._paused = False
        self.change(camera=camera)

    @property
    def is_paused(self) -> bool:
        return self._paused

    def pause_auto_frame(self) -> None:
        """Stop following the scene, so that the picture does not jump under the hand that is editing it."""
        self._paused |= self.auto_frame
        self.auto_frame = False

    def resume_auto_frame(self) -> None:
        """Undo `pause_auto_frame`, unless the user has placed the camera since."""
        self.auto_frame |= self._paused

    @property
    def extent(self) -> tuple[int, int]:
        """Its size in the pixels that mouse events use."""
        return max(self.width(), 1), max(self.height(), 1)

    @property
    def origin(self) -> Array:
        """What the camera, rays and hits are measured from, in the project's own coordinates."""
        return self.scene_index.scene.origin

    def set_scene(self, scene: Scene | SceneIndex) -> None:
        before, is_unturned = self.origin, self.camera.elevation == self.scene_index.elevation
        self.scene_index = scene if isinstance(scene, SceneIndex) else SceneIndex(scene)
        self.picker = Picker(self.scene_index)
        self._shot = replace(
            self._shot,
            camera=self.camera.at(before - self.origin + self.camera.target),
            selected=None,
            shift=Shot.shift,
        )
        if self.auto_frame:
            if is_unturned:
                self.change(camera=replace(self.camera, elevation=self.scene_index.elevation))
            self.frame_all()
        self._redraw()

    def change(self, **fields: Any) -> None:
        """Change some of what a `Shot` holds, such as `wireframe`."""
        if (shot := replace(self._shot, **fields)) != self._shot:
            before, self._shot = self.camera, shot
            self._redraw()
            if shot.camera != before:
                self.moved.emit()

    def show_grid(self, shown: bool) -> None:
        self._grid = shown
        self._redraw()

    def show_sockets(self, shown: bool) -> None:
        self._sockets_shown = shown
        self.update()

    def show_wind(self, shown: bool) -> None:
        self._wind_start = time.monotonic() if shown else None
        self._redraw()

    def frame_all(self) -> None:
        self.frame_points(self.scene_index.outline, 0.01 if self.scene_index.is_level else 0.08)
        self.auto_frame = True

    def frame_points(self, points: Array, margin: float = 0.18) -> None:
        camera = self.camera
        if camera.walking:
            camera = Camera(elevation=self.scene_index.elevation)
        self.camera = camera.framing(points, self.extent[0] / self.extent[1], margin)

    def ray(self, pixel: QPointF) -> tuple[Array, Array]:
        return self.camera.ray((pixel.x(), pixel.y()), self.extent)

    def hit_near(self, pixel: QPointF, wanted: Callable[[Hit], bool]) -> Hit | None:
        """What is wanted at a pixel or, since stems and blades are thin, beside it."""
        rays = (self.ray(pixel + QPointF(x, y)) for x, y in ((0, 0), (3, 0), (-3, 0), (0, 3), (0, -3)))
        return next((hit for ray in rays if (hit := self.picker.anything(*ray)) and wanted(hit)), None)

    def snapshot(self) -> QImage:
        """The last picture, without what is painted over it. It is null before the first."""
        return self.frame.image if self.frame else QImage()

    def release(self) -> None:
        """Stop drawing and free the graphics memory, until it is next shown or changed."""
        self._wind_timer.stop()
        self.frames.stop()

    def interrupt(self) -> bool:
        """End a tool's drag, as after an undo in the middle of it. Gives whether there was one."""
        if self._drag_tool is None or self._tool_is_editing:
            return False
        held, self._drag_tool = self._drag_tool, Tool()  # which does nothing with the rest of the drag
        held.abandon()
        return True

    def _redraw(self) -> None:
        if self._showing:
            width, height = (max(round(side * self.devicePixelRatioF()), 1) for side in self.extent)
            wind = None if self._wind_start is None else time.monotonic() - self._wind_start
            grid = overlay.grid_step(self.camera) if self._grid else 0.0
            shot = replace(self._shot, size=(width, height), grid=grid, wind=wind)
            # Only a walker's sun is set for it.
            shot = replace(shot, grid=0.0) if self.camera.walking else replace(shot, lit_for=Shot.lit_for)
            self.frames.request(self.scene_index, shot)

    def _show(self, frame: Frame) -> None:
        self.frame, self._problem = frame, ""
        self.update()
        if self._wind_start is not None and frame.shot.wind is not None:
            spent = time.monotonic() - self._wind_start - frame.shot.wind
            self._wind_timer.start(min(max(_WIND_FRAME - round(1000 * spent), 5), _WIND_FRAME))
        if frame.scene_index is self.scene_index:
            self.drawn.emit()

    def _fail(self, problem: str) -> None:
        self._problem = problem
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.frame is None or self._problem:
                painter.fillRect(self.rect(), QColor.fromRgbF(*self._shot.lighting.background))
                painter.setPen(QColor(theme.ERROR))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(30, 0, -30, 0), flags, self._problem)
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self.frame.image)
            index, shot = self.frame.scene_index, self.frame.shot
            over = overlay.Overlay(painter, shot.camera, self.rect())
            if self._sockets_shown:
                if self._sockets[0] is not self.frame:
                    self._sockets = (self.frame, overlay.sockets_near(index, shot.camera, self.extent))
                over.sockets(self._sockets[1])
            for tool in self.tools:
                tool.paint(over)
            if shot.grid and shot.ground and index.floor is not None and shot.camera.eye[2] > index.floor:
                over.note(f"Grid {overlay.length_text(shot.grid)}", right=True)
            if hint := next(filter(None, (tool.hint() for tool in self.tools)), ""):
                over.note(hint)

    def showEvent(self, event: QShowEvent) -> None:
        self._showing = True
        self._redraw()

    def hideEvent(self, event: QHideEvent) -> None:
        self._showing = False
        self.release()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.auto_frame:
            self.frame_all()
        self._redraw()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._redraw()
        elif event.type() == QEvent.Type.Leave:
            for tool in self.tools:
                tool.hover(None)
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == _PINCH:
            self._zoom(max(1 + event.value(), 0.2), event.position())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drag_tool is None:
            self._pressed = self._last = event.position()
            if event.button() == _Button.LeftButton and not event.modifiers() & _Modifier.AltModifier:
                self._drag_tool = next((tool for tool in self.tools if tool.press(event)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        here = event.position()
        if event.buttons() == _Button.NoButton:
            for tool in self.tools:
                tool.hover(here)
            return
        if self._pressed is not None:
            if (here - self._pressed).manhattanLength() < QApplication.startDragDistance() / 2:
                return
            self._pressed = None
        step, self._last = here - self._last, here
        if self._drag_tool is not None:
            self._tool_is_editing = True
            try:
                self._drag_tool.drag(here)
            finally:
                self._tool_is_editing = False
        elif self.camera.walking:
            self.camera = self.camera.orbited(-step.x() * _LOOK, step.y() * _LOOK)
        elif event.buttons() == _Button.LeftButton and not event.modifiers() & _Modifier.ShiftModifier:
            self.change(camera=self.camera.orbited(-step.x() * _ORBIT, step.y() * _ORBIT))
        else:
            self.camera = self.camera.panned(step.x(), step.y(), self.extent[1])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._pressed = self._pressed is not None, None
        if self._drag_tool is not None:
            if event.button() == _Button.LeftButton:
                held, self._drag_tool = self._drag_tool, None
                held.release()
        elif clicked and event.button() in (_Button.LeftButton, _Button.RightButton):
            for tool in self.tools:
                (tool.click if event.button() == _Button.LeftButton else tool.right_click)(event.position())
            if event.button() == _Button.RightButton:
                self.menu_wanted.emit(event.position().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        left = event.button() == _Button.LeftButton
        if not (left and any(tool.double_click(event.position()) for tool in self.tools)):
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(_WHEEL ** (event.angleDelta().y() / 120), event.position())

    def _zoom(self, factor: float, pixel: QPointF) -> None:
        """Towards whatever is under the pointer, so that zooming ends at a surface and not in the air."""
        if self.camera.walking:
            return
        camera, ray = self.camera, self.ray(pixel)
        hit = self.picker.anything(*ray) or self.picker.ground(*ray)
        if hit is None or hit.distance > 3 * camera.distance:
            hit = plane_hit(*ray, np.array(camera.target), camera.axes[2])
        index = self.scene_index
        reach = index.radius + float(np.linalg.norm(index.outer_high - index.outer_low))
        if camera.distance / factor < 60 * reach or factor > 1:
            self.camera = camera.zoomed(factor, hit.position if hit else None)
