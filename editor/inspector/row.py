"""One setting's line in the property grid: its name, field, lock and Randomise range."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QEnterEvent, QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QMenu, QVBoxLayout, QWidget

from plants.base.errors import NodeError, SporelingError
from plants.editing.rolling import can_lock, set_by_hand, set_range_by_hand
from plants.graph import edits, expressions
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Progress
from plants.graph.values import Range, to_text
from plants.kitbash.preview import shape_preview
from plants.scene.bake import bake
from plants.scene.scene import Scene

from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.thumbnails import Builder
from . import fields
from .checklist import NamesField
from .control_dialog import ControlDialog
from .formula_results import formula_result
from .link_field import LinkField, add_link_actions
from .point_list import PointsField
from .range_editor import RangeEditor
from .ranges import describe_range, first_range
from .source_field import SourceField

LABEL_WIDTH = 112
LOCKED, UNLOCKED = ("lock", theme.WARNING), "lock-open-variant-outline"
_LOCK_HELP = "Lock: Randomise will leave it alone"
_UNLOCK_HELP = "Locked, so Randomise leaves it alone. Click to unlock"
_ATTRIBUTES = ("x", "y", "z", "height", "index", "count", "position", "normal", "area", "uv")


def title_of(name: str) -> str:
    words = re.sub(r"\b(uv|[xyz])\b", lambda word: word[0].upper(), re.sub("[_.]", " ", name).strip())
    return words[:1].upper() + words[1:]


def formula_words(document: Document) -> list[str]:
    """All that a formula can name."""
    settings = (
        f"{word}.{name}"
        for word, node in document.by_word.items()
        for name, setting in node.settings.items()
        if not (setting.hidden or "." in name)
        and (
            setting.type in ("number", "integer", "vector", "toggle")
            or (setting.choices and name in node.controls)
        )
    )
    functions = (f"{name}(" for name in expressions.FUNCTION_NAMES)
    return [*settings, *(f"@{name}" for name in _ATTRIBUTES), *functions]


def _shape_scene(document: Document, node: NodeData, shape: str, _: Progress) -> Scene:
    return bake(shape_preview(document, node, shape))


class Row(QWidget):
    def __init__(self, project: OpenProject, node: NodeData, name: str) -> None:
        super().__init__()
        self.project, self.node, self.name = project, node, name
        self.setting = node.setting(name)
        self.range_editor: RangeEditor | None = None
        self._undragged: NodeData | None = None  # the node as it was when the present drag began
        self.field = self._make_field()
        self.label = theme.label(self._fitted(title_of(name)))
        self.label.setFixedWidth(LABEL_WIDTH)
        self.label.setToolTip(theme.tip(self._help()))
        self.lock = theme.tool_button(UNLOCKED, _LOCK_HELP)
        self.dice = theme.tool_button("dice-5-outline", "Randomise range")
        self.more = theme.tool_button("dots-vertical", "Reset, range, formula and more")
        self.link = LinkField()
        self.result = theme.label(tone="small", wrap=True)
        self.refusal = theme.label(tone="error", wrap=True)
        self._lay_out()
        self.field.edited.connect(partial(self._set, set_by_hand, "Change", False))
        self.field.dragged.connect(partial(self._set, self._dragged_to, "Change", True))
        self.field.released.connect(self._end_drag)
        self.link.edited.connect(partial(self._set, set_by_hand, "Change", False))
        self.lock.clicked.connect(self._toggle_lock)
        self.dice.toggled.connect(self._show_range)
        self.more.clicked.connect(
            lambda: self.menu().popup(self.more.mapToGlobal(QPoint(0, self.more.height())))
        )
        project.generated.connect(self._show_result)
        self._show()

    def show_node(self, node: NodeData) -> None:
        before, self.node = self._state(), node
        if self._state() != before:
            self._show()
        else:
            self._show_result()  # a setting that its formula names may have changed

    def menu(self) -> QMenu:
        menu, value, default = QMenu(self), self.node.value(self.name), self.setting.default
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        change = partial(self._set, set_by_hand, "Change", False)
        shown = to_text(default) if 0 < len(to_text(default)) < 24 and default != ("*",) else "Default"
        inherited = self.setting.inherited
        title = "Follow the Source" if inherited else f"Reset to {theme.escape_mnemonics(shown)}"
        reset = menu.addAction(theme.icon("restore"), title)
        reset.triggered.connect(
            lambda: self._set(set_by_hand, "Reset", False, None if inherited else default)
        )
        reset.setEnabled(value != default or self.name in self.node.links or self._is_override)
        if isinstance(self.field, fields.NumberField):
            if isinstance(value, Range):
                middle = (value.low + value.high) / 2
                menu.addAction(
                    "Same for Every Plant", lambda: change(round(middle) if self._is_integer else middle)
                )
            else:
                menu.addAction(
                    "Vary from Plant to Plant", lambda: change(first_range(self.setting, value, ()))
                )
            menu.addAction(theme.icon("function-variant"), "Type a Formula", self.field.begin_formula)
        add_link_actions(menu, self.project.document, self.node, self.name, partial(self._set, set_by_hand))
        path = f"{expressions.word_for(self.node.name)}.{self.name}"
        menu.addAction(
            f"Copy “{theme.escape_mnemonics(path)}”", lambda: QGuiApplication.clipboard().setText(path)
        )
        if self.name in self.node.controls:
            menu.addSeparator()
            menu.addAction(
                "Edit Control…", lambda: ControlDialog(self.project, self.node.name, self.name, self).open()
            )
            menu.addAction("Remove Control", lambda: self._set(edits.set_control, "Remove", False, None))
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu().popup(event.globalPos())

    def enterEvent(self, event: QEnterEvent) -> None:
        self._update_emphasis(True)

    def leaveEvent(self, event: QEvent) -> None:
        self._update_emphasis(False)

    @property
    def _is_integer(self) -> bool:
        return self.setting.type == "integer"

    @property
    def _is_override(self) -> bool:
        return self.setting.inherited and (self.name in self.node.values or "." in self.name)

    def _help(self) -> str:
        text = f"{title_of(self.name)}\n{self.setting.help.replace('`', '')}".strip()
        if self.setting.is_numeric:
            text += "\n\nType a number, a range such as 1..2 to vary from plant to plant, or a formula."
        return text

    def _lay_out(self) -> None:
        line, below = QHBoxLayout(), self.setting.type == "points"
        line.setSpacing(0)
        line.addWidget(self.label)
        self._filler = QWidget() if below else self.field
        line.addWidget(self._filler, 1)
        line.addWidget(self.link, 1)
        line.addSpacing(3)
        for button in (self.lock, self.dice, self.more):
            button.setProperty("quiet", True)
            button.setFixedSize(16 if button is self.more else 21, 21)
            button.setCheckable(button is not self.more)
            line.addWidget(button)
        self.lock.setEnabled(can_lock(self.setting))
        self.dice.setEnabled(self.lock.isEnabled())
        if self.setting.type == "source":  # whose buttons need the room
            self.lock.hide()
            self.dice.hide()
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(3)
        self._layout.addLayout(line)
        if below:
            self._layout.addWidget(self.field)
        self.result.setContentsMargins(LABEL_WIDTH + 6, 0, 0, 0)
        self._layout.addWidget(self.result)
        self._layout.addWidget(self.refusal)

    def _fitted(self, title: str) -> str:
        """On two lines if it is too long for one, and only then cut short."""
        metrics = self.fontMetrics()
        lines = title.rsplit(" ", 1) if metrics.horizontalAdvance(title) > LABEL_WIDTH else [title]
        return "\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideRight, LABEL_WIDTH) for line in lines)

    def _make_field(self) -> fields.Field:
        setting = self.setting

        def words() -> list[str]:
            return formula_words(self.project.document)

        match setting.type:
            case "number" | "integer":
                return fields.NumberField(setting, words)
            case "vector":
                return fields.VectorField(setting, words)
            case "toggle":
                return fields.ToggleField()
            case "choice":
                return fields.ChoiceField(setting)
            case "colour":
                return fields.ColourField()
            case "file":
                return fields.FileField(setting)
            case "source":
                return SourceField(self.project, lambda: self.node)
            case "points":
                return PointsField()
            case "records":
                return fields.RecordsField()
            case "names":
                return self._names_field(wildcard=True)
        return fields.TextField(self._options)

    def _names_field(self, wildcard: bool = False) -> fields.Field:
        def preview(shape: str) -> Builder:
            return partial(_shape_scene, self.project.document, self.node, shape)

        pictured = self.node.declaration.uses_kit and self.name == "shapes"
        return NamesField(lambda: self._options() or (), preview if pictured else None, wildcard)

    def _options(self) -> tuple[str, ...] | None:
        try:
            return self.node.declaration.options(self.name, self.node, self.project.document)
        except SporelingError:  # such as a missing kit, which generating reports on the node
            return ()

    def _state(self) -> tuple[object, ...]:
        node, name = self.node, self.name
        return (
            node.value(name),
            node.ranges.get(name),
            node.links.get(name),
            name in node.locked,
            self._is_override,
        )

    def _show(self) -> None:
        self.field.show_value(self.node.value(self.name))
        path = self.node.links.get(self.name, "")
        self.link.show_link(path, self.setting, self.node.value(self.name))
        for widget in (self.field, self._filler):
            widget.setHidden(bool(path))
        if self.setting.inherited:
            self.label.setStyleSheet(f"color: {theme.ACCENT}" if self._is_override else "")
        self.lock.setChecked(self.name in self.node.locked)
        self.lock.setToolTip(_UNLOCK_HELP if self.name in self.node.locked else _LOCK_HELP)
        self.refusal.hide()
        self._show_result()
        vary = self.node.ranges.get(self.name)
        self.dice.setToolTip(
            theme.tip(
                f"Randomise draws {describe_range(self.setting, vary)}"
                if vary
                else "Give it a Randomise range"
            )
        )
        if self.range_editor is not None:
            self.range_editor.show_range(vary)
        self._update_emphasis(self.underMouse())

    def _show_result(self) -> None:
        project = self.project
        is_current = project.document.by_name.get(self.node.name) == self.node
        text = formula_result(project.document, self.node, self.name, project.cache) if is_current else ""
        self.result.setText(text)
        self.result.setVisible(bool(text))

    def _update_emphasis(self, hovered: bool) -> None:
        """Only what has an effect stands out, until the pointer comes."""
        locked = self.name in self.node.locked
        ranged = self.name in self.node.ranges and self.name not in self.node.links
        idle = theme.MUTED if hovered else theme.LINE
        open_lock = theme.icon(UNLOCKED, theme.FAINT if ranged and not hovered else idle)
        self.lock.setIcon(theme.icon(*LOCKED) if locked else open_lock)
        self.dice.setIcon(theme.icon("dice-5-outline", theme.ACCENT if ranged and not locked else idle))
        self.more.setIcon(theme.icon("dots-vertical", theme.MUTED if hovered else theme.FAINT))

    def _toggle_lock(self) -> None:
        locked = self.lock.isChecked()
        self._set(edits.set_locked, "Lock" if locked else "Unlock", False, locked)

    def _show_range(self, shown: bool) -> None:
        if self.range_editor is None:
            self.range_editor = editor = RangeEditor(self.setting, self._names_field)
            editor.edited.connect(partial(self._set, set_range_by_hand, "Change the range of", False))
            editor.dragged.connect(partial(self._set, set_range_by_hand, "Change the range of", True))
            editor.released.connect(self.project.end_gesture)
            editor.refused.connect(self._refuse)
            editor.begun.connect(self._begin_range)
            editor.show_range(self.node.ranges.get(self.name))
            self._layout.addWidget(editor)
        self.range_editor.setVisible(shown)

    def _dragged_to(self, document: Document, node: str, name: str, raw: Any) -> Document:
        """A drag that comes back to where it began, as a cancelled colour does, locks nothing."""
        first = self._undragged = self._undragged or document.node(node)
        document = set_by_hand(document, node, name, raw)
        is_back = document.node(node).value(name) == first.value(name)
        return edits.set_locked(document, node, name, name in first.locked) if is_back else document

    def _end_drag(self) -> None:
        self._undragged = None
        self.project.end_gesture()

    def _begin_range(self) -> None:
        start = first_range(self.setting, self.node.value(self.name), self._options() or ())
        self._set(set_range_by_hand, "Add a range to", False, start)

    def _set(
        self, edit: Callable[[Document, str, str, Any], Document], verb: str, drag: bool, raw: Any
    ) -> None:
        node, document = self.node.name, self.project.document
        if node not in document.by_name or self.name not in document.node(node).settings:
            return  # text left in a field while its node was removed
        try:
            changed = edit(document, node, self.name, raw)
        except SporelingError as error:
            cause = error.cause if isinstance(error, NodeError) else str(error)
            # A long formula stays as it was typed, to be mended.
            keep = edit is set_by_hand and self.setting.is_numeric and isinstance(raw, str) and len(raw) > 12
            self._refuse(cause.removeprefix(f"{self.name}: "), keep)
            return
        label = f"{verb} {node} {self.name.replace('_', ' ')}"
        self.project.apply(changed, label, merge=label if drag else None)
        if changed == document:
            self._show()

    def _refuse(self, cause: str, keep_text: bool = False) -> None:
        if not keep_text:
            self._show()
        self.refusal.setText(cause[:1].upper() + cause[1:])
        self.refusal.show()
