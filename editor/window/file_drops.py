"""Files that are dropped on a plant, on a level, or on a node: in the tree, in the graph, or on its settings."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from plants.base.identity import same_file
from plants.editing.level_edits import levels
from plants.editing.part_starters import is_leaf
from plants.editing.rolling import set_by_hand
from plants.graph.document import Document, NodeData
from plants.graph.storage import SUFFIX
from plants.readers.materials.image_sets import side_files

from ..panels.layer_list import add_layers
from ..project.open_project import OpenProject
from ..widgets import popups
from ..widgets.commands import describe_nodes

LAYER, _OPEN = "Add as a Layer", "Open"
_LEAVES, _HEIGHTS = "Use It as the Leaves", "Use It as a Heightmap"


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


def give_image(project: OpenProject, parent: QWidget, name: str, paths: Sequence[Path]) -> bool:
    """Make one image, which may come with its maps, the `image` of the node that it fell on, or else of leaves.

    Returns whether that is all there is to do.
    """
    document = project.document
    maps = {file for path in paths for file in side_files(path).values()}
    images = [path for path in paths if path not in maps]
    if len(images) != 1:
        return False
    image, target = images[0], document.by_name.get(name)
    if target and _takes(target, image):
        nodes = [target]
    else:
        near = document.below(target.name) if target else () if levels(document) else document.nodes
        nodes = [node for node in near if _takes(node, image) and is_leaf(node)]
        if nodes and not (target and target.declaration.hangs_twigs):
            answer = popups.ask(parent, f"What would you like to do with {image.name}?", [_LEAVES, _HEIGHTS])
            if answer != _LEAVES:
                return answer is None
    label = f"Put {image.name} on {describe_nodes([node.name for node in nodes])}"
    if nodes and project.edit(partial(_with_image, nodes=nodes, image=image), label):
        project.select(nodes[0].name)
    return bool(nodes)


def _takes(node: NodeData, image: Path) -> bool:
    setting = node.declaration.settings.get("image")
    return setting is not None and image.suffix.lower() in setting.choices


def _with_image(document: Document, nodes: Sequence[NodeData], image: Path) -> Document:
    for node in nodes:
        if (when := node.setting("image").when) and node.overruled_by("image"):
            document = set_by_hand(document, node.name, when[0], when[1][0])
        if "image" in node.declaration.idle_settings(node, document):  # limbs in their parent's bark
            document = set_by_hand(document, node.name, "own_bark", True)
        document = set_by_hand(document, node.name, "image", str(image))
    return document
