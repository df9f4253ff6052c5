"""What an artist sets is kept, and what they add or type says what it is."""

import pytest

import plants
from editor.project.open_project import OpenProject
from plants.build import Build
from plants.graph import edits

BOXES = plants.Project().add("Seed", count=3).add("Box").connect("Box", "Seed")
STEM = plants.Project().add("Part", "Stem", kit="flower")


def test_a_typed_value_locks_itself_in_one_step_and_outlasts_randomise(artist):
    project = artist.open(plants.Project(edits.set_range(BOXES._document, "Seed", "count", "4..6")))
    row = artist.row("Seed.count")
    artist.type(row.field.entry, "70")
    assert row.lock.isChecked()
    artist.press("Ctrl+Z")
    assert artist.value("Seed.count") == 3 and not row.lock.isChecked() and project.undo_label is None
    artist.press("Ctrl+Shift+Z")
    artist.click(artist.window.menus.roll_button)
    assert artist.value("Seed.count") == 70
    artist.click(row.lock)
    artist.click(artist.window.menus.roll_button)
    assert 4 <= artist.value("Seed.count") <= 6
    artist.drag(row.field.slider.handles, 0.3, 0.5)
    assert row.lock.isChecked()
    assert not BOXES.set("Seed.count", 70)._document.node("Seed").locked


def test_a_density_set_in_the_layer_list_shows_its_lock_there(artist):
    level = plants.Project().add("Level", size=2).add("Layer").add("Box")
    project = artist.open(level.connect("Layer", "Level").connect("Box", "Layer"))
    layers = artist.window.workspace.layers.panel(artist.window.tab)
    row = layers.rows["Layer"]
    assert row.lock.isHidden()
    artist.type(row.entry, "0.4")
    assert project.document.node("Layer").locked == {"density"}
    artist.click(row.lock)
    assert not project.document.node("Layer").locked and artist.value("Layer.density") == 0.4
    artist.click(row.eye)
    assert artist.tree.item("Layer").toolTip(2).startswith("Hidden")
    brush = artist.window.tab.viewport.brush
    brush.size = 40
    artist.click(row.title)
    assert brush.radius == 4 and "8 m across" in brush.hint()
    layers.setFocus()
    artist.press("Backspace")
    assert not layers.rows


def test_only_an_untouched_template_offers_generate(artist, tmp_path):
    button = artist.window.menus.roll_button
    artist.open(BOXES)
    assert button.text() == "Generate"
    artist.type(artist.row("Seed.count").field.entry, "2")
    assert button.text() == "Randomise"
    BOXES.save(tmp_path / "done.plant")
    artist.open(tmp_path / "done.plant")
    assert button.text() == "Randomise" and artist.window.menus.actions["roll"].text() == "&Randomise"
    artist.window.add(OpenProject(BOXES._document)).project.mark_unsaved()  # as after a crash
    assert button.text() == "Randomise"


def test_a_formula_shows_its_result_or_its_range(artist):
    project = artist.open(
        STEM.add("Part", "Leaf", kit="flower", part="leaf", count=3).connect("Leaf", "Stem")
    )
    row = artist.row("Leaf.scale")
    assert row.result.isHidden()
    for typed, shown in (
        ("Stem.scale * 1.5", "= 1.5 ×"),
        ("1 + 2 * rand()", "= 1..3 ×"),
        ("2 - @along", "= 1..2 ×"),
        ("@age * 10", "= 6 ×"),
        ("@distance + 1", "Varies with @distance"),
        ("Stem.scale * 2", "= 2 ×"),
    ):
        artist.type(row.field.entry, typed)
        assert row.result.isVisible() and row.result.text() == shown
    project.edit(lambda document: edits.set_value(document, "Stem", "scale", "1..2"), "Vary")
    assert row.result.text() == "= 2..4 ×"
    artist.type(row.field.entry, "2")
    assert row.result.isHidden()


def test_a_formula_over_points_shows_its_range_on_the_mesh(artist):
    artist.open(plants.Project().add("Box").add("Displace", distance="@x * 4").connect("Box", "Displace"))
    low, high = Build(plants.Project().add("Box")._document).scene.bounds
    assert artist.row("Displace.distance").result.text() == f"= {4 * low[0]:g}..{4 * high[0]:g} m"


def is_green(colour):
    red, green, blue = bytes.fromhex(colour[1:])
    return green > 1.2 * max(red, blue)


@pytest.fixture
def leaf(artist):
    artist.open(STEM)
    artist.soon(lambda search: artist.type(search.search, "part"))
    artist.press("Ctrl+Shift+A")
    artist.settle()
    return artist


def test_a_new_leaf_is_a_green_two_sided_leaf_that_stands_clear_of_its_stem(leaf):
    assert (
        leaf.project.selected == "Leaf"
        and leaf.value("Leaf.two_sided")
        and is_green(leaf.value("Leaf.colour"))
    )
    low, high = leaf.project.scene.bounds
    assert min((high - low)[:2]) > 0.05  # the stem is 4 mm thick
    leaf.press("Ctrl+R")
    assert is_green(leaf.value("Leaf.colour"))


def test_a_new_part_follows_its_part_but_for_what_the_artist_set(leaf):
    before = leaf.project.document
    leaf.type(leaf.row("Leaf.part").field.entry, "petal")
    assert leaf.project.selected == "Petal" and not is_green(leaf.value("Petal.colour"))
    assert (leaf.value("Petal.arrangement"), leaf.value("Petal.on")) == ("circle", "auto")
    leaf.press("Ctrl+Z")
    assert leaf.project.document == before
    leaf.type(leaf.row("Leaf.colour").field.entry, "#123456")
    leaf.click(leaf.row("Leaf.colour").lock)
    leaf.project.edit(lambda document: edits.rename(document, "Leaf", "Mine"), "Rename")
    leaf.type(leaf.row("Mine.kit").field.entry, "fern")
    assert (leaf.value("Mine.part"), leaf.value("Mine.colour")) == ("frond", "#123456")
    assert not leaf.value("Mine.two_sided")
