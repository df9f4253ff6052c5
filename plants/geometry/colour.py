"""Colour conversions."""

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry.tables import Array


def from_hex(text: str) -> tuple[float, float, float]:
    """sRGB from 0 to 1, for `#rrggbb`."""
    red, green, blue = bytes.fromhex(text[1:7])
    return (red / 255, green / 255, blue / 255)


def to_hex(colour: ArrayLike) -> str:
    return "#" + bytes(np.rint(np.clip(colour, 0, 1) * 255).astype(np.uint8)).hex()


def tint_pixels(pixels: Array, colour: tuple[float, float, float]) -> Array:
    """(height, width, 4) uint8 sRGB pixels times an sRGB colour."""
    if colour == (1, 1, 1):
        return pixels
    return np.asarray(np.rint(pixels * np.array([*colour, 1], np.float32).clip(0, 1)), np.uint8)


def to_linear(srgb: ArrayLike) -> Array:
    value = np.maximum(np.asarray(srgb, np.float32), 0)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: ArrayLike) -> Array:
    value = np.maximum(np.asarray(linear, np.float32), 0)
    return np.where(value <= 0.0031308, value * 12.92, 1.055 * value ** (1 / 2.4) - 0.055)


# Oklab's two published matrices: from linear sRGB to cone responses, and from their cube roots to L, a and b.
_CONES = np.array(
    [
        (0.4122214708, 0.5363325363, 0.0514459929),
        (0.2119034982, 0.6806995451, 0.1073969566),
        (0.0883024619, 0.2817188376, 0.6299787005),
    ]
)
_OPPONENTS = np.array(
    [
        (0.2104542553, 0.7936177850, -0.0040720468),
        (1.9779984951, -2.4285922050, 0.4505937099),
        (0.0259040371, 0.7827717662, -0.8086757660),
    ]
)


def to_oklab(linear: Array) -> Array:
    """(n, 3) lightness from 0 to 1, and two axes of chroma."""
    return np.asarray(np.cbrt(linear @ _CONES.T) @ _OPPONENTS.T)


def from_oklab(lab: Array) -> Array:
    """(n, 3) linear colours, which may lie outside 0 to 1."""
    roots = lab @ np.linalg.inv(_OPPONENTS).T
    return np.asarray((roots * roots * roots) @ np.linalg.inv(_CONES).T)
