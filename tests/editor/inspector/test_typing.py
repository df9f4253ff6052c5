"""Typing that arrives while the editor is busy: in a burst, with no turn of the event loop between keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import plants
from editor.inspector.entry import Entry
from plants.graph import edits

PROJECT = (
    plants.Project()
    .add("Box", size=0.1)
    .add("Material")
    .add("Seed", count=3)
    .connect("Box", "Material")
    .connect("Material", "Seed")
    .add("Part", part="cap")
    .add("Import Model", "Import")
)
ALPHABET = "abcdefghijklmnopqrstuvwxyz"


def click(widget):
    """With no waiting: `QTest` handles pending events only after those that it sends to a window."""
    widget.setFocus(Qt.FocusReason.MouseFocusReason)
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def keys(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Part.kit", ALPHABET),
        ("Seed.count", "123456"),
        ("Box.size", "0.1234"),
        ("Material.colour", "#123456"),
        ("Import.file", ALPHABET),
    ],
)
def test_keys_that_queued_up_behind_a_click_all_arrive(artist, path, text):
    artist.open(PROJECT)
    entry = artist.row(path).field.findChild(Entry)
    click(entry)
    keys(text[: len(text) // 2])
    QApplication.processEvents()
    keys(text[len(text) // 2 :])
    assert entry.text() == text
    artist.press("Escape")


def test_typing_outlasts_its_field_being_shown_the_same_value(artist):
    artist.open(PROJECT)
    seed = artist.window.menus.seed
    artist.type(seed, "45", enter=False)
    artist.project.saved_changed.emit()
    keys("6\r")
    assert artist.project.document.seed == 456


def test_a_new_name_outlasts_the_warning_that_generation_brings(artist):
    artist.open(PROJECT)
    artist.select("Seed")
    crowded = edits.set_value(artist.project.document, "Seed", "min_separation", 9)
    artist.project.apply(crowded, "Crowd")
    artist.tree.commands["rename"].trigger()
    keys(ALPHABET[:13])
    artist.settle()
    assert artist.project.notes
    keys(ALPHABET[13:] + "\r")
    artist.qtbot.waitUntil(lambda: ALPHABET in artist.project.document.by_name)


def test_a_click_that_ends_a_renaming_keeps_its_field(artist):
    artist.open(PROJECT)
    entry = artist.row("Seed.count").field.entry
    artist.tree.commands["rename"].trigger()
    keys("Troop")
    click(entry)
    keys("1")
    artist.qtbot.waitUntil(lambda: "Troop" in artist.project.document.by_name)
    keys("2\r")
    assert artist.value("Troop.count") == 12
