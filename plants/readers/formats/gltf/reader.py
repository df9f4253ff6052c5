"""glTF 2 and GLB."""

from functools import cache
from typing import Any

import numpy as np

from plants.base.errors import SporelingError, quoted
from plants.base.reading import read_bytes
from plants.geometry.combine import compact, merge, repeat
from plants.geometry.material import PLAIN, Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import flip, transform_plants
from plants.geometry.vectors import from_quaternions
from plants.readers.builder import Y_UP_TO_Z_UP, ModelBuilder, check_indices
from plants.readers.formats.gltf.compression import check_decoders, extension
from plants.readers.formats.gltf.data import FAN, STRIP, TRIANGLES, Gltf, normalise_integers
from plants.readers.formats.gltf.materials import read_material, upright_uv, uses_alpha, uv_attribute
from plants.readers.materials.alpha import vertex_opacity
from plants.readers.materials.uv_mapping import MappedMaterial
from plants.readers.materials.vertex_colours import select_tint
from plants.readers.rig import skin_points, socket_nodes
from plants.readers.roles import TreeNode, is_marked

SUFFIXES = (".glb", ".gltf")


def read(builder: ModelBuilder) -> None:
    data = read_bytes(builder.path)
    gltf = Gltf(builder, data)
    gltf.check_required_extensions()
    if any(decoders := gltf.decoders()):
        from plants.readers.isolation import read_isolated

        check_decoders(*decoders)
        read_isolated(__name__, builder, data)
    else:
        _Scene(builder, gltf).read()


def collect(builder: ModelBuilder, data: bytes) -> None:
    """A compressed file, in a process of its own."""
    _Scene(builder, Gltf(builder, data)).read()


class _Scene:
    def __init__(self, builder: ModelBuilder, gltf: Gltf) -> None:
        self.builder = builder
        self.gltf = gltf
        self.nodes = self.gltf.all("nodes")
        builder.check_objects(len(self.nodes))
        self.parents: dict[int, int] = self._parents()
        self.worlds = self._world_matrices()
        self.surface = cache(lambda index, opacity: read_material(self.gltf, builder, index, opacity))
        self.rigid = cache(lambda index: self._mesh({"mesh": index}))
        self.cost = cache(self._triangle_cost)

    def read(self) -> None:
        drawn = self._scene_nodes()
        aliases = self._add_lower_levels(drawn) if self.builder.conventions else {}
        rows, self.builder.tree = self._tree(drawn, aliases)
        holders = [
            (self.nodes[n], self.worlds[n], rows[n]) for n in drawn if self.nodes[n].get("mesh") is not None
        ]
        if not self.nodes:
            holders = [({"mesh": index}, np.eye(4), -1) for index in range(len(self.gltf.all("meshes")))]
        self.builder.check_objects(
            sum(len(self.gltf.item("meshes", n["mesh"])["primitives"]) for n, *_ in holders)
        )
        for node, *_ in holders:
            copies = max((self.gltf.count(index) for index in _instancing(node).values()), default=1)
            self.builder.reserve(self.cost(node["mesh"]) * copies)
        for node, world, row in holders:
            mesh = self._mesh(node) if "skin" in node or "weights" in node else self.rigid(node["mesh"])
            if _instancing(node) and len(mesh.faces):
                mesh = self._instances(mesh, _instancing(node))
            name = node.get("name") or self.gltf.item("meshes", node["mesh"]).get("name") or ""
            # A skinned mesh stands where its bones put it, whatever its own node says.
            self.builder.add_mesh(
                str(name), mesh, Y_UP_TO_Z_UP if "skin" in node else Y_UP_TO_Z_UP @ world, row
            )
        for socket in socket_nodes(self.builder.tree, self.builder.conventions):
            self.builder.add_socket(socket.name or "bone", socket.world, outward=1)

    def _parents(self) -> dict[int, int]:
        parents: dict[int, int] = {}
        for number, node in enumerate(self.nodes):
            for child in node.get("children") or ():
                self.gltf.item("nodes", child)
                if parents.setdefault(child, number) != number:
                    raise SporelingError(f"node {child} has two parents, or the nodes form a cycle.")
        return parents

    def _descendants(self, roots: list[int]) -> list[int]:
        """These nodes and all under them, each parent before its children."""
        found: dict[int, None] = {}
        waiting = roots[::-1]
        while waiting:
            number = waiting.pop()
            children = self.gltf.item("nodes", number).get("children") or []
            if number not in found:
                found[number] = None
                waiting.extend(children[::-1])
        return list(found)

    def _world_matrices(self) -> dict[int, Array]:
        worlds: dict[int, Array] = {}
        for number in self._descendants([n for n in range(len(self.nodes)) if n not in self.parents]):
            local = _local_matrix(self.nodes[number])
            worlds[number] = worlds[self.parents[number]] @ local if number in self.parents else local
        if len(worlds) < len(self.nodes):
            number = next(n for n in range(len(self.nodes)) if n not in worlds)
            name = quoted(self.nodes[number].get("name", number))
            raise SporelingError(f"its nodes form a cycle, at or above node {name}.")
        return worlds

    def _scene_nodes(self) -> list[int]:
        scene = self.gltf.item("scenes", self.gltf.root.get("scene") or 0) if self.gltf.all("scenes") else {}
        drawn = set(self._descendants(list(scene.get("nodes") or self.worlds)))
        return [number for number in self.worlds if number in drawn]

    def _add_lower_levels(self, drawn: list[int]) -> dict[int, str]:
        """Add to `drawn` the nodes that MSFT_lod puts in others' places. Returns a name for each level."""
        aliases, seen = {}, set(drawn)
        for owner in list(drawn):
            lower = extension(self.nodes[owner], "MSFT_lod").get("ids") or []
            for level, number in enumerate([owner, *lower] if lower else []):
                added = [] if number in seen else [n for n in self._descendants([number]) if n not in seen]
                if owner in self.parents and number not in self.parents:
                    self.worlds |= {n: self.worlds[self.parents[owner]] @ self.worlds[n] for n in added}
                aliases[number] = f"{self.nodes[owner].get('name') or owner}_LOD{level}"
                drawn += added
                seen.update(added)
        return aliases

    def _tree(self, drawn: list[int], aliases: dict[int, str]) -> tuple[dict[int, int], list[TreeNode]]:
        """The row of each node that is in the tree, and the tree."""
        # Converters number their nodes and leave the names on the meshes. Elsewhere those names may be stale.
        by_node = bool(aliases) or any(is_marked(str(self.nodes[n].get("name") or "")) for n in drawn)
        bones = {joint for skin in self.gltf.all("skins") for joint in skin["joints"]}
        wanted = bones.union(drawn)
        places = {number: place for place, number in enumerate(n for n in self.worlds if n in wanted)}
        tree = []
        for number in places:
            node = self.nodes[number]
            other = "camera" in node or "KHR_lights_punctual" in (node.get("extensions") or {})
            kind = "bone" if number in bones else "mesh" if "mesh" in node else "other" if other else "empty"
            parent = places.get(self.parents.get(number, -1), -1)
            name, alias = str(node.get("name") or ""), aliases.get(number, "")
            if not alias and node.get("mesh") is not None:
                own = str(self.gltf.item("meshes", node["mesh"]).get("name") or "")
                alias = own if not name or (not by_node and is_marked(own)) else ""
            tree.append(TreeNode(name, parent, Y_UP_TO_Z_UP @ self.worlds[number], kind, alias))
        return places, tree

    def _triangle_cost(self, index: int) -> int:
        """A mesh's triangles, or a third of its points if that is more."""
        total = 0
        for primitive in self.gltf.item("meshes", index)["primitives"]:
            if "POSITION" in primitive["attributes"]:
                points = self.gltf.count(primitive["attributes"]["POSITION"])
                corners = self.gltf.count(primitive["indices"]) if "indices" in primitive else points
                triangles = corners - 2 if primitive.get("mode") in (STRIP, FAN) else corners // 3
                total += max(triangles, points // 3)
        return total

    def _mesh(self, node: dict[str, Any]) -> Geometry:
        source = self.gltf.item("meshes", node["mesh"])
        weights = node.get("weights") or source.get("weights") or ()
        pieces = []
        for primitive in map(self.gltf.decompressed, source["primitives"]):
            if primitive.get("mode", TRIANGLES) not in (TRIANGLES, STRIP, FAN):
                self.builder.warn("its loose points and lines were left out.")
            elif "POSITION" in primitive["attributes"]:
                piece = self._apply_morphs(
                    self._primitive(primitive), primitive.get("targets") or (), weights
                )
                if "skin" in node and "JOINTS_0" in primitive["attributes"]:
                    piece = self._apply_skin(piece, primitive["attributes"], node["skin"])
                pieces.append(compact(piece))
        return merge(piece for piece in pieces if len(piece.faces))

    def _primitive(self, primitive: dict[str, Any]) -> Geometry:
        gltf, attributes = self.gltf, primitive["attributes"]
        positions = gltf.accessor(attributes["POSITION"], 3)
        count = len(positions)
        surface, columns = self._paint(primitive, count)
        if "NORMAL" in attributes:
            columns["normal"] = self._column(attributes["NORMAL"], count, 3).astype(np.float32)
        corners = gltf.accessor(primitive["indices"], 1)[:, 0] if "indices" in primitive else np.arange(count)
        check_indices(corners, count, "a face")
        triangles = _triangles(corners, primitive.get("mode", TRIANGLES))
        mesh = Geometry.of(positions, triangles, **columns).with_material(surface.material)
        return select_tint(self.builder, mesh, [True])

    def _paint(self, primitive: dict[str, Any], count: int) -> tuple[MappedMaterial, dict[str, Array]]:
        """A primitive's material, and its columns of UVs and colours."""
        attributes, index = primitive["attributes"], primitive.get("material")
        columns, opacity = {}, 1.0
        if "COLOR_0" in attributes:
            colours = normalise_integers(self._column(attributes["COLOR_0"], count, 3, 4))
            columns["colour"] = colours[:, :3].copy()
            if self.builder.vertex_colours != "ignore" and index is not None and uses_alpha(self.gltf, index):
                opacity = vertex_opacity(self.builder, colours[:, 3:].reshape(-1))
        if index is not None:
            surface = self.surface(index, opacity)
        else:
            surface = MappedMaterial(Material() if "colour" in columns else PLAIN)
        if name := uv_attribute(self.builder, surface, attributes):
            columns["uv"] = upright_uv(surface, self._column(attributes[name], count, 2).astype(np.float32))
        return surface, columns

    def _column(self, index: Any, count: int, *widths: int) -> Array:
        if self.gltf.count(index) != count:
            raise SporelingError(f"it is corrupt: accessor {index} should have {count} rows, one per vertex.")
        return self.gltf.accessor(index, *widths)

    def _apply_morphs(self, mesh: Geometry, targets: Any, weights: Any) -> Geometry:
        for target, weight in zip(targets, weights, strict=False):
            for name in ("position", "normal"):
                if weight and name.upper() in target and name in mesh.points:
                    moved = mesh.points[name] + float(weight) * self._column(
                        target[name.upper()], len(mesh), 3
                    )
                    mesh = mesh.with_points(**{name: moved.astype(np.float32)})
        return mesh

    def _apply_skin(self, mesh: Geometry, attributes: dict[str, Any], index: Any) -> Geometry:
        skin = self.gltf.item("skins", index)
        for joint in skin["joints"]:
            self.gltf.item("nodes", joint)
        bones = np.array([self.worlds[joint] for joint in skin["joints"]]).reshape(-1, 4, 4)
        if "inverseBindMatrices" in skin:
            inverses = self.gltf.accessor(skin["inverseBindMatrices"], 16)[: len(bones)]
            bones = bones @ inverses.reshape(len(bones), 4, 4).transpose(0, 2, 1)
        blend, total = np.zeros((len(mesh), 3, 4)), np.zeros(len(mesh))
        for key in (key for key in attributes if key.startswith("JOINTS_")):
            joints = self._column(attributes[key], len(mesh), 4).astype(np.int64)
            weights = normalise_integers(
                self._column(attributes[key.replace("JOINTS", "WEIGHTS")], len(mesh), 4)
            )
            joints = np.where(weights != 0, joints, 0)
            check_indices(joints.reshape(-1), len(bones), "a skin")
            for joint, weight in zip(joints.T, weights.T, strict=True):
                blend += bones[joint, :3] * weight[:, None, None]
                total += weight
        blend[total == 0], total[total == 0] = bones[0, :3], 1
        result = skin_points(mesh, blend / total[:, None, None])
        return flip(result) if np.linalg.det(bones[0]) < 0 else result

    def _instances(self, mesh: Geometry, attributes: dict[str, Any]) -> Geometry:
        count = max(self.gltf.count(index) for index in attributes.values())

        def column(name: str, *default: float) -> Array:
            if name not in attributes:
                return np.tile(np.array(default, float), (count, 1))
            return self._column(attributes[name], count, len(default)).astype(float)

        matrices = from_quaternions(column("ROTATION", 0, 0, 0, 1)) * column("SCALE", 1, 1, 1)[:, None]
        copies = transform_plants(repeat(mesh, np.arange(count)), matrices, column("TRANSLATION", 0, 0, 0))
        points = {name: values for name, values in copies.points.items() if name != "plant"}
        return Geometry(points, copies.faces, face_data=copies.face_data, materials=copies.materials)


def _instancing(node: dict[str, Any]) -> dict[str, Any]:
    return dict(extension(node, "EXT_mesh_gpu_instancing").get("attributes", {}))


def _local_matrix(node: dict[str, Any]) -> Array:
    if node.get("matrix"):
        return np.array(node["matrix"], float).reshape(4, 4).T
    matrix = np.eye(4)
    if any(node.get("rotation") or ()):
        matrix[:3, :3] = from_quaternions(np.array(node["rotation"], float).reshape(1, 4))[0]
    matrix[:3, :3] *= np.array(node.get("scale") or (1, 1, 1), float).reshape(3)
    matrix[:3, 3] = np.array(node.get("translation") or (0, 0, 0), float).reshape(3)
    return matrix


def _triangles(corners: Array, mode: int) -> Array:
    if mode == TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    step = np.arange(max(len(corners) - 2, 0))
    if mode == FAN:
        return corners[np.column_stack([step + 1, step + 2, 0 * step])]
    triangles = corners[np.column_stack([step, step + 1 + step % 2, step + 2 - step % 2])]
    # Strips are joined by triangles with a repeated corner.
    return np.asarray(triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)])
