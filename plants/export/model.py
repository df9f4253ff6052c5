"""What a model file holds, whatever its format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias

import numpy as np

from plants.geometry.blocks import parallel_map
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Table

# Meshes are made as they are written, so that a large patch is never in memory twice over.
Mesh: TypeAlias = Callable[[], Geometry]


@dataclass(frozen=True, eq=False)
class Piece:
    """One thing that an engine can cull: a chunk of merged plants, a tile, or a variant."""

    name: str
    levels: tuple[Mesh, ...]  # baked, and with a `phase` column where there is `wind`; finest first
    switches: tuple[float, ...] = ()  # metres from `centre` at which each level after the first takes over
    centre: tuple[float, ...] = (0.0, 0.0, 0.0)
    collider: Mesh | None = None  # triangles with only positions
    convex: bool = False  # whether the collider is one plant's, which a convex hull may do for
    placements: Table | None = None  # where its copies stand; None if it is drawn once, where it is
    # Where in the world its centre, and its meshes or else its placements, are measured from. Zero unless far.
    origin: tuple[float, ...] = (0.0, 0.0, 0.0)
    draw_distance: float = 0.0  # metres beyond which its plants need not be drawn; 0 is any
    source: str = ""  # the Seed or Layer that all its plants came from, if there is one

    def unplaced(self) -> Piece:
        """A variant by itself, at zero."""
        return replace(self, placements=None, origin=Piece.origin)

    def made(self) -> Piece:
        """With its meshes kept once they are made, for a writer that looks at them more than once."""
        levels = tuple(map(cache, self.levels))
        return replace(self, levels=levels, collider=self.collider and cache(self.collider))

    def ranges(self) -> list[tuple[float, float]]:
        """The far and near distance of each level. The last never ends."""
        return list(zip((*self.switches, 1e9), (0.0, *self.switches), strict=True))


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    materials: tuple[Material, ...]  # what the meshes' `material` columns index
    pieces: tuple[Piece, ...]

    def meshes(self) -> Iterator[tuple[Piece, Geometry]]:
        """Each piece with its finest mesh. The next few are made while one is being written."""
        return parallel_map(lambda piece: (piece, piece.levels[0]()), self.pieces)

    def at_level(self, level: int, suffix: str) -> Model:
        """Only that level, for a format that cannot switch. Colliders stay with the first."""
        pieces = (
            replace(
                piece,
                name=piece.name + suffix,
                levels=(piece.levels[level],),
                switches=(),
                collider=None if level else piece.collider,
            )
            for piece in self.pieces
        )
        return Model(self.name + suffix, self.materials, tuple(pieces))

    def with_own_last_material(self, kept: int) -> Model:
        """Of one piece. After the first `kept` materials, it has only the one that its last level uses."""
        (piece,) = self.pieces
        mesh = piece.levels[-1]()
        materials = (*self.materials[:kept], *(self.materials[number] for number in mesh.face_materials[:1]))
        mesh = replace(mesh, materials=materials).with_faces(material=np.full_like(mesh.face_materials, kept))
        return Model(self.name, materials, (replace(piece, levels=(*piece.levels[:-1], lambda: mesh)),))

    def parted(self) -> tuple[Model, Model]:
        """Without its colliders, and its colliders as ordinary meshes."""
        visible = (replace(piece, collider=None) for piece in self.pieces)
        solid = (
            Piece(
                f"{piece.name}_collider",
                (piece.collider,),
                placements=piece.placements,
                origin=piece.origin,
                source=piece.source,
            )
            for piece in self.pieces
            if piece.collider
        )
        return replace(self, pieces=tuple(visible)), Model(f"{self.name}_colliders", (), tuple(solid))
