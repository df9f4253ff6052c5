"""An export's picture: from above, or from a player's eye."""

from PIL import Image

from plants.base.stance import stance_of
from plants.build import Build
from plants.editing.level_edits import levels, only_area
from plants.export.job import Job
from plants.export.options import Options
from plants.graph.cache import Cache
from plants.graph.document import Document
from plants.render.figure import figure_place
from plants.render.outlook import ground_under, patch_eye
from plants.render.picking import Picker
from plants.render.pictures import picture
from plants.render.scene_index import SceneIndex
from plants.viewing import Sight, sight_of

_OVERVIEW, _EYE = (1280, 960), (1440, 900)


def sight_for(document: Document, options: Options, cache: Cache | None = None) -> Sight:
    return sight_of(document, None, cache, walking=options.view == "eye", stance=stance_of(options.eye))


def picture_of(job: Job, size: tuple[int, int] | None = None) -> Image.Image:
    """A job that holds more of a level than is seen lends its cache to a build of only that."""
    options, light = job.options, job.document.light
    build, cache = job.build, job.build.evaluator.cache
    document = build.document
    if levels(document):  # whose build may have left out its ground and its plants
        document = only_area(job.document, options.area) if options.area else job.document
    sight = sight_for(document, options, cache)
    is_built = sight.document == build.document
    scene = (
        job.scene if is_built else Build(sight.document, cache, finest=build.finest, plan=build.plan).scene
    )
    scene = sight.marked(scene)
    if options.view != "eye":
        return picture(scene, size or _OVERVIEW, light=light)
    index, origin = SceneIndex(scene), scene.origin
    ground = ground_under(Picker(index), index)
    if sight.eye is None:
        camera = patch_eye(index, ground, stance_of(options.eye))
    else:
        camera = sight.eye.at(sight.eye.target - origin)
    figure = figure_place(camera, ground) if options.figure else None
    return picture(scene, size or _EYE, light=light, camera=camera, figure=figure)
