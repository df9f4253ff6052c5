"""Handles that turn and scale the selected plant of a Layer."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent

from plants.editing import level_edits
from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.render.picking import plane_hit

from ..project.open_project import OpenProject
from ..widgets import theme
from .overlay import Overlay, rings
from .plant_tool import PlantTool
from .tool import Tool
from .view import SceneView

_RING = 42  # pixels: its radius, and the least height of the handle that scales
_REACH = 11
_SCALES = (0.05, 20.0)


class Pose(NamedTuple):
    foot: Array  # in the project's own coordinates
    turn: float  # degrees
    scale: float
    height: float


class PoseTool(Tool):
    def __init__(self, project: OpenProject, view: SceneView, plants: PlantTool) -> None:
        self._project, self._view, self._plants = project, view, plants
        self._shown: Pose | None = None  # as the picture has it
        self._held: tuple[int, Pose, float] | None = (
            None  # which handle, and the pose and pixel's Y at the press
        )
        plants.changed.connect(self._follow)

    @property
    def pose(self) -> Pose | None:
        """With any edit that the picture does not show yet."""
        if (shown := self._shown) is None or (edit := self._plants.edits) is None:
            return None
        scale = edit.get("scale", shown.scale)
        return Pose(shown.foot, edit.get("turn", shown.turn), scale, shown.height * scale / shown.scale)

    def handles(self) -> Array:
        """The one that turns and the one that scales, as the view has them; or none."""
        if (pose := self.pose) is None:
            return np.zeros((0, 3))
        radius, angle = self._ring(pose), np.radians(pose.turn)
        steps = [[radius * np.cos(angle), radius * np.sin(angle), 0], [0, 0, max(pose.height, radius)]]
        return np.asarray(pose.foot - self._view.origin + steps)

    def turn_by(self, degrees: float) -> None:
        if pose := self.pose:
            self._set("Turn Plant", turn=round(pose.turn + degrees) % 360)

    def scale_by(self, factor: float) -> None:
        if pose := self.pose:
            self._scale_to(pose.scale * factor)

    def _scale_to(self, scale: float) -> None:
        self._set("Scale Plant", scale=float(f"{np.clip(scale, *_SCALES):.3g}"))

    def _set(self, label: str, turn: float | None = None, scale: float | None = None) -> None:
        self._view.pause_auto_frame()
        name, plant = self._plants.key
        pose = partial(level_edits.pose, name=name, plant=plant, turn=turn, scale=scale)
        self._project.edit(pose, label, self if self._held else None)
        self._view.update()

    def _follow(self) -> None:
        plants, self._shown = self._plants, None
        if plants.selected is not None and plants.layer and not plants.is_isolated:
            index = plants.scene_index
            table = index.single_plant(plants.selected).placements
            foot, axes = table["position"][0], table["rotation"][0]
            turn = float(np.degrees(np.arctan2(axes[1, 0] - axes[0, 1], axes[0, 0] + axes[1, 1])))
            height = float(index.highs[plants.selected, 2] - foot[2])
            self._shown = Pose(foot + index.scene.origin, turn, float(table["scale"][0]), height)

    def _ring(self, pose: Pose) -> float:
        camera = self._view.camera
        away = float(np.linalg.norm(pose.foot - self._view.origin - camera.eye))
        return _RING * camera.pixel_size(self._view.extent[1]) * away / camera.distance

    def press(self, event: QMouseEvent) -> bool:
        if (pose := self.pose) is None:
            return False
        pixel = event.position()
        pixels, depths = self._view.camera.project(self.handles(), self._view.extent)
        away = np.where(depths > 0, vectors.lengths(pixels - (pixel.x(), pixel.y())), np.inf)
        self._held = (int(away.argmin()), pose, pixel.y()) if away.min() <= _REACH else None
        return self._held is not None

    def drag(self, pixel: QPointF) -> None:
        if self._held is None or self.pose is None:
            return
        (handle, pose, start), view = self._held, self._view
        foot = pose.foot - view.origin
        if handle:
            tall = max(view.camera.project(foot[None], view.extent)[0][0, 1] - start, _RING / 2)
            self._scale_to(pose.scale * (1 + (start - pixel.y()) / tall))
        elif hit := plane_hit(*view.ray(pixel), foot):
            x, y, _ = hit.position - foot
            self._set("Turn Plant", turn=round(np.degrees(np.arctan2(y, x))) % 360)

    def release(self) -> None:
        self._held = None
        self._project.end_gesture()

    def paint(self, overlay: Overlay) -> None:
        if (pose := self.pose) is not None:
            foot, handles = (pose.foot - self._view.origin)[None], self.handles()
            overlay.lines(rings(foot, np.array([[0, 0, 1.0]]), np.array([self._ring(pose)]), 40), theme.TEXT)
            overlay.lines(np.stack([foot.repeat(2, axis=0), handles], axis=1), theme.TEXT, 1.0)
            overlay.icons(handles[:1], "rotate-left", theme.ACCENT, lift=0)
            overlay.icons(handles[1:], "arrow-expand-vertical", theme.ACCENT, lift=0)
