"""What the renderer makes of a material's maps and plain values, and of the time of day."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from plants.base.errors import CancelledError
from plants.geometry.combine import merge
from plants.geometry.material import CLAMPED, Maps, Material, RenderState, Texture
from plants.geometry.model import Geometry
from plants.render import thread
from plants.render.camera import Camera
from plants.render.canvas import new_canvas
from plants.render.device import rasteriser_device
from plants.render.fixed_function import FixedFunctionCanvas
from plants.render.scene_index import SceneIndex
from plants.render.shot import Shot
from plants.scene.bake import bake
from tests.render.scenes import block, planted

FRONT = Camera((0, 0, 0.5), 4, azimuth=0, elevation=0)  # the sun is to its left, and above


def image(*halves):
    """Of one RGBA value, or of a left and a right one."""
    pixels = np.tile(np.repeat(np.array(halves, np.uint8), 16, axis=0), (16, 1, 1))
    return Texture(str(halves), pixels, sampler=CLAMPED)


def material(colour=(140, 140, 140), **values):
    return Material(texture=image((*colour, 255)), separate=True, state=RenderState(True), **values)


def sheet(surface, left=-0.5, right=0.5, u=(0, 1), y=0):
    """Upright, a metre high, and facing -Y if `left` is the lesser."""
    corners = [(left, y, 0), (right, y, 0), (right, y, 1), (left, y, 1)]
    uv = np.array([(u[0], 0), (u[1], 0), (u[1], 1), (u[0], 1)], np.float32)
    return Geometry.of(corners, [(0, 1, 2, 3)], uv=uv).with_material(surface)


def ball(surface, count=24):
    turn, rise = np.meshgrid(np.linspace(0, 2 * np.pi, count), np.linspace(-1.5, 1.5, count))
    points = np.dstack([np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise) + 1]) / 2
    first = (np.arange(count - 1)[:, None] * count + np.arange(count - 1)).reshape(-1, 1)
    quads = first + np.array([0, 1, count + 1, count])
    return Geometry.of(points.reshape(-1, 3), quads, uv=np.zeros((count**2, 2), np.float32)).with_material(
        surface
    )


@pytest.fixture(scope="module")
def canvas():
    canvas = thread.submit(new_canvas).result()
    yield canvas
    thread.submit(canvas.close).result()


def draw(canvas, shape, camera=FRONT, wanted=lambda: True, **options):
    """(96, 96, 3) RGB, in which a metre at the target is 45 pixels. The sun is where it is for FRONT."""
    index = SceneIndex(bake(shape) if isinstance(shape, Geometry) else shape)
    shot = Shot(camera, (96, 96), **{"lit_for": 0, "ground": False, **options})
    return thread.submit(lambda: canvas.draw(index, shot, wanted)).result()[..., 2::-1].astype(float)


def test_a_highlight_is_brighter_and_smaller_on_a_smoother_surface(canvas):
    matt, *others = (draw(canvas, ball(material((90, 10, 10), roughness=r)))[..., 1] for r in (1, 0.5, 0.15))
    waxy, wet = (other - matt for other in others)
    assert wet.max() > 2 * waxy.max() > 40
    assert (wet > 0.6 * wet.max()).sum() < 0.7 * (waxy > 0.6 * waxy.max()).sum()
    row, column = np.unravel_index(wet.argmax(), wet.shape)
    assert row < 44 and column < 44  # towards the sun


def test_a_map_draws_as_the_plain_values_that_it_replaces(canvas):
    plain = material(
        roughness=0.2, metalness=0.4, translucency=0.6, emission=(0, 0.4, 0), emission_strength=2
    )
    maps = Maps(image((128, 128, 255, 255)), image((255, 51, 102, 153)), image((0, 102, 0, 255)))
    mapped = material(map_source=maps, emission_strength=2)
    assert np.abs(draw(canvas, ball(mapped)) - draw(canvas, ball(plain))).max() <= 4


def test_occlusion_darkens_only_where_it_is_painted(canvas):
    seen = draw(canvas, sheet(material(map_source=Maps(orm=image((80, 204, 0, 0), (255, 204, 0, 0))))))
    plain = draw(canvas, sheet(material()))
    assert seen[48, 36, 1] < 0.8 * plain[48, 36, 1] and seen[48, 60, 1] == pytest.approx(
        plain[48, 60, 1], abs=1
    )


def test_a_back_lit_leaf_is_brighter_with_translucency_unless_it_is_in_shadow(canvas):
    def gain(*others):
        leaves = (sheet(material((60, 120, 40), translucency=share)) for share in (0, 0.5))
        dull, clear = (draw(canvas, merge([leaf, *others]), lit_for=200)[40:56, 40:56, 1] for leaf in leaves)
        return (clear - dull).mean()

    wall = block((-3, 0.3, 0), (3, 0.4, 3))
    assert gain() > 25 and gain(wall) < gain() / 3


@pytest.mark.parametrize("facing", [1, -1], ids=["front", "back"])
def test_a_bump_lights_the_same_way_on_both_halves_of_a_mirrored_part(canvas, facing):
    """U rises away from the midrib, where a ridge's two flanks lean towards falling and rising U."""
    ridge = material(map_source=Maps(image((51, 128, 230, 255), (204, 128, 230, 255))))
    halves = [sheet(ridge, -0.5 * facing, 0, (1, 0)), sheet(ridge, 0, 0.5 * facing, (0, 1))]
    flanks = draw(canvas, merge(halves))[48, [31, 42, 53, 64], 1]
    # From behind, a ridge is a groove. Either way, the flanks that face left face the sun.
    lit, shaded = flanks.reshape(2, 2).T[::facing]
    assert lit.min() > shaded.max() + 20
    assert np.ptp(lit) <= 3 and np.ptp(shaded) <= 3


def test_green_in_a_normal_map_leans_towards_rising_v(canvas):
    up, down = (material(map_source=Maps(image((128, green, 230, 255)))) for green in (204, 51))
    assert draw(canvas, sheet(up))[48, 48, 1] > draw(canvas, sheet(down))[48, 48, 1] + 20


LAMP = material((30, 30, 30), emission=(0.1, 0.9, 0.5), emission_strength=1)


@pytest.mark.parametrize("has_gl", [True, False])
@pytest.mark.parametrize("sample", [0, None], ids=["refined", "draft"])
def test_night_is_dark_but_a_glow_is_not(canvas, has_gl, sample):
    used = canvas if has_gl else thread.submit(lambda: FixedFunctionCanvas(rasteriser_device())).result()
    shape = merge([sheet(material(), -1, -0.6), sheet(LAMP, 0.7, 1)])
    day, dusk, night = (
        draw(used, shape, light=light, sample=sample)[48] for light in ("day", "dusk", "night")
    )
    if not has_gl:
        thread.submit(used.close).result()
    assert night[10].mean() < 0.5 * day[10].mean() and night[10].mean() < dusk[10].mean() < day[10].mean()
    assert dusk[10, 0] / dusk[10, 1] > day[10, 0] / day[10, 1]
    assert night[86, 1] > 200 > 2 * night[86, 0]


def test_a_glow_blooms_round_itself_and_keeps_the_selection_marked(canvas):
    index = SceneIndex(planted(sheet(LAMP, -0.2, 0.2), [(0, 0, 0)]))
    shot = Shot(FRONT, (96, 96), light="night", ground=False, selected=0)
    seen = thread.submit(lambda: canvas.draw(index, shot)).result().astype(int)
    assert seen[48, 59, 1] > seen[48, 66, 1] + 10 > seen[48, 95, 1] + 10
    assert seen[48, 48, 3] < 128 < seen[48, 59, 3]


@pytest.mark.parametrize("is_plant", [True, False])
def test_a_glow_spills_its_colour_on_the_ground_near_it(canvas, is_plant):
    lamp = block((-0.1, -0.1, 0.1), (0.1, 0.1, 0.3), replace(LAMP, emission_strength=3))
    scene = planted(lamp, [(0, 0, 0)]) if is_plant else bake(lamp)
    # The lamp is behind the camera, so this is not its bloom.
    camera = Camera((0.2, 0, scene.bounds[0][2] * (not is_plant)), 0.05, 270, 80)
    lit = draw(canvas, scene, camera, light="night", ground=True).mean(axis=(0, 1))
    dark = replace(scene, materials=tuple(replace(each, emission_strength=0) for each in scene.materials))
    gain = lit - draw(canvas, dark, camera, light="night", ground=True).mean(axis=(0, 1))
    assert gain[1] > 20 and gain[1] > 3 * gain[0]


class CountedMaps:
    loads = 0

    def load(self):
        self.loads += 1
        return Maps(orm=image((60, 204, 0, 0)))


def test_a_draft_paints_no_maps_but_keeps_those_that_a_refined_picture_painted(canvas):
    shape = sheet(material(map_source=(source := CountedMaps())))
    first = draw(canvas, shape, sample=None)[48, 48, 1]
    assert source.loads == 0
    refined, again = (draw(canvas, shape, sample=sample)[48, 48, 1] for sample in (0, None))
    assert source.loads == 1 and refined < first - 20 and again == pytest.approx(refined, abs=6)


def test_a_newer_picture_does_not_wait_for_maps(canvas):
    gate, painted = threading.Event(), threading.Event()

    class SlowMaps:
        def load(self):
            gate.wait(60)
            painted.set()
            return Maps()

    with pytest.raises(CancelledError):
        draw(canvas, sheet(material(map_source=SlowMaps())), wanted=lambda: False)
    assert draw(canvas, sheet(material()), sample=None)[48, 48, 1] > 60 and not painted.is_set()
    gate.set()
