"""Noise Terrain, and what it shares with Heightmap."""

from dataclasses import dataclass

import numpy as np

from plants.geometry import vectors
from plants.geometry.colour import from_hex
from plants.geometry.combine import merge
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.noise import noise
from plants.graph import settings
from plants.graph.context import Context
from plants.graph.kinds import Node, node
from plants.modelling import heightfields
from plants.texturing import soil


@dataclass(frozen=True)
class Terrain(Node):
    """A mesh on a grid, painted as soil."""

    gives = "mesh"
    is_terrain = True

    size: float = settings.number(
        10, "The length of its longer side.", low=1e-3, high=1e5, soft=(1, 100), unit="m"
    )
    height: float = settings.number(
        1, "From the lowest that it can be to the highest.", low=0, high=1e5, soft=(0, 10), unit="m"
    )
    resolution: int = settings.integer(128, "The most points along a side.", low=2, high=4096, soft=(16, 512))
    depth: float = settings.number(
        0, "The thickness of a slab under it. 0 leaves it a sheet.", low=0, high=1e5, soft=(0, 2), unit="m"
    )
    colour: str = settings.colour("#6b5238", "The bare earth.", group="Colour")
    cover_colour: str = settings.colour(
        "#5d7a35", "The moss, grass or sand that lies over it in patches.", group="Colour"
    )
    cover: float = settings.share(
        0.55, "How much of the earth is covered.", group="Colour", randomise="0.3..0.8"
    )
    patches: int = settings.integer(
        6,
        "About how many patches there are from side to side.",
        low=1,
        high=100,
        soft=(1, 30),
        group="Colour",
    )

    def _finished(self, top: Geometry, shape: tuple[int, ...], seed: int) -> Geometry:
        """`shape` is the rows and columns of the grid that the top was made on."""
        paint = soil.material(self.colour, self.cover_colour, self.cover, self.patches, seed)
        top = top.with_material(paint)
        if not self.depth:
            return top
        earth = Material("earth", from_hex(self.colour), roughness=1.0)
        return merge([top, heightfields.skirt_mesh(top, shape, self.depth).with_material(earth)])


@node("Noise Terrain", "Grounds")
class NoiseTerrain(Terrain):
    """Rolling ground that passes through the origin, unless it is offset."""

    individual = True

    outline: str = settings.choice(("square", "round"), "Its shape from above.")
    hill_size: float = settings.number(
        5, "About how wide the hills are.", low=1e-3, high=1e5, soft=(0.5, 50), unit="m"
    )
    octaves: int = settings.integer(3, "Each adds finer bumps.", low=1, high=8)
    bank: float = settings.number(
        0, "The width of a bank that slopes down to a level rim.", low=0, high=1e5, soft=(0, 5), unit="m"
    )
    offset: tuple[float, float, float] = settings.place(
        "The part of the endless landscape that it shows, still centred on the origin. The next chunk is its size "
        "further along X or Y. Z reshapes the hills.",
        soft=(-100, 100),
    )

    def run(self, context: Context) -> Geometry:
        context.reserve(2 * self.resolution**2)
        seed = int(context.seeds("hills")[0]) % 2**32
        plan = heightfields.grid(self.resolution, self.resolution)
        plan = heightfields.square_to_disc(plan) if self.outline == "round" else plan
        # In half sizes, and rounded, so that neighbours sample their shared edge at exactly the same numbers.
        x, y, z = np.round(np.divide(self.offset, self.size / 2), 9)
        flat = np.vstack([plan.reshape(-1, 2) + np.array([x, y]), [0, 0]])
        places = np.pad(flat, ((0, 0), (0, 1)), constant_values=z) * (self.size / 2 / self.hill_size)
        field = noise(places + 0.37, seed, octaves=self.octaves)[:, 0]
        heights = (field[:-1] - field[-1]).reshape(plan.shape[:2]) * (self.height / 2)
        if self.bank:
            out = vectors.lengths(plan) if self.outline == "round" else np.abs(plan).max(axis=2)
            fall = np.clip(1 - (1 - out) * self.size / 2 / min(self.bank, self.size / 2), 0, 1) ** 2
            heights += (heights.min() - 0.1 * self.height - heights) * fall
        top = heightfields.top_mesh(plan, np.full(2, self.size / 2), heights)
        if x or y:  # the soil is mirrored from chunk to chunk, so that it meets too
            top = top.with_points(uv=(1 - np.abs((flat[:-1] / 2 + 0.5) % 2 - 1)).astype(np.float32))
        return self._finished(top, heights.shape, seed)
