"""A person 1.8 m tall, who stands in a walker's view for scale."""

from collections.abc import Callable
from functools import cache

import numpy as np

from plants.geometry.combine import merge
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.render.camera import Camera
from plants.scene.bake import bake
from plants.scene.scene import Scene

_AHEAD, _ASIDE = 5.5, 1.0  # metres
_SIDES = 12
_SKIN, _COAT, _TROUSERS, _DARK = (0.85, 0.64, 0.5), (0.8, 0.33, 0.16), (0.22, 0.28, 0.38), (0.25, 0.17, 0.12)
# Each limb is a stack of level rings: x, y, z, and the radii across and from front to back.
_MIDDLE = (
    (_COAT, [(0, 0, 0.84, 0, 0), (0, 0, 0.85, 0.19, 0.125), (0, 0, 1.1, 0.165, 0.115), (0, 0, 1.38, 0.2, 0.125),
             (0, 0, 1.48, 0.18, 0.09), (0, 0, 1.53, 0.05, 0.05)]),
    (_SKIN, [(0, 0, 1.5, 0.05, 0.05), (0, 0, 1.58, 0.05, 0.06), (0, 0.01, 1.63, 0.075, 0.09), (0, 0, 1.7, 0.08, 0.1)]),
    (_DARK, [(0, -0.03, 1.61, 0.05, 0.05), (0, -0.012, 1.68, 0.088, 0.102), (0, 0, 1.75, 0.08, 0.1),
             (0, 0, 1.79, 0.045, 0.055), (0, 0, 1.8, 0, 0)]),
)  # fmt: skip
_PAIRED = (
    (_DARK, [(0.12, 0.04, 0, 0.055, 0.13), (0.12, 0.04, 0.06, 0.055, 0.12), (0.12, 0, 0.13, 0.055, 0.06)]),
    (_TROUSERS, [(0.12, 0, 0.12, 0.055, 0.06), (0.11, 0, 0.5, 0.066, 0.07), (0.085, 0, 0.87, 0.082, 0.09)]),
    (_COAT, [(0.27, 0.02, 0.88, 0.038, 0.04), (0.255, -0.02, 1.15, 0.047, 0.05), (0.215, 0, 1.42, 0.058, 0.06),
             (0.17, 0, 1.49, 0, 0)]),
    (_SKIN, [(0.27, 0.03, 0.75, 0, 0), (0.275, 0.03, 0.8, 0.025, 0.042), (0.27, 0.02, 0.89, 0.027, 0.03)]),
)  # fmt: skip


@cache
def figure_scene() -> Scene:
    """It stands at the origin, and faces +Y."""
    limbs = [(colour, np.array(rings, float)) for colour, rings in _MIDDLE]
    limbs += [
        (colour, np.multiply(rings, (side, 1, 1, 1, 1))) for colour, rings in _PAIRED for side in (-1, 1)
    ]
    return bake(merge([_limb(rings).with_material(Material("figure", colour)) for colour, rings in limbs]))


def figure_place(camera: Camera, ground: Callable[[Array], float]) -> tuple[float, float, float]:
    """Ahead of a walker and a little to the right, given the ground's height under a point."""
    right = camera.axes[0]
    place = camera.feet + right * _ASIDE + np.array([-right[1], right[0], 0]) * _AHEAD
    return float(place[0]), float(place[1]), ground(place)


def _limb(rings: Array) -> Geometry:
    turn = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
    circle = np.column_stack([np.cos(turn), np.sin(turn), np.zeros(_SIDES)])
    positions = rings[:, None, :3] + circle * np.maximum(rings[:, None, [3, 4, 4]], 1e-3)
    low = np.arange((len(rings) - 1) * _SIDES)
    beside = low - low % _SIDES + (low + 1) % _SIDES
    return Geometry.of(positions, np.column_stack([low, beside, beside + _SIDES, low + _SIDES]))
