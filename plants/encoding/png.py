"""Textures as files."""

import io
from functools import lru_cache

from plants.geometry.material import Texture


@lru_cache(maxsize=32)  # every level and variant of a patch carries the same textures
def texture_png(texture: Texture) -> bytes:
    """A PNG file, with no alpha channel if the texture is opaque."""
    from PIL import Image

    pixels = texture.pixels[..., :3] if texture.pixels[..., 3].min() == 255 else texture.pixels
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG", compress_level=3)
    return stream.getvalue()
