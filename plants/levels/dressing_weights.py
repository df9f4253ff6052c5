"""How much of each surface a place has, and its colour. Both depend on nothing but the place."""

from functools import cache

import numpy as np

from plants.geometry.colour import from_hex, to_linear
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep, unit
from plants.levels.area import Area
from plants.levels.ground import LevelGround
from plants.levels.landscape import Landscape
from plants.levels.settings import LevelSettings
from plants.texturing.bark_sheet import Sheet
from plants.texturing.ground_tiles import SURFACES

SLOPE_REACH = 1.0  # metres each way that a slope is measured over, so that no facet shows
_NOISE_PIXELS, _NOISE_FEATURES = 512, 32
_ROCK_EDGE = 1.8  # degrees each side of `rock_slope`
_ROCK_RAGGED = 7.0  # degrees by which noise moves that
_SCREE = 9.0  # degrees under it, from which the turf wears thin
_PATH_RAGGED = 0.3  # metres


@cache
def _noise_image() -> Array:
    image = Sheet(_NOISE_PIXELS, 1).rough("ground", _NOISE_FEATURES, _NOISE_FEATURES)
    return np.pad(image, (0, 1), "wrap").astype(np.float32)


def mottle(plan: Array, size: float) -> Array:
    """Noise within about -1..1 at (n, 2) places, with features `size` metres across. Each size lies at its own slant.

    It is read from an image, several times as fast as `geometry.noise` could work it out.
    """
    scale = _NOISE_PIXELS / _NOISE_FEATURES / size
    cos, sin, image = np.cos(size + 0.4) * scale, np.sin(size + 0.4) * scale, _noise_image()
    x, y = plan[:, 0] * cos + plan[:, 1] * sin, plan[:, 1] * cos - plan[:, 0] * sin
    column, row = np.floor(x), np.floor(y)
    across, up = (x - column).astype(np.float32), (y - row).astype(np.float32)
    index = (row.astype(np.intp) & _NOISE_PIXELS - 1) * len(image) + (
        column.astype(np.intp) & _NOISE_PIXELS - 1
    )
    a, b, c, d = (image.take(index + step) for step in (0, 1, len(image), len(image) + 1))
    a, c = a + (b - a) * across, c + (d - c) * across
    return np.asarray(a + (c - a) * up)


def smooth_normals(ground: LevelGround, plan: Array, reach: Array | float = SLOPE_REACH) -> Array:
    """(n, 3), from the heights so many metres to each side. Beside a hole it counts as level."""
    normals = np.ones((len(plan), 3))
    for axis in (0, 1):
        ends = [plan.astype(float), plan.astype(float)]
        for end, side in zip(ends, (-1, 1), strict=True):
            end[:, axis] += side * reach
            if ground.extent:
                np.clip(end, ground.extent[:2], ground.extent[2:], out=end)
        fall = np.nan_to_num(ground.drop(ends[0])[0] - ground.drop(ends[1])[0])
        normals[:, axis] = fall / np.maximum(ends[1][:, axis] - ends[0][:, axis], 1e-9)
    return unit(normals)


def slopes_of(normals: Array) -> Array:
    return np.asarray(np.degrees(np.arccos(normals[:, 2].clip(-1, 1))), np.float32)


def box_round(plan: Array) -> Area:
    x, y = plan[:, 0], plan[:, 1]
    return Area(float(x.min()), float(y.min()), float(x.max()), float(y.max())).widened(1e-3)


def path_distances(landscape: Landscape, plan: Array) -> Array:
    """Metres from a path's edge, as far as that bears on the ground."""
    reach = landscape.level.path_edge + 3 * _PATH_RAGGED
    return landscape.curves["paths"].near(box_round(plan), reach).distances(plan, reach).astype(np.float32)


def surface_weights(level: LevelSettings, plan: Array, path: Array, slope: Array, shade: Array) -> Array:
    """(4, n) shares of `SURFACES`, which add up to 1."""
    fine, middling, broad = (mottle(plan, size) for size in (0.9, 3.7, 19.0))
    ragged = _PATH_RAGGED * min(level.path_width / 1.6, 1) * (0.7 * fine + 0.6 * middling)
    trodden = smoothstep(0.08 + 0.4 * level.path_edge, -0.08, path + ragged)
    # Noise moves the limit less where it is low, or level ground would have rock on it.
    spread = min(level.rock_slope / 30, 1)
    over = (slope - level.rock_slope) / max(spread, 1e-6) + _ROCK_RAGGED * (
        0.5 * broad + 0.55 * middling + 0.35 * fine
    )
    over = over if level.rock_slope < 90 else np.full_like(over, -90)
    rock = smoothstep(-_ROCK_EDGE, _ROCK_EDGE, over) * (1 - trodden * smoothstep(20, 8, over))
    worn = 0.55 * smoothstep(-_SCREE, 0, over) * smoothstep(-0.3, 0.4, fine - middling)
    dirt = (1 - rock) * np.maximum(trodden, worn)
    litter = (1 - rock - dirt) * smoothstep(0.35, 0.8, shade * (1 + 0.4 * middling + 0.22 * fine))
    return np.stack([(1 - rock - dirt - litter).clip(0), dirt, litter, rock]).astype(np.float32)


def weights_at(landscape: Landscape, plan: Array) -> Array:
    """`surface_weights` at (n, 2) places, which should lie close together."""
    slope, shade = slopes_of(smooth_normals(landscape.ground, plan)), landscape.habitat(plan)["shade"]
    return surface_weights(landscape.level, plan, path_distances(landscape, plan), slope, shade)


def surface_colours(level: LevelSettings) -> dict[str, str]:
    return {surface: getattr(level, f"{surface}_colour") for surface in SURFACES}


def linear_colours(level: LevelSettings) -> Array:
    """(4, 3), for `SURFACES`."""
    return to_linear([from_hex(colour) for colour in surface_colours(level).values()])


def tones(plan: Array) -> Array:
    """(3, n) multipliers near 1: broad patches of lighter and warmer, and darker and cooler, paint."""
    tone = 0.6 * mottle(plan, 6.1) + 0.6 * mottle(plan, 43.0)
    return np.asarray(1 + np.array([[0.24], [0.17], [0.08]], np.float32) * tone)


def overgrown(weights: Array) -> Array:
    """How far cover may hide each place. It is known only roughly, and must not blur a path's or a cliff's edge."""
    turf, _, litter, rock = weights
    return np.asarray(turf + 0.7 * litter + 0.3 * rock)


def ground_colours(level: LevelSettings, weights: Array, cover: Array, tone: Array) -> Array:
    """(3, n) linear colours. `cover` is (4, n): what grows there as a colour times its share, and that share."""
    dirt, hidden = weights[SURFACES.index("dirt")], overgrown(weights)
    bare = np.einsum("sc,sn->cn", linear_colours(level), weights)
    # The verge is damper and darker than the trodden middle.
    bare *= 1 - 0.7 * dirt * (1 - dirt)
    return np.asarray((bare * (1 - cover[3] * hidden) + cover[:3] * hidden) * tone)
