"""Picking, moving, aiming and adding sockets in the 3D view."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.kitbash.importing.sockets import aimed, direction
from plants.kitbash.kit import Socket
from plants.kitbash.shape import socket_table
from plants.render.picking import Picker, plane_hit
from plants.render.scene_index import SceneIndex
from plants.scene.scene import Scene

from ..viewport import SceneView
from ..viewport.overlay import Overlay
from ..viewport.tool import Tool
from ..widgets import theme

_REACH = 11  # pixels from a handle
_ARROW = 64  # pixels


class SocketTool(QObject, Tool):
    picked = Signal(int)  # a socket's row
    changed = Signal(object)  # the picked socket, at the end of a drag
    wanted = Signal(object, object)  # a new one, at this position and along this normal

    def __init__(self, view: SceneView) -> None:
        super().__init__(view)
        self.surface = Picker(SceneIndex(Scene()))  # the shape without its reference
        self.sockets: tuple[Socket, ...] = ()
        self.row = -1
        self.editable = False
        self._view = view
        self._dragged: Socket | None = None
        self._aiming = self._sticks = False

    def press(self, event: QMouseEvent) -> bool:
        if not self.sockets:
            return False
        aimable = self.editable and self.row >= 0
        handles = [socket.position for socket in self.sockets]
        points = np.array([*handles, self._tip(self.sockets[self.row])] if aimable else handles)
        pixels, depths = self._view.camera.project(points, self._view.extent)
        distances = np.where(depths > 0, vectors.lengths(pixels - event.position().toTuple()), np.inf)
        distances[self.row] -= 1  # of several in one place, the picked one
        nearest = int(distances.argmin())
        if distances[nearest] > _REACH:
            return False
        self._aiming = nearest == len(self.sockets)
        self._sticks = not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if not self._aiming:
            self.picked.emit(nearest)
        return True

    def drag(self, pixel: QPointF) -> None:
        if not self.editable:
            return
        socket, ray = self.sockets[self.row], self._view.ray(pixel)
        handle = self._tip(socket) if self._aiming else np.array(socket.position)
        hit = self.surface.scenery(*ray) if self._sticks and not self._aiming else None
        if hit := hit or plane_hit(*ray, handle, self._view.camera.axes[2]):
            if self._aiming:
                self._dragged = aimed(socket, hit.position - socket.position)
            else:
                self._dragged = replace(socket, position=tuple(hit.position.tolist()))
            self._view.update()

    def release(self) -> None:
        dragged, self._dragged = self._dragged, None
        if dragged is not None:
            self.changed.emit(dragged)

    def double_click(self, pixel: QPointF) -> bool:
        hit = self.surface.scenery(*self._view.ray(pixel)) if self.editable else None
        if hit is not None:
            self.wanted.emit(hit.position, hit.normal)
        return hit is not None

    def paint(self, overlay: Overlay) -> None:
        shown = [self._dragged or s if row == self.row else s for row, s in enumerate(self.sockets)]
        table = socket_table(tuple(shown))
        if self.row >= 0:
            handles = np.array([shown[self.row].position, self._tip(shown[self.row])])
            overlay.lines(handles[None], theme.ACCENT, 3)
        overlay.sockets(table)
        overlay.dots(table["position"], theme.FORMULA)
        if self.row >= 0:
            overlay.dots(handles[:1], theme.ACCENT, 6.5)
            overlay.dots(handles[1:], theme.TEXT, 5)

    def hint(self) -> str:
        if not self.editable:
            return ""
        if self.row < 0:
            return "Double-click the shape to add a socket"
        return "Drag green to move (Shift: off the surface), white to aim"

    def _tip(self, socket: Socket) -> Array:
        length = _ARROW * self._view.camera.pixel_size(self._view.extent[1])
        return np.asarray(socket.position + direction(socket) * length)
