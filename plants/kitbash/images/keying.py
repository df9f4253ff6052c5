"""What shows in a photograph: by its alpha, or against a plain white or black background."""

import numpy as np

from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.scene.texels import bleed

_CLEAR = 0.01  # the share of an image that must be clear for its alpha to be an outline
_PLAIN = 0.9  # and the share of its border that must be background, for it to be keyed
_WHITE, _BLACK = 185, 45  # of 255: paper in a photograph is seldom quite either
_NEAR, _FAR = 26, 46  # differences from the background between which a pixel fades in
_SHADOW = 0.3  # how much being darker counts on white, where a leaf casts a grey shadow
_GLINT = 0.002  # holes smaller than this share of the subject are highlights or dark spots
_FRINGE = 1 / 700  # the share of the image's side over which the background tints an edge


def keyed(pixels: Array) -> Array | None:
    """(height, width, 4) uint8 whose alpha outlines the subject, or None if the image is all surface."""
    if (pixels[..., 3] < 128).mean() > _CLEAR:
        return pixels
    colours = pixels[..., :3]
    border = np.concatenate([colours[0], colours[-1], colours[:, 0], colours[:, -1]])
    background = np.median(border, axis=0).astype(np.int16)
    if not (background.min() > _WHITE or background.max() < _BLACK):
        return None
    if (_difference(border, background) < _NEAR).mean() < _PLAIN:
        return None
    from scipy import ndimage

    difference = _difference(colours, background)
    solid = difference > (_NEAR + _FAR) / 2
    if solid.mean() < _CLEAR:
        return None
    holes, _ = ndimage.label(~solid)
    glints = (np.bincount(holes.ravel()) < _GLINT * solid.sum())[holes] & ~solid
    alpha = np.rint(255 * smoothstep(_NEAR, _FAR, np.arange(256))).astype(np.uint8)[difference]
    alpha[ndimage.maximum_filter(glints, 5) & (solid | glints)] = 255
    # The edge is part background, so it takes the colour within, unless it is so thin as to be all edge.
    reach = 2 * max(round(max(solid.shape) * _FRINGE), 1) + 1
    inner = ndimage.minimum_filter(alpha == 255, reach)
    thin = (alpha == 255) & ~ndimage.maximum_filter(inner, reach + 4)
    return bleed(np.dstack([colours, alpha]), ~(inner | thin))


def _difference(colours: Array, background: Array) -> Array:
    """uint8 for each of (..., 3) colours."""
    red, green, blue = (colours[..., channel] - background[channel] for channel in range(3))
    most, least = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    if background.min() < _WHITE:
        return np.asarray((most * 3 // 2).clip(0, 255), np.uint8)
    return np.asarray(
        np.maximum((most - least) * 3 // 2, -least * np.float32(_SHADOW)).clip(0, 255), np.uint8
    )
