"""Images as release 1 read them, which the projects that it saved still ask for."""

from pathlib import Path

import numpy as np

from plants.base.images import open_image
from plants.base.reading import read_bytes
from plants.geometry.tables import Array

EXTENSIONS = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".tga", ".pgm", ".webp")


def read_greys(path: Path, mask: bool = False) -> Array:
    """(rows, columns) float32 from 0 to 1, top row first. In a `mask`, transparent counts as black."""
    with open_image(read_bytes(path), str(path)) as image:
        if image.mode == "F":
            return np.asarray(np.nan_to_num(np.asarray(image, np.float32)).clip(0, 1))
        if image.mode.startswith("I"):  # 16 bits, which Pillow's own conversion would turn white
            return np.asarray((np.asarray(image, np.float32) / 65535).clip(0, 1))
        grey, alpha = image.convert("RGBA").convert("LA").split()
        greys = np.asarray(grey, np.float32) / 255
        return np.asarray(greys * (np.asarray(alpha, np.float32) / 255) if mask else greys)
