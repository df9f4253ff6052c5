"""Building glTF 2.0 files."""

import io
import json
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, BinaryIO
from urllib.parse import quote

import numpy as np

from plants.base.errors import SporelingError
from plants.encoding.columns import grouped_triangles, impostor_columns, wind_sets
from plants.encoding.gltf_materials import material_json
from plants.encoding.png import texture_png
from plants.geometry import normals, tables
from plants.geometry.combine import compact
from plants.geometry.material import Maps, Material, Sampler, Texture
from plants.geometry.model import Geometry
from plants.geometry.seams import split_seams
from plants.geometry.tables import Array
from plants.geometry.triangulate import triangulate

_COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_INSTANCING = "EXT_mesh_gpu_instancing"
_VERTICES, _INDICES = 34962, 34963
_NEAREST, _LINEAR, _NEAREST_MIPMAP_LINEAR, _LINEAR_MIPMAP_LINEAR = 9728, 9729, 9986, 9987
_WRAPS = {"repeat": 10497, "clamp": 33071, "mirror": 33648}


def y_up(vectors: Array) -> Array:
    """(n, 3) Z-up vectors as float32 Y-up ones. A fourth column, as of tangents or quaternions, stays."""
    turned = np.empty(vectors.shape, np.float32)
    turned[:, 0], turned[:, 1], turned[:, 3:] = vectors[:, 0], vectors[:, 2], vectors[:, 3:]
    np.subtract(0, vectors[:, 1], out=turned[:, 2])
    return turned


class GltfFile:
    """A file in the making. Each method that adds something returns its index.

    A .glb is made by `write`. A .gltf is made by `text`, after `end_buffer`. Images are kept with the arrays,
    unless `image_path` stores each elsewhere and gives its path from the file.
    """

    def __init__(self, image_path: Callable[[Texture], str] | None = None) -> None:
        self._image_path = image_path
        self._json: dict[str, Any] = {"asset": {"version": "2.0", "generator": "Sporeling"}}
        self._pieces: list[memoryview] = []
        self._size = 0
        self._materials: dict[Material, int] = {}
        self._textures: dict[Texture, int] = {}
        self._samplers: dict[Sampler, int] = {}
        self._images: dict[str, int] = {}

    def add(self, kind: str, item: Mapping[str, Any]) -> int:
        items = self._json.setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def require(self, extension: str) -> None:
        for kind in ("extensionsUsed", "extensionsRequired"):
            self._list(extension, kind)

    def accessor(self, values: Array, target: int | None = None, **more: Any) -> int:
        values = np.ascontiguousarray(values, values.dtype.newbyteorder("<"))
        item = {
            "bufferView": self._view(values.data.cast("B"), target),
            "componentType": _COMPONENTS[values.dtype.name],
            "count": len(values),
            "type": "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}",
        }
        return self.add("accessors", {**item, **more})

    def mesh(self, name: str, mesh: Geometry) -> int:
        """Triangles with nothing on their corners. The wind's columns become the UV sets after the first."""
        attributes = self._attributes(mesh.points)
        # The largest value of an index type is reserved.
        triangles = (
            mesh.triangles.astype(np.uint16) if len(mesh) < 2**16 else mesh.triangles.astype(np.uint32)
        )
        primitives = []
        for number, own in grouped_triangles(triangles, mesh.face_materials):
            primitive = {"attributes": attributes, "indices": self.accessor(own.reshape(-1), _INDICES)}
            if mesh.materials:
                primitive["material"] = self._material(mesh.materials[number])
            primitives.append(primitive)
        return self.add("meshes", {"name": name, "primitives": primitives})

    def instances(self, positions: Array, rotations: Array, scales: Array, **more: Array) -> dict[str, Any]:
        """A node's `extensions`, which draw its mesh at each of these Z-up places. `more` are further attributes."""
        columns = {
            "TRANSLATION": y_up(positions),
            "ROTATION": y_up(rotations),
            "SCALE": np.repeat(scales[:, None], 3, axis=1).astype(np.float32),
            **more,
        }
        self.require(_INSTANCING)
        return {_INSTANCING: {"attributes": {name: self.accessor(each) for name, each in columns.items()}}}

    def end_buffer(self, stream: BinaryIO, path: str) -> None:
        """Write the arrays that were added since the last call, as the file at this path from the .gltf."""
        stream.writelines(self._pieces)
        self.add("buffers", {"uri": quote(path), "byteLength": self._size})
        self._pieces, self._size = [], 0

    def text(self, roots: Sequence[int]) -> bytes:
        whole = {**self._json, "scene": 0, "scenes": [{"nodes": roots} if roots else {}]}
        if self._size:
            whole["buffers"] = [{"byteLength": self._size}]
        return json.dumps(whole, separators=(",", ":"), allow_nan=False).encode()

    def write(self, stream: BinaryIO, roots: Sequence[int]) -> None:
        text = self.text(roots)
        text += b" " * (-len(text) % 4)
        length = 20 + len(text) + (8 + self._size if self._size else 0)
        if length >= 2**32:
            raise SporelingError("A .glb file cannot hold more than 4 GB. Use the instanced layout.")
        stream.write(struct.pack("<4sIII4s", b"glTF", 2, length, len(text), b"JSON"))
        stream.write(text)
        if self._size:
            stream.write(struct.pack("<I4s", self._size, b"BIN\0"))
            stream.writelines(self._pieces)

    def _list(self, extension: str, kind: str) -> None:
        if extension not in self._json.setdefault(kind, []):
            self._json[kind].append(extension)

    def _view(self, data: memoryview, target: int | None = None) -> int:
        view = {
            "buffer": len(self._json.get("buffers", ())),
            "byteOffset": self._size,
            "byteLength": len(data),
        }
        padding = memoryview(bytes(-len(data) % 4))
        self._pieces += [data, padding]
        self._size += len(data) + len(padding)
        return self.add("bufferViews", view if target is None else {**view, "target": target})

    def _attributes(self, points: tables.Table) -> dict[str, int]:
        positions = y_up(points["position"])
        low, high = ([float(end(axis)) for axis in positions.T] for end in (np.min, np.max))
        attributes = {"POSITION": self.accessor(positions, _VERTICES, min=low, max=high)}
        columns = {}
        if "normal" in points:
            columns["NORMAL"] = y_up(points["normal"])
        if "tangent" in points:
            columns["TANGENT"] = y_up(points["tangent"])
        if "uv" in points:
            columns["TEXCOORD_0"] = flipped = points["uv"].astype(np.float32)
            flipped[:, 1] = 1 - flipped[:, 1]
        # Numbers, not a place on an image, so they are stored as documented and not flipped.
        columns |= {f"TEXCOORD_{number}": pair for number, pair in enumerate(wind_sets(points), 1)}
        if impostor := impostor_columns(points, True):
            # Sets must be numbered without gaps, and the wind has the first three after the texture's.
            for number in range(1, 4):
                columns.setdefault(f"TEXCOORD_{number}", np.zeros((len(positions), 2)))
            for number, pair in enumerate(np.hsplit(np.hstack([*impostor.values()]), 4), 4):
                columns[f"TEXCOORD_{number}"] = pair
        if "colour" in points:
            columns["COLOR_0"] = points["colour"].clip(0, 1)
        for name, column in columns.items():
            attributes[name] = self.accessor(column.astype(np.float32, copy=False), _VERTICES)
        return attributes

    def _material(self, material: Material) -> int:
        if material not in self._materials:
            item = material_json(material, self._texture)
            for extension in item.get("extensions", ()):
                self._list(extension, "extensionsUsed")
            self._materials[material] = self.add("materials", item)
        return self._materials[material]

    def _texture(self, texture: Texture) -> int:
        if texture.sampler not in self._samplers:
            self._samplers[texture.sampler] = self.add("samplers", _sampler(texture.sampler))
        if texture.key not in self._images:
            image: dict[str, Any] = {"name": texture.name, "mimeType": "image/png"}
            if self._image_path:
                image["uri"] = quote(self._image_path(texture))
            else:
                image["bufferView"] = self._view(memoryview(texture_png(texture)))
            self._images[texture.key] = self.add("images", image)
        if texture not in self._textures:
            item = {"sampler": self._samplers[texture.sampler], "source": self._images[texture.key]}
            self._textures[texture] = self.add("textures", item)
        return self._textures[texture]


def _sampler(sampler: Sampler) -> dict[str, int]:
    near, far = (_NEAREST, _NEAREST_MIPMAP_LINEAR) if sampler.nearest else (_LINEAR, _LINEAR_MIPMAP_LINEAR)
    return {
        "magFilter": near,
        "minFilter": far if sampler.mipmaps else near,
        "wrapS": _WRAPS[sampler.wrap_u],
        "wrapT": _WRAPS[sampler.wrap_v],
    }


def mesh_glb(meshes: Mapping[str, Geometry]) -> bytes:
    """Plain meshes, each on a node of its name, with their own UVs and materials. Empty ones are left out."""
    file, stream = GltfFile(), io.BytesIO()
    nodes = [
        file.add("nodes", {"name": name, "mesh": file.mesh(name, _plain_mesh(mesh))})
        for name, mesh in meshes.items()
        if len(mesh.faces)
    ]
    file.write(stream, nodes)
    return stream.getvalue()


def _plain_mesh(source: Geometry) -> Geometry:
    kept = ("position", "normal", "uv", "colour")
    mesh = compact(source)
    if "normal" in mesh.points or {"normal", "smooth"} & set(mesh.corner_data):
        mesh = normals.with_normals(mesh)
    points = {name: column for name, column in mesh.points.items() if name in kept}
    corners = {name: column for name, column in mesh.corner_data.items() if name in kept}
    if "uv" not in {**points, **corners} and any(m.texture or m.maps != Maps() for m in mesh.materials):
        points["uv"] = np.full((len(mesh), 2), 0.5, np.float32)
    return triangulate(split_seams(replace(mesh, points=points, corner_data=corners)))
