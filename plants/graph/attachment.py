"""What a parent offers to all that grows on it. It travels in the scope, through any node in between."""

from typing import Protocol

from plants.geometry import schema
from plants.geometry.model import Geometry
from plants.geometry.schema import Column, Schema
from plants.geometry.tables import Table

# What passes from a parent to its children, and what a plant's first part has unless its site says otherwise.
INHERITED = {"age": 0.6, "health": 1.0, "season": 0.5}

# An anchor is where one thing sits on its parent, such as one leaflet on one frond.
ANCHORS = Schema(
    id=Column("What its chances are drawn from.", "hash"),
    parent=Column("The parent's element that it is on.", "whole"),
    position=schema.POSITION,
    rotation=schema.ROTATION,
    scale=schema.SCALE,
    wind=Column("The bend weight at its base."),
    **{name: Column("From 0 to 1.") for name in INHERITED},
)


class Attachment(Protocol):
    """All that the evaluator needs of it. Nodes that grow also ask for its sockets and its sides."""

    @property
    def elements(self) -> Table:
        """A row for each thing that the parent has placed, with its `id`, its `plant` and what is `INHERITED`."""

    def tips(self) -> Table:
        """`ANCHORS` at the tips of the elements."""

    def carry(self, mesh: Geometry, anchors: Table) -> Geometry:
        """What has grown at these `ANCHORS`, with all else that the parent passes on, such as its sway."""
