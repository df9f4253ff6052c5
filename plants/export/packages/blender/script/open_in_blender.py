"""Opens this folder's plants in a new Blender scene, with the look that USD has no words for. CC0.

Run it from the Text Editor, or with `blender --python open_in_blender.py`.
"""

import json
import math
from pathlib import Path
from typing import Any

import bpy  # isort: skip  (it brings mathutils)
from mathutils import Vector
from mathutils.bvhtree import BVHTree

MANY = 200_000  # with more plants than this, each layer is drawn only within its draw distance of the camera
GLOW = 2.6  # light that comes through a leaf, for each 1 of translucency, as a share of the leaf's colour
# The viewport lets far more light into the shade than is real. All things get the first, and leaves the second too.
FILL, LEAF_FILL = (0.22, 0.24, 0.17), (1.1, 1.15, 0.45)
SUN = 4.0  # its strength, for each 1 of the viewport's, whose leaves shade each other less
HAZE, CLEAR = 1 / 620, 12.0  # in a metre of air, and the metres from the camera that have none
LAND = (0.07, 0.14, 0.09, 1)  # far woods
EYE = 1.7  # metres


class Nodes:
    """Adds nodes to a tree. An input is a value, or another node's output."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def add(self, kind: str, *inputs: Any, **settings: Any) -> Any:
        node = self.tree.nodes.new(kind if "Node" in kind else f"ShaderNode{kind}")
        node.location = (-1400 + 40 * len(self.tree.nodes), -700 - 60 * (len(self.tree.nodes) % 5))
        for name, value in settings.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs, strict=False):
            self.set(socket, value)
        return node.outputs

    def set(self, socket: Any, value: Any) -> None:
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        elif value is not None:
            socket.default_value = value

    def maths(self, operation: str, *inputs: Any) -> Any:
        return self.add("Math", *inputs, operation=operation)[0]

    def vectors(self, operation: str, *inputs: Any) -> Any:
        return self.add("VectorMath", *inputs, operation=operation)[operation == "DISTANCE"]

    def find(self, kind: str) -> Any:
        return next(node for node in self.tree.nodes if node.type == kind)


def source(socket: Any) -> Any:
    return socket.links[0].from_socket if socket.links else socket.default_value


def open_package(folder: Path) -> Any:
    """Returns the new scene."""
    look = json.loads((folder / "look.json").read_text("utf-8"))
    scene = bpy.data.scenes.new(Path(look["scene"]).stem)
    window = bpy.context.window or bpy.context.window_manager.windows[0]
    window.scene, before = scene, set(bpy.data.materials)
    with bpy.context.temp_override(window=window):
        bpy.ops.wm.usd_import(filepath=str(folder / look["scene"]))
    for material in set(bpy.data.materials) - before:
        name, nodes = material.name.partition(".")[0], Nodes(material.node_tree)
        colour = source(nodes.find("BSDF_PRINCIPLED").inputs["Base Color"])
        if look["ground"] and name == look["ground"]["material"]:
            colour = nodes.vectors("MULTIPLY", colour, ground_detail(nodes, folder, look["ground"]))
        finish_material(material, colour, look["translucency"].get(name, 0), look["sky"]["horizon"])
    add_sky(scene, look["sky"])
    add_camera(scene)
    clouds = [each for each in scene.objects if each.type == "POINTCLOUD"]
    if sum(len(each.data.points) for each in clouds) > MANY:
        limit_distances(clouds)
    scene.render.engine, scene.cycles.transparent_max_bounces = "CYCLES", 64
    scene.view_settings.view_transform, scene.cycles.diffuse_bounces = "Standard", 2
    scene.cycles.transmission_bounces, scene["fill"], scene["haze"] = 2, 1.0, 1.0
    return scene


def finish_material(material: Any, colour: Any, translucency: float, haze: list[float]) -> None:
    """Its tint, light through its leaves, fill and haze. The cut-out comes last, as it must cut all of those."""
    nodes = Nodes(material.node_tree)
    surface, output = nodes.find("BSDF_PRINCIPLED"), nodes.find("OUTPUT_MATERIAL")
    tint = nodes.add("VertexColor", layer_name="displayColor")
    # A mesh without tints gives black, with no alpha.
    colour = nodes.add("MixRGB", tint["Alpha"], colour, tint["Color"], blend_type="MULTIPLY")[0]
    nodes.set(surface.inputs["Base Color"], colour)
    surface.inputs["Specular IOR Level"].default_value = 0.05
    shader, fill = surface.outputs[0], FILL
    if translucency:
        images = [node for node in nodes.tree.nodes if node.type == "TEX_IMAGE" and "_orm" in node.image.name]
        share = images[0].outputs["Alpha"] if images else nodes.maths("ADD", translucency, 0)
        through = nodes.vectors("MULTIPLY", share, (1.1 * GLOW, GLOW, 0.5 * GLOW))
        leaf = nodes.add("BsdfTranslucent", nodes.vectors("MULTIPLY", colour, through))[0]
        shader, fill = (
            nodes.add("AddShader", shader, leaf)[0],
            nodes.vectors("MULTIPLY_ADD", share, LEAF_FILL, FILL),
        )

    def if_seen(name: str) -> Any:
        """One of the scene's custom properties, or 0 for any ray but the camera's."""
        value = nodes.add("Attribute", attribute_type="VIEW_LAYER", attribute_name=name)[2]
        return nodes.maths("MULTIPLY", value, nodes.add("LightPath")["Is Camera Ray"])

    filled = nodes.add("Emission", nodes.vectors("MULTIPLY", colour, fill), if_seen("fill"))[0]
    shader = nodes.add("AddShader", shader, filled)[0]
    away = nodes.maths("MAXIMUM", nodes.maths("SUBTRACT", nodes.add("CameraData")["View Distance"], CLEAR), 0)
    depth = nodes.maths("MULTIPLY", nodes.maths("MULTIPLY", away, HAZE), if_seen("haze"))
    thickness = nodes.maths("DIVIDE", depth, nodes.maths("ADD", depth, 1))
    shader = nodes.add("MixShader", thickness, shader, nodes.add("Emission", (*haze, 1), 0.85)[0])[0]
    if not surface.inputs["Emission Strength"].default_value:
        material.cycles.emission_sampling = "NONE"  # or fill and haze would make every leaf a lamp
    if (alpha := surface.inputs["Alpha"]).links:
        shader = nodes.add("MixShader", source(alpha), nodes.add("BsdfTransparent")[0], shader)[0]
        nodes.tree.links.remove(alpha.links[0])
        alpha.default_value = 1
    nodes.set(output.inputs["Surface"], shader)


def ground_detail(nodes: Nodes, folder: Path, ground: dict[str, Any]) -> Any:
    """What to multiply the ground's picture by: each surface's tiling texture over its mean, by the splat map."""

    def image(path: str, place: Any, **settings: Any) -> Any:
        return nodes.add("TexImage", place, image=bpy.data.images.load(str(folder / path)), **settings)[
            "Color"
        ]

    west, south, east, north = ground["extent"]
    place = nodes.add("TexCoord")["Object"]
    across = nodes.vectors(
        "DIVIDE", nodes.vectors("SUBTRACT", place, (west, south, 0)), (east - west, north - south, 1)
    )
    splat = image(ground["splat"], across, extension="EXTEND")
    splat.node.image.colorspace_settings.name = "Non-Color"
    weights = list(nodes.add("SeparateXYZ", splat))[: len(ground["surfaces"]) - 1]
    rest: Any = 1.0
    for weight in weights:
        rest = nodes.maths("SUBTRACT", rest, weight)
    total: Any = (0, 0, 0)
    for surface, weight in zip(ground["surfaces"], [*weights, nodes.maths("MAXIMUM", rest, 0)], strict=True):
        texel = image(surface["texture"], nodes.vectors("DIVIDE", place, 3 * [surface["size"]]))
        total = nodes.vectors("MULTIPLY_ADD", nodes.vectors("DIVIDE", texel, surface["mean"]), weight, total)
    return total


def add_sky(scene: Any, sky: dict[str, Any]) -> None:
    sun = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.color = [channel / max(sky["sun"]) for channel in sky["sun"]]
    sun.data.energy = SUN * max(sky["sun"])
    sun.rotation_euler = Vector(sky["to_sun"]).to_track_quat("Z", "Y").to_euler()
    scene.collection.objects.link(sun)
    scene.world = bpy.data.worlds.new("Sky")
    nodes = Nodes(scene.world.node_tree)
    up = nodes.maths("MAXIMUM", nodes.add("SeparateXYZ", nodes.add("TexCoord")["Generated"])["Z"], 0)
    low = nodes.maths("POWER", nodes.maths("SUBTRACT", 1, up), 3.5)
    seen = nodes.add("MixRGB", low, (*sky["zenith"], 1), (*sky["horizon"], 1))[0]
    # A level ends, and its land should seem to go on.
    seen = nodes.add("MixRGB", nodes.maths("LESS_THAN", up, 0.03), seen, LAND)[0]
    colour = nodes.add("MixRGB", nodes.add("LightPath")["Is Camera Ray"], (*sky["light"], 1), seen)[0]
    nodes.set(nodes.find("BACKGROUND").inputs["Color"], colour)


def add_camera(scene: Any) -> None:
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    lens = scene.camera.data
    lens.sensor_fit, lens.clip_end = "VERTICAL", 5000
    lens.lens = lens.sensor_height / 2 / math.tan(math.radians(25))
    stand(scene, 0, -5, 0)


def stand(scene: Any, x: float, y: float, bearing: float, tilt: float = 0.0) -> None:
    """Put the camera at eye height over the scenery, if there is any. Angles are in degrees."""
    heights = []
    for each in scene.objects:
        if each.type == "MESH" and each.parent and each.parent.name.startswith("Scenery"):
            mesh = each.data
            tree = BVHTree.FromPolygons([v.co for v in mesh.vertices], [p.vertices for p in mesh.polygons])
            if hit := tree.ray_cast(Vector((x, y, -1e4)) - each.location, Vector((0, 0, 1)))[0]:
                heights.append(hit.z + each.location.z)
    scene.camera.location = (x, y, min(heights, default=0) + EYE)
    scene.camera.rotation_euler = (math.radians(90 + tilt), 0, math.radians(-bearing))


def limit_distances(clouds: list[Any]) -> None:
    """A modifier on each that drops its far points before they become plants."""
    tree = bpy.data.node_groups.new("Draw distance", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    distance = tree.interface.new_socket("Distance", socket_type="NodeSocketFloat").identifier
    nodes = Nodes(tree)
    given = nodes.add("NodeGroupInput")
    camera = nodes.add("GeometryNodeInputActiveCamera")[0]
    eye = nodes.add("GeometryNodeObjectInfo", camera, transform_space="RELATIVE")["Location"]
    away = nodes.vectors("DISTANCE", eye, nodes.add("GeometryNodeInputPosition")[0])
    near = nodes.add("GeometryNodeDeleteGeometry", given[0], nodes.maths("GREATER_THAN", away, given[1]))[0]
    nodes.add("NodeGroupOutput", near)
    for cloud in clouds:
        if metres := cloud.data.get("draw_distance") or cloud.get("draw_distance"):
            modifier = cloud.modifiers.new("Draw distance", "NODES")
            modifier.node_group, modifier[distance] = tree, metres
            cloud.modifiers.move(len(cloud.modifiers) - 1, 0)


if __name__ == "__main__":
    text = getattr(bpy.context.space_data, "text", None)
    open_package(Path(bpy.path.abspath(text.filepath) if text else __file__).resolve().parent)
