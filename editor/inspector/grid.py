"""The property grid: the selected node's settings, under their headings."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QScrollArea, QVBoxLayout, QWidget

from plants.editing.rolling import all_locked, with_locks
from plants.graph.document import NodeData

from ..panels.node_search import summary
from ..project.open_project import OpenProject
from ..widgets import theme
from .control_dialog import ControlDialog
from .row import LOCKED, UNLOCKED, Row
from .source_field import OverrideButtons

_OPEN_GROUPS = 3
_ABOUT_CONTROLS = "This project's main settings. For the rest, click a node in the tree."


class _Heading(QPushButton):
    def __init__(self, group: str) -> None:
        super().__init__(theme.escape_mnemonics(group))
        self.setProperty("heading", True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.lock = theme.tool_button("lock", "Lock or unlock all that Randomise changes under this heading")
        self.lock.setProperty("quiet", True)
        self.lock.setFixedSize(21, 21)
        self._state: object = None
        corner = QHBoxLayout(self)
        corner.setContentsMargins(0, 0, 37, 0)  # over the locks of the rows
        corner.addWidget(self.lock, alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)

    def show_state(self, is_open: bool, lockable: bool, locked: bool) -> None:
        if self._state != (is_open, lockable, locked):
            self._state = (is_open, lockable, locked)
            self.setIcon(theme.icon("chevron-down" if is_open else "chevron-right", theme.MUTED))
            self.lock.setVisible(lockable)
            self.lock.setIcon(theme.icon(*(LOCKED if locked else (UNLOCKED, theme.FAINT))))


class _NodeForm(QWidget):
    """The rows of one node. Each is made when it is first to be seen, as a Part has dozens."""

    def __init__(self, project: OpenProject, node: NodeData, toggled: set[tuple[str, str]]) -> None:
        """`toggled` holds the (kind, group) of each heading that the user has opened or closed."""
        super().__init__()
        self.node = node
        self.rows: dict[str, Row] = {}
        self.headings: dict[str, _Heading] = {}
        self.settings = {name: setting for name, setting in node.settings.items() if not setting.hidden}
        self._project, self._toggled = project, toggled
        self._words: list[str] = []
        self._idle: Mapping[str, str] = {}
        self._groups = {setting.group: QVBoxLayout() for setting in self.settings.values()}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 0, 5, 10)
        layout.setSpacing(3)
        for group in sorted(self._groups, key=bool):
            if group:
                self.headings[group] = heading = _Heading(group)
                heading.lock.clicked.connect(partial(self._lock, group))
                heading.clicked.connect(partial(self._fold, group))
                layout.addWidget(heading)
            layout.addLayout(self._groups[group])
        if node.declaration.extendable:
            add = QPushButton(theme.icon("plus"), "Add Control…")
            add.clicked.connect(lambda: ControlDialog(project, self.node.name, None, self).open())
            layout.addSpacing(8)
            layout.addWidget(add, alignment=Qt.AlignmentFlag.AlignLeft)
        if node.copy is not None:
            layout.addWidget(OverrideButtons(project, lambda: self.node))
        layout.addStretch()

    def show_node(self, node: NodeData, search: str) -> None:
        self.node, self._words = node, search.casefold().split()
        self._idle = node.declaration.idle_settings(node, self._project.document)
        for row in self.rows.values():
            row.show_node(node)
        self._update_visible_rows()

    def _fold(self, group: str) -> None:
        self._toggled ^= {(self.node.kind, group)}
        self._update_visible_rows()

    def _settings_with_ranges(self, group: str) -> list[str]:
        return [name for name in self.node.ranges if self.node.setting(name).group == group]

    def _lock(self, group: str) -> None:
        locked = not all_locked(self.node, self._settings_with_ranges(group))
        changed = with_locks(
            self._project.document, self.node.name, self._settings_with_ranges(group), locked
        )
        self._project.apply(changed, f"{'Lock' if locked else 'Unlock'} {self.node.name} {group.lower()}")

    def _is_open(self, group: str) -> bool:
        groups = dict.fromkeys(s.group for name, s in self.settings.items() if name not in self._idle)
        at_first = group in list(groups)[:_OPEN_GROUPS]
        return not group or bool(self._words) or at_first != ((self.node.kind, group) in self._toggled)

    def _update_visible_rows(self) -> None:
        used, above = set(), dict.fromkeys(self._groups, 0)
        for name, setting in self.settings.items():
            text = f"{name} {setting.group} {setting.help}".casefold()
            is_idle = name in self._idle or self.node.overruled_by(name)
            wanted = not is_idle and all(word in text for word in self._words)
            shown = wanted and self._is_open(setting.group)
            if wanted:
                used.add(setting.group)
            if shown and name not in self.rows:
                self.rows[name] = Row(self._project, self.node, name)
                self._groups[setting.group].insertWidget(above[setting.group], self.rows[name])
            if name in self.rows:
                self.rows[name].setVisible(shown)
                above[setting.group] += 1
        for group, heading in self.headings.items():
            heading.setVisible(group in used)
            ranged = self._settings_with_ranges(group)
            heading.show_state(self._is_open(group), bool(ranged), all_locked(self.node, ranged))


class Inspector(QWidget):
    def __init__(self, project: OpenProject, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("panel", True)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setMinimumWidth(350)
        self._project = project
        self._form: _NodeForm | None = None
        self._toggled: set[tuple[str, str]] = set()
        self.title, self._about = theme.label(tone="heading"), theme.label(tone="muted", wrap=True)
        self.title.setMinimumWidth(40)
        self.search = QLineEdit(placeholderText="Find a setting", clearButtonEnabled=True)
        self.search.setFixedWidth(140)
        self.search.setAcceptDrops(False)
        self.scroll_area = QScrollArea(widgetResizable=True)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        top, head, layout = QHBoxLayout(), QVBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.title, 1)
        top.addWidget(self.search)
        head.setContentsMargins(10, 8, 10, 2)
        head.addLayout(top)
        head.addWidget(self._about)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(head)
        layout.addWidget(self.scroll_area, 1)
        self.search.textChanged.connect(self._sync)
        project.document_changed.connect(self._sync)
        project.selection_changed.connect(self._sync)
        self._sync()

    def node_at(self, point: QPoint) -> str:
        return self._project.selected

    @property
    def rows(self) -> dict[str, Row]:
        return self._form.rows if self._form else {}

    def _sync(self) -> None:
        node = self._project.document.by_name.get(self._project.selected)
        if self._form is not None and (node is None or not self._has_same_rows(self._form.node, node)):
            # Later, because one of its own widgets may be what made the change.
            old = self._form
            self._form = None
            self.scroll_area.takeWidget()
            old.setParent(self)
            old.deleteLater()
            self.search.clear()
        if node is None:
            self.title.setText("Nothing selected")
            self._about.setText("Click a node to see its settings.")
            self.search.hide()
            return
        if self._form is None:
            self._form = _NodeForm(self._project, node, self._toggled)
            self.scroll_area.setWidget(self._form)
            self._about.setText(_ABOUT_CONTROLS if node.controls else summary(node.declaration))
            self.search.setVisible(len(self._form.settings) > 8)
        self.title.setText(node.name if node.name.startswith(node.kind) else f"{node.name}  ·  {node.kind}")
        self._form.show_node(node, self.search.text())

    def _has_same_rows(self, old: NodeData, new: NodeData) -> bool:
        """A renamed node keeps its rows: the click that ends the renaming may have gone into one."""
        renamed = old.salt == new.salt and old.name not in self._project.document.by_name
        same_node = (old.name == new.name or renamed) and old.kind == new.kind
        same_source = old.copy == new.copy and old.settings.keys() == new.settings.keys()
        return same_node and same_source and list(old.controls.items()) == list(new.controls.items())
