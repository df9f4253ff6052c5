"""Files that are dropped on a level, or on a node: in the tree, in the graph, or on its settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from plants.base.identity import same_file
from plants.editing.level_edits import levels
from plants.editing.rolling import set_by_hand
from plants.graph.document import Document
from plants.graph.storage import SUFFIX
from plants.readers.materials.image_sets import side_files

from ..panels.layer_list import add_layers
from ..project.open_project import OpenProject
from ..widgets import popups

LAYER, _OPEN = "Add as a Layer", "Open"


@runtime_checkable
class ShowsNodes(Protocol):
    def node_at(self, point: QPoint) -> str:
        """The name of the node at a point of this widget, or nothing."""


def node_under(window: QWidget, point: QPoint) -> str:
    widget = window.childAt(point)
    while widget is not None:
        own = widget.mapFrom(window, point)
        if isinstance(widget, ShowsNodes):
            return widget.node_at(own)
        widget = widget.parentWidget()
    return ""


def give_layers(project: OpenProject, parent: QWidget, paths: Sequence[Path]) -> bool:
    """Offer to make layers of projects that land on a level. Returns whether that is all there is to do."""
    are_others = all(path.suffix.lower() == SUFFIX and not same_file(path, project.path) for path in paths)
    if not (paths and are_others and levels(project.document)):
        return False
    what = paths[0].name if len(paths) == 1 else f"these {len(paths)} projects"
    answer = popups.ask(parent, f"What would you like to do with {what}?", [LAYER, _OPEN])
    if answer == LAYER:
        add_layers(project, parent, paths)
    return answer != _OPEN


def give_image(project: OpenProject, name: str, paths: Sequence[Path]) -> bool:
    """Make one image, which may come with its maps, that node's `image`. Returns whether the node takes it."""
    node = project.document.by_name.get(name)
    maps = {file for path in paths for file in side_files(path).values()}
    images = [path for path in paths if path not in maps]
    setting = node and node.declaration.settings.get("image")
    if not (node and setting and len(images) == 1 and images[0].suffix.lower() in setting.choices):
        return False

    def change(document: Document) -> Document:
        if setting.when and node.overruled_by("image"):
            document = set_by_hand(document, name, setting.when[0], setting.when[1][0])
        if "image" in node.declaration.idle_settings(node, document):  # limbs in their parent's bark
            document = set_by_hand(document, name, "own_bark", True)
        return set_by_hand(document, name, "image", str(images[0]))

    if project.edit(change, f"Put {images[0].name} on {name}"):
        project.select(name)
    return True
