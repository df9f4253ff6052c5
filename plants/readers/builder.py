"""What a reader fills in as it works through a file, and the checks that every format shares."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from plants.base import limits
from plants.base.errors import SporelingError, quoted
from plants.geometry import normals, tables, vectors
from plants.geometry.material import PLAIN
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.geometry.transform import transform
from plants.readers.materials.images import Images
from plants.readers.roles import Role, TreeNode, tree_roles
from plants.readers.sidecars import SidecarFiles

Y_UP_TO_Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
MOST_OBJECTS = 200_000
FARTHEST = 1e9  # metres; areas of anything larger overflow 32 bits
_MOST_WARNINGS = 50


class ModelBuilder:
    def __init__(
        self,
        path: Path,
        name: str,
        most_triangles: int,
        conventions: bool = True,
        vertex_colours: str = "auto",
    ) -> None:
        self.path = path
        self.name = name
        self.most_triangles = most_triangles
        self.conventions = conventions  # see `read_model`
        self.vertex_colours = vertex_colours
        self.up = "y"
        self.tree: list[TreeNode] = []
        self.meshes: dict[str, Geometry] = {}
        self.warnings: list[str] = []
        self.files = SidecarFiles(path)
        self.images = Images(self.files, self.warn)
        self.maps = Images(self.files, self.warn)  # with a limit of their own, so that they cost no colour
        self._triangles = 0
        self._mesh_nodes: dict[str, int] = {}
        self._mesh_names = _UniqueNames()
        self._socket_names = _UniqueNames()
        self._sockets: dict[str, Array] = {}

    def warn(self, text: str) -> None:
        if text not in self.warnings and len(self.warnings) < _MOST_WARNINGS:
            self.warnings.append(text)

    def reserve(self, triangles: int) -> None:
        """Count triangles that are about to be built, and refuse the file once there are too many."""
        self._triangles += max(triangles, 0)
        self.check_triangles(self._triangles)

    def check_triangles(self, count: int) -> None:
        if count > self.most_triangles:
            raise SporelingError(
                f"it has at least {count:,} triangles, over the limit of {self.most_triangles:,}. "
                "Decimate it, or raise the project's triangle limit."
            )

    def check_objects(self, count: int) -> None:
        if count > MOST_OBJECTS:
            raise SporelingError(f"it has {count:,} objects, over the limit of {MOST_OBJECTS:,}. Join some.")

    def add_mesh(self, name: str, mesh: Geometry, world: Array, node: int = -1) -> None:
        """Keep a mesh, moved by the (4, 4) matrix that takes it to metres and Z up. `node` is its row of `tree`."""
        if not len(mesh.faces):
            return
        self.check_objects(len(self.meshes) + 1)
        name = self._mesh_names.claim(name or self.name)
        self._mesh_nodes[name] = node
        if not np.isfinite(world).all():
            raise SporelingError(f"the transform of {quoted(name)} is not a number (NaN or infinity).")
        mesh = transform(self._repair_mesh(name, mesh), world[:3, :3], world[:3, 3])
        if not np.abs(mesh.positions).max() < FARTHEST:
            raise SporelingError(f"{quoted(name)} reaches over {FARTHEST:,.0f} m from the origin.")
        stored = mesh.corner_data.get("normal", mesh.points.get("normal"))
        if stored is None or not stored.any(axis=1).all():
            mesh = normals.with_normals(mesh if "smooth" in mesh.corner_data else normals.flat(mesh))
        if set(mesh.materials) == {PLAIN}:  # so that a Part knows to paint it
            mesh = replace(mesh, materials=(), face_data={})
        self.meshes[name] = replace(mesh, corner_data=tables.without(mesh.corner_data, "smooth"))

    def add_socket(self, name: str, world: Array, outward: int) -> None:
        """Keep a bone or an empty that points along axis number `outward` of its (4, 4) matrix."""
        self.check_objects(len(self._sockets) + 1)
        if not np.abs(world).max() < FARTHEST:
            raise SporelingError(f"the transform of {quoted(name)} is not a number, or is far too large.")
        self._sockets[self._socket_names.claim(name)] = world[:3, [1 if outward == 0 else 0, outward, 3]]

    def roles(self) -> dict[str, Role] | None:
        """What each mesh is for, if conventions are followed."""
        if not self.conventions:
            return None
        # Only what has faces counts as a mesh. One that is not in the tree goes by its own name.
        held = set(self._mesh_nodes.values())
        tree = [replace(node, kind="mesh" if n in held else "other") for n, node in enumerate(self.tree)]
        rows = dict(self._mesh_nodes)
        for name in (name for name, row in self._mesh_nodes.items() if row < 0):
            rows[name] = len(tree)
            tree.append(TreeNode(name, -1, np.eye(4), "mesh"))
        roles = tree_roles(tree)
        return {name: roles[row] for name, row in rows.items()}

    def socket_table(self) -> Table:
        if not self._sockets:
            return {}
        across, outward, position = np.moveaxis(np.array(list(self._sockets.values())), 2, 0)
        z = vectors.unit(outward)
        return {
            "name": np.array(list(self._sockets)),
            "position": position,
            "rotation": vectors.frames(z, across, vectors.between((0, 0, 1), z)[:, :, 1]),
            "radius": np.zeros(len(z)),
        }

    def _repair_mesh(self, name: str, mesh: Geometry) -> Geometry:
        check_indices(mesh.faces.indices, len(mesh), f"a face of {quoted(name)}")
        if not np.isfinite(mesh.positions).all():
            raise SporelingError(f"a vertex of {quoted(name)} is not a number (NaN or infinity).")

        def mended(table: Table) -> Table:
            columns = dict(table)
            for key in ("normal", "uv", "colour"):
                if key not in columns:
                    continue
                broken = ~(np.abs(columns[key]) < FARTHEST)
                if broken.any():
                    self.warn(
                        f"some {key} values of {quoted(name)} are not numbers (NaN), and were replaced."
                    )
                    columns[key] = np.where(broken.any(axis=1, keepdims=True), key == "colour", columns[key])
                values = np.clip(columns[key], 0, 1) if key == "colour" else columns[key]
                columns[key] = values.astype(np.float32, copy=False)
            return columns

        return replace(mesh, points=mended(mesh.points), corner_data=mended(mesh.corner_data))


def check_indices(indices: Array, count: int, what: str) -> None:
    if len(indices) and not 0 <= indices.min() <= indices.max() < count:
        bad = indices.min() if indices.min() < 0 else indices.max()
        raise SporelingError(f"{what} has a bad index: {bad}, where there are {count} to choose from.")


def clamp_colour(values: Array | list[float]) -> tuple[float, float, float]:
    """The first three values as a material's colour, held within 0 to 1."""
    red, green, blue = np.clip(np.nan_to_num(np.asarray(values, float)[:3], nan=1.0), 0, 1).tolist()
    return (red, green, blue)


class _UniqueNames:
    """Numbers names that repeat as Blender does: `leaf`, `leaf.001`."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def claim(self, name: str) -> str:
        printable = "".join(c if c.isprintable() else " " for c in name[: limits.NAME_CHARACTERS - 10])
        stem = unique = printable.strip() or "unnamed"
        while unique in self._repeats:
            self._repeats[stem] += 1
            unique = f"{stem}.{self._repeats[stem]:03}"
        self._repeats[unique] = 0
        return unique
