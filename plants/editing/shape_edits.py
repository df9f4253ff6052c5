"""Putting newly imported shapes to use in a project."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from plants.base.errors import SporelingError
from plants.editing.part_edits import with_kit
from plants.editing.part_starters import dressed
from plants.graph import edits
from plants.graph.document import Document, NodeData
from plants.kitbash import lookup
from plants.kitbash.shape import load_shape


def in_reach(document: Document, kit: Path) -> Document:
    """With the kit named in the project, unless the project finds it anyway."""
    found = lookup.kit_folders(document).get(kit.name) == kit
    return document if found else with_kit(document, kit)


def ticked_in(document: Document, node: str, kit: Path, shapes: Sequence[str], alone: bool) -> Document:
    """With the shapes ticked in a Part, beside its others or `alone`."""
    document, part = in_reach(document, kit), document.node(node)
    own = part.value("kit") == kit.name
    old = () if alone else part.value("shapes")
    new = [] if own and "*" in old else [shape if own else f"{kit.name}/{shape}" for shape in shapes]
    names = list(dict.fromkeys([*old, *new]))
    document = edits.set_value(document, node, "shapes", names)
    # Randomise would draw another list, without them.
    return edits.set_locked(document, node, "shapes", True) if "shapes" in part.ranges else document


def as_new_part(
    document: Document, parent: str | None, kit: Path, part: str, shapes: Sequence[str]
) -> Document:
    """With a new Part of these shapes, last in `nodes`. In a blank project it is scattered and distorted."""
    document = in_reach(document, kit)
    if not document.output:
        document = edits.add(document, "Seed", parent=parent)
        document = edits.add(document, "Distort", parent=document.nodes[-1].name)
        parent = document.nodes[-1].name
    name = edits.free_name(document.by_name, part.capitalize())
    document = edits.add(document, "Part", name, parent)
    for setting, value in (("kit", kit.name), ("part", part), ("shapes", list(shapes))):
        document = edits.set_value(document, name, setting, value)
    return dressed(document, name)


def usual_size(document: Document, part: NodeData) -> float:
    """The longest side of a typical one of a Part's ticked shapes, in metres; 0 if it has none."""
    offers, _ = lookup.ticked(document, part.value("kit"), part.value("part"), part.value("shapes"))
    sizes = []
    for offer in offers.values():
        with suppress(SporelingError):
            sizes.append(np.ptp(load_shape(offer, 0).full.positions, axis=0).max())
    return float(np.median(sizes)) if sizes else 0.0
