import numpy as np
from scipy.interpolate import LinearNDInterpolator

from plants.modelling.rtin import rtin

ROWS, COLUMNS = np.mgrid[:129, :129]
MOUND = 5 * np.exp(-((ROWS - 40) ** 2 + (COLUMNS - 90) ** 2) / 200)


def areas(points, triangles):
    a, b, c = points[triangles].swapaxes(0, 1)
    return ((b - a)[:, 1] * (c - a)[:, 0] - (b - a)[:, 0] * (c - a)[:, 1]) / 2


def test_it_is_fine_only_where_the_ground_bends_and_has_no_cracks():
    points, triangles = rtin(MOUND, 0.02, 10**6, 32)
    assert len(points) < MOUND.size / 5
    assert areas(points, triangles).min() > 0 and areas(points, triangles).sum() == 128**2
    edges, uses = np.unique(
        np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0, return_counts=True
    )
    middles = points[edges[uses == 1]].mean(axis=1)
    assert np.isin(middles, (0, 128)).any(axis=1).all()
    assert np.abs(LinearNDInterpolator(points, MOUND[tuple(points.T)])(ROWS, COLUMNS) - MOUND).max() < 0.06


def test_it_keeps_to_its_budget_and_to_the_rim_of_a_hole():
    assert len(rtin(np.random.default_rng(0).random((129, 129)), 0.0, 2000, 32)[0]) <= 2000
    holed = np.where((ROWS > 50) & (COLUMNS > 77), np.nan, 0.0)
    points, triangles = rtin(holed, 0.02, 10**6, 32)
    is_whole = ~np.isnan(holed[tuple(points.T)])[triangles].any(axis=1)
    assert abs(areas(points, triangles)[is_whole].sum() - (128**2 - 78 * 51)) <= 1
