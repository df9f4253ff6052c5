"""The container of a glTF or GLB file: its JSON, buffers and accessors."""

import base64
import binascii
import json
import struct
from typing import Any
from urllib.parse import unquote_to_bytes

import numpy as np

from plants.base.errors import SporelingError, quoted
from plants.base.reading import decode, read_bytes
from plants.geometry.tables import Array
from plants.readers.builder import ModelBuilder, check_indices
from plants.readers.formats.gltf.compression import DRACO, MESHOPT, decode_draco, decode_meshopt, extension
from plants.readers.sidecars import base_name

TRIANGLES, STRIP, FAN = 4, 5, 6  # the modes of primitives that have faces
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
# Those that are read, and the families that only add to what is left out anyway: lights, other maps, animation.
_EXTENSIONS = (
    DRACO, *MESHOPT, "KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "MSFT_lod", "KHR_texture_",
    "EXT_texture_", "MSFT_texture_", "KHR_materials_", "KHR_lights_", "EXT_lights_", "KHR_animation_", "KHR_xmp",
)  # fmt: skip
_BOUNDS_SLACK = 0.05  # of a mesh's size: more than quantising moves a point
_TRUNCATED = "it is truncated: {} ends early. Copy or export it again."


class Gltf:
    def __init__(self, builder: ModelBuilder, data: bytes) -> None:
        self._builder = builder
        self._buffers: dict[int, memoryview] = {}
        self._binary: memoryview | None
        self._decoded_views: dict[int, memoryview] = {}
        self._decoded_accessors: dict[int, Array] = {}
        text, self._binary = _chunks(memoryview(data)) if data.startswith(b"glTF") else (data, None)
        try:
            self.root: dict[str, Any] = json.loads(decode(bytes(text)).rstrip("\0 \n"), parse_float=_number)
        except json.JSONDecodeError as error:
            where = f"{error.msg}, line {error.lineno}"
            raise SporelingError(
                f"it is truncated or corrupt: not a GLB, nor valid JSON ({where})."
            ) from error
        if not isinstance(self.root, dict):
            raise SporelingError("it is JSON, but not glTF.")
        if str(self.root.get("asset", {}).get("version", "2")).startswith("1"):
            raise SporelingError("it is glTF 1. Export it again as glTF 2.")

    def check_required_extensions(self) -> None:
        required = map(str, self.root.get("extensionsRequired") or ())
        if unknown := [quoted(name) for name in required if not name.startswith(_EXTENSIONS)]:
            cause = f"it requires the glTF extension {', '.join(unknown[:5])}, which is not read."
            if self._builder.conventions:
                raise SporelingError(f"{cause} Export it again without that.")
            self._builder.warn(f"{cause} It may look wrong.")

    def decoders(self) -> tuple[bool, bool]:
        """Whether it takes Draco, and whether meshopt. A file that also holds plain data takes neither."""
        primitives = (primitive for mesh in self.all("meshes") for primitive in mesh.get("primitives") or ())
        return any(map(self._draco, primitives)), any(map(self._meshopt, self.all("bufferViews")))

    def decompressed(self, primitive: dict[str, Any]) -> dict[str, Any]:
        """The primitive, with accessors of its own for whatever Draco holds."""
        if not (packed := self._draco(primitive)):
            return primitive
        attributes = dict(primitive["attributes"])
        ids = {name: number for name, number in packed["attributes"].items() if name in attributes}
        if "POSITION" not in ids:
            raise SporelingError("it is corrupt: its Draco data has no POSITION.")
        triangles, columns = decode_draco(self.view(packed["bufferView"]), ids)
        claimed = self.count(primitive.get("indices", attributes["POSITION"])) // 3
        self._builder.reserve(len(triangles) - claimed)
        self._check_bounds(self.item("accessors", attributes["POSITION"]), columns["POSITION"])
        for name, values in columns.items():
            attributes[name] = self._add_accessor(self.item("accessors", attributes[name]), values)
        indices = self._add_accessor({"type": "SCALAR"}, triangles.reshape(-1, 1))
        return {**primitive, "attributes": attributes, "indices": indices, "mode": TRIANGLES}

    def all(self, kind: str) -> list[dict[str, Any]]:
        found = self.root.get(kind) or []
        if not isinstance(found, list):
            raise SporelingError(f"it is corrupt: its {kind} are not a list.")
        return found

    def item(self, kind: str, index: Any) -> dict[str, Any]:
        items = self.all(kind)
        if type(index) is not int or not 0 <= index < len(items):
            raise SporelingError(f"it has a bad index: {quoted(index)}, where there are {len(items)} {kind}.")
        return items[index]

    def count(self, accessor: Any) -> int:
        """How many rows an accessor claims."""
        return _size(self.item("accessors", accessor)["count"])

    def accessor(self, index: Any, *widths: int) -> Array:
        """(rows, width) values as they are stored, but with normalised integers made fractions."""
        accessor, count = self.item("accessors", index), self.count(index)
        width = _WIDTHS.get(accessor["type"])
        if width is None or width not in widths:
            raise SporelingError(f"it is corrupt: accessor {index} is of the wrong type for its use.")
        self._builder.check_triangles(count // 3)
        if index in self._decoded_accessors:
            values = self._decoded_accessors[index]
        elif "bufferView" in accessor:
            values = self._strided_rows(accessor, accessor["componentType"], count, width)
            if width == 3 and accessor["bufferView"] in self._decoded_views and "sparse" not in accessor:
                self._check_bounds(accessor, values)
        else:
            values = np.zeros((count, width), _dtype(accessor["componentType"]))
        if sparse := accessor.get("sparse"):
            changed = _size(sparse["count"])
            rows = self._strided_rows(sparse["indices"], sparse["indices"]["componentType"], changed, 1)[:, 0]
            check_indices(rows, count, f"sparse accessor {index}")
            values = values.copy()
            values[rows] = self._strided_rows(sparse["values"], accessor["componentType"], changed, width)
        return normalise_integers(values) if accessor.get("normalized") else values

    def view(self, index: Any) -> memoryview:
        view = self.item("bufferViews", index)
        if not (packed := self._meshopt(view)):
            return self._stored_bytes(view)
        if index not in self._decoded_views:
            count, stride = _size(packed["count"]), _size(packed["byteStride"])
            self._decoded_views[index] = decode_meshopt(
                self._stored_bytes(packed), count, stride, packed["mode"], packed.get("filter")
            )
        return self._decoded_views[index]

    def _draco(self, primitive: dict[str, Any]) -> dict[str, Any]:
        packed = extension(primitive, DRACO)
        if not packed or "POSITION" not in primitive["attributes"]:
            return {}
        return {} if "bufferView" in self.item("accessors", primitive["attributes"]["POSITION"]) else packed

    def _meshopt(self, view: dict[str, Any]) -> dict[str, Any]:
        if not (packed := extension(view, *MESHOPT)):
            return {}
        required = any(name in MESHOPT for name in self.root.get("extensionsRequired") or ())
        stored = "uri" in self.item("buffers", view["buffer"]) or (view["buffer"] == 0 and self._binary)
        return {} if stored and not required else packed

    def _add_accessor(self, like: dict[str, Any], values: Array) -> int:
        accessors = self.all("accessors")
        if values.shape[1:] != (_WIDTHS.get(like["type"]),):
            raise SporelingError("it is corrupt: its Draco data does not fit its accessors.")
        self._decoded_accessors[len(accessors)] = values
        accessors.append({"type": like["type"], "count": len(values), "normalized": like.get("normalized")})
        return len(accessors) - 1

    def _check_bounds(self, accessor: dict[str, Any], positions: Array) -> None:
        """Neither method has a checksum, so damaged data may decode to a wrong shape."""
        if "min" in accessor and "max" in accessor and len(positions):
            stated = np.array([accessor["min"], accessor["max"]], float)
            found = np.array([positions.min(axis=0), positions.max(axis=0)])
            if np.abs(found - stated).max() > _BOUNDS_SLACK * np.ptp(stated, axis=0).max() > 0:
                self._builder.warn(
                    "a compressed mesh is not of the size that the file states, and may be damaged. Export it again."
                )

    def _stored_bytes(self, view: dict[str, Any]) -> memoryview:
        start, length = _size(view.get("byteOffset", 0)), _size(view["byteLength"])
        data = self._buffer(view["buffer"])
        if start + length > len(data):
            raise SporelingError(_TRUNCATED.format(f"buffer {view['buffer']}"))
        return data[start : start + length]

    def _strided_rows(self, source: dict[str, Any], component: Any, count: int, width: int) -> Array:
        data, dtype = self.view(source["bufferView"]), _dtype(component)
        start, row = _size(source.get("byteOffset", 0)), width * dtype.itemsize
        stride = max(_size(self.item("bufferViews", source["bufferView"]).get("byteStride") or 0), row)
        if not count:
            return np.zeros((0, width), dtype)
        if start + stride * (count - 1) + row > len(data):
            raise SporelingError(_TRUNCATED.format(f"buffer view {source['bufferView']}"))
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize))

    def _buffer(self, index: Any) -> memoryview:
        uri = self.item("buffers", index).get("uri")
        if index not in self._buffers:
            self._buffers[index] = self._load_buffer(uri)
        return self._buffers[index]

    def _load_buffer(self, uri: str | None) -> memoryview:
        if uri is None:
            if self._binary is None:
                raise SporelingError(_TRUNCATED.format("the file, which has no binary chunk,"))
            return self._binary
        if uri.startswith("data:"):
            return memoryview(inline_data(uri))
        if path := self._builder.files.find(uri):
            return memoryview(read_bytes(path))
        remote = " Network addresses are never opened." if "://" in uri else ""
        raise SporelingError(
            f"its buffer {quoted(base_name(uri))} is missing.{remote} Put it beside the model."
        )


def inline_data(uri: str) -> bytes:
    header, _, body = uri.partition(",")
    try:
        return base64.b64decode(body + "==") if header.endswith("base64") else unquote_to_bytes(body)
    except binascii.Error as error:
        raise SporelingError(_TRUNCATED.format("its inline data")) from error


def normalise_integers(values: Array) -> Array:
    """Integers as shares of their type's largest value. Floats stay as they are."""
    if values.dtype.kind == "f":
        return values
    return np.asarray(np.maximum(values / np.iinfo(values.dtype).max, -1), np.float32)


def _number(text: str) -> float:
    """glTF allows an index to be written as 1.0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**31 else value


def _dtype(component: Any) -> np.dtype[Any]:
    if component not in _COMPONENTS:
        raise SporelingError(f"it is corrupt: {quoted(component)} is not a component type.")
    return np.dtype(_COMPONENTS[component])


def _size(value: Any) -> int:
    if not isinstance(value, int | float) or not 0 <= value < 2**53 or value != int(value):
        raise SporelingError(f"it is corrupt: {quoted(value)} is not a count or an offset.")
    return int(value)


def _chunks(data: memoryview) -> tuple[memoryview, memoryview | None]:
    if len(data) < 20:
        raise SporelingError(_TRUNCATED.format("its header"))
    if struct.unpack_from("<I", data, 4)[0] == 1:
        raise SporelingError("it is glTF 1. Export it again as glTF 2.")
    chunks: dict[bytes, memoryview] = {}
    at = 12
    while at + 8 <= len(data) and len(chunks) < 2:
        length, kind = struct.unpack_from("<I4s", data, at)
        if at + 8 + length > len(data):
            raise SporelingError(_TRUNCATED.format("a chunk"))
        if kind in chunks:
            break
        chunks[kind] = data[at + 8 : at + 8 + length]
        at += 8 + length
    if b"JSON" not in chunks:
        raise SporelingError("it is corrupt: it has no JSON chunk.")
    return chunks[b"JSON"], chunks.get(b"BIN\0")
