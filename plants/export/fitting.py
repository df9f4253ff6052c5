"""Meeting a triangle budget: by remeshing the trees, and if that is not enough, from a lower level of detail."""

from collections.abc import Iterator

from plants.base import limits
from plants.build import Build
from plants.graph import edits, sources
from plants.graph.document import Document, NodeData
from plants.graph.expressions import word_for

_LOWEST = 2  # the last level of detail that a budget may choose
_LEAST = 800  # triangles in a tree: rather than go under this, everything else is lowered too
_TRIES = 5
_NEAR = 0.98  # of the budget


def fitted(build: Build, budget: int) -> tuple[Build, int]:
    """The build and the level that come nearest to the budget from below, or else the lowest that there are."""
    has_trees = any(any(_budgets(node)) for node in sources.all_followed(build.document).nodes)
    least = None
    for detail in range(build.finest, _LOWEST + 1):
        if build.level(detail).triangle_count <= budget:
            return build, detail
        if has_trees and detail >= 0:
            least = least or build.edited(_limited(build.document, _LEAST))
            if least.level(detail).triangle_count <= budget:
                return _raised(build, least, detail, budget), detail
    return least or build, _LOWEST


def _budgets(node: NodeData, depth: int = 0) -> Iterator[str]:
    """The names of the node's settings that limit a tree, in its source too."""
    if node.declaration.has_budget:
        yield "triangles"
    elif node.copy and node.copy.document and depth < limits.SOURCE_DEPTH:
        for inner in node.copy.document.nodes:
            yield from (f"{word_for(inner.name)}.{name}" for name in _budgets(inner, depth + 1))


def _limited(document: Document, limit: int) -> Document:
    document = sources.all_followed(document)
    for node in document.nodes:
        for name in _budgets(node):
            own = node.value(name)
            lowered = min(own, limit) if isinstance(own, int) else limit
            document = edits.set_value(document, node.name, name, lowered)
    return document


def _raised(whole: Build, best: Build, detail: int, budget: int) -> Build:
    """With the highest limit on each tree that still fits, found by the secant method from below."""
    low, count = _LEAST, best.level(detail).triangle_count
    limit = max(low * budget // max(count, 1), low + low // 4)
    for _ in range(_TRIES):
        if count >= _NEAR * budget or limit <= low:
            break
        tried = whole.edited(_limited(whole.document, min(limit, 5_000_000)))
        made = tried.level(detail).triangle_count
        slope = (limit - low) / max(made - count, 1)
        if made <= budget:
            best, low, count = tried, limit, made
        limit = low + int(slope * (budget - count) * _NEAR)
    return best
