"""A raster as a mask: how much may grow at each pixel."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plants.geometry.tables import Array
from plants.readers.rasters import channels, classic, files
from plants.readers.rasters.bands import Bands, strips
from plants.readers.rasters.from_raw import RawLayout
from plants.readers.rasters.heights import Heights

CHANNELS = (*channels.CHANNELS, "classic")

_ROUNDING = 0.02  # of white, by which the layers of a splat map may add up to more


@dataclass(frozen=True, eq=False)
class Mask:
    values: Array  # (rows, columns) float32 from 0 to 1, top row first. No data is 0, inverted or not
    warnings: tuple[str, ...] = ()


def read_mask(
    path: Path, channel: str = "auto", invert: bool = False, layout: RawLayout | None = None
) -> Mask:
    raw = layout or RawLayout()

    def read() -> Mask:
        warnings = []
        if channel == "classic" and path.suffix.lower() in classic.EXTENSIONS:
            values = classic.read_greys(path, mask=True)
        else:
            bands, automatic = files.read_bands(path, raw), channel in ("auto", "classic")
            hides = automatic and _is_cut_out(bands)
            if hides and _hides_layers(bands):
                warnings.append(
                    f"the mask {path.name} is taken as a cut-out, but has colours under its transparent parts. "
                    "If it is a splat map, set mask_channel to the layer that you want."
                )
            values = _shares(bands, "brightness" if automatic else channel, hides, path.name)
        if invert:
            np.subtract(1, values, out=values)
        np.fmax(values, 0, out=values)
        values.flags.writeable = False
        return Mask(values, tuple(warnings))

    return files.cached(path, ("mask", channel, invert, raw), read)


def mask_of(array: Heights, invert: bool) -> Array:
    """The values of an array that was handed in, whose highest is white."""
    values = array.values / np.float32(max(array.span[1], 1e-30) if array.span[1] > 1 else 1)
    return np.asarray(np.fmax(1 - values if invert else values, 0))


def _shares(bands: Bands, channel: str, hides: bool, name: str) -> Array:
    values = channels.mixed(channels.planes_of(bands, channel, name, "mask_channel"), bands)
    low, high = channels.value_range(values)
    # Maps of classes hold 0 and 1 in any type, and floats and signed numbers have no white of their own.
    stretched = high <= 1 or bands.colours[0].dtype.kind != "u"
    values /= np.fmax(high, 1) if stretched else channels.white_of(bands, low, high)
    if hides and bands.alpha is not None:
        for rows in strips(*values.shape):
            values[rows] *= bands.alpha[rows] / np.float32(bands.white)
    return np.asarray(np.clip(values, 0, 1, out=values))


def _is_cut_out(bands: Bands) -> bool:
    """Whether alpha hides colour. In a splat map it is one more layer, which takes its share from the others."""
    if bands.alpha is None:
        return False
    alpha, colours = channels.glance(bands.alpha) / bands.white, list(map(channels.glance, bands.colours))
    if not bands.alpha.any():  # a blank canvas, or a splat map that does not use its fourth layer
        return not np.ptp(colours)
    total = np.sum(colours, axis=0) / bands.white
    shared = np.mean(total + alpha <= 1 + _ROUNDING) > 0.99 and np.any(total * (alpha < _ROUNDING))
    # Paint that covers little of a clear canvas also adds up to 1 almost everywhere, but is opaque.
    return not shared or bool(np.any((alpha > 1 - _ROUNDING) & (total > 0.5)))


def _hides_layers(bands: Bands) -> bool:
    """Whether what is transparent has several strong colours, which the paint round a cut-out seldom has."""
    if bands.alpha is None:
        return False
    clear = channels.glance(bands.alpha) < _ROUNDING * bands.white
    hidden = np.array([channels.glance(plane)[clear] for plane in bands.colours]) / bands.white
    return bool(clear.any() and np.ptp(hidden - hidden.mean(axis=0), axis=1).max() > 0.5)
