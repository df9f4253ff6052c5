"""Where moss grows: a number that is over 0 where it does, and that rises to about 1 well inside a patch.

It is worked out on samples of the host, and not on its points, so it is the same whatever the mesh's faces are.
"""

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.combine import plant_places
from plants.geometry.noise import noise
from plants.geometry.tables import Array
from plants.overgrowth.host import Host, sample_faces
from plants.overgrowth.moss_settings import MossSettings
from plants.overgrowth.shade import open_sky

_MOST_SAMPLES = 6000  # on one plant
_NEIGHBOURS = 7
_HIDDEN = 0.03  # what sees less of the sky than this is inside something, or underneath it
_INDOORS = 0.85  # unless so much of its plant does
_PATCH = 6.0  # grains across a patch
_RUN = (1.1, 1.1, 0.65)  # patches are longer downwards, the way that water runs
_USUAL_AGE = 0.7
_INSIDE = 0.3  # of the field, between a patch's rim and where it is at its thickest


def grain_sizes(host: Host) -> Array:
    """For each plant, the metres across moss's smallest forms. They grow with the host, but more slowly."""
    area = np.maximum(host.area, 1e-12)
    return np.clip(0.036 * area**0.33, np.sqrt(area / 12_000), np.sqrt(area / 150))


class MossField:
    def __init__(self, moss: MossSettings, host: Host, seeds: Array) -> None:
        from scipy.spatial import KDTree

        self.grains, self._seeds = grain_sizes(host), hashing.hashed(seeds, "patches")
        self._patches, self._patchiness = (
            self.grains * _PATCH * moss.patch_size.per_plant(),
            moss.patchiness.per_plant(),
        )
        counts = np.minimum(1.2 * host.area / self.grains**2, _MOST_SAMPLES).astype(int)
        samples = sample_faces(host.mesh, counts, hashing.hashed(seeds, "samples"))
        plants, positions = samples.plants, samples.positions.astype(float)
        facing = host.normals[samples.points["face"]]
        self._tree = KDTree(self._places(plants, positions, facing), balanced_tree=False)
        sky = open_sky(host, plants, positions, facing)
        floor = np.maximum(host.floor, host.bounds[0][:, 2])
        height = positions[:, 2] - floor[plants]
        is_hidden = sky < _HIDDEN
        is_hidden &= (np.bincount(plants, is_hidden, host.count) < _INDOORS * counts)[plants]
        is_open = ~is_hidden & (height >= 0)
        rise = np.clip(0.3 * (host.bounds[1][:, 2] - floor), 1e-6, 2.6)
        self._liking = (
            moss.facing.per_plant()[plants]
            * vectors.dot(facing, vectors.unit(moss.direction.per_plant(), 0)[plants])
            + moss.shade.per_plant()[plants] * 1.2 * (1 - sky)
            + moss.damp.per_plant()[plants] * 2 * np.exp(-np.maximum(height, 0) / rise[plants])
        )
        mask = moss.where.over({**tables.without(samples.points, "face"), "normal": facing})
        self._allowed = np.where(is_hidden & (height >= 0), 0, mask)
        self._floor, self._level = host.floor, np.zeros(host.count)
        # Age and health move the rim, and nothing else.
        cover = moss.cover.per_plant() ** (3 ** (1 - moss.age.per_plant() / _USUAL_AGE)) * (
            0.6 + 0.4 * moss.health.per_plant()
        )
        is_open &= mask > 0.5
        values = self._free(plants, positions, self._blend(plants, positions, facing))
        self._level = _quantiles(plants[is_open], values[is_open], 1 - cover)

    def at(self, plants: Array, positions: Array, facing: Array) -> Array:
        blend = self._blend(plants, positions, facing)
        growth = np.minimum((self._free(plants, positions, blend) - self._level[plants]) / _INSIDE, 3)
        allowed = (self._allowed[blend[0]] * blend[1]).sum(axis=1)
        buried = (self._floor[plants] - positions[:, 2]) / self.grains[plants]
        return np.asarray(np.minimum(growth, np.minimum(3 * allowed - 1.3, 1.5 - buried)).clip(-3))

    def _places(self, plants: Array, positions: Array, facing: Array) -> Array:
        """With the normal, so that the two sides of a thin wall are not neighbours."""
        return plant_places(plants, positions, facing * self.grains[plants, None] * 0.9)

    def _blend(self, plants: Array, positions: Array, facing: Array) -> tuple[Array, Array]:
        """The (n, k) nearest samples, and their weights."""
        distances, rows = map(
            np.asarray, self._tree.query(self._places(plants, positions, facing), _NEIGHBOURS)
        )
        weights = 1.05 - distances / np.maximum(distances[:, -1:], 1e-12)
        return rows, weights / weights.sum(axis=1, keepdims=True)

    def _free(self, plants: Array, positions: Array, blend: tuple[Array, Array]) -> Array:
        chance = noise(positions * _RUN / self._patches[plants, None], self._seeds[plants], octaves=3)[:, 0]
        # A little is always left, to break ties on a level face.
        return np.asarray(
            (self._liking[blend[0]] * blend[1]).sum(axis=1) + chance * (1.7 * self._patchiness[plants] + 0.01)
        )


def _quantiles(plants: Array, values: Array, shares: Array) -> Array:
    """For each plant, the value that its share of its own lie under. At 0 all are over it, and at 1 none."""
    counts = np.bincount(plants, minlength=len(shares))
    ranks = tables.offsets_of(counts)[:-1] + np.minimum(shares * counts, counts - 1).astype(int)
    found = np.append(values[np.lexsort((values, plants))], 0)[ranks]
    return np.where((shares >= 1) | (counts == 0), 1e3, np.where(shares <= 0, found - _INSIDE, found))
