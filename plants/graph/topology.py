"""Which nodes would make another plant of a finer mesh, and so read their inputs at the usual detail."""

from plants.graph import expressions
from plants.graph.document import NodeData
from plants.graph.values import Expression, Range


def reads_topology(node: NodeData) -> bool:
    """Whether what it makes depends on how many points and faces its input has."""
    declaration = node.declaration
    if node.bypassed or not declaration.per_element:
        return declaration.counts_elements and not node.bypassed
    values = (node.value(name) for name, setting in node.settings.items() if setting.varies)
    return any(_is_drawn_each(part) for v in values for part in (v if type(v) is tuple else (v,)))


def _is_drawn_each(value: object) -> bool:
    if isinstance(value, Expression):
        formula = expressions.parse(value.text)
        return "rand" in formula.calls or bool(formula.attributes & {"index", "count"})
    return isinstance(value, Range)
