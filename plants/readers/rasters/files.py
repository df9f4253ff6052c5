"""Choosing the decoder for a file, and keeping the rasters read lately so that a slider does not read one again."""

import stat
import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Protocol, TypeVar, cast

import numpy as np

from plants.base import limits
from plants.base.errors import SporelingError
from plants.base.reading import read_bytes, stamp
from plants.geometry.tables import Array
from plants.readers.rasters import classic, from_exr, from_pillow, from_raw, from_tiff
from plants.readers.rasters.bands import Bands

EXTENSIONS = (*classic.EXTENSIONS, ".exr", *from_raw.TYPES_BY_EXTENSION)

_MOST_KEPT = 16
_MOST_BYTES = 600 * 2**20  # the largest heightmap and the largest mask


class _Raster(Protocol):
    @property
    def values(self) -> Array: ...


_Kept = TypeVar("_Kept", bound=_Raster)
_kept: dict[Hashable, tuple[object, _Raster]] = {}
_lock = threading.Lock()


def is_raster(path: Path) -> bool:
    return path.suffix.lower() in EXTENSIONS


def is_raw(path: Path) -> bool:
    return path.suffix.lower() in from_raw.TYPES_BY_EXTENSION


def read_bands(path: Path, layout: from_raw.RawLayout) -> Bands:
    if is_raw(path):
        return from_raw.read_raw(path, layout)
    signature = _signature(path)
    if signature in from_tiff.SIGNATURES:
        return from_tiff.read_tiff(path)
    if signature == from_exr.SIGNATURE:
        return from_exr.read_exr(path)
    return from_pillow.read_picture(read_bytes(path, limits.RASTER_BYTES), str(path))


def _signature(path: Path) -> bytes:
    """Nothing if it cannot be read, which `read_bytes` then explains."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            return b""
        with path.open("rb") as file:
            return file.read(4)
    except (OSError, ValueError):
        return b""


def cached(path: Path, options: Hashable, read: Callable[[], _Kept]) -> _Kept:
    """What `read` gives, unless it has been read with these options and has not changed."""
    with _lock:
        now = stamp(path)
        then, raster = _kept.pop((path, options), (None, None))
        if raster is None or then != now:
            raster = None
            _trim(_MOST_BYTES // 2)  # first, since decoding is when memory is shortest
            try:
                with np.errstate(all="ignore"):
                    raster = read()
            except MemoryError as error:
                raise SporelingError(f"There is not enough memory to read {path}. Scale it down.") from error
        _trim(_MOST_BYTES - raster.values.nbytes)
        _kept[path, options] = now, raster
        return cast(_Kept, raster)


def _trim(budget: int) -> None:
    while _kept and (len(_kept) >= _MOST_KEPT or sum(r.values.nbytes for _, r in _kept.values()) > budget):
        del _kept[next(iter(_kept))]
