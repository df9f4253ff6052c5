import json
import shutil

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

import plants
from plants.base import folders


def test_a_paste_brings_wires_and_formulas_among_the_copies_to_the_pointer(graph):
    project = plants.Project().add("Box").add("Transform", scale=("Box.size.x", 1, 1)).add("Merge")
    hand = graph(project.connect("Box", "Transform").connect("Transform", "Merge"))
    hand.select("Box", "Transform")
    hand.press("Ctrl+C")
    assert [node["name"] for node in json.loads(QApplication.clipboard().text())["nodes"]] == [
        "Box",
        "Transform",
    ]
    hand.move(QPoint(300, 500))
    hand.press("Ctrl+V")
    assert hand.graph_scene.selected == {"Box 2", "Transform 2"}
    assert hand.document.node("Transform 2").children == ("Box 2",)
    assert str(hand.document.node("Transform 2").value("scale")[0]) == "Box_2.size.x"
    assert hand.graph_scene.nodes["Box 2"].card.contains(hand.canvas.mapToScene(QPoint(300, 500)))
    hand.press("Ctrl+V")
    assert len(set(hand.positions().values())) == 7
    assert hand.document.output == "Merge"
    assert hand.undo_all() == 2


def test_a_cut_network_pasted_into_a_blank_project_generates_there(hand, graph):
    points = len(hand.project.outcome.geometry)
    hand.press("Ctrl+A")
    hand.press("Ctrl+X")
    assert hand.document.nodes == ()
    other = graph(plants.Project())
    other.press("Ctrl+V")
    other.settle()
    assert len(other.project.outcome.geometry) == points > 0


def test_a_part_pasted_into_another_project_still_finds_its_kit(graph, tmp_path):
    shutil.copytree(folders.shipped("kits") / "mushroom", tmp_path / "kits" / "mine")
    plants.Project().add("Part").save(tmp_path / "a.plant")
    hand = graph(plants.load(tmp_path / "a.plant").set("Part.kit", "mine"))
    hand.press("Ctrl+C")
    hand.press("Ctrl+V")
    assert hand.document.kits == ()
    other = graph(plants.Project())
    other.press("Ctrl+V")
    other.settle()
    assert other.project.error is None
    assert other.project.outcome.geometry.triangle_count > 0


def project_text(*nodes, version=1):
    return json.dumps({"format": "sporeling-project", "version": version, "nodes": nodes})


JUNK = {
    "empty": ("", "holds no nodes"),
    "prose": ("Dear diary,", "holds no nodes"),
    "other JSON": ('{"nodes": [1]}', "holds no nodes"),
    "deep": ("[" * 100_000, "holds no nodes"),
    "cut short": (project_text({"name": "A", "kind": "Box"})[:-5], "holds no nodes"),
    "no nodes": (project_text(), "no nodes to paste"),
    "newer": (project_text(version=99), "newer Sporeling"),
    "kind": (project_text({"name": "A", "kind": "Teapot"}), "Unknown kind of node 'Teapot'"),
    "cycle": (project_text({"name": "A", "kind": "Merge", "inputs": {"inputs": ["A"]}}), "cycle"),
    "place": (project_text({"name": "A", "kind": "Box", "place": [float("nan"), 0]}), "two numbers"),
}


def test_junk_on_the_clipboard_is_named_and_changes_nothing(hand):
    for what, (text, reason) in JUNK.items():
        QApplication.clipboard().setText(text)
        hand.press("Ctrl+V")
        assert reason in hand.notice, what
    assert hand.undo_all() == 0


@pytest.mark.parametrize("lead", ["", "\ufeff", "\r\n  "])
def test_the_text_of_a_project_file_can_be_pasted(hand, lead):
    text = (folders.shipped("templates") / "stone.plant").read_text("utf-8")
    QApplication.clipboard().setText(lead + text.replace("\n", "\r\n"))
    hand.press("Ctrl+V")
    assert len(hand.graph_scene.selected) == len(json.loads(text)["nodes"])


def test_a_duplicate_keeps_its_inputs_and_covers_no_node(hand):
    hand.select("Transform")
    hand.press("Ctrl+D")
    assert hand.inputs("Transform 2") == {"geometry": ["Box"]}
    copy = hand.graph_scene.nodes["Transform 2"]
    assert not any(
        copy.card.intersects(item.card) for item in hand.graph_scene.nodes.values() if item is not copy
    )
