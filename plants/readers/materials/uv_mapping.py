"""How a file lays a texture on a mesh. Readers work it into the UVs, so that nothing later needs to know."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plants.geometry.material import Material
from plants.geometry.tables import Array


@dataclass(frozen=True)
class UvTransform:
    """A scale, then an anticlockwise turn in radians, then an offset."""

    scale: tuple[float, ...] = (1.0, 1.0)
    angle: float = 0.0
    offset: tuple[float, ...] = (0.0, 0.0)

    def apply(self, uv: Array) -> Array:
        """(n, 2) float32."""
        if self == UvTransform():
            return uv
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        turned = uv * np.array(self.scale, float) @ np.array([[cos, sin], [-sin, cos]])
        return np.asarray(turned + np.array(self.offset, float), np.float32)

    @property
    def matrix(self) -> Array:
        """(3, 3), for UVs as columns."""
        cos, sin, (u, v), (right, up) = math.cos(self.angle), math.sin(self.angle), self.scale, self.offset
        return np.array([[cos * u, -sin * v, right], [sin * u, cos * v, up], [0, 0, 1]], float)


@dataclass(frozen=True)
class MappedMaterial:
    material: Material
    uv_set: str = ""  # by the file's name for it, or else the first
    transform: UvTransform = UvTransform()


def transform_uvs(surfaces: Sequence[MappedMaterial], owners: Array, uv: Array) -> Array:
    """(n, 2) UVs, each moved as the surface that (n,) `owners` gives it says."""
    result = uv.copy()
    for number, surface in enumerate(surfaces):
        if surface.transform != UvTransform():
            own = owners == number
            result[own] = surface.transform.apply(uv[own])
    return result
