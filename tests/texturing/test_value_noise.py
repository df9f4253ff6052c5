import numpy as np

from plants.texturing.value_noise import fractal_noise, tiling_noise


def test_tiling_noise_has_no_seam():
    tile = tiling_noise("grain", 7, 3, 128)
    for axis in (0, 1):
        across_the_edge = np.abs(tile.take(0, axis) - tile.take(-1, axis)).max()
        assert across_the_edge <= np.abs(np.diff(tile, axis=axis)).max() < 0.2
    assert np.abs(tile).max() <= 1 and np.ptp(tile) > 1


def test_more_octaves_add_detail_and_keep_the_large_features():
    coarse, fine = (fractal_noise(3, 4, octaves, 128) for octaves in (1, 5))
    assert np.abs(np.diff(fine)).mean() > 3 * np.abs(np.diff(coarse)).mean()
    assert np.corrcoef(coarse.ravel(), fine.ravel())[0, 1] > 0.6
