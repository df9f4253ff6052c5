"""A landscape of blocks from a noise height map."""

from enum import IntEnum

import numpy as np

from plants.geometry import hashing, noise
from plants.geometry.tables import Array

TREE_HEIGHT = 9  # blocks of air that the tallest tree needs


class Block(IntEnum):
    AIR = 0
    GRASS = 1
    EARTH = 2
    STONE = 3
    SAND = 4
    SNOW = 5
    WATER = 6
    TRUNK = 7
    LEAVES = 8


def column_heights(
    shape: tuple[int, int, int], relief: float, hill_size: float, octaves: int, seed: int, offset: Array
) -> tuple[Array, Array]:
    """(x, y) blocks in each column of the piece with no offset, and of the piece that is `offset` blocks on.

    The hills of the first take up the top `relief` share of the shape's height, and all pieces share its scale.
    """
    cells = np.indices((*shape[:2], 1)).reshape(3, -1).T

    def field_at(cells: Array) -> Array:
        return noise.noise(cells / hill_size + 0.37, seed, octaves=octaves)[:, 0].reshape(shape[:2])

    def heights(field: Array) -> Array:
        level = np.clip((field - home.min()) / max(np.ptp(home), 0.5), 0, 1) ** 1.7
        return np.asarray(np.maximum(np.rint(shape[2] * (1 - relief * (1 - level))), 1), np.int16)

    home = field_at(cells)
    return heights(home), heights(field_at(cells + offset) if offset.any() else home)


def grass_blocks(tops: Array, height: int) -> Array:
    """(x, y, z) blocks, all of grass."""
    return np.asarray(np.arange(height, dtype=np.int16) < tops[..., None], np.uint8)


def layered_blocks(tops: Array, height: int, water: float, snow: float, seed: int, home: Array) -> Array:
    """(x, y, z) blocks. `water` and `snow` are the shares of the `home` tops, lowest and highest, that they cover."""
    sea = np.quantile(home, water, method="lower") + 1 if water else 0
    snow_line = np.quantile(home, 1 - snow, method="higher") if snow else np.inf
    ragged = tops + hashing.signed(seed, "snow", np.arange(tops.size)).reshape(tops.shape)
    padded = np.pad(tops, 1, "edge")
    drop = tops - np.minimum.reduce(
        [padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2]]
    )
    bare = (drop > 2) | (ragged > snow_line - 2)
    zones = [tops <= sea, ragged > snow_line, bare]
    cover = np.select(zones, [Block.SAND, Block.SNOW, Block.STONE], Block.GRASS).astype(np.uint8)
    soil = np.select(zones, [Block.SAND, Block.STONE, Block.STONE], Block.EARTH).astype(np.uint8)
    level = np.arange(height, dtype=np.int16)
    depth = tops[..., None] - level
    air = np.where(level < min(sea, home.max()), Block.WATER, Block.AIR).astype(np.uint8)
    layers = [air, cover[..., None], soil[..., None]]
    return np.select([depth < 1, depth == 1, depth < 5], layers, np.uint8(Block.STONE))


def plant_trees(blocks: Array, tops: Array, share: float, seed: int) -> None:
    """Grow a tree on about `share` of the grassy plots, seven blocks square, that lie clear of the edge."""
    x, y = np.meshgrid(*(np.arange(2, size - 5, 7) for size in tops.shape), indexing="ij")
    seeds = hashing.hashed(seed, x.reshape(-1), y.reshape(-1))
    x, y = (v.reshape(-1) + (hashing.uniform(seeds, axis) * 4).astype(int) for axis, v in enumerate((x, y)))
    grows = (blocks[x, y, tops[x, y] - 1] == Block.GRASS) & (hashing.uniform(seeds, "tree") < share)
    trunks = 3 + (hashing.uniform(seeds, "trunk") * 3).astype(int)
    crowns = np.column_stack([x, y, tops[x, y] + trunks])[grows]
    around = np.indices((5, 5, 4)).reshape(3, -1).T - (2, 2, 0)
    crown = around[((around - (0, 0, 0.7)) ** 2).sum(axis=1) < 6.4]
    trunk = np.arange(-5, 1)[:, None] * (0, 0, 1)
    for kind, offsets in ((Block.TRUNK, trunk), (Block.LEAVES, crown)):
        cells = (crowns[:, None] + offsets).reshape(-1, 3).clip(0)
        blocks[tuple(cells[blocks[tuple(cells.T)] == Block.AIR].T)] = kind
