"""Exported files read by readers that are not ours: trimesh, and Panda3D's own loader."""

import csv
import json
import struct
from dataclasses import dataclass

import numpy as np
import trimesh
from panda3d import core
from PIL import Image
from scipy.spatial import cKDTree

TO_Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


@dataclass
class Drawn:
    """What an engine would draw, Z up. Each array is (triangles, 3, n); those a file lacks are zero."""

    positions: np.ndarray
    normals: np.ndarray
    uvs: np.ndarray
    texels: np.ndarray  # the texture's sRGB colour, 0 to 255

    def __len__(self):
        return len(self.positions)

    @property
    def centres(self):
        return self.positions.mean(axis=1)

    @property
    def facing(self):
        """The winding's normals, as long as twice each area."""
        a, b, c = self.positions.transpose(1, 0, 2)
        return np.cross(b - a, c - a)

    @property
    def bounds(self):
        return np.array([self.positions.min(axis=(0, 1)), self.positions.max(axis=(0, 1))])

    def rows(self):
        return np.hstack([self.centres, self.facing, self.normals.mean(axis=1), self.uvs.mean(axis=1)])


def farthest(these, those):
    """How far apart two sets of rows are, in whatever order."""
    return max(cKDTree(these).query(those)[0].max(), cKDTree(those).query(these)[0].max())


def drawn(path, level=0):
    parts = _by_panda(load_panda(path), level) if path.suffix in (".bam", ".egg") else _by_trimesh(path)
    return Drawn(*map(np.concatenate, zip(*parts, strict=True)))


def _part(matrix, triangles, positions, normals, uvs, image):
    normals = normals @ matrix[:3, :3].T / np.cbrt(np.linalg.det(matrix[:3, :3]))
    pixels = np.asarray(image.convert("RGB"), float) if image else np.zeros((1, 1, 3))
    column, row = (uvs % 1 * pixels.shape[1::-1]).astype(int).T
    positions = positions @ matrix[:3, :3].T + matrix[:3, 3]
    return [values[triangles] for values in (positions, normals, uvs, pixels[::-1][row, column])]


def _by_trimesh(path):
    scene = trimesh.load_scene(path, process=False)
    upright = np.eye(4)
    upright[:3, :3] = TO_Z_UP
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        mesh = scene.geometry[name]
        material, uvs = getattr(mesh.visual, "material", None), getattr(mesh.visual, "uv", None)
        image = getattr(material, "baseColorTexture", None) or getattr(material, "image", None)
        uvs = np.zeros((len(mesh.vertices), 2)) if uvs is None else uvs
        yield _part(upright @ matrix, mesh.faces, mesh.vertices, mesh.vertex_normals, uvs, image)


def load_panda(path):
    core.TexturePool.release_all_textures()
    options = core.LoaderOptions(core.LoaderOptions.LF_no_cache | core.LoaderOptions.LF_report_errors)
    node = core.Loader.get_global_ptr().load_sync(core.Filename.from_os_specific(str(path)), options)
    assert node is not None
    return core.NodePath(node)


def column(data, name, width):
    reader = core.GeomVertexReader(data, name)
    return np.array([tuple(reader.get_data4())[:width] for _ in range(data.get_num_rows())])


def geoms(root, level=0):
    """Each geom that is drawn at a level of detail, with its state and its path."""
    node = root.node()
    if isinstance(node, core.GeomNode):
        for number, geom in enumerate(node.get_geoms()):
            yield geom, root.get_net_state().compose(node.get_geom_state(number)), root
    children = list(root.children)
    if isinstance(node, core.LODNode):
        children = [children[sorted(range(len(children)), key=node.get_in)[level]]]
    for child in children:
        yield from geoms(child, level)


def _by_panda(root, level):
    for geom, state, path in geoms(root, level):
        data, texture = geom.get_vertex_data(), state.get_attrib(core.TextureAttrib).get_texture()
        size = (texture.get_x_size(), texture.get_y_size())
        image = Image.frombytes("RGB", size, bytes(texture.get_ram_image_as("RGB")), "raw", "RGB", 0, -1)
        indices = [n for each in geom.decompose().get_primitives() for n in each.get_vertex_list()]
        columns = [
            column(data, name, width) for name, width in (("vertex", 3), ("normal", 3), ("texcoord", 2))
        ]
        yield _part(
            np.array(path.get_net_transform().get_mat()).T, np.reshape(indices, (-1, 3)), *columns, image
        )


class Gltf:
    """A .glb taken apart by the specification, for what trimesh does not show."""

    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self._binary = json.loads(data[20 : 20 + length]), data[28 + length :]

    def accessor(self, number):
        item = self.json["accessors"][number]
        start = self.json["bufferViews"][item["bufferView"]]["byteOffset"]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[item["componentType"]]
        width = int(item["type"][3]) if item["type"].startswith("VEC") else 1
        return np.frombuffer(self._binary, kind, item["count"] * width, start).reshape(-1, width)

    def attribute(self, name):
        """Of all its meshes together."""
        firsts = (mesh["primitives"][0]["attributes"] for mesh in self.json["meshes"])
        return np.concatenate([self.accessor(attributes[name]) for attributes in firsts])

    @property
    def names(self):
        return [node.get("name", "") for node in self.json["nodes"]]


def table(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def numbers(rows, *names):
    return np.array([[float(row[name]) for name in names] for row in rows])
