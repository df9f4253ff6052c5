"""One number for each pixel, out of a raster's channels."""

from collections.abc import Sequence

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry.tables import Array
from plants.readers.rasters.bands import Bands, strips

CHANNELS = ("auto", "brightness", "red", "green", "blue", "alpha")

_LUMA = (0.299, 0.587, 0.114)
_HUGE = 1e30  # floats past this mark cells with no data
_USUAL_MARKERS = (-32768, -32767, -9999, -99999, -999999)  # for no data, in files that do not declare one
_GLANCE = 512  # pixels along a side, by which a raster's kind is judged


def glance(plane: Array) -> Array:
    """Pixels from all over it, as float32."""
    rows, columns = (-(-side // _GLANCE) for side in plane.shape)
    return np.nan_to_num(plane[::rows, ::columns].astype(np.float32), posinf=0, neginf=0)


def planes_of(bands: Bands, channel: str, name: str, setting: str) -> Sequence[Array]:
    """The one plane that a channel means, or the three whose brightness it is."""
    colours = bands.colours
    if channel == "brightness":
        return colours if len(colours) == 3 and not is_grey(colours) else colours[:1]
    index = CHANNELS.index(channel) - CHANNELS.index("red")
    planes = [*(colours * 3 if len(colours) == 1 else (*colours, None))[:3], bands.alpha]
    if (plane := planes[index]) is None:
        raise SporelingError(f"{name} has no {channel} channel. Set {setting} to another.")
    return (plane,)


def is_grey(colours: Sequence[Array]) -> bool:
    first, *others = colours
    return all(
        np.array_equal(first[rows], other[rows], equal_nan=first.dtype.kind == "f")
        for rows in strips(*first.shape)
        for other in others
    )


def mixed(planes: Sequence[Array], bands: Bands) -> Array:
    """(rows, columns) float32 of one plane, or of the brightness of three, with NaN where there is no data."""
    first, no_data = planes[0], bands.no_data
    # A decoder's own plane of floats is used where it lies, which spares the largest rasters a copy.
    in_place = first.dtype == np.float32 and first.flags.writeable and first.flags.owndata
    values = first if in_place else np.empty(first.shape, np.float32)
    for rows in strips(*first.shape):
        strip: Array = first[rows].astype(np.float32)
        if len(planes) == 3:
            strip = np.tensordot(_LUMA, [plane[rows] for plane in planes], axes=1)
        missing = ~(np.abs(strip) < _HUGE)
        if bands.measured is not None:
            missing |= bands.measured[rows] == 0
        if no_data is not None:
            marker = np.array(no_data).astype(first.dtype) if first.dtype.kind == "f" else no_data
            missing |= np.logical_and.reduce([plane[rows] == marker for plane in planes])
        values[rows] = np.where(missing, np.nan, strip)
    _drop_marker(values)
    return values


def _drop_marker(values: Array) -> None:
    """Make holes of a usual no-data value that lies far under all the rest."""
    low, high = value_range(values)
    if low in _USUAL_MARKERS and high > low:
        pieces = [values[rows] for rows in strips(*values.shape)]
        rest = min(piece.min(where=piece > low, initial=high) for piece in pieces)
        if rest - low > max(high - rest, 1000):
            for piece in pieces:
                piece[piece == low] = np.nan


def value_range(values: Array) -> tuple[float, float]:
    """The least and the most, NaN aside; both NaN if there is nothing else."""
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))


def white_of(bands: Bands, low: float, high: float) -> float:
    """Full brightness. Some programs write 16-bit images in a wider type."""
    wide = bands.is_whole and bands.colours[0].itemsize > 2 and not bands.bits
    return 65535.0 if wide and low >= 0 and high <= 65535 else bands.white
