"""Telling plants that one walks through, such as ferns and shrubs, from those that bar the way."""

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.scene.islands import Islands

# A piece bars the way if it is this many metres thick or, like a trunk in one with its twigs, has this many m².
_STOUT, _BROAD = 0.1, 1.0
_LEAFY = 0.3  # the share of its area: a cactus in flower has less, and a dying fern has more
_SLENDER = 0.02  # its thickest piece over its size: a bare shrub has less, and a thin mushroom has more
_FLAT = 0.3  # how far a piece faces one way: 0 for a tube or a ball, and 1 for a plane
_SMALL = 0.1  # the share of a plant's area that one of its one-sided leaves may have. A cap has more


def are_soft(mesh: Geometry, islands: Islands, scales: Array) -> Array:
    """For each plant of a baked mesh, at its scale: whether it is leafy or a swaying wisp, with nothing stout."""
    count, plants = len(scales), islands.plants

    def total(values: Array) -> Array:
        return np.bincount(islands.of_faces, values, len(plants))

    def most(values: Array, owners: Array = plants) -> Array:
        result = np.zeros(count)
        np.maximum.at(result, owners, values)
        return result

    faces, centres = normals.face_vectors(mesh), mesh.positions[mesh.triangles].mean(axis=1)
    sizes, areas = vectors.lengths(faces), np.maximum(islands.areas, 1e-20)
    middles = np.column_stack([total(axis * sizes) for axis in centres.T]) / areas[:, None]
    is_flat = vectors.lengths(np.column_stack([total(axis) for axis in faces.T])) > _FLAT * areas
    volumes = np.abs(total(vectors.dot(centres - middles[islands.of_faces], faces))) / 3
    whole = np.bincount(plants, areas, count)
    is_leaf = (total(mesh.face_data["two_sided"]) > 0) | (is_flat & (areas < _SMALL * whole[plants]))
    is_leaf &= islands.sheets
    volumes[is_flat | is_leaf] = 0
    thickness = most(4 * volumes / areas)  # a tube's diameter
    low, high = plant_bounds(mesh, count)
    sways = most(mesh.points["wind"], mesh.plants) > 0 if "wind" in mesh.points else np.zeros(count, bool)
    yields = (np.bincount(plants, areas * is_leaf, count) > _LEAFY * whole) | (
        sways & (thickness < _SLENDER * (high - low).max(axis=1))
    )
    return np.asarray(yields & (thickness * scales < _STOUT) & (most(areas * ~is_leaf) * scales**2 < _BROAD))
