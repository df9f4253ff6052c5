"""Make the rigged stem that the import tests read, in Blender: `python scripts/blender_fixtures.py`.

It needs `bpy`. The tests hold the same figures, so change both together.
"""

import math
import shutil
import tempfile
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "fixtures" / "blender"
RINGS = [((0, 0, 0), 0.02), ((0.005, 0, 0.1), 0.012), ((0.03, 0.01, 0.2), 0.01)]  # centre, radius
BONES = {"root": ((0, 0, 0), (0.005, 0, 0.1)), "top": ((0.03, 0.01, 0.2), (0.06, 0.01, 0.24))}  # head, tail
EMPTY = (0.017, 0.0, 0.1)  # its arrow points along +X


def linked(name: str, data: Any) -> Any:
    item = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(item)
    return item


def rig() -> Any:
    """An armature that is moved, turned and scaled, as artists leave them."""
    armature = linked("Armature", bpy.data.armatures.new("Armature"))
    armature.location, armature.rotation_euler, armature.scale = (0.1, -0.2, 0.05), (0.3, 0, 1), (2, 2, 2)
    bpy.context.view_layer.update()
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    parent = None
    for name, ends in BONES.items():
        bone = armature.data.edit_bones.new(name)
        bone.head, bone.tail = (armature.matrix_world.inverted() @ Vector(end) for end in ends)
        bone.parent, parent = parent, bone
    bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def tube(name: str, sides: int, armature: Any, material: Any) -> None:
    angles = [math.tau * side / sides for side in range(sides)]
    points = [(x + r * math.cos(a), y + r * math.sin(a), z) for (x, y, z), r in RINGS for a in angles]
    cells = [(ring, side) for ring in range(len(RINGS) - 1) for side in range(sides)]
    steps = [(0, 0), (0, 1), (1, 1), (1, 0)]
    faces = [[(ring + up) * sides + (side + on) % sides for up, on in steps] for ring, side in cells]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    mesh.shade_smooth()
    mesh.materials.append(material)
    uvs = [((side + on) / sides, (ring + up) / 2) for ring, side in cells for up, on in steps]
    mesh.uv_layers.new().data.foreach_set("uv", [value for uv in uvs for value in uv])
    stem = linked(name, mesh)
    stem.parent, stem.matrix_parent_inverse = armature, armature.matrix_world.inverted()
    stem.vertex_groups.new(name="root").add(range(2 * sides), 1, "REPLACE")
    stem.vertex_groups.new(name="top").add(range(2 * sides, 3 * sides), 1, "REPLACE")
    stem.modifiers.new("Armature", "ARMATURE").object = armature


def bark() -> Any:
    """Red at the foot of the image and blue at its top."""
    image = bpy.data.images.new("bark", 2, 2)
    image.pixels = [1, 0, 0, 1] * 2 + [0, 0, 1, 1] * 2
    image.pack()
    material = bpy.data.materials.new("Bark")
    nodes = material.node_tree.nodes
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = image
    material.node_tree.links.new(texture.outputs["Color"], nodes["Principled BSDF"].inputs["Base Color"])
    return material


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    armature, material = rig(), bark()
    for name, sides in (("Stem", 12), ("Stem_LOD1", 8), ("Stem_LOD2", 4)):
        tube(name, sides, armature, material)
    side = linked("side", None)
    side.location, side.rotation_euler = EMPTY, (0, math.pi / 2, 0)
    FOLDER.mkdir(parents=True, exist_ok=True)
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / "stem.glb"))
    with tempfile.TemporaryDirectory() as elsewhere:  # an FBX records the folder that it was written in
        bpy.ops.export_scene.fbx(filepath=f"{elsewhere}/stem.fbx", path_mode="COPY", embed_textures=True)
        shutil.copy(f"{elsewhere}/stem.fbx", FOLDER)


if __name__ == "__main__":
    main()
