"""Where the node tree's Add puts a Level, and what belongs to one."""

from dataclasses import replace

import numpy as np

from plants.base.errors import SporelingError
from plants.editing import curve_edits, layer_edits, level_edits
from plants.graph import edits
from plants.graph.document import Document
from plants.graph.kinds import kind_named

_PATH = np.array([(-0.1, -0.5), (0.06, -0.2), (-0.05, 0.15), (0.08, 0.5)])  # in shares of the level's size


def add_to_level(document: Document, kind: str, selected: str) -> Document | None:
    """With a new node, which is the last of `nodes`. None if it is nothing to do with a level."""
    declaration, found = kind_named(kind), level_edits.levels(document)
    level = level_edits.level_of(document, selected) or next(iter(found), "")
    if declaration.holds_layers:
        return None if found else _in_a_level(document, kind)
    if declaration.is_layer:
        return _add_layer(document, kind, level, selected)
    if not level or declaration.inputs:
        return None
    layer = level_edits.layer_of(document, selected)
    if declaration.has_source and not layer:
        document = _add_layer(document, "Layer", level, selected)
        return edits.add(document, kind, parent=document.nodes[-1].name)
    if declaration.is_terrain and selected in (level, layer) and "ground" not in document.node(level).inputs:
        document = edits.add(document, kind, parent=level, slot="ground")
        ground = document.nodes[-1]
        if "size" in ground.settings and ground.setting("size").type == "number":
            document = edits.set_value(document, ground.name, "size", f"{_word(document, level)}.size")
        return document
    size, centre = (document.node(level).value(name) for name in ("size", "centre"))
    is_plain = all(isinstance(value, int | float) for value in (size, *centre))
    if declaration.gives == "lines" and "points" in declaration.settings and selected == level and is_plain:
        return curve_edits.add_curve(document, "paths", (_PATH * size + centre[:2]).round(1), level=level)
    return None


def _word(document: Document, name: str) -> str:
    return next(word for word, node in document.by_word.items() if node.name == name)


def _in_a_level(document: Document, kind: str = "Level") -> Document:
    """With a Level over the output. A terrain becomes its ground, and all else is shown on it."""
    shown, document = document.output, edits.add(document, kind)
    level = document.nodes[-1].name
    if not shown:
        return document
    slot = "ground" if document.node(shown).declaration.is_terrain else "layers"
    return replace(edits.connect(document, shown, level, slot), output=level)


def _add_layer(document: Document, kind: str, level: str, selected: str) -> Document:
    """After the selected layer. With no Level yet it gets one, and a plant that stands alone as its species."""
    if level:
        document, names = edits.add(document, kind, parent=level), level_edits.layers(document, level)
        after = level_edits.layer_of(document, selected)
        position = names.index(after) + 1 if after in names else len(names)
        return layer_edits.reordered(document, document.nodes[-1].name, position)
    plant = document.output
    below = [node.declaration for node in document.below(plant)] if plant else []
    is_plant = any(d.grows or d.has_source for d in below) and not any(d.scatters for d in below)
    document = _in_a_level(document)
    level = document.nodes[-1].name
    document = edits.add(document, kind, parent=level)
    if not is_plant:
        return document
    name = document.nodes[-1].name
    document = edits.connect(edits.disconnect(document, plant, level), plant, name)
    try:
        return layer_edits.furnished(document, name)
    except SporelingError:  # there is nothing to measure yet
        return document
