"""A project as a network: the graph view, and the table of a node's attributes."""

from .attribute_table import AttributeTable
from .graph_view import GraphView

__all__ = ["AttributeTable", "GraphView"]
