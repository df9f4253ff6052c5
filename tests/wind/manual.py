"""Wind as docs/wind.md tells another engine to read it and to work it out."""

from dataclasses import dataclass, fields

import numpy as np
from scipy.spatial.transform import Rotation

from tests.export.read_back import TO_Z_UP, Gltf, column, geoms, load_panda


@dataclass
class Vertices:
    """Every vertex that an engine would draw, Z up, with the numbers that the file has for it."""

    local: np.ndarray
    world: np.ndarray
    node: np.ndarray  # where its node stands
    scale: np.ndarray  # of its node
    second: np.ndarray  # the UV sets, with zeros for one that is missing
    third: np.ndarray
    fourth: np.ndarray

    def __getitem__(self, rows):
        return Vertices(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def size(self):
        return self.scale * self.third[:, 0]

    @property
    def flutter(self):
        return self.scale * (self.third[:, 1] - 0.5) * (self.size > 0)

    @property
    def limb(self):
        return self.scale * self.fourth[:, 0]

    def motions(self, time):
        """The trunk's, the limbs' and the leaves' (n, 3) offsets, for a breeze along X."""
        turn = 2 * np.pi * self.second[:, 1] + self.node[:, :2] @ (7.3, 5.1)

        def trunk(t):
            along = 0.6 * np.sin(1.7 * t + turn) + 0.4 * np.sin(0.6 * t)
            return np.column_stack([along, 0.3 * np.sin(2.3 * t + 2 * turn), 0 * turn])

        large = (self.size / (self.size + 8))[:, None]
        reach = 0.05 * (self.second[:, 0] * self.size)[:, None] * (1 - large)
        gust = 0.75 + 0.25 * np.sin(0.6 * time)
        swing = np.sin(np.multiply((2.1, 1.5, 2.7), time) + (turn + 2 * np.pi * self.fourth[:, 1])[:, None])
        ripple, flutter = (self.local @ (3.1, 4.3, 3.7))[:, None], self.flutter[:, None]
        shiver = flutter.clip(-0.04, 0.04)
        leaf = shiver * np.sin(np.multiply((7.1, 8.9, 11.3), time) + ripple)
        leaf += (flutter - shiver) * np.sin(
            np.multiply((2.5, 1.9, 3.1), time) + turn[:, None] + 0.15 * ripple
        )
        return (
            reach * ((1 - large) * trunk(time) + large * trunk(time / 2)),
            gust * self.limb[:, None] * (1, 0.5, 0.6) * swing,
            gust * leaf * (1, 0.5, 0.6),
        )

    def offsets(self, time):
        return sum(self.motions(time))


def vertices(source, level=0):
    """Of a file, or of a Panda3D model."""
    if getattr(source, "suffix", "") == ".glb":
        file = Gltf(source)
        parts = _in_gltf(file, file.json["scenes"][0]["nodes"][0], np.eye(4))
    else:
        parts = _in_panda(load_panda(source) if hasattr(source, "suffix") else source, level)
    return Vertices(*map(np.concatenate, zip(*parts, strict=True)))


def _part(matrix, local, sets):
    count, scale = len(local), np.linalg.norm(matrix[:3, 0])
    world = local @ matrix[:3, :3].T + matrix[:3, 3]
    sets = [*sets, *[np.zeros((count, 2))] * 3][:3]
    return local, world, np.tile(matrix[:3, 3], (count, 1)), np.full(count, scale), *sets


def _in_gltf(file, number, above):
    node, own = file.json["nodes"][number], np.eye(4)
    turn = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix() * node.get("scale", 1)
    own[:3, :3], own[:3, 3] = TO_Z_UP @ turn @ TO_Z_UP.T, TO_Z_UP @ node.get("translation", (0, 0, 0))
    if "mesh" in node:
        named = file.json["meshes"][node["mesh"]]["primitives"][0]["attributes"]
        sets = [file.accessor(named[name]) for n in (1, 2, 3) if (name := f"TEXCOORD_{n}") in named]
        yield _part(above @ own, file.accessor(named["POSITION"]) @ TO_Z_UP.T, sets)
    for child in node.get("children", ()):
        yield from _in_gltf(file, child, above @ own)


def _in_panda(root, level):
    for geom, _, path in geoms(root, level):
        data, sets = geom.get_vertex_data(), []
        if data.has_column("texcoord.wind"):
            sets.append(column(data, "texcoord.wind", 2))
        if data.has_column("wind_motion"):
            sets += np.hsplit(column(data, "wind_motion", 4), 2)
        used = np.unique([n for each in geom.get_primitives() for n in each.get_vertex_list()])
        matrix = np.array(path.get_net_transform().get_mat()).T
        yield _part(matrix, column(data, "vertex", 3)[used], [each[used] for each in sets])
