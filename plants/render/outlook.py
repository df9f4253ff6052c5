"""Finding a walker an open place to stand, and a way to look."""

from collections.abc import Callable

import numpy as np

from plants.base.stance import Stance
from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.render.camera import EYE_HEIGHT, Camera
from plants.render.picking import Picker
from plants.render.scene_index import SceneIndex

BEARINGS = np.arange(0, 360, 5.0)
AHEAD = np.column_stack([np.sin(np.radians(BEARINGS)), np.cos(np.radians(BEARINGS))])
SIGHT = 24.0  # metres of open view that are enough
_LENS = (
    np.array([1, 2, 3, 4, 5, 6, 6, 6, 5, 4, 3, 2, 1]) / 48
)  # how much each bearing across a picture counts
_ROOMY = 10.0  # metres: half the width of a patch that is walked into, and not looked at


def free_distances(places: Array, obstacles: Array) -> Array:
    """(places, bearings) metres, up to `SIGHT`, from (n, 2) places to (m, 3) circles: x, y and radius."""
    free = np.full((len(places), len(BEARINGS)), SIGHT)
    offsets = obstacles[:, :2] - places[:, None]
    place, obstacle = np.nonzero(vectors.lengths(offsets) < SIGHT + obstacles[:, 2])
    offsets, radii = offsets[place, obstacle], obstacles[obstacle, 2:]
    along = offsets @ AHEAD.T
    half_chords = radii**2 - (vectors.dot(offsets, offsets)[:, None] - along**2)
    half = np.sqrt(half_chords.clip(0))
    np.minimum.at(
        free, place, np.where((half_chords > 0) & (along + half > 0), (along - half).clip(0), SIGHT)
    )
    return free


def across_lens(values: Array) -> Array:
    """The mean of (places, bearings) values over the picture that each bearing gives."""
    return np.asarray(sum(np.roll(values, step - len(_LENS) // 2, 1) * w for step, w in enumerate(_LENS)))


def openness(places: Array, obstacles: Array) -> Array:
    """(places, bearings) up to 1. It is far below 0 inside an obstacle, and low close behind one."""
    free = free_distances(places, obstacles)
    crowded = across_lens((1 - free / 5).clip(0))
    return np.asarray(across_lens(free) / SIGHT - 2 * crowded - 10 * (free.min(axis=1, keepdims=True) < 0.3))


def best(places: Array, merits: Array) -> tuple[Array, float]:
    """The place and the bearing of the greatest of (places, bearings) merits."""
    row, column = np.unravel_index(np.argmax(merits), merits.shape)
    return places[row], float(BEARINGS[column])


def ground_under(picker: Picker, index: SceneIndex) -> Callable[[Array], float]:
    """The height of a scene's ground under or over a point. Beyond it is the plain, which is as low as any of it."""
    plain = float(index.ground_box[0][2] if index.floor is None else index.floor)

    def height(point: Array) -> float:
        hit = picker.scenery(np.array([*point[:2], index.outer_high[2] + 1]), np.array([0.0, 0.0, -1.0]))
        is_ground = hit and (index.floor is None or len(index) or index.is_level)  # and not a lone model
        return float(hit.position[2]) if hit and is_ground else plain

    return height


def patch_eye(index: SceneIndex, ground: Callable[[Array], float], stance: Stance | None = None) -> Camera:
    """In an open part of a wide patch, or standing back to see all of a small one. A stance is in its own metres."""
    middle, half = (index.low + index.high) / 2, (index.high - index.low) / 2
    is_wide = half[:2].min() > max(_ROOMY, 2 * half[2])
    if stance is not None:
        place = np.array(stance[:2]) - index.scene.origin[:2]
        bearing = float(np.degrees(np.arctan2(*(middle[:2] - place))))
        bearing = bearing if stance.bearing is None else stance.bearing
    elif is_wide:
        places = middle[:2] + 0.8 * half[:2] * (np.indices((13, 13)).reshape(2, -1).T / 6 - 1)
        sides = index.highs - index.lows
        tall = np.flatnonzero(sides[:, 2] > 1)
        tall = tall[:: len(tall) // 3000 + 1]
        obstacles = np.column_stack([index.centres[tall, :2], 0.2 * sides[tall, :2].sum(axis=1)])
        inwards = (middle[:2] - places) @ AHEAD.T / half[:2].max()
        place, bearing = best(places, openness(places, obstacles) + 0.4 * inwards)
    else:
        bearing = -Camera.azimuth
        back = max(2.0 * np.hypot(*half[:2]), 0.5 * half[:2].max() + 2.6 * half[2], 1.2)
        place = middle[:2] - back * np.array([np.sin(np.radians(bearing)), np.cos(np.radians(bearing))])
    feet = np.append(place, ground(place))
    rise = np.degrees(np.arctan2(middle[2] - feet[2] - EYE_HEIGHT, np.hypot(*(middle[:2] - place))))
    # The horizon stays in the picture, unless that would leave the patch out of it.
    tilt = 0.0 if is_wide else float(np.clip(max(rise, min(-17, rise + 12)), -80, 80))
    return Camera.standing(feet, -bearing, -(tilt if stance is None or stance.tilt is None else stance.tilt))
