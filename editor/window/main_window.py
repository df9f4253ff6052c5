"""The main window: a start page, and a tab for each open project."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from plants.base.errors import SporelingError
from plants.base.identity import same_file
from plants.editing.layer_edits import blank_level
from plants.editing.level_edits import levels
from plants.graph.document import Document

from ..panels.gallery import Gallery
from ..panels.layer_list import add_layers
from ..panels.notice import Notice
from ..project.autosave import Autosave, Leftovers
from ..project.open_project import OpenProject
from ..system import preferences
from ..widgets import popups, theme
from ..widgets.commands import finish_typing
from . import files
from .file_drops import LAYER, give_image, give_layers, node_under
from .ground_dialog import ask_about_heightmap, import_ground
from .menus import Menus
from .project_tab import ProjectTab
from .source_files import editable_source
from .workspace import Workspace

if TYPE_CHECKING:
    from ..kitpanel import KitPanel

_KIT, _SCATTER, _GROUND = "Add to a Kit", "Scatter It", "Use as Ground"


class Window(QMainWindow):
    def __init__(self, projects: Sequence[OpenProject] = ()) -> None:
        super().__init__()
        self.tabs: list[ProjectTab] = []  # in the order of the bar, after the start page
        self.tab: ProjectTab | None = None  # None on the start page
        self.gallery = Gallery(
            {
                "Open…": ("folder-open-outline", self.browse),
                "Blank Project": ("plus", self.new_blank),
                "Blank Level": ("terrain", self.new_level),
            }
        )
        self.workspace = Workspace()
        self.notice = Notice()
        self.bar = QTabBar(expanding=False, elideMode=Qt.TextElideMode.ElideRight, usesScrollButtons=True)
        self.bar.addTab(theme.icon("view-grid-outline"), "Templates")
        self.autosave = Autosave(self)
        self.menus = Menus(self)
        self._pages, self._statuses = QStackedWidget(), QStackedWidget()
        self._lay_out()
        self.setAcceptDrops(True)
        self.setWindowIcon(theme.icon("mushroom", theme.ACCENT))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize() - QSize(0, 30)))
        self.restoreGeometry(preferences.layout("window"))
        self.gallery.chosen.connect(self.open)
        self.bar.currentChanged.connect(self._switch)
        self.autosave.failed.connect(self._warn)
        self._switch()
        for project in projects:
            self.add(project)
        self._leftovers = Leftovers()
        self._offer_leftovers()

    def open(self, source: str | Path) -> ProjectTab | None:
        """A template by name, a project file or a model file. What cannot be opened gets a message."""
        for tab in self.tabs:
            if isinstance(source, Path) and same_file(tab.project.path, source):
                self.show_tab(tab)
                return tab
        try:
            return self.add(files.opened(source, self))
        except SporelingError as error:
            popups.tell(self, str(error))
            return None

    def add(self, project: OpenProject) -> ProjectTab:
        tab = ProjectTab(project)
        self.tabs.append(tab)
        self.autosave.watch(project)
        self._statuses.addWidget(tab.status)
        close = theme.tool_button("close", "Close this project")
        close.setIconSize(QSize(12, 12))
        close.clicked.connect(partial(self.close_tab, tab))
        self.bar.setTabButton(self.bar.addTab(""), QTabBar.ButtonPosition.RightSide, close)
        project.saved_changed.connect(self._retitle)
        project.source_wanted.connect(partial(self.open_source, tab))
        tab.rolled.connect(self.menus.follow)
        self.show_tab(tab)
        return tab

    def open_source(self, tab: ProjectTab, name: str) -> ProjectTab | None:
        """The source of a Species, in a tab of its own. A template is first saved as a file for it to follow."""
        try:
            path = editable_source(tab.project, name, self)
        except SporelingError as error:
            tab.show_message(str(error))
            return None
        if opened := self.open(path) if path else None:
            opened.show_message(f"Save this, and {name} in “{tab.project.name}” follows.")
        return opened

    def new_blank(self) -> ProjectTab:
        return self.add(OpenProject(Document()))

    def new_level(self) -> ProjectTab:
        return self.add(OpenProject(blank_level()))

    def browse(self) -> None:
        for path in files.ask_to_open(self):
            self.open(path)

    def show_start(self) -> None:
        self.bar.setCurrentIndex(0)

    def show_tab(self, tab: ProjectTab) -> None:
        self.bar.setCurrentIndex(self.tabs.index(tab) + 1)

    def step_tab(self, step: int) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + step) % self.bar.count())

    def with_tab(self, run: Callable[[ProjectTab], object]) -> None:
        """Do something to the present project, and say why if it is refused."""
        if (tab := self.tab) is not None:
            try:
                run(tab)
            except SporelingError as error:
                tab.show_message(str(error))

    def close_tab(self, tab: ProjectTab) -> None:
        if self._may_close(tab):
            self._remove(tab)

    @cached_property
    def kits(self) -> KitPanel:
        from ..kitpanel import KitPanel

        panel = KitPanel(self)
        panel.setWindowFlag(Qt.WindowType.Window)
        panel.setWindowTitle("Kits")
        panel.resize(QSize(1060, 660).boundedTo(self.size()))
        panel.set_project(self.tab.project if self.tab else None)
        panel.kits_changed.connect(self._refresh_all)
        panel.wants_showing.connect(self.show_kits)
        return panel

    def show_kits(self) -> None:
        self.kits.show()
        self.kits.raise_()
        self.kits.activateWindow()

    def import_ground(self, tab: ProjectTab, path: Path | None) -> None:
        if path is not None and files.is_image(path):
            ask_about_heightmap(tab.project, path, self)
        elif path is not None:
            import_ground(tab.project, self, path)

    def take_files(self, paths: Sequence[Path], node: str = "") -> None:
        """Deal with dropped files: a node takes an image, projects open, and the user says what models are for."""
        if self.tab is not None and give_image(self.tab.project, self, node, paths):
            return
        if self.tab is not None and give_layers(self.tab.project, self, paths):
            return
        models = [path for path in paths if files.is_model(path)]
        for path in paths:
            if files.is_image(path) and self.tab is not None and len(paths) == 1:
                self.with_tab(partial(self.import_ground, path=path))
            elif path not in models and not (
                models and path.suffix.lower() != ".plant"
            ):  # a model's textures
                self.open(path)
        if not models:
            return
        uses = [_KIT, _SCATTER, *([_GROUND] if self.tab is not None and len(models) == 1 else [])]
        what = models[0].name if len(models) == 1 else f"these {len(models)} models"
        on_level = [LAYER] if self.tab is not None and levels(self.tab.project.document) else []
        answer = popups.ask(self, f"What would you like to do with {what}?", [*on_level, *uses])
        if answer == LAYER:
            self.with_tab(lambda tab: add_layers(tab.project, self, models))
        elif answer == _KIT:
            self.show_kits()
            self.kits.add_files(models)
        elif answer == _GROUND:
            self.with_tab(partial(self.import_ground, path=models[0]))
        elif answer == _SCATTER:
            for path in models:
                self.open(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        node = node_under(self, event.position().toPoint())
        # Later, or the program that they came from would hang until any question is answered.
        QTimer.singleShot(0, self, lambda: self.take_files(paths, node))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if all(map(self._may_close, self.tabs)):
            preferences.keep_layout("window", self.saveGeometry())
            self.workspace.keep_layout()
            self.hide()
            for tab in self.tabs[::-1]:
                self._remove(tab)
            if "kits" in vars(self):
                self.kits.close()
            self.autosave.close()
            self._leftovers.release()
            event.accept()

    def _lay_out(self) -> None:
        self._pages.addWidget(self.gallery)
        self._pages.addWidget(self.workspace)
        self._statuses.addWidget(QWidget())
        self.statusBar().addPermanentWidget(self._statuses, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        top = QHBoxLayout()
        top.addWidget(self.bar, 1)
        centre = QWidget()
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addLayout(top)
        column.addWidget(self.notice)
        column.addWidget(self._pages, 1)
        self.setCentralWidget(centre)

    def _may_close(self, tab: ProjectTab) -> bool:
        finish_typing()
        if tab.project.unsaved:
            self.show_tab(tab)
        return files.may_close(tab.project, self)

    def _remove(self, tab: ProjectTab) -> None:
        index = self.tabs.index(tab)
        self.autosave.forget(tab.project)
        del self.tabs[index]
        self.bar.removeTab(index + 1)
        self._switch()
        self.workspace.forget(tab)
        self._statuses.removeWidget(tab.status)
        tab.release()
        tab.status.deleteLater()
        tab.deleteLater()

    def _switch(self) -> None:
        if self.tab is not None:
            self.tab.keep_picture()
        index = self.bar.currentIndex()
        self.tab = tab = self.tabs[index - 1] if index > 0 else None
        if tab is not None:
            self.workspace.show_tab(tab)
            tab.viewport.setFocus()
        self._pages.setCurrentWidget(self.workspace if tab else self.gallery)
        self._statuses.setCurrentIndex(self._statuses.indexOf(tab.status) if tab else 0)
        if "kits" in vars(self):
            self.kits.set_project(tab.project if tab else None)
        self.menus.show_tab(tab)
        self._retitle()

    def _retitle(self) -> None:
        for index, tab in enumerate(self.tabs, 1):
            text = theme.escape_mnemonics(tab.project.name)[:40] + (" •" if tab.project.unsaved else "")
            if text != self.bar.tabText(index):
                self.bar.setTabText(index, text)
            self.bar.setTabToolTip(index, theme.tip(str(tab.project.path or "Not saved yet")))
        project = self.tab.project if self.tab else None
        name = " ".join(project.name.replace("[*]", "").split()) if project else ""
        self.setWindowTitle(f"{name}[*] — Sporeling" if name else "[*]Sporeling")
        self.setWindowModified(project is not None and project.unsaved)
        self.menus.follow()

    def _refresh_all(self) -> None:
        for tab in self.tabs:
            tab.project.refresh()

    def _warn(self, text: str) -> None:
        if not self._leftovers.projects:
            self.notice.show_message(text, "warning", {"Dismiss": self.notice.hide})

    def _offer_leftovers(self) -> None:
        if names := ", ".join(f"“{project.name}”" for project in self._leftovers.projects):
            text = f"Sporeling did not close properly, but it kept your unsaved work on {names}."
            self.notice.show_message(text, "news", {"Recover": self._recover, "Discard": self._discard})

    def _recover(self) -> None:
        self.notice.hide()
        for rescued in self._leftovers.projects:
            project = self.add(OpenProject(rescued.document, rescued.path, rescued.name)).project
            project.digest = rescued.digest
            project.mark_unsaved()
        if self.autosave.flush():
            self._leftovers.discard()

    def _discard(self) -> None:
        self.notice.hide()
        self._leftovers.discard()
