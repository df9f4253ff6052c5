"""The tool tips of a node's parts."""

from PySide6.QtCore import QPointF

from plants.graph.kinds import ANY, kind_named

from ..panels.node_search import summary
from .graph_scene import Hit
from .painting import Zone


def tool_tip_for(hit: Hit, point: QPointF) -> str:
    node = hit.item.appearance
    if hit.zone is Zone.INPUT and (socket := hit.item.socket_beside(point)):
        entry = socket.entry
        takes = "any geometry" if entry.accepts == ANY else " or ".join(entry.accepts)
        more = " Shift-drag to add another." if entry.many and socket.sources else ""
        count = "any number of nodes" if entry.many else "one node"
        return f"{entry.name.capitalize()}: {entry.help}\nTakes {takes}, from {count}.{more}"
    idle = "It is not connected to the output." if node.idle else ""
    about = (f"{node.name} ({node.kind})", summary(kind_named(node.kind)), idle, node.problem)
    return {
        Zone.OUTPUT: f"Gives {'what it is given' if node.data == 'same' else node.data}. Drag to wire it.",
        Zone.BYPASS: "Switch it on again (B)" if node.bypassed else "Bypass it (B)",
        Zone.PREVIEW: "Show the output again (P)" if node.previewed else "Preview only this (P)",
        Zone.PROBLEM: node.problem,
    }.get(hit.zone, "\n".join(filter(None, about)))
