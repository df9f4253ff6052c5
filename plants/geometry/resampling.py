"""Resizing images whose channels are independent values."""

import numpy as np

from plants.geometry.tables import Array


def resize_pixels(pixels: Array, rows: int, columns: int) -> Array:
    """(rows, columns, 4) uint8, or one grey. Alpha is only another channel, so colour under the holes is kept."""
    from PIL import Image

    if pixels.shape[:2] == (rows, columns):
        return pixels
    mode = "L" if pixels.ndim == 2 else "CMYK"
    image = Image.frombuffer(mode, pixels.shape[1::-1], np.ascontiguousarray(pixels), "raw", mode, 0, 1)
    return np.asarray(image.resize((int(columns), int(rows)), Image.Resampling.BICUBIC, reducing_gap=2))
