"""Walking through the scene at eye height, and keeping a level made round wherever the camera is."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QWheelEvent

from plants.base.errors import SporelingError
from plants.geometry.tables import Array
from plants.levels.eye import ground_height, level_eye
from plants.render.camera import Camera
from plants.render.figure import figure_place
from plants.render.outlook import ground_under, patch_eye
from plants.viewing import viewpoint_of

from ..project.open_project import OpenProject
from .view import SceneView

_Key = Qt.Key
# Steps to the right and ahead, and turns to the left.
_KEYS = {
    _Key.Key_W: (0, 1, 0), _Key.Key_S: (0, -1, 0), _Key.Key_A: (-1, 0, 0), _Key.Key_D: (1, 0, 0),
    _Key.Key_Up: (0, 1, 0), _Key.Key_Down: (0, -1, 0), _Key.Key_Left: (0, 0, 1), _Key.Key_Right: (0, 0, -1),
}  # fmt: skip
_PACE, _RUN, _TURN = 3.0, 4.0, 80.0  # metres a second; times that with Shift; degrees a second
_TICK = 30  # milliseconds
_NOTCH = 1.0  # metres, for the wheel
_FOLLOW_DELAY = 150  # milliseconds
_SLACK, _ORBIT_SLACK = (
    3.0,
    0.04,
)  # metres that the camera may stray from the viewpoint; or a share of its distance


class Walker(QObject):
    """While the view's camera is walking, it takes the keys that move."""

    def __init__(self, project: OpenProject, view: SceneView) -> None:
        super().__init__(view)
        self._project, self._view = project, view
        self._has_figure = True
        self._orbit: tuple[Camera, Array, bool] | None = (
            None  # to go back to, its origin, and whether it followed
        )
        self._held: set[int] = set()
        self._running, self._stepped = False, 0.0
        self._step_timer = QTimer(self, interval=_TICK)
        self._step_timer.timeout.connect(self._tick)
        self._follow_timer = QTimer(self, singleShot=True, interval=_FOLLOW_DELAY)
        self._follow_timer.timeout.connect(self._follow)
        view.moved.connect(self._moved)
        view.installEventFilter(self)

    def walk(self, on: bool) -> None:
        """Start where the camera has been brought to look or, while it frames everything, at the best spot."""
        view = self._view
        if on and not view.camera.walking:
            self._orbit = view.camera, view.origin, view.auto_frame
            try:
                start = self._start()
            except SporelingError as error:
                self._project.message.emit(str(error))
                return
            view.change(lit_for=start.azimuth)
            view.camera = start
            view.setFocus()
        elif not on and view.camera.walking and self._orbit is not None:
            camera, origin, followed = self._orbit
            if followed:
                view.frame_all()
            else:
                view.camera = camera.at(origin - view.origin + camera.target)

    def show_figure(self, shown: bool) -> None:
        self._has_figure = shown
        self._place_figure()

    def step(self, right: float, ahead: float, turn: float = 0.0) -> None:
        """In metres and degrees. At a level's rim it slides along it."""
        camera = self._view.camera
        across = camera.axes[0]
        stride = across * right + np.array([-across[1], across[0], 0]) * ahead
        for axes in ((1, 1, 0), (1, 0, 0), (0, 1, 0), (0, 0, 0)):
            if (height := self._height(place := camera.feet + stride * axes)) is not None:
                self._view.camera = Camera.standing(
                    [*place[:2], height], camera.azimuth + turn, camera.elevation
                )
                return
        self._view.camera = self._best()  # the ground has gone from under it

    def settle(self) -> None:
        """Stand on the ground of a new scene."""
        camera = self._view.camera
        if camera.walking:
            height = self._height(camera.feet)
            if height is None or abs(height - camera.feet[2]) > 1e-3:
                self.step(0, 0)
        self._moved()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.FocusOut, QEvent.Type.Hide):
            self._held.clear()
        elif isinstance(event, QWheelEvent) and self._view.camera.walking:
            self.step(0, _NOTCH * event.angleDelta().y() / 120)
            return True
        elif isinstance(event, QKeyEvent) and self._view.camera.walking:
            return self._take_key(event)
        return False

    def _take_key(self, event: QKeyEvent) -> bool:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        self._running = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        if event.type() == QEvent.Type.KeyRelease and not event.isAutoRepeat():
            self._held.discard(event.key())
        if event.key() not in _KEYS or modifiers & ~Qt.KeyboardModifier.ShiftModifier:
            return False
        if event.type() == QEvent.Type.KeyPress and event.key() not in self._held:
            self._held.add(event.key())
            if not self._step_timer.isActive() or len(self._held) == 1:
                self._stepped = time.monotonic() - _TICK / 1000  # so that a tap is a step
                self._step_timer.start()
                self._tick()
        event.accept()  # which also keeps the key from its usual shortcut
        return True

    def _tick(self) -> None:
        if not (self._held and self._view.camera.walking):
            self._held.clear()
            self._step_timer.stop()
            return
        seconds, self._stepped = min(time.monotonic() - self._stepped, 0.25), time.monotonic()
        right, ahead, turn = np.sum([_KEYS[_Key(key)] for key in self._held], axis=0).clip(-1, 1)
        metres = seconds * _PACE * (_RUN if self._running else 1) / max(np.hypot(right, ahead), 1)
        self.step(right * metres, ahead * metres, float(turn * seconds * _TURN))

    def _height(self, place: Array) -> float | None:
        view, landscape = self._view, self._project.outcome.landscape
        if landscape is None:
            return ground_under(view.picker, view.scene_index)(place)
        height = ground_height(landscape, place + view.origin)
        return None if height is None else height - float(view.origin[2])

    def _start(self) -> Camera:
        view = self._view
        if not view.auto_frame and self._project.outcome.landscape is not None:
            place = self._looked_at()
            if (height := self._height(place)) is not None:
                return Camera.standing([*place[:2], height], view.camera.azimuth)
        return self._best()

    def _best(self) -> Camera:
        view, landscape = self._view, self._project.outcome.landscape
        if landscape is None:
            return patch_eye(view.scene_index, ground_under(view.picker, view.scene_index))
        eye = level_eye(landscape)
        return eye.at(eye.target - view.origin)

    def _looked_at(self) -> Array:
        view = self._view
        hit = view.picker.ground(*view.ray(QPointF(view.rect().center())))
        return np.array(view.camera.target) if hit is None else hit.position

    def _moved(self) -> None:
        self._place_figure()
        if not self._follow_timer.isActive():
            self._follow_timer.start()

    def _place_figure(self) -> None:
        camera = self._view.camera

        def ground(place: Array) -> float:
            height = self._height(place)
            return float(camera.feet[2]) if height is None else height

        self._view.change(
            figure=figure_place(camera, ground) if camera.walking and self._has_figure else None
        )

    def _follow(self) -> None:
        view, project, camera = self._view, self._project, self._view.camera
        if (
            project.outcome.landscape is None
            or view.scene_index.scene is not project.scene
            or project.stopped
        ):
            return
        if view.auto_frame or (view.is_paused and project.viewpoint is None):
            project.look_from(None)
            return
        slack = _SLACK
        if not camera.walking:
            place = self._looked_at()
            camera = replace(camera, distance=float(np.linalg.norm(place - camera.eye))).at(place)
            slack = max(slack, _ORBIT_SLACK * camera.distance)
        wanted, before = viewpoint_of(camera) + view.origin, project.viewpoint
        if before is None or camera.walking != project.walking or np.linalg.norm(wanted - before) > slack:
            project.look_from(wanted, camera.walking)
