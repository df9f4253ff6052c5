"""Looking at a document. Of a level, only what is near enough to be seen is made."""

from dataclasses import dataclass, replace

import numpy as np

from plants.base.stance import Stance
from plants.editing import level_edits
from plants.geometry.tables import Array
from plants.graph.cache import Cache
from plants.graph.document import Document
from plants.graph.evaluator import Progress
from plants.graph.recipes import Recipes
from plants.levels.assembly import wanted_area
from plants.levels.eye import ground_height, level_eye
from plants.levels.landscape import Landscape
from plants.render.camera import Camera
from plants.scene.scene import Scene

_FEW = 120_000  # plants at the very most, in a level that an orbit shows whole
# An orbit's viewpoint is above its target by this share of its distance, up to so many metres.
_HOVER, _HIGHEST = 0.07, 70.0


@dataclass(frozen=True, eq=False)
class Sight:
    """What to build for a viewer. Its points are in the project's own coordinates."""

    document: Document  # not for saving
    landscape: Landscape | None = None  # that of its first Level
    viewpoint: Array | None = None  # None if all of it is made
    eye: Camera | None = None  # if it is for a walker in a level
    recipes: Recipes | None = None  # the document's, as far as they have been worked out

    def marked(self, scene: Scene) -> Scene:
        """The scene that was built from it, which then knows where its layers end."""
        return scene if self.viewpoint is None else replace(scene, viewpoint=self.viewpoint - scene.origin)


def viewpoint_of(camera: Camera) -> Array:
    """From where draw distances are measured. An orbit's long lens stands for a viewer who is much nearer."""
    if camera.walking:
        return camera.eye
    return np.asarray(np.add(camera.target, (0, 0, min(_HOVER * camera.distance, _HIGHEST))))


def sight_of(
    document: Document,
    viewpoint: Array | None = None,
    cache: Cache | None = None,
    progress: Progress | None = None,
    *,
    walking: bool = False,
    stance: Stance | None = None,
) -> Sight:
    """With no viewpoint it is for a view of all of it, or for a walker at a stance or at the best one."""
    if not (levels := level_edits.levels(document)):
        return Sight(document)
    landscape = level_edits.landscape(document, levels[0], cache, progress, recipes := Recipes(document))
    area = wanted_area(landscape)
    eye = level_eye(landscape, stance) if walking and viewpoint is None else None
    most = area.size * sum(layer.most for layer in landscape.layers if layer.settings.visible)
    if most <= _FEW and len(levels) == 1 and not walking:
        return Sight(document, landscape, recipes=recipes)
    if eye is not None:
        viewpoint = eye.eye
    elif viewpoint is None:
        middle = np.add(area[:2], area[2:]) / 2
        viewpoint = viewpoint_of(Camera(distance=2.5 * area.size**0.5).at([*middle, 0]))
        viewpoint[2] += ground_height(landscape, middle) or 0.0
    seen = level_edits.seen_from(document, viewpoint)
    return Sight(seen, landscape, viewpoint, eye, recipes.of_copy(seen, levels))
