"""A Species in the editor, through the real widgets."""

import pytest
from PySide6.QtWidgets import QMenu

import plants
from editor.inspector.source_field import OverrideButtons
from editor.panels.source_picker import SourcePicker
from editor.project.watcher import Watcher
from tests.species.conftest import post, scattered, using


def _tall(project):
    heights = project.outcome.geometry.pools[0].prototypes.positions[:, 2]
    return float(heights.max() - heights.min())


def test_replace_picks_from_the_gallery_or_a_file_in_one_undo_step(artist, tmp_path):
    project = artist.open(plants.Project().add("Species").add("Seed", count=2).connect("Species", "Seed"))
    artist.click(artist.row("Species.source").field.replace)
    artist.type(artist.dialog(SourcePicker).gallery.search, "clover")
    assert (project.selected, artist.value("Clover.source")) == ("Clover", "clover")
    assert "age" in artist.inspector.rows
    post().save(tmp_path / "post.plant")
    artist.will_choose(tmp_path / "post.plant")
    artist.click(artist.row("Clover.source").field.replace)
    artist.dialog(SourcePicker).browse()
    artist.settle()
    assert _tall(project) == pytest.approx(2) and "tall" in artist.inspector.rows
    project.undo()
    assert artist.value("Clover.source") == "clover"


def test_controls_and_overrides_are_set_and_taken_back(artist):
    project = artist.open(scattered(using(post())))
    artist.type(artist.row("Post.tall").field.entry, "5")
    (buttons,) = artist.inspector.findChildren(OverrideButtons)
    buttons.menu.aboutToShow.emit()
    seed = next(inner for inner in buttons.menu.findChildren(QMenu) if inner.title() == "Seed")
    offered = {a.text(): a for group in seed.findChildren(QMenu) for a in group.actions()}
    assert "Count" not in offered
    offered["Scale"].trigger()
    artist.type(artist.inspector.rows["Seed.scale"].field.entry, "3")
    artist.settle()
    assert _tall(project) == pytest.approx(15)
    for name in ("Seed.scale", "tall"):
        (reset, *_) = artist.inspector.rows[name].menu().actions()
        reset.trigger()
    artist.settle()
    assert _tall(project) == pytest.approx(2) and "Seed.scale" not in artist.inspector.rows


def test_open_saves_a_template_as_a_file_that_the_project_follows(artist, qtbot, tmp_path):
    level = artist.open(scattered(using("clover").add("Species", source="clover"), count=1))
    tab, own = artist.window.tab, tmp_path / "mine.plant"
    artist.will_choose(own)
    artist.click(artist.row("Post.source").field.open)
    assert artist.project.path == own
    assert [level.document.node(name).value("source") for name in ("Post", "Species")] == [str(own)] * 2
    level.save(tmp_path / "level.plant")
    qtbot.waitUntil(lambda: own in tab.findChild(Watcher)._watched)
    post().save(own)
    qtbot.waitUntil(lambda: "tall" in level.document.node("Post").settings and not level.busy)
    assert _tall(level) == pytest.approx(2) and not level.unsaved and level.undo_label == "Follow mine.plant"
    assert artist.window.open_source(tab, "Species").project.path == own and len(artist.window.tabs) == 2


def test_a_project_is_refused_as_its_own_source(artist, tmp_path):
    scattered(using(post())).save(own := tmp_path / "level.plant")
    project = artist.open(own)
    artist.will_choose(own)
    artist.click(artist.row("Post.source").field.replace)
    artist.dialog(SourcePicker).browse()
    assert "cannot be its own source" in artist.window.tab.passing.text.text() and not project.unsaved


def test_a_changed_template_is_offered_as_an_update(artist, tmp_path):
    scattered(using("clover"), count=1).save(path := tmp_path / "old.plant")
    path.write_text(path.read_text().replace('"default": 0.5', '"default": 0.25'))
    project, notice = artist.open(path), artist.window.tab.old_species
    assert artist.value("Post.season") == 0.25 and "Post" in notice.text.text()
    artist.click(notice.buttons["Update"])
    assert artist.value("Post.season") == 0.5 and notice.isHidden()
    project.undo()
    assert notice.isVisible() and artist.window.menus.actions["update_species"].isEnabled()
