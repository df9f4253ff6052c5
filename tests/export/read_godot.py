"""Reading Godot's scenes and resources back, as its own loaders do."""

import base64
import io
import re
import struct
from types import SimpleNamespace

import numpy as np

_SECTION = re.compile(r"^\[(gd_\w+|\w+_resource|resource|node)\b(.*)\]$", re.MULTILINE)


def _floats(*values):
    return np.array(values, np.float32)


_WORDS = {
    **dict.fromkeys(["Vector2", "Vector3", "Vector4", "Color", "AABB", "Transform3D"], _floats),
    **dict.fromkeys(["PackedFloat32Array", "PackedVector3Array"], _floats),
    "PackedInt64Array": lambda *values: np.array(values, np.int64),
    "PackedByteArray": base64.b64decode,
    "true": True,
    "false": False,
}


class Project:
    """Loads each file once, with all that it refers to."""

    def __init__(self):
        self.files = {}

    def load(self, path):
        path = path.resolve(strict=True)
        if path not in self.files:
            if path.suffix in (".tscn", ".tres"):
                self.files[path] = self._text(path)
            elif path.suffix == ".res":
                self.files[path] = _binary(path.read_bytes())
            else:
                self.files[path] = path
                if path.suffix.startswith(".gdshader"):
                    for name in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
                        if name != "ground.gdshaderinc" or (path.parent / name).exists():
                            self.load(path.parent / name)
        return self.files[path]

    def _text(self, path):
        """A resource's properties with its `type`, or all of a scene's nodes, with those of its instances."""
        outer, inner, nodes, kind = {}, {}, {}, None
        words = {**_WORDS, "ExtResource": outer.__getitem__, "SubResource": inner.__getitem__}
        parts = _SECTION.split(path.read_text(encoding="utf-8"))[1:]
        for tag, heading, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            head = {k: eval(v, words) for k, v in re.findall(r'(\w+)=("[^"]*"|\S+)', heading)}
            lines = re.split(r"^([\w/]+) = ", body, flags=re.MULTILINE)[1:]
            own = {k: eval(v, words) for k, v in zip(lines[::2], lines[1::2], strict=True)}
            kind = kind or head.get("type")
            if tag == "ext_resource":
                outer[head["id"]] = self.load(path.parent / head["path"])
            elif tag == "sub_resource":
                inner[head["id"]] = own | {"type": head["type"]}
            elif tag == "resource":
                return own | {"type": kind}
            elif tag == "node":
                place = f"{head['parent']}/{head['name']}".removeprefix("./") if "parent" in head else "."
                assert place not in nodes and (place == "." or head["parent"] in nodes)
                nodes[place] = own | head
                for below, node in head.get("instance", {}).items():
                    nodes[f"{place}/{below}".removesuffix("/.")] = node
        return nodes


def _binary(data):
    stream = io.BytesIO(data)

    def number(code="I"):
        return struct.unpack("<" + code, stream.read(struct.calcsize(code)))[0]

    def text():
        return stream.read(number())[:-1].decode()

    def array(dtype, count):
        return np.frombuffer(stream.read(count * np.dtype(dtype).itemsize), dtype)

    def padded(count):
        return stream.read(count + -count % 4)[:count]

    readers = {
        5: text,
        15: lambda: array("<f4", 6),
        26: lambda: {value(): value() for _ in range(number())},
        30: lambda: [value() for _ in range(number())],
        31: lambda: padded(number()),
        33: lambda: array("<f4", number()),
        35: lambda: array("<f4", 3 * number()),
        40: lambda: number("q"),
        41: lambda: number("d"),
        48: lambda: array("<i8", number()),
    }

    def value():
        return readers[number()]()

    assert stream.read(24)[:4] == b"RSRC"
    kind, _ = text(), stream.read(64)
    names = [text() for _ in range(number())]
    assert (number(), number(), text()[:8]) == (0, 1, "local://")
    stream.seek(number("Q"))
    assert text() == kind
    properties = {names[number()]: value() for _ in range(number())}
    assert stream.read() == b"RSRC"
    return properties | {"type": kind}


def surface(stored):
    """Its vertices' columns, and its triangles."""
    count, bits = stored["vertex_count"], stored["format"]
    columns = [("colour", "u1", 4), ("uv", "<f4", 2), ("uv2", "<f4", 2)]
    columns += [(f"custom{n}", "<f4", (bits >> 13 + 3 * n & 7) - 3) for n in range(4)]
    present = [(name, kind, (width,)) for n, (name, kind, width) in enumerate(columns, 3) if bits >> n & 1]
    attributes = np.frombuffer(stored["attribute_data"], present)
    assert len(attributes) == count
    packed = np.frombuffer(stored["vertex_data"], "<u2", offset=12 * count).reshape(count, 4)
    x, y = packed[:, :2].T / 65535 * 2 - 1
    z = 1 - abs(x) - abs(y)
    normals = np.column_stack([x - np.copysign((-z).clip(0), x), y - np.copysign((-z).clip(0), y), z])
    return SimpleNamespace(
        positions=np.frombuffer(stored["vertex_data"], "<f4", 3 * count).reshape(-1, 3),
        normals=normals / np.linalg.norm(normals, axis=1, keepdims=True),
        triangles=np.frombuffer(stored["index_data"], "<u2" if count <= 2**16 else "<u4").reshape(-1, 3),
        **{name: attributes[name] for name in attributes.dtype.names},
    )


def drawn(nodes):
    """Each MultiMesh, whether it is a node or one that block.gd would make."""
    for node in nodes.values():
        if node.get("type") == "MultiMeshInstance3D":
            instances = node["multimesh"]
            assert instances["instance_count"] == len(node["metadata/ids"])
            yield SimpleNamespace(
                **{name: node[f"metadata/{name}"] for name in ("node", "species", "ids")},
                rows=instances["buffer"].reshape(-1, 3, 4),
                mesh=instances["mesh"],
                box=node["custom_aabb"],
                begin=node["visibility_range_begin"],
                end=node["visibility_range_end"] or np.inf,
            )
        for tile in node["plants"]["metadata/tiles"] if "plants" in node else ():
            for level in tile["levels"]:
                yield SimpleNamespace(
                    **{name: tile[name] for name in ("species", "ids", "box")},
                    node=node["metadata/node"],
                    rows=tile["transforms"].reshape(-1, 3, 4),
                    mesh=node["parts"][level["mesh"]],
                    begin=level["begin"],
                    end=level["end"] or np.inf,
                )


def solids(nodes):
    """Each plant's shape, as its layer, id, (3, 4) transform and resource."""
    for path, node in nodes.items():
        if node.get("type") == "StaticBody3D" and "metadata/ids" in node:
            shapes = [each for below, each in nodes.items() if below.startswith(f"{path}/")]
            for plant, shape in zip(node["metadata/ids"], shapes, strict=True):
                pose = np.column_stack([shape["transform"][:9].reshape(3, 3), shape["transform"][9:]])
                yield node["metadata/node"], plant, pose, shape["shape"]
        for body in node["plants"]["metadata/bodies"] if "plants" in node else ():
            for plant, pose in zip(body["ids"], body["transforms"].reshape(-1, 3, 4), strict=True):
                yield node["metadata/node"], plant, pose, node["parts"][body["shape"]]
