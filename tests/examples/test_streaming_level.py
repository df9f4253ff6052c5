from concurrent.futures import wait

from panda3d.core import NodePath

import plants
from examples.streaming_level import SIDE, Streamer
from tests.levels.making import level


def test_the_scene_holds_the_nine_areas_round_the_player():
    project, scene = level({"density": 0.1}, size=500), NodePath("render")
    streamer = Streamer(project, scene)
    for x in (1, 1 + SIDE):
        streamer.follow(x, 1)
        wait(streamer.areas.values())
        streamer.follow(x, 1)
    expected = plants.generate(project, area=(0, -SIDE, 3 * SIDE, 2 * SIDE)).instances()["position"]
    shown = [tuple(plant.get_pos(scene)) for plant in scene.find_all_matches("**/plant")]
    assert scene.get_num_children() == 9 and len(shown) > 300
    assert sorted(shown) == sorted(map(tuple, expected.tolist()))
