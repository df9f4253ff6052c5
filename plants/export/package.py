"""What an engine's package is written from: each variant once, the scenery, and the plants square by square."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

import numpy as np

from plants.base.writing import safe_name
from plants.encoding.png import texture_png
from plants.export import names
from plants.export.ground_detail import GroundDetail, ground_detail
from plants.export.job import Job, is_light
from plants.export.model import Model, Piece
from plants.export.placements import quaternions, species_names
from plants.export.squares import PLANT, Square, squares_of
from plants.export.surface_maps import with_needed_tangents
from plants.geometry.material import Material, Texture
from plants.geometry.tables import Array, Table
from plants.geometry.transform import plant_bounds
from plants.scene.scene import Scene

BLOCK = (
    256.0  # metres: the side of the squares that placements are filed in. One has its middle at the origin
)


@dataclass(frozen=True, eq=False)
class Variant:
    piece: Piece  # at the origin
    is_pictured: (
        bool  # whether its last level is the package's `last_level`. The lightest plants have only meshes
    )
    species: str
    number: int  # within its species
    low: tuple[float, ...]  # the corners of a box round it
    high: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Group:
    """The plants of one Seed or Layer."""

    name: str  # harmless in a file's name, and unlike any other's
    node: str  # as the artist typed it
    variants: tuple[Variant, ...]
    draw_distance: float  # metres; 0 is any
    usual_scale: float  # of its plants. A piece's `switches` are for a plant of this scale


class Package:
    """All is in metres with Z up, measured from `origin`. No file may name a path outside the folder."""

    def __init__(self, job: Job, folder: Path, last_level: str | None) -> None:
        self.job, self.options, self.folder = job, job.options, folder
        self.name, self.last_level = safe_name(folder.name), last_level
        self.origin: tuple[float, ...] = tuple(
            job.scene.origin.tolist()
        )  # zero, unless the project lies far off
        self._layout = job.layout(last_level)
        self.materials: tuple[Material, ...] = (
            self._layout.materials
        )  # what the meshes' `material` columns index
        self._textures: dict[str, str] = {}
        self._rows: dict[
            int, tuple[Group, Array]
        ] = {}  # by pool: its group, and each variant's number in that
        self.groups = tuple(self._grouped(job.scene))

    @cached_property
    def scenery(self) -> tuple[Piece, ...]:
        """All that is not scattered, such as the ground, each at one level of detail and its own `origin`."""
        pieces = self._layout.tiles(names.mesh_name(self.name))
        return self._finished([self._local(piece) for piece in pieces])

    @cached_property
    def ground_detail(self) -> GroundDetail | None:
        return ground_detail(self.job, self.materials, self.origin)

    def plant_count(self, group: Group) -> int:
        return sum(int(self.job.counts[pool].sum()) for pool, (own, _) in self._rows.items() if own is group)

    def blocks(self) -> Iterator[tuple[Group, Square]]:
        """Every plant, in squares of `BLOCK`. They are placed as they are asked for, so keep none that is written."""
        for key, found in self.job.placements_by_square(BLOCK):
            by_group: dict[Group, list[Array]] = {}
            for pool, table in found:
                if pool in self._rows:
                    by_group.setdefault(self._rows[pool][0], []).append(self._plants(pool, table))
            for group in self.groups:
                if len(plants := np.concatenate([np.zeros(0, PLANT), *by_group.get(group, [])])):
                    yield group, Square(*key, BLOCK, plants[np.lexsort((plants["id"], plants["variant"]))])

    def tiles(self, side: Callable[[Group], float]) -> Iterator[tuple[Group, Square]]:
        """The same in smaller squares. Each group's side must be `BLOCK` over a power of two."""
        for group, block in self.blocks():
            for square in squares_of(block, side(group)):
                yield group, square

    def open(self, path: str) -> AbstractContextManager[BinaryIO]:
        """A stream for a file, by its path in the folder. One that turns out as it was is left untouched."""
        return self.job.open(self.folder / path)

    def write(self, path: str, contents: bytes | str) -> None:
        with self.open(path) as stream:
            stream.write(contents.encode() if isinstance(contents, str) else contents)

    def offer(self, path: str, contents: str) -> None:
        """Write a file that the engine then takes over. One that is there is neither replaced nor ever removed."""
        self.job.offer(self.folder / path, contents.encode())

    def write_json(self, path: str, data: object) -> None:
        self.write(path, json.dumps(data, indent=1) + "\n")

    def texture(self, texture: Texture, label: str) -> str:
        """The path of its PNG, which is written the first time, under that call's label."""
        if texture.key not in self._textures:
            taken = (Path(path).stem for path in self._textures.values())
            self._textures[texture.key] = path = f"textures/{names.distinct([*taken, label])[-1]}.png"
            self.job.share(self.folder / path, partial(texture_png, texture))
        return self._textures[texture.key]

    def _grouped(self, scene: Scene) -> Iterator[Group]:
        by_node: dict[str, list[int]] = {}
        for pool in self._layout.pools:
            by_node.setdefault(scene.pools[pool].source, []).append(pool)
        species = species_names(scene)
        for (node, pools), name in zip(by_node.items(), names.distinct(by_node), strict=True):
            variants: list[Variant] = []
            numbers = {pool: np.full(scene.pools[pool].variants, -1) for pool in pools}
            for pool in pools:
                lows, highs = plant_bounds(scene.pools[pool].prototypes, scene.pools[pool].variants)
                found = self._layout.numbered_variants(pool)
                pieces = self._finished([piece.unplaced() for piece in found.values()])
                is_pictured = bool(self.last_level)
                if is_pictured and is_light(self.job.levels[f"lod{self.options.lods - 1}"].pools[pool]):
                    is_pictured = False
                    pieces = tuple(replace(p, levels=p.levels[:-1], switches=p.switches[:-1]) for p in pieces)
                for number, piece in zip(found, pieces, strict=True):
                    numbers[pool][number] = len(variants)
                    box = (tuple(corners[number].tolist()) for corners in (lows, highs))
                    variants.append(Variant(piece, is_pictured, species[pool], number, *box))
            first = scene.pools[pools[0]]
            group = Group(name, node, tuple(variants), round(first.draw_distance, 2), first.mean_scale)
            self._rows |= {pool: (group, own) for pool, own in numbers.items()}
            if variants:
                yield group

    def _finished(self, pieces: list[Piece]) -> tuple[Piece, ...]:
        return with_needed_tangents(Model("", self.materials, tuple(pieces)), self.options).pieces

    def _local(self, piece: Piece) -> Piece:
        origin = tuple(np.subtract(piece.origin, self.origin).tolist())
        return replace(piece, levels=piece.levels[:1], switches=(), origin=origin)

    def _plants(self, pool: int, table: Table) -> Array:
        variants = self._rows[pool][1][table["variant"]]
        plants = np.empty(len(variants), PLANT)
        plants["id"], plants["variant"], plants["scale"] = table["id"], variants, table["scale"]
        plants["position"], plants["rotation"] = table["position"] - np.array(self.origin), quaternions(table)
        return plants[variants >= 0]


def write_package(job: Job, folder: Path) -> None:
    room = import_module(f"plants.export.packages.{job.options.preset}")
    engine, last = job.options.engine, next(reversed(job.options.last_levels), None)
    if last == "impostors" and not (engine.package or {}).get("impostors", True):
        job.warn(f"{engine.title}'s package has no shader for impostors, so it has crossed cards.")
        last = "cards"
    room.write(Package(job, folder, last))
