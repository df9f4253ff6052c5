"""The node tree, and undoing all that it and the property grid can do."""

import random

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import plants
from editor.inspector.fields import NumberField
from editor.panels import node_tree
from plants.editing.tree_edits import Place
from plants.graph.kinds import KINDS
from plants.graph.storage import dumps

TOADSTOOL = (
    plants.Project()
    .add("Part", "Stem")
    .add("Part", "Cap", part="cap")
    .add("Part", "Ring", part="ring")
    .connect("Cap", "Stem")
    .connect("Ring", "Stem")
)


def outline(artist):
    """The tree as it is drawn, such as `Stem(Cap Ring)`."""

    def below(item):
        children = (item.child(number) for number in range(item.childCount()))
        return " ".join(c.text(0) + (f"({below(c)})" if c.childCount() else "") for c in children)

    return below(artist.tree.tree.invisibleRootItem())


def add(artist, typed):
    artist.soon(lambda search: artist.type(search.search, typed))
    artist.press("Ctrl+Shift+A")


def test_a_patch_from_a_blank_project(artist):
    artist.press("Ctrl+Shift+N")
    assert "empty" in artist.window.tab.previewing.text.text()
    for typed in ("part", "dist", "seed"):
        add(artist, typed)
    assert outline(artist) == "Seed(Distort(Stem))" and artist.project.selected == "Seed"
    artist.settle()
    assert artist.project.scene.plant_count == 20
    before = artist.project.document.node("Stem").values
    artist.press("Ctrl+R")
    assert artist.project.document.node("Stem").values != before


def test_a_second_mesh_is_merged_with_the_first(artist):
    artist.open(plants.Project().add("Box"))
    add(artist, "box")
    artist.settle()
    assert outline(artist) == "Merge(Box Box 2)" and artist.project.scene.triangle_count == 24


def test_a_mushroom_grows_on_a_mushroom(artist):
    one = artist.open(TOADSTOOL).scene
    artist.press("Ctrl+D")
    assert outline(artist) == "Merge(Stem(Cap Ring) Stem 2(Cap 2 Ring 2))"
    artist.tree.tree.dropped.emit(artist.tree.item("Stem 2").place, artist.tree.item("Cap").place, 0)
    artist.settle()
    assert outline(artist) == "Merge(Stem(Cap(Stem 2(Cap 2 Ring 2)) Ring))"
    assert artist.project.scene.bounds[1][2] > 1.3 * one.bounds[1][2]
    artist.tree.tree.dropped.emit(artist.tree.item("Stem").place, artist.tree.item("Cap 2").place, 0)
    assert "cycle" in artist.window.tab.passing.text.text()
    assert outline(artist) == "Merge(Stem(Cap(Stem 2(Cap 2 Ring 2)) Ring))"


def test_reorder_bypass_and_remove(artist):
    whole = artist.open(TOADSTOOL.add("Distort").connect("Stem", "Distort")).scene.triangle_count
    artist.select("Ring")
    artist.press("Ctrl+Up")
    assert outline(artist) == "Distort(Stem(Ring Cap))"
    artist.tree.tree.dropped.emit(Place("Ring", "Stem", "children"), Place("Cap", "Stem", "children"), 1)
    assert outline(artist) == "Distort(Stem(Cap Ring))"
    artist.select("Cap")
    artist.press("Ctrl+B")
    artist.settle()
    assert artist.project.document.node("Cap").bypassed and artist.project.scene.triangle_count < whole
    artist.select("Distort")
    artist.press("Del")
    assert outline(artist) == "Stem(Cap Ring)" and artist.project.document.output == "Stem"
    artist.press("Del")
    assert outline(artist) == ""


def test_grounds_find_their_input_and_any_node_can_change_its_own(artist):
    artist.open(plants.Project().add("Box").add("Seed").connect("Box", "Seed"))
    add(artist, "noise terrain")
    assert artist.project.document.node("Seed").inputs == {"plant": ("Box",), "ground": ("Noise Terrain",)}
    artist.select("Box")
    artist.tree.feeds.aboutToShow.emit()
    next(action for action in artist.tree.feeds.actions() if action.text() == "Avoid").trigger()
    assert artist.project.document.node("Seed").inputs == {"avoid": ("Box",), "ground": ("Noise Terrain",)}


def test_removing_a_further_use_of_a_shared_node_leaves_the_node(artist):
    shared = plants.Project().add("Merge").add("Seed").add("Transform").add("Box").connect("Box", "Transform")
    artist.open(
        shared.connect("Seed", "Merge").connect("Transform", "Seed", "avoid").connect("Transform", "Merge")
    )
    assert outline(artist) == "Merge(Seed(Transform) Transform(Box))"
    artist.select("Transform")
    artist.press("Del")
    assert outline(artist) == "Merge(Seed Transform(Box))"


def test_renaming_keeps_the_selection_and_mends_formulas(artist):
    artist.open(TOADSTOOL.set("Ring.scale", "Cap.scale"))
    artist.select("Cap")
    for name, expected in (("Ring", "Cap"), ("Big hat", "Big hat")):
        artist.press("F2")
        artist.type(QApplication.focusWidget(), name)
        for _ in range(3):
            QApplication.processEvents()
        assert outline(artist) == f"Stem({expected} Ring)" and artist.project.selected == expected
    assert str(artist.value("Ring.scale")) == "Big_hat.scale"


def test_200_random_edits_all_undo(artist, monkeypatch):
    chance = random.Random(7)
    project = artist.open("mushroom")
    first, triangles = dumps(project.document, None), project.scene.triangle_count
    monkeypatch.setattr(node_tree, "ask_kind", lambda *_: chance.choice(sorted(KINDS)))
    monkeypatch.setattr(project._generation, "request", lambda *_: None)  # only the ends need pictures

    def edit_a_setting():
        rows = [row for row in artist.inspector.rows.values() if isinstance(row.field, NumberField)]
        for row in chance.sample(rows, min(len(rows), 1)):
            if chance.random() < 0.3:
                row.lock.click()
            elif chance.random() < 0.5 and not row.field.slider.isHidden():
                row.field.slider.handles.resize(100, 20)
                artist.drag(row.field.slider.handles, *(chance.random() for _ in range(3)))
            else:
                artist.type(row.field.entry, chance.choice(["0,5", "1", "1..2", "-7e9", "1 + 1"]))

    def move_a_node():
        places = [item.place for item in artist.tree.items]
        artist.tree.tree.dropped.emit(chance.choice(places), chance.choice(places), chance.choice([-1, 0, 1]))

    def run_a_command():
        size = len(project.document.nodes)
        keys = [
            "add",
            "inside",
            "around",
            "up",
            "down",
            "bypass",
            "output",
            "duplicate" if size < 20 else "remove",
        ]
        artist.tree.commands[chance.choice(keys)].trigger()

    documents = [project.document]
    while len(documents) <= 200:
        if chance.random() < 0.12:
            artist.tree.tree.setCurrentItem(chance.choice(artist.tree.items))
        roll = lambda: artist.window.tab.roll(chance.randrange(1000))  # noqa: E731
        chance.choices([edit_a_setting, move_a_node, run_a_command, roll], [4, 2, 4, 1])[0]()
        if project.document != documents[-1]:
            documents.append(project.document)
    for expected in documents[-2::-1]:
        artist.qtbot.keyClick(artist.window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        assert project.document == expected
    assert dumps(project.document, None) == first and not project.unsaved and project.undo_label is None
    monkeypatch.undo()
    project.refresh()
    artist.settle()
    assert project.scene.triangle_count == triangles
    for _ in range(200):
        project.redo()
    assert project.document == documents[-1]


def test_parts_added_in_turn_make_a_mushroom_and_a_seed_scatters_all_of_it(artist):
    artist.press("Ctrl+Shift+N")
    for typed in ("part", "part", "part", "seed"):
        add(artist, typed)
    assert outline(artist) == "Seed(Stem(Cap(Gills)))"
    assert [artist.value(f"{name}.part") for name in ("Stem", "Cap", "Gills")] == ["stem", "cap", "gills"]
    artist.select("Cap")
    add(artist, "seed")
    assert outline(artist) == "Merge(Seed(Stem(Cap(Gills))) Seed 2)"


def test_a_curve_added_to_a_patch_is_shown_by_itself_and_takes_no_plants_place(artist):
    artist.open(TOADSTOOL.add("Seed").connect("Stem", "Seed"))
    add(artist, "curve")
    assert artist.project.previewed == "Curve"
    add(artist, "revolve")
    assert outline(artist) == "Seed(Stem(Cap Ring)) Revolve(Curve)" and artist.project.previewed == "Revolve"
    artist.select("Stem")
    add(artist, "distort")
    assert not artist.project.previewed


def test_a_folded_node_stays_folded_when_it_moves(artist):
    artist.open(TOADSTOOL.add("Distort").connect("Stem", "Distort"))
    artist.tree.item("Stem").setExpanded(False)
    artist.select("Distort")
    artist.press("Del")
    artist.press("Ctrl+Z")
    assert not artist.tree.item("Stem").isExpanded()
