"""What every raster format is decoded to: its channels, in the file's own numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from plants.base import limits
from plants.base.errors import SporelingError
from plants.geometry.tables import Array

_STRIP_PIXELS = 2**20


class AmbiguousRasterError(SporelingError):
    """The file is sound, but cannot be read until a setting says how."""


@dataclass(frozen=True, eq=False)
class Bands:
    colours: tuple[Array, ...]  # one to three (rows, columns) arrays of one type, top row first
    alpha: Array | None = None
    bits: int = 0  # of whole numbers that use fewer than their type has
    no_data: float | None = None  # the value of cells that were not measured
    measured: Array | None = None  # or a stencil that is false on them
    to_metres: tuple[float, float] = (1.0, 0.0)  # the factor and the offset that the file gives its numbers
    is_map: bool = False  # whether it has a place on the Earth
    maybe_feet: bool = False  # whether that is in feet, with no unit given for heights
    pixel_size: tuple[float, float] | None = None  # metres along a row, and from row to row

    @staticmethod
    def of(planes: Array | list[Array]) -> "Bands":
        """From grey, grey and alpha, RGB or RGBA. Any further channel is left out."""
        if len(planes) == 2:
            return Bands((planes[0],), planes[1])
        return Bands(tuple(planes[:3]), planes[3] if len(planes) > 3 else None)

    @property
    def is_whole(self) -> bool:
        return self.colours[0].dtype.kind in "iu"

    @property
    def white(self) -> float:
        """The number that stands for full brightness."""
        if self.bits:
            return float(2**self.bits - 1)
        return float(np.iinfo(self.colours[0].dtype).max) if self.is_whole else 1.0

    def upright(self, orientation: object) -> "Bands":
        """Turned and mirrored as a TIFF or EXIF orientation tag, from 1 to 8, says that it is to be seen."""

        def turned(plane: Array) -> Array:
            plane = plane.T if orientation in (5, 6, 7, 8) else plane
            return plane[
                :: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1
            ]

        size = self.pixel_size
        return replace(
            self,
            colours=tuple(map(turned, self.colours)),
            alpha=None if self.alpha is None else turned(self.alpha),
            measured=None if self.measured is None else turned(self.measured),
            pixel_size=size[::-1] if size and orientation in (5, 6, 7, 8) else size,
        )


def strips(rows: int, columns: int) -> Iterator[slice]:
    """Runs of rows that are small enough for their temporary arrays not to count."""
    step = max(_STRIP_PIXELS // columns, 1)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def check_size(name: str, pixels: float, bytes_each: float) -> None:
    """Call before decoding, with what the header says."""
    if pixels < 1:
        raise SporelingError(f"{name} is not an image: it has no pixels.")
    if pixels > limits.RASTER_PIXELS:
        raise SporelingError(
            f"{name} is over the limit of {limits.RASTER_PIXELS:,} pixels. Scale it down, or cut it into tiles."
        )
    if pixels * bytes_each > limits.RASTER_BYTES:
        raise SporelingError(
            f"{name} is over the limit of {limits.RASTER_BYTES // 2**20:,} MB once decoded. "
            "Save only the channel that you need."
        )
