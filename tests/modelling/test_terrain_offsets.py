"""Terrains that are offset by their own size meet."""

import numpy as np
import pytest

import plants
from plants.graph.evaluator import Evaluator


def mesh(kind, offset, **settings):
    return Evaluator(plants.Project().add(kind, offset=offset, **settings)._document).evaluate().geometry


@pytest.mark.parametrize(("size", "column"), [(10, 0), (0.3, 2), (64.1, -37)])
def test_noise_terrains_share_their_edges_exactly(size, column):
    here, east, north = (
        mesh("Noise Terrain", (x * size, y * size, 0), size=size, resolution=33)
        .positions[:, 2]
        .reshape(33, 33)
        for x, y in ((column, 0), (column + 1, 0), (column, 1))
    )
    assert np.array_equal(here[:, -1], east[:, 0]) and np.array_equal(here[-1], north[0])
    assert np.ptp(here[:, -1]) > 0 and not np.array_equal(here, east)


def test_the_soil_of_noise_terrains_meets():
    here, east = (mesh("Noise Terrain", (x, 0, 0), resolution=5) for x in (0, 10))
    assert here.materials == east.materials
    assert np.array_equal(here.points["uv"][4::5], east.points["uv"][::5])


def test_voxel_terrains_agree_on_the_ground_and_the_water_where_they_overlap():
    def tops(offset):
        made = mesh("Voxel Terrain", offset, width=24, depth=24, block_size=1, chunk=1, trees=0, water=0.4)
        corners = made.positions[made.faces.indices].reshape(-1, 4, 3)
        level = corners[np.ptp(corners[..., 2], axis=1) == 0].min(axis=1) + np.array([12, 12, 0])
        heights = np.zeros((24, 24))
        np.maximum.at(heights, tuple(level[:, :2].astype(int).T), level[:, 2])
        return heights

    home, near, far = tops((0, 0, 0)), tops((12, -5, 0)), tops((24, -5, 0))
    assert np.array_equal(home[12:, :19], near[:12, 5:]) and np.array_equal(near[12:], far[:12])
    assert np.ptp(near[12:]) > 2
