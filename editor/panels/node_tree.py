"""The node tree: each node over the nodes that feed it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QMenu,
    QToolBar,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from plants.base.errors import NodeError, SporelingError
from plants.editing import row_edits, tree_edits
from plants.editing.rolling import all_locked, with_locks
from plants.editing.tree_edits import Place
from plants.graph import edits
from plants.graph.document import Document, NodeData

from ..project import clipboard
from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.commands import DELETE_KEYS, Command, add_actions, describe_nodes
from .node_search import ask_kind
from .tree_rows import EYE, NAME, Mark, NodeRow, NodeRows

_ONLY_THIS_ROW = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
_OVERVIEW = 30  # nodes, over which the tree opens on its top two levels


class NodeTree(QWidget):
    """Several rows can be selected here. The project knows only the current one, for the other panels."""

    rebuilt = Signal()

    def __init__(self, project: OpenProject, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._project = project
        self._outline: object = None
        self._syncing = False
        self._closed: set[str] = set()  # folded nodes, remembered while an edit has taken them away
        self.items: list[NodeRow] = []
        self.tree = tree = NodeRows()
        self.feeds = QMenu("&Feeds", self)
        self.feeds.aboutToShow.connect(self._list_inputs)
        self.commands = self._commands()
        tools = QToolBar(iconSize=QSize(16, 16))
        add_actions(tools, [self.commands[key] for key in ("add", "duplicate", "remove", "up", "down")])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(tools)
        layout.addWidget(tree)
        tree.currentItemChanged.connect(self._select)
        tree.itemSelectionChanged.connect(self._select)
        tree.itemClicked.connect(self._click)
        tree.itemDoubleClicked.connect(lambda _, column: self._rename() if column == NAME else None)
        tree.itemDelegate().closeEditor.connect(self._renamed, Qt.ConnectionType.QueuedConnection)
        tree.customContextMenuRequested.connect(self._show_menu)
        tree.dropped.connect(self._drop)
        for signal in (project.document_changed, project.selection_changed):
            signal.connect(self._sync)
        for signal in (project.problems_changed, project.view_changed):
            signal.connect(self._decorate)
        self._sync()

    def item(self, name: str) -> NodeRow:
        return next(item for item in self.items if item.place.name == name)

    def node_at(self, point: QPoint) -> str:
        item = self.tree.itemAt(self.tree.viewport().mapFrom(self, point))
        return item.place.name if isinstance(item, NodeRow) else ""

    @property
    def place(self) -> Place | None:
        item = self.tree.currentItem()
        return item.place if isinstance(item, NodeRow) else None

    @property
    def places(self) -> list[Place]:
        """The selected rows, from the top."""
        return [item.place for item in self.items if item.isSelected()]

    @property
    def needed_width(self) -> int:
        return self.tree.width_for(self.items)

    def menu_actions(self) -> list[QAction | None]:
        keys = (
            "add inside around - cut copy paste duplicate - rename up down feeds - "
            "lock hide bypass preview output - remove prune"
        )
        return [self.commands.get(key) for key in keys.split()]

    def _commands(self) -> dict[str, QAction]:
        def edit(verb: str, change: Callable[[Document, Place], Document]) -> Callable[[], None]:
            return partial(self._edit, verb, change)

        def on_names(verb: str, change: Callable[[Document, list[str]], Document]) -> Callable[[], object]:
            return partial(self._edit_rows, verb, lambda d, places: change(d, [at.name for at in places]))

        keys = QKeySequence.StandardKey
        commands = {
            "add": Command("&Add Node…", partial(self._add, tree_edits.add_node), "Ctrl+Shift+A", "plus"),
            "inside": Command("Add &Inside…", partial(self._add, tree_edits.add_inside)),
            "around": Command("Add Ar&ound…", partial(self._add, tree_edits.wrap_node)),
            "rename": Command("Re&name", self._rename, "F2", "pencil-outline"),
            "duplicate": Command("&Duplicate", self._duplicate, "Ctrl+D", "content-duplicate"),
            "up": Command(
                "Move &Up", edit("Move", partial(tree_edits.shift_row, step=-1)), "Ctrl+Up", "arrow-up"
            ),
            "down": Command(
                "Move Do&wn", edit("Move", partial(tree_edits.shift_row, step=1)), "Ctrl+Down", "arrow-down"
            ),
            "lock": Command(
                "&Lock All Its Settings",
                on_names("Lock or unlock", _toggle_locks),
                "Ctrl+Shift+L",
                checkable=True,
            ),
            "hide": Command(
                "&Hide", on_names("Hide or show", row_edits.toggle_hidden), "Ctrl+Shift+H", checkable=True
            ),
            "bypass": Command(
                "&Bypass", on_names("Bypass", row_edits.toggle_bypass), "Ctrl+B", checkable=True
            ),
            "preview": Command("&Preview Only This", self._preview, "Ctrl+P", checkable=True),
            "output": Command(
                "&Make It the Output", edit("Output", lambda d, at: replace(d, output=at.name))
            ),
            "cut": Command("Cu&t", self._cut, keys.Cut, "content-cut"),
            "copy": Command("&Copy", self._copy, keys.Copy, "content-copy"),
            "paste": Command("Pa&ste", self._paste, keys.Paste, "content-paste"),
            "remove": Command(
                "&Remove",
                partial(self._edit_rows, "Remove", row_edits.remove_rows),
                DELETE_KEYS,
                "delete-outline",
            ),
            "prune": Command(
                "Remove with All Insid&e", partial(self._edit_rows, "Remove", row_edits.prune_rows)
            ),
        }
        actions = {key: command.action(self) for key, command in commands.items()}
        actions["feeds"] = self.feeds.menuAction()
        # Elsewhere these keys are for a single plant, a table or text.
        for key in ("remove", "cut", "copy", "paste"):
            actions[key].setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.addActions(list(actions.values()))
        return actions

    def _edit(self, verb: str, change: Callable[[Document, Place], Document]) -> None:
        if (place := self.place) is not None:
            self._project.edit(lambda document: change(document, place), f"{verb} {place.name}")

    def _edit_rows(self, verb: str, change: Callable[[Document, Sequence[Place]], Document]) -> bool:
        places = self.places
        label = f"{verb} {describe_nodes({place.name for place in places})}"
        return bool(places) and self._project.edit(lambda document: change(document, places), label)

    def _add(self, way: Callable[[Document, str, Place], Document]) -> None:
        kind = ask_kind(self, self.tree.mapToGlobal(QPoint(8, 0)))
        if kind and self._project.edit(lambda d: way(d, kind, self.place), f"Add {kind}"):  # type: ignore[arg-type]
            document = self._project.document
            new = document.nodes[-1]
            self._project.select(new.name)
            if new.declaration.gives != "nothing" and not _reaches(document, new, self._project.previewed):
                self._project.preview("" if _reaches(document, new, document.output) else new.name)

    def _duplicate(self) -> None:
        before = self._project.document
        if self._edit_rows("Duplicate", row_edits.duplicate_rows):
            self._select_new(before)

    def _copy(self) -> bool:
        document = self._project.document
        try:
            clipboard.copy(document, {node.name for at in self.places for node in document.below(at.name)})
        except SporelingError as error:
            self._project.message.emit(str(error))
            return False
        return True

    def _cut(self) -> None:
        if self._copy():
            self._edit_rows("Cut", row_edits.prune_rows)

    def _paste(self) -> None:
        project, before = self._project, self._project.document
        put = partial(row_edits.paste_rows, place=self.place)
        if project.edit(partial(clipboard.pasted, put=put, tell=project.message.emit), "Paste"):
            self._select_new(before)

    def _select_new(self, before: Document) -> None:
        """Select the topmost of the new rows, but not a Merge that only joins a copy to its original."""
        document, old = self._project.document, before.by_name.keys()
        new = [
            at
            for at in tree_edits.homes(document).values()
            if old.isdisjoint(n.name for n in document.below(at.name))
        ]
        if tops := row_edits.outermost(document, new):
            self._project.select(tops[-1].name)
            for item in self.items:
                item.setSelected(item.place in tops)

    def _drop(self, place: Place, target: Place | None, side: int) -> None:
        places = self.places if place in self.places else [place]
        names = {each.name for each in places}
        move = partial(row_edits.drop_rows, places=places, target=target, side=side)
        if self._project.edit(move, f"Move {describe_nodes(names)}") and len(names) > 1:
            for item in self.items:
                item.setSelected(item.place.name in names)

    def _preview(self) -> None:
        project = self._project
        project.preview("" if project.previewed == project.selected else project.selected)
        self._decorate()

    def _rename(self) -> None:
        if isinstance(item := self.tree.currentItem(), NodeRow):
            self.tree.editItem(item, NAME)

    def _renamed(self) -> None:
        for item in self.items:
            if (new := item.text(NAME)) != (old := item.place.name):
                item.setText(NAME, old)
                self._project.edit(partial(edits.rename, old=old, new=new), f"Rename {old}")
                return

    def _list_inputs(self) -> None:
        """The inputs of the selected node's parent, to move it between."""
        self.feeds.clear()
        if (place := self.place) is not None and place.parent:
            for entry in self._project.document.node(place.parent).declaration.inputs:
                move = partial(tree_edits.move_row, parent=place.parent, slot=entry.name)
                action = self.feeds.addAction(entry.name.capitalize(), partial(self._edit, "Move", move))
                action.setCheckable(True)
                action.setChecked(entry.name == place.slot)

    def _click(self, item: NodeRow, column: int) -> None:
        if column == EYE and not item.icon(EYE).isNull():
            self.commands["hide"].trigger()

    def _select(self) -> None:
        if not self._syncing and self.place is not None:
            self._project.select(self.place.name)
        if not self._syncing:
            self._enable()

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_actions(menu, self.menu_actions())
        menu.popup(self.tree.viewport().mapToGlobal(position))

    def _sync(self) -> None:
        document, place = self._project.document, self.place
        chosen = self.places
        self._syncing = True
        outline = (document.output, [(node.name, node.kind, node.inputs) for node in document.nodes])
        if outline != self._outline:
            self._outline = outline
            self._rebuild(document)
        rows = [item for item in self.items if item.place.name == self._project.selected]
        rows.sort(key=lambda item: not item.childCount())
        current = next((item for item in rows if item.place == place), rows[0] if rows else None)
        if current is not self.tree.currentItem():
            index = self.tree.indexFromItem(current) if current else self.tree.rootIndex()
            self.tree.selectionModel().setCurrentIndex(index, _ONLY_THIS_ROW)
            for item in self.items if current and current.place == place else ():
                item.setSelected(item is current or item.place in chosen)
        self._syncing = False
        self._decorate()

    def _rebuild(self, document: Document) -> None:
        homes = tree_edits.homes(document)
        branches = [item for item in self.items if item.childCount()]
        self._closed -= {item.place.name for item in branches}
        self._closed |= {item.place.name for item in branches if not item.isExpanded()}
        if not self.items and len(document.nodes) > _OVERVIEW:
            self._closed = {name for name, at in homes.items() if at.parent and not homes[at.parent].parent}
        scrolled = self.tree.verticalScrollBar().value()
        self.items = []
        self.tree.clear()

        def grow(parent: QTreeWidgetItem, place: Place, role: str = "") -> None:
            item = NodeRow(place, role)
            parent.addChild(item)
            self.items.append(item)
            if homes[place.name] == place:
                node = document.node(place.name)
                for number, entry in enumerate(node.declaration.inputs):
                    for source in node.inputs.get(entry.name, ()):
                        grow(item, Place(source, node.name, entry.name), entry.name if number else "")
                item.setExpanded(place.name not in self._closed)

        for root in sorted(document.roots, key=lambda node: not node.declaration.extendable):
            grow(self.tree.invisibleRootItem(), Place(root.name))
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled)
        self.rebuilt.emit()

    def _decorate(self) -> None:
        project, document = self._project, self._project.document
        used = {node.name for node in document.below(document.output)} if document.output else set()
        for item in self.items:
            node = document.node(item.place.name)
            loose = node.name not in used and node.declaration.gives != "nothing"
            item.show_state(node, loose, row_edits.can_hide(document, node.name), self._mark(node))
        self.commands["preview"].setChecked(bool(project.selected) and project.previewed == project.selected)
        self._enable()

    def _mark(self, node: NodeData) -> Mark | None:
        project = self._project
        if isinstance(project.error, NodeError) and project.error.node == node.name:
            return ("alert-circle", theme.ERROR, project.error.cause)
        if notes := [note.text for note in project.notes if note.node == node.name]:
            return ("alert", theme.WARNING, "\n".join(notes))
        if project.previewed == node.name:
            return ("monitor-eye", theme.FORMULA, "The viewport shows only this node.")
        return None

    def _enable(self) -> None:
        document, place = self._project.document, self.place
        node = document.by_name.get(place.name) if place else None
        shows = node is not None and node.declaration.gives != "nothing"
        siblings = document.node(place.parent).inputs[place.slot] if place and place.parent else ()
        chosen = [document.node(at.name) for at in self.places if at.name in document.by_name]
        giving = [each for each in chosen if each.declaration.gives != "nothing"]
        hideable = [each for each in giving if row_edits.can_hide(document, each.name)]
        allowed = {
            **dict.fromkeys(("add", "paste"), True),
            **dict.fromkeys(("cut", "copy", "duplicate", "remove"), chosen),
            "hide": hideable,
            "bypass": giving,
            "inside": node and node.declaration.inputs,
            "up": node and node.name in siblings[1:],
            "down": node and node.name in siblings[:-1],
            "feeds": place and place.parent and len(document.node(place.parent).declaration.inputs) > 1,
            "lock": any(each.ranges for each in chosen),
            "prune": any(each.children for each in chosen),
            "around": shows,
            **dict.fromkeys(("preview", "output"), node and shows and node.name != document.output),
        }
        for key, action in self.commands.items():
            action.setEnabled(bool(allowed.get(key, node)))
        self.commands["lock"].setChecked(node is not None and all_locked(node, node.ranges))
        self.commands["bypass"].setChecked(bool(giving) and all(each.bypassed for each in giving))
        self.commands["hide"].setChecked(bool(hideable) and all(map(row_edits.is_hidden, hideable)))


def _reaches(document: Document, node: NodeData, end: str) -> bool:
    return bool(end) and any(other.name == node.name for other in document.below(end))


def _toggle_locks(document: Document, names: Collection[str]) -> Document:
    nodes = [node for node in map(document.node, names) if node.ranges]
    locked = not all(all_locked(node, node.ranges) for node in nodes)
    for node in nodes:
        document = with_locks(document, node.name, node.ranges, locked)
    return document
