"""The axes and units of other programs. Ours are metres, right-handed, with Z up."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from plants.geometry.tables import Array


@dataclass(frozen=True)
class Axes:
    up: Literal["Y", "Z"]
    per_metre: float = 1.0
    mirrored: int | None = None  # the axis that a left-handed engine negates as it imports a model

    @property
    def matrix(self) -> Array:
        """(3, 3): takes one of our directions to these axes."""
        matrix = np.eye(3) if self.up == "Z" else np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
        return matrix * [[-1 if axis == self.mirrored else 1] for axis in range(3)]

    def directions(self, vectors: Array) -> Array:
        return np.asarray(vectors @ self.matrix.T + 0.0)

    def places(self, positions: Array) -> Array:
        return self.directions(positions) * self.per_metre

    def quaternions(self, turns: Array) -> Array:
        """(n, 4) x, y, z and w. A mirror also reverses the way that each turns about its axis."""
        sense = 1 if self.mirrored is None else -1
        return np.column_stack([self.directions(sense * turns[:, :3]), turns[:, 3]])

    def euler_degrees(self, rotations: Array) -> Array:
        """(n, 3) turns about X, then Y, then Z, from (n, 3, 3) matrices. It holds at a quarter turn about Y too."""
        m = (self.matrix @ rotations @ self.matrix.T).transpose(1, 2, 0)
        x = np.arctan2(m[2, 1], m[2, 2])
        sine, cosine = np.sin(x), np.cos(x)
        y = np.arctan2(-m[2, 0], np.hypot(m[0, 0], m[1, 0]))
        z = np.arctan2(sine * m[0, 2] - cosine * m[0, 1], cosine * m[1, 1] - sine * m[1, 2])
        return np.asarray(np.degrees(np.column_stack([x, y, z])))


Y_UP, Z_UP, CENTIMETRES = Axes("Y"), Axes("Z"), Axes("Z", 100.0)
UNITY, UNREAL = Axes("Y", mirrored=0), Axes("Z", 100.0, mirrored=1)
