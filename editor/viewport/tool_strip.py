"""The second strip over the view: a level's tools, and the brush's options while that is held."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QSlider, QToolBar, QToolButton, QWidget

from ..widgets import theme
from ..widgets.commands import Command
from .brush_tool import BrushTool

_TOOLS = {"brush": "Paint", "place": "Place", "paths": "Path", "clearings": "Clearing"}
_MODES = {
    "add": ("plus-circle-outline", "Add plants of the selected layer"),
    "thin": ("dots-hexagon", "Thin out what is there"),
    "erase": ("eraser", "Erase plants"),
}


class ToolStrip(QToolBar):
    def __init__(self, brush: BrushTool, commands: Mapping[str, QAction], parent: QWidget) -> None:
        super().__init__(parent, iconSize=QSize(18, 18))
        self._brush = brush
        for name, title in _TOOLS.items():
            commands[name].setIconText(title)
        self._for_levels = [self._button(commands[name]) for name in _TOOLS]
        self._for_painting, self._for_layers = [self.addSeparator()], list[QAction]()
        self.modes, group = dict[str, QAction](), QActionGroup(self)
        for mode, (icon, help) in _MODES.items():
            command = Command(mode.title(), partial(self._set_mode, mode), (), icon, help, True)
            self.modes[mode] = group.addAction(command.action(self))
        self.modes[brush.mode].setChecked(True)
        help = "Thin or erase every layer, and not only the selected one"
        self.all_layers = Command("All Layers", self._set_brush, (), "layers-outline", help, True).action(
            self
        )
        self._for_layers += [*self.modes.values(), self.all_layers]
        self.addActions(self._for_layers)
        self.radius = self._slider(
            "Width", 5, 200, brush.size, "The brush's width, from edge to edge", self._for_painting
        )
        help = "How many it adds, up to twice the layer's density, or how many it thins out"
        self.amount = self._slider("Amount", 5, 100, round(100 * brush.amount), help, self._for_layers)
        self._for_seeds: list[QAction] = []
        help = "The share of plants that the brush leaves: none on the left"
        self.density = self._slider("Density", 0, 100, 0, help, self._for_seeds)
        self._for_painting.append(
            self._button(commands["clear paint"], Qt.ToolButtonStyle.ToolButtonIconOnly)
        )

    def show_for(self, is_level: bool, is_painting: bool) -> None:
        self.setVisible(is_level or is_painting)
        for actions, shown in (
            (self._for_levels, is_level),
            (self._for_painting, is_painting),
            (self._for_layers, is_painting and is_level),
            (self._for_seeds, is_painting and not is_level),
        ):
            for action in actions:
                action.setVisible(shown)
        self.all_layers.setEnabled(self._brush.mode != "add")
        self.amount.setEnabled(self._brush.mode != "erase")

    def resize_brush(self, factor: float) -> None:
        self.radius.setValue(round(self.radius.value() * factor))

    def _button(self, action: QAction, style: Qt.ToolButtonStyle = theme.TEXT_BESIDE_ICON) -> QAction:
        """What shows and hides the button, which leaves the command itself in its menus."""
        button = QToolButton(toolButtonStyle=style)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setDefaultAction(action)
        return self.addWidget(button)

    def _slider(
        self, title: str, low: int, high: int, value: int, help: str, shown: list[QAction]
    ) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(low, high)
        slider.setValue(value)
        slider.setMinimumWidth(50)
        slider.setMaximumWidth(110)
        slider.setToolTip(help)
        slider.setAccessibleName(help)
        slider.valueChanged.connect(self._set_brush)
        shown += [self.addWidget(theme.label(f" {title} ", "muted")), self.addWidget(slider)]
        return slider

    def _set_mode(self, mode: str) -> None:
        self._brush.mode = mode
        self.show_for(True, True)
        self._set_brush()

    def _set_brush(self) -> None:
        brush = self._brush
        brush.size, brush.all_layers = self.radius.value(), self.all_layers.isChecked()
        brush.density, brush.amount = self.density.value() / 100, self.amount.value() / 100
        brush.redraw()
