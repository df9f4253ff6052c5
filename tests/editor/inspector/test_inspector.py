"""The property grid."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication, QColorDialog, QPushButton

import plants
from editor.inspector import ranges
from editor.inspector.colour_picker import HUES, SHADES
from editor.inspector.row import Row
from editor.project.open_project import OpenProject
from plants.graph import edits
from plants.graph.kinds import KINDS
from plants.graph.random_range import random_range_to_json
from plants.graph.values import Expression, Range, to_text

BOXES = plants.Project().add("Box", size=0.02).add("Seed", count=5).connect("Box", "Seed")
PART = plants.Project().add("Part", part="cap")
LEFT = Qt.MouseButton.LeftButton


def choose(row, start):
    next(action for action in row.menu().actions() if action.text().startswith(start)).trigger()


def pick(artist, hue):
    """The brightest colour of a hue, in the open picker."""
    picker = QApplication.activePopupWidget()
    artist.click(picker, SHADES.topRight().toPoint())
    artist.click(picker, QPoint(round(HUES.left() + hue * HUES.width()), round(HUES.center().y())))


@pytest.mark.parametrize("kind", sorted(KINDS))
def test_every_setting_has_a_field_and_a_range_to_start_from(qtbot, qapp, kind):
    project = OpenProject(plants.Project().add(kind)._document, parent=qapp)
    project.close()
    node = project.document.nodes[0]
    for name, setting in node.settings.items():
        row = Row(project, node, name)
        assert setting.help.replace("`", "").split()[0].strip("\"'<&") in row.label.toolTip()
        if setting.type not in ("file", "records", "source"):
            start = ranges.first_range(setting, node.value(name), ("one", "two"))
            assert name in edits.set_range(project.document, node.name, name, start).nodes[0].ranges
    assert project.undo_label is None


def test_every_range_in_the_templates_can_be_shown_and_edited():
    for template in plants.templates():
        for node in plants.load(template)._document.nodes:
            for name, vary in node.ranges.items():
                setting = node.setting(name)
                shown = ranges.overview(setting, vary)
                assert ranges.with_field(setting, vary, "text", ranges.as_text(vary)["text"]) == vary
                for key, value in shown.items():
                    again = ranges.overview(setting, ranges.with_field(setting, vary, key, value))
                    assert to_text(again[key]) in (to_text(value), to_text(value).partition("..")[0]), (
                        template,
                        name,
                    )


def test_typed_values(artist):
    artist.open(BOXES)
    row = artist.row("Seed.radius")
    for text, value in {
        " 1,5 ": 1.5,
        "2 m": 2.0,
        "0,8 .. 1,2": Range(0.8, 1.2),
        "=1+1": Expression("1+1"),
    }.items():
        artist.type(row.field.entry, text)
        assert artist.value("Seed.radius") == value
    assert row.field.slider.isHidden()
    artist.type(row.field.entry, "-3")
    assert "outside the limits" in row.refusal.text() and row.refusal.isVisible()
    assert row.field.entry.text() == "1+1"
    choose(row, "Reset")
    assert artist.value("Seed.radius") == 1 and row.field.slider.isVisible() and not row.refusal.isVisible()


def test_one_drag_is_one_undo_step(artist):
    artist.open(BOXES)
    slider = artist.row("Seed.clumping").field.slider
    artist.drag(slider.handles, 0.2, 0.3, 0.4, 0.5)
    assert artist.value("Seed.clumping") == pytest.approx(0.5, abs=0.05)
    artist.drag(slider.handles, 0.5, 0.8, 1.2)
    assert artist.value("Seed.clumping") == 1
    artist.press("Ctrl+Z")
    assert artist.value("Seed.clumping") == pytest.approx(0.5, abs=0.05)
    artist.press("Ctrl+Z")
    assert artist.project.document == BOXES._document and artist.project.undo_label is None


def test_a_range_has_two_handles(artist):
    artist.open(BOXES)
    row = artist.row("Seed.rotation")
    artist.drag(row.field.slider.handles, 0.97, 0.7, 0.5)
    value = artist.value("Seed.rotation")
    assert value.low == 0 and value.high == pytest.approx(180, abs=20)
    choose(row, "Same for")
    assert artist.value("Seed.rotation") == value.high / 2
    choose(row, "Vary")
    assert artist.value("Seed.rotation").low < value.high / 2 < artist.value("Seed.rotation").high


def test_arrow_keys_step_a_slider_and_the_wheel_does_not(artist):
    artist.open(BOXES)
    handles = artist.row("Seed.count").field.slider.handles
    handles.setFocus()
    artist.qtbot.keyClick(handles, Qt.Key.Key_Right)
    assert artist.value("Seed.count") == 6
    turn = (QPoint(), QPoint(0, 1200), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(
        handles, QWheelEvent(QPointF(5, 5), QPointF(), *turn, Qt.ScrollPhase.NoScrollPhase, False)
    )
    assert artist.value("Seed.count") == 6


def test_formulas_are_completed(artist):
    artist.open(BOXES)
    entry = artist.row("Seed.min_separation").field.entry
    artist.type(entry, "0.1 * seed.rad", enter=False)
    artist.qtbot.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    artist.qtbot.keyClick(entry, Qt.Key.Key_Return)
    assert artist.value("Seed.min_separation") == Expression("0.1 * Seed.radius")


def test_settings_show_only_when_they_matter(artist):
    artist.open(BOXES)
    assert "band" not in artist.inspector.rows
    artist.qtbot.keyClick(artist.row("Seed.region").field.box, Qt.Key.Key_Down)
    assert artist.value("Seed.region") == "ring" and artist.inspector.rows["band"].isVisible()
    artist.click(artist.row("Seed.export_ground").field.box, QPoint(6, 9))
    assert artist.value("Seed.export_ground") is True
    artist.inspector.search.setText("edits")
    assert "edits" not in artist.inspector.rows


def test_the_colour_picker_previews_and_cancels(artist):
    artist.open(PART)
    swatch = artist.row("Part.colour").field.swatch
    for key, label in ((Qt.Key.Key_Escape, None), (Qt.Key.Key_Return, "Change Part colour")):
        artist.click(swatch)
        pick(artist, hue=0.5)
        assert artist.value("Part.colour") == "#00ffff"
        pick(artist, hue=0)
        assert artist.value("Part.colour") == "#ff0000"
        artist.qtbot.keyClick(QApplication.activePopupWidget(), key)
        assert artist.project.undo_label == label
    artist.click(swatch)
    artist.click(QApplication.activePopupWidget().more)
    artist.dialog(QColorDialog).setCurrentColor(QColor("#123456"))
    assert artist.value("Part.colour") == "#123456"
    artist.dialog(QColorDialog).reject()
    assert artist.value("Part.colour") == "#ff0000"


def test_editing_a_randomise_range(artist):
    artist.open(BOXES)
    row = artist.row("Seed.attempts")
    artist.click(row.dice)
    artist.click(row.range_editor.switch)
    artist.type(row.range_editor.fields["between"].entry, "500..510")
    artist.press("Ctrl+R")
    assert 500 <= artist.value("Seed.attempts") <= 510
    artist.click(row.range_editor.as_text)
    artist.type(row.range_editor.fields["text"].entry, '{"from": [700]}')
    artist.press("Ctrl+R")
    assert artist.value("Seed.attempts") == 700
    artist.click(row.range_editor.switch)
    assert "attempts" not in artist.project.document.node("Seed").ranges


def test_a_range_of_linked_alternatives_is_edited_as_a_whole(artist):
    heights = {"from": [{"between": "1..2", "spread": 0.1}, 3], "with": "form"}
    colours = {"from": ["#ff0000", {"from": ["#00ff00", "#ff0000"]}], "with": "form"}
    document = edits.set_range(
        edits.set_range(PART._document, "Part", "height", heights), "Part", "colour", colours
    )
    artist.open(plants.Project(document))

    def range_of(setting):
        return random_range_to_json(artist.project.document.node("Part").ranges[setting])

    artist.click((row := artist.row("Part.height")).dice)
    assert row.range_editor.fields["between"].entry.text() == "1..3"
    artist.type(row.range_editor.fields["between"].entry, "1..2")
    assert range_of("height") == {"from": [{"between": "1.0..1.5", "spread": 0.1}, 2], "with": "form"}
    artist.type(row.range_editor.fields["between"].entry, "2..1")
    assert "backwards" in row.refusal.text()

    artist.click((row := artist.row("Part.colour")).dice)
    red, green = row.range_editor.fields["from"].swatches
    artist.click(red)
    for hue in (0.5, 0, 0.5):
        pick(artist, hue)
    QApplication.activePopupWidget().close()
    assert range_of("colour") == {"from": ["#00ffff", {"from": ["#00ff00", "#00ffff"]}], "with": "form"}
    green.customContextMenuRequested.emit(QPoint())
    assert range_of("colour")["from"] == ["#00ffff"]


def test_the_shape_checklist(artist):
    artist.open(PART)
    checklist = artist.row("Part.shapes").field.open()
    names = list(checklist.boxes)
    assert len(names) >= 15
    artist.click(checklist.none)
    assert artist.value("Part.shapes") == ()
    artist.type(checklist.search, names[0].upper(), enter=False)
    artist.click(checklist.all)
    assert set(artist.value("Part.shapes")) == {name for name in names if names[0] in name}
    checklist.search.clear()
    artist.click(checklist.all)
    assert "*" in artist.value("Part.shapes")
    first, second = (checklist.boxes[name] for name in names[:2])
    artist.qtbot.waitUntil(lambda: not second.picture.isNull(), timeout=60_000)
    assert first.picture.toImage() != second.picture.toImage()
    first.hovered.emit(True)
    assert checklist.large.isVisible() and checklist.large.width() > 2 * first.width()
    checklist.close()


def test_another_part_starts_from_all_of_its_shapes(artist):
    node = PART._document.nodes[0]
    artist.open(PART.set("Part.shapes", node.declaration.options("shapes", node, PART._document)[:1]))
    artist.type(artist.row("Part.part").field.entry, "stem")
    artist.settle()
    assert artist.value("Stem.shapes") == ("*",) and artist.project.notes == ()


def test_point_lists(artist):
    artist.open(BOXES.set("Seed.region", "path").set("Seed.path", [(0, 0, 0), (1, 1, 0), (2, 0, 0)]))
    field = artist.row("Seed.path").field
    plot = field.plot

    def at(*point):
        return QPointF(*plot.pixels(np.array([point]))[0]).toPoint()

    start, end = at(1, 1, 0), at(0.5, 0.8, 0)
    artist.qtbot.mousePress(plot, LEFT, pos=start)
    artist.qtbot.mouseMove(plot, end)
    artist.qtbot.mouseRelease(plot, LEFT, pos=end)
    assert artist.value("Seed.path")[1] == pytest.approx((0.5, 0.8, 0), abs=0.02)
    artist.qtbot.mouseDClick(plot, LEFT, pos=at(1.3, 0.5, 0))
    assert artist.value("Seed.path")[2] == pytest.approx((1.3, 0.5, 0), abs=0.02)
    artist.click(field.remove)
    field.table.model().setData(field.table.model().index(1, 0), "1,0")
    field.table.model().setData(field.table.model().index(1, 1), "2")
    field.table.setCurrentIndex(field.table.model().index(0, 0))
    artist.click(field.add)
    assert artist.value("Seed.path") == ((0, 0, 0), (0.5, 1, 0), (1, 2, 0), (2, 0, 0))


def test_controls_of_ones_own(artist):
    artist.open(BOXES.add("Controls").set("Seed.count", "Controls.how_many"))
    artist.select("Controls")
    artist.click(next(b for b in artist.inspector.findChildren(QPushButton) if b.text() == "Add Control…"))
    dialog = artist.dialog()
    artist.type(dialog.name, "how many", enter=False)
    dialog.type.setCurrentIndex(1)
    artist.type(dialog.default, "99")
    assert "outside the limits" in dialog.refusal.text()
    artist.type(dialog.default, "3")
    artist.type(artist.row("Controls.how_many").field.entry, "4")
    choose(artist.row("Controls.how_many"), "Edit Control")
    artist.type(artist.dialog().high, "50")
    artist.settle()
    assert artist.project.scene.plant_count == 4 and artist.row("Controls.how_many").setting.high == 50
    choose(artist.row("Controls.how_many"), "Remove Control")
    assert artist.inspector.rows == {}


@pytest.mark.parametrize("text", ["0,5\t0\t1\r\n2\t0\t-3\r\n", "  (0.5, 0, 1),  # the tip\n  (2, 0, -3),\n"])
def test_points_are_pasted_and_copied(artist, text):
    artist.open(plants.Project().add("Curve"))
    row = artist.row("Curve.points")
    QApplication.clipboard().setText(text)
    artist.click(row.field.paste)
    assert artist.value("Curve.points") == ((0.5, 0, 1), (2, 0, -3))
    artist.click(row.field.copy)
    assert QApplication.clipboard().text() == "0.5, 0.0, 1.0\n2.0, 0.0, -3.0"
    QApplication.clipboard().setText("not points")
    artist.click(row.field.paste)
    assert "three numbers" in row.refusal.text() and len(artist.value("Curve.points")) == 2


def test_a_slider_goes_back_after_an_undo_in_the_middle_of_its_drag(artist):
    artist.open(PART)
    handles = artist.row("Part.scale").field.slider.handles
    first, end = handles.value(), QPoint(handles.width() - 12, handles.height() // 2)
    artist.qtbot.mousePress(handles, LEFT, pos=QPoint(round(first * handles.width()), end.y()))
    artist.qtbot.mouseMove(handles, end)
    assert artist.value("Part.scale") > 1
    artist.project.undo()
    artist.qtbot.mouseRelease(handles, LEFT, pos=end)
    QApplication.processEvents()
    assert (artist.value("Part.scale"), handles.value()) == (1, first)


def test_a_part_shows_its_colours_until_an_image_takes_their_place(artist, tmp_path):
    def shown():
        return {name for name, row in artist.inspector.rows.items() if not row.isHidden()}

    Image.new("RGB", (8, 8), "brown").save(tmp_path / "bark.png")
    artist.open(plants.Project().add("Part"))
    artist.select("Part")
    assert {"image", "colour", "pattern"} <= shown() and not {"image_use", "stalk"} & shown()
    artist.type(artist.row("Part.image").field.entry, str(tmp_path / "bark.png"))
    assert {"image_use", "stalk", "tint"} <= shown() and not {"colour", "pattern", "grain"} & shown()


def test_a_heightmap_from_release_1_shows_its_height_and_no_raw_settings(artist):
    artist.open(plants.load(Path(__file__).parents[2] / "fixtures/versions/1/projects/heightmap.plant"))
    artist.select("Ground")
    assert artist.inspector.rows["height"].isVisible() and "raw_width" not in artist.inspector.rows
