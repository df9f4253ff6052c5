"""The window as a whole: tabs, files, rolls and notices."""

import json
import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

import plants
from editor.application import ErrorReport
from editor.exporting.dialog import ExportDialog
from editor.panels import gallery, rolls
from editor.system import preferences
from plants.base import folders
from tests.readers.rasters import INPUTS

BOX = plants.Project().add("Box")
BOXES = BOX.set("Box.size", 0.02).add("Seed", count=5).connect("Box", "Seed")
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def drop(artist, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    event = QDropEvent(
        QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
    )
    artist.window.dropEvent(event)
    artist.qtbot.wait(10)


def project_with_a_kit(folder):
    shutil.copytree(folders.shipped("kits") / "mushroom", folder / "own")
    plants.Project().save(path := folder / "a.plant")
    plants.load(path).add("Part", kit="own").save(path)
    return path


def test_from_template_to_export(artist, tmp_path):
    window = artist.window
    artist.click(window.gallery.tile("mushroom"))
    artist.settle()
    button = window.menus.roll_button
    assert button.text() == "Generate" and "Sporeling" in window.windowTitle()
    artist.click(button)
    assert button.text() == "Randomise"
    seed = int(window.menus.seed.text())
    assert artist.project.document == plants.load("mushroom").randomised(seed)._document

    artist.click(artist.row("Cap.colour").lock)
    colour, stem = artist.value("Cap.colour"), artist.project.document.node("Stem")
    artist.press("Ctrl+R")
    assert artist.value("Cap.colour") == colour and artist.project.document.node("Stem") != stem

    before = artist.project.document
    checklist = artist.row("Cap.shapes").field.open()
    ticked = [name for name, box in checklist.boxes.items() if box.isChecked()]
    artist.click(checklist.boxes[ticked[0]])
    checklist.close()
    assert set(artist.value("Cap.shapes")) == set(ticked[1:])
    artist.press("Ctrl+Z")
    assert artist.project.document == before

    assert window.isWindowModified() and window.bar.tabText(1).endswith("•")
    artist.settle()
    artist.qtbot.waitUntil(lambda: window.tab.status.figures.text() != "", timeout=60_000)
    artist.will_choose(tmp_path / "mine")
    artist.press("Ctrl+S")
    assert not window.isWindowModified() and window.bar.tabText(1) == "mine"
    artist.press("Ctrl+W")
    assert window.tab is None and not window.gallery.tile(tmp_path / "mine.plant").picture.isNull()
    artist.click(window.gallery.tile(tmp_path / "mine.plant"))
    artist.settle()
    assert artist.project.document == before

    artist.press("Ctrl+E")
    artist.type(artist.dialog().file, str(exported := tmp_path / "patch.glb"))
    artist.qtbot.waitUntil(exported.exists, timeout=60_000)
    shown = artist.project.scene.triangle_count
    assert len(trimesh.load(exported, force="mesh", process=False).faces) == shown
    artist.qtbot.waitUntil(lambda: f"{shown:,} triangles" in window.tab.status.figures.text())


def test_gallery_lists_every_template(artist):
    listed = {entry.source: tile for entry, tile in artist.window.gallery.tiles.items()}
    assert sorted(listed) == sorted(plants.templates())
    assert next(iter(listed)) == "mushroom"
    assert not listed["porcini"].picture.isNull()
    assert {file.stem for file in gallery.shipped_picture("any").parent.iterdir()} <= set(listed)
    artist.type(artist.window.gallery.search, "porc", enter=False)
    assert listed["porcini"].isVisible() and not listed["fly-agaric"].isVisible()


def test_a_saved_template_joins_the_gallery_and_is_drawn(artist):
    artist.open(BOXES)
    artist.window.menus.actions["template"].trigger()
    dialog = artist.dialog()
    artist.type(dialog.name, "Mushroom")
    assert "built-in" in dialog.refusal.text()
    artist.type(dialog.name, "../My boxes")
    assert plants.load("my-boxes").get("Seed.count") == 5
    artist.press("Ctrl+N")
    tile = artist.window.gallery.tile("my-boxes")
    artist.qtbot.waitUntil(lambda: not tile.picture.isNull(), timeout=60_000)
    assert not preferences.picture_of(folders.personal("templates") / "my-boxes.plant").isNull()


def test_tabs_keep_their_own_history_and_selection(artist):
    first = artist.open(BOXES)
    artist.type(artist.row("Seed.count").field.entry, "7")
    second = artist.open(BOX)
    artist.press("Ctrl+Z")
    assert first.unsaved and not second.unsaved and "size" in artist.inspector.rows
    artist.press("Ctrl+PgUp")
    assert artist.inspector.rows["count"].field.entry.text() == "7"
    artist.press("Ctrl+Z")
    assert not first.unsaved


def test_closing_asks_about_unsaved_work(artist, tmp_path):
    artist.open(BOXES)
    artist.type(artist.row("Seed.count").field.entry, "7", enter=False)
    artist.will_answer("Cancel")
    assert not artist.window.close()
    (tmp_path / "file").write_text("")
    artist.will_choose(tmp_path / "file" / "a.plant")
    artist.will_answer("Save")
    assert not artist.window.close()
    assert "Cannot write" in artist.read_message()
    artist.will_choose(tmp_path / "a.plant")
    artist.will_answer("Save")
    assert artist.window.close()
    assert plants.load(tmp_path / "a.plant").get("Seed.count") == 7


def test_a_broken_file_gets_a_message(artist, tmp_path):
    (tmp_path / "bad.plant").write_text("{")
    artist.will_choose(tmp_path / "bad.plant")
    artist.press("Ctrl+O")
    assert "bad.plant is not valid JSON" in artist.read_message()
    assert artist.window.tabs == [] and preferences.recent_projects() == []


def test_a_typed_seed_is_that_roll_even_after_a_new_layout(artist):
    artist.open(BOXES)
    places = artist.project.scene.pools[0].placements["position"]
    artist.press("Ctrl+L")
    artist.settle()
    assert set(artist.project.document.node("Seed").values) == {"count", "layout"}
    assert not np.allclose(artist.project.scene.pools[0].placements["position"], places)
    artist.type(artist.window.menus.seed, " 7 ")
    assert artist.project.document == BOXES.randomised(7)._document
    artist.type(artist.window.menus.seed, "-1")
    assert "whole number" in artist.window.tab.passing.text.text() and artist.window.menus.seed.text() == "7"


def test_randomising_one_node_spares_the_others(artist):
    before = artist.open("mushroom").document
    artist.select("Cap")
    artist.press("Ctrl+Shift+R")
    after = artist.project.document
    assert [a.name for a, b in zip(before.nodes, after.nodes, strict=True) if a != b] == ["Cap"]
    assert after.seed == before.seed


def test_a_whole_node_or_heading_can_be_locked(artist):
    before = artist.open("mushroom").document
    artist.select("Stem")
    artist.press("Ctrl+Shift+L")
    artist.select("Cap")
    artist.click(next(b for b in artist.inspector.findChildren(QPushButton) if b.text() == "Colour").lock)
    artist.press("Ctrl+R")
    assert artist.project.document.node("Stem").values == before.node("Stem").values
    cap = artist.project.document.node("Cap")
    changed = {
        cap.setting(name).group for name in cap.settings if cap.value(name) != before.node("Cap").value(name)
    }
    assert "Size" in changed and "Colour" not in changed


def test_the_strip_brings_rolls_back_and_forgets_the_oldest(artist, monkeypatch):
    monkeypatch.setattr(rolls, "MOST_ROLLS", 4)
    artist.open(BOXES)
    documents = []
    for _ in range(5):
        artist.click(artist.window.menus.roll_button)
        documents.append(artist.project.document)
    strip = artist.window.tab.rolls
    assert list(strip.rolls.values()) == documents[1:]
    artist.qtbot.waitUntil(lambda: not any(tile.picture.isNull() for tile in strip.rolls), timeout=60_000)
    artist.click(next(iter(strip.rolls)))
    assert artist.project.document == documents[1]
    assert [tile.current for tile in strip.rolls] == [True, False, False, False]
    artist.press("Ctrl+Z")
    assert artist.project.document == documents[-1]


def test_variations_breed_and_export_the_starred(artist, tmp_path):
    artist.open(BOXES.set("Seed.count", 20))
    artist.press("Ctrl+U")
    dialog = artist.window.tab.variations

    def spread():
        return max(c.document.node("Seed").value("clumping") for c in dialog.candidates)

    artist.drag(dialog.slider.handles, 0.5, 0.1)
    assert len(dialog.candidates) == 12 and spread() < 0.07
    artist.drag(dialog.slider.handles, 0.1, 1)
    assert spread() > 0.07
    artist.qtbot.waitUntil(lambda: not dialog.candidates[0].picture.isNull(), timeout=60_000)
    artist.click(dialog.candidates[0].star)
    starred, chosen = dialog.candidates[0].document.seed, dialog.candidates[5].document
    artist.click(dialog.candidates[5])
    assert artist.project.document == chosen and dialog.candidates[5].document != chosen
    artist.click(dialog.back)
    assert artist.value("Seed.count") == 20 and not dialog.back.isEnabled()
    artist.click(dialog.candidates[1].star)
    artist.click(dialog.export)
    artist.type(artist.dialog(ExportDialog).file, str(tmp_path / "best.plant"))
    artist.qtbot.waitUntil(lambda: len(list(tmp_path.glob("*.plant"))) == 2, timeout=60_000)
    seeds = [plants.load(path).seed for path in sorted(tmp_path.glob("*.plant"))]
    assert seeds == [starred, dialog.candidates[1].document.seed]


def test_an_error_shows_on_its_node_and_the_picture_stays(artist):
    scene = artist.open(BOXES).scene
    artist.type(artist.row("Box.size").field.entries[0], "Nobody.width")
    artist.settle()
    problems = artist.window.tab.problems
    assert artist.project.scene is scene and problems.isVisible() and "Nobody" in problems.text.text()
    assert "Nobody" in artist.tree.item("Box").toolTip(1) and not artist.tree.item("Seed").toolTip(1)
    artist.press("Ctrl+Z")
    artist.settle()
    assert not problems.isVisible() and not artist.tree.item("Box").toolTip(1)
    artist.type(artist.row("Seed.min_separation").field.entry, "5")
    artist.settle()
    assert "1 of 5" in problems.text.text() and "1 of 5" in artist.tree.item("Seed").toolTip(1)


def test_the_triangle_limit_can_be_raised_from_its_error(artist):
    artist.open(BOXES.with_triangle_limit(20))
    artist.click(artist.window.tab.problems.buttons["Limit…"])
    dialog = artist.dialog()
    artist.type(dialog.limit, "1..2")
    assert "one plain number" in dialog.refusal.text()
    artist.type(dialog.limit, "30,000,000")
    artist.settle()
    assert artist.project.document.triangle_limit == 30_000_000 and artist.project.scene.triangle_count == 60


def test_names_are_never_read_as_markup(artist, tmp_path):
    name = "<h1>a & b</h1>"
    plants.Project().add("Seed", name).save(path := tmp_path / "R&D.plant")
    artist.open(path)
    assert artist.window.bar.tabText(1) == "R&&D"
    showing = [label for label in artist.window.findChildren(QLabel) if name in label.text()]
    assert len(showing) >= 2 and {label.textFormat() for label in showing} == {Qt.TextFormat.PlainText}


def test_dropped_files_open_or_are_put_to_use(artist, tmp_path):
    BOXES.save(tmp_path / "boxes.plant")
    (tmp_path / "leaf.OBJ").write_text(TRIANGLE)
    drop(artist, tmp_path / "boxes.plant")
    drop(artist, tmp_path / "boxes.plant")
    assert [tab.project.path for tab in artist.window.tabs] == [tmp_path / "boxes.plant"]
    artist.will_answer("Use as Ground")
    drop(artist, tmp_path / "leaf.OBJ")
    assert artist.project.document.node("Seed").inputs["ground"] == ("Ground",)
    artist.will_answer("Scatter It")
    drop(artist, tmp_path / "leaf.OBJ")
    artist.settle()
    assert artist.project.path is None, "Save must never overwrite the model"
    assert artist.project.scene.triangle_count == artist.project.scene.plant_count > 1


def test_import_ground_lifts_the_plants_onto_a_heightmap(artist, tmp_path):
    artist.open(BOXES)
    ramp = np.tile(np.linspace(0, 255, 32).astype(np.uint8), (32, 1))
    Image.fromarray(ramp).save(tmp_path / "ramp.png")
    artist.will_choose(tmp_path / "ramp.png")
    artist.window.menus.actions["ground"].trigger()
    dialog = artist.dialog()
    artist.type(dialog.width_entry, "4", enter=False)
    artist.type(dialog.height_entry, "2,0")
    artist.settle()
    x, _, z = artist.project.scene.pools[0].placements["position"].T
    assert np.polyfit(x, z, 1)[0] == pytest.approx(0.5, abs=0.03)


def test_a_dropped_file_in_metres_keeps_its_heights(artist):
    artist.open(BOXES)
    artist.window.take_files([INPUTS / "metres.tif"])
    artist.type(artist.dialog().width_entry, "1000")
    artist.settle()
    x, _, z = artist.project.scene.pools[0].placements["site"].T
    assert z == pytest.approx(650 + x / 2, abs=1e-3)


def test_import_ground_asks_for_the_width_of_a_raw_file_that_is_not_square(artist, tmp_path):
    artist.open(BOXES)
    np.tile(np.linspace(0, 65535, 21), 11).astype("<u2").tofile(tmp_path / "ramp.r16")
    artist.window.take_files([tmp_path / "ramp.r16"])
    dialog = artist.dialog()
    artist.type(dialog.raw_width, "20")
    assert "not rows of 20" in dialog.refusal.text()
    artist.type(dialog.raw_width, "21")
    artist.settle()
    x, _, z = artist.project.scene.pools[0].placements["site"].T
    assert z == pytest.approx(0.5 + x / 10, abs=1e-3)


def test_a_changed_model_or_kit_refreshes_the_picture(artist, tmp_path):
    (model := tmp_path / "leaf.obj").write_text(TRIANGLE)
    project = artist.open(plants.Project().add("Import Model", file=model))
    artist.qtbot.wait(700)
    (tmp_path / "new").write_text(TRIANGLE + "v 1 1 1\nf 2 4 3\n")
    (tmp_path / "new").replace(model)
    artist.qtbot.waitUntil(lambda: project.scene.triangle_count == 2, timeout=20_000)

    artist.open(project_with_a_kit(tmp_path))
    artist.qtbot.wait(700)
    (tmp_path / "own" / "kit.json").write_text("{")
    artist.qtbot.waitUntil(lambda: "kit.json" in artist.window.tab.problems.text.text(), timeout=20_000)


def test_save_as_elsewhere_keeps_the_kit_that_lay_beside_it(artist, tmp_path):
    artist.open(project_with_a_kit(tmp_path / "old"))
    artist.will_choose(tmp_path / "new" / "b.plant")
    artist.press("Ctrl+Shift+S")
    assert json.loads((tmp_path / "new" / "b.plant").read_text())["kits"] == ["../old/own"]
    assert not artist.project.unsaved
    assert plants.generate(plants.load(tmp_path / "new" / "b.plant")).warnings == []


def test_docks_remember_their_places(artist):
    artist.open(BOX)
    space = artist.window.workspace
    space.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, space.properties)
    space.rolls.close()
    artist.window.close()
    space = artist.launch().workspace
    artist.open(BOX)
    assert space.dockWidgetArea(space.properties) == Qt.DockWidgetArea.LeftDockWidgetArea
    assert not space.rolls.isVisible()
    artist.window.menus.actions["reset"].trigger()
    assert space.dockWidgetArea(space.properties) == Qt.DockWidgetArea.RightDockWidgetArea
    assert space.rolls.isVisible()


def test_every_dock_fits_a_small_laptop(artist):
    artist.open(BOXES)
    for dock in artist.window.workspace.docks:
        dock.show()
    artist.qtbot.wait(10)
    size = artist.window.minimumSizeHint()
    assert size.width() <= 1366 and size.height() <= 690


def test_an_unexpected_error_is_shown_once_and_the_work_is_autosaved(artist):
    artist.open(BOXES)
    artist.type(artist.row("Seed.count").field.entry, "7")
    report = ErrorReport(artist.window)
    for _ in range(3):
        report(KeyError, KeyError("<b>odd</b>"), None)
    assert "<b>odd</b>" in artist.read_message()
    assert artist.value("Seed.count") == 7
    assert len(list(folders.personal("autosave").glob("*/*.json"))) == 1


def test_enter_in_the_search_opens_the_template_of_that_name(artist):
    artist.type(artist.window.gallery.search, "porc")
    assert artist.project.name == "Porcini"


def test_a_held_key_repeats_undo_but_not_randomise(artist):
    project = artist.open("porcini")
    for _ in range(3):
        artist.press("Ctrl+R")
    rolled = project.document

    def repeat(key):
        event = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.ControlModifier, "", True)
        QApplication.sendEvent(QApplication.focusWidget(), event)

    repeat(Qt.Key.Key_R)
    assert project.document is rolled
    repeat(Qt.Key.Key_Z)
    assert project.redo_label == "Randomise"


def test_a_roll_is_framed_after_an_edit_in_the_view_but_not_after_a_pan(artist):
    artist.open("porcini")
    viewport = artist.window.tab.viewport
    viewport.plants.select(0)
    viewport.commands["delete"].trigger()
    for panned in (False, True):
        artist.settle()
        camera = viewport.view.camera
        artist.press("Ctrl+R")
        artist.settle()
        assert (viewport.view.camera == camera) == panned
        viewport.view.camera = camera.panned(30, 0, 400)
