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


def to_linear(srgb: ArrayLike) -> Array:
    value = np.maximum(np.asarray(srgb, np.float32), 0)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: ArrayLike) -> Array:
    value = np.maximum(np.asarray(linear, np.float32), 0)
    return np.where(value <= 0.0031308, value * 12.92, 1.055 * value ** (1 / 2.4) - 0.055)
