"""Images read as numbers: heightmaps and masks."""

import io
import warnings
from pathlib import Path

import numpy as np

from plants.base import limits
from plants.base.errors import SporelingError
from plants.base.reading import read_bytes
from plants.geometry.tables import Array

EXTENSIONS = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".tga", ".pgm", ".webp")
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "PPM", "WEBP", "TGA")


def read_greys(path: Path, mask: bool = False) -> Array:
    """(rows, columns) float32 from 0 to 1, top row first. In a `mask`, transparent counts as black."""
    from PIL import Image

    data = read_bytes(path)
    too_large = SporelingError(f"{path} is over the limit of {limits.IMAGE_PIXELS:,} pixels. Scale it down.")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=_FORMATS) as image,
        ):
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise too_large
            if image.mode == "F":
                return np.asarray(np.nan_to_num(np.asarray(image, np.float32)).clip(0, 1))
            if image.mode.startswith("I"):  # 16 bits, which Pillow's own conversion would turn white
                return np.asarray((np.asarray(image, np.float32) / 65535).clip(0, 1))
            grey, alpha = image.convert("RGBA").convert("LA").split()
            greys = np.asarray(grey, np.float32) / 255
            return np.asarray(greys * (np.asarray(alpha, np.float32) / 255) if mask else greys)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise SporelingError(
            f"{path} is not an image, or is damaged. Use an 8- or 16-bit PNG or TIFF."
        ) from error
