"""Pixels as files."""

import io
from functools import lru_cache

from plants.geometry.material import Texture
from plants.geometry.tables import Array


def png_bytes(pixels: Array) -> bytes:
    """(height, width, 3 or 4) uint8 as a PNG file, with no alpha channel if it is opaque."""
    from PIL import Image

    if pixels.shape[2] == 4 and pixels[..., 3].min() == 255:
        pixels = pixels[..., :3]
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG", compress_level=3)
    return stream.getvalue()


@lru_cache(maxsize=8)
def texture_png(texture: Texture) -> bytes:
    """Kept, because every level and variant of a patch carries the same textures."""
    return png_bytes(texture.pixels)
