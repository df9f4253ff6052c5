import pickle
from itertools import combinations

import numpy as np
import pytest

from plants.texturing.bark import BarkSurface, bark_texture
from plants.texturing.bark_patterns import BARKS

_COLOURS = ("#806040", "#000000", "#00ff00")


def _pixels(kind, lichen=0.0):
    return bark_texture(BarkSurface(kind, lichen), *_COLOURS).pixels[..., :3].astype(float)


def _steps(image, axis):
    """The mean difference between each row, or column, and the one before. The first is across the seam."""
    steps = np.abs(image - np.roll(image, 1, axis))
    return np.moveaxis(steps, axis, 0).reshape(image.shape[axis], -1).mean(axis=1)


@pytest.mark.parametrize("kind", BARKS)
def test_bark_has_no_seam_either_way(kind):
    for image in (_pixels(kind, 0.3), BarkSurface(kind, 0.3).relief(1).height):
        for axis in (0, 1):
            steps = _steps(image, axis)
            assert steps[0] < 1.5 * steps[[-2, -1, 1, 2]].max()


def test_each_kind_is_another_picture():
    squares = [_pixels(kind)[:256, :, 0].ravel() for kind in BARKS]
    assert max(abs(np.corrcoef(a, b)[0, 1]) for a, b in combinations(squares, 2)) < 0.3


@pytest.mark.parametrize(
    ("kind", "is_upright"),
    [("furrowed", True), ("weathered", True), ("birch", False), ("ringed", False), ("banded", False)],
)
def test_furrows_run_along_the_branch_and_rings_round_it(kind, is_upright):
    image = _pixels(kind)[::4, ::4]
    assert (_steps(image, 1).mean() > _steps(image, 0).mean()) == is_upright


@pytest.mark.parametrize("kind", ["furrowed", "plated", "scaly", "ringed", "weathered"])
def test_the_dark_cracks_lie_deep(kind):
    height, red = BarkSurface(kind, 0).relief(1).height, _pixels(kind)[..., 0]
    assert height[red < 64].mean() < height[red > 120].mean() - 0.4


@pytest.mark.parametrize("share", [0, 0.25, 0.6, 1])
def test_lichen_covers_its_share(share):
    red, green, _ = np.moveaxis(_pixels("furrowed", share), 2, 0)
    assert (green > red + 50).mean() == pytest.approx(share, abs=0.05)


def test_larger_bark_is_the_same_picture_painted_afresh():
    texture = bark_texture(BarkSurface("ringed", 0.2), *_COLOURS)
    large = pickle.loads(pickle.dumps(texture)).enlarged(2)
    assert large.pixels.shape == (1024, 512, 4)
    assert large.key != texture.key
    assert np.abs(large.pixels.reshape(512, 2, 256, 2, 4).mean(axis=(1, 3)) - texture.pixels).mean() < 2
    assert (large.pixels[::2] != large.pixels[1::2]).any()
