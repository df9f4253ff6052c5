"""Where a walker stands in a level, which is known before any species is built."""

import numpy as np

from plants.base.errors import SporelingError
from plants.base.stance import Stance
from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.levels.area import Area
from plants.levels.assembly import wanted_area
from plants.levels.landscape import Landscape
from plants.render import outlook
from plants.render.camera import EYE_HEIGHT, Camera

_SEARCH = 28.0  # metres round the best clearing or path
_STEPS = np.array([4.0, 8.0, 13.0, 20.0])  # metres ahead, at which a view is judged
_FAR_STEPS = np.array([90.0, 160.0, 300.0])
_TALL = 80.0  # metres: a layer that is drawn from so far is taken to stand in the way
_TILT = 4.0  # degrees above the lie of the land, which shows more of the trees


def ground_height(landscape: Landscape, point: Array) -> float | None:
    """None where the level has no ground."""
    plan = np.array([point[:2]], float)
    height = float(landscape.ground.drop(plan)[0][0])
    return height if landscape.bounds.widened(1e-6).holds(plan)[0] and np.isfinite(height) else None


def level_eye(landscape: Landscape, stance: Stance | None = None) -> Camera:
    """By default on a path, at the edge of a clearing and looking across it, clear of trees and bushes."""
    if stance is not None and ground_height(landscape, np.array(stance[:2])) is None:
        west, south, east, north = landscape.bounds
        raise SporelingError(
            f"There is no ground to stand on at {stance.x:g}, {stance.y:g}. "
            f"The level is from {west:g}, {south:g} to {east:g}, {north:g}."
        )
    if stance is not None and stance.bearing is not None:
        place, bearing = np.array(stance[:2]), stance.bearing
    else:
        places = _candidates(landscape) if stance is None else np.array([stance[:2]])
        place, bearing = outlook.best(places, _merits(landscape, places))
    height = ground_height(landscape, place)
    feet = np.append(place, landscape.level.centre[2] if height is None else height)
    ahead = place + _STEPS[:, None] * (np.sin(np.radians(bearing)), np.cos(np.radians(bearing)))
    slope = np.nan_to_num((landscape.ground.drop(ahead)[0] - feet[2]) / _STEPS).mean()
    tilt = float(np.clip(0.6 * np.degrees(np.arctan(slope)), -15, 15)) + _TILT
    return Camera.standing(feet, -bearing, -(tilt if stance is None or stance.tilt is None else stance.tilt))


def _candidates(landscape: Landscape) -> Array:
    """(n, 2) places round the clearing that is nearest the middle, or else round the nearest path."""
    area = wanted_area(landscape)
    area = area if area.size else landscape.bounds
    focus = np.add(area[:2], area[2:]) / 2
    paths, rims = (curves.starts[area.holds(curves.starts)] for curves in landscape.curves.values())
    if len(marks := rims if len(rims) else paths):
        away = vectors.lengths(marks - focus)
        focus = marks[vectors.lengths(marks - marks[np.argmin(away)]) < _SEARCH].mean(axis=0)
    near = Area.around(focus[0], focus[1], _SEARCH).within(area)
    grid = near[:2] + np.subtract(near[2:], near[:2]) * (np.indices((11, 11)).reshape(2, -1).T + 0.5) / 11
    paths, rims = paths[near.holds(paths)], rims[near.holds(rims)]
    return np.vstack([paths[:: len(paths) // 80 + 1], rims[:: len(rims) // 30 + 1], grid])


def _obstacles(landscape: Landscape, area: Area) -> Array:
    """(n, 4): x, y, the radius that hides what is behind it, and that of the crown, under most of which one sees."""
    found = [np.zeros((0, 4))]
    for layer in landscape.layers:
        own = layer.settings
        if own.visible and layer.most < 1 and (own.canopy or layer.draw_distance >= _TALL):
            feet = landscape.positions(layer, area.within(landscape.bounds))
            radius = max(min(own.canopy, 1.2 + 0.25 * own.canopy), own.room, 0.9)
            found.append(
                np.column_stack([feet[:, :2], np.tile((radius, max(own.canopy, radius)), (len(feet), 1))])
            )
    return np.vstack(found)


def _merits(landscape: Landscape, places: Array) -> Array:
    """(places, bearings)."""
    area = Area(*places.min(axis=0), *places.max(axis=0)).widened(outlook.SIGHT)
    obstacles = _obstacles(landscape, area)
    merits = outlook.openness(places, obstacles[:, :3])
    crowns = outlook.free_distances(places, obstacles[:, [0, 1, 3]])  # whose limbs may hang to eye height
    merits -= 1.2 * outlook.across_lens((1 - crowns / 6).clip(0))
    coarse = outlook.AHEAD[::3]
    ahead = (places[:, None, None] + coarse[:, None] * _STEPS[:, None]).reshape(-1, 2)

    def each(values: Array) -> Array:
        """(places, bearings, steps)."""
        return np.roll(values.reshape(len(places), len(coarse), -1).repeat(3, axis=1), -1, axis=1)

    heights = landscape.ground.drop(places)[0]
    rises = (each(landscape.ground.drop(ahead)[0]) - heights[:, None, None] - EYE_HEIGHT / 2) / _STEPS
    merits -= 2.5 * np.nan_to_num(rises).max(axis=2).clip(0)  # a bank in the face
    merits -= 1.5 * outlook.across_lens((~each(wanted_area(landscape).holds(ahead))).mean(axis=2))
    paths, clearings = (curves.near(area, 8) for curves in landscape.curves.values())
    merits += 1.1 * (paths.distances(places, 1) < 0)[:, None]
    merits += 0.7 * outlook.across_lens((1 - each(paths.distances(ahead, 3)) / 3).clip(0, 1).mean(axis=2))
    merits += 0.5 * (1 - np.abs(clearings.distances(places, 8) - 3) / 5).clip(0)[:, None]
    merits += 0.8 * outlook.across_lens((each(clearings.distances(ahead, 1)) < 0)[..., 1:].mean(axis=2))
    far = (places[:, None, None] + coarse[:, None] * _FAR_STEPS[:, None]).reshape(-1, 2)
    skyline = (each(landscape.ground.drop(far)[0]) - heights[:, None, None]) / _FAR_STEPS
    merits += 2 * outlook.across_lens(
        np.nan_to_num(skyline).max(axis=2).clip(0.1, 0.35)
    )  # a mountain to look at
    return np.asarray(merits - 100 * np.isnan(heights)[:, None])
