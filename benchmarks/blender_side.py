"""Blender's half of `benchmarks.blender`. It runs in a Python that has `bpy`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy

from benchmarks.worker import MILLION_SIDE, PLANTS, SEPARATION, serve


class Network:
    """A Geometry Nodes modifier on a new object."""

    def __init__(self) -> None:
        self.tree = bpy.data.node_groups.new("patch", "GeometryNodeTree")
        self.tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        self.holder = bpy.data.objects.new("patch", bpy.data.meshes.new("patch"))
        bpy.context.scene.collection.objects.link(self.holder)
        self.holder.modifiers.new("patch", "NODES").node_group = self.tree
        self.holder.select_set(True)

    def node(self, kind: str, inputs: dict[Any, Any], **properties: Any) -> Any:
        made = self.tree.nodes.new(kind)
        for name, value in properties.items():
            setattr(made, name, value)
        for name, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, made.inputs[name])
            else:
                made.inputs[name].default_value = value
        return made.outputs

    def scattered(self, side: float, density: float) -> Any:
        ground = self.node("GeometryNodeMeshGrid", {"Size X": side, "Size Y": side})
        inputs = {"Mesh": ground[0], "Distance Min": SEPARATION, "Density Max": density}
        return self.node("GeometryNodeDistributePointsOnFaces", inputs, distribute_method="POISSON")[0]

    def mesh(self) -> Any:
        self.holder.update_tag()
        return self.holder.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def points(side: float, _: Path) -> Callable[[], int]:
    network = Network()
    vertices = network.node("GeometryNodePointsToVertices", {0: network.scattered(side, 104)})
    network.node("NodeGroupOutput", {0: vertices[0]})
    return lambda: len(network.mesh().vertices)


def patch(export: str, folder: Path) -> Callable[[], int]:
    bpy.ops.import_scene.gltf(filepath=str(folder / "plant.glb"))
    plant = next(item for item in bpy.context.selected_objects if item.type == "MESH")
    plant.data.attributes.remove(plant.data.attributes["custom_normal"])  # so that normals are worked out
    bpy.ops.object.select_all(action="DESELECT")
    network = Network()
    node = network.node
    turn = node("FunctionNodeRandomValue", {1: (0, 0, 6.283)}, data_type="FLOAT_VECTOR")[0]
    size = node("FunctionNodeRandomValue", {2: 0.8, 3: 1.15})[1]
    source = node("GeometryNodeObjectInfo", {0: plant})["Geometry"]
    places = network.scattered(20, PLANTS / 400 * 1.1)
    copies = node(
        "GeometryNodeInstanceOnPoints", {0: places, "Instance": source, "Rotation": turn, "Scale": size}
    )
    noise = node("ShaderNodeTexNoise", {"Scale": 12.0, "Detail": 0.0})["Color"]
    offset = node(
        "ShaderNodeVectorMath", {0: noise, 1: (0.02,) * 3, 2: (-0.01,) * 3}, operation="MULTIPLY_ADD"
    )
    real = node("GeometryNodeRealizeInstances", {0: copies[0]})
    node("NodeGroupOutput", {0: node("GeometryNodeSetPosition", {0: real[0], "Offset": offset[0]})[0]})

    def work() -> int:
        mesh = network.mesh()
        mesh.vertex_normals[0]
        triangles = len(mesh.polygons)
        if export == "glb":
            bpy.ops.export_scene.gltf(filepath=str(folder / "b.glb"), use_selection=True, export_apply=True)
        elif export == "obj":
            bpy.ops.wm.obj_export(filepath=str(folder / "b.obj"), export_selected_objects=True)
        return triangles

    return work


if __name__ == "__main__":
    bpy.ops.wm.read_factory_settings(use_empty=True)
    serve(
        {
            "points": partial(points, 50),
            "million": partial(points, MILLION_SIDE),
            "patch": partial(patch, ""),
            **{kind: partial(patch, kind) for kind in ("glb", "obj")},
        }
    )
