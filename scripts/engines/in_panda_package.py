"""Measures and draws a package through its own walk.py. `panda_package` runs this, in a Python with only Panda3D."""

import json
import sys
import time
from importlib import import_module
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d import core


def submitted(region: core.DisplayRegion) -> tuple[int, int]:
    """The triangles and draw calls that Panda3D's own culling left for the last frame."""
    triangles = calls = 0
    for path in core.NodePath(region.make_cull_result_graph()).find_all_matches("**/+GeomNode"):
        shader = path.get_state().get_attrib(core.ShaderAttrib)
        copies = max(shader.get_instance_count(), 1) if shader else 1
        for geom in path.node().get_geoms():
            calls += geom.get_num_primitives()
            triangles += copies * sum(primitive.get_num_faces() for primitive in geom.get_primitives())
    return triangles, calls


def figures(game: ShowBase, walk: Any, stances: list[list[float]]) -> dict[str, Any]:
    region = game.cam.node().get_display_region(0)
    region.set_draw_callback(core.PythonCallbackObject(lambda _: None))  # culled, but not drawn
    walk.sun.node().set_shadow_caster(False)
    counts = []
    for x, y in stances:
        for bearing in range(0, 360, 45):
            walk.stand(x, y, bearing)
            game.task_mgr.step()
            counts.append(submitted(region))
    walk.stand(*stances[0], 30)
    game.task_mgr.step()
    times = []
    for _ in range(300):  # at 5 m a second and 60 frames a second
        walk.body.set_y(walk.body, 5 / 60)
        start = time.thread_time()
        walk.plants.update()
        times.append(1000 * (time.thread_time() - start))
    start = time.thread_time()
    for _ in range(50):
        game.cTrav.traverse(game.render)
    triangles, calls = map(max, zip(*counts, strict=True))
    return {
        "triangles": triangles,
        "calls": calls,
        "update, mean ms": round(sum(times) / len(times), 2),
        "update, worst ms": round(max(times), 2),
        "collisions, ms": round(1000 * (time.thread_time() - start) / 50, 2),
    }


def main(task: dict[str, Any]) -> None:
    settings = "load-display pandagl\naudio-library-name null\nsync-video false\nwin-size {} {}"
    core.load_prc_file_data("", settings.format(*task["size"]))
    game = ShowBase(windowType="offscreen")
    start = time.process_time()
    walk = import_module("walk").Walk(game)
    loading = time.process_time() - start
    place = [round(sum(pair), 2) for pair in zip(walk.plants.origin, walk.body.get_pos(), strict=True)]
    for number, (file, stance) in enumerate(task["pictures"].items()):
        walk.stand(*stance)
        for _ in range(1 if number else 2):  # shadows start a frame late
            game.task_mgr.step()
        game.win.save_screenshot(core.Filename.from_os_specific(file))
    found = figures(game, walk, task["stances"]) if task["stances"] else {}
    print(json.dumps(found | {"loading, s": round(loading, 2), "start": place}))
    game.destroy()


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
