"""The docks round the viewport. Each holds a panel for every open project, and shows the present one's."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QTabWidget, QWidget

from plants.editing.level_edits import levels

from ..inspector.grid import Inspector
from ..panels.layer_list import LayerList
from ..panels.node_tree import NodeTree
from ..system import preferences
from .project_tab import ProjectTab

_AREA = Qt.DockWidgetArea
_WIDEST_TREE = 0.28  # of the window, that long names may widen it to
_TALL = 800  # pixels, under which there is no room for the rolls as well as the graph
_LOWEST = 210  # pixels, for the graph and the table


def _graph(tab: ProjectTab) -> QWidget:
    from ..network import GraphView

    return GraphView(tab.project)


def _attributes(tab: ProjectTab) -> QWidget:
    from ..network import AttributeTable

    return AttributeTable(tab.project)


class _Stack(QStackedWidget):
    def __init__(self, size: QSize) -> None:
        super().__init__()
        self._size = size

    def sizeHint(self) -> QSize:
        return self._size


class Dock(QDockWidget):
    """It makes a project's panel only once that is to be seen."""

    closed = Signal()

    def __init__(self, title: str, make: Callable[[ProjectTab], QWidget], size: QSize) -> None:
        super().__init__(title)
        self.setObjectName(title)
        self.setFeatures(self.DockWidgetFeature.DockWidgetClosable | self.DockWidgetFeature.DockWidgetMovable)
        self._make = make
        self._panels: dict[ProjectTab, QWidget] = {}
        self._tab: ProjectTab | None = None
        self.stack = _Stack(size)
        self.setWidget(self.stack)
        self.visibilityChanged.connect(self._fill)
        self.toggleViewAction().triggered.connect(self._come_forward)

    def panel(self, tab: ProjectTab) -> QWidget:
        if tab not in self._panels:
            self._panels[tab] = self._make(tab)
            self.stack.addWidget(self._panels[tab])
        return self._panels[tab]

    def show_tab(self, tab: ProjectTab) -> None:
        self._tab = tab
        self._fill()

    def forget(self, tab: ProjectTab) -> None:
        if self._tab is tab:
            self._tab = None
        if (panel := self._panels.pop(tab, None)) is not None:
            self.stack.removeWidget(panel)
            panel.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def _come_forward(self, opened: bool) -> None:
        if opened and self._tab is not None:
            self.raise_()
            self._fill()
            self.panel(self._tab).setFocus()

    def _fill(self) -> None:
        if self._tab is not None and not self.isHidden():
            self.stack.setCurrentWidget(self.panel(self._tab))


class Workspace(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self._views = QStackedWidget()
        self.setCentralWidget(self._views)
        self.nodes = Dock("Nodes", self._node_tree, QSize(205, 400))
        self.layers = Dock("Layers", lambda tab: LayerList(tab.project), QSize(205, 400))
        self.properties = Dock("Properties", lambda tab: Inspector(tab.project), QSize(400, 400))
        self.rolls = Dock("Rolls", lambda tab: tab.rolls, QSize(600, 88))
        self.graph = Dock("Graph", _graph, QSize(640, 235))
        self.attributes = Dock("Attributes", _attributes, QSize(320, 235))
        for dock, lowest, highest in (
            (self.rolls, 88, 88),
            (self.graph, _LOWEST, 10_000),
            (self.attributes, _LOWEST, 10_000),
        ):
            dock.setFeatures(dock.features() | QDockWidget.DockWidgetFeature.DockWidgetVerticalTitleBar)
            dock.stack.setMinimumHeight(lowest)
            dock.stack.setMaximumHeight(highest)
        self.nodes.stack.setMinimumWidth(160)
        self.docks = (self.nodes, self.properties, self.rolls, self.graph, self.attributes, self.layers)
        self._arranged = self._is_level = False
        self._tab: ProjectTab | None = None
        self._fitted = 0  # the width that names last asked for
        self._rolls_gave_way = self._layers_wait = False
        self._place_docks()
        for dock in (self.graph, self.attributes):
            dock.toggleViewAction().triggered.connect(self._share_height)
            dock.closed.connect(self._share_height, Qt.ConnectionType.QueuedConnection)

    def _node_tree(self, tab: ProjectTab) -> QWidget:
        tree = NodeTree(tab.project)
        tree.rebuilt.connect(self._fit_names)
        return tree

    def _fit_names(self) -> None:
        """Widen the tree when its names grow. If the artist then narrows it, it stays so."""
        if self._tab is None or not self.isVisible() or self.nodes.isHidden():
            return
        tree = self.nodes.panel(self._tab)
        needed = min(tree.needed_width, int(_WIDEST_TREE * self.width())) if isinstance(tree, NodeTree) else 0
        if needed > max(self._fitted, self.nodes.width()):
            self.resizeDocks([self.nodes], [needed], Qt.Orientation.Horizontal)
        self._fitted = needed

    def _share_height(self) -> None:
        """In a low window the rolls give way to the graph and the table, and not the viewport."""
        is_open = not (self.graph.isHidden() and self.attributes.isHidden())
        if is_open and self.height() < _TALL and not self.rolls.isHidden():
            self._rolls_gave_way = True
            self.rolls.hide()
            self.resizeDocks([self.graph, self.attributes], [_LOWEST, _LOWEST], Qt.Orientation.Vertical)
        elif not is_open and self._rolls_gave_way:
            self._rolls_gave_way = False
            self.rolls.show()

    def showEvent(self, event: QShowEvent) -> None:
        # Not sooner: until it is shown it has no size, and the docks would be squeezed to fit that.
        if not self._arranged:
            self._arranged = True
            if not self.restoreState(preferences.layout("docks")):
                self._size_docks()
            self._show_layers()
            self._share_height()
        elif self._layers_wait:
            self._show_layers()
        QTimer.singleShot(0, self, self._fit_names)  # once the docks have their sizes

    def keep_layout(self) -> None:
        if self._arranged:
            if self._rolls_gave_way:
                self.rolls.show()
            preferences.keep_layout("docks", self.saveState())

    def reset(self) -> None:
        """Put every dock where it is at first."""
        self._place_docks()
        self._size_docks()
        self._show_layers()
        self._fitted, self._rolls_gave_way = 0, False
        QTimer.singleShot(0, self, self._fit_names)

    def _follow_level(self) -> None:
        if self._is_level != (is_level := bool(self._tab and levels(self._tab.project.document))):
            self._is_level = is_level
            self._show_layers()

    def _show_layers(self) -> None:
        """The layer list is there for as long as the project has a Level."""
        self.layers.toggleViewAction().setEnabled(self._is_level)
        self.layers.setVisible(self._is_level)
        self._layers_wait = (
            self._is_level and not self.isVisible()
        )  # behind the start page, raising does nothing
        if self._is_level:
            self.layers.raise_()

    def _place_docks(self) -> None:
        self.setCorner(Qt.Corner.BottomLeftCorner, _AREA.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _AREA.RightDockWidgetArea)
        for dock in self.docks:
            dock.setFloating(False)
        self.addDockWidget(_AREA.LeftDockWidgetArea, self.nodes)
        self.addDockWidget(_AREA.RightDockWidgetArea, self.properties)
        for dock in (self.graph, self.rolls):
            self.addDockWidget(_AREA.BottomDockWidgetArea, dock, Qt.Orientation.Vertical)
        self.tabifyDockWidget(self.graph, self.attributes)
        self.tabifyDockWidget(self.nodes, self.layers)
        self.setTabPosition(_AREA.LeftDockWidgetArea, QTabWidget.TabPosition.North)
        for dock in self.docks:
            dock.setVisible(dock not in (self.graph, self.attributes, self.layers))

    def _size_docks(self) -> None:
        self.resizeDocks([self.nodes, self.properties], [235, 400], Qt.Orientation.Horizontal)

    def show_tab(self, tab: ProjectTab) -> None:
        if self._views.indexOf(tab) < 0:
            self._views.addWidget(tab)
            self.rolls.panel(tab)  # it keeps rolls while its dock is closed, too
            tab.project.document_changed.connect(self._follow_level)
        self._views.setCurrentWidget(tab)
        self._tab = tab
        self._follow_level()
        for dock in self.docks:
            dock.show_tab(tab)
        self._fit_names()

    def forget(self, tab: ProjectTab) -> None:
        self._tab = None if self._tab is tab else self._tab
        for dock in self.docks:
            dock.forget(tab)
        self._views.removeWidget(tab)
