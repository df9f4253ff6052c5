"""TIFF and BigTIFF of any number type, with what GeoTIFF and GDAL add."""

import logging
import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from plants.base.errors import SporelingError
from plants.base.optional import require
from plants.base.reading import read_bytes
from plants.geometry.tables import Array
from plants.readers.rasters.bands import Bands, check_size
from plants.readers.rasters.from_pillow import read_picture

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")

_ORIENTATION, _PIXEL_SCALE, _TIE_POINTS, _TRANSFORMATION, _GEO_KEYS = 274, 33550, 33922, 34264, 34735
_GDAL_METADATA, _GDAL_NO_DATA = 42112, 42113
_MAP_TAGS = (_PIXEL_SCALE, _TIE_POINTS, _TRANSFORMATION, _GEO_KEYS, _GDAL_METADATA, _GDAL_NO_DATA)
_MODEL_TYPE, _LINEAR_UNITS, _VERTICAL_UNITS = 1024, 3076, 4099  # among the GeoKeys
_GEOGRAPHIC = 2  # a model type, whose pixels are measured in degrees
_METRES = {9001: 1.0, 9002: 0.3048, 9003: 1200 / 3937, 9036: 1000.0}  # by EPSG unit
_FEET = (9002, 9003)
_LEAST_UNLABELLED_METRES = 0.01  # a smaller pixel, in a file that names no unit, is more likely in degrees
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB, _PALETTE, _YCBCR = 0, 1, 2, 3, 6
_UNCOMPRESSED, _JPEG = 1, 7
_BUFFER_BYTES = 2**24
_MOST_PAGES = 16  # that are searched for the image and its stencil, among their reduced copies


def read_tiff(path: Path) -> Bands:
    import tifffile

    # It logs what it finds wrong with a file, and the message below says all that is of use.
    logging.getLogger("tifffile").addFilter(_drop_record)
    try:
        with tifffile.TiffFile(path) as file:
            pages: Any = file.pages[:_MOST_PAGES]
            page = next((page for page in pages if not page.is_reduced), pages[0])
            bands = _decoded(page, path)
            for other in pages:
                if other.is_mask and other is not page and other.shape == (page.imagelength, page.imagewidth):
                    stencil = Bands((_samples(other, path)[0],)).upright(page.tags.valueof(_ORIENTATION))
                    bands = replace(bands, measured=stencil.colours[0])
            return _placed(bands, {tag.code: tag.value for tag in page.tags if tag.code in _MAP_TAGS})
    except (SporelingError, MemoryError):
        raise
    except Exception as error:  # each codec fails in ways of its own
        raise SporelingError(
            f"{path} is not an image that can be read: the TIFF is corrupt. Save it again."
        ) from error
    finally:
        logging.getLogger("tifffile").removeFilter(_drop_record)


def _drop_record(_: logging.LogRecord) -> bool:
    return False


def _check_page(page: Any, path: Path) -> None:
    if page.dtype is None or page.dtype.kind not in "biuf" or page.imagedepth != 1:
        raise SporelingError(
            f"{path} holds complex numbers or a volume. Save it as a flat image of real ones."
        )
    each = page.samplesperpixel * page.dtype.itemsize
    check_size(str(path), page.imagewidth * page.imagelength, each)
    check_size(str(path), max(page.tilewidth * page.tilelength * page.tiledepth, 1), each)
    ends = [start + count for start, count in zip(page.dataoffsets, page.databytecounts, strict=True)]
    if len(ends) < math.prod(page.chunked) or max(ends) > page.parent.filehandle.size:
        raise SporelingError(f"{path} is not a whole image: it has been cut short. Copy or save it again.")


def _samples(page: Any, path: Path) -> Array:
    """(channels, rows, columns), as stored."""
    _check_page(page, path)
    if (marker := _no_data(page.tags.valueof(_GDAL_NO_DATA))) is not None and page.dtype.kind == "f":
        page.nodata = page.dtype.type(marker)  # for tiles that are left out; tifffile makes the largest 0
    pixels = page.asarray(squeeze=False, maxworkers=1, buffersize=_BUFFER_BYTES)[:, 0]
    return np.asarray(pixels[..., 0] if len(pixels) > 1 else pixels[0].transpose(2, 0, 1))


def _decoded(page: Any, path: Path) -> Bands:
    """Its channels, upright."""
    _check_page(page, path)
    plain = page.photometric in (_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB, _PALETTE)
    if not plain and (page.photometric, page.compression) != (_YCBCR, _JPEG):
        return read_picture(read_bytes(path), str(path))  # CMYK and Lab, which Pillow turns to RGB
    if page.compression != _UNCOMPRESSED or page.bitspersample % 8:
        try:
            require("imagecodecs", f"{path.name} is a compressed TIFF, so it")
        except SporelingError:
            if _pillow_keeps_all_of(page):
                return read_picture(read_bytes(path), str(path))
            if page.compression.name not in ("ADOBE_DEFLATE", "DEFLATE", "PACKBITS") or page.predictor > 2:
                raise
    return _interpreted(page, _samples(page, path)).upright(page.tags.valueof(_ORIENTATION))


def _pillow_keeps_all_of(page: Any) -> bool:
    if page.dtype == np.uint8 and page.photometric in (_RGB, _PALETTE, _YCBCR):
        return True
    if (
        page.dtype.kind in "bu"
        and page.bitspersample <= 8
        and page.samplesperpixel == 1 + any(page.extrasamples)
    ):
        return True
    grey = page.samplesperpixel == 1 and page.photometric == _BLACK_IS_ZERO and page.bitspersample % 8 == 0
    return bool(grey and page.parent.byteorder == "<" and page.dtype.name in ("uint16", "float32"))


def _interpreted(page: Any, planes: Array) -> Bands:
    if page.photometric == _PALETTE:
        table = np.asarray(page.colormap, np.uint16)
        table = table * 257 if table.max() < 256 else table  # some programs write 8 bits
        return Bands(tuple(colours[planes[0].view(f"u{planes.itemsize}")] for colours in table))
    planes = planes.view(np.uint8) if planes.dtype == bool else planes
    narrow = planes.dtype.kind == "u" and page.bitspersample < 8 * planes.itemsize
    # Two bands are grey and alpha only if the file says so.
    bands = Bands(tuple(planes)) if len(planes) == 2 and not any(page.extrasamples) else Bands.of(planes)
    bands = replace(bands, bits=page.bitspersample if narrow else 0)
    if page.photometric == _WHITE_IS_ZERO and planes.dtype.kind == "u":
        np.subtract(planes.dtype.type(int(bands.white)), planes[0], out=planes[0])
    return bands


def _placed(bands: Bands, tags: dict[int, Any]) -> Bands:
    """With what a map's tags say of its size, its units and its gaps."""
    entries = np.array(tags.get(_GEO_KEYS, ()), int).reshape(-1, 4)[1:]
    keys = {key: value for key, place, _, value in entries.tolist() if not place}
    vertical = _METRES.get(keys.get(_VERTICAL_UNITS, 9001), 1.0)
    factor, offset = (_gdal_number(tags, role, usual) for role, usual in (("scale", 1), ("offset", 0)))
    bands = replace(
        bands,
        no_data=_no_data(tags.get(_GDAL_NO_DATA)),
        to_metres=(factor * vertical, offset * vertical),
        maybe_feet=keys.get(_LINEAR_UNITS) in _FEET and _VERTICAL_UNITS not in keys,
        is_map=bool(tags.keys() & {_PIXEL_SCALE, _TIE_POINTS, _TRANSFORMATION, _GEO_KEYS}),
    )
    if _PIXEL_SCALE in tags:
        across, down = tags[_PIXEL_SCALE][:2]
    elif _TRANSFORMATION in tags:
        east, north = np.array(tags[_TRANSFORMATION], float).reshape(4, 4)[:2, :2]
        across, down = np.hypot(east, north) * (1, 1 if east[0] * north[1] <= east[1] * north[0] else -1)
    else:
        return bands
    bands = bands.upright(4) if down < 0 else bands  # its first row is the southern one
    unit = _METRES.get(keys.get(_LINEAR_UNITS, 9001), 0.0) * (keys.get(_MODEL_TYPE) != _GEOGRAPHIC)
    size = (abs(float(across)) * unit, abs(float(down)) * unit)
    least = 1e-6 if keys else _LEAST_UNLABELLED_METRES
    return replace(bands, pixel_size=size if all(least <= side < 1e6 for side in size) else None)


def _no_data(text: str | None) -> float | None:
    return float(text.replace(",", ".")) if text else None


def _gdal_number(tags: dict[int, Any], role: str, usual: float) -> float:
    found = re.search(rf'role="{role}"[^<>]{{0,200}}>([^<]*)<', tags.get(_GDAL_METADATA, ""))
    return float(found[1]) if found else usual
