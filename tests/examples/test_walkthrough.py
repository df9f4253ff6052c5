"""The walk-through and the Panda3D wind shader, in a stock ShowBase in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

SCRIPT = """
import json
import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d import core
from examples.walkthrough import Walk, add_wind
from plants.export.panda_graph import scene_node
from tests.render.scenes import block, planted, red

core.load_prc_file_data("", "win-size 160 120\\naudio-library-name null")
game = ShowBase(windowType="offscreen")
game.clock.mode = core.ClockObject.M_slave

def look(time):
    game.clock.frame_time = time
    game.clock.frame_count += 1
    game.graphicsEngine.render_frame()
    pixels = np.frombuffer(game.win.get_screenshot().get_ram_image_as("RGB"), np.uint8)
    return pixels.reshape(120, 160, 3)[::-1].astype(int)

def drawn():
    culled = core.NodePath(game.camNode.get_display_region(0).make_cull_result_graph())
    geoms = [geom for path in culled.find_all_matches("**/+GeomNode") for geom in path.node().get_geoms()]
    return len(geoms), sum(geom.get_primitive(0).get_num_primitives() for geom in geoms)

walk = Walk(game)
found = {"swayed": float((np.abs(look(0) - look(1)).max(axis=2) > 20).mean()), "views": [drawn()]}
for distance in (8, 150):
    walk.stand(0, -distance)
    game.camera.look_at(0, 0, 0)
    look(1)
    found["views"].append(drawn())

walk.model.detach_node()
post = scene_node(planted(block((-0.2, -0.2, 0), (0.2, 0.2, 1)), [(0, 0, 0)]), "post")
post.reparent_to(game.render)
game.render.clear_fog()
game.camera.set_pos_hpr(0, -2, 0.5, 0, 0, 0)
found["fixed"] = look(0)[60, 80].tolist()
add_wind(post, (0.2, 0))
frames = [look(time) for time in (0, 1, 2, 3)]
found["shaded"] = frames[0][90, 80].tolist()
rows = np.flatnonzero(red(frames[0]).any(axis=1))[[5, -1]]
found["edges"] = [red(frame)[rows].argmax(axis=1).tolist() for frame in frames]
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def found():
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_the_forest_floor_takes_at_most_50_draw_calls_and_fewer_triangles_from_afar(found):
    calls, triangles = zip(*found["views"], strict=True)
    assert all(0 < count <= 50 for count in calls)
    assert triangles[-1] < 0.5 * triangles[0]


def test_the_forest_floor_sways(found):
    assert 0.02 < found["swayed"] < 0.9


def test_the_shader_sways_tips_and_leaves_roots_still(found):
    tips, roots = np.array(found["edges"]).T
    assert 5 < np.ptp(tips) < 25 and np.ptp(roots) <= 1


def test_the_shader_lights_a_model_as_panda_does_without_it(found):
    assert found["fixed"][0] > 100
    assert found["shaded"] == pytest.approx(found["fixed"], abs=3)
