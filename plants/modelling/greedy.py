"""Greedy meshing: the visible faces of a grid of blocks, merged into large rectangles."""

from collections.abc import Callable
from itertools import product

import numpy as np

from plants.geometry import tables
from plants.geometry.model import Geometry
from plants.geometry.tables import Array

_PLANES = np.array([[1, 2], [0, 2], [0, 1]])  # for faces along each axis, the axes of U and V
# How much wider blocks are at each level of detail, to give about 40 and 15% of the faces.
COARSENESS = (1.0, 1.6, 2.7)

_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def _exposed_faces(blocks: Array) -> tuple[Array, Array]:
    """Each face between a block and the air: its (n, 3) block, and its side: -X, +X, -Y, +Y, -Z or +Z."""
    solid = np.pad(blocks != 0, 1)
    inner = (slice(1, -1),) * 3
    found = [
        np.flatnonzero(solid[inner] & ~np.roll(solid, -step, axis)[inner])
        for axis, step in product(range(3), (-1, 1))
    ]
    cells = np.column_stack(np.unravel_index(np.concatenate(found), blocks.shape))
    return cells, np.repeat(np.arange(6), [len(faces) for faces in found])


def count_visible_faces(blocks: Array) -> int:
    """How many quads a mesher would make that hid faces but merged none."""
    return len(_exposed_faces(blocks)[1])


def downsample_blocks(blocks: Array, factor: float) -> Array:
    """The grid in blocks `factor` times as wide. Each is solid if its middle was, and shows its topmost type."""
    starts = [np.arange(0, size - 1e-6, factor) for size in blocks.shape]
    x, y, z = (
        np.minimum(start + factor / 2, size - 1).astype(int)
        for start, size in zip(starts, blocks.shape, strict=True)
    )
    columns = blocks[np.ix_(x, y)]
    result = columns[..., z]
    # Otherwise a thin top layer, such as grass, would be lost wherever no middle falls in it.
    tops = columns
    for _ in range(int(np.ceil(factor)) - 1):
        above = np.concatenate([tops[..., 1:], np.zeros_like(tops[..., :1])], axis=2)
        tops = np.where(above != 0, above, tops)
    return np.asarray(np.where(result != 0, tops[..., z], result))


def _merge_rectangles(keys: Array, rows: Array) -> tuple[Array, Array, Array]:
    """Cells merged into rectangles: the first cell, the width and the height of each.

    Cells whose keys differ by one are neighbours in a row, and equal keys are neighbours across rows.
    A rectangle takes all the width that it can, then grows for as long as the next row has the whole of
    that width. The loop is over rows: every plane of every chunk advances together.
    """
    order = np.lexsort((keys, rows))
    bounds = np.searchsorted(rows[order], np.arange(rows.max(initial=0) + 2))
    widths, heights = np.zeros(len(keys), np.int64), np.zeros(len(keys), np.int64)
    growing = np.zeros(0, np.int64)
    for cells in np.split(order, bounds[1:-1]):
        row = np.append(keys[cells], -1)
        start = np.searchsorted(row[:-1], keys[growing])
        end = np.minimum(start + widths[growing] - 1, len(cells))
        grows = (row[start] == keys[growing]) & (row[end] == keys[growing] + widths[growing] - 1)
        growing = growing[grows]
        free = np.delete(cells, tables.runs(start[grows], widths[growing]))
        fresh = np.flatnonzero(np.diff(keys[free], prepend=-2) != 1)
        widths[free[fresh]] = np.diff(fresh, append=len(free))
        growing = np.concatenate([growing, free[fresh]])
        heights[growing] += 1
    first = np.flatnonzero(widths)
    return first, widths[first], heights[first]


def mesh_blocks(blocks: Array, chunk: int | None, reserve: Callable[[float], None]) -> Geometry:
    """The surface of an (x, y, z) grid of block types, where 0 is air, with blocks one unit wide.

    Each face has its `block` type. UVs count blocks, with V upward on walls. With `chunk`, no quad
    crosses the border of a column that many blocks wide, and `tile` numbers the columns.
    """
    cells, sides = _exposed_faces(blocks)
    reserve(len(sides))
    axes, rows = sides // 2, np.arange(len(sides))
    kinds = blocks[tuple(cells.T)].astype(np.int64)
    u, v, layer = cells[rows, _PLANES[axes, 0]], cells[rows, _PLANES[axes, 1]], cells[rows, axes]
    width = chunk or max(blocks.shape)
    tiles = cells[:, 0] // width * -(-blocks.shape[1] // width) + cells[:, 1] // width
    span = max(blocks.shape) + 1
    keys = (((tiles * 6 + sides) * (kinds.max(initial=0) + 1) + kinds) * span + layer) * span + u
    first, widths, heights = _merge_rectangles(keys, v)

    sides, axes, rows = sides[first], axes[first], np.arange(len(first))
    uv = _SQUARE * np.column_stack([widths, heights])[:, None]
    # Seen from outside, U runs against its axis on the -X, +Y and -Z sides.
    across = np.where(np.isin(sides, (0, 3, 4))[:, None], widths[:, None] - uv[..., 0], uv[..., 0])
    corners = np.repeat(cells[first, None], 4, axis=1)
    corners[rows, :, axes] += sides[:, None] % 2
    corners[rows, :, _PLANES[axes, 0]] += across
    corners[rows, :, _PLANES[axes, 1]] += uv[..., 1]
    mesh = Geometry.of(
        corners, np.arange(4 * len(first)).reshape(-1, 4), uv=uv.reshape(-1, 2).astype(np.float32)
    )
    mesh = mesh.with_faces(block=kinds[first].astype(np.int32))
    return mesh.with_faces(tile=tiles[first].astype(np.int32)) if chunk else mesh
