import json
import threading
from dataclasses import replace

import numpy as np
import pytest

import plants
from editor import exporting
from editor.exporting.dialog import ExportDialog
from editor.exporting.running import ExportRun
from plants.base.detail import HERO
from plants.build import Build
from plants.graph import edits
from tests.export.read_back import drawn, load_panda
from tests.levels.making import level


@pytest.fixture
def boxes():
    return plants.Project().add("Box", size=0.1).add("Seed", count=5).connect("Box", "Seed")


def opened(artist, path=None, keys="Ctrl+E"):
    artist.press(keys)
    dialog = artist.dialog(ExportDialog)
    if path:
        artist.type(dialog.file, str(path), enter=False)
    return dialog


def finish(artist):
    artist.qtbot.waitUntil(lambda: not artist.window.findChildren(ExportRun), timeout=60_000)


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def test_settings_are_saved_with_the_project_and_one_key_exports_again(artist, boxes, tmp_path):
    project = artist.open(boxes)
    dialog = opened(artist, tmp_path / "out" / "a.glb")
    choose(dialog.form.widgets["preset"], "Panda3D")
    artist.type(dialog.form.widgets["chunk_size"], " 2,5", enter=False)
    dialog.form.widgets["chunk_size"].editingFinished.emit()
    dialog.also[".csv"].click()
    artist.click(dialog.export)
    finish(artist)
    assert load_panda(tmp_path / "out/a.bam").find("**/+LODNode").get_num_children() == 3
    project.save(tmp_path / "a.plant")
    saved = json.loads((tmp_path / "a.plant").read_text())["export"]
    assert saved == {"path": "out/a.bam", "preset": "panda3d", "chunk_size": 2.5, "also": [".csv"]}
    again = artist.open(plants.load(tmp_path / "a.plant"))
    again.edit(lambda document: edits.set_value(document, "Seed", "count", 7), "Count")
    artist.press("Ctrl+Shift+E")
    finish(artist)
    assert len(drawn(tmp_path / "out/a.bam")) == 7 * 12
    assert opened(artist).form.widgets["chunk_size"].text() == "2.5"


def test_a_strangers_project_cannot_choose_where_to_write(artist, boxes, tmp_path):
    (tmp_path / "mine.glb").write_text("precious")
    export = {"path": str(tmp_path / "mine.glb"), "lods": "many", "also": 3, "layout": None, "seeds": []}
    artist.open(plants.Project(replace(boxes._document, export=export)))
    dialog = opened(artist, keys="Ctrl+Shift+E")
    artist.monkeypatch.setattr("editor.widgets.popups.ask", lambda _, text, __: artist.asked.append(text))
    artist.click(dialog.export)
    assert artist.asked == ["mine.glb already exists."] and dialog.isVisible()
    assert (tmp_path / "mine.glb").read_text() == "precious"


def test_the_dialog_explains_what_is_wrong(artist, boxes, tmp_path):
    artist.open(boxes)
    dialog = opened(artist, tmp_path / "a.obj")
    assert "OBJ" in dialog.format.currentText() and not dialog.form.widgets["wind"].isEnabled()
    artist.type(dialog.form.widgets["budget"], "-4")
    assert "outside the limits" in dialog.summary.text() and dialog.isVisible()
    dialog.form.widgets["budget"].entered.emit("50")
    assert "60 triangles, over the budget" in dialog.summary.text()
    dialog.batch.click()
    artist.type(dialog.seeds, "9-2", enter=False)
    assert "backwards" in dialog.summary.text() and not dialog.export.isEnabled()


def test_a_failure_is_shown_and_the_project_stays(artist, boxes, tmp_path):
    (tmp_path / "file").touch()
    artist.open(boxes)
    artist.click(opened(artist, tmp_path / "file" / "a.glb").export)
    finish(artist)
    assert "a file stands where its folder should be" in artist.read_message()


def test_a_long_export_shows_progress_and_can_be_cancelled(artist, boxes, tmp_path, monkeypatch):
    go = threading.Event()
    monkeypatch.setattr("plants.patch.Build", lambda *a, **k: go.wait(60) and Build(*a, **k))
    project = artist.open(boxes)
    artist.click(opened(artist, tmp_path / "a.glb").export)
    run = artist.window.findChild(ExportRun)
    artist.qtbot.waitUntil(run.isVisible)
    artist.click(run.buttons.buttons()[0])
    with artist.qtbot.waitSignal(project.message, timeout=60_000) as said:
        go.set()
    assert "cancelled" in said.args[0] and not list(tmp_path.iterdir())


def test_starred_variations_get_a_file_each(artist, boxes, tmp_path):
    project = artist.open(boxes)
    exporting.export_several(project, [boxes.set("Seed.count", n)._document for n in (1, 2)], artist.window)
    dialog = artist.dialog(ExportDialog)
    artist.type(dialog.file, str(tmp_path / "star"))
    finish(artist)
    assert [len(drawn(tmp_path / f"star_{n}.glb")) for n in (1, 2)] == [12, 24]
    assert "path" not in project.document.export


def test_a_batch_fills_the_folder(artist, boxes, tmp_path):
    artist.open(boxes)
    dialog = opened(artist, tmp_path / "box.glb")
    dialog.batch.click()
    artist.type(dialog.seeds, "4")
    finish(artist)
    assert "contact-sheet.png" in artist.read_message()
    assert drawn(tmp_path / "box_0004.glb") and (tmp_path / "manifest.json").exists()


def test_the_first_level_can_be_the_hero(artist, tmp_path):
    ball = plants.Project().add("Cube Sphere")
    artist.open(ball)
    dialog = opened(artist, tmp_path / "a.bam")
    choose(dialog.form.widgets["detail"], "Hero, for close-ups")
    artist.click(dialog.export)
    finish(artist)
    geoms = load_panda(tmp_path / "a.bam").find("**/+GeomNode").node().get_geoms()
    assert sum(geom.get_primitive(0).get_num_faces() for geom in geoms) == 9 * plants.generate(ball).triangles


def test_impostors_are_exported_and_their_overlap_is_told(artist, boxes, tmp_path):
    project, said = artist.open(boxes.set("Seed.variants", 1)), []
    project.message.connect(said.append)
    dialog = opened(artist, tmp_path / "a.glb")
    dialog.form.widgets["impostors"].click()
    assert "a_impostors.glb" in dialog.summary.text()
    artist.click(dialog.export)
    finish(artist)
    assert len(drawn(tmp_path / "a_impostors.glb")) == 5 * 12
    assert "silhouette overlap: impostors 60, 9" in said[-1]


def test_a_levels_splat_map_goes_beside_it(artist, tmp_path):
    artist.open(level({"density": 0.2}, size=8))
    dialog = opened(artist, tmp_path / "a.glb")
    artist.type(dialog.form.widgets["ground_maps"], "32", enter=False)
    dialog.form.widgets["ground_maps"].editingFinished.emit()
    assert "a_ground" in dialog.summary.text()
    artist.click(dialog.export)
    finish(artist)
    assert json.loads((tmp_path / "a_ground/ground.json").read_text())["width"] == 32


def test_an_area_of_a_level_is_exported_as_a_library(artist, tmp_path):
    project = level({"density": 1})
    artist.open(project)
    dialog = opened(artist, tmp_path / "a.glb")
    choose(dialog.form.widgets["layout"], "Each variant once, and a table")
    assert "a.npy" in dialog.summary.text()
    artist.type(dialog.form.widgets["area"], "0, 0, 10, 10")  # and Enter exports
    finish(artist)
    expected = plants.generate(project, area=(0, 0, 10, 10)).instances()["id"]
    assert sorted(np.load(tmp_path / "a.npy")["id"]) == sorted(expected) and len(expected) > 50


def test_choosing_an_engine_for_a_level_exports_its_package(artist, tmp_path):
    project = artist.open(level({"density": 0.2}, size=10))
    dialog = opened(artist, tmp_path / "glade.glb")
    choose(dialog.format, "A package for the engine (a folder)")
    assert "Choose that first" in dialog.summary.text() and "glTF" in dialog.format.currentText()
    choose(dialog.form.widgets["preset"], "Godot")
    assert dialog.file.text() == str(tmp_path / "glade") and "package" in dialog.format.currentText()
    assert dialog.form.widgets["colliders"].isChecked() and not dialog.batch.isEnabled()
    choose(dialog.format, "Binary glTF (.glb)")
    assert dialog.plan().path == tmp_path / "glade.glb" and dialog.plan().options == {"preset": "godot"}
    choose(dialog.form.widgets["layout"], "A package for the engine")
    dialog.form.widgets["terrain"].click()
    artist.click(dialog.export)
    finish(artist)
    assert (tmp_path / "glade" / "glade.tscn").is_file()
    told = []
    project.message.connect(told.append)
    artist.press("Ctrl+Shift+E")
    finish(artist)
    assert "Nothing had changed" in told[-1]


def test_a_hero_on_show_is_exported_as_one_or_the_dialog_says_that_it_is_not(artist, boxes):
    artist.open(boxes).show_detail(HERO)
    dialog = opened(artist)
    assert dialog.plan().options["detail"] == "hero" and "First level" not in dialog.summary.text()
    choose(dialog.form.widgets["detail"], "Full detail")
    assert "The viewport shows hero detail" in dialog.summary.text()
