"""The dressed ground from above as one texture, painted in cached tiles on a grid that is fixed to the world."""

from functools import partial
from typing import NamedTuple

import numpy as np

from plants.geometry import hashing
from plants.geometry.material import CLAMPED, Material, Texture
from plants.geometry.tables import Array, Table
from plants.levels import dressing_weights as weights
from plants.levels.area import Area
from plants.levels.dressing_survey import COVER, SHADE, TALL, Lattice, Survey, cached, grid_places
from plants.levels.landscape import Landscape
from plants.texturing import ground_tiles

PICTURE_NAME = "ground"
_TILE = 128  # pixels along a side
_PIXELS_IN_CELL = 4  # of the survey
FINEST_CELL = 1.0  # metres, of the survey
FAR_ROCK = (
    4  # times as large is the rock's tile from afar, where it would otherwise blur or be seen to repeat
)
_GRAIN = np.array([0.2, 0.12, 0.3, 0.15], np.float32)  # how much each surface's lightness varies
_GRAIN_PIXELS = 3.0


class Picture(NamedTuple):
    material: Material
    area: Area
    lattice: Lattice  # the survey that it was painted from

    def uv(self, position: Array) -> Array:
        return np.asarray(
            (position[:, :2] - self.area[:2]) / np.subtract(self.area[2:], self.area[:2]), np.float32
        )


def ground_key(landscape: Landscape) -> str:
    """For all that the bare ground depends on everywhere."""
    level = landscape.level
    own = (level.path_width, level.path_edge, level.rock_slope, weights.surface_colours(level))
    return hashing.digest(landscape.ground.recipe, own)


def picture_of(survey: Survey, area: Area, pixel: float) -> Picture:
    """Of at least this area, with pixels so many metres wide."""
    landscape, (first, last) = survey.landscape, Lattice.span(area.widened(pixel), pixel)
    whole, shared = Area(*(first * pixel), *(last * pixel)), ground_key(landscape)
    tiles, side = list(Area(*first, *(last - 0.5)).squares(_TILE)), _TILE * pixel
    # A viewer of a large level sees this picture only from afar, or at a slant.
    is_glanced_at = bool(landscape.level.viewpoint) and pixel >= FINEST_CELL
    lattice = survey.over(whole, max(pixel * _PIXELS_IN_CELL * (1 + is_glanced_at), FINEST_CELL))
    pixels, keys = np.empty((*(last - first)[::-1], 4), np.uint8), []
    for number, tile in enumerate(tiles):
        survey.progress(number / len(tiles))
        start, end = np.maximum(np.multiply(tile, _TILE), first), np.minimum(np.add(tile, 1) * _TILE, last)
        own = Area(*(start * pixel), *(end * pixel))
        window, paths = lattice.window(own), landscape.curves_near("paths", None, own)[0]
        keys.append(hashing.digest("picture", shared, start, end, side, window.values[:TALL], paths.key))
        painted = cached(landscape.cache, keys[-1], partial(_painted, landscape, window, start, end, pixel))
        (west, south), (east, north) = start - first, end - first
        pixels[::-1][south:north, west:east] = painted["pixels"]
    texture = Texture(hashing.digest(keys), pixels, PICTURE_NAME, CLAMPED)
    return Picture(Material(PICTURE_NAME, texture=texture, separate=True, roughness=1.0), whole, lattice)


def _painted(landscape: Landscape, lattice: Lattice, start: Array, end: Array, pixel: float) -> Table:
    columns, rows = map(np.arange, start, end)
    x, y = (columns + 0.5) * pixel, (rows + 0.5) * pixel
    plan, level, values = grid_places(x, y), landscape.level, lattice.on_grid(x, y)
    # A path that is thinner than a pixel would break up.
    path = weights.path_distances(landscape, plan) - min(max(pixel - level.path_width / 2, 0) / 2, 0.5)
    shares = weights.surface_weights(level, plan, path, _slopes(landscape, x, y, pixel), values[SHADE])
    grain = 1 + np.einsum("s,sn->n", _GRAIN, shares) * weights.mottle(plan, _GRAIN_PIXELS * pixel)
    if shares[ground_tiles.ROCK].any():
        repeat = int(max(ground_tiles.METRES["rock"] * FAR_ROCK / pixel, 1))
        image = ground_tiles.shading("rock", repeat)
        cracks = image[np.ix_(*(line % repeat * len(image) // repeat for line in (~rows, columns)))].reshape(
            -1
        )
        grain *= 1 + shares[ground_tiles.ROCK] * (cracks - 1)
    colours = weights.ground_colours(level, shares, values[COVER], weights.tones(plan) * grain)
    return {"pixels": ground_tiles.encoded(colours.T).reshape(len(y), len(x), 4)}


def _slopes(landscape: Landscape, x: Array, y: Array, pixel: float) -> Array:
    """Degrees at every x for each y. Neighbours on a lattice share their heights."""
    ground, cell = landscape.ground, max(weights.SLOPE_REACH, 2 * pixel)
    if ground.extent is None:
        return np.zeros(len(x) * len(y), np.float32)
    first, last = Lattice.span(Area(x[0], y[0], x[-1], y[-1]), cell)

    def measure() -> Table:
        assert ground.extent is not None
        across, up = (
            (np.arange(first[axis] - 1, last[axis] + 1) * cell).clip(
                ground.extent[axis], ground.extent[axis + 2]
            )
            for axis in (0, 1)
        )
        heights = ground.drop(grid_places(across, up))[0].reshape(len(up), -1)
        east = (heights[1:-1, 2:] - heights[1:-1, :-2]) / (across[2:] - across[:-2]).clip(1e-9)
        north = (heights[2:, 1:-1] - heights[:-2, 1:-1]) / (up[2:] - up[:-2]).clip(1e-9)[:, None]
        return {"slope": np.degrees(np.arctan(np.hypot(*np.nan_to_num([east, north]))), dtype=np.float32)}

    found = cached(landscape.cache, hashing.digest("slopes", ground.recipe, first, last, cell), measure)
    return np.asarray(Lattice(found["slope"][None], first, cell).on_grid(x, y)[0])
