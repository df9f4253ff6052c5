"""The shipped shaders against the manual's formula, vertex by vertex."""

import re
from pathlib import Path

import numpy as np
import pytest
from panda3d import core

import plants
from plants.geometry.combine import merge
from plants.render import thread
from plants.render.camera import Camera
from plants.render.canvas import new_canvas
from plants.render.scene_index import SceneIndex
from plants.render.shot import Shot
from plants.scene.bake import bake
from tests.export.read_back import load_panda
from tests.render.scenes import block, planted, red
from tests.wind.manual import vertices
from tests.wind.probe import shaded_offsets

PLANTS = Path(plants.__file__).parent
SHADER = PLANTS / "export" / "shaders" / "wind.vert"
OLD_SHADER = Path(__file__).parents[1] / "fixtures" / "wind-release-1.vert"
TIMES = [0, 1.3, 4.1]
BREEZE = (0.05, 0)


@pytest.fixture(scope="module")
def shaded(grove, herbs, tmp_path_factory):
    """By name, a file's vertices and how far the shader moved them."""
    folder = tmp_path_factory.mktemp("shaded")
    plants.generate(grove).export(folder / "grove.bam", folder / "grove.egg", layout="instanced")
    # With a normal map, whose texture stage follows the wind's.
    plants.generate(herbs[0]).export(folder / "clover.bam", folder / "clover.egg")
    (folder / "old.egg").write_text(
        re.sub(r"<AUX> wind_motion {.*?}", "", (folder / "grove.egg").read_text())
    )
    runs = {
        name: (folder / name, SHADER, BREEZE)
        for name in ("grove.bam", "grove.egg", "clover.bam", "clover.egg")
    }
    runs |= {
        "gale": (folder / "grove.bam", SHADER, (0, 0.15)),
        "calm": (folder / "grove.bam", SHADER, (0, 0)),
        "old file": (folder / "old.egg", SHADER, (0.02, 0)),
        "old shader": (folder / "grove.egg", OLD_SHADER, (0.02, 0)),
    }
    # An egg's vertices come in another order each time that it is loaded.
    for egg in folder.glob("*.egg"):
        load_panda(egg).write_bam_file(core.Filename.from_os_specific(f"{egg}.bam"))
    runs = {name: (Path(str(f).replace(".egg", ".egg.bam")), *rest) for name, (f, *rest) in runs.items()}
    moved = shaded_offsets(list(runs.values()), TIMES, folder)
    return {name: (vertices(run[0]), each) for (name, run), each in zip(runs.items(), moved, strict=True)}


@pytest.mark.parametrize("name", ["grove.bam", "grove.egg", "clover.bam", "clover.egg"])
def test_the_panda_shader_moves_each_vertex_as_the_manual_says(shaded, name):
    found, moved = shaded[name]
    expected = np.array([found.offsets(time) for time in TIMES])
    assert np.abs(moved - expected).max() < 1e-3 * np.abs(expected).max()


def test_the_wind_vector_turns_and_scales_all_three_motions(shaded):
    x, y, z = np.moveaxis(shaded["grove.bam"][1], 2, 0)
    assert np.abs(shaded["gale"][1] - 3 * np.dstack([-y, x, z])).max() < 1e-4
    assert np.abs(shaded["calm"][1]).max() < 1e-5


@pytest.mark.parametrize("name", ["old file", "old shader"])
def test_the_first_releases_files_and_shader_move_as_they_did(shaded, name):
    found, moved = shaded[name]
    (weight, phase), time = found.second.T, TIMES[1]
    turn = 2 * np.pi * phase + found.node[:, :2] @ (7.3, 5.1)
    along, across = (
        0.6 * np.sin(1.7 * time + turn) + 0.4 * np.sin(0.6 * time),
        0.3 * np.sin(2.3 * time + 2 * turn),
    )
    assert np.abs(moved[1] - 0.02 * weight[:, None] * np.column_stack([along, across, 0 * turn])).max() < 5e-5
    assert np.abs(moved[1]).max() > 0.005


def test_the_viewport_and_godot_have_the_panda_shaders_functions():
    def functions(path):
        found = re.findall(r"^vec\d (?:trunk|breeze)\(.*?^}", path.read_text(), re.DOTALL | re.MULTILINE)
        return [text.split() for text in found]

    trunk, breeze = functions(SHADER)
    assert functions(PLANTS / "render" / "shaders" / "plant.vert") == [trunk, breeze]
    assert functions(SHADER.with_name("wind_godot4.gdshader")) == [trunk, breeze]
    assert functions(SHADER.with_name("wind_godot3.shader")) == [trunk]


@pytest.fixture
def frames():
    canvas = thread.submit(new_canvas).result()

    def draw(scene, camera, times, **options):
        index = SceneIndex(scene)
        shots = [Shot(camera, (160, 160), sample=None, wind=time, **options) for time in times]
        return [thread.submit(lambda s=shot: canvas.draw(index, s)).result()[..., 2::-1] for shot in shots]

    yield draw
    thread.submit(canvas.close).result()


@pytest.mark.parametrize("shared", [True, False])
def test_the_viewport_sways_a_small_plant_less_than_a_large_one_beside_it(frames, shared):
    scene = planted(block((-0.05, -0.05, 0), (0.05, 0.05, 1)), [(0, 0, 0), (0.15, 0, 0.8)], shared, [1, 0.2])
    camera = Camera((0.05, 0, 0.95), 0.7, azimuth=0, elevation=0)
    rows = np.array([red(frame)[70] for frame in frames(scene, camera, np.arange(0, 11, 0.7), ground=False)])
    large, small = np.ptp(rows.argmax(axis=1)), np.ptp(rows[:, ::-1].argmax(axis=1))
    assert small >= 3 and 3.5 < large / small < 6.5


@pytest.mark.parametrize("column", ["_sway", "_flutter"])
def test_limbs_and_leaves_move_in_the_viewport_and_so_do_their_shadows(frames, column):
    amounts = {"_sway": np.full((8, 2), 0.2, np.float32), "_flutter": np.full(8, 0.4, np.float32)}
    hovering = block((-0.3, -0.3, -0.6), (0.3, 0.3, 0)).with_points(**{column: amounts[column]})
    post = block((-1.5, 0, -2), (-1.45, 0.05, -1.9))

    first, second = frames(bake(merge([hovering, post])), Camera((0, 0, -1.5), 9, 0, 40), [0.5, 2.0])
    assert (red(first) != red(second)).sum() > 25
    floor = ~red(first) & ~red(second)
    assert (np.abs(first.astype(int) - second).max(axis=2)[floor] > 15).sum() > 25
