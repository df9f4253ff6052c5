"""All that the runtime reads, made from a package: for its files, and for a model in memory alike."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from panda3d import core

from plants.base.errors import SporelingError
from plants.encoding import panda_mesh
from plants.encoding.columns import grouped_triangles
from plants.export import names
from plants.export.model import Piece
from plants.export.package import Group, Package, Variant
from plants.export.packages.panda3d import materials, sources
from plants.export.packages.panda3d.runtime.foliage import FORMAT
from plants.export.packages.panda3d.runtime.solids import CELL_TRIANGLES
from plants.export.panda_graph import collision_node
from plants.export.squares import Square
from plants.geometry import vectors
from plants.geometry.material import Texture
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.scene.impostor_views import CORNER, is_impostor
from plants.scene.scene import submesh

# Takes a path, and what makes its bytes, node or texture. With a key, it is the same in every area of a level.
Keep: TypeAlias = Callable[[str, Callable[[], Any], str | None], object]

_CHUNK_TRIANGLES = 512 * CELL_TRIANGLES
_SWAY = 1.15  # room for the wind, in a plant's bounds
_MOST_VARIANTS = 2**16


class Contents:
    def __init__(self, package: Package, keep: Keep) -> None:
        self._package, self._keep = package, keep
        self._names = names.distinct(material.name for material in package.materials)
        self._used: set[int] = set()
        self._textures: dict[tuple[object, ...], str] = {}

    def description(self) -> dict[str, Any]:
        """What `foliage.json` holds. All the files that it names are kept on the way."""
        package = self._package
        for path, text in sources.shaders().items():
            self._keep(path, partial(bytes, text), None)
        groups = list(self._groups())
        scenery = [
            chunk for number, piece in enumerate(package.scenery) for chunk in self._scenery(number, piece)
        ]
        solid = [
            chunk for number, piece in enumerate(package.scenery) for chunk in self._solid(number, piece)
        ]
        ground = package.ground_detail if scenery else None
        looks = {
            self._names[number]: materials.described(
                package.materials[number],
                self._names[number],
                ground if ground and ground.material == number else None,
                self._texture,
            )
            for number in sorted(self._used)
        }
        return {
            "format": FORMAT,
            "origin": package.origin,
            "groups": groups,
            "scenery": scenery,
            "colliders": solid,
            "materials": looks,
        }

    def _groups(self) -> Iterator[dict[str, Any]]:
        blocks: dict[Group, list[Any]] = {}
        measures: dict[Group, list[Array]] = {}  # the least and greatest of x, y, z, scale and lean
        for group, block in self._package.blocks():
            path, plants = f"placements/{group.name}_{block.label}.bin", block.plants
            self._keep(path, partial(_records, group, block), None)
            blocks.setdefault(group, []).append([block.column, block.row, path])
            upright = (1 - 2 * (plants["rotation"][:, :2] ** 2).sum(axis=1)).clip(0, 1)
            columns = np.column_stack([plants["position"], plants["scale"], np.sqrt(1 - upright**2)])
            measures.setdefault(group, []).extend([columns.min(axis=0), columns.max(axis=0)])
        for group in self._package.groups:
            if group in blocks:
                low, high = np.min(measures[group], axis=0), np.max(measures[group], axis=0)
                yield {
                    "node": group.node,
                    "draw_distance": group.draw_distance,
                    "strip": _strip(group),
                    "low": _rounded(low[:3] - 0.01),
                    "high": _rounded(high[:3] + 0.01),
                    "variants": [self._variant(variant, *high[3:].tolist()) for variant in group.variants],
                    "blocks": blocks[group],
                }

    def _variant(self, variant: Variant, scale: float, lean: float) -> dict[str, Any]:
        piece, path = variant.piece, f"variants/{variant.piece.name}.bam"
        model = self._keep(path, partial(self._model, piece), piece.name)
        assert isinstance(model, core.PandaNode)
        self._used |= set(map(self._names.index, model.get_tag("materials").split()))
        wide, tall = map(float, model.get_tag("reach").split())
        return {
            "file": path,
            "species": variant.species,
            "number": variant.number,
            "switches": piece.switches,
            "reach": _rounded(np.array([min(wide + tall * lean, tall), tall]) * scale * _SWAY + 0.01),
        }

    def _model(self, piece: Piece) -> core.PandaNode:
        model, meshes = core.PandaNode(piece.name), [level() for level in piece.levels]
        for number, mesh in enumerate(meshes):
            model.add_child(self._mesh_node(f"{piece.name}_lod{number}", mesh))
        if piece.collider:
            model.add_child(collision_node(f"{piece.name}_collider", piece.collider()))
        points = meshes[0].positions
        model.set_tag("reach", f"{np.hypot(*points.T[:2]).max():.3f} {vectors.lengths(points).max():.3f}")
        used = {
            number for mesh in meshes if len(mesh.faces) for number in np.unique(mesh.face_materials).tolist()
        }
        model.set_tag("materials", " ".join(self._names[number] for number in sorted(used)))
        return model

    def _mesh_node(self, name: str, mesh: Geometry) -> core.GeomNode:
        node = core.GeomNode(name)
        if len(mesh.faces) and is_impostor(mesh):  # of its cards, the shader shows only the level one's top
            mesh = submesh(mesh, np.flatnonzero(mesh.points[CORNER][mesh.triangles[:, 0], 3] > 0))
        if len(mesh.faces):
            data, bounds = panda_mesh.vertex_data(_columns(mesh)), panda_mesh.bounding_box(mesh.positions)
            for number, triangles in grouped_triangles(mesh.triangles, mesh.face_materials):
                state = core.RenderState.make(core.MaterialAttrib.make(core.Material(self._names[number])))
                node.add_geom(panda_mesh.geom(data, triangles, bounds), state)
        return node

    def _scenery(self, number: int, piece: Piece) -> Iterator[dict[str, Any]]:
        mesh = piece.levels[0]()
        if not len(mesh.faces):
            return
        middles = mesh.positions[mesh.triangles].mean(axis=1)
        for material in np.unique(mesh.face_materials).tolist():
            self._used.add(material)
            own = np.flatnonzero(mesh.face_materials == material)
            for part, rows in enumerate(_halved(middles, own, _CHUNK_TRIANGLES)):
                name, chunk = f"{self._names[material]}_{number}_{part}", submesh(mesh, np.sort(rows))
                self._keep(f"scenery/{name}.bam", partial(self._mesh_node, name, chunk), None)
                box = _box(chunk.positions + piece.origin, 0.5)
                yield {"file": f"scenery/{name}.bam", "origin": piece.origin, "box": box}

    def _solid(self, number: int, piece: Piece) -> Iterator[dict[str, Any]]:
        if piece.collider is None or not len((mesh := piece.collider()).faces):
            return
        corners = (mesh.positions + piece.origin).astype("<f4")[mesh.triangles]
        middles = corners.mean(axis=1)
        for part, rows in enumerate(_halved(middles, np.arange(len(corners)), _CHUNK_TRIANGLES)):
            own = corners[np.concatenate(list(_halved(middles, rows, CELL_TRIANGLES)))]
            starts, path = np.arange(0, len(own), CELL_TRIANGLES), f"scenery/collider_{number}_{part}.bin"
            lows, highs = (
                np.minimum.reduceat(own.min(axis=1), starts),
                np.maximum.reduceat(own.max(axis=1), starts),
            )
            self._keep(path, partial(bytes, np.hstack([lows, highs]).tobytes() + own.tobytes()), None)
            yield {"file": path, "cells": len(starts), "box": _box(own.reshape(-1, 3), 0.01)}

    def _texture(self, image: Texture, label: str, role: str) -> str:
        key = (image.key, image.sampler, role)
        if key not in self._textures:
            taken = (
                path.removeprefix("textures/").removesuffix(".txo.pz") for path in self._textures.values()
            )
            self._textures[key] = path = f"textures/{names.distinct([*taken, label])[-1]}.txo.pz"
            self._keep(path, partial(materials.panda_texture, image, role), repr(key))
        return self._textures[key]


def _strip(group: Group) -> int:
    """Metres from south to north. Narrow strips follow a ring closely, and wide ones are fewer to search."""
    first = min((variant.piece.switches or (group.draw_distance or 256,))[0] for variant in group.variants)
    return int(2 ** np.clip(np.rint(np.log2(max(first, 1) / 4)), 0, 4))


def _records(group: Group, block: Square) -> bytes:
    """As the runtime's `RECORD`."""
    if len(group.variants) > _MOST_VARIANTS:
        raise SporelingError(
            f"{group.node} has over {_MOST_VARIANTS:,} variants, and each costs a draw call. Use fewer."
        )
    plants, corner = block.plants.copy(), (np.array(block[:2]) - 0.5) * block.side
    column, row = (plants["position"][:, :2] - corner).clip(0, block.side - 1).astype(np.uint32).T
    plants["variant"] = plants["variant"] << 16 | row // _strip(group) << 8 | column
    return bytes(plants[np.argsort(plants["variant"], kind="stable")].tobytes())


def _columns(mesh: Geometry) -> dict[str, Array]:
    """With every one that the shader reads, since drivers differ in what they give for one that is missing."""
    columns, zeros = panda_mesh.vertex_columns(mesh, simplepbr=True), np.zeros((len(mesh), 4), np.float32)
    if is_impostor(mesh):
        return {
            name: columns[name]
            for name in ("vertex", "normal", "tangent", "impostor_corner", "impostor_views")
        }
    motion = columns.get(panda_mesh.WIND_MOTION, zeros)
    return {name: columns[name] for name in ("vertex", "normal", "color", "texcoord")} | {
        "tangent": columns.get("tangent", zeros),
        "wind_bend": columns.get(f"texcoord.{panda_mesh.WIND}", zeros[:, :2]),
        "wind_motion": np.hstack([motion, zeros])[:, :4],
    }


def _halved(places: Array, rows: Array, most: int) -> Iterator[Array]:
    """Rows in compact sets of `most`. Only the last may have fewer."""
    if len(rows) <= most:
        yield rows
        return
    own = places[rows]
    rows = rows[np.argsort(own[:, np.ptp(own, axis=0).argmax()], kind="stable")]
    half = -(-len(rows) // most) // 2 * most
    yield from _halved(places, rows[:half], most)
    yield from _halved(places, rows[half:], most)


def _box(points: Array, margin: float) -> list[float]:
    return _rounded(np.concatenate([points.min(axis=0) - margin, points.max(axis=0) + margin]))


def _rounded(values: Array) -> list[float]:
    return [round(value, 3) for value in values.tolist()]
