"""Single plants: selecting one, seeing it alone, and re-rolling, deleting, moving or pinning it; and placing one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPointF, Signal
from PySide6.QtGui import QMouseEvent

from plants.editing import level_edits, seed_edits
from plants.geometry import pools
from plants.geometry.tables import Array
from plants.graph.document import Document
from plants.render.camera import Camera
from plants.render.picking import plane_hit
from plants.render.scene_index import SceneIndex
from plants.scatter.records import Record
from plants.scene.scene import Scene

from ..project.open_project import OpenProject
from ..widgets import theme
from .overlay import Overlay
from .tool import Tool
from .view import SceneView

_MARKED_PINS = 200


class PlantTool(QObject, Tool):
    """It also decides what the view shows: the project's scene, or one plant of it."""

    changed = Signal()  # the selection, or whether it is shown alone

    def __init__(self, project: OpenProject, view: SceneView) -> None:
        super().__init__(view)
        self._project, self._view = project, view
        self.scene_index = SceneIndex(Scene())  # of the whole scene
        self.selected: int | None = None  # a plant's number in it
        self.is_isolated = False
        self.is_placing = False  # whether a click on the ground adds a plant to the selected Layer
        self._key = ("", -1)  # its Seed and id, which outlast a regeneration
        self._patch_camera: Camera | None = None  # to go back to after the single-plant view
        self._drag_offset: Array | None = None  # from the pointer to the dragged plant's foot, in pixels
        self._dropped: Array | None = None
        self._pins: Array = np.zeros((0, 3))

    @property
    def key(self) -> tuple[str, int]:
        return self._key

    @property
    def layer(self) -> str:
        """The Layer of the selected plant, or "" if it has none."""
        node = self._project.document.by_name.get(self._key[0])
        return node.name if node and node.declaration.is_layer else ""

    @property
    def edits(self) -> Record | None:
        """What was done to the selected plant, or None if there is none that can be edited."""
        node = self._project.document.by_name.get(self._key[0])
        if self.selected is None or node is None or not node.declaration.scatters:
            return None
        return seed_edits.edit_of(self._project.document, *self._key)

    def show_scene(self, scene: Scene) -> None:
        self.scene_index = index = SceneIndex(scene)
        pinned = [
            index.find(node.name, edit["plant"])
            for node in self._project.outcome.document.nodes
            if node.declaration.scatters
            for edit in [edit for edit in node.value("edits") if "pin" in edit][:_MARKED_PINS]
        ]
        plants = [plant for plant in pinned if plant is not None]
        self._pins = np.column_stack([index.centres[plants, :2], index.highs[plants, 2]])
        self._present(index.find(*self._key))

    def select(self, plant: int | None) -> None:
        if self.is_isolated:
            self._present(plant)
        else:
            self._remember(plant)
            self._view.change(selected=plant)
            self.changed.emit()

    def step(self, by: int) -> None:
        """Select the next plant, or the one before."""
        if len(self.scene_index):
            self.select(0 if self.selected is None else (self.selected + by) % len(self.scene_index))

    def isolate(self, alone: bool) -> None:
        if alone != self.is_isolated:
            view, self.is_isolated = self._view, alone
            if alone:
                self._patch_camera = None if view.auto_frame else view.camera
            view.auto_frame = True
            self._present(self.selected)
            if not alone and self._patch_camera is not None:
                view.camera = self._patch_camera

    def frame_selection(self) -> None:
        if self.selected is None or self.is_isolated:
            self._view.frame_all()
        else:
            self._view.frame_points(pools.placed(self.scene_index.single_plant(self.selected)).positions)

    def reroll(self) -> None:
        self._edit(seed_edits.reroll, "Re-roll Plant")

    def delete(self) -> None:
        self._edit(seed_edits.delete, "Delete Plant")

    def toggle_pin(self) -> None:
        if "pin" in (self.edits or {}):
            self._edit(seed_edits.unpin, "Unpin Plant")
        else:
            self._edit(partial(seed_edits.pin, cache=self._project.cache), "Pin Plant")

    def restore(self) -> None:
        self._edit(seed_edits.restore, "Restore Plant")

    def _edit(self, change: Callable[[Document, str, int], Document], label: str) -> None:
        if self.edits is not None:
            if not self.is_isolated:
                self._view.pause_auto_frame()
            self._project.edit(lambda document: change(document, *self._key), label)
        self.changed.emit()

    def _remember(self, plant: int | None) -> None:
        self.selected, self._key = plant, ("", -1)
        if plant is not None:
            pool, row = self.scene_index.locate(plant)
            self._key = (pool.source, int(pool.placements["id"][row]))

    def _present(self, plant: int | None) -> None:
        index = self.scene_index
        if self.is_isolated and len(index):
            plant = int(np.argmax(index.radii)) if plant is None else plant
            pool = index.single_plant(plant)
            pool = replace(
                pool, placements={**pool.placements, "position": np.zeros((1, 3))}, draw_distance=0.0
            )
            self._view.set_scene(Scene(index.scene.materials, pools=(pool,)))
        else:
            self._view.set_scene(index)
            self._view.change(selected=plant)
        self._remember(plant)
        self.changed.emit()

    def _plant_at(self, pixel: QPointF) -> int | None:
        hit = self._view.hit_near(pixel, lambda hit: hit.plant is not None)
        return hit.plant if hit else None

    def _foot(self) -> Array:
        assert self.selected is not None
        pool, row = self.scene_index.locate(self.selected)
        return np.asarray(pool.placements["position"][row], float)

    def click(self, pixel: QPointF) -> None:
        if self.is_placing:
            self._place(pixel)
        else:
            self.right_click(pixel)

    def right_click(self, pixel: QPointF) -> None:
        if not self.is_isolated:
            self.select(self._plant_at(pixel))
            if self.layer:
                self._project.select(self.layer)

    def double_click(self, pixel: QPointF) -> bool:
        if not self.is_placing:
            self.click(pixel)
            if self.layer and self.selected is not None:
                self._project.open_species(self.layer, self.scene_index.locate(self.selected)[0].species)
            else:
                self.frame_selection()
        return True

    def _place(self, pixel: QPointF) -> None:
        project, view = self._project, self._view
        if not (layer := level_edits.layer_of(project.document, project.selected)):
            project.message.emit("Select the layer whose plant you want to place.")
        elif hit := view.picker.ground(*view.ray(pixel)):
            view.pause_auto_frame()
            self.select(None)
            self._key = (layer, level_edits.next_plant(project.document, layer))  # selected once it has grown
            position = (hit.position + view.origin).round(3)
            project.edit(partial(level_edits.place, name=layer, position=position), "Place Plant")

    def press(self, event: QMouseEvent) -> bool:
        pixel, view = event.position(), self._view
        if (
            self.is_isolated
            or self.is_placing
            or self.edits is None
            or event.modifiers()
            or self._plant_at(pixel) != self.selected
        ):
            return False
        self._drag_offset = view.camera.project(self._foot()[None], view.extent)[0][0] - (
            pixel.x(),
            pixel.y(),
        )
        self._dropped = None
        return True

    def drag(self, pixel: QPointF) -> None:
        if self._drag_offset is None or self.selected is None:
            return
        ray, foot = self._view.ray(pixel + QPointF(*self._drag_offset.tolist())), self._foot()
        if hit := self._view.picker.scenery(*ray) or plane_hit(*ray, foot):
            self._dropped = hit.position
            self._view.change(shift=tuple((hit.position - foot).tolist()))

    def release(self) -> None:
        dropped, self._drag_offset, self._dropped = self._dropped, None, None
        if dropped is not None:
            before = self._project.document
            self._edit(
                partial(seed_edits.move, position=(dropped + self._view.origin).round(5)), "Move Plant"
            )
            if self._project.document is before:
                self._view.change(shift=(0.0, 0.0, 0.0))

    def abandon(self) -> None:
        self._drag_offset = self._dropped = None
        self._view.change(shift=(0.0, 0.0, 0.0))

    def paint(self, overlay: Overlay) -> None:
        if not self.is_isolated:
            overlay.icons(self._pins, "pin", theme.WARNING)

    def hint(self) -> str:
        if self.is_placing:
            layer = level_edits.layer_of(self._project.document, self._project.selected)
            return (
                f"Click the ground to place one of {layer}" if layer else "Select a layer to place its plants"
            )
        if self.selected is None:
            click = " · click a plant to edit it" if len(self.scene_index) else ""
            if self._view.camera.walking:
                return f"W, A, S, D walk · Shift runs · drag to look about · E leaves{click}"
            return f"Drag to orbit · right-drag to pan · scroll to zoom{click}"
        name = self.scene_index.locate(self.selected)[0].species + f" {self._key[1]}" * (not self.layer)
        if self.is_isolated:
            return f"{name} · ← and → show the others"
        if (edits := self.edits) is None:
            return name
        if self.layer:
            return f"{name} · drag it to move, or its handles to turn and scale · R re-rolls · Delete removes"
        return f"{name} · drag to move · R re-rolls · P {'un' * ('pin' in edits)}pins · Delete removes"
