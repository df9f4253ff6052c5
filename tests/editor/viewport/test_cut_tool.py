"""Cutting limbs and shaping a trunk in the real viewport."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

import plants
from plants.base.detail import HERO
from plants.editing import limb_edits
from plants.geometry import pools
from tests.editing.saplings import BARE, LEAFY, added, grove, limbs

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def aim(hand, node, plant=0):
    """A pixel that shows wood of this node on this plant, and its limb."""
    hand.generated()
    mesh, view = pools.placed(hand.view.scene_index.single_plant(plant)), hand.view
    for middle in mesh.positions[mesh.triangles[::5]].mean(axis=1):
        hit = view.picker.anything(*view.ray(QPointF(pixel := hand.pixel(middle))))
        if hit and hit.plant == plant and limb_edits.owner(hand.project.document, hit.limb).name == node:
            return pixel, hit.limb
    raise AssertionError("it is out of sight")


def cuts(hand):
    return [cut["limb"] for node in limb_edits.branches(hand.project.document) for cut in node.value("cuts")]


def test_hover_marks_what_a_click_then_takes_and_a_click_on_the_stub_gives_it_back(opened, qtbot):
    hand = opened(grove(added(BARE, "Branch", "Limbs")))
    cutter, (whole,) = hand.viewport.cutter, limbs(plants.Project(hand.project.document))
    hand.key("C")
    pixel, limb = aim(hand, "Limbs")
    plain = hand.draft()
    qtbot.mouseMove(hand.view, pixel)
    qtbot.waitUntil(lambda: cutter.target is not None and not cutter.is_trying, timeout=60_000)
    marked = set(cutter.marked.face_data["_limb"].tolist())
    assert ((hand.pixels() - plain)[..., 0] > 60).sum() > 10 and cutter.hint().startswith("Limbs")
    qtbot.mouseClick(hand.view, LEFT, pos=pixel)
    assert cuts(hand) == [limb] and hand.project.undo_label == "Cut Limb"
    assert marked == whole - limbs(plants.Project(hand.project.document))[0] | {limb} and len(marked) > 1
    hand.project.undo()
    assert cuts(hand) == []
    pixel, trunk = aim(hand, "Trunk")
    qtbot.mouseClick(hand.view, LEFT, pos=pixel)
    qtbot.mouseDClick(hand.view, LEFT, pos=pixel)
    assert cuts(hand) == [trunk]
    qtbot.mouseClick(hand.view, LEFT, pos=aim(hand, "Trunk")[0])
    assert cuts(hand) == []


def test_only_a_left_click_with_the_tool_cuts(opened, qtbot):
    hand = opened(grove(BARE))
    commands, (pixel, _) = hand.viewport.commands, aim(hand, "Limbs")
    hand.key("B")
    hand.key("C")
    assert not commands["brush"].isChecked() and not commands["restore limbs"].isEnabled()
    hand.view.menu_wanted.disconnect()
    qtbot.mouseClick(hand.view, RIGHT, pos=pixel)
    qtbot.mouseClick(hand.view, LEFT, pos=QPoint(3, 3))
    azimuth = hand.view.camera.azimuth
    hand.drag(pixel, pixel + QPoint(30, 0))
    assert cuts(hand) == [] and hand.view.camera.azimuth != azimuth
    qtbot.mouseClick(hand.view, LEFT, pos=aim(hand, "Limbs")[0])
    assert len(cuts(hand)) == 1
    commands["restore limbs"].trigger()
    hand.key("Escape")
    qtbot.mouseClick(hand.view, LEFT, pos=aim(hand, "Limbs")[0])
    assert cuts(hand) == [] and hand.viewport.plants.selected == 0
    assert not opened(plants.Project().add("Box")).viewport.commands["cut"].isEnabled()


def test_it_cuts_a_far_distorted_hero_of_shared_trees_and_says_that_all_copies_lose_it(opened, qtbot):
    hand = opened(grove(added(BARE, "Distort", "Trunk"), 3, variants=1, centre=(500_000, 4_000_000, 0)))
    hand.project.show_detail(HERO)
    hand.generated()
    hand.key("I")
    hand.key("C")
    before, (pixel, limb) = hand.project.scene.triangle_count, aim(hand, "Limbs")
    qtbot.mouseMove(hand.view, pixel)
    assert "all 3 copies" in hand.viewport.cutter.hint()
    qtbot.mouseClick(hand.view, LEFT, pos=pixel)
    hand.generated()
    assert cuts(hand) == [limb] and hand.project.scene.triangle_count < before


def test_it_finds_the_species_and_says_when_it_clears_an_earlier_rolls_cuts(opened, qtbot):
    project = grove(BARE, 4).add("Branch", "Pole", girth=0.05).connect("Pole", "Seed")
    hand, said = opened(project.set("Trunk.cuts", [{"limb": 1, "seed": 9}])), []
    hand.project.message.connect(said.append)
    hand.key("C")
    assert "1 cut of an earlier roll" in hand.viewport.cutter.hint()
    pixel, limb = aim(hand, "Pole", len(hand.view.scene_index) - 1)
    qtbot.mouseClick(hand.view, LEFT, pos=pixel)
    assert cuts(hand) == [limb] and "Cleared 1 cut" in said[0]


def test_leaves_count_as_their_stem_and_the_holes_in_cards_as_nothing(opened):
    hand = opened(added(LEAFY, "Part", "Trunk"))
    mesh = hand.project.scene.fixed
    assert mesh.face_data["_limb"].all()
    cards = np.flatnonzero([mesh.materials[number].cutout for number in mesh.face_materials])[::25]
    corners = mesh.positions[mesh.triangles[cards]].astype(float)
    normals = np.cross(*np.diff(corners, axis=1).transpose(1, 0, 2))
    rays = zip(
        (0.7, 0.15, 0.15) @ corners, normals / np.linalg.norm(normals, axis=1, keepdims=True), strict=True
    )
    hits = [hand.view.picker.anything(middle + 0.01 * normal, -normal) for middle, normal in rays]
    assert 0 < sum(hit is not None and hit.distance < 0.011 for hit in hits) < len(hits)


def test_limbs_are_previewed_bare_on_their_own_tree_where_they_can_be_cut(opened, qtbot):
    hand = opened(grove(LEAFY))
    hand.project.preview("Limbs")
    hand.key("C")
    pixel, limb = aim(hand, "Limbs")
    assert len(hand.project.scene.materials) == 1 and limb in limbs(grove(LEAFY))[0]
    qtbot.mouseClick(hand.view, LEFT, pos=pixel)
    assert cuts(hand) == [limb]
    hand.project.preview("Foliage")
    hand.generated()
    assert len(hand.project.scene.materials) == 2 and not hand.project.notes
    hand.project.preview("Trunk")  # which by itself is another individual
    assert not hand.viewport.commands["cut"].isEnabled()


def test_a_scattered_trunks_path_is_dragged_where_the_tree_stands(opened):
    hand = opened(added(grove(BARE, rotation=70, scale=1.5, centre=(30, 0, 0)), "Curve", "Trunk"))
    hand.project.select("Curve")
    (points,) = hand.viewport.points.handles().values()
    assert points[0] == pytest.approx(hand.places()[0], abs=1e-4) and np.ptp(points[:, :2], axis=0).max() < 3
    assert hand.view.camera.elevation < 15
    hand.drag(start := hand.pixel(points[2]), end := start + QPoint(36, 0))
    hand.generated()
    (points,) = hand.viewport.points.handles().values()
    assert (hand.pixel(points[2]) - end).manhattanLength() <= 2
    cut = plants.Project(hand.project.document).cut_limb(points[2])
    assert cut.get("Trunk.cuts")
