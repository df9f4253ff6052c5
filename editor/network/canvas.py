"""The graph's mouse and keys: which gesture a press starts, and which command a key runs."""

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QToolTip, QWidget

from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.commands import add_actions
from .actions import Actions
from .changes import Wire
from .editing import Editing
from .gestures import BoxSelect, Gesture, Knife, Move, MoveGroup, Pan
from .graph_scene import GraphScene, Hit
from .name_entry import NameEntry
from .painting import DETAILED, FLAGS, READABLE, Zone
from .pan_zoom import PanZoomView
from .tool_tips import tool_tip_for
from .wire_gestures import FromInput, FromOutput

_BUTTON, _MODIFIER = Qt.MouseButton, Qt.KeyboardModifier
_HELD_KEYS = {Qt.Key.Key_Space.value: Qt.CursorShape.OpenHandCursor, Qt.Key.Key_Y.value: Knife.cursor}


class Canvas(PanZoomView):
    def __init__(self, project: OpenProject, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.project = project
        self.graph_scene = GraphScene(project, self)
        self.editing = Editing(self.graph_scene, self)
        self.name_entry = NameEntry(self.editing)
        self.commands = Actions(self.editing, self.name_entry.begin_selected)
        self._gesture: Gesture | None = None
        self._button, self._pressed_at, self._dragged = _BUTTON.NoButton, QPoint(), False
        self._held_key = 0  # the key that turns a drag into a pan or a cut
        self._edge_timer = QTimer(self, interval=20)
        self._edge_timer.timeout.connect(self._auto_scroll)
        self.setScene(self.graph_scene)
        self.setAccessibleName("Node graph")
        self.viewport().setMouseTracking(True)
        project.document_changed.connect(self._interrupt)
        for signal in (project.document_changed, project.problems_changed, project.view_changed):
            signal.connect(self._sync)
        project.selection_changed.connect(self._sync_selection)

    def node_at(self, point: QPoint) -> str:
        hit = self.graph_scene.node_at(
            self.mapToScene(self.viewport().mapFrom(self, point)), self.editing.reach
        )
        return hit.name if hit else ""

    def _interrupt(self) -> None:
        """Give up what was begun on a document that is no longer there, as after an undo in mid-drag."""
        self._end_gesture()
        self.name_entry.abandon()

    def _sync(self) -> None:
        if self.isVisible() and self._gesture is None and self.graph_scene.sync() and not self.moved_by_user:
            self.editing.frame()

    def _sync_selection(self) -> None:
        scene, name = self.graph_scene, self.project.selected
        if self.isVisible() and name not in scene.selected and (name or scene.selected):
            scene.show_selection({name} & scene.nodes.keys())
            if scene.selected and not self.in_view.intersects(shown := scene.shown_at(name)):
                self.centerOn(shown.center())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._sync()
        self._sync_selection()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self.moved_by_user:
            self.editing.frame()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if not self.graph_scene.nodes:
            painter.resetTransform()
            painter.setPen(QColor(theme.MUTED))
            text = "Press Tab, or double-click, to add a node."
            painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, text)

    def _hit(self) -> Hit | None:
        hit = self.graph_scene.node_at(self.editing.point, self.editing.reach)
        undrawn = hit is not None and self.zoom < (DETAILED if hit.zone in FLAGS else READABLE)
        return hit._replace(zone=Zone.BODY) if hit and undrawn else hit

    def _wire(self) -> Wire | None:
        return (
            self.graph_scene.wire_at(self.editing.point, self.editing.reach / 2)
            if self.zoom >= READABLE
            else None
        )

    def _gesture_for(self, button: Qt.MouseButton, keys: Qt.KeyboardModifier) -> Gesture | None:
        editing, shift, control = (
            self.editing,
            _MODIFIER.ShiftModifier in keys,
            _MODIFIER.ControlModifier in keys,
        )
        if button == _BUTTON.RightButton:
            return Knife(editing) if control else Pan(editing, self._show_menu)
        if (
            button != _BUTTON.LeftButton
            or _MODIFIER.AltModifier in keys
            or self._held_key == Qt.Key.Key_Space
        ):
            return Pan(editing)
        if self._held_key == Qt.Key.Key_Y:
            return Knife(editing)
        if hit := self._hit():
            return self._gesture_on_node(hit, shift or control)
        if group := self.graph_scene.group_at(editing.point):
            if not group.is_on_arrow(editing.point):
                return MoveGroup(editing, group, shift or control)
            editing.fold(group.members)
            return None
        if shift or control:
            return BoxSelect(editing, frozenset.union if shift else frozenset.difference)
        if wire := self._wire():
            return FromOutput(editing, wire.source, wire)
        return BoxSelect(editing, lambda _, inside: frozenset(inside))

    def _gesture_on_node(self, hit: Hit, extend: bool) -> Gesture | None:
        editing = self.editing
        if hit.zone is Zone.OUTPUT:
            return FromOutput(editing, hit.name)
        if hit.zone is Zone.INPUT and (socket := hit.item.socket_beside(editing.point)):
            if extend or not socket.sources:
                return FromInput(editing, hit.name, socket.entry.name)
            source = socket.nearest(editing.point.y() - hit.item.y())
            return FromOutput(editing, source, Wire(source, hit.name, socket.entry.name))
        if hit.zone is Zone.BYPASS:
            editing.bypass([hit.name])
        elif hit.zone is Zone.PREVIEW:
            editing.preview(hit.name)
        else:
            return Move(editing, hit.name, extend)
        return None

    def _end_gesture(self) -> Gesture | None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            self._edge_timer.stop()
            gesture.clear()
        return gesture

    def _update_hover(self) -> None:
        """Between gestures: catch up with the project, and show what the pointer is over."""
        self._sync()
        hit = self._hit() if self.editing.last_pixel is not None else None
        self.graph_scene.hover(hit)
        on_socket = hit is not None and hit.zone in (Zone.INPUT, Zone.OUTPUT)
        plain = Qt.CursorShape.CrossCursor if on_socket else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(_HELD_KEYS.get(self._held_key, plain))

    def _auto_scroll(self) -> None:
        """Scroll while a drag is held past the edge."""
        pixel, room = self.editing.pixel, self.viewport().rect()
        across = min(max(pixel.x(), 0), room.right()) - pixel.x()
        down = min(max(pixel.y(), 0), room.bottom()) - pixel.y()
        if self._gesture is not None and (across or down):
            self.pan(QPoint(*(min(max(step, -60), 60) for step in (across, down))) / 3)
            self._gesture.drag(self.editing.point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.editing.last_pixel = event.position().toPoint()
        if self._end_gesture() is None:  # a second button gives a drag up
            self.name_entry.finish()
            self.notice.hide()
            self.setFocus()
            self._button, self._pressed_at, self._dragged = event.button(), self.editing.pixel, False
            self._gesture = self._gesture_for(event.button(), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.editing.last_pixel = event.position().toPoint()
        if self._gesture is None:
            self._update_hover()
            return
        travel = (self.editing.pixel - self._pressed_at).manhattanLength()
        if not self._dragged and travel >= QApplication.startDragDistance() / 2:
            self._dragged = True
            self.viewport().setCursor(self._gesture.cursor)
            self.graph_scene.hover(None)
            if self._gesture.scrolls:
                self._edge_timer.start()
        if self._dragged:
            self._gesture.drag(self.editing.point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button and (gesture := self._end_gesture()):
            if self._dragged:
                gesture.drop()
            else:
                gesture.click()
        self._update_hover()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.editing.last_pixel = event.position().toPoint()
        hit = self._hit()
        if event.button() != _BUTTON.LeftButton or event.modifiers() or self._held_key:
            self.mousePressEvent(event)
        elif hit is None and (group := self.graph_scene.group_at(self.editing.point)):
            self._end_gesture()
            if not group.is_on_arrow(self.editing.point):
                self.name_entry.begin_group(group.name)
        elif hit is None:
            self._end_gesture()
            self.editing.add()
        elif hit.zone is Zone.BODY:
            self._end_gesture()
            self.name_entry.begin(hit.name)
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.name_entry.finish()
        super().wheelEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:  # the right button may be starting a drag
            self._open_menu()

    def _show_menu(self) -> None:
        scene, hit = self.graph_scene, self._hit()
        if hit:
            scene.select(scene.selected if hit.name in scene.selected else {hit.name}, hit.name)
        elif group := scene.group_at(self.editing.point):
            scene.select(scene.selected if group.selected else group.members)
        else:
            scene.select(())
            scene.show_selection((), self._wire())
        self._open_menu()

    def _open_menu(self) -> None:
        keys = "add paste - all tidy home"
        if self.graph_scene.selected:
            keys = "preview hide bypass output - rename duplicate - cut copy paste - "
            keys += "group ungroup fold - tidy frame - remove"
        elif self.graph_scene.selected_wire:
            keys = "add - remove"
        menu, pixel = QMenu(self), self.editing.pixel
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        # Opening the menu takes the pointer off the graph, and Add and Paste need to know where it was.
        menu.aboutToHide.connect(lambda: setattr(self.editing, "last_pixel", pixel))
        add_actions(menu, self.commands.listed(keys))
        menu.popup(self.viewport().mapToGlobal(pixel))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave and self._gesture is None:
            self.editing.last_pixel = None
            self.graph_scene.hover(None)
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            self.editing.last_pixel = event.pos()
            hit = self._hit()
            QToolTip.showText(
                event.globalPos(), theme.tip(tool_tip_for(hit, self.editing.point)) if hit else "", self
            )
            return True
        return super().viewportEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self.name_entry.isHidden() and self._handles_key(event):
            if event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress:  # here, because Qt would move the focus on Tab
                self._press(event)
                return True
        return super().event(event)

    def _handles_key(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Escape:
            return self._gesture is not None
        return (event.key() in _HELD_KEYS and not event.modifiers()) or bool(self.commands.for_key(event))

    def _press(self, event: QKeyEvent) -> None:
        action = self.commands.for_key(event)
        if event.key() == Qt.Key.Key_Escape:
            self._end_gesture()
        elif event.key() in _HELD_KEYS:
            self._held_key = event.key()
        elif self._gesture is None and action and (action.autoRepeat() or not event.isAutoRepeat()):
            action.trigger()
        if self._gesture is None:
            self._update_hover()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():
            return
        self.project.end_gesture()
        if event.key() == self._held_key:
            self._held_key = 0
            self.viewport().unsetCursor()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._held_key = 0
        if self._end_gesture():
            self._update_hover()
