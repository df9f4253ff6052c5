"""The copy of another project that a node holds, and the settings that the node inherits from it.

An inherited setting has the source's value as its default. So an override is an ordinary value, which edits, links,
Randomise and the inspector treat like any other.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from plants.base.errors import SporelingError
from plants.graph.expressions import word_for
from plants.graph.settings import Setting

if TYPE_CHECKING:
    from plants.graph.document import Document, NodeData

SOURCE = "source"  # the setting of a node that `has_source`
CONTROLS, OVERRIDES = "Controls", "Overrides"  # headings in the inspector
_OWN = (SOURCE, "roll", "collider")  # a control with one of these names is known by its whole path


@dataclass(frozen=True)
class SourceCopy:
    source: str  # the value of `SOURCE` that it was read for; empty for a project handed in from code
    document: Document | None  # None if it has never been read
    # Overrides that the source has no place for just now, as a file writes them. They wait for it.
    waiting: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def control_paths(self) -> Mapping[str, str]:
        """The `Node.setting` of each of the source's main controls, by its short name."""
        nodes = [node for node in (self.document.nodes if self.document else ()) if node.controls]
        main = next((node for node in nodes if node.name == node.kind), nodes[0] if nodes else None)
        if main is None:
            return {}
        return {name: f"{word_for(main.name)}.{name}" for name in main.controls if name not in _OWN}

    @cached_property
    def controls(self) -> Mapping[str, Setting]:
        return {name: self.setting(name) for name in self.control_paths}

    def without(self, name: str) -> SourceCopy:
        """With no override waiting for this setting."""
        waiting = {key: raw for key, raw in self.waiting.items() if key != name}
        return replace(self, waiting=waiting) if name in self.waiting else self

    def locate(self, name: str) -> tuple[NodeData, str]:
        """The source's node and setting that an inherited setting stands for."""
        if self.document is None:
            raise SporelingError(f"{name} cannot be set, because the source cannot be read.")
        return self.document.locate(self.control_paths.get(name, name))

    def spelt(self, name: str) -> str:
        """The one name that a setting of the source has here, however it was typed."""
        node, setting = self.locate(name)
        path = f"{word_for(node.name)}.{setting}"
        return setting if self.control_paths.get(setting) == path else path

    def setting(self, name: str) -> Setting:
        node, key = self.locate(name)
        own = node.setting(key)
        return replace(
            own,
            default=node.value(key),
            help=own.help + " In a Level, it follows that until you set it here." * (name == "season"),
            inherited=True,
            varies=own.is_numeric or own.type == "vector",
            group=CONTROLS if name in self.control_paths else OVERRIDES,
            randomise=None,
            when=None,
            replaced_by="",
            hidden=False,
            # Wrapped, or weights that name the source's nodes would follow renames in this project.
            check=own.check and partial(own.check),
        )
