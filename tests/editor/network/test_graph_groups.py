"""Groups: named frames that move and fold their nodes."""

import pytest
from PySide6.QtCore import QPoint, QPointF

import plants
from editor.network.groups import members


def on_title(hand, group, x=80):
    return hand.canvas.mapFromScene(hand.graph_scene.groups[group].title.topLeft() + QPointF(x, 16))


@pytest.fixture
def grouped(hand):
    hand.select("Box", "Transform")
    hand.press("G")
    hand.double_click(on_title(hand, "Group"))
    hand.qtbot.keyClicks(hand.canvas.name_entry, "Crate")
    hand.qtbot.keySequence(hand.canvas.name_entry, "Return")
    return hand


def test_a_frame_moves_its_nodes_folds_them_away_and_is_saved(grouped, tmp_path):
    hand, scene = grouped, grouped.graph_scene
    hand.select()
    before = hand.positions()
    hand.drag(on_title(hand, "Crate"), on_title(hand, "Crate") + QPoint(-40, -60))
    steps = {n: (x - before[n][0], y - before[n][1]) for n, (x, y) in hand.positions().items()}
    assert steps.pop("Box") == steps.pop("Transform") != (0, 0) and set(steps.values()) == {(0, 0)}
    hand.click(on_title(hand, "Crate", 14))
    assert not scene.nodes["Box"].isVisible() and not hand.project.busy
    shown = {wire.source: item for wire, item in scene.wires.items() if item.isVisible()}
    assert "Box" not in shown and shown["Transform"].path().pointAtPercent(0) == scene.groups["Crate"].outlet
    hand.project.save(tmp_path / "crate.plant")
    saved = plants.load(tmp_path / "crate.plant")._document
    assert members(saved) == {"Crate": {"Box", "Transform"}} and saved.folded == {"Crate"}
    assert hand.undo_all() == 4 and not scene.groups and scene.nodes["Box"].isVisible()


def test_nodes_join_and_leave_and_a_copy_of_a_group_is_another(grouped):
    hand = grouped
    hand.select()
    hand.drag(hand.on("Flip"), hand.on("Box", 150, 20))
    assert members(hand.document) == {"Crate": {"Box", "Transform", "Flip"}}
    hand.press("Shift+G")
    hand.click(on_title(hand, "Crate"))
    for keys in ("Ctrl+C", "Ctrl+D", "Ctrl+V"):
        hand.press(keys)
    assert members(hand.document) == {f"Crate{n}": {f"Box{n}", f"Transform{n}"} for n in ("", " 2", " 3")}
    hand.press("F2")
    hand.qtbot.keyClicks(hand.canvas.name_entry, "Crate")
    hand.qtbot.keySequence(hand.canvas.name_entry, "Return")
    assert "already a group" in hand.notice
    hand.press("Backspace")
    assert hand.graph_scene.groups.keys() == {"Crate", "Crate 2"}


def test_a_frame_holds_only_its_own_nodes_when_it_is_made_and_after_tidying(hand):
    hand.select("Box", hand.document.output)
    for key in ("G", "A", "L"):
        hand.press(key)
        frame = hand.graph_scene.groups["Group"].rect()
        inside = {name for name, node in hand.graph_scene.nodes.items() if node.card.intersects(frame)}
        assert inside == {"Box", hand.document.output}
