"""Cutting one variant's plants into tiles, and the distances between which each tile shows each level.

Godot culls and switches a MultiMesh whole, by the distance to the middle of its box. So a tile's meshes share one box,
and their visibility ranges meet. The shaders then work plant by plant: they give way to impostors, and shrink away
towards the draw distance.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plants.encoding.gltf import y_up
from plants.export.package import Variant
from plants.export.squares import Square, squares_of
from plants.geometry import vectors
from plants.geometry.tables import Array

_SIDES = (256.0, 128.0, 64.0, 32.0, 16.0, 8.0)
_CALL = 5000  # triangles that a draw call is worth
_EARLIEST = 0.5  # of a level's own distance: no plant of a tile switches to it nearer than this
_SWAY = 0.08  # of a plant's size: room in the box for the wind
_HALF_VIEW = 0.7  # radians, to either side
_FAR = 1000.0  # metres: how far a tile is taken to be seen from, if nothing limits it


class Level(NamedTuple):
    name: str  # such as lod0
    begin: float  # metres from a plant
    triangles: int
    surfaces: int


class Tile(NamedTuple):
    label: str
    plants: Array
    low: Array  # of its box, in Godot's axes
    high: Array
    ranges: list[tuple[Level, float, float]]  # each with its begin and end; an end of 0 is none


@dataclass(frozen=True)
class Run:
    """Levels of a variant that share their tiles: its meshes, or its impostor."""

    variant: Variant
    levels: tuple[Level, ...]
    end: float  # metres from a plant at which the shader hides it; 0 is never

    def tiles(self, block: Square) -> Iterator[Tile]:
        """Of the size that is the cheapest to draw. The block holds only this variant."""
        side = min(_SIDES, key=lambda side: self._cost(block, side))
        reach = float(
            vectors.lengths(np.maximum(np.abs(self.variant.low), np.abs(self.variant.high))[None])[0]
        )
        middle, half = (
            y_up(np.add(self.variant.high, np.multiply(self.variant.low, s))[None] / 2)[0] for s in (1, -1)
        )
        for square in squares_of(block, side):
            rows = matrices(square.plants)
            turns, feet = rows[..., :3], rows[..., 3]
            centres = feet + turns @ middle
            extents = np.abs(turns) @ np.abs(half) + _SWAY * reach * square.plants["scale"][:, None]
            low = np.floor((centres - extents).min(axis=0).astype(float) * 64) / 64
            high = np.ceil((centres + extents).max(axis=0).astype(float) * 64) / 64
            edges = (
                self._edges(vectors.lengths(feet - (low + high) / 2).max(keepdims=True))[:, 0]
                .round(2)
                .tolist()
            )
            ranges = [
                (level, begin, end if end < np.inf else 0.0)
                for level, begin, end in zip(self.levels, edges, edges[1:], strict=False)
                if begin < end
            ]
            yield Tile(square.label, square.plants, low, high, ranges)

    def _edges(self, radii: Array) -> Array:
        """(levels + 1, n): from the middles of tiles whose plants stand within these radii."""
        first, *switches = (level.begin for level in self.levels)
        last = radii + (self.end + 0.01 if self.end else np.inf)
        inner = (np.minimum(np.maximum(switch, radii + _EARLIEST * switch), last) for switch in switches)
        return np.array([np.maximum(first - radii - 0.01, 0), *inner, last])

    def _cost(self, block: Square, side: float) -> float:
        """In triangles, summed over all the places that a walker could stand."""
        places = block.plants["position"][:, :2] - (np.array(block[:2]) - 0.5) * block.side
        keys = (places // side).clip(0, block.side // side - 1).astype(np.intp) @ (
            1,
            round(block.side / side),
        )
        counts = np.bincount(keys)
        used = counts > 0
        sums = [np.bincount(keys, each)[used] / counts[used] for x in places.T for each in (x, x * x)]
        # The half-diagonal of an even spread with the same variance.
        radii = np.sqrt(3 * (sums[1] - sums[0] ** 2 + sums[3] - sums[2] ** 2).clip(0))
        edges = np.minimum(self._edges(radii), _FAR)
        # The ground from which a tile is in view: a wedge, widened by the tile's own width.
        areas = np.minimum(np.pi * edges**2, _HALF_VIEW * edges**2 + 2 * radii * edges)
        each = [level.surfaces * _CALL + level.triangles * counts[used] for level in self.levels]
        return float((np.diff(areas, axis=0) * each).sum())


def matrices(plants: Array) -> Array:
    """(n, 3, 4) float32 in Godot's axes, as in a MultiMesh's buffer: each row ends with the position."""
    turns = vectors.from_quaternions(y_up(plants["rotation"])).astype(np.float32)
    scaled = turns * plants["scale"][:, None, None]
    return np.concatenate([scaled, y_up(plants["position"])[..., None]], axis=2)
