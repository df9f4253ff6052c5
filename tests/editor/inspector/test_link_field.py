"""Linking settings in the property grid."""

from PySide6.QtWidgets import QMenu, QPushButton

import plants
from tests.editor.inspector.test_inspector import choose


def add_control(artist, name, kind, **texts):
    artist.select("Controls")
    artist.click(next(b for b in artist.inspector.findChildren(QPushButton) if b.text() == "Add Control…"))
    dialog = artist.dialog()
    dialog.type.setCurrentIndex(dialog.type.findData(kind))
    for field, text in texts.items():
        artist.type(getattr(dialog, field), text, enter=False)
    artist.type(dialog.name, name)


def test_a_colour_follows_a_new_control_until_it_is_unlinked(artist):
    artist.open(plants.Project().add("Part", part="cap").add("Controls"))
    add_control(artist, "accent", "colour")
    menu = artist.row("Part.colour").menu()
    follow = next(inner for inner in menu.findChildren(QMenu) if inner.title() == "Follow")
    assert follow.actions()[0].text() == "Controls.accent"
    follow.actions()[0].trigger()
    artist.type(artist.row("Controls.accent").field.entry, "navy")
    row = artist.row("Part.colour")
    assert row.field.isHidden() and row.link.entry.text() == "Controls.accent"
    assert row.link.swatch.colour == artist.value("Part.colour") == "#000080"
    choose(row, "Unlink")
    assert row.link.isHidden() and row.field.entry.text() == "#000080"
    artist.type(artist.row("Controls.accent").field.entry, "red")
    assert artist.value("Part.colour") == "#000080"
    artist.type(artist.row("Part.colour").field.entry, "Controls.accent")
    assert artist.value("Part.colour") == "#ff0000"


def test_controls_can_be_choices_and_lists_of_points(artist):
    artist.open(plants.Project().add("Curve").add("Controls"))
    add_control(artist, "habit", "choice", choices="spiral, whorls")
    assert artist.row("Controls.habit").field.box.count() == 2 and artist.value("Controls.habit") == "spiral"
    add_control(artist, "trail", "points")
    assert artist.row("Controls.trail").setting.type == "points"
    assert artist.value("Controls.trail") == ((0, 0, 0), (0, 0, 1))
