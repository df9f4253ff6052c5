"""A raster as a heightmap: which channel holds the heights, where there are none, and what the numbers mean."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry.tables import Array
from plants.readers.rasters import channels, files
from plants.readers.rasters.bands import Bands, check_size
from plants.readers.rasters.from_raw import RawLayout

_EARTHLY = 12_000  # metres; larger numbers are not heights above or below the sea
_FOOT = 0.3048  # metres
_TINT = 0.05  # of white; channels that differ by more are not grey


@dataclass(frozen=True, eq=False)
class Heights:
    values: Array  # (rows, columns) float32, top row first, with NaN where there is no ground
    span: tuple[float, float]  # the least and the most of them
    greys: tuple[float, float]  # the numbers of black and of white
    meaning: str  # what the numbers seem to be: "shares" of a height, "metres", or only fit to be "stretched"
    pixel_size: tuple[float, float] | None = None  # metres along a row, and from row to row
    warnings: tuple[str, ...] = ()

    @property
    def extent(self) -> Array:
        """Its width and length, from the first pixel's centre to the last one's: in metres if it knows them."""
        return np.asarray(
            np.maximum(np.array(self.values.shape[::-1]) - 1, 1) * (self.pixel_size or (1.0, 1.0))
        )


def read_heights(path: Path, channel: str = "auto", layout: RawLayout | None = None) -> Heights:
    raw = layout or RawLayout()
    return files.cached(
        path, ("heights", channel, raw), lambda: _heights_of(files.read_bands(path, raw), channel, path.name)
    )


def heights_from_array(array: Any) -> Heights:
    """From rows of numbers, top row first, of which it keeps a copy. Masked cells are holes."""
    try:
        grid = np.asarray(array)
    except ValueError:  # rows of different lengths
        grid = np.zeros(0)
    if grid.ndim != 2 or grid.dtype.kind not in "iuf" or min(grid.shape) < 2:
        raise SporelingError(
            "A ground or a mask is a file's path, or a 2-D array with at least 2 rows and 2 columns."
        )
    check_size("The array", grid.size, 4)
    with np.errstate(all="ignore"):
        return _heights_of(Bands((grid.view(),)), "auto", "The array", np.ma.getmask(array))


def _heights_of(bands: Bands, channel: str, name: str, holes: Any = False) -> Heights:
    chosen, warnings = _likeliest_channel(bands, name) if channel == "auto" else (channel, ())
    values = channels.mixed(channels.planes_of(bands, chosen, name, "channel"), bands)
    if channel == "auto" and chosen != "alpha" and bands.alpha is not None:
        holes = _cut_away(values, bands.alpha, bands.white)
    np.copyto(values, np.nan, where=holes)
    if bands.to_metres != (1, 0):
        values *= bands.to_metres[0]
        values += bands.to_metres[1]
    low, high = channels.value_range(values)
    if not np.isfinite([low, high]).all():
        raise SporelingError(f"{name} has no heights: every cell is marked as having no data.")
    if bands.maybe_feet:
        warnings += (
            f"{name} is mapped in feet, but gives no unit for its heights, which are taken as metres. "
            f"If they are feet, set height to {(high - low) * _FOOT:.6g}.",
        )
    values.flags.writeable = False
    white = channels.white_of(bands, low, high)
    greys = (-white - 1 if bands.is_whole and low < 0 else 0.0, white)
    return Heights(values, (low, high), greys, _meaning(bands, low, high), bands.pixel_size, warnings)


def _likeliest_channel(bands: Bands, name: str) -> tuple[str, tuple[str, ...]]:
    """And a warning, if that is a guess."""
    colours = [channels.glance(plane) for plane in bands.colours]
    varied = [number for number, plane in enumerate(colours) if np.ptp(plane)]
    if not varied and bands.alpha is not None and len(np.unique(channels.glance(bands.alpha))) > 2:
        return "alpha", ()
    if len(varied) == 1:
        return ("red", "green", "blue")[varied[0]], ()
    if np.ptp(colours, axis=0).max() <= _TINT * np.abs(colours).max() or not varied:
        return "brightness", ()
    taken = "brightness" if len(colours) == 3 else "red"
    return taken, (f"{name} is not grey, so its {taken} is taken as height. Set channel to the one that is.",)


def _cut_away(values: Array, alpha: Array, white: float) -> Any:
    """Transparent pixels that are all black or all white, as round a map. Other alpha is only another layer."""
    clear = alpha == 0
    if clear.all() or not clear.any():
        return False
    low, high = (f.reduce(values, None, where=clear, initial=np.nan) for f in (np.fmin, np.fmax))
    return clear if low == high and low in (0, white) else False


def _meaning(bands: Bands, low: float, high: float) -> str:
    kind, size = bands.colours[0].dtype.kind, bands.colours[0].itemsize
    if bands.to_metres != (1, 0):
        return "metres"
    if kind == "f" and not bands.is_map and low >= 0 and high <= 1:
        return "shares"
    if max(-low, high) > _EARTHLY:
        return "stretched" if kind == "f" else "shares"
    return "metres" if kind == "f" or (size > 1 and (kind == "i" or bands.is_map)) else "shares"
