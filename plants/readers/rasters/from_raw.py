"""Files of bare numbers. They say nothing of themselves, so a layout is taken only if it gives smooth ground."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plants.base import limits
from plants.base.reading import read_bytes
from plants.geometry.tables import Array
from plants.readers.rasters.bands import AmbiguousRasterError, Bands, check_size

TYPES = ("auto", "uint8", "uint16", "int16", "uint32", "float32")
BYTE_ORDERS = ("auto", "little", "big")
TYPES_BY_EXTENSION = {".r16": ("uint16",), ".r32": ("float32",), ".raw": ("uint16", "float32", "uint8")}

_SAMPLE = 2**18  # numbers by which a layout is judged
_CLEARLY = 0.7  # of another layout's roughness
_NOISE = 0.6  # neighbours in a wrong layout differ by about 1.1 standard deviations
_SEAM = 8  # times the usual step between neighbours
_SANE = (1e-12, 1e7)  # floats outside these are bytes that were never floats


@dataclass(frozen=True)
class RawLayout:
    width: int = 0  # 0 is square
    type: str = "auto"
    byte_order: str = "auto"
    prefix: str = ""  # of the names of the settings that these come from


def read_raw(path: Path, layout: RawLayout) -> Bands:
    data = read_bytes(path, limits.RASTER_BYTES)
    check_size(str(path), math.ceil(len(data) / 4), 4)
    width, kind = f"{layout.prefix}raw_width", f"{layout.prefix}raw_type"
    types = TYPES_BY_EXTENSION[path.suffix.lower()] if layout.type == "auto" else (layout.type,)
    grids = [grid for name in types if (grid := _grid(data, name, layout)) is not None]
    if not grids:
        shape = f"rows of {layout.width:,}" if layout.width else "a square"
        raise AmbiguousRasterError(
            f"{path.name} does not give its size, and its {len(data):,} bytes are not {shape} of "
            f"{' or '.join(types)} numbers. Set {width} to its width in pixels, and if need be {kind}."
        )
    grid = _smoothest(grids)
    if layout.type == "auto" and _is_doubtful(grid, is_usual=grid.dtype.name == types[0] and len(grids) == 1):
        raise AmbiguousRasterError(
            f"{path.name} does not give its type of number, and does not look like {grid.dtype.name}. "
            f"Set {kind}, and {width} if it is not square."
        )
    if not layout.width and (likelier := _likelier_width(grid)):
        raise AmbiguousRasterError(
            f"{path.name} does not give its size. It could be {len(grid):,} pixels square, but looks "
            f"{likelier:,} wide. Set {width} to its width in pixels."
        )
    check_size(str(path), grid.size, grid.itemsize)
    return Bands((grid,))


def _grid(data: bytes, kind: str, layout: RawLayout) -> Array | None:
    """The bytes as rows of this type in their likelier byte order, if they come out even."""
    count, spare = divmod(len(data), np.dtype(kind).itemsize)
    width = layout.width or math.isqrt(count)
    if spare or not count or count % width or not (layout.width or width**2 == count):
        return None
    orders = {"little": "<", "big": ">", "auto": "<>"}[layout.byte_order]
    code = np.dtype(kind).str[1:]
    return _smoothest([np.frombuffer(data, order + code).reshape(-1, width) for order in orders])


def _smoothest(grids: list[Array]) -> Array:
    """The first, unless another is clearly smoother."""
    scores = [_roughness(grid) * (_CLEARLY if grid is grids[0] else 1) for grid in grids]
    return grids[int(np.argmin(scores))]


def _rows(grid: Array) -> Array:
    """Some rows from all over it as float64, with NaN for no data."""
    rows = grid[:: max(grid.size // _SAMPLE, 1), :_SAMPLE].astype(float)
    return np.where(np.abs(rows) < 1e30, rows, np.nan) if grid.dtype.kind == "f" else rows


def _mean(values: Array) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if known.size else 0.0


def _roughness(grid: Array) -> float:
    """The mean step between neighbours, in standard deviations. It is infinite for floats that are not."""
    rows = _rows(grid)
    sizes = np.abs(rows)
    if np.mean((sizes > _SANE[1]) | ((sizes > 0) & (sizes < _SANE[0]))) > 0.05 and grid.dtype.kind == "f":
        return math.inf
    # Rows also differ from those below them, which shows up an order that only makes sense along a row.
    steps = _mean(np.abs(np.diff(rows))) + (
        _mean(np.abs(np.diff(rows, axis=0))) if len(rows) == len(grid) else 0
    )
    return steps / (2 if len(rows) == len(grid) else 1) / (math.sqrt(_mean((rows - _mean(rows)) ** 2)) or 1)


def _is_doubtful(grid: Array, is_usual: bool) -> bool:
    """Noise is believed only of the type that is usual for the extension, where no other fits."""
    if grid.dtype.name == "uint16" and _wraps_round(grid):
        return True
    roughness = _roughness(grid)
    return roughness == math.inf or (roughness > _NOISE and not is_usual)


def _wraps_round(grid: Array) -> bool:
    """Whether it leaps from near 0 to near 65,535 and is otherwise smooth, as signed numbers do at sea level."""
    rows = _rows(grid)
    signed = np.where(rows >= 2**15, rows - 2**16, rows)
    leaps, signed_leaps = (np.abs(np.diff(values)).max(initial=0) > 2**15 for values in (rows, signed))
    return bool(leaps and not signed_leaps and (signed < -1).any() and np.abs(signed).max() < 12_000)


def _likelier_width(square: Array) -> int:
    """Another width that fits better, as 512 × 2048 has the bytes of 1024 × 1024; or 0."""
    side, rows = len(square), _rows(square)
    if side < 32:  # too little to judge by
        return 0
    steps = np.abs(np.diff(rows))
    run = _rows(square.reshape(1, -1)[:, max(square.size - _SAMPLE, 0) // 2 :])[0]

    def fall(width: int) -> float:
        return _mean(np.abs(run[width:] - run[:-width]))

    widths = [width for width in range(side // 8, 8 * side + 1) if square.size % width == 0 and width != side]
    for width in sorted(widths, key=fall):
        # A narrower image fits only if its rows end in a seam, since any slope down the page would pass.
        seam = side % width != 0 or _mean(steps[:, width - 1 :: width]) > _SEAM * _mean(steps)
        if fall(width) < _CLEARLY * fall(side) and (width > side or (seam and _mean(steps) > 0)):
            return width
    return 0
