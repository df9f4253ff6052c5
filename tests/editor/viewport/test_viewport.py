"""The real viewport, worked with the mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

import plants
from plants.editing import seed_edits
from plants.graph import edits

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def hand(opened):
    return opened(plants.load("porcini").set("Seed.count", 6))


def test_it_drafts_then_refines_then_draws_nothing(hand):
    hand.draft()
    assert hand.view.frame.samples == 0
    hand.rest()
    assert hand.view.frame.samples > 0 and hand.viewport.draw_calls == 1
    count = hand.view.frames.count
    hand.qtbot.mouseMove(hand.view, QPoint(50, 50))
    hand.view.repaint()
    hand.qtbot.wait(300)
    assert hand.view.frames.count == count
    assert hand.viewport.snapshot().size() == hand.view.size()


def test_a_hidden_viewport_waits_until_it_is_shown(hand):
    before = hand.draft()
    hand.viewport.hide()
    count = hand.view.frames.count
    hand.project.edit(lambda document: edits.set_value(document, "Seed", "count", 2), "Count")
    hand.rest()
    assert hand.view.frames.count == count
    hand.viewport.show()
    assert np.abs(hand.draft() - before).mean() > 2


def test_a_dense_screen_gets_all_its_pixels(hand, monkeypatch):
    monkeypatch.setattr(hand.view, "devicePixelRatioF", lambda: 1.5)
    hand.key("W")
    hand.draft()
    assert hand.viewport.snapshot().width() == 480


def test_orbit_pan_zoom_and_frame_all(hand):
    first = hand.view.camera
    hand.drag(QPoint(10, 10), QPoint(70, 30))
    turned = hand.view.camera
    assert (turned.azimuth, turned.elevation) == pytest.approx((first.azimuth - 21, first.elevation + 7))
    before = hand.pixel(turned.target)
    hand.drag(QPoint(10, 10), QPoint(40, 22), RIGHT)
    assert hand.pixel(turned.target) - before == QPoint(30, 12)
    foot = next(iter(hand.places().values()))
    spot = QPointF(hand.pixel(foot))
    wheel = QWheelEvent(
        spot,
        spot,
        QPoint(),
        QPoint(0, 360),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(hand.view, wheel)
    assert hand.view.camera.distance < 0.7 * turned.distance
    assert (QPointF(hand.pixel(foot)) - spot).manhattanLength() <= 3
    hand.key("Home")
    assert hand.view.camera.distance == pytest.approx(first.distance, rel=0.3)
    assert all(hand.view.rect().contains(hand.pixel(place)) for place in hand.places().values())


def test_the_camera_follows_new_scenes_until_the_user_moves_it(hand):
    def spread(radius):
        hand.project.edit(lambda document: edits.set_value(document, "Seed", "radius", radius), "Radius")
        hand.generated()
        return hand.view.camera

    first = hand.view.camera
    assert spread(5) != first
    hand.drag(QPoint(10, 10), QPoint(40, 22), RIGHT)
    moved = hand.view.camera
    assert spread(1) == moved


def test_a_click_outlines_a_plant_and_a_click_beside_lets_it_go(hand):
    def outline():
        return (hand.draft() == (255, 200, 92)).all(axis=2)

    assert not outline().any() and not hand.viewport.commands["delete"].isEnabled()
    _, pixel = hand.choose()
    rows, columns = np.nonzero(outline())
    assert columns.min() < pixel.x() < columns.max() and rows.min() < pixel.y() < rows.max()
    far = hand.view.camera.distance
    hand.key("F")
    assert hand.view.camera.distance < 0.7 * far
    hand.key("1")
    hand.qtbot.mouseClick(hand.view, LEFT, pos=QPoint(2, 2))
    assert hand.viewport.plants.selected is None and not outline().any()


def test_delete_removes_only_that_plant_and_can_be_undone(hand):
    before = hand.places()
    plant, _ = hand.choose()
    hand.key("Delete")
    assert set(hand.places()) == set(before) - {plant}
    hand.project.undo()
    assert set(hand.places()) == set(before)


def test_reroll_changes_the_plant_where_it_stands_and_keeps_it_selected(hand):
    plant, _ = hand.choose()
    place, sizes, camera = hand.places()[plant], hand.view.scene_index.radii, hand.view.camera
    hand.key("R")
    assert hand.places()[plant][:2] == pytest.approx(place[:2])
    assert np.flatnonzero(hand.view.scene_index.radii != sizes).tolist() == [hand.viewport.plants.selected]
    assert hand.view.camera == camera


def test_dragging_the_selected_plant_moves_it_in_one_undo_step(hand):
    plant, pixel = hand.choose()
    before, camera, document = hand.places(), hand.view.camera, hand.project.document
    hand.drag(pixel, pixel + QPoint(30, 12))
    after = hand.places()
    assert (hand.pixel(after[plant]) - hand.pixel(before[plant]) - QPoint(30, 12)).manhattanLength() <= 3
    assert all(np.array_equal(before[other], after[other]) for other in before if other != plant)
    assert hand.view.camera == camera
    hand.project.undo()
    assert hand.project.document == document


def test_a_plant_pinned_from_the_menu_stays_through_a_new_layout(hand):
    plant, pixel = hand.choose()
    before = hand.places()
    hand.qtbot.mouseClick(hand.view, RIGHT, pos=pixel)
    menu = QApplication.activePopupWidget()
    hand.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(hand.viewport.commands["pin"]).center())
    hand.project.edit(lambda document: seed_edits.new_layout(document, 5), "Layout")
    after = hand.places()
    assert [i for i in after if i in before and np.allclose(before[i], after[i], atol=1e-4)] == [plant]
    assert hand.viewport.commands["pin"].isChecked()


def test_the_single_plant_view_steps_through_plants_and_gives_the_camera_back(hand):
    hand.drag(QPoint(10, 10), QPoint(40, 22), RIGHT)
    camera = hand.view.camera
    hand.key("I")
    first = hand.view.scene_index
    hand.key("Right")
    assert len(first) == len(hand.view.scene_index) == 1 and hand.view.scene_index.radii != first.radii
    hand.key("Escape")
    assert len(hand.view.scene_index) == 6 and hand.view.camera == camera


@pytest.mark.parametrize("key", ["W", "S", "G"])
def test_wireframe_sockets_and_grid_change_the_picture_and_change_it_back(hand, key):
    before = hand.rest()
    hand.key(key)
    assert (np.abs(hand.rest() - before).max(axis=2) > 4).sum() > 200
    hand.key(key)
    assert np.array_equal(hand.rest(), before)


def test_wind_keeps_drawing_only_while_it_blows(hand):
    hand.key("Space")
    times = set()
    hand.view.drawn.connect(lambda: times.add(hand.view.frame.shot.wind))
    hand.qtbot.waitUntil(lambda: len(times - {None}) > 2, timeout=60_000)
    hand.key("Space")
    hand.rest()
    assert hand.view.frame.shot.wind is None


def test_each_level_of_detail_shows_fewer_triangles(hand):
    (menu,) = [a.menu() for a in hand.viewport.menu_actions() if a and a.text() == "Level of De&tail"]
    counts = []
    for action in menu.actions():
        action.trigger()
        hand.draft()
        counts.append(hand.view.frame.scene_index.scene.triangle_count)
    assert len(counts) == 5 and (np.diff(counts) < 0).all()


def test_the_brush_thins_only_under_its_stroke_and_shift_brings_plants_back(opened):
    source = plants.Project().add("Seed", count=150, radius=6, min_separation=0.6, footprint=0)
    hand = opened(source.add("Box").connect("Box", "Seed"))
    before, document = hand.places(), hand.project.document
    hand.key("B")
    hand.key("[")
    QApplication.processEvents()
    stroke, radius = (hand.pixel((-3, 0, 0)), hand.pixel((3, 0, 0))), hand.viewport.brush.radius
    hand.drag(*stroke)
    after = hand.places()
    away = {i: np.hypot(max(abs(x) - 3, 0), y) for i, (x, y, _) in before.items()}
    assert len(after) < len(before) - 5
    assert all(i in after for i in before if away[i] > 1.15 * radius)
    assert not any(away[i] < 0.45 * radius for i in after)
    hand.drag(*stroke, modifier=SHIFT)
    assert all(i in hand.places() for i in before if away[i] < 0.45 * radius)
    hand.project.undo()
    hand.project.undo()
    assert hand.project.document == document


def test_far_from_the_origin_the_tools_store_the_projects_own_coordinates(opened):
    far = np.array([612_300.0, 5_432_100.0, 0])
    trail = [far + np.array([x, -4, 0]) for x in (-2, 2)]
    source = plants.Project().add(
        "Seed", count=12, radius=5, min_separation=2, centre=far, keep_out_path=trail
    )
    hand = opened(source.add("Box").connect("Box", "Seed"))
    assert np.array_equal(hand.view.origin, far)
    plant, pixel = hand.choose()
    hand.drag(pixel, pixel + QPoint(20, 8))
    seen = hand.places()[plant]
    (edit,) = hand.project.document.node("Seed").value("edits")
    assert np.abs(seen).max() < 10 and np.abs(edit["position"] - far - seen)[:2].max() < 1e-4
    hand.project.select("Seed")
    hand.drag(hand.pixel((2, -4, 0)), hand.pixel((3, -3, 0)))
    path = hand.project.document.node("Seed").value("keep_out_path")
    assert np.abs(path - far - [(-2, -4, 0), (3, -3, 0)])[:, :2].max() < 0.3
    hand.generated()
    hand.key("B")
    QApplication.processEvents()
    hand.drag(hand.pixel((-3, 0, 0)), hand.pixel((3, 0, 0)))
    (stroke,) = hand.project.document.node("Seed").value("strokes")
    assert np.abs(stroke["points"][0] - far - (-3, 0, 0))[:2].max() < 0.3
    looked_at = hand.view.origin + hand.view.camera.target
    hand.project.edit(lambda document: edits.set_value(document, "Seed", "centre", far + 500), "Move")
    hand.generated()
    assert (hand.view.origin != far).all() and np.allclose(
        hand.view.origin + hand.view.camera.target, looked_at, rtol=0
    )


def test_dragging_a_point_of_a_flat_curve_keeps_it_flat(opened):
    hand = opened(plants.Project().add("Curve", points=[(0, 0, 0), (0.5, 0, 0.5), (0, 0, 1)]))
    hand.drag(hand.pixel((0.5, 0, 0.5)), hand.pixel((0.2, 0, 0.7)))
    points = np.array(hand.project.document.node("Curve").value("points"))
    assert points == pytest.approx(np.array([(0, 0, 0), (0.2, 0, 0.7), (0, 0, 1)]), abs=0.01)
    assert not points[:, 1].any()
    hand.project.undo()
    assert hand.project.undo_label is None


def test_a_failure_to_draw_is_said_in_the_view(hand, monkeypatch):
    def refuse(*_):
        raise plants.SporelingError("The driver refused.")

    hand.draft()
    monkeypatch.setattr("plants.render.device.Target.draw", refuse)
    with hand.qtbot.waitSignal(hand.view.frames.failed, timeout=60_000) as failure:
        hand.key("W")
    assert failure.args == ["The driver refused."]
    assert (hand.pixels()[..., 0] > 150).any() and (hand.pixels()[..., 0] > 150).mean() < 0.02


def test_an_undo_in_the_middle_of_a_stroke_ends_it(hand):
    first = hand.project.document
    hand.project.edit(lambda document: edits.set_value(document, "Seed", "count", 9), "Count")
    hand.key("B")
    hand.qtbot.mousePress(hand.view, LEFT, pos=QPoint(100, 120))
    hand.project.undo()
    hand.project.undo()
    camera = hand.view.camera
    hand.qtbot.mouseMove(hand.view, QPoint(200, 120))
    hand.qtbot.mouseRelease(hand.view, LEFT, pos=QPoint(200, 120))
    assert hand.project.document == first and hand.project.redo_label == "Count"
    assert hand.view.camera == camera


def test_escape_gives_up_the_drag_of_a_plant(hand):
    _, pixel = hand.choose()
    hand.qtbot.mousePress(hand.view, LEFT, pos=pixel)
    hand.qtbot.mouseMove(hand.view, pixel + QPoint(40, 0))
    hand.key("Escape")
    hand.qtbot.mouseRelease(hand.view, LEFT, pos=pixel + QPoint(40, 0))
    hand.draft()
    assert hand.project.undo_label is None and hand.viewport.plants.selected is not None
    assert hand.view.frame.shot.shift == (0, 0, 0)


def test_a_draft_that_arrives_after_the_view_is_released_is_not_shown(qtbot, opened):
    hand = opened(plants.Project().add("Box"))
    frames, shown = hand.view.frames, []
    qtbot.waitUntil(lambda: not frames.busy, timeout=60_000)
    frames.ready.connect(shown.append)
    frames.request(hand.view.scene_index, hand.view.frame.shot)
    frames._step()
    hand.view.release()
    qtbot.waitUntil(lambda: not frames.busy, timeout=60_000)
    assert shown == []


def test_the_time_of_day_is_an_edit_that_is_saved_and_grows_nothing_anew(hand, tmp_path):
    day, outcome = hand.draft().mean(), hand.project.outcome
    hand.key("7")
    assert not hand.project.busy and hand.project.unsaved
    assert hand.draft().mean() < 0.6 * day and hand.project.outcome is outcome
    hand.project.save(tmp_path / "cave.plant")
    assert plants.load(tmp_path / "cave.plant").light == "night"
    hand.project.undo()
    assert hand.viewport.commands["day"].isChecked() and hand.draft().mean() == pytest.approx(day, abs=2)
