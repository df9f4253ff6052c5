"""The tool that cuts limbs off trees, and grows them back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPointF, QTimer

from plants.base.errors import SporelingError
from plants.editing import limb_edits
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.render.scene_index import SceneIndex
from plants.scene.scene import Scene, submesh

from ..project.generation import CARDS, Generation, Outcome
from ..project.open_project import OpenProject
from ..widgets import theme
from .overlay import Overlay
from .tool import Tool
from .view import SceneView

_REST = 60  # milliseconds that the pointer stays on a limb, before all that it bears is looked for
_MOST_TRIED = 400_000  # triangles: a heavier patch is not generated just to try a cut
_MOST_MARKED = 40_000  # triangles


@dataclass(frozen=True)
class Target:
    limb: int
    plant: int | None  # its number in the view's scene, if it is a scattered one


class CutTool(QObject, Tool):
    """It marks the limb under the pointer at once. Then it tries the cut in the background, to mark all that goes."""

    def __init__(self, project: OpenProject, view: SceneView, patch: Callable[[], SceneIndex]) -> None:
        """`patch` gives the whole scene, of which the view may show one plant."""
        super().__init__(view)
        self._project, self._view, self._patch = project, view, patch
        self.target: Target | None = None
        self.marked = Geometry()
        self._index = view.scene_index  # that the target was found in
        self._trials = Generation(project.cache, self)
        self._trials.finished.connect(self._mark_losses)
        self._resting = QTimer(self, singleShot=True, interval=_REST)
        self._resting.timeout.connect(self._try_cut)
        project.document_changed.connect(self.forget)
        project.generated.connect(self.forget)

    @property
    def is_trying(self) -> bool:
        return self._resting.isActive() or self._trials.busy

    def forget(self) -> None:
        self._aim(None)

    def hover(self, pixel: QPointF | None) -> None:
        self._aim(None if pixel is None or self._project.busy else self._target_at(pixel))

    def click(self, pixel: QPointF) -> None:
        if (target := self._target_at(pixel)) is None:
            return
        project, limb = self._project, target.limb
        self._view.pause_auto_frame()
        # What is on show says what the click means, though an edit may be on its way.
        if limb_edits.is_cut(project.outcome.document, limb):
            project.edit(partial(limb_edits.restore, limb=limb), "Restore Limb")
            return
        idle = limb_edits.idle_cuts(project.document)
        if project.edit(partial(limb_edits.cut, limb=limb, plant=self._key(target)), "Cut Limb") and idle:
            project.message.emit(f"Cleared {_cuts(idle)} from the trees of an earlier roll.")

    def double_click(self, pixel: QPointF) -> bool:
        """Its first click has cut, and its second must not cut what was behind."""
        return True

    def right_click(self, pixel: QPointF) -> None:
        pass

    def paint(self, overlay: Overlay) -> None:
        if self.target is not None and self._index is self._view.scene_index:
            is_stub = limb_edits.is_cut(self._project.document, self.target.limb)
            overlay.wash(self.marked, theme.ACCENT if is_stub else theme.ERROR)

    def hint(self) -> str:
        document, target = self._project.document, self.target
        if self._project.detail == CARDS:
            return "Cards have no limbs to cut: choose another level of detail"
        if target is None or (node := limb_edits.owner(document, target.limb)) is None:
            idle = limb_edits.idle_cuts(document)
            rest = f"{_cuts(idle)} of an earlier roll will be cleared" if idle else "drag to orbit"
            return f"Click a limb to cut it off, or a stub to grow it back · {rest}"
        if limb_edits.is_cut(document, target.limb):
            return f"{node.name} · click to grow it back"
        copies = self._copies(target)
        shared = f" all {copies:,} copies of this tree" if copies > 1 else ""
        return f"{node.name} · click to cut it off{shared}"

    def _target_at(self, pixel: QPointF) -> Target | None:
        hit = self._view.hit_near(pixel, lambda hit: bool(hit.limb))
        return Target(hit.limb, hit.plant) if hit else None

    def _key(self, target: Target) -> limb_edits.Plant:
        if target.plant is None:
            return ("", -1)
        pool, row = self._view.scene_index.locate(target.plant)
        return pool.source, int(pool.placements["id"][row])

    def _copies(self, target: Target) -> int:
        if (
            self._index is not self._view.scene_index
            or (plant := self._patch().find(*self._key(target))) is None
        ):
            return 1
        pool, row = self._patch().locate(plant)
        return int(np.count_nonzero(pool.placements["variant"] == pool.placements["variant"][row]))

    def _aim(self, target: Target | None) -> None:
        if (target, self._view.scene_index) == (self.target, self._index):
            return
        self.target, self._index = target, self._view.scene_index
        self._trials.cancel()
        self._resting.stop()
        self._mark(None)
        if target is not None and not limb_edits.is_cut(self._project.document, target.limb):
            self._resting.start()

    def _try_cut(self) -> None:
        project, target = self._project, self.target
        stored = sum(len(limbs) for limbs in _limb_columns(project.scene))
        if target and stored <= _MOST_TRIED and limb_edits.owner(project.document, target.limb):
            self._trials.request(
                limb_edits.cut(project.document, target.limb), project.previewed, project.detail
            )

    def _mark_losses(self, answer: Outcome | SporelingError) -> None:
        if isinstance(answer, Outcome) and self._index is self._view.scene_index:
            self._mark(np.concatenate(_limb_columns(answer.scene)))

    def _mark(self, standing: Array | None) -> None:
        """The target, and any other limbs of its tree that are not among those left `standing`."""
        self.marked = Geometry()
        if (target := self.target) is not None:
            mesh = self._view.picker.mesh_of(target.plant)
            limbs = mesh.face_data["_limb"]
            going = limbs == target.limb
            if standing is not None:
                going |= (limbs != 0) & ~np.isin(limbs, standing)
            faces = np.flatnonzero(going)
            self.marked = submesh(mesh, faces[:: len(faces) // _MOST_MARKED + 1])
        self._view.update()


def _limb_columns(scene: Scene) -> list[Array]:
    meshes = (scene.fixed, *(pool.prototypes for pool in scene.pools))
    return [mesh.face_data.get("_limb", np.zeros(len(mesh.faces), np.int64)) for mesh in meshes]


def _cuts(count: int) -> str:
    return f"{count:,} cut{'s' * (count != 1)}"
