"""Blender's side of `check_blender`, for a Python that has `bpy`: python blender_checks.py ORDERS.json"""

import json
import runpy
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np

_IMPORTERS = {
    "fbx": lambda path: bpy.ops.wm.fbx_import(filepath=path),
    "legacy fbx": lambda path: bpy.ops.import_scene.fbx(filepath=path),
    "usd": lambda path: bpy.ops.wm.usd_import(filepath=path),
}


def measure(path: str, importer: str) -> dict[str, Any]:
    """What is drawn: each level's triangles, the box round the first, and the images that its materials use."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    _IMPORTERS[importer](path)
    triangles: dict[int, int] = {}
    corners = []
    for copy in bpy.context.evaluated_depsgraph_get().object_instances:
        name, mesh = copy.object.name, copy.object.data
        if copy.object.type == "MESH" and not name.startswith("UCX_") and "_Collider" not in name:
            level = int(name.partition("_LOD")[2][:1] or 0)
            triangles[level] = triangles.get(level, 0) + len(mesh.loop_triangles)
            if not level:
                mesh.vertices.foreach_get("co", points := np.empty(3 * len(mesh.vertices), np.float32))
                matrix = np.array(copy.matrix_world)
                placed = points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
                corners += [placed.min(axis=0), placed.max(axis=0)]
    surfaces = [
        node for each in bpy.data.materials for node in each.node_tree.nodes if node.type == "BSDF_PRINCIPLED"
    ]
    return {
        "triangles": [triangles[level] for level in sorted(triangles)],
        "box": [np.min(corners, axis=0).tolist(), np.max(corners, axis=0).tolist()],
        "images": [sum(image.size) > 0 for image in bpy.data.images],
        "wired": sorted({socket.name for node in surfaces for socket in node.inputs if socket.links}),
    }


def picture(package: str, path: str, stance: list[float], size: list[int], samples: int) -> dict[str, Any]:
    """Opens a package with its own script, and draws it."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    script = runpy.run_path(str(Path(package, "open_in_blender.py")))
    scene = script["open_package"](Path(package))
    script["stand"](scene, *stance)
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        graph = bpy.context.evaluated_depsgraph_get()
        shown = sum(copy.is_instance and copy.object.type == "MESH" for copy in graph.object_instances)
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.filepath, scene.cycles.samples = path, samples
    bpy.ops.render.render(write_still=True, scene=scene.name)
    plants = sum(len(each.data.points) for each in scene.objects if each.type == "POINTCLOUD")
    return {"plants": plants, "shown": shown, "objects": len(scene.objects)}


if __name__ == "__main__":
    orders = Path(sys.argv[1])
    jobs: dict[str, Any] = {"measure": measure, "picture": picture}
    orders.write_text(
        json.dumps([jobs[job](*arguments) for job, *arguments in json.loads(orders.read_text())])
    )
