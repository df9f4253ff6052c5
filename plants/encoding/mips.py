"""Mipmaps in which a cut-out keeps its cover, by Castaño's method: each level's alpha is scaled until the same
share of it passes the cut. In an atlas that is done tile by tile."""

from functools import lru_cache

import numpy as np

from plants.geometry.material import Texture
from plants.geometry.tables import Array

_FEWEST = 16  # texels of a tile, under which there is no share to speak of


@lru_cache(maxsize=4)
def cover_mips(texture: Texture) -> list[Array]:
    """Each level after the first, down to one texel."""
    from PIL import Image

    height, width = texture.pixels.shape[:2]
    tiles = texture.tiles or ((0, 0, height, width),)
    alpha = texture.pixels[..., 3]
    covers = [
        np.mean(alpha[top : top + rows, left : left + columns] > 127) for top, left, rows, columns in tiles
    ]
    # As CMYK, because Pillow would weigh RGBA by its alpha, and blacken what is under the holes.
    image, levels = Image.frombuffer("CMYK", (width, height), np.ascontiguousarray(texture.pixels)), []
    while max(image.size) > 1:
        size = (max(image.width // 2, 1), max(image.height // 2, 1))
        is_even = image.size == (2 * size[0], 2 * size[1])
        image = image.reduce(2) if is_even else image.resize(size, Image.Resampling.BOX)
        level, shrunk = np.array(image), np.array([image.height / height, image.width / width] * 2)
        for tile, cover in zip(tiles, covers, strict=True):
            top, left, rows, columns = np.rint(tile * shrunk).astype(int)
            own = level[top : top + rows, left : left + columns, 3]
            if own.size >= _FEWEST and 0 < cover < 1:
                above = np.cumsum(np.bincount(own.ravel(), minlength=256)[::-1])[::-1]
                cut = int(np.abs(above[1:] - cover * own.size).argmin()) + 1
                if cut < 128 or above[128] > above[cut]:
                    own[:] = np.minimum(own * np.float32(128.01 / cut), 255)
        levels.append(level)
    return levels
