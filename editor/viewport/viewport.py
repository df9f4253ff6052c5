"""An open project's viewport: the view, its tools, and the strip of buttons above it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QImage
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton, QVBoxLayout, QWidget

from plants.base.detail import HERO
from plants.editing import level_edits, limb_edits, seed_edits
from plants.editing.wood_edits import shown_on_its_tree
from plants.render.scene_index import draw_calls

from ..project.generation import CARDS
from ..project.open_project import OpenProject
from ..widgets.commands import DELETE_KEYS, Command, add_actions
from .brush_tool import BrushTool
from .cut_tool import CutTool
from .draping import Drape
from .draw_tool import DrawTool
from .overlay import length_text
from .plant_tool import PlantTool
from .points_tool import PointsTool
from .pose_tool import PoseTool
from .tool import Tool
from .tool_strip import ToolStrip
from .view import SceneView
from .walker import Walker

_LEVELS = {HERO: "Hero Detail", 0: "Full Detail", 1: "Detail 1", 2: "Detail 2", CARDS: "Cards"}
_LIGHTS = {"day": "white-balance-sunny", "dusk": "weather-sunset", "night": "weather-night"}  # and icons
_HELD_TOOLS = ("brush", "cut", "place", "paths", "clearings")  # one at a time
_SIDES = {"Front": (0, 0), "Side": (90, 0), "Top": (0, 89), "Below": (25, -30)}


class Viewport(QWidget):
    drawn = Signal()  # there is a new picture of the project's latest scene

    def __init__(self, project: OpenProject, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._project = project
        self.view = SceneView(self)
        self.walker = Walker(project, self.view)
        self.plants = PlantTool(project, self.view)
        self.poses = PoseTool(project, self.view, self.plants)
        drape = Drape(project, self.view)
        self.brush = BrushTool(project, self.view, drape)
        self.drawing = DrawTool(project, self.view, drape)
        self.points = PointsTool(project, self.view, drape, lambda: self.plants.selected)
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
        self.tool_strip = ToolStrip(self.brush, self.commands, self)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._make_strip())
        layout.addWidget(self.tool_strip)
        layout.addWidget(self.view, 1)
        self.setFocusProxy(self.view)
        self.view.drawn.connect(self.drawn)
        self.view.moved.connect(self._show_walking)
        self.view.menu_wanted.connect(self._show_menu)
        self.plants.changed.connect(self._refresh)
        project.busy_changed.connect(self.view.frames.hold)
        self.view.frames.hold(project.busy)
        self.drawing.finished.connect(partial(self._take_up, "", False))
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
            *self._group("", "place", "paths", "clearings", "", "cut", "restore limbs"),
        ]

    @property
    def height_text(self) -> str:
        """How tall the patch or the plant on show is. A level has no such figure."""
        if self._project.outcome.landscape is not None or not self._project.scene.triangle_count:
            return ""
        heights = self.view.scene_index.outline[:, 2]
        return length_text(float(heights.max() - heights.min())) if len(heights) else ""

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
                "Paint plants in or out",
            ),
            "cut": ("C&ut Limbs", partial(self._take_up, "cut"), "C", "content-cut", "Cut limbs off trees"),
            "place": (
                "Place &One Plant",
                partial(self._take_up, "place"),
                "T",
                "shovel",
                "Place single plants",
            ),
            "paths": ("Draw a Pat&h", partial(self._take_up, "paths"), "L", "vector-curve", "Draw a path"),
            "clearings": (
                "Draw a Clearing",
                partial(self._take_up, "clearings"),
                "O",
                "lasso",
                "Draw a clearing",
            ),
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
            "delete": Command("&Delete Plant", plants.delete, DELETE_KEYS, "trash-can-outline"),
            "restore": Command(
                "R&estore Plant", plants.restore, (), "restore", "Undo all edits to this plant"
            ),
            "restore all": Command(
                "Restore A&ll Plants",
                partial(self._project.edit, seed_edits.clear_edits, "Restore All Plants"),
            ),
            "clear paint": Command(
                "&Clear Painting", self._clear_paint, (), "broom", "Remove the brush strokes"
            ),
            "restore limbs": Command(
                "Restore All Lim&bs", partial(self._project.edit, limb_edits.clear_cuts, "Restore All Limbs")
            ),
            "smaller": Command("Smaller Brush", lambda: self.tool_strip.resize_brush(0.8), "[", repeats=True),
            "larger": Command("Larger Brush", lambda: self.tool_strip.resize_brush(1.25), "]", repeats=True),
            "turn left": Command("Turn Left", partial(self.poses.turn_by, 15), ",", repeats=True),
            "turn right": Command("Turn Right", partial(self.poses.turn_by, -15), ".", repeats=True),
            "grow": Command("Scale Up", partial(self.poses.scale_by, 1.1), ("=", "+"), repeats=True),
            "shrink": Command("Scale Down", partial(self.poses.scale_by, 1 / 1.1), "-", repeats=True),
            "end line": Command("End the Line", self.drawing.finish, ("Return", "Enter")),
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

    def _show_scene(self) -> None:
        if self._project.previewed != self._previewed:  # another node's result may be any size, anywhere
            self.view.auto_frame |= self._whole_of(self._previewed) != self._whole_of(self._project.previewed)
            self._previewed = self._project.previewed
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

    def _whole_of(self, previewed: str) -> str:
        """The node that is drawn for a preview: a Layer is shown on its Level."""
        document = self._project.document
        on_level = previewed in document.by_name and level_edits.shown_on_its_level(document, previewed)
        return on_level[1] if on_level else previewed or document.output

    def _refresh(self) -> None:
        commands, plants, document = self.commands, self.plants, self._project.document
        seeds = [document.node(name) for name in seed_edits.seeds(document)]
        edits, levels = plants.edits, level_edits.levels(document)
        is_level = self._whole_of(self._project.previewed) in (document.output, *levels) and bool(levels)
        enabled = {
            **dict.fromkeys(("reroll", "delete"), edits is not None),
            **dict.fromkeys(("paths", "clearings"), is_level and not plants.is_isolated),
            "place": is_level and bool(seeds) and not plants.is_isolated,
            "pin": edits is not None and not plants.layer,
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
        self._hold(next((name for name in _HELD_TOOLS if commands[name].isChecked() and enabled[name]), ""))
        self.tool_strip.show_for(bool(levels), commands["brush"].isChecked())
        for action in self._levels.actions():
            action.setChecked(action.data() == self._project.detail)
        self._level_button.setText(f"{_LEVELS.get(self._project.detail, 'Detail')} ▾")
        self.view.update()

    def _hold(self, held: str) -> None:
        for name in _HELD_TOOLS:
            self.commands[name].setChecked(name == held)
        if held != "cut":
            self.cutter.forget()
        if held != self.drawing.slot:
            self.drawing.forget()
            self.drawing.slot = held
        self.plants.is_placing = held == "place"
        tools: dict[str, list[Tool]] = {
            "": [self.poses, self.points, self.plants],
            "place": [self.poses, self.plants],
            "brush": [self.brush],
            "cut": [self.cutter],
        }
        self.view.tools = tools.get(held, [self.drawing])
        self.commands["end line"].setEnabled(held not in tools)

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
        self.view.setFocus()
        self._refresh()

    def _show_menu(self, pixel: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.plants.selected is not None:
            add_actions(menu, self._group("reroll", "pin", "delete", "restore", "", "frame selection"))
        if self.poses.pose is not None:
            add_actions(menu, self._group("", "turn left", "turn right", "grow", "shrink", ""))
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
        if self.drawing.is_drawing:
            self.drawing.forget()
        elif any(self.commands[name].isChecked() for name in _HELD_TOOLS):
            self._take_up("", False)
        elif self.plants.is_isolated:
            self.plants.isolate(False)
        elif self.plants.selected is not None:
            self.plants.select(None)
        else:
            self.walker.walk(False)

    def _clear_paint(self) -> None:
        self._project.edit(seed_edits.clear_strokes, "Clear Painting")
