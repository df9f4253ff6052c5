import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from direct.showbase.MessengerGlobal import messenger
from direct.task.TaskManagerGlobal import taskMgr
from panda3d.core import CardMaker, NodePath, Point3, Texture
from pytest import approx

import plants
import plants.live

ROOT = Path(__file__).parent.parent


def frame():
    taskMgr.mgr.poll()


def size(model):
    low, high = model.get_tight_bounds()
    return tuple(high - low)


@pytest.fixture
def rebuilds(monkeypatch):
    """The nodes that ran in each rebuild."""
    runs, build = [], plants.live.Build

    def counted(*arguments, **more):
        made = build(*arguments, **more)
        runs.append(set(made.evaluator.ran))
        return made

    monkeypatch.setattr(plants.live, "Build", counted)
    return runs


@pytest.fixture
def box(rebuilds):
    live = plants.Live(plants.Project().add("Box").add("Transform").connect("Box", "Transform"))
    rebuilds.clear()
    yield live
    live.destroy()


def test_changes_within_a_frame_cause_one_rebuild_of_only_what_they_reach(box, rebuilds):
    scene = NodePath("scene")
    box.reparent_to(scene)
    for step in range(1, 6):
        box.set("Transform.size", step)
    box.set("Transform.scale", (1, 1, 2))
    assert size(scene) == (1, 1, 1)
    frame()
    frame()
    assert size(scene) == (5, 5, 10) and rebuilds == [{"Transform"}]


def test_a_change_made_by_a_games_task_shows_before_that_frame_is_drawn(box):
    drawn = []
    taskMgr.add(lambda task: box.set("Box.size", 3), "game")
    taskMgr.add(lambda task: drawn.append(size(box)), "draw", sort=50)
    frame()
    assert drawn == [(3, 3, 3)]


def test_an_untouched_model_has_no_task(box, rebuilds):
    idle = taskMgr.mgr.get_num_tasks()
    box.set("Transform.size", 1)
    assert taskMgr.mgr.get_num_tasks() == idle
    box.set("Transform.size", 2)
    assert taskMgr.mgr.get_num_tasks() == idle + 1
    box.update()
    box.update()
    assert taskMgr.mgr.get_num_tasks() == idle and len(rebuilds) == 1


def test_a_rebuild_keeps_the_texture_and_what_the_game_attached(box):
    lamp = box.attach_new_node("lamp")
    (texture,) = box.find_all_textures()
    box.set("Box.size", 2)
    frame()
    assert list(box.find_all_textures()) == [texture] and lamp.get_parent() == box
    assert box.find_all_matches("**/+GeomNode").get_num_paths() == 1


def test_events_set_what_they_are_bound_to_until_unbound(box):
    box.bind("stretch", "Box.size")
    box.bind("stretch", "Transform.scale")
    box.bind("tick", "Transform.size", lambda: 10)
    messenger.send("stretch", [1, 2, 3])
    messenger.send("tick")
    frame()
    assert size(box) == (10, 40, 90)
    box.unbind("stretch")
    messenger.send("stretch", [7])
    assert box.get("Box.size") == [1, 2, 3]
    box.destroy()
    assert not messenger.who_accepts("tick")


def test_a_model_that_the_game_has_removed_stops_listening(box, rebuilds):
    box.bind("resize", "Box.size")
    box.remove_node()
    messenger.send("resize", [2])
    frame()
    assert not rebuilds and not messenger.who_accepts("resize")


def test_mistakes_raise_where_the_game_can_catch_them_and_are_logged_where_it_cannot(box, caplog):
    with pytest.raises(plants.SporelingError, match="Did you mean 'size'"):
        box.bind("event", "Box.sise")
    with pytest.raises(plants.SporelingError, match="outside the limits"):
        box.set("Box.size", -1)
    box.bind("resize", "Box.size")
    messenger.send("resize", [-1])
    box.set("Box.divisions", 10_000)
    frame()
    assert "outside the limits" in caplog.text and "over the limit" in str(box.error)
    assert size(box) == (1, 1, 1)
    box.set("Box.divisions", 1)
    frame()
    assert box.error is None


def test_a_point_list_and_a_new_roll_can_be_handed_in():
    ramp = plants.Live("skate-ramp")
    for points in ([Point3(0, 0, 0), Point3(0, 20, 0)], np.array([[0, 0, 0], [0, 30, 0]])):
        ramp.set("Path.points", points)
        frame()
        assert size(ramp)[1] == approx(points[1][1], abs=0.1)
    ramp.project = ramp.project.randomised(3)
    frame()
    assert size(ramp) == approx(size(plants.generate(ramp.project).to_panda()))


def card():
    maker, texture = CardMaker("card"), Texture("paint")
    maker.set_frame(0, 1, 0, 2)
    texture.setup_2d_texture(1, 1, Texture.T_unsigned_byte, Texture.F_rgb)
    texture.set_ram_image(bytes([30, 20, 10]))
    model = NodePath(maker.generate())
    model.set_texture(texture)
    model.set_scale(2)
    return model


@pytest.mark.parametrize(
    ("mesh", "expected"),
    [
        (card, (2, 0, 4)),
        (lambda: plants.generate(plants.Project().add("Box", size=(1, 2, 3))), (1, 2, 3)),
        (lambda: (np.eye(3) * 2, np.array([[0, 1, 2]])), (2, 2, 2)),
        (
            lambda: ([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 5)], [(0, 1, 2, 3), (0, 1, 4)]),
            (1, 1, 5),
        ),
    ],
)
def test_a_mesh_can_stand_in_for_a_model_file(mesh, expected):
    project = (
        plants.Project().add("Import Model", "Model").add("Transform", size=10).connect("Model", "Transform")
    )
    live = plants.Live(project)
    live.set("Model.file", mesh())
    live.update()
    assert size(live) == approx(np.multiply(expected, 10)) and not live.warnings
    if mesh is card:
        assert bytes(live.find_all_textures()[0].get_ram_image()) == bytes([30, 20, 10])


@pytest.mark.parametrize(
    "mesh",
    [
        (np.eye(3), [(0, 1, 3)]),
        (np.eye(3), [(0, 1, -1)]),
        (np.eye(3), [(0, 1)]),
        (np.eye(3), np.array([0, 1, 2])),
        (np.eye(3), [(0, 1, 1.5)]),
        (np.eye(3) * np.nan, [(0, 1, 2)]),
        ([(0, 0), (1, 0), (0, 1)], [(0, 1, 2)]),
        (None, None),
        NodePath(),
        7,
    ],
)
def test_a_bad_mesh_is_refused_with_the_settings_name(mesh):
    with pytest.raises(plants.SporelingError, match=r"^Model: file: "):
        plants.Live(plants.Project().add("Import Model", "Model")).set("Model.file", mesh)


EXAMPLES = """
from direct.showbase.ShowBase import ShowBase
from examples import growing_mushroom, skate_ramp

game = ShowBase(windowType="none")
game.a2dTopLeft = game.aspect2d

def top(model):
    game.taskMgr.step()
    return model.get_tight_bounds()[1].z

mushroom, life = growing_mushroom.start(game)
life.pause()
young = top(mushroom)
life.set_t(growing_mushroom.SECONDS)
print(top(mushroom) / young)

ramp, sliders = skate_ramp.start(game)
low, path = top(ramp), ramp.get("Path.points")
sliders["height"]["value"] += 0.5
game.messenger.send("new-path")
print(top(ramp) - low, int(ramp.get("Path.points") != path))
"""


def test_the_examples_grow_and_follow_their_sliders_in_a_real_showbase():
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", EXAMPLES], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    growth, rise, rerouted = map(float, done.stdout.split()[-3:])
    assert growth > 1.5 and rise == approx(0.5, abs=1e-3) and rerouted


def test_it_can_show_hero_detail():
    project = plants.load("porcini").set("Seed.count", 1)
    nodes = plants.Live(project, detail="hero").find_all_matches("**/+GeomNode")
    drawn = sum(geom.get_primitive(0).get_num_faces() for node in nodes for geom in node.node().get_geoms())
    assert drawn == plants.generate(project, detail="hero").triangles > 5 * plants.generate(project).triangles
