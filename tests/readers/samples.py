"""Small model files, written here without the product's help."""

import base64
import io
import json
import struct
from pathlib import Path

import numpy as np
from PIL import Image

BLENDER = Path(__file__).parents[1] / "fixtures" / "blender"
INPUTS = BLENDER.parent / "inputs"
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 2, 0]]
SQUARE = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]
# 2 wide, 3 high and 2 deep, Y up, wound outwards.
PYRAMID = """v -1 0 -1
v 1 0 -1
v 1 0 1
v -1 0 1
v 0 3 0
f 1 2 3 4
f 2 1 5
f 3 2 5
f 4 3 5
f 1 4 5
"""
_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}


def png(*rows):
    """An image from rows of RGBA pixels, top row first."""
    stream = io.BytesIO()
    Image.fromarray(np.array(rows or [[(255, 0, 0, 255)], [(0, 0, 255, 0)]], np.uint8)).save(stream, "PNG")
    return stream.getvalue()


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def corners(mesh):
    """(triangles, 3, 3) positions."""
    return mesh.positions[mesh.faces.indices].reshape(-1, 3, 3).astype(float)


def facing(mesh):
    """Each triangle's normal by its winding, as long as its area."""
    a, b, c = np.moveaxis(corners(mesh), 1, 0)
    return np.cross(b - a, c - a) / 2


class Gltf:
    """One node with one mesh of one primitive, to change before saving."""

    def __init__(self, positions=TRIANGLE):
        self.data = b""
        self.primitive = {"attributes": {}}
        self.node = {"name": "Leaf", "mesh": 0}
        self.root = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [self.node],
            "meshes": [{"primitives": [self.primitive]}],
            "accessors": [],
            "bufferViews": [],
        }
        self.attribute("POSITION", positions)

    def view(self, data, **extra):
        self.root["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **extra}
        )
        self.data += data + bytes(-len(data) % 4)
        return len(self.root["bufferViews"]) - 1

    def accessor(self, values, dtype="float32", **extra):
        array = np.array(values, dtype).reshape(len(values), -1)
        kind = {1: "SCALAR", 16: "MAT4"}.get(array.shape[1], f"VEC{array.shape[1]}")
        entry = {"componentType": _COMPONENTS[dtype], "count": len(array), "type": kind}
        self.root["accessors"].append({"bufferView": self.view(array.tobytes()), **entry, **extra})
        return len(self.root["accessors"]) - 1

    def attribute(self, name, values, dtype="float32", **extra):
        self.primitive["attributes"][name] = self.accessor(values, dtype, **extra)

    def textured(self, image, **material):
        self.attribute("TEXCOORD_0", [[0, 1], [1, 1], [0, 0.25]])
        self.primitive["material"] = 0
        self.root["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, **material}]
        self.root["textures"] = [{"source": 0}]
        self.root["images"] = [{"uri": image} if isinstance(image, str) else {"bufferView": self.view(image)}]
        return self

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.root, "buffers": [{"byteLength": len(self.data), "uri": uri}]}, indent=1)

    def binary(self):
        text = json.dumps({**self.root, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
