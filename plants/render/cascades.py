"""Where shadows are worked out of doors: sharply near the viewer, and coarsely further off."""

import numpy as np

from plants.geometry.tables import Array
from plants.render.camera import Camera
from plants.render.crowd import Crowd
from plants.render.light import Focus, LightFrustum, blots
from plants.render.scene_index import SceneIndex

_WALKING = (20.0, 110.0)  # metres: the radii of a walker's two
_TALLEST = 60.0  # metres above a focus, from which things may shade it
_CROWN = 0.8  # metres: the least height of what hides the sky


def foci(index: SceneIndex, camera: Camera) -> tuple[Focus, Focus]:
    """The near one and the far one. They move in steps, so that most moves leave the shadows as they are."""
    if camera.walking:
        turn = np.radians(np.rint(camera.azimuth / 20) * 20)
        ahead = np.array([-np.sin(turn), np.cos(turn), 0])
        near, far = (_stepped(camera.eye + ahead * 0.62 * radius, radius) for radius in _WALKING)
        return near, far
    x, y, z = ((index.low + index.high) / 2).tolist()
    whole = (x, y, z, index.radius)
    radii = (1.5 ** np.ceil(np.log(camera.distance * times) / np.log(1.5)) for times in (0.35, 1.6))
    near, far = (_stepped(np.array(camera.target), r) if r < index.radius else whole for r in radii)
    return near, far


def _stepped(centre: Array, radius: float) -> Focus:
    x, y, z = (np.rint(centre / (radius / 6)) * radius / 6).tolist()
    return x, y, z, float(radius)


def beam(axes: Array, focus: Focus, crowd: Crowd) -> LightFrustum:
    """Along the last of three axes, round a focus. Its `plants` are rows of the crowd."""
    centre, radius = axes @ focus[:3], focus[3]
    reach = np.array([radius, radius, (radius + _TALLEST) / max(axes[2, 2], 0.3)])
    scale = np.array([1, 1, -1]) / reach
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes * scale[:, None], -centre * scale
    inside = np.abs(crowd.centres @ axes.T - centre) < reach + crowd.radii[:, None]
    return LightFrustum(matrix, 2 * radius, 2 * reach[2], np.flatnonzero(inside.all(axis=1)))


def canopy_map(above: LightFrustum, index: SceneIndex, crowd: Crowd, count: int) -> Array:
    """(count, count, 3): the share of the sky that crowns hide, the level of their tops, and how tall they are."""
    crowd = crowd[above.plants]
    sides = (index.highs[crowd.plants] - index.lows[crowd.plants]) * crowd.sizes[:, None]
    tall = sides[:, 2] > _CROWN
    centres, heights, radii = crowd.centres[tall], sides[tall, 2], 0.18 * sides[tall, :2].sum(axis=1)
    areas = np.pi * (radii / above.width * count) ** 2
    ink = areas[:, None] * np.column_stack([np.ones(len(areas)), centres[:, 2] + heights / 2, heights])
    spreads = 2 ** np.rint(np.log2(0.7 * radii + 1e-3))  # each width of blot costs a blur
    cover, tops, talls = blots(above, centres, spreads, ink, count).transpose(2, 0, 1)
    return np.dstack([1 - np.exp(-1.2 * cover), tops / (cover + 1e-9), talls / (cover + 1e-9) + 0.1])
