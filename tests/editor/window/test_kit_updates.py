"""The editor, with a project that was saved before a built-in kit's newest revision."""

from functools import partial

import pytest
from PySide6.QtWidgets import QApplication

import plants
from editor.project import clipboard
from plants.editing.row_edits import paste_rows
from plants.geometry.pools import realise
from tests.kitbash.test_revisions import every_cap, recorded, saved_at


@pytest.fixture
def project(artist, upgrade, tmp_path):
    saved_at({"mushroom": 1}, tmp_path / "old.plant", every_cap().set("Cap.shapes", "dome"))
    upgrade()
    return artist.open(tmp_path / "old.plant")


def test_the_notice_updates_the_kits_in_one_undo_step(artist, project):
    notice, action = artist.window.tab.old_kits, artist.window.menus.actions["update_kits"]
    before = realise(project.outcome.geometry).positions.tobytes()
    assert "mushroom kit" in notice.text.text() and not project.unsaved
    artist.click(notice.buttons["Update"])
    artist.settle()
    assert realise(project.outcome.geometry).positions.tobytes() != before
    assert notice.isHidden() and not action.isEnabled() and project.unsaved
    artist.press("Ctrl+Z")
    artist.settle()
    assert realise(project.outcome.geometry).positions.tobytes() == before
    assert notice.isVisible() and not project.unsaved


def test_the_menu_still_offers_the_update_once_the_notice_is_put_away(artist, project):
    notice = artist.window.tab.old_kits
    artist.click(notice.buttons["Not Now"])
    artist.press("Ctrl+R")
    artist.press("Ctrl+S")
    assert notice.isHidden() and recorded(project.path) == {"mushroom": 1}
    artist.window.menus.actions["update_kits"].trigger()
    artist.press("Ctrl+S")
    assert recorded(project.path) == {"mushroom": 2}


def test_the_kit_panel_and_the_checklist_show_the_projects_revision(artist, project):
    def shown():
        checklist = artist.row("Cap.shapes").field.open()
        names = set(checklist.boxes)
        checklist.close()
        return "new-0" in names

    artist.window.show_kits()
    panel = artist.window.kits
    panel.choose(next(c for c in panel.tree.shapes if (c.kit.name, c.shape) == ("mushroom", "dome")))
    assert not any(chosen.shape == "new-0" for chosen in panel.tree.shapes) and not shown()
    assert panel.editor.chosen.file().name == "dome.glb"
    artist.window.tab.update_kits()
    assert any(chosen.shape == "new-0" for chosen in panel.tree.shapes) and shown()
    assert panel.editor.chosen.file().name == "dome.2.glb"


def test_pasted_parts_bring_their_revision_unless_the_project_has_its_own(project):
    clipboard.copy(project.document, ["Cap"])
    assert '"mushroom": 1' in QApplication.clipboard().text()
    told, put = [], partial(paste_rows, place=None)
    blank = plants.Project(clipboard.pasted(plants.Project()._document, put, told.append))
    assert blank.outdated_kits == ("mushroom",) and not told
    newer = plants.Project(clipboard.pasted(every_cap()._document, put, told.append))
    assert newer.outdated_kits == () and "its own version of the kit mushroom" in told[0]
