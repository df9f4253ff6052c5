"""Following heightmaps up the network to the scatterer whose ground they are."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from plants.geometry.heightfield import Heightfield
from plants.geometry.model import Geometry
from plants.graph.context import Context
from plants.graph.document import NodeData
from plants.graph.scope import Scope
from plants.scatter.grounds.height_surface import HeightSurface

_MUCH_COARSER = 1.9  # pixels along a cell of the mesh


def height_surface(
    context: Context, source: NodeData, scope: Scope, geometry_of: Callable[[NodeData], Geometry]
) -> tuple[HeightSurface | None, str]:
    """The ground as heights, if it is nothing but heightmaps that keep their shape. If not, any warning."""
    trace = _Trace(context, scope, geometry_of)
    origins = dict(trace.origins(source))
    if (
        origins
        and (fields := trace.fields(source))
        and not (surface := HeightSurface(tuple(fields))).overlaps
    ):
        return surface, ""
    for name, field in origins.items():
        if field.mesh_step > _MUCH_COARSER:
            return None, (
                f"plants stand on the mesh of {name}, which is {field.mesh_step:.0f} times coarser than its "
                f"image, because {source.name} reshapes it or adds to it. Raise its resolution, or wire it "
                "straight into ground."
            )
    return None, ""


class _Trace:
    def __init__(self, context: Context, scope: Scope, geometry_of: Callable[[NodeData], Geometry]) -> None:
        self._context, self._scope, self._geometry_of = context, scope, geometry_of
        self._known: dict[str, Sequence[Heightfield]] = {}

    def _sources(self, node: NodeData) -> list[NodeData]:
        """Those that give it its shape."""
        declaration = node.declaration
        if not declaration.inputs or declaration.scatters:
            return []
        return [self._context.document.node(name) for name in node.inputs.get(declaration.inputs[0].name, ())]

    def origins(self, source: NodeData) -> Iterator[tuple[str, Heightfield]]:
        """The heightmaps that go into a node, by the names of their own nodes."""
        pending, seen = [source], {source.name}
        while pending:
            node = pending.pop()
            if node.declaration.is_terrain:
                yield from ((node.name, field) for field in self.fields(node))
            pending += [other for other in self._sources(node) if other.name not in seen]
            seen.update(other.name for other in pending)

    def fields(self, node: NodeData) -> Sequence[Heightfield]:
        """Those that make up all that a node gives, or none."""
        if node.name not in self._known:
            self._known[node.name] = self._fields(node)
        return self._known[node.name]

    def _fields(self, node: NodeData) -> Sequence[Heightfield]:
        sources = self._sources(node)
        if not node.bypassed and (node.declaration.is_terrain or node.declaration.relocates):
            below = self._all_fields(sources)
            if sources and not below:
                return ()
            return self._context.evaluator.resolve(node, self._scope).heightfields(below)
        # Any other node keeps them if it gives all of its sources, or one of them, in the same shape.
        for chosen in (sources, *([source] for source in sources if len(sources) > 1)):
            if (below := self._all_fields(chosen)) and self._keeps_shape(node, chosen):
                return below
        return ()

    def _all_fields(self, sources: Sequence[NodeData]) -> list[Heightfield]:
        each = [self.fields(source) for source in sources]
        return [field for fields in each for field in fields] if all(each) else []

    def _keeps_shape(self, node: NodeData, sources: Sequence[NodeData]) -> bool:
        whole, pieces = self._geometry_of(node), [self._geometry_of(source) for source in sources]
        return len(whole.faces) == sum(len(piece.faces) for piece in pieces) and np.array_equal(
            whole.positions, np.concatenate([piece.positions for piece in pieces])
        )
