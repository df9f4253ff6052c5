"""The graph's commands, for its keys, its tool strip and its menu."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence

from plants.editing.row_edits import can_hide

from ..panels.node_icons import BYPASS_ICON
from ..widgets.commands import DELETE_KEYS, Command
from .editing import Editing

_KEYS = QKeySequence.StandardKey


class Actions(QObject):
    def __init__(self, editing: Editing, rename: Callable[[], None]) -> None:
        super().__init__(editing.view)
        scene, project, view = editing.graph_scene, editing.project, editing.view
        self._graph_scene = scene
        commands = {
            "add": Command("&Add Node…", editing.add, ("Tab", "Shift+A"), "plus"),
            "rename": Command("Re&name", rename, "F2", "pencil-outline"),
            "preview": Command("&Preview", lambda: editing.preview(project.selected), "P", "monitor-eye"),
            "bypass": Command("&Bypass", lambda: editing.bypass(scene.selected), ("B", "M"), BYPASS_ICON),
            "hide": Command("&Hide", lambda: editing.hide(scene.selected), "Ctrl+Shift+H", "eye-off-outline"),
            "group": Command(
                "&Group", editing.group, "G", "group", "Put a named frame round the selected nodes"
            ),
            "ungroup": Command("&Ungroup", editing.ungroup, "Shift+G", "ungroup"),
            "fold": Command(
                "Fold or Op&en Group", lambda: editing.fold(scene.selected), "C", "arrow-collapse"
            ),
            "output": Command(
                "Make It the &Output", lambda: editing.make_output(project.selected), "O", "flag-outline"
            ),
            "cut": Command("Cu&t", editing.cut, _KEYS.Cut, "content-cut"),
            "copy": Command("&Copy", editing.copy, _KEYS.Copy, "content-copy"),
            "paste": Command("Pa&ste", editing.paste, _KEYS.Paste, "content-paste"),
            "duplicate": Command("&Duplicate", editing.duplicate, ("Ctrl+D", "Shift+D"), "content-duplicate"),
            "remove": Command("&Remove", editing.remove, (*DELETE_KEYS, "X"), "delete-outline"),
            "all": Command("Select A&ll", lambda: scene.select(scene.nodes), (_KEYS.SelectAll, "A")),
            "tidy": Command("T&idy", editing.tidy, "L", "sitemap-outline", "Tidy the selected nodes, or all"),
            "frame": Command("&Frame Selection", lambda: editing.frame(scene.selected), "F", "crosshairs"),
            "home": Command("Fra&me All", editing.frame, ("Home", "H"), "fit-to-screen-outline"),
            "in": Command("Zoom In", lambda: view.zoom_by(1.25), ("+", "=", "Shift++"), repeats=True),
            "out": Command("Zoom Out", lambda: view.zoom_by(0.8), "-", repeats=True),
            "left": Command("Move Left", lambda: editing.nudge(-1, 0), "Left", repeats=True),
            "right": Command("Move Right", lambda: editing.nudge(1, 0), "Right", repeats=True),
            "up": Command("Move Up", lambda: editing.nudge(0, -1), "Up", repeats=True),
            "down": Command("Move Down", lambda: editing.nudge(0, 1), "Down", repeats=True),
        }
        self.named = {key: command.action(self) for key, command in commands.items()}
        for action in self.named.values():
            # The canvas hands its keys to `for_key`. As shortcuts they would clash with the window's.
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.setShortcutVisibleInContextMenu(True)
        scene.selection_changed.connect(self._enable)
        project.selection_changed.connect(self._enable)

    def listed(self, keys: str) -> list[QAction | None]:
        """The actions that these words name, with None for each `-`."""
        return [self.named.get(key) for key in keys.split()]

    def for_key(self, event: QKeyEvent) -> QAction | None:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        pressed = QKeySequence(event.key() | modifiers.value)
        return next((action for action in self.named.values() if pressed in action.shortcuts()), None)

    def _enable(self) -> None:
        scene, name = self._graph_scene, self._graph_scene.project.selected
        look = scene.nodes[name].appearance if name in scene.selected else None
        shows = look is not None and look.data != "nothing"
        document = scene.project.document
        allowed = {
            **dict.fromkeys(("add", "paste", "in", "out"), True),
            **dict.fromkeys(("all", "tidy", "frame", "home"), bool(scene.nodes)),
            "rename": look is not None,
            "preview": shows,
            "output": shows and name != scene.project.document.output,
            "bypass": any(scene.nodes[each].appearance.data != "nothing" for each in scene.selected),
            "hide": any(each in document.by_name and can_hide(document, each) for each in scene.selected),
            **dict.fromkeys(
                ("ungroup", "fold"), any(group.members & scene.selected for group in scene.groups.values())
            ),
            "remove": bool(scene.selected or scene.selected_wire),
        }
        for key, action in self.named.items():
            action.setEnabled(allowed.get(key, bool(scene.selected)))
        self.named["preview"].setText("Stop &Previewing" if look and look.previewed else "&Preview")
        self.named["hide"].setText("Stop &Hiding" if look and look.hidden else "&Hide")
        self.named["bypass"].setText("Stop &Bypassing" if look and look.bypassed else "&Bypass")
