"""Small scenes whose pictures can be worked out by hand."""

from dataclasses import replace

import numpy as np

from plants.geometry.material import Material, RenderState, Texture
from plants.geometry.model import Geometry, Pool
from plants.scene.bake import bake

RED = Material("red", (0.8, 0.1, 0.1))
_SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def block(low=(-0.5, -0.5, 0), high=(0.5, 0.5, 1), material=RED):
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    flat = np.full(24, -1, np.int32)
    return Geometry.of(corners, _SIDES).with_corners(smooth=flat).with_material(material)


def leaf(two_sided=True):
    """An upright square metre that faces -Y. Its left half is a hole, and its right half is red."""
    pixels = np.full((32, 32, 4), (204, 25, 25, 255), np.uint8)
    pixels[:, :16, 3] = 0
    material = Material("leaf", texture=Texture("half", pixels), state=RenderState(two_sided, "mask"))
    uv = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    corners = [(-0.5, 0, 0), (0.5, 0, 0), (0.5, 0, 1), (-0.5, 0, 1)]
    return Geometry.of(corners, [(0, 1, 2, 3)], uv=uv).with_material(material)


def planted(shape, positions, shared=True, scales=1.0):
    """A scene of one variant at these positions, each turned a little further than the last."""
    count = len(positions)
    cos, sin, zero = np.cos(np.arange(count) * 0.7), np.sin(np.arange(count) * 0.7), np.zeros(count)
    table = {
        "id": np.arange(count) + 10,
        "variant": np.zeros(count, np.int32),
        "position": np.array(positions, float),
        "rotation": np.array([[cos, -sin, zero], [sin, cos, zero], [zero, zero, zero + 1]]).transpose(
            2, 0, 1
        ),
        "scale": np.ones(count) * scales,
    }
    shape = shape.with_points(wind=shape.positions[:, 2].clip(0, 1))
    return bake(replace(Geometry(), pools=(Pool("block", shape, 1, table, shared, "Seed"),)))


def red(image):
    """Which pixels of an RGB picture show something red."""
    pixels = np.asarray(image).astype(int)
    return pixels[..., 0] > pixels[..., 1] + 45
