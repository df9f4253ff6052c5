import random
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

import plants
from editor.widgets import theme
from plants.graph import edits, wiring

SPACE = QPoint(150, 620)
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def test_dragging_moves_the_selected_nodes_in_one_step_and_generates_nothing(hand, tmp_path):
    before, outcome = hand.positions(), hand.project.outcome
    hand.select("Box", "Grid")
    hand.drag(hand.on("Box"), hand.on("Box") + QPoint(-40, 100))
    moved = {name: (before[name][0] - 40, before[name][1] + 100) for name in ("Box", "Grid")}
    assert hand.positions() == before | moved
    assert hand.graph_scene.wires["Box", "Transform", "geometry"].path().pointAtPercent(0) == (
        hand.graph_scene.nodes["Box"].outlet
    )
    hand.settle()
    assert hand.project.outcome is outcome
    hand.project.save(tmp_path / "moved.plant")
    assert plants.load(tmp_path / "moved.plant")._document.node("Box").place == moved["Box"]
    assert hand.undo_all() == 1
    assert hand.positions() == before


def test_clicking_and_looking_about_change_nothing(hand):
    hand.click(hand.on("Box"))
    hand.drag(hand.on("Grid"), hand.on("Grid") + QPoint(2, 1))
    hand.drag(SPACE, SPACE + QPoint(50, -50), Qt.MouseButton.MiddleButton)
    for key in ("F", "H", "L", "+", "-"):
        hand.press(key)
    assert not hand.project.unsaved


def test_a_box_selects_adds_and_takes_away(hand):
    hand.drag(hand.on("Box", -30, -60), hand.on("Grid"))
    assert hand.graph_scene.selected == {"Box", "Transform", "Grid"}
    assert hand.project.selected in hand.graph_scene.selected
    hand.drag(hand.on("Merge", 200, -30), hand.on("Merge"), keys=SHIFT)
    hand.drag(hand.on("Box", -30, -30), hand.on("Box"), keys=CONTROL)
    hand.click(hand.on("Grid"), keys=SHIFT)
    assert hand.graph_scene.selected == {"Transform", "Merge"}
    hand.click(SPACE)
    assert (hand.graph_scene.selected, hand.project.selected) == (set(), "")


def test_the_first_node_of_a_blank_project_is_added_at_the_pointer_and_is_the_output(graph):
    hand = graph(plants.Project())
    hand.will_search("box")
    hand.double_click(SPACE)
    assert hand.document.output == "Box"
    assert hand.graph_scene.nodes["Box"].card.contains(hand.canvas.mapToScene(SPACE))


def test_a_node_added_over_another_goes_under_it(hand):
    hand.move(hand.on("Transform"))
    hand.will_search("line")
    hand.press("Shift+A")
    new = hand.graph_scene.nodes["Line"]
    assert hand.canvas.in_view.contains(new.card)
    assert not any(
        new.card.intersects(item.card) for item in hand.graph_scene.nodes.values() if item is not new
    )


def test_removing_a_link_closes_the_chain_and_a_second_press_removes_nothing_more(hand):
    hand.select("Transform", "Circle")
    hand.press("Del")
    hand.press("Del")
    assert (
        set(hand.document.by_name) == set(hand.graph_scene.nodes) == {"Box", "Merge", "Grid", "Sweep", "Flip"}
    )
    assert hand.inputs("Merge") == {"inputs": ["Box", "Grid"]}
    assert hand.undo_all() == 1


def test_removing_a_part_leaves_what_grew_on_it_loose(graph):
    hand = graph(plants.load("bonnet").set("Seed.count", 1))
    hand.select("Cap")
    hand.press("X")
    assert "Gills" in [node.name for node in hand.document.roots]
    assert hand.document.output == "Seed"


def test_bypass_by_key_and_by_flag(hand):
    hand.select("Box", "Grid")
    hand.press("B")
    hand.settle()
    assert len(hand.project.outcome.geometry) == 0
    hand.click(hand.on("Box", 133, 14))
    hand.settle()
    assert len(hand.project.outcome.geometry) == 8
    assert hand.undo_all() == 2


def test_any_node_can_be_previewed_or_made_the_output(hand):
    hand.click(hand.on("Circle", 155, 14))
    hand.settle()
    assert len(hand.project.outcome.geometry.lines) == 1
    assert hand.graph_scene.nodes["Circle"].appearance.previewed
    assert not hand.project.unsaved
    hand.select("Circle")
    hand.press("P")
    assert hand.project.previewed == ""
    hand.press("O")
    assert hand.document.output == "Circle"
    assert hand.graph_scene.nodes["Merge"].appearance.idle


def test_renaming_rewrites_wires_and_formulas_and_typed_letters_run_no_commands(hand):
    hand.project.edit(lambda d: edits.set_value(d, "Circle", "radius", "Box.size.x"), "Set")
    hand.double_click(hand.on("Box"))
    hand.qtbot.keyClicks(hand.canvas.name_entry, "Box of pax")
    hand.qtbot.keyClick(hand.canvas.name_entry, Qt.Key.Key_Return)
    assert hand.inputs("Transform") == {"geometry": ["Box of pax"]}
    assert str(hand.document.node("Circle").value("radius")) == "Box_of_pax.size.x"
    assert hand.graph_scene.selected == {"Box of pax"}
    assert hand.canvas.hasFocus()
    assert hand.undo_all() == 2


@pytest.mark.parametrize(
    ("name", "key", "reason"),
    [("Grid", "Return", "Two nodes are named"), (" ", "Return", "needs 1 to"), ("Crate", "Escape", "")],
)
def test_a_name_that_is_taken_blank_or_given_up_changes_nothing(hand, name, key, reason):
    hand.select("Box")
    hand.press("F2")
    hand.qtbot.keyClicks(hand.canvas.name_entry, name)
    hand.qtbot.keyClick(hand.canvas.name_entry, getattr(Qt.Key, f"Key_{key}"))
    assert reason in hand.notice
    assert hand.canvas.name_entry.isHidden()
    assert hand.undo_all() == 0


def test_a_name_that_looks_like_markup_stays_text_in_a_refusal(graph):
    hand = graph(plants.Project().add("Box", "<b>x</b>\n=1").add("Sweep"))
    hand.drag(hand.outlet("<b>x</b>\n=1"), hand.inlet("Sweep"))
    assert "<b>x</b>" in hand.notice
    assert hand.canvas.notice.textFormat() == Qt.TextFormat.PlainText


def painted_in(hand, name, colour):
    area = hand.canvas.mapFromScene(hand.graph_scene.nodes[name].sceneBoundingRect()).boundingRect()
    image = hand.canvas.viewport().grab(area).toImage()
    pixels = (image.pixelColor(x, y) for x in range(30) for y in range(image.height()))
    return any(pixel.name() == colour for pixel in pixels)


def test_errors_and_warnings_show_on_their_node_until_they_are_mended(graph):
    project = plants.Project().add("Box").add("Seed", count=50, min_separation=5).connect("Box", "Seed")
    hand = graph(project)
    assert "of 50 plants" in hand.graph_scene.nodes["Seed"].appearance.problem
    assert painted_in(hand, "Seed", theme.WARNING)
    assert not painted_in(hand, "Box", theme.ERROR)
    hand.project.edit(lambda d: edits.set_value(d, "Box", "size", ("Nothing.x", 1, 1)), "Set")
    hand.settle()
    assert "Unknown node 'Nothing'" in hand.graph_scene.nodes["Box"].appearance.problem
    assert painted_in(hand, "Box", theme.ERROR)
    hand.project.undo()
    hand.settle()
    assert not painted_in(hand, "Box", theme.ERROR)


def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans(hand):
    pixel, viewport = hand.on("Grid"), hand.canvas.viewport()
    turn = (QPoint(), QPoint(0, 360), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(QPointF(pixel), QPointF(pixel), *turn, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(viewport, wheel)
    assert hand.canvas.zoom == pytest.approx(1.2**3)
    assert (hand.on("Grid") - pixel).manhattanLength() <= 2
    pixel = hand.on("Grid")
    hand.drag(SPACE, SPACE + QPoint(900, -70), Qt.MouseButton.MiddleButton)
    assert hand.on("Grid") == pixel + QPoint(900, -70)
    hand.press("Home")
    assert all(hand.canvas.in_view.contains(item.card) for item in hand.graph_scene.nodes.values())
    hand.select("Box")
    hand.press("F")
    assert (hand.on("Box", 85, 20) - viewport.rect().center()).manhattanLength() < 10


def test_a_drag_held_past_the_edge_scrolls(hand):
    left = hand.canvas.in_view.left()
    hand.hold(hand.on("Box"), QPoint(-50, 300))
    hand.qtbot.waitUntil(lambda: hand.canvas.in_view.left() < left - 30)
    hand.let_go(QPoint(-50, 300))
    assert hand.document.node("Box").place[0] < left - 100


def test_a_held_arrow_key_moves_nodes_in_one_step(hand):
    x, y = hand.positions()["Box"]
    hand.select("Box")
    for _ in range(3):
        hand.qtbot.keyPress(hand.canvas, Qt.Key.Key_Left)
    hand.qtbot.keyRelease(hand.canvas, Qt.Key.Key_Left)
    hand.press("Down")
    assert hand.positions()["Box"] == (x - 30, y + 10)
    assert hand.undo_all() == 2


def test_what_is_not_drawn_far_out_cannot_be_clicked(hand):
    hand.canvas.zoom_by(0.5)
    hand.click(hand.on("Box", 133, 14))
    hand.canvas.zoom_by(0.3)
    hand.drag(hand.on("Grid", 164, 40), hand.on("Flip"))
    assert hand.project.undo_label == "Move Grid"
    assert hand.undo_all() == 1


def test_tool_tips_explain_sockets_and_show_names_as_text(graph):
    hand = graph(plants.Project().add("Sweep", "<i>Rail"))
    for pixel, text in (
        (hand.inlet("<i>Rail"), "Takes lines"),
        (hand.on("<i>Rail"), "&lt;i&gt;Rail (Sweep)"),
    ):
        QApplication.sendEvent(hand.canvas.viewport(), QHelpEvent(QEvent.Type.ToolTip, pixel, pixel))
        assert text in QToolTip.text()
    QToolTip.hideText()


def test_the_menu_acts_on_the_node_that_it_was_opened_on(hand):
    hand.click(hand.on("Grid"), Qt.MouseButton.RightButton)
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == "&Bypass")
    hand.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    assert [node.name for node in hand.document.nodes if node.bypassed] == ["Grid"]


def test_tidy_lays_out_all_nodes_or_only_the_selected(hand):
    first = hand.positions()
    for name in ("Box", "Circle"):
        hand.drag(hand.on(name), hand.on(name) + QPoint(30, 150))
    moved = hand.positions()
    hand.select("Box", "Transform")
    hand.press("L")
    assert hand.positions()["Box"][1] == hand.positions()["Transform"][1]
    assert hand.positions()["Circle"] == moved["Circle"]
    hand.select()
    hand.press("L")
    assert hand.positions() == first


def test_a_hidden_graph_catches_up_when_it_is_shown(hand):
    hand.view.hide()
    hand.project.edit(lambda d: edits.rename(edits.remove(d, ["Grid"]), "Box", "Crate"), "Edit")
    hand.project.select("Crate")
    assert "Grid" in hand.graph_scene.nodes
    hand.view.show()
    assert set(hand.graph_scene.nodes) == set(hand.document.by_name)
    assert hand.graph_scene.selected == {"Crate"}


def test_a_node_placed_absurdly_far_away_can_be_found_and_brought_back(graph):
    document = plants.Project().add("Box").add("Grid")._document
    hand = graph(replace(document, nodes=(replace(document.nodes[0], place=(9e8, -9e8)), document.nodes[1])))
    hand.project.select("Box")
    hand.press("F")
    assert QRectF(hand.canvas.viewport().rect()).contains(QPointF(hand.on("Box")))
    hand.press("L")
    assert all(hand.canvas.in_view.contains(item.card) for item in hand.graph_scene.nodes.values())


def test_random_gestures_keep_the_picture_true_and_all_undo(hand, monkeypatch):
    chance, first = random.Random(4), hand.document
    kinds = ["Box", "Line", "Merge", "Transform", "Flip", "Sweep", "Controls", None]
    monkeypatch.setattr("editor.network.editing.ask_kind", lambda *_: chance.choice(kinds))

    def anywhere():
        if not hand.graph_scene.nodes or chance.random() < 0.15:
            return QPoint(chance.randrange(1200), chance.randrange(650))
        return hand.on(
            chance.choice(sorted(hand.graph_scene.nodes)), *chance.choice([(0, 40), (170, 40), (60, 14)])
        )

    for _ in range(200):
        if chance.random() < 0.7:
            hand.drag(anywhere(), anywhere(), keys=chance.choice([SHIFT, *[Qt.KeyboardModifier(0)] * 4]))
        else:
            hand.press(
                chance.choice(["Del", "B", "O", "P", "L", "H", "Tab", "Ctrl+D", "Ctrl+X", "Ctrl+V", "Up"])
            )
        document = wiring.checked(hand.document)
        assert set(hand.graph_scene.nodes) == set(document.by_name)
        assert {w[:2] for w in hand.graph_scene.wires} == {
            (c, n.name) for n in document.nodes for c in n.children
        }
        assert len(hand.graph_scene.items()) == len(hand.graph_scene.nodes) + len(hand.graph_scene.wires)
    assert hand.undo_all() > 50
    assert hand.document == first


def test_in_the_window_the_graph_and_the_tree_agree_and_their_keys_do_not_clash(artist):
    project = artist.open(plants.Project().add("Box").add("Flip").connect("Box", "Flip"))
    artist.press("Ctrl+G")
    canvas = artist.window.workspace.graph.panel(artist.window.tab).canvas
    artist.select("Box")
    assert canvas.graph_scene.selected == {"Box"}
    artist.click(canvas.viewport(), canvas.mapFromScene(canvas.graph_scene.nodes["Flip"].card.center()))
    assert artist.tree.place.name == "Flip"
    artist.press("Ctrl+D")
    assert project.document.node("Flip 2").children == ("Box",)
    assert artist.tree.place.name == "Flip 2"
    artist.press("Ctrl+Z")
    assert set(canvas.graph_scene.nodes) == {"Box", "Flip"}


def test_a_held_key_moves_a_node_on_but_duplicates_it_once(hand):
    hand.select("Flip")
    left, count = hand.positions()["Flip"][0], len(hand.document.nodes)
    for key, held in (
        (Qt.Key.Key_Right, Qt.KeyboardModifier(0)),
        (Qt.Key.Key_D, Qt.KeyboardModifier.ShiftModifier),
    ):
        QApplication.sendEvent(hand.canvas, QKeyEvent(QEvent.Type.KeyPress, key, held, "", True))
    assert hand.positions()["Flip"][0] > left and len(hand.document.nodes) == count
