import numpy as np
import pytest

from plants.base.errors import CancelledError
from plants.geometry.combine import merge
from plants.geometry.material import Material
from plants.render import thread
from plants.render.camera import Camera
from plants.render.device import best_device
from plants.render.lit import LitCanvas
from plants.render.scene_buffers import SceneBuffers
from plants.render.scene_index import SceneIndex, draw_calls
from plants.render.shot import Shot
from tests.render.scenes import block, leaf, planted, red

FRONT = Camera((0, 0, 0.5), 12, azimuth=0, elevation=0)
ROW = [(x, 0, 0) for x in (-4, -2, 0, 2, 4)]


@pytest.fixture
def canvas():
    canvas = thread.submit(lambda: LitCanvas(best_device())).result()
    yield canvas
    thread.submit(canvas.close).result()


def draw(canvas, index, *wanted, size=(160, 80), **options):
    shot = Shot(FRONT, size, ground=False, **options)
    return thread.submit(lambda: canvas.draw(index, shot, *wanted)).result()[..., [2, 1, 0, 3]]


@pytest.mark.parametrize("shared", [True, False])
def test_a_heavy_scene_drawn_in_batches_is_the_same_picture(canvas, shared):
    scene = planted(block(), ROW, shared)
    whole = draw(canvas, SceneIndex(scene))
    canvas._batch_triangles = 24
    assert np.array_equal(draw(canvas, SceneIndex(scene)), whole)


def test_a_draft_of_a_heavy_scene_has_dots_for_the_plants_that_it_leaves_out(canvas):
    canvas._batch_triangles = 12
    seen = red(draw(canvas, SceneIndex(planted(block(), ROW)), sample=None))
    areas = [seen[:, middle - 12 : middle + 12].sum() for middle in (30, 55, 80, 105, 130)]
    assert min(areas) > 10
    assert sum(area > 100 for area in areas) == 1


def test_a_heavy_picture_stops_when_it_is_no_longer_wanted(canvas):
    canvas._batch_triangles, answers = 12, iter([True] * 7)
    index = SceneIndex(planted(block(), ROW))
    with pytest.raises(CancelledError):
        draw(canvas, index, lambda: next(answers, False))
    assert np.array_equal(draw(canvas, index), draw(canvas, SceneIndex(index.scene)))


@pytest.mark.parametrize("shared", [True, False])
def test_only_the_selected_plant_is_marked_and_dragged(canvas, shared):
    index = SceneIndex(planted(block(), ROW, shared))
    rows, columns = np.nonzero(draw(canvas, index, selected=3, shift=(0, 0, 2))[..., 3] < 128)
    # At this distance a metre is 12.4 pixels.
    assert (columns.mean(), rows.mean()) == pytest.approx((80 + 25, 40 - 25), abs=2)


def test_wind_sways_tops_and_leaves_roots_still(canvas):
    index = SceneIndex(planted(block((-0.5, -0.5, -2), (0.5, 0.5, 3)), [(0, 0, 0)], scales=0.9))
    frames = [red(draw(canvas, index, size=(200, 200), sample=None, wind=time)) for time in range(9)]
    rows = np.flatnonzero(frames[0].any(axis=1))
    left_edges = np.array([frame[[rows[0] + 1, rows[-1] - 1]].argmax(axis=1) for frame in frames])
    assert np.ptp(left_edges[:, 0]) >= 4 and np.ptp(left_edges[:, 1]) <= 1


@pytest.mark.parametrize("shared", [True, False])
def test_the_draw_call_count_is_what_the_buffers_hold(shared):
    tiling = Material("bark", texture=leaf().materials[0].texture, separate=True)
    scene = planted(merge([block(), block(material=tiling)]), ROW, shared)
    buffers = SceneBuffers(SceneIndex(scene))
    buffers.show(np.arange(5))
    geoms = sum(path.node().get_num_geoms() for path in buffers.root.find_all_matches("**/+GeomNode"))
    assert draw_calls(scene) == geoms == 2


def test_buffers_and_textures_do_not_pile_up(canvas):
    def held():
        prepared = best_device().host.get_gsg().prepared_objects
        buffers = prepared.get_num_prepared_vertex_buffers() + prepared.get_num_prepared_index_buffers()
        return buffers, prepared.get_num_prepared_textures(), best_device().engine.get_num_windows()

    def churn(numbers):
        for number in numbers:
            scene = planted(block(material=Material(str(number))), ROW, number % 2 == 0)
            draw(canvas, SceneIndex(scene), size=(16 + number % 2, 16), sample=None)
        return thread.submit(held).result()

    settled = churn(range(12))
    assert all(np.array(churn(range(12, 52))) <= settled)
