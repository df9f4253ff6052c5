"""What an engine's shader needs to keep a level's ground sharp at a walker's feet.

The ground wears one picture from above, which has the right colours but few pixels. Near the eye, multiply it by
`sum(weight * texture / mean)` over the surfaces, in linear light. Each texture tiles in the world's x and y.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from plants.editing import level_edits
from plants.export.job import Job
from plants.geometry import hashing
from plants.geometry.colour import to_linear
from plants.geometry.material import CLAMPED, Material, Texture
from plants.levels.area import Area
from plants.levels.assembly import wanted_area
from plants.levels.dressing_maps import GroundMaps
from plants.levels.dressing_picture import PICTURE_NAME
from plants.levels.dressing_weights import surface_colours
from plants.texturing import ground_tiles

_PIXEL, _MOST_PIXELS = 0.125, 2048  # metres; and along the longer side


@dataclass(frozen=True)
class Surface:
    name: str
    texture: Texture
    normal: Texture | None
    tile_size: float  # metres
    mean: tuple[float, ...]  # of the texture, in linear light


@dataclass(frozen=True)
class GroundDetail:
    material: int  # the number of the one with the picture
    # Red, green and blue are the first three surfaces' weights, and the last has what is left. Its top row is north.
    splat: Texture
    extent: Area  # that the splat map fills, measured from the package's origin
    surfaces: tuple[Surface, ...]


def ground_detail(job: Job, materials: Sequence[Material], origin: Sequence[float]) -> GroundDetail | None:
    """None unless the export has one level's dressed ground."""
    build = job.build
    used = np.unique(job.scene.fixed.face_materials).tolist() if len(job.scene.fixed) else []
    numbers = [n for n in used if (texture := materials[n].texture) and texture.name == PICTURE_NAME]
    if len(levels := level_edits.levels(build.document)) != 1 or len(numbers) != 1:
        return None
    landscape = level_edits.landscape(build.document, levels[0], build.evaluator.cache, build.report)
    area = Area(*map(float, wanted_area(landscape, landscape.ground.extent)))
    side = int(np.clip(max(area.east - area.west, area.north - area.south) / _PIXEL, 16, _MOST_PIXELS))
    pixels = GroundMaps(landscape, area, side).splat(partial(build.report, "Ground maps"))
    pixels[..., 3] = 255  # importers take alpha for transparency, and repaint what is under it
    surfaces = []
    for name, colour in surface_colours(landscape.level).items():
        material = ground_tiles.material(name, colour)
        assert material.texture is not None
        mean = to_linear(material.texture.pixels[::4, ::4, :3] / 255).mean(axis=(0, 1)).round(5)
        normal = material.maps.normal if job.options.maps == "all" else None
        surfaces.append(
            Surface(name, material.texture, normal, ground_tiles.METRES[name], tuple(mean.tolist()))
        )
    extent = Area(*np.subtract(area, 2 * list(origin[:2])).tolist())
    splat = Texture(hashing.digest("splat", pixels), pixels, "splat", CLAMPED)
    return GroundDetail(numbers[0], splat, extent, tuple(surfaces))
