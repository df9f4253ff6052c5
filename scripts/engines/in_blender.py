"""Draws views in Cycles, with a Python that has `bpy`: python in_blender.py VIEWS.json"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy  # isort: skip  (it brings mathutils)
from mathutils import Vector

_SAMPLES = 12


def load(model: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    (bpy.ops.wm.obj_import if model.endswith(".obj") else bpy.ops.import_scene.gltf)(filepath=model)
    scene = bpy.context.scene
    scene.render.engine, scene.render.film_transparent = "CYCLES", True
    scene.render.use_persistent_data = True
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.transparent_max_bounces = (
        _SAMPLES,
        False,
        64,
    )
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("sky")
    for name, data in (
        ("camera", bpy.data.cameras.new("camera")),
        ("sun", bpy.data.lights.new("sun", "SUN")),
    ):
        scene.collection.objects.link(bpy.data.objects.new(name, data))
    scene.camera = bpy.data.objects["camera"]
    bpy.ops.mesh.primitive_plane_add(size=400)
    bpy.context.object.name = "floor"
    bpy.context.object.data.materials.append(bpy.data.materials.new("floor"))


def draw(view: dict[str, Any]) -> None:
    scene, sun, floor = bpy.context.scene, bpy.data.objects["sun"], bpy.data.objects["floor"]
    scene.camera.location = view["eye"]
    scene.camera.rotation_euler = (
        (Vector(view["eye"]) - Vector(view["target"])).to_track_quat("Z", "Y").to_euler()
    )
    lens = scene.camera.data
    lens.sensor_fit, lens.clip_start = "VERTICAL", 0.01
    lens.lens = lens.sensor_height / 2 / math.tan(math.radians(view["fov"] / 2))
    sun.rotation_euler = Vector(view["to_sun"]).to_track_quat("Z", "Y").to_euler()
    sun.data.color, sun.data.energy = view["sun"], math.pi
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*view["ambient"], 1)
    floor.hide_render = not view["floor"]
    surface = floor.data.materials[0].node_tree.nodes["Principled BSDF"].inputs
    surface["Base Color"].default_value = (*(view["floor"] or (0, 0, 0)), 1)
    surface["Specular IOR Level"].default_value = 0
    scene.render.resolution_x, scene.render.resolution_y = view["size"]
    scene.render.filepath = view["picture"]
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    loaded = ""
    for each in json.loads(Path(sys.argv[1]).read_text()):
        if each["model"] != loaded:
            load(loaded := each["model"])
        draw(each)
