"""PNG and the other everyday formats, with all of their bits."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from plants.base import limits
from plants.base.images import open_image
from plants.geometry.tables import Array
from plants.readers.rasters.bands import Bands, strips

if TYPE_CHECKING:
    from PIL.Image import Image

_ORIENTATION = 0x0112
_PNG = b"\x89PNG"
# Pillow keeps 8 bits of a colour. By PNG's colour type, these are its raw modes that between them give all 16.
_BYTE_MODES = {2: ("RGB;16B", "RGB;16L"), 4: ("RGBA",), 6: ("RGBA;16B", "RGBA;16L")}


def read_picture(data: bytes, name: str) -> Bands:
    if data.startswith(_PNG) and data[12:16] == b"IHDR" and data[24:26] in (b"\x10\2", b"\x10\4", b"\x10\6"):
        return _read_deep_png(data, name, _BYTE_MODES[data[25]])
    with open_image(data, name, limits.RASTER_PIXELS) as image:
        image.load()
        bands = Bands.of(_planes(image))
        if image.mode == "I" and image.format != "TIFF":  # 16 bits in a wider type
            bands = replace(bands, colours=(bands.colours[0].astype(np.uint16),))
        if image.mode.startswith("I") and isinstance(clear := image.info.get("transparency"), int):
            bands = replace(bands, no_data=clear)
        # Pillow has already turned a TIFF.
        return bands if image.format == "TIFF" else bands.upright(image.getexif().get(_ORIENTATION))


def _planes(image: "Image") -> Array:
    """(channels, rows, columns), copied in strips, since Pillow would hold two more copies of the whole."""
    mode = image.mode
    if mode != "F" and not mode.startswith("I"):
        mode = ("L" if mode in ("1", "L", "LA") else "RGB") + "A" * image.has_transparency_data
    planes = None
    for rows in strips(image.height, image.width):
        strip = np.atleast_3d(np.asarray(image.crop((0, rows.start, image.width, rows.stop)).convert(mode)))
        if planes is None:
            planes = np.empty((strip.shape[2], image.height, image.width), strip.dtype)
        planes[:, rows] = strip.transpose(2, 0, 1)
    return np.asarray(planes)


def _read_deep_png(data: bytes, name: str, raw_modes: tuple[str, ...]) -> Bands:
    """16 bits in several channels: the high bytes are decoded first, and then the low."""
    planes = None
    for raw_mode in raw_modes:
        with open_image(data, name, limits.RASTER_PIXELS) as image:
            picture: Any = image
            picture.tile = [(*tile[:3], raw_mode) for tile in picture.tile]
            image.load()
            orientation = image.getexif().get(_ORIENTATION)
            for rows in strips(image.height, image.width):
                strip = np.asarray(image.crop((0, rows.start, image.width, rows.stop)))
                strip = strip.view(">u2") if len(raw_modes) == 1 else strip
                if planes is None:
                    planes = np.zeros((strip.shape[2], image.height, image.width), np.uint16)
                planes[:, rows] = planes[:, rows] << 8 | strip.transpose(2, 0, 1)
            image.close()
    return Bands.of(np.asarray(planes)).upright(orientation)
