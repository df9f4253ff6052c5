"""The scene of one Seed or Layer: its variants' meshes and shapes, and its plants as nodes or as data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from plants.export.package import Group, Package, Variant
from plants.export.packages.godot import meshes
from plants.export.packages.godot.materials import Materials
from plants.export.packages.godot.resources import (
    Link,
    Node,
    Numbers,
    Resource,
    metadata,
    resource_bytes,
    resource_text,
    scene_text,
)
from plants.export.packages.godot.tiles import Level, Run, Tile, matrices
from plants.export.squares import Square
from plants.geometry.tables import Array

BLOCK_SCRIPT = Link("Script", "scripts/block.gd")
_LOW = 1.5  # metres: a plant under this height casts a shadow only at its first level


class Layer:
    def __init__(self, package: Package, group: Group, materials: Materials) -> None:
        self._package, self._group, self._materials = package, group, materials
        self._files: dict[str, Link] = {}  # meshes and shapes, by name
        self._runs = [self._write_variant(variant) for variant in group.variants]
        self._blocks: list[Node] = []

    def add_nodes(self, block: Square) -> None:
        """As plain nodes, which need no script."""
        children = []
        for variant, plants in self._by_variant(block):
            about = metadata(node=self._group.node, species=variant.species)
            nodes: list[Node] = []
            for tile in self._tiles(block, plants):
                nodes += self._multimeshes(variant, tile, about)
            if variant.piece.collider:
                nodes.append(self._body(variant, plants, about))
            children.append(Node(variant.piece.name, "Node3D", children=nodes))
        self._blocks.append(Node(block.label, "Node3D", children=children))

    def add_data(self, block: Square) -> None:
        """As a file from which block.gd makes the same nodes, for the tiles that are in range."""
        tiles, bodies = [], []
        for variant, plants in self._by_variant(block):
            name, about = variant.piece.name, {"species": variant.species}
            for tile in self._tiles(block, plants):
                levels = [
                    {
                        "mesh": f"{name}_{level.name}",
                        "begin": begin,
                        "end": end,
                        "casts": self._casts(variant, level),
                    }
                    for level, begin, end in tile.ranges
                ]
                box = meshes.box(tile.low, tile.high)
                tiles.append(
                    {"label": tile.label, "box": box, "levels": levels, **about, **_rows(tile.plants)}
                )
            if variant.piece.collider:
                bodies.append({"shape": f"{name}_shape", **about, **_rows(plants)})
        path = f"layers/{self._group.name}/{block.label}.res"
        self._package.write(path, resource_bytes(Resource("Resource", metadata(tiles=tiles, bodies=bodies))))
        properties = {"script": BLOCK_SCRIPT, "plants": Link("Resource", path), "parts": self._files}
        self._blocks.append(Node(block.label, "Node3D", properties | metadata(node=self._group.node)))

    def write(self) -> Node:
        """Its instance in the main scene."""
        group, path = self._group, f"layers/{self._group.name}.tscn"
        about = metadata(node=group.node, draw_distance=float(group.draw_distance))
        self._package.write(path, scene_text(path, Node(group.name, "Node3D", about, self._blocks)))
        return Node(group.name, Link("PackedScene", path))

    def _write_variant(self, variant: Variant) -> list[Run]:
        piece, reach, last_level = variant.piece, self._group.draw_distance, self._package.last_level
        names = [f"lod{number}" for number in range(len(piece.levels))]
        if variant.is_pictured and last_level:
            names[-1] = last_level
        # A level is left out if it would begin where the plant is already gone.
        begins = [begin for begin in (0.0, *piece.switches) if not reach or begin < reach]
        handover = begins[-1] if names[len(begins) - 1] == "impostors" else 0.0
        levels = []
        for name, begin, made in zip(names, begins, piece.levels, strict=False):
            span = (handover, 0.0) if name == "impostors" else (0.0, handover)
            found = meshes.surfaces(made(), (*span, reach))
            if found:  # otherwise the level before goes on
                listed = [each | {"material": self._materials.link(number)} for number, each in found.items()]
                self._write_part(f"{piece.name}_{name}", Resource("ArrayMesh", {"_surfaces": listed}))
                levels.append(
                    Level(name, begin, sum(each["index_count"] for each in found.values()) // 3, len(listed))
                )
        if piece.collider:
            self._write_part(f"{piece.name}_shape", meshes.shape(piece.collider(), piece.convex))
        if handover:
            return [Run(variant, tuple(levels[:-1]), handover), Run(variant, tuple(levels[-1:]), reach)]
        return [Run(variant, tuple(levels), reach)]

    def _write_part(self, name: str, resource: Resource) -> None:
        self._files[name] = Link(resource.kind, path := f"meshes/{self._group.name}/{name}.tres")
        self._package.write(path, resource_text(path, resource))

    def _by_variant(self, block: Square) -> Iterator[tuple[Variant, Array]]:
        return ((self._group.variants[number], plants) for number, plants in block.by_variant())

    def _tiles(self, block: Square, plants: Array) -> Iterator[Tile]:
        for run in self._runs[plants["variant"][0]]:
            yield from run.tiles(block._replace(plants=plants))

    def _casts(self, variant: Variant, level: Level) -> int:
        return int(not level.begin or variant.high[2] * self._group.usual_scale > _LOW)

    def _multimeshes(self, variant: Variant, tile: Tile, about: dict[str, Any]) -> Iterator[Node]:
        rows, box = _rows(tile.plants), meshes.box(tile.low, tile.high)
        for level, begin, end in tile.ranges:
            instances = {
                "transform_format": 1,
                "custom_aabb": box,
                "instance_count": len(tile.plants),
                "mesh": self._files[f"{variant.piece.name}_{level.name}"],
                "buffer": rows["transforms"],
            }
            properties = {
                "cast_shadow": self._casts(variant, level),
                "custom_aabb": box,
                "visibility_range_begin": begin,
                "visibility_range_end": end,
                "multimesh": Resource("MultiMesh", instances),
            }
            name = f"{variant.piece.name}_{level.name}_{tile.label}"
            yield Node(name, "MultiMeshInstance3D", properties | about | metadata(ids=rows["ids"]))

    def _body(self, variant: Variant, plants: Array, about: dict[str, Any]) -> Node:
        """One for them all, as Jolt allows a game only some ten thousand."""
        name, rows = variant.piece.name, matrices(plants)
        poses = np.hstack([rows[..., :3].reshape(-1, 9), rows[..., 3]])
        shapes = [
            Node(
                f"{name}_{plant}",
                "CollisionShape3D",
                {"transform": Numbers("Transform3D", pose), "shape": self._files[f"{name}_shape"]}
                | metadata(id=plant),
            )
            for plant, pose in zip(plants["id"].tolist(), poses, strict=True)
        ]
        return Node(f"{name}_body", "StaticBody3D", about | metadata(ids=_rows(plants)["ids"]), shapes)


def _rows(plants: Array) -> dict[str, Numbers]:
    return {
        "transforms": Numbers("PackedFloat32Array", matrices(plants)),
        "ids": Numbers("PackedInt64Array", plants["id"]),
    }
