"""Giving some of a mesh's faces a material, and the UVs that it needs."""

from dataclasses import replace

import numpy as np

from plants.geometry import noise
from plants.geometry.material import PLAIN, Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.modelling.attributes import promote_to_corners
from plants.modelling.projection import project


def assign_material(geometry: Geometry, chosen: Array, material: Material, uv: Array | None) -> Geometry:
    """With the material, and any (corners, 2) UVs, on the faces in a mask. Materials left unused go."""
    if uv is not None:
        geometry = promote_to_corners(geometry, "uv")
        uv = np.where(chosen[geometry.faces.owners, None], uv, geometry.corner_data.get("uv", 0.5))
        geometry = geometry.with_corners(uv=uv.astype(np.float32))
    materials = (*(geometry.materials or (PLAIN,)), material)
    used, number = np.unique(
        np.where(chosen, len(materials) - 1, geometry.face_materials), return_inverse=True
    )
    return replace(
        geometry.with_faces(material=number.astype(np.int32)), materials=tuple(materials[n] for n in used)
    )


def surface_uv(geometry: Geometry) -> Array:
    """(corners, 2): the mesh's own UVs, or a box projection if it has none."""
    stored = geometry.at_corners("uv")
    return project(geometry, "box", 2, None) if stored is None else stored


def ramp_uv(geometry: Geometry, levels: Array, speckled: bool) -> Array:
    """(corners, 2) UVs into a ramp, from each corner's level. U only has to wander, to show the speckle."""
    across = np.full(len(levels), 0.5)
    if speckled:
        places = np.column_stack(
            [normalise_per_plant(axis, geometry.plants) for axis in geometry.positions.T]
        )
        drift = places[:, 0] * 1.3 + places[:, 1] * 0.7 + 0.3 * noise.noise(places * 3)[:, 0]
        across = np.abs(drift % 2 - 1)[geometry.faces.indices]
    return np.column_stack([across, levels.clip(0, 1)])


def normalise_per_plant(values: Array, plants: Array) -> Array:
    """The values stretched so that each plant's run from 0 to 1."""
    count = plants.max(initial=0) + 1
    low, high = np.full(count, np.inf, values.dtype), np.full(count, -np.inf, values.dtype)
    np.minimum.at(low, plants, values)
    np.maximum.at(high, plants, values)
    return np.asarray((values - low[plants]) / np.where(high > low, high - low, 1)[plants])
