"""The window's commands, and the menus and tool bar that offer them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QToolBar, QToolButton, QWidget

import plants
from plants.base.errors import SporelingError
from plants.graph import kit_use, sources
from plants.graph.randomise import checked_seed

from .. import exporting
from ..inspector.entry import Entry
from ..panels.node_tree import NodeTree
from ..system import preferences
from ..widgets import popups, theme
from ..widgets.commands import Command, Keys, add_actions
from . import files
from .project_dialogs import ProjectSettings, SaveTemplate
from .project_tab import ProjectTab

if TYPE_CHECKING:
    from .main_window import Window

_KEY = QKeySequence.StandardKey
_MENUS = {
    "&File": "start blank level open recent - save save_as template pack - ground kits update_kits update_species - "
    "export export_again - settings - close quit",
    "&Edit": "undo redo",
    "&Node": "",
    "&Randomise": "roll roll_node roll_layout - variations - refresh stop",
    "&View": "",
    "&Window": "next previous - reset",
    "&Help": "tips about",
}
_TIPS = """1. Pick a template on the start page.
2. Press Generate, then Randomise until a patch pleases. Past rolls wait in the strip below.
3. Click a node, such as Cap, and change its settings. Those that you set are locked, so Randomise keeps them.
4. Press Export.

In the viewport, drag to orbit, drag with the middle or right button to pan, and scroll to zoom. \
Click a plant to re-roll, move, pin or delete it.

A number can be a range, such as 0.8..1.2, that varies from plant to plant, or a formula, such as \
Controls.age * 2. The die beside a setting holds what Randomise may draw for it."""


def _general(window: Window) -> dict[str, Command]:
    about = f"Sporeling {plants.__version__}\nPatches of plants for games.\n\nMIT licence. What you generate is yours."
    return {
        "start": Command("&New from Template…", window.show_start, _KEY.New, "view-grid-outline"),
        "blank": Command("New &Blank Project", window.new_blank, "Ctrl+Shift+N"),
        "level": Command("New Blank &Level", window.new_level, (), "terrain"),
        "open": Command("&Open…", window.browse, _KEY.Open, "folder-open-outline"),
        "kits": Command("&Kits…", window.show_kits, "Ctrl+K", "shape-plus", "Make kits from your own meshes"),
        "quit": Command("&Quit", window.close, ("Ctrl+Q", _KEY.Quit)),
        "next": Command("&Next Tab", partial(window.step_tab, 1), ("Ctrl+PgDown", _KEY.NextChild)),
        "previous": Command("&Previous Tab", partial(window.step_tab, -1), ("Ctrl+PgUp", _KEY.PreviousChild)),
        "reset": Command("&Reset Layout", window.workspace.reset),
        "tips": Command("&Getting Started", lambda: popups.tell(window, _TIPS), _KEY.HelpContents),
        "about": Command("&About Sporeling", lambda: popups.tell(window, about)),
    }


def _on_project(window: Window) -> dict[str, Command]:
    def command(
        title: str,
        run: Callable[[ProjectTab], object],
        keys: Keys | tuple[Keys, ...] = (),
        icon: str = "",
        help: str = "",
        repeats: bool = False,
    ) -> Command:
        return Command(title, partial(window.with_tab, run), keys, icon, help, repeats=repeats)

    return {
        "save": command("&Save", lambda t: files.save(t.project, window), _KEY.Save, "content-save-outline"),
        "save_as": command("Save &As…", lambda t: files.save(t.project, window, ask=True), "Ctrl+Shift+S"),
        "template": command("Save as &Template…", lambda t: SaveTemplate(t.project, window).open()),
        "pack": command(
            "Pack Pro&ject…",
            lambda t: files.pack(t.project, window),
            help="Gather it and its files, to hand on",
        ),
        "ground": command(
            "Import &Ground…",
            lambda t: window.import_ground(t, files.ask_for_ground(window)),
            (),
            "terrain",
            "Grow on a model or a heightmap",
        ),
        "update_species": command(
            "Update Built-&in Species", ProjectTab.update_species, help="Take their templates as they are now"
        ),
        "update_kits": command(
            "&Update Built-in Kits", ProjectTab.update_kits, help="Take their newest revisions"
        ),
        "export": command("&Export…", lambda t: exporting.export(t.project, window), "Ctrl+E", "export"),
        "export_again": command(
            "E&xport Again", lambda t: exporting.export_again(t.project, window), "Ctrl+Shift+E"
        ),
        "settings": command("&Project Settings…", lambda t: ProjectSettings(t.project, window).open()),
        "close": command("&Close", window.close_tab, ("Ctrl+W", _KEY.Close)),
        "undo": command("&Undo", lambda t: t.project.undo(), _KEY.Undo, "undo", repeats=True),
        "redo": command(
            "&Redo", lambda t: t.project.redo(), (_KEY.Redo, "Ctrl+Shift+Z", "Ctrl+Y"), "redo", repeats=True
        ),
        "roll": command(
            "&Randomise", ProjectTab.roll, "Ctrl+R", "dice-5-outline", "Redraw every unlocked setting"
        ),
        "roll_node": command("Only the Selected &Node", ProjectTab.roll_node, "Ctrl+Shift+R"),
        "roll_layout": command("Only the &Layout", ProjectTab.roll_layout, "Ctrl+L"),
        "variations": command(
            "&Variations…",
            lambda t: t.variations.begin(),
            "Ctrl+U",
            "view-grid-plus-outline",
            "Breed towards a look",
        ),
        "stop": command("&Stop Generating", lambda t: t.project.cancel(), "Ctrl+."),
        "refresh": command("Re&load Kits and Models", lambda t: t.project.refresh(), "F5"),
    }


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._needing_project = _on_project(window)
        commands = {**_general(window), **self._needing_project}
        self.actions = {key: command.action(window) for key, command in commands.items()}
        self._recent = QMenu("Open &Recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        self.actions["recent"] = self._recent.menuAction()
        self.menus = {title: window.menuBar().addMenu(title) for title in _MENUS}
        docks = [dock.toggleViewAction() for dock in window.workspace.docks]
        for number, action in enumerate(docks, 1):
            action.setShortcut(f"Ctrl+{number}")
        add_actions(self.menus["&Window"], [*docks, None])
        for title, keys in _MENUS.items():
            add_actions(self.menus[title], self._picked(keys))
        self.roll_button = QPushButton(theme.icon("dice-5-outline", theme.ON_ACCENT), "")
        self.seed = Entry()
        self._fill_tool_bar(window.workspace.addToolBar("Tools"))

    def show_tab(self, tab: ProjectTab | None) -> None:
        for key in self._needing_project:
            self.actions[key].setEnabled(tab is not None)
        tree = self._window.workspace.nodes.panel(tab) if tab else None
        for title, actions in (
            ("&Node", tree.menu_actions() if isinstance(tree, NodeTree) else []),
            ("&View", tab.viewport.menu_actions() if tab else []),
        ):
            # Not `clear`, after which PySide takes the actions for deleted although their tabs still own them.
            for action in self.menus[title].actions():
                self.menus[title].removeAction(action)
            self.menus[title].setEnabled(bool(actions))
            add_actions(self.menus[title], actions)
        self.follow()

    def follow(self) -> None:
        """Bring titles and the seed up to date with the present project."""
        tab = self._window.tab
        labels = (tab.project.undo_label, tab.project.redo_label) if tab else (None, None)
        for key, label in zip(("undo", "redo"), labels, strict=True):
            self.actions[key].setEnabled(label is not None)
            self.actions[key].setText(
                f"&{key.capitalize()} {theme.escape_mnemonics(label or '')[:60]}".strip()
            )
        self.actions["update_species"].setEnabled(bool(tab and sources.outdated(tab.project.document)))
        self.actions["update_kits"].setEnabled(bool(tab and kit_use.outdated(tab.project.document)))
        title = "Generate" if tab and tab.is_fresh else "Randomise"
        self.actions["roll"].setText(f"&{title}")
        self.roll_button.setText(title)
        self.seed.show_text(str(tab.project.document.seed) if tab else "")

    def _picked(self, keys: str) -> list[QAction | None]:
        return [None if key == "-" else self.actions[key] for key in keys.split()]

    def _fill_tool_bar(self, bar: QToolBar) -> None:
        bar.setObjectName("Tools")
        bar.setMovable(False)
        bar.setIconSize(QSize(18, 18))
        self.roll_button.setProperty("primary", True)
        self.roll_button.setMinimumWidth(self.roll_button.fontMetrics().horizontalAdvance("Randomise") + 66)
        self.roll_button.setToolTip(self.actions["roll"].toolTip())
        self.roll_button.clicked.connect(self.actions["roll"].trigger)
        bar.addWidget(self.roll_button)
        self.actions["roll_node"].setIconText("This node")
        self.actions["roll_node"].setIcon(theme.icon("dice-1-outline"))
        self.actions["roll_layout"].setIconText("Layout")
        self.actions["roll_layout"].setIcon(theme.icon("scatter-plot-outline"))
        for key, what in (("roll_node", "the selected node"), ("roll_layout", "where the plants stand")):
            keys = self.actions[key].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            self.actions[key].setToolTip(f"Randomise only {what} ({keys})")
        add_actions(bar, self._picked("roll_node roll_layout variations -"))
        bar.addWidget(theme.label("Roll ", "muted"))
        self.seed.setFixedWidth(84)
        self.seed.setToolTip(
            "The number of this roll. Type one to get that roll again. The command line calls it --seed."
        )
        self.seed.entered.connect(self._enter_seed)
        bar.addWidget(self.seed)
        add_actions(bar, self._picked("- undo redo"))
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        graph = self._window.workspace.graph.toggleViewAction()
        graph.setIcon(theme.icon("sitemap-outline"))
        graph.setShortcuts([QKeySequence("Ctrl+G"), graph.shortcut()])
        graph.setToolTip("Show the nodes as a graph")
        add_actions(bar, [graph, *self._picked("ground kits - save export")])
        self.actions["ground"].setIconText("Ground")
        for action in (graph, *self._picked("roll_node roll_layout variations ground kits save export")):
            if action is not None and isinstance(button := bar.widgetForAction(action), QToolButton):
                button.setToolButtonStyle(theme.TEXT_BESIDE_ICON)

    def _enter_seed(self, text: str) -> None:
        def roll(tab: ProjectTab) -> None:
            digits = "".join(text.split()).replace(",", "")
            if not (digits.isdecimal() and len(digits) < 30):
                raise SporelingError("A roll's number is a whole number, such as 7.")
            tab.roll(checked_seed(int(digits)))

        self._window.with_tab(roll)
        self.follow()

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in preferences.recent_projects():
            self._recent.addAction(
                theme.escape_mnemonics(f"{path.name}  —  {path.parent}"), partial(self._window.open, path)
            )
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)
        else:
            self._recent.addSeparator()
            self._recent.addAction("Clear the List", self._clear_recent)

    def _clear_recent(self) -> None:
        preferences.clear_recent()
        if self._window.gallery.isVisible():
            self._window.gallery.refresh()
