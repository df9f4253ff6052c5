"""Two glTF files over one set of arrays and images, and the index by which the module streams plants.

`scene.gltf` has every plant in full detail, for any loader. `library.gltf` is the same without the placements.
"""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from plants.encoding.gltf import GltfFile, y_up
from plants.export import names
from plants.export.package import BLOCK, Group, Package
from plants.export.squares import Square, block_keys, rows_by_key
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.scene.scene import submesh

Json = dict[str, Any]

_NEAR = 100.0  # metres. What is drawn no further is filed in smaller squares, so that less of it is fetched


def write_models(package: Package) -> None:
    models = _Models(package)
    scenery = models.scenery()
    layers = {group: models.layer(group) for group in package.groups}
    package.write("library.gltf", models.file.text(scenery))

    placed: dict[Group, list[int]] = {}
    for group, square in package.tiles(lambda group: BLOCK / 2 if 0 < group.draw_distance < _NEAR else BLOCK):
        placed.setdefault(group, []).extend(models.tile(group, square, layers[group]))
    children = scenery + [
        models.file.add("nodes", {"name": group.name, "children": nodes, "extras": {"node": group.node}})
        for group, nodes in placed.items()
    ]
    root = {"name": "Sporeling", **_at(package.origin), **({"children": children} if children else {})}
    package.write("scene.gltf", models.file.text([models.file.add("nodes", root)]))

    index = {"origin": _turned(package.origin), "ground": models.ground(), "layers": list(layers.values())}
    package.write("plants.json", json.dumps(index, separators=(",", ":")))


class _Models:
    def __init__(self, package: Package) -> None:
        self._package = package
        self.file = GltfFile(lambda texture: package.texture(texture, texture.name))
        labels = names.distinct(material.name for material in package.materials)
        self._materials = tuple(
            replace(each, name=name, texture=each.texture and replace(each.texture, name=name))
            for each, name in zip(package.materials, labels, strict=True)
        )

    def scenery(self) -> list[int]:
        """Its nodes. It is cut into squares, so that an engine culls most of a ground and an edit changes few."""
        nodes = []
        for piece in self._package.scenery:
            whole = piece.levels[0]()
            stem = "scenery" + piece.name.removeprefix(names.mesh_name(self._package.name))
            corners = whole.points["position"][whole.triangles[:, 0]]
            for key, faces in rows_by_key(block_keys(corners, BLOCK / 2)):
                name = f"{stem}_{Square(*key, BLOCK / 2, faces[:0]).label}"
                mesh = self._mesh(name, submesh(whole, faces))
                self._end(f"scenery/{name}.bin")
                nodes.append(self.file.add("nodes", {"name": name, "mesh": mesh, **_at(piece.origin)}))
        return nodes

    def layer(self, group: Group) -> Json:
        """Its entry in the index, as yet with no tiles. A level that has no faces has no mesh."""
        variants: list[Json] = []
        for variant in group.variants:
            piece, low, high = variant.piece, np.array(variant.low), np.array(variant.high)
            meshes = [self._mesh(f"{piece.name}_lod{n}", level()) for n, level in enumerate(piece.levels)]
            variants.append(
                {
                    "species": variant.species,
                    "variant": variant.number,
                    "meshes": meshes,
                    "switches": [round(metres / group.usual_scale, 3) for metres in piece.switches],
                    "centre": _turned((low + high) / 2),
                    "radius": round(float(np.linalg.norm(high - low)) / 2, 4),
                }
            )
        if any(mesh is not None for variant in variants for mesh in variant["meshes"]):
            self._end(f"meshes/{group.name}.bin")
        return {"node": group.node, "drawDistance": group.draw_distance, "variants": variants, "tiles": []}

    def tile(self, group: Group, square: Square, layer: Json) -> list[int]:
        """A node for each variant in it. The tile is added to the layer's entry."""
        nodes, counts = [], [0] * len(group.variants)
        for number, plants in square.by_variant():
            variant = group.variants[number]
            if (mesh := layer["variants"][number]["meshes"][0]) is None:
                continue
            counts[number] = len(plants)
            # No attribute of glTF may be a wider integer than 16 bits.
            ids = np.ascontiguousarray(plants["id"]).view("<u2").reshape(-1, 4)
            node = {
                "name": f"{variant.piece.name}_{square.label}",
                "mesh": mesh,
                "extensions": self.file.instances(
                    plants["position"], plants["rotation"], plants["scale"], _ID=ids
                ),
                "extras": {"node": group.node, "species": variant.species, "variant": variant.number},
            }
            nodes.append(self.file.add("nodes", node))
        if nodes:
            self._end(path := f"placements/{group.name}/{square.label}.bin")
            feet = y_up(square.plants["position"]).astype(float)
            box = [end(feet, axis=0).round(3).tolist() for end in (np.min, np.max)]
            layer["tiles"].append({"file": path, "box": box, "counts": counts})
        return nodes

    def ground(self) -> Json | None:
        if (detail := self._package.ground_detail) is None:
            return None
        store = self._package.texture
        surfaces = [
            {
                "texture": store(each.texture, f"ground_{each.name}"),
                "normal": each.normal and store(each.normal, f"ground_{each.name}_normal"),
                "size": each.tile_size,
                "mean": [round(channel, 5) for channel in each.mean],
            }
            for each in detail.surfaces
        ]
        return {
            "material": self._materials[detail.material].name,
            "splat": store(detail.splat, "ground_splat"),
            "extent": list(detail.extent),
            "surfaces": surfaces,
        }

    def _mesh(self, name: str, mesh: Geometry) -> int | None:
        if not len(mesh.faces):
            return None
        return self.file.mesh(name, replace(mesh, materials=self._materials[: len(mesh.materials)]))

    def _end(self, path: str) -> None:
        with self._package.open(path) as stream:
            self.file.end_buffer(stream, path)


def _turned(place: Array | tuple[float, ...]) -> list[float]:
    """With Y up. Unlike `y_up`, it keeps the precision of a far place."""
    x, y, z = (round(float(metres), 4) for metres in place)
    return [x, z, 0.0 - y]


def _at(place: tuple[float, ...]) -> Json:
    return {"translation": _turned(place)} if any(place) else {}
