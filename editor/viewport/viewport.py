"""An open project's viewport: the view, its tools, and the strip of buttons above it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QImage
from PySide6.QtWidgets import QMenu, QSlider, QToolBar, QToolButton, QVBoxLayout, QWidget

from plants.base.detail import HERO
from plants.editing import limb_edits, seed_edits
from plants.editing.wood_edits import shown_on_its_tree
from plants.render.scene_index import draw_calls

from ..project.generation import CARDS
from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.commands import Command, add_actions
from .brush_tool import BrushTool
from .cut_tool import CutTool
from .plant_tool import PlantTool
from .points_tool import PointsTool
from .tool import Tool
from .view import SceneView
from .walker import Walker

_LEVELS = {HERO: "Hero Detail", 0: "Full Detail", 1: "Detail 1", 2: "Detail 2", CARDS: "Cards"}
_LIGHTS = {"day": "white-balance-sunny", "dusk": "weather-sunset", "night": "weather-night"}  # and icons
_HELD_TOOLS = ("brush", "cut")  # one at a time
_SIDES = {"Front": (0, 0), "Side": (90, 0), "Top": (0, 89), "Below": (25, -30)}


class Viewport(QWidget):
    drawn = Signal()  # there is a new picture of the project's latest scene

    def __init__(self, project: OpenProject, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._project = project
        self.view = SceneView(self)
        self.walker = Walker(project, self.view)
        self.plants = PlantTool(project, self.view)
        self.brush = BrushTool(project, self.view)
        self.points = PointsTool(project, self.view, lambda: self.plants.selected)
        self.cutter = CutTool(project, self.view, lambda: self.plants.scene_index)
        self.draw_calls = 0
        self._previewed = project.previewed
        self.commands = {name: command.action(self) for name, command in self._commands().items()}
        for action in self.commands.values():
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            self.addAction(action)
        self.commands["grid"].setChecked(True)
        self.commands["figure"].setChecked(True)
        self._levels = self._level_menu()
        self._sides = QMenu("Look &From", self)
        add_actions(self._sides, [self.commands[side] for side in _SIDES])
        self._lights, one_light = QMenu("Time of Da&y", self), QActionGroup(self)
        add_actions(self._lights, [one_light.addAction(self.commands[light]) for light in _LIGHTS])
        self._level_button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self._size = _slider(5, 200, self.brush.size)
        self._density = _slider(0, 100, 0)
        self._brush_strip = self._make_brush_strip()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._make_strip())
        layout.addWidget(self._brush_strip)
        layout.addWidget(self.view, 1)
        self.setFocusProxy(self.view)
        self.view.drawn.connect(self.drawn)
        self.view.moved.connect(self._show_walking)
        self.view.menu_wanted.connect(self._show_menu)
        self.plants.changed.connect(self._refresh)
        project.busy_changed.connect(self.view.frames.hold)
        self.view.frames.hold(project.busy)
        project.generated.connect(self._show_scene)
        project.document_changed.connect(self.view.interrupt)
        for signal in (project.document_changed, project.selection_changed, project.view_changed):
            signal.connect(self._refresh)
        self._show_scene()
        self._show_walking()

    def menu_actions(self) -> list[QAction | None]:
        """For the window's View menu. None is a separator."""
        return [
            *self._group("frame all", "frame selection"),
            self._sides.menuAction(),
            *self._group("walk", "figure", "alone", "", "wireframe", "sockets", "grid", "wind"),
            self._lights.menuAction(),
            self._levels.menuAction(),
            *self._group("", "reroll", "pin", "delete", "restore", "restore all", "", "brush", "clear paint"),
            *self._group("", "cut", "restore limbs"),
        ]

    def snapshot(self) -> QImage:
        return self.view.snapshot()

    def frame_all(self) -> None:
        self.view.frame_all()

    def release(self) -> None:
        self.cutter.forget()
        self.view.release()

    def _commands(self) -> dict[str, Command]:
        view, plants = self.view, self.plants

        def toggle(
            name: str, title: str, run: Callable[[bool], object], keys: str, icon: str, help: str
        ) -> Command:
            return Command(title, lambda: run(self.commands[name].isChecked()), keys, icon, help, True)

        toggles: dict[str, tuple[str, Callable[[bool], object], str, str, str]] = {
            "alone": ("Single &Plant", plants.isolate, "I", "sprout-outline", "Show one plant by itself"),
            "walk": ("Wal&k", self._walk, "E", "walk", "Walk about at eye height"),
            "figure": (
                "Fig&ure for Scale",
                self.walker.show_figure,
                "H",
                "human-male-height",
                "A person 1.8 m tall",
            ),
            "wireframe": (
                "&Wireframe",
                lambda on: view.change(wireframe=on),
                "W",
                "vector-triangle",
                "Wireframe",
            ),
            "sockets": ("&Sockets", view.show_sockets, "S", "axis-arrow", "Show where parts attach"),
            "grid": ("Scale &Grid", view.show_grid, "G", "grid", "Scale grid"),
            "wind": ("W&ind", view.show_wind, "Space", "weather-windy", "Preview the wind"),
            "brush": (
                "Density &Brush",
                partial(self._take_up, "brush"),
                "B",
                "brush",
                "Paint plants away, or back",
            ),
            "cut": ("C&ut Limbs", partial(self._take_up, "cut"), "C", "content-cut", "Cut limbs off trees"),
        }
        return {
            **{name: toggle(name, *fields) for name, fields in toggles.items()},
            **{
                side: Command(side, partial(self._look_from, *angles), str(number + 1))
                for number, (side, angles) in enumerate(_SIDES.items())
            },
            **{
                light: Command(
                    light.title(), partial(self._set_light, light), str(number + 5), icon, "", True
                )
                for number, (light, icon) in enumerate(_LIGHTS.items())
            },
            "frame all": Command("Frame &All", view.frame_all, ("Home", "A"), "fit-to-screen-outline"),
            "frame selection": Command(
                "Fra&me Selection", plants.frame_selection, "F", "image-filter-center-focus"
            ),
            "next": Command("Next Plant", partial(plants.step, 1), "Right", repeats=True),
            "previous": Command("Previous Plant", partial(plants.step, -1), "Left", repeats=True),
            "escape": Command("Deselect", self._escape, "Escape"),
            "reroll": Command(
                "&Re-roll Plant", plants.reroll, "R", "dice-3-outline", "Grow another in its place"
            ),
            "pin": Command(
                "Pi&n Plant", plants.toggle_pin, "P", "pin-outline", "Keep it through a new layout", True
            ),
            "delete": Command("&Delete Plant", plants.delete, ("Delete", "Backspace"), "trash-can-outline"),
            "restore": Command(
                "R&estore Plant", plants.restore, (), "restore", "Undo all edits to this plant"
            ),
            "restore all": Command(
                "Restore A&ll Plants",
                partial(self._project.edit, seed_edits.clear_edits, "Restore All Plants"),
            ),
            "clear paint": Command(
                "&Clear Painting", self._clear_paint, (), "eraser", "Remove the brush strokes"
            ),
            "restore limbs": Command(
                "Restore All Lim&bs", partial(self._project.edit, limb_edits.clear_cuts, "Restore All Limbs")
            ),
            "smaller": Command("Smaller Brush", partial(self._resize_brush, 0.8), "[", repeats=True),
            "larger": Command("Larger Brush", partial(self._resize_brush, 1.25), "]", repeats=True),
        }

    def _group(self, *names: str) -> list[QAction | None]:
        return [self.commands[name] if name else None for name in names]

    def _level_menu(self) -> QMenu:
        menu = QMenu("Level of De&tail", self)
        group = QActionGroup(menu)
        for level, title in _LEVELS.items():
            action = Command(title, partial(self._project.show_detail, level), checkable=True).action(menu)
            action.setData(level)
            menu.addAction(group.addAction(action))
        return menu

    def _make_strip(self) -> QToolBar:
        strip = QToolBar(self, iconSize=QSize(18, 18))
        names = ("frame all", "frame selection", "walk", "alone", "", "wireframe", "sockets", "grid", "wind")
        add_actions(strip, self._group(*names, "", *_LIGHTS, ""))
        self._level_button.setMenu(self._levels)
        self._level_button.setToolTip("The level of detail on show")
        strip.addWidget(self._level_button)
        add_actions(strip, self._group("", "brush", "cut", "", "reroll", "pin", "delete", "restore"))
        return strip

    def _make_brush_strip(self) -> QToolBar:
        strip = QToolBar(self, iconSize=QSize(18, 18))
        for title, slider, help in (
            ("Size", self._size, "The brush's size"),
            ("Density", self._density, "The share of plants that the brush leaves: none on the left"),
        ):
            strip.addWidget(theme.label(f" {title} ", "muted"))
            slider.setToolTip(help)
            slider.setAccessibleName(help)
            slider.valueChanged.connect(self._set_brush)
            strip.addWidget(slider)
        add_actions(strip, self._group("", "clear paint"))
        return strip

    def _show_scene(self) -> None:
        if self._project.previewed != self._previewed:  # another node's result may be any size, anywhere
            self._previewed, self.view.auto_frame = self._project.previewed, True
        self.draw_calls = draw_calls(self._project.scene)
        self.plants.show_scene(self._project.scene)
        self.walker.settle()

    def _walk(self, on: bool) -> None:
        self.plants.isolate(False)
        self.walker.walk(on)
        self._show_walking()

    def _show_walking(self) -> None:
        self.commands["walk"].setChecked(self.view.camera.walking)
        self.commands["figure"].setEnabled(self.view.camera.walking)

    def _refresh(self) -> None:
        commands, plants, document = self.commands, self.plants, self._project.document
        seeds = [document.node(name) for name in seed_edits.seeds(document)]
        edits = plants.edits
        enabled = {
            **dict.fromkeys(("reroll", "pin", "delete"), edits is not None),
            "restore": bool(edits),
            "restore all": any(seed.value("edits") for seed in seeds),
            "clear paint": any(seed.value("strokes") for seed in seeds),
            "alone": len(plants.scene_index) > 0 or plants.is_isolated,
            "brush": bool(seeds) and not plants.is_isolated,
            "cut": self._shows_own_trees(),
            "restore limbs": any(node.value("cuts") for node in limb_edits.branches(document)),
        }
        for name, on in enabled.items():
            commands[name].setEnabled(on)
        commands[document.light].setChecked(True)
        self.view.change(light=document.light)
        commands["pin"].setChecked("pin" in (edits or {}))
        commands["alone"].setChecked(plants.is_isolated)
        commands["brush"].setChecked(painting := commands["brush"].isChecked() and enabled["brush"])
        self._brush_strip.setVisible(painting)
        commands["cut"].setChecked(cutting := commands["cut"].isChecked() and enabled["cut"])
        if not cutting:
            self.cutter.forget()
        usual: list[Tool] = [self.points, plants]
        self.view.tools = [self.brush] if painting else [self.cutter] if cutting else usual
        for action in self._levels.actions():
            action.setChecked(action.data() == self._project.detail)
        self._level_button.setText(f"{_LEVELS.get(self._project.detail, 'Detail')} ▾")
        self.view.update()

    def _shows_own_trees(self) -> bool:
        """Whether there are trees, and those of the patch: a node that is previewed by itself grows others."""
        document, shown = self._project.document, self._project.previewed
        if shown:
            shown = (shown_on_its_tree(document, shown) or (document, shown))[1]
        is_patch = shown in ("", document.output, *seed_edits.seeds(document))
        return is_patch and bool(limb_edits.branches(document))

    def _take_up(self, tool: str, on: bool) -> None:
        for name in _HELD_TOOLS:
            self.commands[name].setChecked(on and name == tool)
        self._refresh()

    def _show_menu(self, pixel: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.plants.selected is not None:
            add_actions(menu, self._group("reroll", "pin", "delete", "restore", "", "frame selection"))
        add_actions(menu, self._group("frame all", "alone", "restore all"))
        if self.commands["cut"].isEnabled():
            add_actions(menu, self._group("", "cut", "restore limbs"))
        menu.popup(self.view.mapToGlobal(pixel))

    def _look_from(self, azimuth: float, elevation: float) -> None:
        self.walker.walk(False)
        camera = self.view.camera
        self.view.change(camera=camera.orbited(azimuth - camera.azimuth, elevation - camera.elevation))
        if self.view.auto_frame:
            self.view.frame_all()

    def _set_light(self, light: str) -> None:
        self._project.apply(replace(self._project.document, light=light), "Time of Day")

    def _escape(self) -> None:
        if self.view.interrupt():
            return
        if any(self.commands[name].isChecked() for name in _HELD_TOOLS):
            self._take_up("", False)
        elif self.plants.is_isolated:
            self.plants.isolate(False)
        elif self.plants.selected is not None:
            self.plants.select(None)
        else:
            self.walker.walk(False)

    def _set_brush(self) -> None:
        self.brush.size, self.brush.density = self._size.value(), self._density.value() / 100
        self.view.update()

    def _resize_brush(self, factor: float) -> None:
        self._size.setValue(round(self._size.value() * factor))

    def _clear_paint(self) -> None:
        self._project.edit(seed_edits.clear_strokes, "Clear Painting")


def _slider(low: int, high: int, value: int) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(low, high)
    slider.setValue(value)
    slider.setFixedWidth(110)
    return slider
