"""How much of the sky a host hides from its own surface, by rays through a grid of cubes."""

import numpy as np

from plants.geometry import hashing, normals, vectors
from plants.geometry.blocks import in_blocks
from plants.geometry.combine import merge
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.overgrowth.host import Host, sample_faces

_CELLS = 28  # along a plant's longest side
_BORDER = 3  # empty cells round it, in which rays start and end
_SAMPLES = 2.5  # for each cell's area of surface
_MOST_SAMPLES = 20_000
_LEAF_OPACITY = 0.25  # cards are largely holes
_CLEAR = 1.5  # cells from the surface, at which a ray is out of those that the surface itself fills
_STRIDES = np.cumsum(np.geomspace(0.8, 1.6, 16)).astype(np.float32)  # cells along a ray
_RAYS = 14


def _sky() -> Array:
    """(rays, 3) directions, spread evenly over the upper half of a sphere."""
    rise, turn = (np.arange(_RAYS) + 0.5) / _RAYS, np.arange(_RAYS) * np.pi * (3 - np.sqrt(5))
    level = np.sqrt(1 - rise**2)
    return np.column_stack([level * np.cos(turn), level * np.sin(turn), rise]).astype(np.float32)


def open_sky(host: Host, plants: Array, positions: Array, facing: Array) -> Array:
    """For each point, the share that it sees of the sky that its unit normal faces."""
    low, cell, clearness = _grid(host)
    side, sky = clearness.shape[1], _sky()
    starts = ((positions - low[plants]) / cell[plants, None] + _CLEAR * facing).astype(np.float32)
    result = np.empty(len(plants))

    def work(block: slice) -> None:
        index = plants[block, None, None].astype(np.int64)
        for axis in range(3):
            along = starts[block, axis, None, None] + sky[:, axis, None] * _STRIDES
            index = index * side + along.astype(np.int32).clip(0, side - 1)
        seen = clearness.reshape(-1)[index].astype(np.float32).prod(axis=2)
        weights = (facing[block] @ sky.T).clip(0)
        result[block] = (seen * weights).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-9)

    in_blocks(len(plants), work, 1024)
    return result


def _grid(host: Host) -> tuple[Array, Array, Array]:
    """Each plant's lowest corner and cell size, and the share of light that passes each of its cells."""
    mesh = merge([host.mesh, host.foliage])
    opacity = np.where(np.arange(len(mesh.faces)) < len(host.mesh.faces), 1, _LEAF_OPACITY)
    low, high = (corner.astype(float) for corner in plant_bounds(mesh, host.count))
    cell = np.maximum((high - low).max(axis=1), 1e-9) / _CELLS
    low, side = low - _BORDER * cell[:, None], _CELLS + 2 * _BORDER
    areas = vectors.lengths(normals.face_vectors(mesh)) * opacity
    total = np.bincount(mesh.plants[mesh.faces.firsts], areas, host.count) / cell**2
    counts = np.minimum(np.ceil(total * _SAMPLES), _MOST_SAMPLES).astype(int)
    samples = sample_faces(mesh, counts, np.repeat(hashing.hashed("shade"), host.count), opacity)
    plants = samples.plants
    cells = ((samples.positions - low[plants]) / cell[plants, None]).astype(int).clip(0, side - 1)
    shape = (host.count, side, side, side)
    filled, hits = np.unique(np.ravel_multi_index((plants, *cells.T), shape), return_counts=True)
    clearness = np.ones(shape, np.float16)
    clearness.reshape(-1)[filled] = np.exp(-4 * hits * (total / np.maximum(counts, 1))[filled // side**3])
    return low, cell, clearness
