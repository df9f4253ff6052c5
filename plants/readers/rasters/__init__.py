"""Images read as numbers: heightmaps and masks. Each `from_` file decodes one family of formats to `Bands`."""

from plants.readers.rasters.bands import AmbiguousRasterError
from plants.readers.rasters.files import EXTENSIONS, is_raster, is_raw
from plants.readers.rasters.from_raw import RawLayout
from plants.readers.rasters.heights import Heights, heights_from_array, read_heights
from plants.readers.rasters.masks import read_mask

__all__ = [
    "EXTENSIONS",
    "AmbiguousRasterError",
    "Heights",
    "RawLayout",
    "heights_from_array",
    "is_raster",
    "is_raw",
    "read_heights",
    "read_mask",
]
