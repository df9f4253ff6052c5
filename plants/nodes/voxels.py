"""Voxel Terrain and Voxelise."""

from dataclasses import replace
from typing import Any

import numpy as np

from plants.geometry import hashing, normals
from plants.geometry.colour import from_hex
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import MESH
from plants.graph.kinds import Node, node
from plants.modelling import voxel_terrain
from plants.modelling.greedy import COARSENESS, downsample_blocks, mesh_blocks
from plants.modelling.voxel_terrain import Block
from plants.modelling.voxelise import voxelise
from plants.texturing import tiling_patterns

_LAYERED = ("layers", (True,))
_GRAIN = {Block.WATER: 0.03, Block.SNOW: 0.02, Block.SAND: 0.04, Block.LEAVES: 0.14}


def _block_colour(default: str, what: str) -> Any:
    return s.colour(
        default,
        f"The colour of {what}.",
        group="Colour",
        randomise={"from": [default], "jitter": 0.12},
        when=_LAYERED,
    )


def _at_level(mesh: Geometry, detail: int) -> Geometry:
    """Marked as made for its level, so that export does not decimate the blocks out of shape."""
    return mesh.with_faces(detail=np.full(len(mesh.faces), detail, np.int8)) if detail else mesh


@node("Voxel Terrain", "Voxels")
class VoxelTerrain(Node):
    """A landscape of blocks from a noise height map, meshed greedily: hidden faces go, and like ones merge.

    UVs count blocks, so textures tile. Faces have the attribute @block: 1 is grass, 2 earth, 3 stone, 4 sand,
    5 snow, 6 water, 7 trunk and 8 leaves.
    """

    gives = "mesh"
    individual = True

    width: int = s.integer(48, "How many blocks it has along X.", low=1, high=4096, soft=(8, 128))
    depth: int = s.integer(48, "How many blocks it has along Y.", low=1, high=4096, soft=(8, 128))
    height: int = s.integer(24, "How many blocks high a peak can be.", low=1, high=1024, soft=(4, 64))
    block_size: float = s.number(0.25, "The width of a block.", low=1e-4, high=1000, soft=(0.02, 1), unit="m")
    chunk: int = s.integer(
        32,
        "The width in blocks of a chunk, which is exported as a mesh of its own.",
        low=1,
        high=4096,
        soft=(8, 128),
    )
    relief: float = s.share(
        0.75, "The share of the height that the hills take up.", group="Hills", randomise="0.5..0.85"
    )
    hill_size: float = s.number(
        28, "About how many blocks wide a hill is.", low=1, soft=(8, 128), group="Hills", randomise="20..40"
    )
    octaves: int = s.integer(3, "Layers of ever finer bumps.", low=1, high=8, soft=(1, 5), group="Hills")
    offset: tuple[float, float, float] = s.vector(
        (0, 0, 0),
        "The part of the endless landscape that it shows, in whole blocks. The next piece is its width further "
        "along X, or its depth along Y. Z reshapes the hills.",
        soft=(-256, 256),
        group="Hills",
    )
    layers: bool = s.toggle(True, "Uses every type of block. If off, all is grass.", group="Cover")
    water: float = s.share(
        0.2, "The share of the map under water.", group="Cover", randomise="0.05..0.35", when=_LAYERED
    )
    snow: float = s.share(
        0.04, "The share of the map under snow.", group="Cover", randomise="0..0.1", when=_LAYERED
    )
    trees: float = s.share(
        0.4, "How thickly trees grow on the grass.", group="Cover", randomise="0.2..0.8", when=_LAYERED
    )
    textured: bool = s.toggle(
        True,
        "Gives each type a tiling texture and so a material. If off, plain colours share the atlas.",
        group="Colour",
    )
    grass_colour: str = s.colour(
        "#74a843", "The colour of grass.", group="Colour", randomise={"from": ["#74a843"], "jitter": 0.15}
    )
    earth_colour: str = _block_colour("#8a6240", "earth, and of trunks, which are darker")
    stone_colour: str = _block_colour("#8d8f96", "stone")
    sand_colour: str = _block_colour("#e0cf94", "sand")
    snow_colour: str = s.colour("#f2f5fa", "The colour of snow.", group="Colour", when=_LAYERED)
    water_colour: str = _block_colour("#3f8fcf", "water")
    leaf_colour: str = _block_colour("#3f7d36", "leaves")

    def run(self, context: Context) -> Geometry:
        blocks, detail = self.blocks(context), context.scope.level
        context.progress(0.3)
        extent = blocks.shape
        # Lower levels have wider blocks, but the same chunks.
        chunk = max(round(self.chunk / COARSENESS[detail]), 1)
        factor = self.chunk / chunk
        mesh = mesh_blocks(downsample_blocks(blocks, factor) if detail else blocks, chunk, context.reserve)
        positions = np.minimum(mesh.positions * factor, extent) - (self.width / 2, self.depth / 2, 0)
        mesh = mesh.with_points(
            position=(positions * self.block_size).astype(np.float32), uv=mesh.points["uv"] * factor
        )
        kinds = mesh.face_data["block"]
        if self.layers and self.textured:
            # The wall of a grass block is earth with a fringe. Air has no faces, so it lends its number.
            wall = normals.face_vectors(mesh)[:, 2] <= 0
            kinds = np.where((kinds == Block.GRASS) & wall, Block.AIR, kinds)
        used, number = np.unique(kinds, return_inverse=True)
        mesh = replace(mesh, materials=tuple(self._look(Block(kind)) for kind in used))
        return _at_level(mesh.with_faces(material=number.astype(np.int32)), detail)

    def blocks(self, context: Context) -> Array:
        """The (x, y, z) types of its blocks."""
        height = self.height + voxel_terrain.TREE_HEIGHT
        context.reserve(self.width * self.depth * height, "blocks")
        seed = int(context.seeds("hills")[0]) % 2**32
        offset = np.rint(self.offset).astype(np.int64)
        home, tops = voxel_terrain.column_heights(
            (self.width, self.depth, self.height), self.relief, self.hill_size, self.octaves, seed, offset
        )
        if not self.layers:
            return voxel_terrain.grass_blocks(tops, self.height)
        seed = int(hashing.hashed(seed, *offset.tolist())[0]) % 2**32 if offset.any() else seed
        blocks = voxel_terrain.layered_blocks(tops, height, self.water, self.snow, seed, home)
        voxel_terrain.plant_trees(blocks, tops, self.trees, seed)
        return blocks

    def _look(self, kind: Block) -> Material:
        colours = (
            self.earth_colour, self.grass_colour, self.earth_colour, self.stone_colour, self.sand_colour,
            self.snow_colour, self.water_colour, self.earth_colour, self.leaf_colour,
        )  # fmt: skip
        name, fringe = ("turf", self.grass_colour) if kind == Block.AIR else (kind.name.lower(), "")
        shade = 0.7 if kind == Block.TRUNK else 1.0
        if not self.textured:
            red, green, blue = (channel * shade for channel in from_hex(colours[kind]))
            return Material(name, (red, green, blue))
        texture = tiling_patterns.block_texture(name, colours[kind], _GRAIN.get(kind, 0.08), fringe)
        return Material(
            name, (shade, shade, shade), texture, separate=True, roughness=0.3 if kind == Block.WATER else 0.9
        )


@node("Voxelise", "Voxels")
class Voxelise(Node):
    """Turns any mesh or plant into solid blocks, coloured from its materials and meshed greedily."""

    inputs = MESH
    gives = "mesh"
    remakes = True
    counts_elements = True

    block_size: float = s.number(
        0, "The width of a block. 0 takes it from resolution.", low=0, high=1000, soft=(0, 0.1), unit="m"
    )
    resolution: int = s.integer(
        16, "About how many blocks fit along its longest side.",
        low=1, high=2048, soft=(4, 64), randomise="12..24", when=("block_size", (0.0,)),
    )  # fmt: skip
    shades: int = s.integer(
        3, "How many colours each textured material is reduced to.", low=1, high=32, soft=(1, 8)
    )

    def run(self, context: Context) -> Geometry:
        mesh = context.input()
        if not len(mesh.faces):
            return Geometry()
        size = (
            self.block_size
            or float(np.ptp(mesh.positions[mesh.faces.indices], axis=0).max()) / self.resolution
        )
        detail = context.scope.level
        return _at_level(
            voxelise(mesh, max(size, 1e-9) * COARSENESS[detail], self.shades, context.reserve), detail
        )
