"""A level's surface weights and densities as images, with north at the top, for an engine's own terrain."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from plants.geometry.blocks import parallel_map
from plants.geometry.tables import Array
from plants.levels.area import Area
from plants.levels.dressing_survey import grid_places
from plants.levels.dressing_weights import weights_at
from plants.levels.landscape import Landscape
from plants.levels.layer_plan import LayerPlan

_BLOCK_PIXELS, _BLOCK_METRES = 256, 256.0  # the most along a side that is worked at once
WHITE = 2**16 - 1  # in a density image


def white_density(layer: LayerPlan) -> float:
    """Plants a square metre that it nowhere exceeds, so the same for every area."""
    strokes = (stroke["density"] * layer.painted for stroke in layer.settings.strokes)
    return float(min(max([layer.most, *strokes]), layer.pattern.capacity)) or 1.0


@dataclass(frozen=True)
class GroundMaps:
    """The pixels fill the `area` exactly, and each holds the value at its middle."""

    landscape: Landscape
    area: Area
    longer_side: int  # pixels

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        sides = np.subtract(self.area[2:], self.area[:2])
        columns, rows = np.rint(sides / sides.max() * self.longer_side).clip(1).astype(int).tolist()
        return rows, columns

    def splat(self, progress: Callable[[float], None]) -> Array:
        """(rows, columns, 4) uint8 for the surfaces, which add up to exactly 255."""

        def shares(plan: Array) -> Array:
            running = np.cumsum(weights_at(self.landscape, plan), axis=0)
            return np.asarray(np.diff(np.rint(running / running[-1] * 255), axis=0, prepend=0).T)

        return self._filled(np.empty((*self.shape, 4), np.uint8), shares, progress)

    def density(self, layer: LayerPlan, progress: Callable[[float], None]) -> Array:
        """(rows, columns) uint16, in which `WHITE` is its `white_density`."""

        def greys(plan: Array) -> Array:
            share = np.nan_to_num(self.landscape.density(layer, plan)) / white_density(layer)
            return np.asarray(np.rint(share.clip(0, 1) * WHITE))

        return self._filled(np.empty(self.shape, np.uint16), greys, progress)

    def _filled(
        self, image: Array, values: Callable[[Array], Array], progress: Callable[[float], None]
    ) -> Array:
        (rows, columns), (west, south, east, north) = self.shape, self.area
        x = west + (np.arange(columns) + 0.5) * (east - west) / columns
        y = north - (np.arange(rows) + 0.5) * (north - south) / rows
        pixel = max(east - west, north - south) / self.longer_side
        step = int(np.clip(_BLOCK_METRES / pixel, 1, _BLOCK_PIXELS))

        def fill(corner: tuple[int, int]) -> None:
            down, across = (slice(start, start + step) for start in corner)
            with np.errstate(invalid="ignore"):
                found = values(grid_places(x[across], y[down]))
            image[down, across] = found.reshape(image[down, across].shape)

        corners = list(product(range(0, rows, step), range(0, columns, step)))
        for number, _ in enumerate(parallel_map(fill, corners)):
            progress(number / len(corners))
        return image
