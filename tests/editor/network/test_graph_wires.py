import pytest
from PySide6.QtCore import QPoint, Qt

import plants

SPACE = QPoint(150, 620)
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def test_a_wire_is_dragged_to_the_input_under_the_pointer_and_no_node_jumps(hand):
    first, positions = hand.document, hand.positions()
    hand.drag(hand.outlet("Circle"), hand.inlet("Sweep", "section"))
    assert hand.inputs("Sweep") == {"section": ["Circle"]}
    assert hand.positions() == positions
    assert hand.undo_all() == 1
    assert hand.document == first
    assert {wire[:2] for wire in hand.graph_scene.wires} == {
        ("Box", "Transform"),
        ("Transform", "Merge"),
        ("Grid", "Merge"),
    }


def test_a_wire_is_dragged_backwards_from_an_input(hand):
    hand.drag(hand.inlet("Sweep", "path"), hand.on("Circle"))
    hand.drag(hand.inlet("Merge"), hand.outlet("Sweep"), keys=SHIFT)
    assert hand.inputs("Sweep") == {"path": ["Circle"]}
    assert hand.inputs("Merge") == {"inputs": ["Transform", "Grid", "Sweep"]}


def test_a_wire_let_go_on_a_node_takes_the_first_input_with_room(graph):
    hand = graph(plants.Project().add("Sweep").add("Line").add("Circle"))
    for source in ("Line", "Circle"):
        hand.drag(hand.outlet(source), hand.on("Sweep"))
    assert hand.inputs("Sweep") == {"path": ["Line"], "section": ["Circle"]}
    hand = graph(plants.Project().add("Seed", count=2).add("Box").add("Grid"))
    for source in ("Box", "Grid"):
        hand.drag(hand.outlet(source), hand.on("Seed"))
    assert hand.inputs("Seed") == {"plant": ["Box", "Grid"]}


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("Merge", "Transform", "would make a cycle"),
        ("Flip", "Flip", "would make a cycle"),
        ("Box", "Sweep", "takes lines, and Box gives mesh"),
        ("Circle", "Box", "takes no inputs"),
    ],
)
def test_a_bad_wire_is_refused_with_the_reason_before_and_after_it_is_let_go(hand, source, target, reason):
    end = hand.on(target, 0, 40)
    hand.hold(hand.outlet(source), SPACE, end)
    assert reason in hand.notice
    hand.move(SPACE, Qt.MouseButton.LeftButton)
    assert not hand.notice
    hand.move(end, Qt.MouseButton.LeftButton)
    hand.let_go(end)
    assert reason in hand.notice
    assert hand.undo_all() == 0


def test_a_wire_is_moved_to_another_input_in_one_step(hand):
    hand.drag(hand.inlet("Merge", index=1), hand.inlet("Flip"))
    assert hand.inputs("Merge") == {"inputs": ["Transform"]}
    assert hand.document.node("Flip").children == ("Grid",)
    assert hand.undo_all() == 1


def test_a_wire_that_is_refused_where_it_is_moved_to_stays_where_it_was(hand):
    hand.drag(hand.inlet("Transform"), hand.inlet("Sweep"))
    assert hand.inputs("Transform") == {"geometry": ["Box"]}
    assert all(item.isVisible() for item in hand.graph_scene.wires.values())


def test_wires_on_one_input_are_put_in_order_by_dragging(hand):
    hand.hold(hand.inlet("Merge", index=1), SPACE, hand.inlet("Merge", index=1))
    hand.let_go(hand.inlet("Merge", index=1))
    assert hand.project.undo_label is None
    hand.drag(hand.inlet("Merge", index=1), hand.inlet("Merge", index=-0.7))
    assert hand.inputs("Merge") == {"inputs": ["Grid", "Transform"]}
    hand.drag(hand.outlet("Circle"), hand.inlet("Merge", index=0.4))
    assert hand.inputs("Merge") == {"inputs": ["Grid", "Circle", "Transform"]}


def test_a_wire_pulled_off_into_space_is_cut(hand):
    hand.drag(hand.wire("Box", "Transform"), SPACE)
    assert hand.inputs("Transform") == {}


def test_a_clicked_wire_is_cut_by_delete(hand):
    hand.click(hand.wire("Grid", "Merge"))
    hand.press("Del")
    assert hand.inputs("Merge") == {"inputs": ["Transform"]}
    assert len(hand.document.nodes) == 7


@pytest.mark.parametrize("habit", ["Houdini", "Blender"])
def test_a_stroke_cuts_only_the_wires_that_it_crosses(hand, habit):
    start, end = hand.wire("Transform", "Merge") - QPoint(0, 60), hand.wire("Grid", "Merge") + QPoint(0, 60)
    if habit == "Houdini":
        hand.qtbot.keyPress(hand.canvas, Qt.Key.Key_Y)
        hand.drag(start, end)
    else:
        hand.drag(start, end, Qt.MouseButton.RightButton, CONTROL)
    assert hand.inputs("Merge") == {}
    assert hand.inputs("Transform") == {"geometry": ["Box"]}
    assert hand.undo_all() == 1


def test_a_dangling_wire_offers_the_nodes_that_fit_and_joins_the_chosen_one(hand):
    offered = hand.will_search("revo")
    hand.drag(hand.outlet("Circle"), SPACE)
    assert {"Revolve", "Transform"} <= set(offered)
    assert not {"Box", "Greeble", "Controls"} & set(offered)
    assert hand.document.node("Revolve").children == ("Circle",)
    assert (hand.inlet("Revolve") - SPACE).manhattanLength() <= 12
    assert hand.project.selected == "Revolve"
    assert hand.undo_all() == 1


def test_a_wire_dangling_from_an_input_adds_a_node_that_feeds_it(hand):
    offered = hand.will_search("curve")
    hand.drag(hand.inlet("Sweep", "path"), SPACE)
    assert "Line" in offered
    assert not {"Box", "Controls"} & set(offered)
    assert hand.inputs("Sweep") == {"path": ["Curve"]}


def test_a_node_added_after_the_output_becomes_the_output(hand):
    hand.will_search("subdiv")
    hand.drag(hand.outlet("Merge"), SPACE)
    assert hand.document.output == "Subdivide"


def test_closing_the_search_changes_nothing(hand):
    offered = hand.will_search("")
    hand.drag(hand.outlet("Circle"), SPACE)
    assert offered
    assert hand.undo_all() == 0


def test_a_loose_node_let_go_on_a_wire_goes_into_it_if_it_fits(hand):
    hand.drag(hand.on("Sweep", 85, 37), hand.wire("Box", "Transform"))
    assert hand.inputs("Transform") == {"geometry": ["Box"]}
    assert hand.undo_all() == 1
    hand.drag(hand.on("Flip", 85, 27), hand.wire("Transform", "Merge"))
    assert hand.inputs("Merge") == {"inputs": ["Flip", "Grid"]}
    assert hand.document.node("Flip").children == ("Transform",)
    assert hand.undo_all() == 1


def test_a_node_added_over_a_wire_goes_into_it_and_room_is_made(hand):
    hand.move(hand.wire("Box", "Transform"))
    hand.will_search("greeble")
    hand.press("Tab")
    assert hand.inputs("Transform") == {"geometry": ["Greeble"]}
    assert hand.document.node("Greeble").children == ("Box",)
    box, greeble, transform = (hand.graph_scene.nodes[name].card for name in ("Box", "Greeble", "Transform"))
    assert box.right() < greeble.left()
    assert greeble.right() < transform.left()


@pytest.mark.parametrize("how", ["escape", "undo"])
def test_a_drag_can_be_given_up(hand, how):
    hand.select("Circle")
    hand.press("B")
    items = len(hand.graph_scene.items())
    hand.hold(hand.inlet("Transform"), SPACE)
    hand.press("Esc") if how == "escape" else hand.project.undo()
    hand.let_go(SPACE)
    assert hand.inputs("Transform") == {"geometry": ["Box"]}
    assert sum(item.isVisible() for item in hand.graph_scene.items()) == items


def test_from_far_out_a_dragged_wire_names_its_input(hand):
    hand.canvas.zoom_by(0.4 / hand.canvas.zoom)
    end = hand.inlet("Sweep", "section")
    hand.hold(hand.outlet("Circle"), end)
    assert hand.notice == "Sweep: section"
    hand.let_go(end)
    assert hand.inputs("Sweep") == {"section": ["Circle"]} and not hand.notice
