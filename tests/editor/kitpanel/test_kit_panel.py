import json
import shutil
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDialogButtonBox

import plants
from editor.kitpanel.add_dialog import AddDialog
from editor.kitpanel.chosen import Chosen
from editor.kitpanel.shape_form import ShapeForm
from editor.widgets.progress import ProgressDialog
from plants.base import folders
from plants.kitbash.importing import shapes
from tests.disks import finish, started
from tests.looks.cards import INPUTS
from tests.readers.samples import BLENDER, PYRAMID, written

LEFT = Qt.MouseButton.LeftButton


def drop(artist, path):
    """Drop a file on the window, and ask to add it to a kit."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    artist.will_answer("Add to a Kit")
    event = QDropEvent(
        QPointF(300, 300), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
    )
    artist.window.dropEvent(event)
    artist.qtbot.waitUntil(lambda: any(d.isVisible() for d in artist.window.findChildren(AddDialog)))
    return artist.dialog(AddDialog)


def accept(artist, dialog):
    (button,) = [b for b in dialog.findChild(QDialogButtonBox).buttons() if b.text() == "Add"]
    artist.click(button)


def saved_sockets(kit):
    (part,) = json.loads((kit / "kit.json").read_text())["parts"].values()
    (shape,) = part["shapes"].values()
    return {socket["name"]: socket for socket in shape["sockets"]}


def pixel_of(view, point):
    return QPoint(
        *np.rint(view.camera.project(np.array([point], float), view.extent)[0][0]).astype(int).tolist()
    )


@pytest.fixture
def kit(tmp_path, sporeling_home):
    folder = sporeling_home / "kits" / "mine"
    plants.add_to_kit(written(tmp_path / "spire.obj", PYRAMID), folder, "stem")
    return folder


@pytest.fixture
def panel(artist, kit):
    artist.open(plants.Project().add("Part", "Stem", kit="mine", part="stem").set("Stem.age", 1))
    artist.window.show_kits()
    artist.qtbot.waitUntil(artist.window.kits.isActiveWindow)
    return artist.window.kits


def height(artist):
    artist.settle()
    return float(np.ptp(artist.project.outcome.geometry.positions[:, 2]))


def test_a_dropped_cap_ends_up_ticked_and_the_project_travels(artist, tmp_path, sporeling_home):
    (tmp_path / "work").mkdir()
    plants.load("bonnet").set("Seed.count", 2).save(tmp_path / "work" / "patch.plant")
    artist.open(tmp_path / "work" / "patch.plant")
    before = artist.value("Cap.shapes")
    dialog = drop(artist, written(tmp_path / "Pointed Cap.obj", PYRAMID))
    assert dialog.use.currentText() == "As a shape of Cap"
    accept(artist, dialog)

    assert artist.value("Cap.shapes") == (*before, "my-kit/Pointed_Cap")
    assert artist.project.selected == "Cap"
    assert "scaled by" in artist.window.kits.line.text()
    assert plants.inspect(tmp_path / "work" / "my-kit" / "cap" / "Pointed_Cap.glb")["size"][2] < 0.5
    artist.project.save(artist.project.path)
    moved = shutil.move(tmp_path / "work", tmp_path / "another computer")
    project = plants.load(moved / "patch.plant").randomised(5)
    assert "my-kit/Pointed_Cap" in project.get("Cap.shapes")
    assert plants.generate(project.set("Seed.count", 1)).warnings == []


def test_a_model_dropped_on_a_blank_project_becomes_a_patch(artist):
    artist.open(plants.Project())
    accept(artist, drop(artist, BLENDER / "stem.glb"))
    artist.settle()
    assert [node.name for node in artist.project.document.nodes] == ["Seed", "Distort", "Stem"]
    assert artist.project.scene.triangle_count == 48 * artist.value("Seed.count")
    artist.project.undo()
    assert artist.project.document.nodes == ()


def test_vertex_colours_are_chosen_on_import_and_changed_in_the_panel(artist, sporeling_home):
    def is_tinted():
        artist.settle()
        return artist.project.scene.pools[0].prototypes.points["colour"][:, 1].max() < 0.5

    artist.open(plants.Project())
    dialog = drop(artist, INPUTS / "windmask.fbx")
    dialog.vertex_colours.setCurrentText("Tint")
    accept(artist, dialog)
    (box,) = [form.vertex_colours for form in artist.window.kits.findChildren(ShapeForm)]
    assert is_tinted() and box.currentText() == "Tint"
    artist.qtbot.keyClick(box, Qt.Key.Key_Down)
    artist.qtbot.waitUntil(lambda: not is_tinted())
    assert box.currentText() == "Ignore"


def test_a_broken_model_leaves_the_dialog_open_and_no_kit(artist, tmp_path, sporeling_home):
    artist.open(plants.Project())
    dialog = drop(artist, written(tmp_path / "cut.glb", (BLENDER / "stem.glb").read_bytes()[:500]))
    accept(artist, dialog)
    assert dialog.isVisible() and "cut.glb: it is truncated" in dialog.refusal.text()
    assert not (sporeling_home / "kits").exists()


def test_sockets_are_added_renamed_moved_and_aimed_by_typing(artist, panel, kit):
    form = panel.editor.sockets
    artist.click(form.add)
    artist.type(form.name, " <b>leaf ")
    artist.type(form.position[0], "0,25")
    artist.type(form.radius, "0.1")
    next(action for action in form.aims.menu().actions() if "+X" in action.text()).trigger()
    leaf = saved_sockets(kit)["<b>leaf"]
    assert (leaf["position"], leaf["radius"]) == ([0.25, 0, 3], 0.1)
    assert_allclose(leaf["orientation"], [0, 0.5**0.5, 0, 0.5**0.5], atol=1e-6)

    for entry, text, cause in ((form.name, "tip", "already"), (form.position[1], "far", "Position")):
        artist.type(entry, text)
        assert cause in panel.line.text() and entry.text() != text
    artist.click(form.remove)
    assert list(saved_sockets(kit)) == ["base", "tip"]
    artist.click(panel.undo)
    assert saved_sockets(kit)["<b>leaf"] == leaf


def test_sockets_are_added_moved_and_aimed_in_the_view(artist, panel, kit, qtbot):
    view = panel.editor.view

    def drag(start, end):
        qtbot.mousePress(view, LEFT, pos=start)
        qtbot.mouseMove(view, end)
        qtbot.mouseRelease(view, LEFT, pos=end)

    qtbot.mouseDClick(view, LEFT, pos=pixel_of(view, (0, -0.5, 1.5)))
    assert_allclose(saved_sockets(kit)["socket"]["position"], (0, -0.5, 1.5), atol=0.02)
    drag(pixel_of(view, (0, -0.5, 1.5)), pixel_of(view, (0.3, -0.75, 0.75)))
    moved = saved_sockets(kit)["socket"]
    assert_allclose(moved["position"], (0.3, -0.75, 0.75), atol=0.02)

    tip = moved["position"] + np.array([0, -3, 1]) / 10**0.5 * 64 * view.camera.pixel_size(view.height())
    drag(pixel_of(view, tip), pixel_of(view, moved["position"]) + QPoint(0, -200))
    x, y, _, _ = saved_sockets(kit)["socket"]["orientation"]
    assert 1 - 2 * (x * x + y * y) > 0.9  # how far its Z points up


def test_scale_axis_and_reimport_refresh_the_project(artist, panel, kit, tmp_path):
    form = panel.editor.form
    assert height(artist) == pytest.approx(3)
    artist.type(form.scale, "0.1")
    assert height(artist) == pytest.approx(0.3)
    assert "30 cm" in form.figures.text()
    written(tmp_path / "spire.obj", PYRAMID.replace("v 0 3 0", "v 0 5 0"))
    artist.click(form.reimport)
    assert height(artist) == pytest.approx(0.5)
    artist.qtbot.keyClick(form.up, Qt.Key.Key_Down)
    assert height(artist) == pytest.approx(0.2)
    artist.click(panel.undo)
    assert height(artist) == pytest.approx(0.5)


def test_a_shapes_collider_is_named_and_not_counted(panel, kit):
    plants.add_to_kit(INPUTS / "collider.obj", kit, "stem")
    panel.reload(Chosen(kit, "stem", "collider"))
    assert "12 triangles, and a collider" in panel.editor.form.figures.text()


def test_a_removed_shape_comes_back(artist, panel, kit):
    artist.click(panel.editor.form.remove)
    assert not list(kit.rglob("*.glb"))
    artist.click(panel.undo)
    assert height(artist) == pytest.approx(3)


def test_undo_spares_a_kit_that_was_changed_elsewhere(artist, panel, kit, tmp_path):
    artist.click(panel.editor.sockets.add)
    plants.add_to_kit(written(tmp_path / "other.obj", PYRAMID), kit, "cap")
    artist.click(panel.undo)
    assert "outside this panel" in panel.line.text()
    assert "other" in (kit / "kit.json").read_text()


def test_undo_and_edits_keep_out_of_a_kit_that_is_being_added_to(artist, panel, kit, tmp_path, monkeypatch):
    artist.click(panel.editor.sockets.add)
    monkeypatch.setattr("plants.base.locking.PATIENCE", 0.02)
    monkeypatch.setattr("editor.kitpanel.kit_history._PATIENCE", 0.02)
    before, model = (kit / "kit.json").read_bytes(), written(tmp_path / "other.obj", PYRAMID)
    other = started("plants.add_to_kit(*arguments, 'cap', progress=wait)", model, kit)
    try:
        for button in (panel.undo, panel.editor.form.remove):
            artist.click(button)
            assert "another Sporeling" in panel.line.text() and (kit / "kit.json").read_bytes() == before
    finally:
        finish(other)


def test_a_kit_is_copied_beside_its_project(artist, panel, kit, tmp_path):
    artist.project.save(tmp_path / "work" / "patch.plant")
    panel.reload()
    artist.click(panel.bring)
    artist.project.save(artist.project.path)
    shutil.rmtree(kit)
    assert plants.generate(plants.load(tmp_path / "work" / "patch.plant")).triangles == 6
    assert panel.editor.form.reimport.isEnabled() and panel.bring.isHidden()


def test_built_in_shapes_are_shown_but_not_changed(panel):
    chosen = next(c for c in panel.tree.shapes if c.kit == folders.shipped("kits") / "mushroom")
    panel.tree.setCurrentItem(panel.tree.shapes[chosen])
    assert panel.editor.chosen == chosen and panel.editor.sockets.list.count()
    assert not panel.editor.sockets.add.isEnabled() and not panel.editor.form.scale.isVisible()


def test_the_view_can_be_painted_while_a_heavy_shape_opens(artist, kit, monkeypatch):
    painted, model, editor = threading.Event(), Chosen.model, artist.window.kits.editor
    monkeypatch.setattr(Chosen, "model", lambda chosen: painted.wait(20) and model(chosen))
    QTimer.singleShot(0, lambda: (editor.view.grab(), painted.set()))
    editor.show_shape(Chosen(kit, "stem", "spire"))
    assert painted.is_set() and editor.sockets.name.text() == "base"


@pytest.mark.parametrize("cancel", [False, True])
def test_a_heavy_model_is_imported_while_the_editor_answers(artist, tmp_path, monkeypatch, cancel):
    seen, read = threading.Event(), shapes.read_model
    monkeypatch.setattr(shapes, "read_model", lambda path, **more: seen.wait(20) and read(path, **more))
    artist.open(plants.Project())
    dialog = drop(artist, written(tmp_path / "spire.obj", PYRAMID))

    def look():
        for window in artist.window.findChildren(ProgressDialog):
            if window.isVisible() and "spire.obj" in window.step.text():
                if cancel:
                    window.reject()
                seen.set()

    timer = QTimer(interval=10, timeout=look)
    timer.start()
    accept(artist, dialog)
    timer.stop()
    assert seen.is_set()
    assert (folders.personal("kits") / "my-kit").exists() != cancel
    assert "Cancelled" in dialog.refusal.text() if cancel else artist.project.document.nodes
