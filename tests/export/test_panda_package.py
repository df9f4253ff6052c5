"""Panda3D's package, in a game that cannot import Sporeling; and the same drawing in memory."""

import gc
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from panda3d import core
from PIL import Image

import plants
from plants import SporelingError
from plants.export.packages.panda3d.runtime import batches, foliage
from plants.export.packages.panda3d.runtime.placements import RECORD
from scripts.engines.panda_package import measured
from scripts.engines.stock_python import run_stock
from tests.levels.making import hilly, level

PIPELINES = ("generator", "simplepbr")
PLAIN = {"gpu_instancing": True, "lods": 1, "impostors": False}
SHRUB = (3, -4)


@pytest.fixture(scope="module")
def wood(tmp_path_factory):
    """Thousands of shrubs round a stage, which has one more and two posts 3 m tall."""
    project = plants.Project().add("Level", size=200).add("Layer", "Posts", density=0, variants=1, sink=0)
    project = project.add("Box", size=(1, 1, 6)).connect("Box", "Posts").connect("Posts", "Level")
    project = project.add_layer("shrub", "Shrubs", density=0.5, variants=1, draw_distance=200)
    project = project.add_clearing([(-14, -14), (14, -14), (14, 14), (-14, 14)])
    for node, place in (("Posts", (-5, 4)), ("Posts", (-5, -4)), ("Shrubs", SHRUB)):
        project = project.place_plant(node, place, 0, 1)
    folder = tmp_path_factory.mktemp("panda")
    report = plants.generate_files(project, folder / "wood", preset="panda3d", texture_size=256)
    return SimpleNamespace(report=report, folder=Path(shutil.move(folder / "wood", folder / "moved é")))


@pytest.fixture(scope="module")
def played(wood, tmp_path_factory):
    @cache
    def play(pipeline):
        folder = tmp_path_factory.mktemp(pipeline)
        said = run_stock(Path(__file__).with_name("panda_game.py"), wood.folder, pipeline, str(folder))
        pictures = {path.stem: np.array(Image.open(path).convert("RGB"), int) for path in folder.iterdir()}
        return json.loads(said.splitlines()[-1]) | pictures

    return play


def near(picture, x, y, pixels=2):
    """The part of a picture of the stage that is round a place."""
    row, column = round(64 - 8 * y), round(64 + 8 * x)
    return picture[row - pixels : row + pixels, column - pixels : column + pixels]


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_plants_and_a_games_own_things_shadow_each_other(played, pipeline):
    seen = played(pipeline)
    assert seen["importable"] == []
    assert near(seen["stage"], -5, 4).min() > 100  # the top of a post
    ground, floor, roof = ((-3, -4), (-3, -2)), ((-2.5, 4), (-2.5, 4.75)), ((5, 4), (5, 2))
    for shaded, lit in (ground, floor, roof):
        assert near(seen["stage"], *shaded).max() < 10 and near(seen["stage"], *lit)[..., 1].min() > 60


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_the_plant_on_a_ray_goes_with_its_shadow_and_its_collider(played, pipeline):
    seen = played(pipeline)
    plant, point, distance = seen["hit"]
    assert plant[:4] == ["Posts", "Posts", 0, [-5, 4, 0]]
    assert [*point, distance] == pytest.approx([-5.5, 4, 1, 1.5], abs=1e-3)
    assert (seen["removals"], seen["touched"], seen["hit again"]) == ([True, False], [["Posts"], []], None)
    for place in ((-5, 4), (-3.75, 4)):
        red, green, _ = near(seen["removed"], *place).mean(axis=(0, 1))
        assert green > max(red + 10, 60)
    assert np.array_equal(seen["removed"][64:], seen["stage"][64:])


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_wind_moves_the_shrub_and_nothing_else(played, pipeline):
    seen = played(pipeline)
    moved = np.abs(seen["gale"] - seen["gale later"]).max(axis=2) > 20
    assert np.array_equal(seen["calm"], seen["calm later"])
    assert near(moved, *SHRUB, 20).sum() == moved.sum() > 20


def test_light_from_behind_comes_through_leaves_alone(played):
    green = played("generator")["from below"][..., 1]
    assert near(green, *SHRUB, 20).sum() == green.sum()
    assert np.percentile(green[green > 0], 25) > 50


def test_a_spotlight_and_a_point_light_each_cast_their_own_shadow(played):
    picture = played("generator")["lamps"]
    expected = {(-3, -6): [1, 0, 1], (-7, -4): [1, 0, 0], (-5, -2.9): [0, 0, 1], (-2, 0): [0, 0, 1]}
    assert {place: (near(picture, *place).mean(axis=(0, 1)) > 8).tolist() for place in expected} == expected


def test_each_level_takes_over_with_a_like_outline_and_brightness(played):
    pictures = [played("generator")[f"level {level}"] for level in range(4)]
    covers = [(picture != (255, 0, 255)).any(axis=2) for picture in pictures]
    greens = [picture[cover, 1].mean() for picture, cover in zip(pictures, covers, strict=True)]
    for number in range(3):
        this, next_one = covers[number : number + 2]
        assert 0.6 < (this & next_one).sum() / (this | next_one).sum() < 1
        assert greens[number + 1] == pytest.approx(greens[number], rel=0.2)


def test_a_walker_sees_a_wood_within_the_budget(wood):
    found = measured(wood.folder, [(0, 0), (40, 40)], size=(64, 36))
    assert wood.report.placed > 5000 and wood.report.triangles > 10_000_000
    assert 100_000 < found["triangles"] < 2_000_000 and found["calls"] < 100


def test_a_walk_starts_on_a_ground_that_lies_far_off(tmp_path):
    project = level({"density": 1}, size=8, centre=(500_100, 4_000_050, 30), ground_material="own")
    plants.generate_files(project, tmp_path / "far", preset="panda3d", lods=1, impostors=False)
    start = measured(tmp_path / "far", (), size=(64, 36))["start"]
    assert start == pytest.approx([500_100, 4_000_050, 30], abs=0.01)


def test_a_package_that_is_not_whole_says_so(wood, tmp_path):
    folder = shutil.copytree(wood.folder, tmp_path / "copy")
    next((folder / "variants").iterdir()).unlink()
    with pytest.raises(FileNotFoundError, match=r"\.bam is missing"):
        foliage.load(folder)
    (folder / "foliage.json").write_text('{"format": 99}')
    with pytest.raises(ValueError, match="another version"):
        foliage.load(folder)


def records_of(geom):
    return list(RECORD.iter_unpack(geom.get_vertex_data().get_array(1).get_handle().get_data()))


def drawn(model, x=0, y=0):
    """The ids of the plants that are sent to the graphics card for a camera at a place, and the Geoms."""
    camera = model.get_top().attach_new_node("camera")
    camera.set_pos(model, x, y, 1.7)
    model.follow(camera)
    model.update()
    ids, geoms = [], []
    for path in model.find_all_matches("**/+GeomNode"):
        if not path.name.startswith("ground"):
            geoms.append(geom := path.node().get_geom(0))
            records = records_of(geom)
            assert path.get_instance_count() == len(records)
            ids += [record[0] for record in records if record[8]]
    return ids, geoms


def test_a_walk_across_blocks_never_misses_a_plant_in_range():
    patch = plants.generate(level({"density": 0.2, "draw_distance": 20}, size=300, ground_material="own"))
    model, whole = patch.to_panda(terrain=False, **PLAIN), patch.instances()
    for along in np.arange(105, 140, 0.9).tolist():
        gaps = np.hypot(*(whole["position"][:, :2] - (along, -along)).T)
        ids, _ = drawn(model, along, -along)
        assert set(whole["id"][gaps < 19.9]) <= set(ids) <= set(whole["id"][gaps < 30])
        assert len(ids) == len(set(ids)) > 50


@pytest.mark.parametrize("piece", [1, 100], ids=["one by one", "several together"])
def test_no_plant_reaches_out_of_the_bounds_that_its_tile_is_culled_by(monkeypatch, piece):
    monkeypatch.setattr(batches, "_PIECE", piece)
    monkeypatch.setattr(batches, "_HEAVY", 1000)
    project = level({"density": 0.2, "variants": 1, "draw_distance": 30, "scale": 1}, size=80).set(
        "A box.size", 3
    )
    _, geoms = drawn(plants.generate(project).to_panda(terrain=False, **PLAIN), 3, -2)
    assert len(geoms) > 8
    for geom in geoms:
        for _, x, y, z, *_ in records_of(geom):
            for turn in np.arange(0, 6.3, 0.5):
                corner = core.Point3(x + 2.12 * np.cos(turn), y + 2.12 * np.sin(turn), z + 1.5)
                assert geom.get_bounds().contains(corner)


@pytest.fixture(scope="module")
def hill():
    project = level(
        {"density": 1, "variants": 1, "sink": 0, "draw_distance": 50}, size=20, ground_material="own"
    )
    return hilly(project, size=20, height=2, resolution=21)


def test_areas_made_on_a_thread_add_up_and_share_their_vertices(hill):
    def make(area):
        return plants.generate(hill, area=area).to_panda(**PLAIN)

    with ThreadPoolExecutor(1) as worker:
        halves = list(worker.map(make, [(-10, -10, 0, 10), (0, -10, 10, 10)]))
    (west, one), (east, other) = map(drawn, halves)
    assert sorted(west + east) == sorted(plants.generate(hill).instances()["id"])
    assert one[0].get_vertex_data().get_array(0).this == other[0].get_vertex_data().get_array(0).this
    x, y, z = halves[1].plants_near((5, 0), 3)[0].position
    assert (
        halves[1].ground_height(x, y) == pytest.approx(z, abs=0.05) and halves[0].ground_height(x, y) is None
    )


def test_a_live_level_keeps_its_wind_and_removals_through_an_edit(hill):
    live = plants.Live(hill, **PLAIN)
    live.model.wind, plant = (0.25, 0), live.model.plants_near((0, 0), 3)[0]
    assert live.model.remove_plant(plant)
    for density in (0, 1):
        live.set("A.density", density)
        live.update()
    assert live.model.wind == (0.25, 0) and live.get_num_children() == 1
    assert set(drawn(live.model)[0]) == set(plants.generate(hill).instances()["id"]) - {plant.id}


def test_a_patch_is_instanced_too_and_leaves_no_task_behind(boxes):
    tasks = core.AsyncTaskManager.get_global_ptr()
    patch = plants.generate(boxes.set("Seed.variants", 2))
    model = patch.to_panda(gpu_instancing=True)
    model.reparent_to(scene := core.NodePath("scene"))
    ids, geoms = drawn(model)
    assert sorted(ids) == sorted(plant.id for plant in patch.placements) and len(geoms) == 2
    gc.collect()
    tasks.poll()
    before = len(tasks.find_tasks("foliage"))
    model.remove_node()
    del model
    tasks.poll()
    assert len(tasks.find_tasks("foliage")) == before - 1 and not scene.find("foliage")


def test_what_a_model_in_memory_cannot_be_is_refused(boxes):
    with pytest.raises(SporelingError, match=r"A package is a folder.*gpu_instancing=True"):
        plants.generate(boxes).to_panda(layout="package", preset="panda3d")
    with pytest.raises(SporelingError, match="lods only with gpu_instancing=True"):
        plants.Live(boxes, lods=3)


@pytest.mark.parametrize("layout", ["merged", "instanced"])
def test_a_plain_bam_says_which_layer_each_mesh_came_from(tmp_path, layout):
    project = level({"density": 0.1}, {"density": 0.3}, size=10)
    plants.generate_files(project, tmp_path / "a.bam", layout=layout)
    model = core.NodePath(core.Loader.get_global_ptr().load_sync(core.Filename(tmp_path / "a.bam")))
    faces = dict.fromkeys("AB", 0)
    for path in model.find_all_matches("**/+GeomNode"):
        faces[path.get_net_tag("node")] += path.node().get_geom(0).get_primitive(0).get_num_faces()
    nodes = list(plants.generate(project).instances()["node"])
    assert faces == {node: 12 * nodes.count(node) for node in "AB"}
