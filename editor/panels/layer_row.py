"""One layer in the list: its picture, what it costs, its density, and its eye and solo buttons."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPixmap
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QHBoxLayout, QLabel, QSizePolicy

from plants.editing.rolling import set_by_hand
from plants.graph import edits
from plants.graph.document import Document, NodeData
from plants.graph.values import to_text
from plants.levels.costs import Cost
from plants.levels.pattern import capacity

from ..inspector.entry import Entry
from ..inspector.row import LOCKED
from ..inspector.sliders import LogTrack, Slider
from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.tiles import crop_to_fill

PICTURE = QSize(52, 52)
_DENSITIES = LogTrack(0.001, 20, False, 1)


def short(count: float) -> str:
    """Such as 28, 5.5k or 1.2M."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if count >= size * 0.9995:
            return f"{count / size:.{2 if count < 99.5 * size else 3}g}{letter}"
    return f"{count:.0f}"


def cost_text(cost: Cost) -> str:
    plants = f"{'~' * (not cost.is_exact)}{short(cost.plants)} plant{'s' * (cost.plants != 1)}"
    return f"{plants} · {short(cost.triangles)} tris"


class LayerRow(QFrame):
    dragged = Signal(QPoint)  # to this place on the screen
    dropped = Signal()

    def __init__(self, project: OpenProject, node: NodeData) -> None:
        super().__init__()
        self._project, self.name = project, node.name
        self._pressed: QPoint | None = None
        self._is_dragged = False
        self.picture, self.title, self.cost = QLabel(), theme.label(node.name), theme.label("…", "small")
        self.eye = theme.tool_button(
            "eye-outline", "Hide it, here and in exports. It keeps its room and shade"
        )
        self.solo = theme.tool_button("alpha-s-box-outline", "Solo: show only this layer, in the editor")
        self.crowded = theme.tool_button("alert", "", theme.WARNING)
        self.lock = theme.tool_button(
            LOCKED[0], "Randomise leaves this density alone. Click to unlock", LOCKED[1]
        )
        self.slider, self.entry = Slider(node.setting("density"), _DENSITIES), Entry()
        self.solo.setCheckable(True)
        self.entry.setFixedWidth(54)
        for widget in (self.slider, self.entry):
            widget.setToolTip("Plants a square metre")
            widget.setAccessibleName(f"The density of {node.name}")
        self._lay_out()
        self.show_picture(QPixmap())
        self.eye.clicked.connect(self._toggle_visible)
        self.solo.clicked.connect(lambda on: project.preview(self.name if on else ""))
        self.crowded.clicked.connect(partial(self._edit, _closer, "Make room in"))
        self.lock.clicked.connect(partial(self._edit, _unlocked, "Unlock the density of"))
        self.slider.moved.connect(partial(self._set_density, merge=self))
        self.slider.released.connect(project.end_gesture)
        self.entry.entered.connect(self._set_density)

    def _lay_out(self) -> None:
        self.picture.setFixedSize(PICTURE)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 3, 4, 3)
        grid.setHorizontalSpacing(7)
        grid.setVerticalSpacing(0)
        grid.addWidget(self.picture, 0, 0, 3, 1)
        lines = (
            (self.title, self.crowded, self.solo, self.eye),
            (self.cost,),
            (self.slider, self.entry, self.lock),
        )
        for number, widgets in enumerate(lines):
            grid.addLayout(line := QHBoxLayout(), number, 1)
            line.setSpacing(1)
            for widget in widgets:
                line.addWidget(widget, int(widget is widgets[0]))
        for label in (self.title, self.cost):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for button in (self.crowded, self.solo, self.eye, self.lock):
            button.setFixedSize(20, 18)
        # Or the slider would shrink under the pointer as a drag locks it.
        policy = self.lock.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.lock.setSizePolicy(policy)
        self.entry.setFixedHeight(20)
        self.slider.setFixedHeight(20)

    def show_node(self, node: NodeData, is_selected: bool) -> None:
        density, visible, solo = node.value("density"), node.value("visible"), self._project.previewed
        theme.set_style_property(self, "chosen", is_selected)
        theme.set_style_property(self.title, "tone", "" if visible else "muted")
        self.eye.setIcon(theme.icon("eye-outline" if visible else "eye-off-outline", theme.MUTED))
        self.solo.setChecked(solo == self.name)
        self.solo.setIcon(
            theme.icon("alpha-s-box-outline", theme.WARNING if solo == self.name else theme.MUTED)
        )
        self.picture.setEnabled(solo == self.name or (visible and not solo))
        is_plain = isinstance(density, int | float) and "density" not in node.links
        self.slider.setEnabled(is_plain)
        self.slider.show_value(density if is_plain else 0)
        self.entry.show_text(node.links.get("density") or to_text(density))
        self.lock.setVisible("density" in node.locked)
        apart = node.value("min_separation")
        fits = capacity(apart) if isinstance(apart, int | float) else math.inf
        self.slider.show_limit(fits)
        self.crowded.setVisible(is_plain and density > fits)
        if is_plain and density > fits:
            help = f"Only {fits:.2g} a square metre fit {apart:g} m apart. Click to let them stand closer."
            self.crowded.setToolTip(help)
            self.crowded.setAccessibleName(help)

    def show_cost(self, cost: Cost) -> None:
        self.cost.setText(cost_text(cost))
        about = "" if cost.is_exact else "About "
        self.cost.setToolTip(
            f"{about}{cost.plants:,.0f} plants over the whole level, and {cost.triangles:,.0f} triangles in full detail"
        )

    def show_picture(self, picture: QPixmap) -> None:
        if picture.isNull():
            self.picture.setPixmap(theme.icon("sprout-outline", theme.FAINT).pixmap(32, 32))
        else:
            fitted = crop_to_fill(picture, PICTURE * self.devicePixelRatioF())
            fitted.setDevicePixelRatio(self.devicePixelRatioF())
            self.picture.setPixmap(fitted)

    def _edit(self, change: Callable[[Document, str], Document], verb: str) -> None:
        self._project.edit(lambda document: change(document, self.name), f"{verb} {self.name}")

    def _toggle_visible(self) -> None:
        visible = self._project.document.node(self.name).value("visible")
        self._edit(partial(set_by_hand, setting="visible", raw=not visible), "Hide" if visible else "Show")

    def _set_density(self, value: object, merge: object = None) -> None:
        change = partial(set_by_hand, name=self.name, setting="density", raw=value)
        if not self._project.edit(change, f"Set {self.name} density", merge):
            self.entry.show_text(to_text(self._project.document.node(self.name).value("density")))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint() if event.button() == Qt.MouseButton.LeftButton else None
        self._project.select(self.name)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        here = event.position().toPoint()
        if self._pressed is not None:
            self._is_dragged |= (here - self._pressed).manhattanLength() >= QApplication.startDragDistance()
        if self._is_dragged:
            self.dragged.emit(self.mapToGlobal(here))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_dragged, self._pressed, self._is_dragged = self._is_dragged, None, False
        if was_dragged:
            self.dropped.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._project.open_species(self.name)


def _unlocked(document: Document, name: str) -> Document:
    return edits.set_locked(document, name, "density", False)


def _closer(document: Document, name: str) -> Document:
    """With a separation at which the density fits, with some to spare."""
    apart = math.sqrt(0.8 * capacity(1) / document.node(name).value("density"))
    return set_by_hand(document, name, "min_separation", float(f"{apart:.2g}"))
