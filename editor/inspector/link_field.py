"""What stands in a row while its setting follows another, and the menu that links one."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from plants.graph import links
from plants.graph.document import Document, NodeData
from plants.graph.settings import Setting
from plants.graph.values import Value, to_text

from ..widgets import theme
from .colour_picker import Swatch
from .entry import Entry
from .fields import Field


class LinkField(Field):
    """The name of the setting that is followed. Typing a value in its place ends the link."""

    def __init__(self) -> None:
        self.swatch, self.entry = Swatch(), Entry()
        super().__init__(self.swatch, self.entry)
        self.swatch.setEnabled(False)
        self.entry.entered.connect(self.edited)
        theme.set_style_property(self.entry, "formula", True)
        self.hide()

    def show_link(self, path: str, setting: Setting, value: Value) -> None:
        self.setHidden(not path)
        if path:
            self.entry.show_text(path)
            self.entry.setToolTip(theme.tip(f"Follows {path}, which is {to_text(value)[:200] or 'empty'}"))
            self.swatch.setHidden(setting.type != "colour")
            if setting.type == "colour":
                self.swatch.show_colour(value)


def add_link_actions(
    menu: QMenu, document: Document, node: NodeData, name: str, change: Callable[[str, bool, Any], None]
) -> None:
    """`change` takes a verb for the undo step, whether it is a drag, and the new value."""
    if name in node.links:
        menu.addAction(theme.icon("link-off"), "Unlink", partial(change, "Unlink", False, node.value(name)))
    offers = {
        word: [
            key
            for key, setting in other.settings.items()
            if links.can_follow(node.setting(name), setting)
            and not (
                setting.hidden
                or "." in key
                or other.overruled_by(key)
                or (other.name, key) == (node.name, name)
            )
        ]
        for word, other in document.by_word.items()
    }
    if not any(offers.values()):
        return
    follow = menu.addMenu(theme.icon("link-variant"), "Follow")
    # Controls come first, and need no submenu.
    for word in sorted(filter(offers.get, offers), key=lambda word: not document.by_word[word].controls):
        other = document.by_word[word]
        inner = follow if other.controls else follow.addMenu(theme.escape_mnemonics(other.name))
        for key in offers[word]:
            title = f"{word}.{key}" if other.controls else key
            inner.addAction(title, partial(change, "Link", False, f"={word}.{key}"))
