"""Opening images that may be damaged, huge or a stranger's."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from plants.base import limits
from plants.base.errors import SporelingError

if TYPE_CHECKING:
    from PIL.Image import Image

# Not all that Pillow knows: it would hand an EPS file to another program.
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "SGI", "PSD", "PPM", "TGA")


@contextmanager
def open_image(
    data: bytes | memoryview, name: str, most_pixels: int = limits.IMAGE_PIXELS
) -> Iterator["Image"]:
    """The image, not yet decoded. A failure to decode it in the block is a message that starts with `name`."""
    from PIL import Image

    too_large = f"{name} is over the limit of {most_pixels:,} pixels. Scale it down."
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=_FORMATS) as image,
        ):
            if image.width * image.height > most_pixels:
                raise SporelingError(too_large)
            yield image
    except Image.DecompressionBombError as error:
        raise SporelingError(too_large) from error
    except (SporelingError, MemoryError):
        raise
    except Exception as error:  # each of Pillow's decoders fails in ways of its own
        raise SporelingError(
            f"{name} is not an image, is corrupt, or is of a kind that is not read. Save it as a PNG."
        ) from error
