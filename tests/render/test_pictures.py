import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from plants import SporelingError
from plants.geometry.combine import merge
from plants.geometry.material import Material
from plants.geometry.model import Chains, Geometry
from plants.render.camera import Camera
from plants.render.pictures import contact_sheet, picture
from plants.scene.bake import bake
from plants.scene.scene import Scene
from tests.render.scenes import block, leaf, planted, red

FRONT = {"azimuth": 0, "elevation": 0, "ground": False}
ROOT = Path(__file__).parents[2]


def brightness(image):
    return np.asarray(image.convert("L")).astype(int)


@pytest.mark.parametrize("size", [(120, 60), (60, 120)])
@pytest.mark.parametrize("elevation", [-40, 24, 90])
def test_everything_is_in_the_frame_and_fills_it(size, elevation):
    scene = planted(block(), [(100, 50, 0), (103, 52, 0), (101, 54, 0)])
    rows, columns = np.nonzero(red(picture(scene, size, elevation=elevation)))
    margins = np.array([[columns.min(), size[0] - 1 - columns.max()], [rows.min(), size[1] - 1 - rows.max()]])
    assert margins.min() >= 2
    assert (margins.sum(axis=1) / size).min() < 0.14
    assert np.abs(margins[:, 0] - margins[:, 1]).max() <= 2


def test_a_plant_of_2_cm_and_one_of_50_m_are_lit_alike():
    small, large = (picture(planted(block(), [(0, 0, 0)], scales=s), (80, 80)) for s in (0.02, 50))
    assert np.abs(brightness(small) - brightness(large)).mean() < 0.5


def test_a_block_casts_a_soft_shadow_away_from_the_sun():
    camera = Camera((0, 0, 0), 9, azimuth=0, elevation=89)
    light = brightness(picture(bake(block((-0.3, -0.3, 0), (0.3, 0.3, 1.5))), (200, 200), camera=camera))
    # The sun is over the viewer's left shoulder, and a metre is 41 pixels.
    assert light[81, 136] < 0.8 * light[119, 64]
    across = light[85:103, 146]
    between = (across > across[0] + 4) & (across < across.max() - 4)
    assert between.sum() >= 3


def test_sunlit_paint_keeps_its_colour():
    paint = Material("paint", (0.5, 0.5, 0.5), roughness=1)
    top = picture(bake(block(material=paint)), (32, 32), elevation=89).getpixel((16, 16))
    # Light worked in sRGB, or a texture read as linear, would be 40 or more away.
    assert np.abs(np.array(top) - 128).max() < 25
    assert np.ptp(top) < 8


def test_vertex_colour_multiplies_in_linear_light():
    grey = block(material=Material("grey", (0.6, 0.6, 0.6), roughness=1))
    halved = grey.with_points(colour=np.full((8, 3), 0.5, np.float32))
    full, half = (
        picture(bake(mesh), (32, 32), elevation=89).getpixel((16, 16))[1] for mesh in (grey, halved)
    )
    assert (half / full) ** 2.2 == pytest.approx(0.5, abs=0.04)


def test_edges_are_anti_aliased():
    reds = np.asarray(picture(bake(block()), (64, 64), ground=False))[..., 0]
    assert ((reds > 50) & (reds < 90)).sum() > 25


def test_cut_outs_have_holes_and_two_sided_leaves_show_from_behind():
    front = red(picture(bake(leaf()), (40, 40), **FRONT))
    assert front[20, 30] and not front[20, 10]
    behind = {**FRONT, "azimuth": 180}
    back = red(picture(bake(leaf()), (40, 40), **behind))
    assert back[20, 10] and not back[20, 30]
    assert not red(picture(bake(leaf(two_sided=False)), (40, 40), **behind)).any()


def test_instanced_plants_look_the_same_as_merged_ones():
    places = [(0, 0, 0), (2, 1, 0), (-1, 2, 0)]
    shared, unique = (
        picture(planted(block(), places, kind, [1, 0.5, 2]), (96, 64)) for kind in (True, False)
    )
    assert red(shared).sum() > 500
    assert np.abs(brightness(shared) - brightness(unique)).max() <= 8


def test_a_close_up_is_of_a_plant_and_not_of_the_bare_middle():
    scene = planted(block(), [(-9, 0, 0), (9, 0, 0)])
    assert red(picture(scene, (48, 48), zoom=8))[24, 24]


def test_the_backdrop_shows_but_is_not_framed():
    ground = block((-30, -30, -1), (30, 30, 0), Material("blue", (0.1, 0.1, 0.9)))
    image = picture(bake(merge([block(), ground.with_faces(backdrop=np.ones(6, bool))])), (48, 48))
    assert red(image).mean() > 0.4
    assert image.getpixel((1, 46))[2] > 150


def test_loose_points_and_lines_show():
    points = Geometry.of([(-1, 0, 0), (1, 0, 0), (0, 0, 1), (0, 0, 0.5)])
    wire = replace(points, lines=Chains.of([(0, 1), (0, 2)]))
    pixels = np.asarray(picture(bake(wire), (200, 100), **FRONT)).astype(int)
    assert (pixels[85:, 100, 2] > 90).any()  # the blue wire along the bottom
    assert (pixels[45:55, 95:105, 0] > 150).any()  # the orange bead in the middle


def test_wireframe_draws_the_diagonal_of_a_face():
    plain, wired = (
        brightness(picture(bake(block()), (64, 64), **FRONT, wireframe=on)) for on in (False, True)
    )
    darker = (plain - wired)[10:54, 10:54] > 5
    assert darker.any(axis=1).all() and darker.mean() < 0.15


@pytest.mark.parametrize("scene", [Scene(), bake(Geometry.of([(1, 2, 3)])), planted(Geometry(), [(0, 0, 0)])])
def test_next_to_nothing_still_gives_a_picture(scene):
    image = picture(scene, (20, 10))
    assert image.size == (20, 10) and brightness(image).min() > 20


@pytest.mark.parametrize(
    "options", [{"size": (0, 5)}, {"size": (5, 10**5)}, {"zoom": 0}, {"azimuth": np.nan}]
)
def test_absurd_options_are_refused(options):
    with pytest.raises(SporelingError, match="picture's"):
        picture(Scene(), **options)


def test_threads_that_ask_at_once_each_get_their_own_picture():
    scenes = [bake(block(material=Material("paint", (share, 0, 0)))) for share in (0.2, 0.4, 0.6, 0.8)]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda scene: picture(scene, (16, 16)).tobytes(), scenes))
    assert together == [picture(scene, (16, 16)).tobytes() for scene in scenes]
    assert len(set(together)) == 4


def test_a_contact_sheet_puts_each_picture_over_its_label():
    images = [Image.new("RGB", (60, 40), (50 * number + 50, 0, 0)) for number in range(3)]
    sheet = np.asarray(contact_sheet(images, ["", "two\nlines " * 20, "é"], columns=2))
    down = sheet.shape[0] // 2
    assert [sheet[y, x, 0] for x, y in ((30, 20), (95, 20), (30, down + 20))] == [50, 100, 150]
    assert sheet[44:down, 70:, 1].max() > 150 > sheet[44:down, :64, 1].max()


def run(script, *before, **environment):
    done = subprocess.run(
        [*before, sys.executable, "-c", f"from tests.render.scenes import *\n{script}"],
        cwd=ROOT,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1].split()


DRAW = """
from plants.render.device import best_device
from plants.render.pictures import picture
seen = red(picture(planted(leaf(), [(0, 0, 0)]), (40, 40), azimuth=0, elevation=0))
print(seen[20, 30], seen[20, 10], best_device().pipe.get_type())
"""


def test_with_no_usable_gl_there_is_a_plainer_picture():
    old = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "120"}
    environment = old if sys.platform == "linux" else {"SPORELING_RENDERER": "p3tinydisplay"}
    assert run(DRAW, **environment) == ["True", "False", "TinyOffscreenGraphicsPipe"]


def test_it_draws_through_the_window_systems_gl_in_a_strict_core_profile():
    strict = {"MESA_GL_VERSION_OVERRIDE": "4.1FC", "MESA_GLSL_VERSION_OVERRIDE": "410"}
    display = ["xvfb-run", "-a"] if shutil.which("xvfb-run") else []
    *seen, pipe = run(DRAW, *display, SPORELING_RENDERER="pandagl", **strict)
    assert seen == ["True", "False"] and not pipe.startswith(("egl", "Tiny"))


def test_a_running_game_keeps_its_settings_clock_and_picture():
    script = """
from direct.showbase.ShowBase import ShowBase
from panda3d import core
from plants.export.panda_graph import scene_node
core.load_prc_file_data("", "win-size 32 32\\naudio-library-name null")
game = ShowBase(windowType="offscreen")
scene_node(bake(block()), "block").reparent_to(game.render)
game.camera.set_pos(0, -4, 0.5)

def look():
    game.graphicsEngine.render_frame()
    return bytes(game.win.get_screenshot().get_ram_image())

def state():
    clock, pages = core.ClockObject.get_global_clock(), core.ConfigPageManager.get_global_ptr()
    return clock.frame_count, clock.dt, clock.mode, pages.get_num_explicit_pages()

seen, before = look(), state()
from plants.render.pictures import picture
drawn = red(picture(bake(block()), (16, 16))).any()
print(drawn, state() == before, look() == seen, len(set(seen)) > 2)
"""
    assert run(script) == ["True"] * 4
