"""A project whose file another program changes while it is open."""

import os
from dataclasses import replace

import pytest

import plants
from editor.exporting.plan import note_place
from plants.graph import edits

BOXES = plants.Project().add("Box", size=0.1).add("Seed", count=3).connect("Box", "Seed")
THEIRS, MINE = 7, 5
MERGE = "<<<<<<< HEAD\n{}\n=======\n[]\n>>>>>>> main\n"


@pytest.fixture
def file(artist, tmp_path, monkeypatch):
    monkeypatch.setattr("editor.project.watcher._SETTLING", 10)
    BOXES.save(tmp_path / "a.plant")
    artist.open(tmp_path / "a.plant")
    return tmp_path / "a.plant"


def pull(file, count=THEIRS):
    BOXES.set("Seed.count", count).save(file)


def edit(artist):
    artist.project.apply(edits.set_value(artist.project.document, "Seed", "count", MINE), "Change")


def count_in(file):
    return plants.load(file).get("Seed.count")


def notice(artist):
    artist.qtbot.waitUntil(artist.window.tab.conflict.isVisible)
    return artist.window.tab.conflict


def save(artist):
    """With no turn of the event loop before it, in which a change could be noticed."""
    artist.window.menus.actions["save"].trigger()


def test_with_no_edits_it_is_reloaded_each_time_and_that_can_be_undone(artist, file):
    for count in (THEIRS, 9):
        pull(file, count)
        artist.qtbot.waitUntil(lambda count=count: artist.value("Seed.count") == count)
        assert not artist.project.unsaved
    artist.settle()
    assert artist.project.scene.plant_count == 9
    artist.project.undo()
    assert artist.value("Seed.count") == THEIRS and artist.project.unsaved


def test_saving_with_no_edits_keeps_a_change_that_was_not_yet_noticed(artist, file):
    pull(file)
    save(artist)
    assert count_in(file) == artist.value("Seed.count") == THEIRS


@pytest.mark.parametrize("at_save", [False, True])
@pytest.mark.parametrize(
    ("answer", "shown", "on_disk"),
    [("Keep Mine", MINE, MINE), ("Take Theirs", THEIRS, THEIRS), ("Save as a Copy…", MINE, THEIRS)],
)
def test_with_edits_it_asks(artist, file, at_save, answer, shown, on_disk):
    artist.will_choose(copy := file.with_name("copy.plant"))
    edit(artist)
    pull(file)
    if at_save:
        artist.will_answer(answer)
        save(artist)
    else:
        artist.click(notice(artist).buttons[answer])
    assert (artist.value("Seed.count"), count_in(file)) == (shown, on_disk)
    assert not artist.project.unsaved and not artist.window.tab.conflict.isVisible()
    if answer == "Take Theirs":
        artist.project.undo()
        assert artist.value("Seed.count") == MINE
    elif answer != "Keep Mine":
        assert count_in(copy) == MINE and artist.project.path == copy


def test_keeping_mine_asks_again_if_the_file_has_changed_again(artist, file):
    edit(artist)
    pull(file)
    button = notice(artist).buttons["Keep Mine"]
    pull(file, 9)
    artist.will_answer("Cancel")
    button.click()
    assert count_in(file) == 9 and artist.value("Seed.count") == MINE and artist.project.unsaved


@pytest.mark.parametrize(
    ("spoil", "news"),
    [
        (lambda file: file.unlink(), "deleted or moved"),
        (lambda file: file.write_bytes(file.read_bytes()[:40]), "cannot be opened: it is not valid JSON"),
        (lambda file: file.write_text(MERGE), "merge conflict"),
    ],
)
def test_a_file_that_cannot_be_opened_is_neither_loaded_nor_overwritten(artist, file, spoil, news):
    spoil(file)
    left = file.exists() and file.read_bytes()
    assert news in notice(artist).text.text() and "Take Theirs" not in notice(artist).buttons
    assert artist.value("Seed.count") == 3 and artist.project.unsaved
    artist.will_answer("Cancel")
    save(artist)
    assert news in artist.asked[0] and (file.exists() and file.read_bytes()) == left
    pull(file)
    artist.qtbot.waitUntil(lambda: artist.value("Seed.count") == THEIRS)
    assert not artist.window.tab.conflict.isVisible() and not artist.project.unsaved


def test_an_export_that_includes_the_project_does_not_write_over_their_change(artist, file):
    note_place(model := file.with_suffix(".glb"))
    export = {"path": str(model), "also": [".plant"]}
    artist.project.apply(replace(artist.project.document, export=export), "Export Settings")
    pull(file)
    artist.window.menus.actions["export_again"].trigger()
    assert "would write over it" in artist.read_message() and count_in(file) == THEIRS


def test_a_deleted_file_can_be_saved_again(artist, file):
    file.unlink()
    artist.click(notice(artist).buttons["Keep Mine"])
    assert count_in(file) == 3 and not artist.project.unsaved


def test_a_touch_other_line_ends_and_our_own_writing_are_no_change(artist, file):
    edit(artist)
    for harmless in (
        lambda: os.utime(file, (1, 1)),
        lambda: file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n")),
        artist.window.autosave.flush,
        lambda: plants.generate_files(plants.Project(artist.project.document), file),
        lambda: (artist.project.undo(), save(artist), artist.project.redo()),
    ):
        harmless()
        artist.project.check_file()
        assert artist.project.conflict is None and artist.project.undo_label == "Change"


def test_a_value_that_is_being_typed_counts_as_an_edit(artist, file):
    entry = artist.row("Seed.count").field.entry
    artist.type(entry, "1", enter=False)
    pull(file)
    artist.qtbot.wait(100)
    artist.qtbot.keyClicks(entry, "2\r")
    assert "you have changes too" in notice(artist).text.text() and artist.value("Seed.count") == 12


@pytest.mark.parametrize("changed", [False, True])
def test_recovered_work_knows_whether_its_file_changed_since_the_crash(artist, file, changed):
    edit(artist)
    artist.window.autosave.flush()
    artist.window.autosave._lock.unlock()
    if changed:
        pull(file)
    artist.click(artist.launch().notice.buttons["Recover"])
    artist.project.check_file()
    assert artist.window.tab.conflict.isVisible() == changed and artist.value("Seed.count") == MINE
