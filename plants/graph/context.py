"""What a node's `run` is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from plants.base.detail import HERO
from plants.base.limits import check_triangles
from plants.geometry import hashing, normals, pools
from plants.geometry.combine import merge, relabel
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.graph.attachment import Attachment
from plants.graph.cache import Note, Result
from plants.graph.document import Document, NodeData
from plants.graph.grounds import marked_as_ground
from plants.graph.hiding import marked_hidden, without_hidden
from plants.graph.scope import Scope
from plants.graph.topology import reads_topology
from plants.graph.varying import element_ids

if TYPE_CHECKING:
    from plants.graph.evaluator import Evaluator


@dataclass
class Context:
    """Inputs are evaluated only when asked for. A `SporelingError` from `run` gets the node's name."""

    evaluator: Evaluator
    node: NodeData
    scope: Scope
    notes: list[Note] = field(default_factory=list)
    # For inputs that are not evaluated in `scope`: what gives a source's geometry at a level of detail.
    supplies: Mapping[str, Callable[[NodeData, int], Geometry]] = field(default_factory=dict)
    anchors: Table = field(default_factory=dict)  # a node that grows sets them, when it is on a parent

    @property
    def document(self) -> Document:
        return self.evaluator.document

    @property
    def key(self) -> str:
        """A key for this node's own settings in this scope, leaving its inputs out."""
        return hashing.digest(self.evaluator.recipes[self.node.name].own, self.scope.key)

    def sources(self, slot: str | None = None) -> list[NodeData]:
        """The nodes wired into an input, by default the first."""
        slot = slot or self.node.declaration.inputs[0].name
        return [self.document.node(name) for name in self.node.inputs.get(slot, ())]

    def result(self, source: NodeData, scope: Scope) -> Result:
        """A node's result, whose warnings become this one's too."""
        result = self.evaluator.result(source.name, scope)
        self.notes.extend(result.notes)
        if self.node.declaration.remakes and not self.node.bypassed and source in self.sources():
            shown = without_hidden(result.geometry)
            return result if shown is result.geometry else Result(shown, result.notes, result.anchors)
        return result

    def own(self, mesh: Geometry) -> Geometry:
        """The faces that this node adds to a plant, marked if it is hidden."""
        return marked_hidden(mesh) if self.node.hidden else mesh

    def build(self, source: NodeData, scope: Scope | None = None) -> Geometry:
        """The geometry of one source of the first input, for this node's plants or for those of another scope."""
        if scope is None:
            return self.source(self.node.declaration.inputs[0].name, source, self.scope.detail)
        return self._usable(self.result(source, scope).geometry)

    def _usable(self, geometry: Geometry) -> Geometry:
        return geometry if self.node.declaration.keeps_pools or self.node.bypassed else self.realise(geometry)

    def source(self, slot: str, source: NodeData, detail: int) -> Geometry:
        """The geometry of one source of an input, for this node's plants."""
        detail = 0 if detail == HERO and reads_topology(self.node) else detail
        if slot in self.supplies:
            return self.supplies[slot](source, detail)
        return self.build(source, self.scope.at_detail(detail))

    def input(
        self, slot: str | None = None, scope: Scope | None = None, detail: int | None = None
    ) -> Geometry:
        """All that is wired into an input, merged; empty if nothing is."""
        slot = slot or self.node.declaration.inputs[0].name
        detail = self.scope.detail if detail is None else detail
        pieces = []
        for source in self.sources(slot):
            pieces += self.grounds(source, self.scope.at_detail(detail) if scope is None else scope)
            pieces.append(self.source(slot, source, detail) if scope is None else self.build(source, scope))
        self.reserve(sum(max(piece.triangle_count, len(piece) // 3) for piece in pieces))
        return merge(pieces)

    def grounds(self, source: NodeData | None = None, scope: Scope | None = None) -> list[Geometry]:
        """The grounds that enter the patch at this node: all, or those that go just before one source."""
        grounds = []
        for entry in self.evaluator.recipes.grounds.get(self.node.name, ()):
            if source is None or entry.before == source.name:
                result = self.result(self.document.node(entry.ground), self.scope if scope is None else scope)
                grounds.append(marked_as_ground(result.geometry, entry.exported))
        return [*map(self._usable, grounds)]

    def children(self, attachment: Attachment, key: str) -> Iterator[Geometry]:
        """Each source of the first input, grown on the attachment, with its elements' rows as `plant`.

        The `key` must change with the attachment.
        """
        scope = replace(self.scope, key=key, attachment=attachment)
        for source in self.sources():
            result = self.result(source, scope)
            if not result.geometry.is_empty:
                yield relabel(result.geometry, result.anchors["parent"])

    def realise(self, geometry: Geometry) -> Geometry:
        self.reserve(geometry.triangle_count + sum(map(pools.placed_triangles, geometry.pools)))
        return pools.realise(geometry)

    def warn(self, text: str) -> None:
        self.notes.append(Note(self.node.name, text))

    def reserve(self, count: float, what: str = "triangles") -> None:
        """Call before making this many triangles (or points), to refuse what is over the limit."""
        check_triangles(count, self.document.triangle_limit, what)

    def progress(self, share: float) -> None:
        """Call now and then in long work. It raises if the work has been cancelled."""
        self.evaluator.report(self.node.name, share)

    def seeds(self, label: str, table: Table | None = None) -> Array:
        """This node's own uint64 for each plant, or for each row of `table`. Needs `individual = True`."""
        ids = self.scope.ids if table is None else element_ids(table, self.scope)
        return hashing.hashed(f"{self.node.salt} {label}", ids)

    def random(self, label: str, table: Table | None = None) -> Array:
        """`seeds` as numbers in [0, 1)."""
        return hashing.uniform(self.seeds(label, table))


def point_table(geometry: Geometry) -> Table:
    """The attributes of points as formulas see them, with a `normal`."""
    return {"normal": normals.point_normals(geometry), **geometry.points}


def face_table(geometry: Geometry) -> Table:
    """The attributes of faces as formulas see them: their own, their first point's, and their shape."""
    area = normals.face_vectors(geometry)
    return {
        **{name: column[geometry.faces.firsts] for name, column in geometry.points.items() if name != "id"},
        **geometry.face_data,
        "position": normals.face_centres(geometry),
        "normal": normals.face_normals(geometry),
        "area": np.linalg.norm(area, axis=1),
    }
