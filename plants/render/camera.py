"""A camera that orbits a point or walks, and how to frame things with it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry import vectors
from plants.geometry.tables import Array

AZIMUTH = 25.0
ELEVATION = 24.0
TREE_ELEVATION = 9.0  # from higher up, a crown hides its trunk
LEVEL_ELEVATION = 46.0  # from lower down, trees hide the paths and clearings
_SLOPE = float(np.tan(np.radians(30 / 2)))  # of the view's top edge: a long lens flatters
_WIDE_SLOPE = float(np.tan(np.radians(50 / 2)))  # a game's: 73° across a picture of 16 by 10
EYE_HEIGHT = 1.7  # metres
_GAZE = 3.0  # metres from a walker's eye to its target


def axes(azimuth: float, elevation: float) -> Array:
    """Rows right, up and back for a viewer at these degrees. At azimuth 0 it looks along +Y."""
    turn, rise = np.radians([azimuth, elevation])
    right = np.array([np.cos(turn), np.sin(turn), 0])
    back = np.array([np.sin(turn) * np.cos(rise), -np.cos(turn) * np.cos(rise), np.sin(rise)])
    return np.array([right, np.cross(back, right), back])


@dataclass(frozen=True)
class Camera:
    """Sizes are (width, height) in pixels, and pixels count from the top left."""

    target: tuple[float, float, float] = (0.0, 0.0, 0.0)
    distance: float = 2.0
    azimuth: float = AZIMUTH
    elevation: float = ELEVATION  # negative looks from below
    walking: bool = False  # whether it is a player's eye, with a wide lens and under a sky

    @staticmethod
    def standing(feet: ArrayLike, azimuth: float, elevation: float = 0.0) -> Camera:
        """A walker's."""
        gaze = -axes(azimuth, elevation)[2] * _GAZE
        return Camera(Camera.target, _GAZE, azimuth % 360, elevation, True).at(
            gaze + feet + (0, 0, EYE_HEIGHT)
        )

    @property
    def feet(self) -> Array:
        """A walker's."""
        return np.asarray(self.eye - (0, 0, EYE_HEIGHT))

    @property
    def slope(self) -> float:
        return _WIDE_SLOPE if self.walking else _SLOPE

    @property
    def axes(self) -> Array:
        return axes(self.azimuth, self.elevation)

    @property
    def eye(self) -> Array:
        return np.asarray(self.target + self.axes[2] * self.distance)

    def at(self, target: ArrayLike) -> Camera:
        x, y, z = np.asarray(target, float).tolist()
        return replace(self, target=(x, y, z))

    def orbited(self, azimuth: float, elevation: float) -> Camera:
        raised = min(max(self.elevation + elevation, -89.0), 89.0)
        if self.walking:  # it turns its head
            return Camera.standing(self.feet, self.azimuth + azimuth, raised)
        return replace(self, azimuth=(self.azimuth + azimuth) % 360, elevation=raised)

    def panned(self, right: float, down: float, height: int) -> Camera:
        """So that what is at the target's depth moves by these pixels."""
        step = self.pixel_size(height)
        return self.at(self.target - self.axes[0] * right * step + self.axes[1] * down * step)

    def zoomed(self, factor: float, towards: ArrayLike | None = None) -> Camera:
        """`factor` times nearer, with the point `towards` staying where it is in the picture."""
        distance = min(max(self.distance / factor, 1e-4), 1e6)
        still = np.asarray(self.target if towards is None else towards, float)
        return replace(self, distance=distance).at(still + (self.target - still) * distance / self.distance)

    def pixel_size(self, height: int) -> float:
        """Metres across one pixel at the target."""
        return 2 * self.slope * self.distance / height

    def framing(self, points: Array, aspect: float, margin: float = 0.05) -> Camera:
        """From the same direction, as near as shows all (n, 3) points, with `margin` of each side clear."""
        if not len(points):
            return replace(self, target=Camera.target, distance=Camera.distance)
        x, y, back = self.axes @ np.asarray(points, float).T
        slopes = np.array([aspect, 1]) * self.slope * (1 - 2 * margin)
        # The view is a wedge in each of two directions. Slide each up until both its sides touch.
        sides = [((v + s * back).max(), (-v + s * back).max()) for v, s in zip((x, y), slopes, strict=True)]
        eye = max((high + low) / (2 * slope) for (high, low), slope in zip(sides, slopes, strict=True))
        reach = max(np.ptp(x), np.ptp(y), np.ptp(back)) or 1.0
        eye = max(eye, back.max() + 0.2 * reach)
        centre = [(high - low) / 2 for high, low in sides]
        for axis, values in enumerate((x, y)):
            for _ in range(4):  # the wedge with room to spare is centred by eye, not by its sides
                seen = (values - centre[axis]) / (eye - back)
                first, last = seen.argmin(), seen.argmax()
                centre[axis] += (seen[first] + seen[last]) / (1 / (eye - back[[first, last]])).sum()
        # Orbit the place on the line of sight that is most inside the points' box, so never under a lawn.
        low, high = np.array([(column.min(), column.max()) for column in points.T], float).T
        pull = self.axes[2] / (high - low + 0.01 * reach) ** 2
        middle = pull @ ((low + high) / 2 - centre @ self.axes[:2]) / (pull @ self.axes[2])
        middle = min(max(middle, back.min()), back.max())
        return replace(self, distance=float(eye - middle)).at(np.array([*centre, middle]) @ self.axes)

    def project(self, points: Array, size: tuple[int, int]) -> tuple[Array, Array]:
        """The (n, 2) pixels of (n, 3) points, and how far each is in front of the eye."""
        local = (points - self.eye) @ self.axes.T
        depth = -local[:, 2]
        scale = size[1] / (2 * self.slope * np.maximum(depth, 1e-9))
        return local[:, :2] * (1, -1) * scale[:, None] + np.divide(size, 2), depth

    def ray(self, pixel: tuple[float, float], size: tuple[int, int]) -> tuple[Array, Array]:
        """The eye, and the unit direction through a pixel."""
        x, y = (np.subtract(pixel, np.divide(size, 2))) * 2 * self.slope / size[1]
        return self.eye, vectors.unit((np.array([x, -y, -1]) @ self.axes)[None])[0]

    def sees(self, centres: Array, radii: Array, aspect: float) -> Array:
        """Which spheres may be in the picture."""
        x, y, back = self.axes @ (centres - self.eye).T
        wide = self.slope * aspect
        across = np.abs(x) + back * wide < radii * np.hypot(1, wide)
        return np.asarray(across & (np.abs(y) + back * self.slope < radii * np.hypot(1, self.slope)))

    def matrix(self, size: tuple[int, int], far: float, jitter: tuple[float, float] = (0, 0)) -> Array:
        """The (4, 4) matrix from the world to GL's clip space, shifted by `jitter` pixels."""
        near = 0.15 if self.walking else max(self.distance * 0.03, far * 2e-5)
        view = np.eye(4)
        view[:3, :3], view[:3, 3] = self.axes, -self.axes @ self.eye
        lens = np.zeros((4, 4))
        lens[0, 0], lens[1, 1] = size[1] / size[0] / self.slope, 1 / self.slope
        lens[:2, 2] = 2 * np.divide(jitter, size)
        lens[2, 2], lens[2, 3], lens[3, 2] = (far + near) / (near - far), 2 * far * near / (near - far), -1
        return np.asarray(lens @ view)
