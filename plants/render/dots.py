"""Plants as coloured dots, to stand in for those that a draft of a whole level has no time for."""

import numpy as np
from panda3d import core

from plants.encoding import panda_mesh
from plants.geometry.colour import to_linear
from plants.geometry.model import Pool
from plants.geometry.tables import Array
from plants.render.scene_index import SceneIndex

_FACES = 200_000  # of a pool, are looked at for its colours
_MOST = 200_000


class Dots:
    def __init__(self, index: SceneIndex) -> None:
        self._positions = np.column_stack([index.centres, index.radii])
        self._colours = np.concatenate([_mean_colours(pool) for pool in index.pools])

    def geom(self, plants: Array) -> core.Geom:
        plants = plants[:: len(plants) // _MOST + 1]
        places = self._positions[plants]
        data = panda_mesh.vertex_data(
            {"vertex": places[:, :3], "look": np.column_stack([self._colours[plants], places[:, 3]])}
        )
        points = core.GeomPoints(core.Geom.UH_static)
        points.add_next_vertices(len(plants))
        geom = core.Geom(data)
        geom.add_primitive(points)
        geom.set_bounds(panda_mesh.bounding_box(places))
        return geom


def _mean_colours(pool: Pool) -> Array:
    """(n, 3) linear: each plant's mean colour, counting most what faces up."""
    shapes, step = pool.prototypes, len(pool.prototypes.faces) // _FACES + 1
    corners, numbers = shapes.triangles[::step], shapes.face_materials[::step]
    a, b, c = shapes.positions[corners].transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)
    weights = np.abs(areas[:, :2]).sum(axis=1) * 0.08 + areas[:, 2].clip(0)
    colours = shapes.points["colour"][corners[:, 0]]
    uv = shapes.points["uv"][corners].mean(axis=1)
    for number in np.unique(numbers):
        if texture := shapes.materials[number].texture:
            own = numbers == number
            colours[own] *= to_linear(texture.texels(uv[own])[:, :3] / 255)
    variants = shapes.plants[corners[:, 0]]
    sums = np.column_stack([np.bincount(variants, weights * channel, pool.variants) for channel in colours.T])
    means = sums / (np.bincount(variants, weights, pool.variants)[:, None] + 1e-30)
    return np.asarray(means[pool.placements["variant"]])
