"""What to draw a scene with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from plants.base.times_of_day import DAY
from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.render.camera import AZIMUTH, Camera, axes
from plants.render.lighting import LIGHTINGS, SKIES, Lighting
from plants.render.scene_index import SceneIndex

_HORIZON = 1000.0  # metres that a walker sees, at the least


@dataclass(frozen=True)
class Shot:
    camera: Camera
    size: tuple[int, int]
    # A draft has hard shadows, and dots for the smallest plants of a heavy scene. Numbered samples
    # have soft shadows and every plant, and differ a little, so that their mean is anti-aliased.
    sample: int | None = 0
    lit_for: float = AZIMUTH  # the sun flatters a viewer at this azimuth
    light: str = DAY  # the time of day
    ground: bool = True
    grid: float = 0.0  # metres between lines on the floor; 0 is none
    wireframe: bool = False
    wind: float | None = None  # seconds
    selected: int | None = None  # a plant's number in the scene index
    shift: tuple[float, float, float] = (0.0, 0.0, 0.0)  # of the selected plant, while it is dragged
    figure: tuple[float, float, float] | None = None  # where a person stands, for scale, before a walker
    outdoors: bool = False  # whether it is lit by a sky, and not as in the studio; the canvas decides

    @property
    def lighting(self) -> Lighting:
        return SKIES[self.light].light if self.outdoors else LIGHTINGS[self.light]

    @property
    def sun(self) -> Array:
        """Rows right, up and towards the sun."""
        left, height = self.lighting.sun_to_the_left, self.lighting.sun_height
        if self.outdoors and not self.camera.walking:
            left, height = SKIES[self.light].sun_over_orbit
        return axes(self.lit_for - left, height)

    def matrix(self, index: SceneIndex) -> Array:
        """From the world to clip space."""
        reach = np.linalg.norm(index.outer_high - index.outer_low) + 8 * index.radius
        far = float(np.linalg.norm(self.camera.eye - index.low) + reach) + _HORIZON * self.camera.walking
        # Roberts's R2 sequence spreads any number of samples evenly over a pixel.
        x, y = (0.5 + (self.sample or 0) * np.array([0.7548777, 0.5698403])) % 1 - 0.5
        return self.camera.matrix(self.size, far, (x, y))

    def in_view(self, index: SceneIndex) -> Array:
        """The plants that may be in the picture."""
        seen = self.camera.sees(index.centres, index.radii * 1.2, self.size[0] / self.size[1])
        if self.selected is not None:
            seen[self.selected] = True
        return np.flatnonzero(seen)

    def batches(self, index: SceneIndex, plants: Array, triangles: int) -> list[Array]:
        """The plants in batches of about so many triangles, those that look largest first."""
        if index.triangles[plants].sum() <= triangles:
            return [plants]
        away = vectors.lengths(index.centres[plants] - self.camera.eye) / (index.radii[plants] + 1e-12)
        away[plants == self.selected] = 0
        plants = plants[np.argsort(away)]
        batch = (np.cumsum(index.triangles[plants]) - index.triangles[plants]) // triangles
        return np.split(plants, np.flatnonzero(np.diff(batch)) + 1)


class Drawn(NamedTuple):
    """What a picture out of doors holds."""

    meshes: int  # plants
    billboards: int
    triangles: int


class Canvas(Protocol):
    """Keeps the buffers of the last scene that it drew. Only the drawing thread may use one."""

    def draft_pixels(self, index: SceneIndex, shot: Shot) -> int:
        """A draft with more than these would be slow."""

    @property
    def drawn(self) -> Drawn | None:
        """Of the last picture, if it chose among the plants by distance."""

    def draw(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool] = ...) -> Array:
        """(height, width, 4) BGRA bytes, with alpha under a half on the selected plant.

        Raises CancelledError if it finds that it is no longer wanted.
        """

    def clear(self) -> None:
        """Let go of the scene."""

    def close(self) -> None:
        """Let go of everything."""
